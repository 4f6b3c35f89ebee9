"""The commands that put data into the store, look at it and take it out."""

import json
import shlex
from collections.abc import Mapping
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import graphdb_fas as fasdb
from graphdb_fas.progress_display import say
from graphdb_fas.reading_options import ReadingOptions

from .parameters import AnyName, Replace, with_options
from .printing import print_facts, print_table, suggest

if TYPE_CHECKING:
    from graphdb_fas.store import CollectionInfo, RunInfo

COMMONEST_SHOWN = 8
ROWS_PER_TABLE = 1000

app = typer.Typer()


@app.command()
@with_options(ReadingOptions)
def load(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A file, or a folder of tables.")],
    name: Annotated[str, typer.Option(help="The collection's name.")],
    replace: Replace = False,
    append: Annotated[bool, typer.Option("--append", help="Add to that collection.")] = False,
    **reading: Any,
) -> None:
    """Store graphs in Neo4j as a collection.

    Example: fasdb load molecules.gspan --name molecules
    """
    with fasdb.Database() as database:
        info = database.load(path, name, replace=replace, append=append, **reading)
    print_facts(collection_facts(info))
    suggest(["mine", name, "--top", 20, "--min-edges", 2])


@app.command()
def query(
    cypher: Annotated[str, typer.Argument(metavar="CYPHER", help="The query's text.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one object a row.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Allow changes.")] = False,
) -> None:
    """Run Cypher against the store.

    Example: fasdb query 'MATCH (run:FasRun) RETURN run.name, run.complete'
    """
    with fasdb.Database() as database, closing(database.query(cypher, write=write)) as rows:
        if as_json:
            for row in rows:
                print(json.dumps(row, ensure_ascii=False))
            return
        page = list(islice(rows, ROWS_PER_TABLE))
        if not page:
            say("No rows.")
        while page:
            print_table(rows.columns, ([_cell(value) for value in row.values()] for row in page))
            page = list(islice(rows, ROWS_PER_TABLE))


@app.command("list")
def list_names() -> None:
    """List the collections and runs."""
    with fasdb.Database() as database:
        entries = database.list()
    if not entries:
        say("The store is empty. Try `fasdb demo`, or `fasdb load PATH --name NAME`.")
        return
    print_table(
        ["name", "kind", "created", "contents"],
        ([info.name, info.kind, _created(info), _contents(info)] for info in entries),
    )


@app.command()
def info(name: AnyName) -> None:
    """Describe a collection or a run."""
    with fasdb.Database() as database:
        found = database.info(name)
    print_facts(_run_facts(found) if isinstance(found, fasdb.RunInfo) else collection_facts(found))


@app.command()
def drop(
    name: AnyName,
    with_runs: Annotated[
        bool, typer.Option("--with-runs", help="Delete a collection's runs too.")
    ] = False,
) -> None:
    """Delete a collection or a run."""
    with fasdb.Database() as database:
        database.drop(name, with_runs=with_runs)
    say(f"Dropped {name!r}.")


@app.command()
def export(
    name: AnyName,
    output: Annotated[
        Path,
        typer.Option(help="A .jsonl, .gspan or .graphml file, or a folder; .csv for patterns."),
    ],
) -> None:
    """Write a collection's graphs or a run's patterns to a file.

    Example: fasdb export motifs --output motifs.jsonl
    """
    with fasdb.Database() as database:
        database.export(name, output)
    say(f"Wrote {output}.")


def _cell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _created(info: "CollectionInfo | RunInfo") -> str:
    return f"{info.created.astimezone():%Y-%m-%d %H:%M}"


def _contents(info: "CollectionInfo | RunInfo") -> str:
    from graphdb_fas.wording import counted

    if isinstance(info, fasdb.RunInfo):
        found = f"{counted(info.pattern_count, 'pattern')} of {info.collection}"
        return found if info.complete else f"{found}, incomplete"
    return f"{counted(info.graph_count, 'graph')}, {counted(info.edge_count, 'edge')}"


def collection_facts(info: "CollectionInfo") -> dict[str, object]:
    special = {
        "parallel": info.parallel_edge_count,
        "loops": info.loop_count,
        "uncertain": info.uncertain_edge_count,
    }
    details = ", ".join(f"{kind}: {count:,}" for kind, count in special.items() if count)
    return {
        "collection": info.name,
        "created": _created(info),
        "graphs": f"{info.graph_count:,}, {'directed' if info.directed else 'undirected'}",
        "vertices": f"{info.vertex_count:,}",
        "edges": f"{info.edge_count:,}" + (f" ({details})" if details else ""),
        "simplified": f"{info.rho_count:,} ϱ and {info.kappa_count:,} κ vertices"
        if info.rho_count + info.kappa_count
        else None,
        "vertex labels": commonest(info.vertex_labels),
        "edge labels": commonest(info.edge_labels),
        "classes": commonest(info.classes),
        "runs": ", ".join(info.runs),
    }


def _run_facts(info: "RunInfo") -> dict[str, object]:
    from graphdb_fas.report.wording import settings

    options = (
        f"{row.flag} {shlex.quote(row.value)}" if row.value else row.flag
        for row in settings(info.options)
    )
    return {
        "run": info.name,
        "created": _created(info),
        "collection": info.collection + (", as it was then" if info.collection_changed else ""),
        "options": " ".join(options) or "the defaults",
        "patterns": f"{info.pattern_count:,}",
        "complete": "yes" if info.complete else f"no: {info.stopped}",
        "embeddings": f"{info.embeddings} ({info.link_count:,} links)",
        "search time": f"{info.seconds:.2f} s",
    }


def commonest(tally: Mapping[str, int]) -> str:
    shown = [
        f"{text or '(none)'} ({count:,})" for text, count in islice(tally.items(), COMMONEST_SHOWN)
    ]
    return ", ".join(shown) + (", …" if len(tally) > len(shown) else "")
