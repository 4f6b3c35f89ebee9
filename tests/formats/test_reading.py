import gzip
import json
import os
import subprocess
import sys

import pytest
from support import shared

from graphdb_fas.formats import inputs, read_classes, read_collection

GSPAN = "t # a\nv 0 A\nt # b old\nv 0 B\nt # c\n"
SUFFIXES = [".gspan", ".jsonl", ".csv"]


@pytest.mark.parametrize(
    ("name", "sizes", "labels"),
    [
        ("benchmarks/Chemical_340.gspan", (340, 9_189, 9_317), (66, 4)),
        ("benchmarks/MUTAG_plain.gspan", (188, 3_371, 3_721), (7, 1)),
        ("benchmarks/NCI_union.gspan.gz", (16_589, 447_061, 485_866), (55, 3)),
        ("ring_proteins", (2_763, 690_586, 998_671), (20, 7)),
        ("yeast_uncertain", (4, 9_857, 38_183), (14, 1)),
    ],
)
def test_public_data_has_its_published_counts(name, sizes, labels):
    collection = read_collection(shared(f"data/{name}"))
    tables = collection.vertices, collection.edges
    assert (len(collection), *map(len, tables)) == sizes
    assert tuple(len(table.labels.used_values()) for table in tables) == labels


@pytest.mark.parametrize("name", ["a.GSPAN", "a.txt", "a.lg", "a.data", "a.b.Gspan.GZ"])
def test_the_suffix_chooses_the_format(name, save):
    assert read_collection(save(name, GSPAN)).graphs.names == ["a", "b", "c"]


def test_an_unknown_format_lists_the_known_ones(save, refusal):
    path = save("a.xyz", GSPAN)
    for message in refusal(read_collection, path), refusal(read_collection, path, format="xml"):
        assert all(word in message for word in (".jsonl", ".gspan", ".csv", "tables"))
    assert len(read_collection(path, format="gspan")) == 3


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n\nCafé".encode("latin-1"), "line 3: the byte 0xE9 is not UTF-8"),
        (GSPAN.encode("utf-16"), "line 1: the byte 0xFF is not UTF-8"),
        (GSPAN.encode("utf-16-le"), "line 1: the byte 0x00"),
        (gzip.compress(b"x", mtime=0), "end its name in .gz"),
    ],
)
def test_what_is_not_text_is_refused(suffix, content, cause, save, refusal):
    assert cause in refusal(read_collection, save("a" + suffix, content))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_files_that_cannot_be_read(suffix, tmp_path, save, refusal):
    assert "No such file" in refusal(read_collection, tmp_path / f"missing{suffix}")
    nothing = "is empty" if suffix == ".csv" else "holds no graphs"
    assert nothing in refusal(read_collection, save(f"a{suffix}", "\n"))
    packed = gzip.compress(GSPAN.encode())
    for content in packed[:-12], packed[:12] + bytes(9) + packed[21:], GSPAN.encode():
        (tmp_path / f"b{suffix}.gz").write_bytes(content)
        assert "gzip data is cut short" in refusal(read_collection, tmp_path / f"b{suffix}.gz")


def test_a_folder_in_place_of_a_file(tmp_path, refusal):
    assert "folder with no edges.csv" in refusal(read_collection, tmp_path)
    assert "Name a file in it" in refusal(read_collection, tmp_path, format="jsonl")
    assert "Name a file in it" in refusal(read_classes, tmp_path)


def test_a_file_without_permission(save, refusal):
    path = save("a.gspan", GSPAN)
    path.chmod(0)
    if os.access(path, os.R_OK):
        pytest.skip("this user may read everything")
    assert "Permission denied" in refusal(read_collection, path)


def test_the_line_limit_is_exact(save, refusal):
    line = "v 0 " + "x" * (inputs.LINE_LIMIT - 4)
    assert len(read_collection(save("a.gspan", f"t # 0\r\n{line}\r\n")).vertices) == 1
    message = refusal(read_collection, save("a.gspan", f"t # 0\n{line}x\n"))
    assert "line 2: the line is longer than the limit of 10,000,000" in message


def test_gspan_text_and_small_tables_need_no_heavy_library(save):
    program = (
        "import sys; from graphdb_fas.formats import read_collection as read;"
        "assert 'numba' not in sys.modules; read(sys.argv[1], classes=sys.argv[2]);"
        "print({'pyarrow', 'networkx'} & set(sys.modules))"
    )
    files = save("a.gspan", GSPAN), save("classes.csv", "graph,class\na,x\n")
    assert subprocess.check_output([sys.executable, "-c", program, *files], text=True) == "set()\n"


def test_labels_that_only_look_alike_are_pointed_out(save, caplog):
    collection = read_collection(save("a.gspan", "t # 0\nv 0 \xe9\nv 1 e\u0301\n"))
    assert collection.vertices.labels.tolist() == ["\xe9", "e\u0301"]
    assert "look alike" in caplog.text


def test_classes_that_match_in_part_are_reported(save, caplog):
    classes = save("classes.csv", "Name;Label\r\na;1.0\r\nc;\r\nz;NA\r\n")
    collection = read_collection(save("a.gspan", GSPAN), classes=classes)
    assert collection.graphs.classes == ["1.0", "old", None]
    assert "1 of its 2 graphs are not in the data, such as 'z'" in caplog.text
    assert "no class to 2 of the 3 graphs" in caplog.text


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("graph,class\n0,x\n", "names none of the graphs"),
        ("graph,class\na,x\na,y\n", "line 3: graph 'a' has the class 'y', but 'x'"),
        ("graph,class\na,\n", "gives no graph a class"),
        ("a,x\nb,y\n", "no column 'graph'"),
        ("pdb,class\na,network\nb,x\n", "line 1: there is no column 'graph'"),
    ],
)
def test_wrong_classes_are_refused(table, cause, save, refusal):
    assert cause in refusal(read_collection, save("a.gspan", GSPAN), classes=save("c.csv", table))


def test_public_classes(caplog):
    folder = shared("data/benchmarks")
    collection = read_collection(folder / "NCI83.gspan.gz", classes=folder / "NCI83.classes.csv")
    assert [collection.graphs.classes.count(text) for text in ("1.0", "-1.0")] == [1959, 1959]
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize("skip_bad", [False, True])
@pytest.mark.parametrize("as_list", [False, True])
def test_a_json_document_gets_advice_that_helps(skip_bad, as_list, save, refusal):
    graph = {"nodes": [{"id": 1}], "edges": []}
    text = json.dumps([graph]) if as_list else json.dumps(graph, indent=2)
    message = refusal(read_collection, save("a.json", text), skip_bad=skip_bad)
    assert "not JSON Lines" in message
    assert "--skip-bad" not in message


def test_arrays_without_a_format_are_told_which_to_give(save, refusal):
    assert "Give --format timeseries" in refusal(read_collection, save("scans.npz", b""))
