"""Writing a collection as gSpan text."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from graphdb_fas.formats.inputs import LINE_LIMIT, excerpt
from graphdb_fas.formats.losses import (
    has_own_edge_ids,
    property_names_in,
    refuse_losses,
    unfit_texts,
)
from graphdb_fas.formats.writing import graphs_written
from graphdb_fas.model.collection import Collection
from graphdb_fas.parts import Parts

DIRECTED = "# directed\n"
"""As a file's first line, this comment says what the format itself cannot."""

END_MARK = "-1"
FORMAT_NAME = "gSpan text (single words and no more)"

_is_word = re.compile(rf"[^\s\0]{{1,{LINE_LIMIT // 4}}}").fullmatch


def write(parts: Parts, path: Path) -> None:
    refuse_losses(path, FORMAT_NAME, _losses(parts))
    with graphs_written(parts, path) as (file, task):
        if parts[0].directed:
            file.write(DIRECTED.encode())
        for part in parts:
            for graph in range(len(part)):
                lines = (" ".join(words).rstrip(" ") + "\n" for words in _lines(part, graph))
                file.write("".join(lines).encode())
                task.advance()


def unfit_labels(kind: str, labels: Iterable[str]) -> Iterator[str]:
    """An empty label fits: its line just ends sooner."""
    return unfit_texts(kind, filter(None, labels), _is_word)


def _lines(collection: Collection, graph: int) -> Iterator[tuple[str, ...]]:
    vertices, edges = collection.vertices, collection.edges
    yield "t", "#", collection.graphs.names[graph], collection.graphs.classes[graph] or ""
    rows = vertices.rows_of(graph)
    for vertex in zip(vertices.ids.tolist(rows), vertices.labels.tolist(rows), strict=True):
        yield "v", *vertex
    rows = edges.rows_of(graph)
    sources, targets = (vertices.ids.tolist(ends[rows]) for ends in (edges.sources, edges.targets))
    for edge in zip(sources, targets, edges.labels.tolist(rows), strict=True):
        yield "e", *edge


def _losses(parts: Parts) -> Iterator[str]:
    def used(table: str, column: str) -> Iterator[str]:
        for part in parts:
            yield from getattr(getattr(part, table), column).used_values()

    if any(part.uncertain_edge_count for part in parts):
        yield "probabilities"
    if any(map(has_own_edge_ids, parts)):
        yield "edge ids"
    for kind, table in ("graph", "graphs"), ("vertex", "vertices"), ("edge", "edges"):
        if properties := property_names_in(parts, table):
            yield f"the {kind} properties {excerpt(properties)}"
    names = (name for part in parts for name in part.graphs.names)
    classes = (text for part in parts for text in part.graphs.classes if text is not None)
    yield from unfit_texts("graph name", names, lambda x: _is_word(x) and x != END_MARK)
    yield from unfit_texts("class", classes, lambda x: _is_word(x) and x not in ("*", "#"))
    yield from unfit_texts("vertex id", used("vertices", "ids"), _is_word)
    yield from unfit_labels("vertex label", used("vertices", "labels"))
    yield from unfit_labels("edge label", used("edges", "labels"))
