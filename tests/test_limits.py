"""The limits that docs/limits.md states. Those of files and parts are tested with the formats."""

import pytest
from support import ROOT, collection_of

import graphdb_fas as fasdb
from graphdb_fas.formats import notation, pattern_checks
from graphdb_fas.formats.pattern_reader import read_patterns
from graphdb_fas.mining import edge_types, matching, objectives
from graphdb_fas.model import assembly


@pytest.mark.parametrize(
    ("what", "limit"),
    [
        ("graphs", assembly.MAX_GRAPHS),
        ("vertices and edges together", assembly.MAX_ELEMENTS),
        ("in notation", notation.MAX_PATTERN_EDGES),
        ("read from a file", pattern_checks.MAX_VERTICES),
        ("when all are listed", matching.MAX_EMBEDDINGS),
        ("kinds of edge", edge_types.MAX_READINGS),
        ("score of uncertain graphs", objectives.MAX_TABLE),
    ],
)
def test_the_page_states_the_limits_in_force(what, limit):
    assert f"{what} | {limit:,}" in (ROOT / "docs/limits.md").read_text()


def test_a_pattern_file_has_a_limit_on_vertices(tmp_path):
    def path_of(size):
        vertices = [f"v {vertex} C\n" for vertex in range(size)]
        edges = [f"e {vertex - 1} {vertex} x\n" for vertex in range(1, size)]
        (tmp_path / "p.gspan").write_text("".join(["t # 0 * 1\n", *vertices, *edges]))
        return read_patterns(tmp_path / "p.gspan", graph_count=1)

    assert len(path_of(5000)[0].vertices) == 5000
    with pytest.raises(fasdb.DataError, match=r"line 1: .* over 5,000 vertices"):
        path_of(5001)


def test_too_many_substitutions_are_refused():
    """8,000 labels for each end of one kind of edge."""
    table = {f"p{label}": {"C": 0.9} for label in range(7999)}
    graphs = collection_of([("CC", [(0, 1, "x")])])
    with pytest.raises(fasdb.OptionError, match="over 50,000,000 ways"):
        fasdb.mine(graphs, min_count=1, tau=0.5, vertex_substitutions=table)


def test_too_large_a_table_of_scores_is_refused():
    graphs = collection_of([("CO", [(0, 1, "x", 0.5)])] * 10_002, classes=["a", "b"] * 5001)
    with pytest.raises(fasdb.OptionError, match="over the limit of 25,000,000"):
        fasdb.mine(graphs, top=1, score="gtest")


def test_labels_and_mined_patterns_have_no_small_limit():
    labels = [str(label) for label in range(70_000)]
    pairs = [(2 * pair, 2 * pair + 1, labels[pair]) for pair in range(35_000)]
    found = fasdb.mine(collection_of([(labels, pairs), (labels, pairs[-1:])]), min_count=2).patterns
    assert [sorted(pattern.vertices) for pattern in found] == [["69998", "69999"]]
    path = collection_of([("C" * 301, [(vertex, vertex + 1, "x") for vertex in range(300)])])
    found = fasdb.mine(path, min_count=1, min_edges=300).patterns
    assert [len(pattern.edges) for pattern in found] == [300]
