"""A stored collection back as a `Collection`.

The graphs are read from their nodes and relationships and checked like a file, so that a user's
own changes in Neo4j are either mined or named in an error.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from graphdb_fas.errors import StoreError
from graphdb_fas.model.assembly import EdgeRows, GraphRows, VertexRows, assemble, check_graphs
from graphdb_fas.model.collection import NO_PROPERTIES, Collection
from graphdb_fas.model.columns import Floats, Int32s, TextColumn
from graphdb_fas.model.kinds import KAPPA, RHO
from graphdb_fas.parts import WHOLE, Parts, Spool, cut
from graphdb_fas.progress import Task, track
from graphdb_fas.store import batches, graphs
from graphdb_fas.store.gateway import Gateway, Row
from graphdb_fas.store.graphs import StoredGraph
from graphdb_fas.store.info import CollectionInfo

_TEXTS = {
    "vertices": ("ids", "labels", "properties"),
    "edges": ("ids", "labels", "properties", "sources", "targets"),
}


class _Request(NamedTuple):
    query: str
    parameters: dict[str, Any]


class _Rows(NamedTuple):
    """Some rows of the vertex table or of the edge table, in order."""

    graphs: Int32s
    texts: dict[str, TextColumn]
    probabilities: Floats


def read_collection(gateway: Gateway, info: CollectionInfo) -> Collection:
    return read_parts(gateway, info, WHOLE)[0]


def read_parts(gateway: Gateway, info: CollectionInfo, size: int) -> Parts:
    listed = list_whole(gateway, info)
    check_graphs(_graph_rows(info, listed), 0)
    runs = cut(np.array([graph.cost for graph in listed], np.int64), size) or [slice(0)]
    with track("Reading graphs", graphs.element_count(listed), "vertices and edges") as task:
        return Spool(_read_part(gateway, info, listed[run], task) for run in runs)


def _read_part(
    gateway: Gateway, info: CollectionInfo, listed: Sequence[StoredGraph], task: Task
) -> Collection:
    def fetch(request: _Request) -> tuple[_Rows, _Rows]:
        extras = info.property_count > 0
        rows = gateway.read(
            request.query, extras=extras, rho=RHO, kappa=KAPPA, **request.parameters
        )
        vertices, edges = (_rows(rows, table, listed[0].position) for table in _TEXTS)
        task.advance(len(vertices.graphs) + len(edges.graphs))
        return vertices, edges

    fetched = batches.in_threads(fetch, _requests(listed, info.version))
    vertices = _joined([vertices for vertices, _ in fetched] or [_rows([], "vertices", 0)])
    edges = _joined([edges for _, edges in fetched] or [_rows([], "edges", 0)])
    fetched.clear()  # assembling needs the room
    return _assembled(_graph_rows(info, listed), vertices, edges, info.directed)


def list_whole(gateway: Gateway, info: CollectionInfo) -> list[StoredGraph]:
    """All its graphs. Runs refer to graphs by position, so none may be missing."""
    listed = graphs.list_graphs(gateway, info.version)
    if len(listed) != info.graph_count:
        raise StoreError(
            f"The collection {info.name!r} was stored with {info.graph_count:,} graphs, but "
            f"{len(listed):,} are left in Neo4j. Load it again with --replace."
        )
    return listed


def _requests(listed: Sequence[StoredGraph], version: str) -> list[_Request]:
    requests = [
        _Request("graphs_read", {"version": version, **graphs.positions(group)._asdict()})
        for group in graphs.groups(listed, batches.HUGE_COST)
        if not group[0].key
    ]
    for query, pieces in (
        ("huge_vertices_read", graphs.vertex_pieces(listed)),
        ("huge_edges_read", graphs.edge_pieces(listed)),
    ):
        requests += [
            _Request(query, {"key": graph.key, "graph": graph.position, **span._asdict()})
            for graph, span in pieces
        ]
    return requests


def _rows(rows: list[Row], table: str, first: int) -> _Rows:
    """Graphs are counted from the position `first`."""
    rows = [row for row in rows if table in row]

    def column(name: str) -> "chain[Any]":
        return chain.from_iterable(row[table].get(name, ()) for row in rows)

    def numbers(name: str, kind: DTypeLike) -> NDArray[Any]:
        return np.fromiter(column(name), kind)

    lengths = [len(row[table]["ids"]) for row in rows]
    owners = np.repeat(np.array([row["graph"] - first for row in rows], np.int32), lengths)
    order = np.lexsort((numbers("positions", np.int64), owners))
    texts = {name: TextColumn.of(column(name)) for name in _TEXTS[table]}
    if not len(texts["properties"]):
        texts["properties"] = TextColumn.filled(NO_PROPERTIES, len(order))
    probabilities = numbers("probabilities", np.float64)
    return _Rows(
        owners[order],
        {name: text.take(order) for name, text in texts.items()},
        probabilities[order] if table == "edges" else probabilities,
    )


def _joined(pieces: list[_Rows]) -> _Rows:
    return _Rows(
        np.concatenate([piece.graphs for piece in pieces]),
        {
            key: TextColumn.concatenate([piece.texts[key] for piece in pieces])
            for key in pieces[0].texts
        },
        np.concatenate([piece.probabilities for piece in pieces]),
    )


def _graph_rows(info: CollectionInfo, listed: Sequence[StoredGraph]) -> GraphRows:
    return GraphRows(
        where=lambda row: f"{info.name!r} in Neo4j, graph {listed[row].name!r}",
        names=[graph.name for graph in listed],
        classes=[graph.class_ for graph in listed],
        properties=TextColumn.of(graph.properties for graph in listed),
    )


def _assembled(listed: GraphRows, vertices: _Rows, edges: _Rows, directed: bool) -> Collection:
    place = listed.where
    return assemble(
        listed,
        VertexRows(
            where=lambda row: place(vertices.graphs[row]), graphs=vertices.graphs, **vertices.texts
        ),
        EdgeRows(
            where=lambda row: place(edges.graphs[row]),
            graphs=edges.graphs,
            probabilities=edges.probabilities,
            **edges.texts,
        ),
        directed=directed,
    )
