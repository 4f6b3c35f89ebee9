"""What GraphML and GXL share: files of graphs, each of whose edges may state its direction."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from graphdb_fas.errors import DataError
from graphdb_fas.formats.cells import plain_number
from graphdb_fas.formats.markup.elements import Element
from graphdb_fas.formats.records import Record, parts_of
from graphdb_fas.formats.registry import stem
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.parts import Parts, Spool
from graphdb_fas.progress import displayed_by, track
from graphdb_fas.reading_options import ReadingOptions

_NUMBER_TYPES = ("int", "integer", "long", "float", "double")
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


class Graph(NamedTuple):
    record: Record
    directions: dict[bool | None, int]
    """The line of the first edge that is directed, undirected, or says neither."""
    default: bool | None
    """What the graph itself says, which counts if no graph has an edge."""


FileReader = Callable[[Path, BadRecords], Iterable[Graph]]


def with_names(
    graphs: Iterator[Element], path: Path, in_folder: bool
) -> Iterator[tuple[Element, str]]:
    """A file's only graph is named after the file, and one of several by its id or its place."""
    start, prefix = list(islice(graphs, 2)), f"{stem(path)}/" if in_folder else ""
    is_alone = len(start) == 1
    for place, graph in enumerate(chain(start, graphs)):
        yield graph, stem(path) if is_alone else prefix + graph.attributes.get("id", str(place))


def read_documents(
    files: list[Path], read: FileReader, options: ReadingOptions, size: int
) -> Parts:
    """The graphs of some files, with nothing but properties."""
    first_stated: dict[bool, str] = {}
    defaults: set[bool | None] = set()

    def records(bad: BadRecords) -> Iterator[Record]:
        for record, directions, default in _graphs(files, read, bad):
            defaults.add(default)
            for directed, line in directions.items():
                if directed is not None:
                    first_stated.setdefault(directed, f"{record.source} {line}")
            yield record

    with BadRecords(options.skip_bad) as bad:
        parts = parts_of(records(bad), bad, size)
    if len(first_stated) > 1 and not options.undirected:
        raise DataError(
            f"{first_stated[True]} has a directed edge, but {first_stated[False]} an undirected "
            "one. Give --undirected, or make them alike."
        )
    directed = next(iter(first_stated), options.directed or True in defaults)
    return Spool(replace(part, directed=directed) for part in parts)


def truth(text: str | None) -> bool | None:
    return _TRUTH.get((text or "").strip().lower())


def typed(text: str, type_name: str) -> object:
    """A value that is not of its declared type, as in the IAM database, stays text."""
    if type_name in _NUMBER_TYPES:
        return plain_number(text.strip())
    if type_name in ("bool", "boolean") and truth(text) is not None:
        return truth(text)
    return text


def _graphs(files: list[Path], read: FileReader, bad: BadRecords) -> Iterator[Graph]:
    if len(files) == 1:
        yield from read(files[0], bad)
        return
    with track("Reading graphs", len(files), "files") as task:
        for file in files:
            graphs = []
            with bad.guard(), displayed_by(lambda task: nullcontext()):  # no bar for each file
                graphs = list(read(file, bad))
            yield from graphs
            task.advance()
