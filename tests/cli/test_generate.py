from collections import Counter
from pathlib import Path

import pytest

from graphdb_fas import Database, read_collection
from graphdb_fas.api.generating import generate, generate_pictures
from graphdb_fas.datasets import pictures

PATTERN = "(X)-[x]-(Y)-[y]-(Z)"


@pytest.mark.parametrize("output", ["random.jsonl", "tables"])
def test_the_file_is_the_librarys_collection(fasdb, output):
    options = {"graphs": 5, "loops": 0, "uncertain": 0.5, "seed": 3, "plant": PATTERN}
    fasdb("generate", "--output", output, *(f"--{name}={value}" for name, value in options.items()))
    assert read_collection(output) == generate(**options)


@pytest.mark.parametrize("file", ["best.jsonl", "best.gspan"])
def test_a_mined_pattern_can_be_planted_from_its_file(fasdb, file):
    fasdb("generate", "--graphs", 20, "--plant", PATTERN, "--plant-share", 1, "--output", "a.jsonl")
    fasdb("mine", "--file", "a.jsonl", "--top", 1, "--min-edges", 2, "--output", file)
    fasdb("generate", "--graphs", 20, "--plant", file, "--output", "b.jsonl")
    found = fasdb("mine", "--file", "b.jsonl", "--top", 1, "--min-edges", 2).out
    assert "50%" in found
    assert PATTERN in found or "(Z)-[y]-(Y)-[x]-(X)" in found
    fasdb("mine", "--file", "a.jsonl", "--top", 2, "--output", file)
    assert "holds 2 patterns" in fasdb("generate", "--plant", file, "--name=x", status=2).err


def test_the_planted_file_is_not_overwritten(fasdb):
    Path("one.gspan").write_text("t # 0 * 1\nv 0 A\nv 1 B\ne 0 1 a\n")
    refused = fasdb("generate", "--plant", "one.gspan", "--output", "one.gspan", status=2)
    assert "could change the input" in refused.err


def test_a_collection_is_stored_and_replaced_only_on_request(fasdb, neo4j, commands_use_neo4j):
    fasdb("generate", "--graphs", 2, "--name", "generated")
    assert "--replace" in fasdb("generate", "--name", "generated", status=1).err
    fasdb("generate", "--graphs", 4, "--name", "generated", "--replace")
    with Database(neo4j) as database:
        assert database.collection("generated") == generate(graphs=4)
        info = database.info("generated")
    assert (info.parallel_edge_count, info.loop_count) == (12, 6)


def test_pictures_are_seeded_and_can_be_mined(fasdb):
    for folder, seed in ("a", 1), ("b", 1), ("c", 2):
        fasdb("generate", "--pictures", 6, "--seed", seed, "--output", folder)
    a, b, c = ({file.read_bytes() for file in Path(folder).glob("*/*")} for folder in "abc")
    assert a == b
    assert len(a | c) == 12
    classes = read_collection("a", format="images", save_substitutions="near").graphs.classes
    assert Counter(classes) == {"landscape": 3, "seascape": 3}
    tables = [
        f"--{kind}-substitutions=near/{kind}_substitutions.csv" for kind in ("vertex", "edge")
    ]
    mine = "mine", "--file=a", "--format=images", "--max-edges=1", "--min-support=0.5", "--show=999"
    assert fasdb(*mine, *tables, "--tau=0.4").out.count("\n") > fasdb(*mine).out.count("\n") > 1
    assert "new or empty" in fasdb("generate", "--pictures", 2, "--output", "a", status=2).err


def test_interrupted_painting_leaves_no_pictures(tmp_path, monkeypatch):
    def paint_two(number, seed, paint=pictures.paint):
        if number == 2:
            raise KeyboardInterrupt
        return paint(number, seed)

    monkeypatch.setattr(pictures, "paint", paint_two)
    with pytest.raises(KeyboardInterrupt):
        generate_pictures(4, tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give either --output"),
        ("--name a --output a.jsonl", "Give either --output"),
        ("--replace --output a.jsonl", "--replace is for --name"),
        ("--plant A-B --output a.jsonl", "neither a file nor notation"),
        ("--pictures 4", "Add --output FOLDER"),
        ("--pictures 1 --output a", "--pictures must be a whole number of at least 2"),
        ("--pictures 4 --output a --loops 0", "--loops is for graphs"),
        ("--pictures 4 --name a", "--name is for graphs"),
    ],
)
def test_wrong_usage(fasdb, arguments, message):
    assert message in fasdb("generate", *arguments.split(), status=2).err
    assert list(Path().iterdir()) == []
