"""What is read or written does not depend on the size of the parts."""

import csv
import io
import json
import logging
import random
import tempfile
import tracemalloc
from functools import partial
from unittest.mock import patch

import numpy as np
import pyarrow.csv
import pyarrow.parquet
import pytest
from support import collection_of, shared

from graphdb_fas.errors import FasdbError
from graphdb_fas.formats import delimited, inputs, read_collection, read_parts, write_collection
from graphdb_fas.model import assembly
from graphdb_fas.parts import WHOLE, Spool


@pytest.fixture
def outcome(caplog):
    """Each graph or else the error, the messages, and the number of parts."""

    def outcome(path, size, **options):
        caplog.clear()
        with (
            caplog.at_level(logging.INFO, "graphdb_fas.formats"),
            patch.object(inputs, "BLOCK_SIZE", 60),
            patch.object(delimited, "_BATCH_ROWS", 2),
        ):
            try:
                parts = read_parts(path, size, **options)
            except FasdbError as error:
                return str(error), [], 0
        messages = [x.message for x in caplog.records if x.name.startswith("graphdb_fas.formats")]
        return [part[graph] for part in parts for graph in range(len(part))], messages, len(parts)

    return outcome


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("benchmarks/MUTAG_plain.gspan", {"vertex_bins": 3, "directed": True}),
        ("files/tu/MUTAG", {"edge_bins": "1,"}),
        ("files/first_200.props.sdf", {}),
        ("abide/USM.npz", {"format": "timeseries"}),
        ("ring_proteins_100", {"vertex_label": "id"}),
    ],
)
def test_public_data_is_the_same_in_parts(source, options):
    whole, start = read_collection(shared(f"data/{source}"), **options), 0
    with patch.object(inputs, "BLOCK_SIZE", 1000):
        parts = read_parts(shared(f"data/{source}"), 1000, **options)
    assert len(parts) > 5
    for part in parts:
        assert part == whole[start : (start := start + len(part))]
    assert start == len(whole)


CELLS = [
    ["1", "2", "", "30"],
    ["1", "2.5", "007"],
    ["1,5", "1,200", "2"],
    ["1,200", "3"],
    ["0,5", "0.5", "x"],
    ["0", "1", "0.25"],
    [""],
]


def random_tables(seed):
    """Rows in any order, and columns whose type may turn on their last cell."""
    choose = random.Random(seed)
    names = [f"g{graph}" for graph in range(5)]

    def table(header, rows):
        if choose.random() < 0.5:
            choose.shuffle(rows)
        for title in ("a", "b"):
            common, *rare = choose.sample(cells := choose.choice(CELLS), len(cells))
            header = [*header, title]
            rows = [[*row, choose.choice([common] * 12 + rare)] for row in rows]
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows([header, *rows])
        return text.getvalue()

    separator, chances = choose.choice(",;"), choose.choice([["", "0.5", "1"], ["0,5", "0,125"]])
    vertices = [[name, vertex, choose.choice("CO")] for name in names for vertex in "uvw"]
    edges = [[name, *choose.choices("uvw", k=2), choose.choice(chances)] for name in names * 3]
    files = {"edges.csv": table(["graph", "source", "target", "probability"], edges)}
    if choose.random() < 0.7:
        files["vertices.csv"] = table(["graph", "id", "label"], vertices)
    if choose.random() < 0.5:
        files["graphs.csv"] = table(["graph"], [[name] for name in ["empty", *names[1:]]])
    return files


@pytest.mark.parametrize("seed", range(30))
def test_tables_in_any_order_are_the_same_in_parts(seed, save, outcome):
    for name, text in random_tables(seed).items():
        folder = save(f"tables/{name}", text).parent
    graphs, messages, count = outcome(folder, 1)
    assert count == len(graphs) >= 5
    assert outcome(folder, WHOLE) == (graphs, messages, 1)
    assert outcome(folder, 12)[:2] == (graphs, messages)


def edge_table(*last):
    header = "graph,source,target,source_label,target_label,x"
    rows = [f"g{graph},1,2,C,O,0.5" for graph in range(8)]
    return "\n".join([header, *rows, *last]) + "\n"


def json_lines(*last):
    graph = {"nodes": [{"id": 1}], "edges": []}
    return "".join(json.dumps(graph | extra) + "\n" for extra in ({}, {}, {}, *last))


