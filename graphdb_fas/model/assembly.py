"""From rows as a reader found them to a checked `Collection`.

This is the one place where graphs are validated. A reader says where each row came from, so that
every error names its file and line.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from graphdb_fas.errors import DataError
from graphdb_fas.model.collection import (
    NO_PROPERTIES,
    Collection,
    EdgeTable,
    GraphTable,
    VertexTable,
)
from graphdb_fas.model.columns import (
    Floats,
    Int32s,
    Int64s,
    Integers,
    Rows,
    TextColumn,
    offsets_of,
    owners_of,
)

MAX_ELEMENTS = 500_000_000
"""Vertices and edges together. Kernels number them, and both ends of each edge, in 32 bits."""
MAX_GRAPHS = 10_000_000
"""Even a collection in parts has the names of all its graphs in memory."""

Locator = Callable[[int], str]
"""Where a row came from, such as "edges.csv, line 9"."""


@dataclass(frozen=True, kw_only=True)
class GraphRows:
    where: Locator
    names: Sequence[str]
    classes: Sequence[str | None] | None = None
    properties: TextColumn | None = None

    def take(self, rows: slice) -> "GraphRows":
        return GraphRows(
            where=lambda row: self.where(rows.start + row),
            names=self.names[rows],
            classes=self.classes and self.classes[rows],
            properties=self.properties and TextColumn.of(self.properties.tolist(rows)),
        )


@dataclass(frozen=True, kw_only=True)
class VertexRows:
    where: Locator
    graphs: Integers
    """Each vertex's row among the graphs. The graphs' vertices may be interleaved."""
    ids: TextColumn
    labels: TextColumn
    properties: TextColumn | None = None


@dataclass(frozen=True, kw_only=True)
class EdgeRows:
    where: Locator
    graphs: Integers
    sources: TextColumn
    """Vertex ids, as `targets` are."""
    targets: TextColumn
    labels: TextColumn
    ids: TextColumn | None = None
    """Edges with no id, or an empty one, are numbered from 0 within their graph."""
    probabilities: Floats | None = None
    properties: TextColumn | None = None


def assemble(
    graphs: GraphRows, vertices: VertexRows, edges: EdgeRows, *, directed: bool
) -> Collection:
    """Check the rows, and group them by graph in their given order."""
    check_graphs(graphs, len(vertices.graphs) + len(edges.graphs))
    _refuse_repeated_ids("vertex", vertices.graphs, vertices.ids, vertices.where, graphs.names)
    order = _by_graph(vertices.graphs)
    vertex_table = VertexTable(
        offsets=offsets_of(np.bincount(vertices.graphs, minlength=len(graphs.names))),
        ids=vertices.ids.take(order),
        labels=vertices.labels.take(order),
        properties=_or_empty(vertices.properties, len(vertices.graphs)).take(order),
    )
    edge_table = _edge_table(edges, vertex_table, graphs.names)
    return Collection(directed, _graph_table(graphs), vertex_table, edge_table)


class Assembler:
    """Assembles a collection part after part, where its graphs are not known beforehand."""

    def __init__(self) -> None:
        self._place_of: dict[str, str] = {}
        self._previous = GraphRows(where=str, names=[])
        self._elements = 0

    def assemble(
        self, graphs: GraphRows, vertices: VertexRows, edges: EdgeRows, *, directed: bool
    ) -> Collection:
        previous, self._previous = self._previous, graphs  # so that a lone part spells no places
        self._place_of |= {name: previous.where(row) for row, name in enumerate(previous.names)}
        self._elements += len(vertices.graphs) + len(edges.graphs)
        check_size(len(self._place_of) + len(graphs.names), self._elements)
        for row, name in enumerate(graphs.names):
            if name in self._place_of:
                raise _name_used(graphs, row, self._place_of[name])
        return assemble(graphs, vertices, edges, directed=directed)


def check_size(graphs: int, elements: int) -> None:
    for size, limit, unit in (
        (graphs, MAX_GRAPHS, "graphs"),
        (elements, MAX_ELEMENTS, "vertices and edges"),
    ):
        if size > limit:
            raise DataError(f"A collection holds at most {limit:,} {unit}. Split this one.")


def check_graphs(graphs: GraphRows, elements: int) -> None:
    """What concerns a collection as a whole. `elements` counts its vertices and edges."""
    check_size(len(graphs.names), elements)
    first_row: dict[str, int] = {}
    for row, name in enumerate(graphs.names):
        if first_row.setdefault(name, row) != row:
            raise _name_used(graphs, row, graphs.where(first_row[name]))


def _name_used(graphs: GraphRows, row: int, first_place: str) -> DataError:
    return DataError(
        f"{graphs.where(row)}: the graph name {graphs.names[row]!r} is already used "
        f"({first_place}). Give each graph its own name."
    )


def _graph_table(graphs: GraphRows) -> GraphTable:
    size = len(graphs.names)
    classes = [None] * size if graphs.classes is None else list(graphs.classes)
    return GraphTable(list(graphs.names), classes, _or_empty(graphs.properties, size))


def _by_graph(graphs: Integers) -> Rows:
    in_order = (graphs[:-1] <= graphs[1:]).all()
    return slice(0, len(graphs)) if in_order else np.argsort(graphs, kind="stable")


def _edge_table(edges: EdgeRows, vertices: VertexTable, names: Sequence[str]) -> EdgeTable:
    sources, targets = _find_ends(edges, vertices, names)
    probabilities = _checked_probabilities(edges)
    order = _by_graph(edges.graphs)
    offsets = offsets_of(np.bincount(edges.graphs, minlength=len(names)))
    if edges.ids is None:
        positions = np.arange(len(edges.graphs)) - offsets.take(edges.graphs[order])
        numbers = [str(number) for number in range(int(positions.max(initial=-1)) + 1)]
        ids = TextColumn(positions.astype(np.int32), numbers)
    else:
        ids = _with_blanks_numbered(edges.ids, edges.graphs)
        _refuse_repeated_ids("edge", edges.graphs, ids, edges.where, names)
        ids = ids.take(order)
    return EdgeTable(
        offsets=offsets,
        ids=ids,
        sources=sources[order],
        targets=targets[order],
        labels=edges.labels.take(order),
        probabilities=probabilities[order],
        properties=_or_empty(edges.properties, len(edges.graphs)).take(order),
    )


def _find_ends(edges: EdgeRows, vertices: VertexTable, names: Sequence[str]) -> list[Int32s]:
    """The vertex rows of the edges' sources, and of their targets."""
    code_of = {text: code for code, text in enumerate(vertices.ids.values)}
    ends = edges.sources, edges.targets
    rows = [_vertex_rows(vertices, edges.graphs, end.recoded(code_of)) for end in ends]
    missing = [each < 0 for each in rows]
    for row in np.flatnonzero(missing[0] | missing[1])[:1].tolist():
        vertex = ends[0 if missing[0][row] else 1][row]
        raise DataError(
            f"{edges.where(row)}: the edge names vertex {vertex!r}, which graph "
            f"{names[edges.graphs[row]]!r} does not have. Add the vertex or remove the edge."
        )
    return rows


