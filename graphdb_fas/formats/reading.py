"""Reading a collection in any format."""

import logging
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack, cast

from graphdb_fas.errors import DataError, OptionError
from graphdb_fas.formats.bins import with_bins
from graphdb_fas.formats.classes import classes_for
from graphdb_fas.formats.inputs import unreadable
from graphdb_fas.formats.registry import FORMATS, Format, format_for
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.declared import flag
from graphdb_fas.parts import PART_SIZE, WHOLE, Parts, Spool
from graphdb_fas.reading_options import ReadingKeywords, ReadingOptions

logger = logging.getLogger(__name__)

_FOR_EVERY_FORMAT = ("format", "directed", "undirected", "classes", "vertex_bins", "edge_bins")


def read_collection(path: str | Path, **keywords: Unpack[ReadingKeywords]) -> Collection:
    """Read graphs from a file or a folder. The keywords are the fields of `ReadingOptions`."""
    [collection] = read_parts(path, WHOLE, **keywords)
    return collection


def read_parts(
    path: str | Path, size: int = PART_SIZE, **keywords: Unpack[ReadingKeywords]
) -> Parts:
    """The same graphs in parts of about `size`, which wait on disk. All are checked by now."""
    path, options = Path(path), ReadingOptions(**cast(dict[str, Any], keywords))
    try:
        path.stat()
    except OSError as error:
        raise unreadable(path, error) from None
    format = format_for("read", path, options.format)
    _refuse_unused_options(path, format, options)
    parts: Parts = format.load("read")(path, options, size)
    if not any(map(len, parts)):
        raise DataError(f"{path} holds no graphs. Check that it was written in full.")
    if options.directed and not parts[-1].directed:
        raise DataError(
            f"{path} says that its graphs are undirected. Leave out --directed, or change the file."
        )
    directed = parts[-1].directed and not options.undirected
    parts = with_bins(parts, options)
    _warn_of_lookalikes(path, (text for part in parts for text in part.vertices.labels.values))
    _warn_of_lookalikes(path, (text for part in parts for text in part.edges.labels.values))
    class_of = classes_for(parts, options.classes) if options.classes else {}
    return Spool(
        replace(part, directed=directed).with_classes(class_of) for part in filter(len, parts)
    )


def _refuse_unused_options(path: Path, format: Format, options: ReadingOptions) -> None:
    given = options.given().keys()
    usable = {*_FOR_EVERY_FORMAT, *format.options}
    if given & {"vertex_bins", "edge_bins"}:
        usable.add("save_substitutions")
    for name in sorted(given - usable):
        users = [other.name for other in FORMATS if name in other.options]
        users += ["--vertex-bins", "--edge-bins"] * (name == "save_substitutions")
        raise OptionError(
            f"{path} is read as {format.name}, which has no use for {flag(name)}. "
            f"Leave it out: it is for {', '.join(users)}."
        )


def _warn_of_lookalikes(path: Path, labels: Iterable[str]) -> None:
    """Labels stay as typed, so an é that is typed in two ways makes two labels."""
    spelling_of: dict[str, str] = {}
    for label in labels:
        if label.isascii():
            continue
        other = spelling_of.setdefault(unicodedata.normalize("NFC", label), label)
        if other != label:
            logger.warning(
                f"{path}: the labels {other!a} and {label!a} look alike but count as different. "
                "Normalise the file's Unicode if they are one label."
            )
            return
