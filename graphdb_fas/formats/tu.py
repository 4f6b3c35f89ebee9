"""The folders of the TU Dortmund collection: NAME_A.txt, and a file for each further column.

Graphs, and each graph's vertices, are numbered from 0, which other miners expect of an export.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from graphdb_fas.errors import DataError
from graphdb_fas.formats.choices import with_choices
from graphdb_fas.formats.long_table import regrouped
from graphdb_fas.formats.sheet import Sheet
from graphdb_fas.formats.texts import number_column
from graphdb_fas.formats.tu_files import File, Folder
from graphdb_fas.model.assembly import (
    Assembler,
    EdgeRows,
    GraphRows,
    VertexRows,
    check_size,
)
from graphdb_fas.model.columns import Int64s, TextColumn, offsets_of
from graphdb_fas.parts import Parts, Spool, cut
from graphdb_fas.reading_options import ReadingOptions


class _Vertices:
    """Where each numbered vertex belongs. A run of vertices of one graph is one entry."""

    def __init__(self, indicator: File, most: int) -> None:
        starts, graphs, self.count = [np.arange(0)], [np.arange(0)], 0
        for numbers in indicator.numbers(1, most, "a graph's number"):
            firsts = np.flatnonzero(np.diff(numbers[:, 0], prepend=-1))
            starts.append(self.count + firsts)
            graphs.append(numbers[firsts, 0])
            self.count += len(numbers)
        self._starts, self.graphs = np.concatenate(starts), np.concatenate(graphs)
        self._ranks = _ranks(self.graphs, np.diff(self._starts, append=self.count))

    def places(self, vertices: Int64s) -> tuple[Int64s, Int64s]:
        """Their graphs, and their numbers within those."""
        runs = np.searchsorted(self._starts, vertices, "right") - 1
        return self.graphs[runs], self._ranks[runs] + vertices - self._starts[runs]


def read(path: Path, options: ReadingOptions, size: int) -> Parts:
    folder = Folder(path, size)
    indicator = folder.file("graph_indicator")
    if indicator is None:
        raise DataError(f"{folder.edges.path} has no NAME_graph_indicator.txt beside it. Add that.")
    classes = folder.file("graph_labels")
    vertices = _Vertices(indicator, (classes or indicator).length)
    count = classes.length if classes else int(vertices.graphs.max(initial=-1)) + 1
    check_size(count, vertices.count)
    graphs = _graph_rows(folder, count)
    tables = [
        _table(folder, "node", indicator, _vertex_columns(vertices, indicator)),
        _table(folder, "edge", folder.edges, _edge_columns(vertices, folder.edges)),
    ]
    sizes = np.ones(count, np.int64)
    for sheet in (sheet for table in tables for sheet in table):
        np.add.at(sizes, _integers(sheet["graph"]), 1)
    runs, assembler = cut(sizes, size), Assembler()
    rows = zip(runs, *(regrouped(x, "graph", graphs.names, runs) for x in tables), strict=True)
    parts = Spool(
        assembler.assemble(
            graphs.take(run),
            _vertex_rows(vertex_sheet, run.start),
            _edge_rows(edge_sheet, run.start, options),
            directed=options.directed,
        )
        for run, vertex_sheet, edge_sheet in rows
    )
    return with_choices(parts, path, options)


def _graph_rows(folder: Folder, count: int) -> GraphRows:
    labels = (text for piece in folder.labels("graph", count) for text in piece.tolist())
    return GraphRows(
        where=str,
        names=list(map(str, range(count))),
        classes=[text or None for text in labels],
        properties=TextColumn.concatenate([TextColumn.of([]), *folder.properties("graph", count)]),
    )


def _vertex_columns(vertices: _Vertices, indicator: File) -> Iterator[dict[str, Int64s]]:
    start = 0
    for piece in indicator.pieces:
        graphs, ids = vertices.places(np.arange(start, start := start + len(piece)))
        yield {"graph": graphs, "id": ids}


def _edge_columns(vertices: _Vertices, file: File) -> Iterator[dict[str, Int64s]]:
    for piece, ends in enumerate(file.numbers(2, vertices.count, "two vertex numbers")):
        graphs, ids = vertices.places(ends)
        for row in np.flatnonzero(graphs[:, 0] != graphs[:, 1])[:1].tolist():
            raise DataError(
                f"{file.where(piece, row)}: the edge joins two different graphs. Remove it."
            )
        yield {"graph": graphs[:, 0], "source": ids[:, 0], "target": ids[:, 1]}


def _table(
    folder: Folder, kind: str, file: File, numbers: Iterable[dict[str, Int64s]]
) -> Sequence[Sheet]:
    """A row for each line of `file`: its numbers, its label and its properties."""
    sheets: Spool[Sheet] = Spool()
    texts = folder.labels(kind, file.length), folder.properties(kind, file.length)
    line = 1
    for named, labels, properties in zip(numbers, *texts, strict=True):
        columns = [*map(number_column, named.values()), labels, properties]
        lines = np.arange(line, line := line + len(labels))
        sheets.append(Sheet(file.path, ",", 0, [*named, "label", "properties"], columns, lines))
    return sheets


def _vertex_rows(sheet: Sheet, first_graph: int) -> VertexRows:
    return VertexRows(
        where=sheet.where,
        graphs=_integers(sheet["graph"]) - first_graph,
        ids=sheet["id"],
        labels=sheet["label"],
        properties=sheet["properties"],
    )


def _edge_rows(sheet: Sheet, first_graph: int, options: ReadingOptions) -> EdgeRows:
    if not options.directed:
        rows, lonely = _once_each(sheet)
        if len(lonely) and not options.undirected:
            raise DataError(
                f"{sheet.where(lonely[0])}: no line lists this edge the other way, with the same "
                "label. Give --directed, or --undirected to take it as it is."
            )
        sheet = sheet.take(rows)
    return EdgeRows(
        where=sheet.where,
        graphs=_integers(sheet["graph"]) - first_graph,
        sources=sheet["source"],
        targets=sheet["target"],
        labels=sheet["label"],
        properties=sheet["properties"],
    )


def _once_each(sheet: Sheet) -> tuple[Int64s, Int64s]:
    """The first line of each undirected edge, and the lines that lack their reverse.

    The k-th line from u to v pairs with the k-th from v to u. Equal loops pair among themselves.
    """
    sources, targets = _integers(sheet["source"]), _integers(sheet["target"])
    kinds = _groups(
        np.minimum(sources, targets) << 32 | np.maximum(sources, targets),
        sheet["graph"].codes.astype(np.int64) << 32 | sheet["label"].codes,
    )
    ranks, is_loop = _ranks(2 * kinds + (sources > targets)), sources == targets
    edges = _groups(kinds, np.where(is_loop, ranks // 2, ranks))
    lonely = (np.bincount(edges)[edges] == 1) & ~is_loop
    return np.flatnonzero(_ranks(edges) == 0), np.flatnonzero(lonely)


def _groups(first: Int64s, second: Int64s) -> Int64s:
    """One small number for each distinct pair."""
    first, second = (np.unique(column, return_inverse=True)[1] for column in (first, second))
    return np.unique(first << 32 | second, return_inverse=True)[1]


def _ranks(groups: Int64s, weights: Int64s | int = 1) -> Int64s:
    """How many earlier rows are in each row's group, where a row counts as its weight."""
    order, ranks = np.argsort(groups, kind="stable"), np.empty(len(groups), np.int64)
    before = offsets_of(np.broadcast_to(weights, len(groups))[order])
    ranks[order] = before[:-1] - before[offsets_of(np.bincount(groups))[groups[order]]]
    return ranks


def _integers(column: TextColumn) -> Int64s:
    return np.array(list(map(int, column.values)), np.int64)[column.codes]
