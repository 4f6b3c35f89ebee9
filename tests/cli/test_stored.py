"""The main path on a real Neo4j: load, mine, embed, query, export, report and drop."""

import json
import uuid

import pytest
from support import shared

from graphdb_fas.api import database


@pytest.fixture
def name(fasdb, commands_use_neo4j):
    """Of a collection of 20 uncertain graphs in two classes, also in graphs.jsonl."""
    name = f"graphs-{uuid.uuid4().hex[:8]}"
    shape = "--graphs", 20, "--vertices", 8, "--edges", 12, "--vertex-labels", 2, "--uncertain", 0.5
    fasdb("generate", *shape, "--plant", "(A)-[a]-(B)", "--output", "graphs.jsonl")
    fasdb("load", "graphs.jsonl", "--name", name)
    yield name
    fasdb("drop", name, "--with-runs")


def rows(fasdb, cypher):
    return [json.loads(line) for line in fasdb("query", cypher, "--json").out.splitlines()]


@pytest.mark.parametrize(
    "options",
    ["--closed", "--top 7 --score gtest --permutations 9", "--via simple --threshold 0.5"],
)
def test_a_stored_run_is_the_files_result_and_its_links_add_up(fasdb, name, tmp_path, options):
    options = ["--max-edges", 3, *options.split()]
    table = fasdb("mine", name, *options).out
    assert (
        fasdb("mine", "--file", "graphs.jsonl", *options, "--output", "direct.jsonl").out == table
    )
    fasdb("export", f"{name}-1", "--output", "stored.jsonl")
    assert (tmp_path / "stored.jsonl").read_text() == (tmp_path / "direct.jsonl").read_text()
    found = rows(
        fasdb,
        f"MATCH (:FasRun {{name: '{name}-1'}})-[:FOUND]->(p)-[at:OCCURS_IN]->() "
        "RETURN p.id, p.support, p.count, sum(at.weight) AS weight, count(at) AS links",
    )
    assert len(found) == len((tmp_path / "direct.jsonl").read_text().splitlines()) > 0
    for row in found:
        assert (row["weight"] / 20, row["links"]) == pytest.approx(
            (row["p.support"], row["p.count"])
        )


def test_many_links_are_left_for_embed(fasdb, name, monkeypatch):
    monkeypatch.setattr(database, "MOST_LINKS_BY_DEFAULT", 5)
    assert "`fasdb embed` adds them" in fasdb("mine", name, "--top", 5).err
    run = f"MATCH (r:FasRun {{name: '{name}-1'}}) RETURN r.embeddings AS mode, "
    links = run + "COUNT { (r)-[:FOUND]->()-[:OCCURS_IN]->() } AS links"
    assert rows(fasdb, links) == [{"mode": "none", "links": 0}]
    fasdb("embed", f"{name}-1")
    [best] = rows(fasdb, links)
    fasdb("embed", f"{name}-1", "--all")
    [every] = rows(fasdb, links)
    assert (best["mode"], every["mode"]) == ("best", "all")
    assert 5 < best["links"] < every["links"]


def test_an_incomplete_run_is_marked_and_resumes(fasdb, name):
    command = "mine", name, "--max-edges", 2, "--run", f"{name}-run"
    fasdb(*command, "--max-patterns", 3, status=3)
    assert "3 patterns of " + name + ", incomplete" in fasdb("list").out
    fasdb(*command, status=1)
    assert fasdb(*command, "--resume").out == fasdb("mine", name, "--max-edges", 2).out
    assert "complete     yes" in fasdb("info", f"{name}-run").out
    fasdb(*command, "--resume", status=1)


def test_mistakes_change_nothing(fasdb, name, monkeypatch):
    fasdb("mine", name, "--top", 1)
    before = fasdb("list").out
    assert "--replace" in fasdb("load", "graphs.jsonl", "--name", name, status=1).err
    dangling = shared("cases/dangling_edge.gspan")
    assert "line 9" in fasdb("load", dangling, "--name", name, "--replace", status=1).err
    assert "--with-runs" in fasdb("drop", name, status=1).err
    assert "--write" in fasdb("query", "MATCH (g:FasGraph) DETACH DELETE g", status=1).err
    assert "--file graphs.jsonl" in fasdb("mine", "graphs.jsonl", status=2).err
    with monkeypatch.context() as patched:
        patched.setenv("NEO4J_PASSWORD", "not-the-password")
        err = fasdb("drop", name, "--with-runs", status=1).err
    assert "NEO4J_PASSWORD" in err
    assert "not-the-password" not in err
    assert fasdb("list").out == before


def test_the_demo_can_be_repeated_and_spares_other_data(fasdb, name, tmp_path):
    first = fasdb("demo").out
    assert fasdb("demo").out == first
    assert "a company that bills itself" in (tmp_path / "fasdb-demo.html").read_text()
    fasdb("load", "graphs.jsonl", "--name", "demo", "--replace")
    assert "--replace" in fasdb("demo", status=1).err
    assert "20, undirected" in fasdb("info", "demo").out
    fasdb("drop", "demo", "--with-runs")
