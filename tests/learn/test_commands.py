import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from graphdb_fas import Database, write_collection

QUICK = ["--folds", 2, "--repeats", 1, "--max-edges", 2]


@pytest.fixture
def fasdb(fasdb, brains):
    write_collection(brains(), "brains.jsonl")
    return fasdb


@pytest.fixture
def database(commands_use_neo4j):
    with Database() as database:
        yield database


def test_evaluate_prints_a_table_or_json_and_writes_a_report(fasdb):
    command = "evaluate", "--file", "brains.jsonl", *QUICK, "--c=1", "--top=3", "--score=hsic"
    summary = json.loads(fasdb(*command, "--json").out)
    assert summary["accuracy"] > 0.9
    assert summary["majority"]["accuracy"] == 0.6
    assert (summary["classes"], summary["positive"]) == ({"ill": 16, "well": 24}, "well")
    _, own, majority = fasdb(*command, "--report", "report.html").out.splitlines()
    assert own.split()[:5] == ["hsic", "mean", "3", f"{summary['accuracy']:.3f}", "±"]
    assert majority.split()[:4] == ["majority", "class", "0", "0.600"]
    assert "hsic mean" in Path("report.html").read_text()


def test_compare_prints_22_methods(fasdb):
    printed = fasdb("evaluate", "--file", "brains.jsonl", *QUICK, "--top", 3, "--compare")
    header, *rows = printed.out.split("\n\n")[0].splitlines()
    assert header.split() == ["accuracy", "of", "top", "1", "top", "3"]
    assert [row.count("±") for row in rows] == [2] * 22
    assert "all edges" in printed.out
    assert "Every prediction is the majority class" in printed.err


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 2, "Give either"),
        (["brains", "--directed"], 2, "--directed is for --file"),
        (["--file", "brains.jsonl", "--report", "brains.jsonl"], 2, "could change the input"),
        (["--file", "brains.jsonl", "--min-support", 0.1, "--max-patterns", 3], 3, "incomplete"),
    ],
)
def test_evaluate_refuses(fasdb, arguments, status, words):
    printed = fasdb("evaluate", *arguments, status=status)
    assert words in printed.err
    assert not printed.out


def test_a_stored_collection_evaluates_as_its_file_does(fasdb, database):
    database.load("brains.jsonl", "learn-brains")
    stored, filed = (
        json.loads(fasdb("evaluate", *source, *QUICK, "--json").out) | {"seconds": 0}
        for source in (["learn-brains"], ["--file", "brains.jsonl"])
    )
    assert stored == filed
    assert stored["auc"] > 0.9


def test_features_of_the_mined_graphs_and_of_others(fasdb, database, molecules, chain):
    names = ["=1+1", *molecules.graphs.names[1:]]
    database.load(replace(molecules, graphs=replace(molecules.graphs, names=names)), "learn-mined")
    [pattern] = database.mine("learn-mined", min_support=1, run="learn-run").patterns
    database.load([chain("CCC", name="a"), chain("CO", name="b")], "learn-mined", replace=True)
    database.export("learn-mined", "new.jsonl")

    fasdb("features", "learn-run", "--output", "mined.csv")
    rows = list(csv.reader(Path("mined.csv").read_text().splitlines()))
    assert rows[:2] == [["graph", "class", "(C)--(C)"], ["'=1+1", "N", "1.0"]]
    assert len(rows) == 19

    for source in ["--collection", "learn-mined"], ["--file", "new.jsonl"]:
        fasdb("features", "learn-run", *source, "--counts", "--output", "new.npz")
        with np.load("new.npz") as arrays:
            assert {name: array.tolist() for name, array in arrays.items()} == {
                "features": [[2], [0]],
                "graphs": ["a", "b"],
                "classes": ["", ""],
                "ids": [pattern.id],
                "patterns": ["(C)--(C)"],
            }
    assert "No graph holds" in fasdb("features", "learn-run", "--file", "brains.jsonl").err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--output", "out.xlsx"], "End it in .csv or .npz"),
        (["--collection", "a", "--file", "brains.jsonl"], "Give one"),
        (["--directed"], "--directed is for --file"),
    ],
)
def test_features_refuses_before_it_connects(fasdb, arguments, words):
    assert words in fasdb("features", "any", *arguments, status=2).err
