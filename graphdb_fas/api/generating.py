"""`fasdb generate`."""

from pathlib import Path
from typing import Unpack

from graphdb_fas import extras, formats
from graphdb_fas.datasets import random_graphs
from graphdb_fas.datasets.random_options import PictureOptions, RandomKeywords
from graphdb_fas.errors import OptionError
from graphdb_fas.formats.outputs import SCRATCH_PREFIX, explaining_failure, scratch_for
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.pattern import Pattern
from graphdb_fas.progress import track


def generate(
    *,
    plant: str | Path | Pattern | None = None,
    output: str | Path | None = None,
    **keywords: Unpack[RandomKeywords],
) -> Collection:
    """Make random multigraphs, and write them if `output` is given. `Database.load` stores them.

    `plant` is a pattern, its notation, or a pattern file that holds just one.
    """
    if isinstance(plant, str) and not plant.lstrip().startswith("("):
        plant = Path(plant)
    if output is not None:
        inputs = [plant] if isinstance(plant, Path) else []
        formats.check_output(output, kind="collection", inputs=inputs)
    pattern = _pattern(plant) if isinstance(plant, str | Path) else plant
    collection = random_graphs.generate(plant=pattern, **keywords)
    if output is not None:
        formats.write_collection(collection, output)
    return collection


def generate_pictures(pictures: int, output: str | Path, *, seed: int = 0) -> None:
    """Paint landscapes and seascapes, into a folder for each class inside a new or empty folder."""
    options, folder = PictureOptions(pictures=pictures, seed=seed), Path(output)
    extras.require("PIL", extra="images")
    from graphdb_fas.datasets.pictures import CLASSES, paint

    with explaining_failure(folder):
        if folder.is_file() or set(folder.glob("*")) - set(folder.glob(f"{SCRATCH_PREFIX}*")):
            raise OptionError(f"{folder} already holds something. Name a new or empty folder.")
        folder.mkdir(exist_ok=True)
        with (
            scratch_for(folder.resolve(), folder) as scratch,
            track("Painting pictures", options.pictures, "pictures") as task,
        ):
            for kind in CLASSES:
                Path(scratch, kind).mkdir(parents=True)
            for number in range(options.pictures):
                kind, picture = paint(number, options.seed)
                picture.save(Path(scratch, kind, f"{number:06}.png"), compress_level=1)
                task.advance()
            for kind in CLASSES:
                Path(scratch, kind).rename(folder / kind)


def _pattern(plant: str | Path) -> Pattern:
    from graphdb_fas.formats.notation import parse_notation  # these two are slow to import
    from graphdb_fas.formats.pattern_reader import read_patterns

    if isinstance(plant, str):
        return parse_notation(plant)
    if not plant.exists():
        raise OptionError(f"--plant {plant} is neither a file nor notation such as '(A)-[a]-(B)'.")
    patterns = read_patterns(plant)
    if len(patterns) != 1:
        raise OptionError(
            f"{plant} holds {len(patterns):,} patterns, and --plant takes one. "
            "Keep one, or give its notation, such as '(A)-[a]-(B)'."
        )
    return patterns[0]
