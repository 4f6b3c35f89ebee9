import csv
import json
import math
from dataclasses import fields

import networkx as nx
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import collections, matchings
from support import collection_of, options_for

from graphdb_fas import Database, mine, write_collection
from graphdb_fas.api.matching import MatchingKeywords, match, match_stored
from graphdb_fas.api.occurrences import Occurrences
from graphdb_fas.cli.matching import _MatchingOptions
from graphdb_fas.formats.notation import parse_notation
from graphdb_fas.model.notation import notation

GRAPHS = [
    ("COO", [(0, 1, "s"), (0, 2, "s"), (0, 2, "=d")]),
    ("CS", [(1, 0, "s")]),
    ("NN", [(0, 1, "s")]),
]
IGNORING = "--ignore-vertex-labels", "--ignore-edge-labels"
SIMILAR = {"tau": 0.5, "vertex_substitutions": {"O": {"S": 0.8}}}


@pytest.fixture
def file(tmp_path):
    write_collection(collection_of(GRAPHS), tmp_path / "graphs.jsonl")
    return tmp_path / "graphs.jsonl"


def objects(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


@settings(max_examples=40)
@given(collections(max_graphs=2, max_edges=5), st.booleans(), matchings(), st.randoms())
def test_every_occurrence_is_listed_and_counted_once(graphs, directed, matching, random):
    truth = [oracle.occurrences(graph, directed, 3, **matching) for graph in graphs]
    shapes = sorted({shape for found in truth for shape in found if shape[1]})
    options = options_for(matching)
    collection = collection_of(graphs, directed)
    for shape in random.sample(shapes, min(len(shapes), 3)):
        found = Occurrences([parse_notation(notation(*shape, directed))], collection, options)
        places = {f"g{g}": each[shape] for g, each in enumerate(truth) if shape in each}
        listed = [((o.graph, *sorted(map(int, o.edges))), o.similarity) for o in found]
        expected = {(g, *edges): value for g in places for edges, value in places[g].items()}
        assert len(listed) == len(expected)
        assert dict(listed) == pytest.approx(expected)
        counts = {row.graph: row.occurrences for row in found.counts()}
        assert counts == {graph: len(each) for graph, each in places.items()}


def test_an_occurrence_has_its_own_probability_and_its_graphs():
    triangle = collection_of([("AAA", [(0, 1, "", 0.4), (1, 2, "", 0.9), (2, 0, "", 0.7)])])
    rows = list(match("(A)--(A)--(A)", triangle))
    assert [row.probability for row in rows] == pytest.approx([0.63, 0.36, 0.28])
    assert [row.graph_probability for row in rows] == pytest.approx([0.766] * 3)
    [certain] = match("(A)--(A)--(A)", triangle, threshold=0.5)
    assert (sorted(certain.edges), certain.probability) == (["1", "2"], 1)


def test_twins_are_counted_without_being_listed(fasdb, tmp_path):
    hub = collection_of([("H" + "L" * 80, [(0, leaf, "") for leaf in range(1, 81)])])
    write_collection(hub, tmp_path / "hub.jsonl")
    star = ", ".join(["(H#1)--(L)"] * 40)
    [row] = objects(fasdb("match", star, "--file", tmp_path / "hub.jsonl", "--count", "--json"))
    assert row["occurrences"] == pytest.approx(math.comb(80, 40), rel=1e-12)


def test_the_table_and_the_count(fasdb, file):
    printed = fasdb("match", "(O)-[s]-(C)", "--file", file)
    assert [line.split() for line in printed.out.splitlines()] == [
        ["similarity", "probability", "graph", "(O)", "(C)", "edges"],
        ["1", "1", "g0", "1", "0", "0"],
        ["1", "1", "g0", "2", "0", "1"],
    ]
    assert "2 occurrences in 1 of 3 graphs" in printed.err
    printed = fasdb("match", "(C)--()", "--file", file, "--count", *IGNORING)
    assert [line.split()[0] for line in printed.out.splitlines()] == ["occurrences", "3", "1", "1"]
    assert "5 occurrences in 3 of 3" in printed.err


def test_nothing_found_says_why(fasdb, file):
    printed = fasdb("match", "(C)--(X)", "--file", file)
    assert printed.out == ""
    assert "No vertex has the label 'X'" in printed.err
    assert "--ignore-edge-labels" in printed.err


def test_pattern_files_ids_in_them_and_outputs(fasdb, file, tmp_path):
    listed, table, lines = (tmp_path / name for name in ("p.jsonl", "o.csv", "o.jsonl"))
    patterns = mine(file, output=listed, min_count=1).patterns
    rows = objects(fasdb("match", listed, "--file", file, "--json"))
    assert {row["pattern"] for row in rows} == {pattern.id for pattern in patterns}
    wanted = patterns[1].id
    chosen = fasdb("match", wanted[:8].upper(), "--patterns", listed, "--file", file, "--json")
    assert objects(chosen) == [row for row in rows if row["pattern"] == wanted]

    fasdb("match", listed, "--file", file, "--output", lines)
    assert list(map(json.loads, lines.read_text().splitlines())) == rows
    fasdb("match", listed, "--file", file, "--output", table)
    cells = list(csv.DictReader(table.read_text().splitlines()))
    assert [[row[f"edge_{n}"] for n in range(3) if row[f"edge_{n}"]] for row in cells] == [
        row["edges"] for row in rows
    ]
    for source in listed, file:
        assert "input" in fasdb("match", listed, "--file", file, "--output", source, status=2).err


def test_a_users_id_does_not_run_in_a_spreadsheet(tmp_path):
    assert match("()--()", [nx.Graph([("=1+1", "b")])]).write(tmp_path / "o.csv") == 1
    assert ",'=1+1," in (tmp_path / "o.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["(C)-[s]->(O)"], 1, "The graphs are undirected"),
        (["(C)-[s-(O)"], 1, "column 8"),
        (["C-O"], 2, "is no file, no id"),
        (["(C)", "name"], 2, "either"),
        (["(C)", "--output", "o.txt"], 2, ".csv or a .jsonl"),
        (["(C)", "--patterns", "p.jsonl"], 2, "looking up an id"),
    ],
)
def test_mistakes(fasdb, file, arguments, status, words):
    assert words in fasdb("match", *arguments, "--file", file, status=status).err


