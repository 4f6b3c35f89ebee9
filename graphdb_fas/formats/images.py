"""Images as graphs: a folder with a folder for each class, a plain folder, or one image."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

from graphdb_fas import extras
from graphdb_fas.datasets.image_labels import image_substitutions
from graphdb_fas.datasets.quadtree import SIDE, QuadTree, collection_of_trees, quadtree
from graphdb_fas.errors import DataError
from graphdb_fas.formats.inputs import unreadable
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.formats.substitutions import save_substitutions
from graphdb_fas.model.assembly import GraphRows
from graphdb_fas.model.collection import Collection
from graphdb_fas.parts import Parts, Spool, batched
from graphdb_fas.progress import Task, track
from graphdb_fas.reading_options import ReadingOptions

logger = logging.getLogger(__name__)


def read(path: Path, options: ReadingOptions, size: int) -> Parts:
    """A graph's name is its image's path within the folder, and its class the first part of it."""
    extras.require("PIL", extra="images")
    folder, files = (path, _images_in(path)) if path.is_dir() else (path.parent, [path])
    with BadRecords(options.skip_bad) as bad, track("Reading images", len(files), "images") as task:
        batches = batched(
            _trees(files, bad, task), lambda item: 2 * len(item[1].neighbours) + 1, size
        )
        parts = Spool(_part(dict(batch), folder, options) for batch in batches)
    if not parts:
        raise DataError(
            f"{path} holds no image that can be read. Give a folder of PNG, JPEG, GIF, BMP, TIFF, "
            "WebP, AVIF or PPM files, with a folder in it for each class."
        )
    if options.save_substitutions:
        for kind, table in zip(("vertex", "edge"), image_substitutions(), strict=True):
            save_substitutions(table, options.save_substitutions, kind)
    else:
        logger.info("For tables of similar colours and edges, add --save-substitutions FOLDER.")
    return parts


def _part(trees: dict[Path, QuadTree], folder: Path, options: ReadingOptions) -> Collection:
    names = [_as_text(file.relative_to(folder)) for file in trees]
    classes = [name.partition("/")[0] if "/" in name else None for name in names]
    return collection_of_trees(
        GraphRows(where=names.__getitem__, names=names, classes=classes),
        list(trees.values()),
        edges=options.image_edges,
        directed=options.directed,
    )


def _images_in(folder: Path) -> list[Path]:
    from graphdb_fas.formats.pixels import is_image

    files = list(_visible_files(folder, above=()))
    if others := [file for file in files if not is_image(file)]:
        more = f" and {len(others) - 1:,} more" * (len(others) > 1)
        logger.warning(f"Left out what is not named as an image: {others[0]}{more}.")
    return list(filter(is_image, files))


def _visible_files(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """In order of name. Links are followed, but not back to a folder that they lie in."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    except OSError as error:
        raise unreadable(folder, error) from None
    above = (*above, folder.resolve())
    for entry in entries:
        if not entry.is_dir():
            yield entry
        elif entry.resolve() not in above:
            yield from _visible_files(entry, above)


def _trees(files: list[Path], bad: BadRecords, task: Task) -> Iterator[tuple[Path, QuadTree]]:
    from graphdb_fas.formats.pixels import read_pixels

    for file in files:
        with bad.guard():
            yield file, quadtree(read_pixels(file, SIDE))
        task.advance()


def _as_text(path: Path) -> str:
    """A file's name need not be UTF-8, but a graph's must."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")