def _vertex_rows(vertices: VertexTable, graphs: Integers, codes: Int32s) -> Int32s:
    """For codes of ids in the given graphs; -1 where there is no such vertex."""
    owners, own_codes = owners_of(vertices.offsets), vertices.ids.codes
    # Graphs mostly number their vertices alike, so an id's place in one is a good guess for all.
    starts, places = (
        vertices.offsets.astype(np.int32),
        np.zeros(len(vertices.ids.values) + 1, np.int32),
    )
    places[own_codes] = np.arange(len(owners)) - starts[owners]
    rows: Int32s = np.minimum(starts.take(graphs) + places.take(codes), len(owners))
    is_other_id = np.append(own_codes, np.int32(0)).take(rows) != codes
    misses = np.flatnonzero(is_other_id | (rows >= starts[1:].take(graphs)))
    if len(misses):
        keys, wanted = _keys(owners, own_codes), _keys(graphs[misses], codes[misses])
        order = np.append(np.argsort(keys, kind="stable"), -1)
        known = np.append(keys[order[:-1]], np.iinfo(np.int64).max)  # every search lands on a key
        found = np.searchsorted(known, wanted)
        rows[misses] = np.where(known[found] == wanted, order[found], -1)
    return rows


def _checked_probabilities(edges: EdgeRows) -> Floats:
    if edges.probabilities is None:
        return np.ones(len(edges.graphs))
    valid = (edges.probabilities >= 0) & (edges.probabilities <= 1)
    for row in np.flatnonzero(~valid)[:1].tolist():
        raise DataError(
            f"{edges.where(row)}: the probability {edges.probabilities[row]} is outside [0, 1]. "
            "Scale it, or keep the value under another name."
        )
    return np.array(edges.probabilities, np.float64)


def _with_blanks_numbered(ids: TextColumn, graphs: Integers) -> TextColumn:
    if "" not in ids.used_values():
        return ids
    rows = list(zip(graphs.tolist(), ids.tolist(), strict=True))
    taken = set(rows)
    numbers = {graph: map(str, count()) for graph, _ in rows}
    return TextColumn.of(
        text or next(number for number in numbers[graph] if (graph, number) not in taken)
        for graph, text in rows
    )


def _refuse_repeated_ids(
    kind: str, graphs: Integers, ids: TextColumn, where: Locator, names: Sequence[str]
) -> None:
    keys = _keys(graphs, ids.codes)
    order = np.argsort(keys, kind="stable")
    repeats = order[1:][np.diff(keys[order]) == 0]
    if len(repeats):
        row = int(repeats.min())
        first = int(np.argmax(keys == keys[row]))
        raise DataError(
            f"{where(row)}: duplicate {kind} id {ids[row]!r} in graph {names[graphs[row]]!r} "
            f"(first at {where(first)}). Give each {kind} its own id."
        )


def _keys(graphs: Integers, codes: Int32s) -> Int64s:
    return (graphs.astype(np.int64) << 32) + codes


def _or_empty(properties: TextColumn | None, length: int) -> TextColumn:
    return TextColumn.filled(NO_PROPERTIES, length) if properties is None else properties