def graphml(*last):
    graphs = [("a", ""), ("b", ""), *last]
    body = "".join(f'<graph id="{name}"><node id="1">{x}</node></graph>\n' for name, x in graphs)
    return f"<graphml>\n{body}</graphml>"


GSPAN = "t\nv 0 C\nv 1 O\ne 0 1 x\n" * 8
CHANCES = {"probability": "x"}


@pytest.mark.parametrize(
    ("name", "text", "options", "cause"),
    [
        ("a.gspan", GSPAN + "t # 1\n", {}, "line 33: the graph name '1' is already used ("),
        ("a.gspan", GSPAN + "t\ne 0 1\n", {}, "line 34: the edge names vertex '0'"),
        ("a.gspan", GSPAN + "t # -1\n" + "#\n" * 40 + GSPAN, {}, "line 74: 't' follows the end"),
        ("a.jsonl", json_lines({"name": 0}), {}, "line 4: the graph name '0' is already used ("),
        ("a.graphml", graphml(("a", "")), {}, "line 4: the graph name 'a' is already used ("),
        ("a.csv", edge_table("g0,1,2,N,O,1"), {}, "line 10: vertex '1' has the label 'N'"),
        ("a.csv", edge_table(",1,2,C,O,1"), {}, "line 10: the 'graph' cell is empty"),
        ("a.csv", edge_table("Total,1,2,C,O,1"), {}, "line 10: 'Total' looks like a row of"),
        ("a.csv", edge_table('g9,1,2,C,O,"0,5"'), CHANCES, "line 10: the probability '0,5' has"),
        ("a.csv", edge_table("g9,1,2,C,O,often"), CHANCES, "line 10: the probability 'often'"),
        ("a.csv", edge_table("g9,1,2,C,O,2"), CHANCES, "line 10: the probability 2.0 is outside"),
    ],
)
def test_a_late_fault_is_named_alike(name, text, options, cause, save, outcome):
    path = save(name, text)
    assert cause in outcome(path, 1, **options)[0]
    assert outcome(path, 1, **options) == outcome(path, WHOLE, **options)


@pytest.mark.parametrize(
    ("name", "text", "options", "holds"),
    [
        ("a.gspan", GSPAN + "t # -1\n", {}, lambda x: x[7].graphs.names == ["7"]),
        ("a.jsonl", json_lines({"directed": True}), {}, lambda x: x[0].directed),
        ("a.jsonl", json_lines({"name": np.nan}), {}, lambda x: x[3].graphs.names == ["3"]),
        (
            "a.jsonl",
            json_lines({"y": "active"}),
            {"graph_class": "y"},
            lambda x: x[3].graphs.classes == ["active"],
        ),
        (
            "a.graphml",
            graphml(("c", '<data key="atom">C</data>')),
            {},
            lambda x: x[2].vertices.labels[0] == "C",
        ),
        (
            "a.csv",
            edge_table("g9,1,2,C,O,high"),
            {},
            lambda x: x[0].edges.properties[0] == '{"x":"0.5"}',
        ),
        (
            "a.csv",
            edge_table("g9,,2,C,O,high", "g10,1,2,C,O,1", "g9,1,2,C,O,1"),
            {"skip_bad": True},
            lambda x: (x[0].edges.properties[0], x[9].graphs.names) == ('{"x":0.5}', ["g9"]),
        ),
        (
            "a.csv",
            edge_table(*(f"h{x},1,2,C,O,{x}" for x in range(1, 17))),
            {"edge_label": "x", "edge_bins": 3},
            lambda x: [graph.edges.labels[0] for graph in x[::8]] == ["<1", "1..9", ">=9"],
        ),
        (
            "a.smi",
            "SMILES name y\nC a 1\nN b 1\nO a x\n",
            {"graph_class": "none"},
            lambda x: x[0].graphs.properties[0] == '{"name":"a","smiles":"C","y":"1"}',
        ),
        (
            "a.csv",
            "smiles,mass\n" + "".join(f"C,{x}\n" for x in range(11)),
            {},
            lambda x: x[0].graphs.classes == [None],
        ),
    ],
)
def test_the_last_graph_can_decide_for_all(name, text, options, holds, save, outcome):
    path = save(name, text)
    graphs, messages, count = outcome(path, 1, **options)
    assert count > 2
    assert holds(graphs)
    assert outcome(path, WHOLE, **options) == (graphs, messages, 1)


