"""The command that says where a pattern occurs."""

import sys
from collections.abc import Iterable
from dataclasses import field, fields, make_dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import graphdb_fas as fasdb
from graphdb_fas.errors import OptionError
from graphdb_fas.model.notation import notation
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.progress_display import say
from graphdb_fas.reading_options import ReadingOptions
from graphdb_fas.wording import counted

from .catalog import ROWS_PER_TABLE
from .parameters import with_options
from .printing import print_table

if TYPE_CHECKING:
    from graphdb_fas.api.occurrences import GraphCount, Occurrence, Occurrences
    from graphdb_fas.model.pattern import Pattern

_MatchingOptions = make_dataclass(
    "MatchingOptions",
    [
        (option.name, option.type, field(default=option.default, metadata=option.metadata))
        for option in fields(MiningOptions)
        if option.name in ("tau", "threshold") or option.name.endswith(("substitutions", "labels"))
    ],
)

app = typer.Typer()


@app.command()
@with_options(_MatchingOptions, ReadingOptions)
def match(
    pattern: Annotated[
        str, typer.Argument(metavar="PATTERN", help="An id, a file of patterns, or notation.")
    ],
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A stored collection.")] = None,
    file: Annotated[Path | None, typer.Option(help="Look in this file of graphs.")] = None,
    run: Annotated[
        str | None, typer.Option(help="Take the id, the tables and --tau from this run.")
    ] = None,
    patterns: Annotated[Path | None, typer.Option(help="Look the id up in this file.")] = None,
    count: Annotated[
        bool, typer.Option("--count", help="Count the occurrences in each graph.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one object a row.")] = False,
    output: Annotated[Path | None, typer.Option(help="Write a .csv or .jsonl file.")] = None,
    **options: Any,
) -> None:
    """List or count the occurrences of a pattern.

    Example: fasdb match '(C)-[double]-(O)' molecules --count
    """
    from graphdb_fas.api.arguments import files_among
    from graphdb_fas.api.occurrences import check_output, json_line

    if output is not None:
        if as_json:
            raise OptionError("--json prints, and --output writes a file. Give one.")
        own = None if pattern.lstrip().startswith("(") else pattern
        check_output(output, files_among(options, file, patterns, own))
    with fasdb.Database() as database:
        found = database.match(pattern, name, file=file, run=run, patterns=patterns, **options)
    if output is not None:
        say(f"Wrote {counted(found.write(output, count=count), 'row')} to {output}.")
    elif as_json:
        sys.stdout.writelines(
            json_line(row).decode() for row in (found.counts() if count else found)
        )
    else:
        for each in found.patterns:
            _print_rows(found, each, found.counts_of(each) if count else found.of(each))


def _print_rows(
    found: "Occurrences", pattern: "Pattern", rows: "Iterable[Occurrence | GraphCount]"
) -> None:
    if len(found.patterns) > 1:
        print(f"\n{pattern.id[:8]}  {pattern}")
    uncertain = found.collection.uncertain_edge_count > 0 and found.options.threshold is None
    graphs: set[str] = set()
    total, rows = 0, iter(rows)
    while page := list(islice(rows, ROWS_PER_TABLE)):
        cells = [_cells(row, pattern, uncertain) for row in page]
        header = [title for title, _ in cells[0]]
        print_table(header, ([text for _, text in row] for row in cells), header.index("graph"))
        graphs.update(row.graph for row in page)
        total += sum(getattr(row, "occurrences", 1) for row in page)
    say(
        f"{pattern} has {counted(total, 'occurrence')} in {len(graphs):,} of "
        f"{counted(len(found.collection), 'graph')}."
    )


def _cells(
    row: "Occurrence | GraphCount", pattern: "Pattern", uncertain: bool
) -> list[tuple[str, str]]:
    """Each with the title of its column. A vertex's column is headed by its label."""
    similarity, graph = ("similarity", f"{row.similarity:.4g}"), ("graph", row.graph)
    chance = ("graph probability", f"{'≈' * row.estimated}{row.graph_probability:.4g}")
    if isinstance(row, fasdb.GraphCount):
        return [("occurrences", f"{row.occurrences:,}"), similarity, *[chance] * uncertain, graph]
    chances = [("probability", f"{row.probability:.4g}"), *[chance] * uncertain]
    titles = (notation([label], [], False) for label in pattern.vertices)
    vertices = zip(titles, row.vertices, strict=True)
    return [similarity, *chances, graph, *vertices, ("edges", ", ".join(row.edges))]
