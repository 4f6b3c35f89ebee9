"""The commands that make synthetic data."""

from pathlib import Path
from typing import Annotated, Any

import typer

import graphdb_fas as fasdb
from graphdb_fas.datasets.random_options import RandomOptions
from graphdb_fas.errors import OptionError
from graphdb_fas.model.declared import flag
from graphdb_fas.progress_display import say
from graphdb_fas.wording import counted

from .parameters import Replace, with_options
from .printing import suggest

app = typer.Typer()


@app.command()
@with_options(RandomOptions)
def generate(
    output: Annotated[Path | None, typer.Option(help="Write to this file or folder.")] = None,
    name: Annotated[str | None, typer.Option(help="Store a collection under this name.")] = None,
    replace: Replace = False,
    pictures: Annotated[
        int | None, typer.Option(help="Paint this many landscapes and seascapes, not graphs.")
    ] = None,
    plant: Annotated[
        str | None,
        typer.Option(help="A pattern to hide in some graphs: a file, or text like (A)-[a]-(B)."),
    ] = None,
    **options: Any,
) -> None:
    """Make random multigraphs, or pictures of two classes.

    Example: fasdb generate --graphs 500 --plant '(A)-[a]-(B)-[b]-(C)' --output random.jsonl
    """
    if pictures is not None:
        seed = options.pop("seed", 0)
        _paint(pictures, output, seed, name=name, replace=replace or None, plant=plant, **options)
        return
    if (name is None) == (output is None):
        raise OptionError("Give either --output PATH for a file or --name NAME for a collection.")
    if replace and name is None:
        raise OptionError("--replace is for --name. An --output file is always replaced.")

    collection = fasdb.generate(plant=plant, output=output, **options)
    made = f"{counted(len(collection), 'graph')} with {counted(len(collection.edges), 'edge')}"
    if name is None:
        say(f"Wrote {made} to {output}.")
        source = ["--file", output, *["--directed"] * collection.directed]
    else:
        with fasdb.Database() as database:
            database.load(collection, name, replace=replace)
        say(f"Stored {made} as {name!r}.")
        source = [name]
    suggest(["mine", *source, "--top", 10, "--min-edges", 2])


def _paint(pictures: int, output: Path | None, seed: int, **others: object) -> None:
    for option, value in others.items():
        if value is not None:
            raise OptionError(f"{flag(option)} is for graphs. Leave it out, or --pictures.")
    if output is None:
        raise OptionError("--pictures needs a place for them. Add --output FOLDER.")

    fasdb.generate_pictures(pictures, output, seed=seed)
    say(f"Wrote {pictures:,} pictures to {output}, in a folder for each class.")
    suggest(["mine", "--file", output, "--format", "images", "--top", 10, "--min-edges", 2])
