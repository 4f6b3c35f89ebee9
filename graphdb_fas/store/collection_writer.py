"""A collection's graphs, as batches for a draft."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from graphdb_fas.errors import StoreError
from graphdb_fas.model.assembly import check_size
from graphdb_fas.model.collection import Collection, EdgeTable, VertexTable
from graphdb_fas.model.columns import Int64s, TextColumn, offsets_of, owners_of
from graphdb_fas.model.kinds import KAPPA, KIND_NAMES, RHO
from graphdb_fas.parts import Parts
from graphdb_fas.progress import Task, track
from graphdb_fas.store import batches, graphs
from graphdb_fas.store.batches import Span
from graphdb_fas.store.catalog import Info
from graphdb_fas.store.drafts import Batch, Draft, drafted
from graphdb_fas.store.gateway import Gateway
from graphdb_fas.store.graphs import Piece, StoredGraph
from graphdb_fas.store.info import CollectionInfo, collection_summary
from graphdb_fas.store.properties import PropertyMaps


class _Maps(NamedTuple):
    graphs: PropertyMaps
    vertices: PropertyMaps
    edges: PropertyMaps


def write_collection(
    gateway: Gateway,
    parts: Parts,
    name: str,
    *,
    replacing: Info | None,
    base: CollectionInfo | None = None,
) -> CollectionInfo:
    """With `base`, which the caller holds, the new version shares its graphs and adds these."""
    summary = collection_summary(parts, base)
    elements = summary["vertex_count"] + summary["edge_count"]
    check_size(summary["graph_count"], elements)
    if base is not None:
        _check_appendable(gateway, base, parts)
        elements -= base.vertex_count + base.edge_count
    with drafted(gateway, "collection") as draft:
        if base is not None:
            _share_graphs(draft, base)
        with track("Storing graphs", elements, "vertices and edges") as task:
            _write_graphs(draft, parts, base.graph_count if base else 0, task)
        return cast(CollectionInfo, draft.publish(name, summary, replacing=replacing))


def _check_appendable(gateway: Gateway, base: CollectionInfo, parts: Parts) -> None:
    if base.directed != parts[0].directed:
        stored, new = ("directed", "undirected") if base.directed else ("undirected", "directed")
        raise StoreError(
            f"The collection {base.name!r} is {stored}, but the new graphs are {new}. "
            f"Load them as {stored} graphs, or under another name."
        )
    taken = {graph.name for graph in graphs.list_graphs(gateway, base.version)}
    for name in (name for part in parts for name in part.graphs.names if name in taken):
        raise StoreError(
            f"The collection {base.name!r} already has a graph named {name!r}. "
            "Rename the new graph, or use --replace."
        )


def _share_graphs(draft: Draft, base: CollectionInfo) -> None:
    def batch(span: Span) -> Iterator[Batch]:
        yield Batch("graphs_share", {"base": base.version, **span._asdict()}, span.size)

    with track("Keeping the stored graphs", base.graph_count, "graphs") as task:
        draft.write(batch, batches.by_count(base.graph_count, graphs.PAGE), task)


def _write_graphs(draft: Draft, parts: Parts, first: int, task: Task) -> None:
    """Write the graphs at the positions from `first` on."""
    maps = _Maps(
        PropertyMaps(("name", "class")),
        PropertyMaps(("id", "label")),
        PropertyMaps(("id", "label", "probability")),
    )
    for part in parts:
        planned, packer = _plan(part, draft.version, first), _Packer(part, first, maps)
        draft.write(packer.whole_graphs, graphs.groups(planned, batches.BATCH_COST), task)
        draft.write(packer.huge_vertices, graphs.vertex_pieces(planned), task)
        draft.write(packer.huge_edges, graphs.edge_pieces(planned), task)
        first += len(part)


def _plan(collection: Collection, version: str, first: int) -> list[StoredGraph]:
    table = collection.graphs
    costs = _row_costs(table.properties) + _costs(collection.vertices) + _costs(collection.edges)
    positions = range(first, first + len(collection))
    keys = [
        graphs.key_of(version, position) if cost > batches.HUGE_COST else None
        for position, cost in zip(positions, costs.tolist(), strict=True)
    ]
    return list(
        map(
            StoredGraph,
            positions,
            table.names,
            table.classes,
            table.properties.tolist(),
            np.diff(collection.vertices.offsets).tolist(),
            np.diff(collection.edges.offsets).tolist(),
            costs.tolist(),
            keys,
        )
    )


def _costs(table: VertexTable | EdgeTable) -> Int64s:
    """For each graph."""
    return np.diff(offsets_of(_row_costs(table.properties, table.ids, table.labels))[table.offsets])


def _row_costs(*columns: TextColumn) -> Int64s:
    lengths = [np.fromiter(map(len, column.values), np.int64)[column.codes] for column in columns]
    costs: Int64s = 1 + np.sum(lengths, axis=0) // batches.CHARACTERS_PER_COST
    return costs


class _Packer:
    def __init__(self, collection: Collection, first: int, maps: _Maps) -> None:
        self._first, self._maps, self._graphs = first, maps, collection.graphs
        self._vertices, self._edges = collection.vertices, collection.edges
        labels = self._vertices.labels
        self._kinds = np.array([text if text in KIND_NAMES else "" for text in labels.values], str)
        texts = ["" if text in KIND_NAMES else text for text in labels.values]
        self._vertex_labels = TextColumn(labels.codes, texts)

    def whole_graphs(self, group: Sequence[StoredGraph]) -> Iterator[Batch]:
        """Graphs with their contents, or one huge graph without."""
        start, stop = (position - self._first for position in graphs.positions(group))
        end = start if group[0].key else stop
        vertex_offsets = self._vertices.offsets[start : end + 1]
        vertex_rows, vertex_positions = _rows_and_positions(vertex_offsets)
        edge_rows, edge_positions = _rows_and_positions(self._edges.offsets[start : end + 1])
        extras = self._maps.graphs.of(self._graphs.properties, slice(start, stop)) or [{}] * len(
            group
        )
        parameters = {
            "first": group[0].position,
            "graphs": list(map(_graph_properties, group, extras)),
            "vertices": self._vertex_columns(vertex_rows, vertex_positions)
            | {"graphs": owners_of(vertex_offsets).tolist()},
            "edges": self._edge_columns(edge_rows, edge_positions, vertex_rows.start),
        }
        yield Batch("graphs_write", parameters, len(vertex_positions) + len(edge_positions))

    def huge_vertices(self, piece: Piece) -> Iterator[Batch]:
        columns = self._vertex_columns(self._rows(self._vertices, piece), list(range(*piece.span)))
        parameters = {"graph": piece.graph.position, "vertices": columns}
        yield Batch("huge_vertices_write", parameters, piece.span.size)

    def huge_edges(self, piece: Piece) -> Iterator[Batch]:
        origin = self._vertices.rows_of(piece.graph.position - self._first).start
        rows = self._rows(self._edges, piece)
        columns = self._edge_columns(rows, list(range(*piece.span)), origin)
        yield Batch("huge_edges_write", {"key": piece.graph.key, "edges": columns}, piece.span.size)

    def _rows(self, table: VertexTable | EdgeTable, piece: Piece) -> slice:
        origin = table.rows_of(piece.graph.position - self._first).start
        return slice(origin + piece.span.start, origin + piece.span.stop)

    def _vertex_columns(self, rows: slice, positions: list[int]) -> dict[str, list[Any]]:
        kinds = self._kinds[self._vertices.labels.codes[rows]]
        return {
            "positions": positions,
            "ids": self._vertices.ids.tolist(rows),
            "labels": self._vertex_labels.tolist(rows),
            "rhos": np.flatnonzero(kinds == RHO).tolist(),
            "kappas": np.flatnonzero(kinds == KAPPA).tolist(),
            "extras": self._maps.vertices.of(self._vertices.properties, rows),
        }

    def _edge_columns(self, rows: slice, positions: list[int], origin: int) -> dict[str, list[Any]]:
        """The ends are counted from the vertex row `origin`."""
        return {
            "positions": positions,
            "ids": self._edges.ids.tolist(rows),
            "labels": self._edges.labels.tolist(rows),
            "extras": self._maps.edges.of(self._edges.properties, rows),
            "sources": (self._edges.sources[rows] - origin).tolist(),
            "targets": (self._edges.targets[rows] - origin).tolist(),
            "probabilities": self._edges.probabilities[rows].tolist(),
        }


def _rows_and_positions(offsets: Int64s) -> tuple[slice, list[int]]:
    """The rows of some neighbouring graphs, and each row's position within its graph."""
    positions = np.arange(offsets[0], offsets[-1]) - offsets[owners_of(offsets)]
    return slice(int(offsets[0]), int(offsets[-1])), positions.tolist()


def _graph_properties(graph: StoredGraph, extras: dict[str, Any]) -> dict[str, Any]:
    return extras | {
        "name": graph.name,
        "class": graph.class_,
        "fas_vertices": graph.vertex_count,
        "fas_edges": graph.edge_count,
        "fas_cost": graph.cost,
        "fas_key": graph.key,
    }
