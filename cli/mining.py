"""The commands that find patterns and show them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import graphdb_fas as fasdb
from graphdb_fas.errors import OptionError
from graphdb_fas.model.declared import flag
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.progress_display import say
from graphdb_fas.reading_options import ReadingOptions, refuse_reading_options

from .parameters import (
    STOPPED_EARLY,
    Replace,
    RunName,
    Scheduler,
    with_options,
)
from .printing import print_patterns, suggest

if TYPE_CHECKING:
    from graphdb_fas.model.result import MiningResult

DEFAULT_ROWS = 20

app = typer.Typer()


@app.command()
def demo(
    output: Annotated[Path, typer.Option(help="Where to write the report.")] = Path(
        "fasdb-demo.html"
    ),
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite other data that has the demo's names.")
    ] = False,
) -> None:
    """Load some synthetic payments, mine them and write a report."""
    with fasdb.Database() as database:
        run = database.demo(output, replace=replace)
    from graphdb_fas.datasets.demo import DEMO_DESCRIPTION, demo_highlights

    say(DEMO_DESCRIPTION)
    _show(run, DEFAULT_ROWS)
    pattern_with_id = {pattern.id: pattern for pattern in run.patterns}
    for highlight in demo_highlights():
        print(f"\n{highlight.title}\n  {pattern_with_id[highlight.pattern_id]}\n  {highlight.text}")
    print(f"\nThe report draws them all: {output.absolute().as_uri()}")
    suggest(
        ["info", run.info.collection],
        ["mine", run.info.collection, "--top", 10, "--min-edges", 3],
        ["load", "YOUR_FILE", "--name", "graphs"],
        ["server", "stop"],
    )


@app.command()
@with_options(MiningOptions, ReadingOptions)
def mine(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A stored collection.")] = None,
    file: Annotated[Path | None, typer.Option(help="Mine this file, with no database.")] = None,
    run: Annotated[str | None, typer.Option(help="A name for the stored run.")] = None,
    replace: Replace = False,
    embeddings: Annotated[
        Literal["best", "all", "none"] | None,
        typer.Option(help="What a run keeps of where patterns occur; best, up to two million."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(help="Write all patterns: .jsonl, .gspan, .graphml, .csv or a folder."),
    ] = None,
    show: Annotated[
        int | None, typer.Option(min=0, help=f"Rows to print; {DEFAULT_ROWS}, or all of --top.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on where the same command stopped.")
    ] = False,
    scheduler: Scheduler = None,
    **options: Any,
) -> None:
    """Find the frequent patterns of a collection or a file.

    Example: fasdb mine proteins --min-support 0.3 --max-edges 4 --run motifs
    """
    result: MiningResult
    rows = options.get("top", DEFAULT_ROWS) if show is None else show
    options |= {"output": output, "resume": resume, "scheduler": scheduler}
    if file is not None and name is None:
        _refuse(
            "needs a database: `fasdb load` the file first",
            run=run,
            replace=replace,
            embeddings=embeddings,
        )
        result = fasdb.mine(file, keep=rows, **options)
        stored_as = None
    elif name is not None and file is None:
        refuse_reading_options(options)
        with fasdb.Database() as database:
            if Path(name).exists() and all(info.name != name for info in database.list()):
                raise OptionError(f"{name} is a path, not a collection. Use --file {name}.")
            result = database.mine(name, run=run, replace=replace, embeddings=embeddings, **options)
        stored_as = result.info.name
    else:
        raise OptionError("Give either a collection's name or --file PATH.")

    from graphdb_fas.formats.registry import is_stream

    _show(result, 0 if output and is_stream(output) else rows)
    _say_what_next(result, stored_as, output)
    if not result.complete:
        raise typer.Exit(STOPPED_EARLY)


@app.command()
def embed(
    run: RunName,
    all: Annotated[bool, typer.Option("--all", help="Link every occurrence.")] = False,
) -> None:
    """Link a run's patterns to where they occur.

    Example: fasdb embed motifs
    """
    with fasdb.Database() as database:
        info = database.embed(run, all=all)
    say(f"The run {run!r} has {info.link_count:,} OCCURS_IN links ({info.embeddings} embeddings).")


def _refuse(reason: str, **options: object) -> None:
    for option, value in options.items():
        if value:
            raise OptionError(f"{flag(option)} {reason}.")


def _show(result: "MiningResult", rows: int) -> None:
    from graphdb_fas.wording import counted, why_empty, why_incomplete

    found, best = result.pattern_count, result.patterns.best(rows)
    shown = f" The best {len(best):,}:" if 0 < len(best) < found else ""
    say(
        f"Found {counted(found, 'pattern')} in {counted(result.graph_count, 'graph')} "
        f"({result.seconds:.2f} s).{shown}"
    )
    if best:
        print_patterns(best)
    if best and result.options.score:
        used = result.options
        phi = f" at φ = {used.phi:.4g}" if used.phi else ""
        say(f"Scored by {used.measure} {used.score}{phi}, with {used.positive!r} as positive.")
    if not found:
        say(why_empty(result))
    if not result.complete:
        say(f"Incomplete. {why_incomplete(result)}\nWith --resume, the search goes on from here.")


def _say_what_next(result: "MiningResult", run: str | None, output: Path | None) -> None:
    if output:
        say(f"Wrote {output}.")
    if run:
        say(f"Stored as the run {run!r}.")
    if run and result.patterns:
        suggest(
            ["report", run, "--output", "report.html"],
            ["export", run, "--output", "patterns.jsonl"],
        )
    elif result.pattern_count and not output:
        say("\nNext: add --output patterns.jsonl to keep them, or `fasdb load` for a report.")