def test_scattered_bad_rows_are_all_skipped_and_counted(save, outcome):
    """They are met graph by graph, so those that are named need not be the file's first."""
    path = save("a.csv", edge_table(*(f"g{graph},,2,C,O,1" for graph in reversed(range(8)))))
    graphs, messages, _ = outcome(path, 1, skip_bad=True)
    assert graphs == outcome(save("b.csv", edge_table()), WHOLE)[0]
    assert sum(message.startswith("Skipping") for message in messages) == 5
    assert messages[-1] == "Skipped 8 bad records, of which 5 are named above."


def test_parquet_is_the_same_in_parts(save, outcome, tmp_path):
    for last in "g0,2,1,O,C,7", "g0,2,1,N,C,7":
        table = pyarrow.csv.read_csv(save("a.csv", edge_table(last)))
        pyarrow.parquet.write_table(table, tmp_path / "a.parquet", row_group_size=4)
        assert outcome(tmp_path / "a.parquet", 1)[:2] == outcome(tmp_path / "a.parquet", WHOLE)[:2]
    assert "row 9: vertex '2' has the label 'N'" in outcome(tmp_path / "a.parquet", 1)[0]


@pytest.mark.parametrize("size", [1, 3, WHOLE])
def test_tu_graphs_may_be_interleaved(size, save, outline):
    files = {"A": "4,1\n2,5\n1,4\n5,2\n\n", "graph_indicator": "1\n2\n2\n1\n2\n"}
    for part, text in (files | {"node_labels": "a\nb\nc\nd\ne\n"}).items():
        folder = save(f"tu/T_{part}.txt", text).parent
    assert {name: x for part in read_parts(folder, size) for name, x in outline(part).items()} == {
        "0": ({"0": "a", "1": "d"}, [("1", "0", "")]),
        "1": ({"0": "b", "1": "c", "2": "e"}, [("0", "2", "")]),
    }


@pytest.mark.parametrize("output", ["a.gspan", "a.jsonl", "a.graphml", "tables"])
@pytest.mark.parametrize(
    "last",
    [
        {},
        {"id": "e", "probability": 0.5, "km": 3},
        {"code": "x"},  # makes a column of text, which the table can hold
        {"code": 7},
        {"label": "a b"},
    ],
)
def test_parts_are_written_as_the_whole_is(output, last, save, tmp_path):
    first = {"code": "12"} if "code" in last else {}
    graphs = [{"edges": [{"source": 1, "target": 1} | x]} for x in (first, {}, last)]
    path = save("in.jsonl", json_lines(*graphs))

    def written(size):
        target = tmp_path / output
        try:
            write_collection(read_parts(path, size), target)
        except FasdbError as error:
            assert not target.exists()
            return str(error)
        return [file.read_bytes() for file in sorted(target.glob("*")) or [target]]

    assert written(1) == written(WHOLE)


@pytest.mark.parametrize("name", ["a.gspan", "a.jsonl", "tables"])
def test_memory_follows_the_part_and_not_the_collection(name, tmp_path):
    def peak(count):
        path, ring = tmp_path / f"{count}{name}", [(v, (v + 1) % 100, "x") for v in range(100)]
        write_collection(collection_of([("C" * 100, ring)] * count), path)
        tracemalloc.start()
        try:
            with patch.object(inputs, "BLOCK_SIZE", 4000):
                write_collection(read_parts(path, 1000), tmp_path / name)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # imports and compiles
    assert peak(100) < 1.5 * peak(20)


def test_a_full_temporary_folder_is_named(monkeypatch, refusal):
    monkeypatch.setattr(tempfile, "TemporaryFile", partial(open, "/dev/full", "r+b"))
    assert "No space left on device. Make room, or set TMPDIR" in refusal(Spool, "ab")


@pytest.mark.parametrize("size", [1, WHOLE])
@pytest.mark.parametrize("name", ["a.gspan", "a.jsonl", "a.graphml", "tables"])
@pytest.mark.parametrize(
    ("limit", "most", "unit"),
    [("MAX_GRAPHS", 20, "graphs"), ("MAX_ELEMENTS", 60, "vertices and edges")],
)
def test_the_limits_count_all_parts(size, name, limit, most, unit, tmp_path, outcome):
    write_collection(collection_of([("CO", [(0, 1, "x")])] * 20), tmp_path / name)
    with patch.object(assembly, limit, most):
        assert len(outcome(tmp_path / name, size)[0]) == 20
    with patch.object(assembly, limit, most - 1):
        assert f"at most {most - 1} {unit}." in outcome(tmp_path / name, size)[0]
