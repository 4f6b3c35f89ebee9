"""The commands without a database."""

import json
import signal
import subprocess
import sys

import pytest
from support import shared

FASDB = [sys.executable, "-m", "graphdb_fas.cli"]


@pytest.fixture
def graphs(tmp_path):
    molecule = "v 0 C\nv 1 O\nv 2 {}\ne 0 1 single\ne 0 2 double\n"
    text = "".join(f"t # {n}\n{molecule.format(atom)}" for n, atom in enumerate("NNS"))
    (tmp_path / "graphs.gspan").write_text(text)
    return "graphs.gspan"


def test_the_table_is_best_first_and_only_it_is_on_standard_output(fasdb, graphs):
    _, out, err = fasdb("mine", "--file", graphs, "--min-count", 2)
    header, *rows = [line.split() for line in out.splitlines()]
    assert header == ["support", "graphs", "edges", "id", "pattern"]
    assert [row[:3] for row in rows] == [
        ["100%", "3", "1"],
        ["66.7%", "2", "1"],
        ["66.7%", "2", "2"],
    ]
    assert rows[0][4] == "(C)-[single]-(O)"
    assert "Found 3 patterns in 3 graphs" in err
    assert "Next:" in err


def test_nothing_frequent_says_how_near_the_best_came(fasdb, graphs):
    _, out, err = fasdb("mine", "--file", graphs, "--min-support", 0.9, "--min-edges", 2)
    assert out == ""
    assert "the best has 66.7%" in err
    assert "--min-support 0.66" in err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("mine", 2, "either a collection's name or --file"),
        ("mine --file missing.gspan", 1, "missing.gspan"),
        ("mine --file graphs.gspan --min-support 30", 2, "at most 1, not 30"),
        ("mine --file graphs.gspan --min-support many", 2, "a valid number"),
        ("mine --file graphs.gspan --min-suport 1", 2, "--min-support"),
        ("mine --file graphs.gspan --run kept", 2, "--run needs a database"),
        ("mine --file graphs.gspan --output graphs.gspan", 2, "input"),
        ("mine --file graphs.gspan --output nowhere/found.jsonl", 2, "nowhere"),
        ("mine stored --directed", 2, "--directed is for --file"),
        ("load missing.gspan --name unborn", 1, "missing.gspan"),
        ("load graphs.gspan --name unborn --replace --append", 2, "contradict"),
    ],
)
def test_an_error_is_short_and_changes_nothing(fasdb, graphs, tmp_path, arguments, status, message):
    before = (tmp_path / graphs).read_text()
    _, out, err = fasdb(*arguments.split(), status=status)
    assert message in err
    assert out == ""
    assert len(err.splitlines()) <= 2
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


def test_a_dangling_edge_names_its_line(fasdb):
    err = fasdb("mine", "--file", shared("cases/dangling_edge.gspan"), status=1).err
    assert "dangling_edge.gspan, line 9" in err


def test_a_limit_gives_status_3_and_a_marked_file(fasdb, graphs, tmp_path):
    arguments = "--min-count", 2, "--max-patterns", 2, "--output", "found.jsonl"
    assert "Incomplete" in fasdb("mine", "--file", graphs, *arguments, status=3).err
    lines = (tmp_path / "found.jsonl").read_text().splitlines()
    assert [json.loads(line)["graph"]["complete"] for line in lines] == [False, False]


def test_ctrl_c_keeps_what_was_found(tmp_path):
    output = tmp_path / "found.gspan"
    command = [
        *FASDB,
        "mine",
        "--file",
        shared("data/benchmarks/NCI83.gspan.gz"),
        "--output",
        output,
    ]
    command += ["--min-count", "30", "--max-patterns", str(10**9)]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            next(line for line in process.stderr if line.startswith("Mining"))
            process.send_signal(signal.SIGINT)
            err = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 3
    assert "The search was interrupted" in err
    assert "incomplete" in output.read_text()[:200].lower()
    assert "\nt # 0 * " in output.read_text()


def test_labels_cannot_steer_the_terminal(fasdb, tmp_path):
    (tmp_path / "edges.csv").write_text(
        "graph,source,target,source_label,target_label\ng,1,2,\x1b[2J,[red]\n"
    )
    out = fasdb("mine", "--file", "edges.csv").out
    assert "\x1b" not in out
    assert "[red]" in out


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *FASDB[1:], "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "typer" in modules
    assert not modules & {"numpy", "numba", "neo4j", "networkx", "pyarrow", "jinja2", "rich"}


def test_the_commands_that_only_ask_the_store_need_no_compiler():
    code = "import sys; from graphdb_fas import Database; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_tau_without_a_table_is_pointed_out(fasdb, graphs):
    exact, loose = (fasdb("mine", "--file", graphs, *more) for more in ([], ["--tau", 0.5]))
    assert loose.out == exact.out
    assert "Warning: --tau has no effect" in loose.err
    assert "--tau" not in exact.err


def test_patterns_go_to_a_folder_of_tables_and_replace_earlier_ones(fasdb, tmp_path):
    (tmp_path / "g.gspan").write_text("t # g\nv 0 A\nv 1 B\ne 0 1 x\ne 0 1 y\n")
    for size, labels in (2, ["x", "x", "y", "y"]), (1, ["x", "y"]):
        fasdb("mine", "--file", "g.gspan", "--max-edges", size, "--show", 1, "--output", "found/")
        rows = (tmp_path / "found" / "edges.csv").read_text().splitlines()[1:]
        assert sorted(row.rpartition(",")[2] for row in rows) == labels