def test_direction_must_agree_except_for_a_lone_vertex():
    directed = collection_of(GRAPHS, directed=True)
    with pytest.raises(ValueError, match="The graphs are directed"):
        match("(C)-[s]-(O)", directed)
    assert [row.vertices for row in match("(C)<-[s]-(S)", directed)] == [["0", "1"]]
    assert [row.graph for row in match("(C)", directed)] == ["g0", "g1"]


def test_a_stored_id_brings_its_runs_tables(neo4j, fasdb, file, commands_use_neo4j):
    def found(*arguments, **keywords):
        rows = match_stored(database, wanted[:8], *arguments, **keywords)
        return [(row.graph, row.similarity) for row in rows]

    with Database(neo4j) as database:
        for name in "match-a", "match-b":
            database.load(file, name)
        try:
            run = database.mine("match-a", run="match-similar", min_support=0.6, **SIMILAR)
            database.mine("match-b", run="match-exact", min_count=1)
            [wanted] = [pattern.id for pattern in run.patterns]
            exact, similar = [("g0", 1)] * 2, [("g0", 1), ("g0", 1), ("g1", 0.8)]
            assert found("match-a") == found(file=file, run="match-similar") == similar
            assert found("match-b") == found("match-a", tau=0.9) == exact
            assert len(found("match-a", ignore_vertex_labels=True)) == 4
            assert "'match-similar', with its --tau" in fasdb("match", wanted, "match-a").err
            assert "--tau" not in fasdb("match", wanted, "match-a", *IGNORING).err
            assert "No pattern" in fasdb("match", "0" * 12, "match-a", status=1).err
            assert "for --file" in fasdb("match", wanted, "match-a", "--directed", status=2).err
        finally:
            for name in "match-a", "match-b":
                database.drop(name, with_runs=True)


def test_a_prefix_of_two_ids_is_refused(tmp_path):
    graph = ([f"v{n}" for n in range(601)], [(n, n + 1, "") for n in range(600)])
    collection = collection_of([graph])
    patterns = mine(collection, max_edges=1, output=tmp_path / "p.jsonl").patterns
    starts = [pattern.id[:4] for pattern in patterns]
    with pytest.raises(ValueError, match="Give more digits"):
        match(max(starts, key=starts.count), collection, patterns=tmp_path / "p.jsonl")


def test_the_flags_are_the_keywords():
    assert {flag.name for flag in fields(_MatchingOptions)} == MatchingKeywords.__optional_keys__
