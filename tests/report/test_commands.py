"""`fasdb report` on stored runs and on pattern files."""

import csv
import html
import re

import pytest
from markdown_it import MarkdownIt
from support import collection_of

from graphdb_fas import Database, mine, write_collection

INJECTION = "'}) DETACH DELETE n //"
CHAIN = ("ABC", [(0, 1, "x"), (1, 2, "y")])
GRAPHS = collection_of([CHAIN, CHAIN, ("AB", [(0, 1, "x")])], classes=["p", "q", "q"])


@pytest.fixture
def fasdb(fasdb):
    write_collection(GRAPHS, "graphs.jsonl")
    mine(GRAPHS, output="found.jsonl")
    return lambda line, status=0: fasdb(*line.split(), status=status).err


def test_copied_cypher_finds_a_hostile_label_and_links_change_nothing(neo4j, show, tmp_path):
    labels = [INJECTION, '</script>"\\u0022}) DELETE n //']
    graphs = collection_of([(labels, [(0, 1, INJECTION)]), ("AB", [(0, 1, "x")])])
    path = tmp_path / "run.html"
    with Database(neo4j) as database:
        database.load(graphs, "report-hostile")
        mined = database.mine("report-hostile", run="report-hostile-run", embeddings="none")
        database.report("report-hostile-run", path)
        without_links = path.read_text()
        database.embed("report-hostile-run")
        database.report("report-hostile-run", path)
        assert path.read_text() == without_links

        page = show(without_links, "#" + next(p.id for p in mined.patterns if p.graphs == ("g0",)))
        assert sorted(labels)[0].replace(" ", "") in page.text_content(".occurrence svg").replace(
            " ", ""
        )
        page.click("text=Copy Cypher")
        page.wait_for_selector("text=Copied")
        rows = database.query(page.evaluate("navigator.clipboard.readText()"), write=True)
        assert [row["graph"] for row in rows] == ["g0"]
        assert database.collection("report-hostile") == graphs


@pytest.mark.parametrize("name", ["found.jsonl", "found.gspan.gz"])
def test_a_pattern_file_needs_no_database_and_gains_from_its_graphs(fasdb, tmp_path, data_of, name):
    mine(GRAPHS, output=name)
    fasdb(f"report {name}")
    page = (tmp_path / "report.html").read_text()
    assert sorted(pattern["edges"] for pattern in data_of(page)) == [1, 1, 2]
    assert "Where it occurs" not in page
    assert not re.search(r"\bnan\b|fasdb mine", page)

    fasdb(f"report {name} --file graphs.jsonl")
    held = sorted(data_of((tmp_path / "report.html").read_text()), key=lambda p: p["rank"])
    assert [pattern["shares"] for pattern in held] == [[1, 1], [1, 0.5], [1, 0.5]]
    assert [pattern["details"].count("<figcaption>") for pattern in held] == [3, 2, 2]


def test_a_pattern_file_without_its_tables_is_noticed(fasdb, tmp_path):
    (tmp_path / "similar.csv").write_text("pattern_label,data_label,similarity\nZ,A,0.9\n")
    options = "--file graphs.jsonl --tau 0.5 --vertex-substitutions similar.csv"
    fasdb(f"mine {options} --output near.jsonl")
    assert "options that it was mined with" in fasdb("report near.jsonl --file graphs.jsonl")
    assert "Warning" not in fasdb(f"report near.jsonl {options}")
    assert "A for Z" in (tmp_path / "report.html").read_text()


def test_csv_has_the_best_first(fasdb, tmp_path):
    assert "2 of 3 patterns" in fasdb("report found.jsonl --output best.csv --limit 2")
    rows = list(csv.DictReader((tmp_path / "best.csv").read_text().splitlines()))
    assert [(row["count"], row["edges"]) for row in rows] == [("3", "1"), ("2", "1")]


@pytest.mark.parametrize("label", ["a|b", "a\\|b", "``x`", "<b>*x*</b>", "![x](y)", "a\n# b"])
def test_markdown_keeps_labels_as_text(fasdb, tmp_path, label):
    result = mine(collection_of([([label, "B"], [(0, 1, label)])]), output="odd.jsonl")
    fasdb("report odd.jsonl --output odd.md")
    page = MarkdownIt("js-default", {"html": True}).render((tmp_path / "odd.md").read_text())
    [pattern] = result.patterns
    cells = [html.unescape(cell) for cell in re.findall(r"<td[^>]*>(.*?)</td>", page)]
    assert cells == [
        "1",
        f"<code>{pattern}</code>",
        "1",
        "100%",
        "1",
        f"<code>{pattern.id[:8]}</code>",
    ]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("found.jsonl --output r.pdf", 2, "Use .html, .md or .csv"),
        ("found.jsonl --limit 0", 2, "not 0"),
        ("found.jsonl --occurrences 99", 2, "not 99"),
        ("found.jsonl --directed", 2, "--file"),
        ("found.jsonl --file few.jsonl", 1, "graph 'g1'"),
        ("found.jsonl --coordinates xy.csv --output xy.csv", 2, "could change the input"),
        ("found.jsonl --coordinates xy.csv", 1, "no column with the vertices' labels"),
        ("stored --coordinates graphs.jsonl", 1, "--coordinates takes a table"),
        ("found.jsonl --coordinates xy.csv --output r.md", 2, "no effect on .md"),
        ("missing.jsonl", 1, "missing.jsonl"),
        ("stored --file graphs.jsonl", 2, "is for a pattern file"),
    ],
)
def test_mistakes_are_named_and_write_nothing(fasdb, tmp_path, line, status, cause):
    write_collection(collection_of([CHAIN]), "few.jsonl")
    (tmp_path / "xy.csv").write_text("label,x,y\nother,1,2\n")
    assert cause in fasdb(f"report {line}", status)
    assert not (tmp_path / "report.html").exists()
