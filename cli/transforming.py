"""The commands that rewrite graphs as simple graphs and back."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import graphdb_fas as fasdb
from graphdb_fas.errors import OptionError
from graphdb_fas.progress_display import say
from graphdb_fas.reading_options import ReadingOptions, refuse_reading_options
from graphdb_fas.wording import counted

from .parameters import Replace, with_options
from .printing import suggest

app = typer.Typer()

Source = Annotated[str | None, typer.Argument(metavar="NAME", help="A stored collection.")]
File = Annotated[Path | None, typer.Option(help="Read this file, with no database.")]
LabelMap = Annotated[Path, typer.Option(help="A JSON file of what the integers stand for.")]


@app.command()
@with_options(ReadingOptions)
def transform(
    to: Annotated[Literal["simple", "multi"], typer.Option(help="M2Simple, or S2Multi.")],
    source: Source = None,
    name: Annotated[str | None, typer.Option(help="The new collection's name.")] = None,
    replace: Replace = False,
    file: File = None,
    output: Annotated[Path | None, typer.Option(help="With --file: the file to write.")] = None,
    patterns: Annotated[
        bool, typer.Option("--patterns", help="The file holds mined patterns.")
    ] = False,
    **reading: Any,
) -> None:
    """Rewrite multigraphs as simple graphs with ϱ and κ vertices, or back.

    Example: fasdb transform proteins --to simple --name simple-proteins
    """
    if source and name and not (file or output or patterns):
        refuse_reading_options(reading)
        with fasdb.Database() as database:
            info = database.transform(source, to=to, name=name, replace=replace)
        say(f"Stored {name!r}: {_sizes(info.graph_count, info.vertex_count, info.edge_count)}.")
        suggest(["info", name], ["export", name, "--output", "graphs.jsonl"])
    elif file and output and not (source or name or replace):
        written = fasdb.transform_file(file, output, to=to, patterns=patterns, **reading)
        say(f"Wrote {output}: {_contents(written)}.")
    else:
        raise OptionError(
            "Give either NAME --name NEW [--replace], or --file PATH --output FILE [--patterns]."
        )


@app.command("export-simple")
@with_options(ReadingOptions)
def export_simple(
    output: Annotated[Path, typer.Option(help="Where to write the gSpan text.")],
    label_map: LabelMap,
    source: Source = None,
    file: File = None,
    **reading: Any,
) -> None:
    """Write simple graphs with integer labels, for gSpan, gBolt or Gaston.

    Example: fasdb export-simple proteins --output simple.gspan --label-map labels.json
    """
    if file and not source:
        simple = fasdb.export_simple(file, output, label_map=label_map, **reading)
    elif source and not file:
        refuse_reading_options(reading)
        with fasdb.Database() as database:
            collection = database.collection(source)
        simple = fasdb.export_simple(collection, output, label_map=label_map)
    else:
        raise OptionError("Give either a collection's name or --file PATH.")
    say(f"Wrote {output} and {label_map}: {_contents(simple)}. Mine them with another program.")
    suggest(["import-patterns", "ITS_OUTPUT", "--label-map", label_map, "--output", "patterns.csv"])


@app.command("import-patterns")
def import_patterns(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="What the miner wrote.")],
    label_map: LabelMap,
    output: Annotated[Path, typer.Option(help="A .jsonl, .gspan or .csv file.")],
) -> None:
    """Turn what another miner found in exported simple graphs into multigraph patterns.

    Example: fasdb import-patterns found.t0 found.t1 --label-map labels.json --output patterns.csv
    """
    patterns = fasdb.import_patterns(paths, label_map=label_map, output=output)
    say(f"Wrote {output}: {_contents(patterns)}. Those that are not returnable are left out.")


def _contents(written: "fasdb.Collection | fasdb.Patterns") -> str:
    if isinstance(written, fasdb.Patterns):
        return counted(len(written), "pattern")
    return _sizes(len(written), len(written.vertices), len(written.edges))


def _sizes(graphs: int, vertices: int, edges: int) -> str:
    return f"{counted(graphs, 'graph')} (vertices: {vertices:,}, edges: {edges:,})"
