"""Pattern ids: a 128-bit hash of a canonical form.

Ids are stored and published, so nothing here may ever change a value. docs/pattern-ids.md is the
specification, and the tests hold a plain version of it. In short:

1. Fold the trees that hang off a graph into the vertices that carry them. The rest is its core.
2. Name the core's vertices by colour refinement. Where vertices still share a colour, single out
   each in turn and refine again, until every name is unique.
3. Hash the core under each such naming. The least hash is the id.
"""

from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from graphdb_fas.jit import inline, kernel
from graphdb_fas.model.columns import Int32s, Int64s, TextColumn
from graphdb_fas.model.naming import (
    ONE,
    TWO,
    ZERO,
    Graph,
    Naming,
    Words,
    fold,
    least_hash,
    new_scratch,
)
from graphdb_fas.model.patterns import Ids, Shapes


def pattern_ids(shapes: Shapes) -> Ids:
    """The id of each connected graph."""
    size = int(np.diff(shapes.vertex_offsets).max(initial=0))
    edges = int(np.diff(shapes.edge_offsets).max(initial=0))
    graph, naming = new_scratch(size, edges)
    columns = _Columns(
        shapes.directed,
        shapes.vertex_offsets,
        shapes.vertex_labels.codes,
        _digests(shapes.vertex_labels, b"vertex"),
        shapes.edge_offsets,
        shapes.sources,
        shapes.targets,
        shapes.edge_labels.codes,
        _digests(shapes.edge_labels, b"edge"),
    )
    ids = np.empty((len(shapes), 2), np.uint64)
    with np.errstate(over="ignore"):
        _hash_all(columns, graph, naming, ids)
    return ids


class _Columns(NamedTuple):
    directed: bool
    vertex_offsets: Int64s
    vertex_labels: Int32s
    vertex_digests: Words
    edge_offsets: Int64s
    sources: Int32s
    targets: Int32s
    edge_labels: Int32s
    edge_digests: Words


def _digests(labels: TextColumn, kind: bytes) -> Words:
    """A row for each code, but filled only for those in use: a batch shares a large dictionary."""
    digests, is_used = (
        np.zeros((len(labels.values), 2), np.uint64),
        np.zeros(len(labels.values), bool),
    )
    is_used[labels.codes] = True
    joined = b"".join(
        blake2b(labels.values[code].encode(), digest_size=16, person=kind).digest()
        for code in np.flatnonzero(is_used).tolist()
    )
    digests[is_used] = np.frombuffer(joined, "<u8").reshape(-1, 2)
    return digests


@kernel
def _hash_all(columns: _Columns, graph: Graph, naming: Naming, ids: Ids) -> None:
    direction = ONE if columns.directed else ZERO
    for row in range(len(ids)):
        size, edge_count = _load(columns, row, graph)
        _fold_trees(graph, size)
        size, edge_count = _keep_core(graph, size, edge_count)
        high, low = least_hash(graph, naming, size, edge_count)
        ids[row, 0], ids[row, 1] = fold(high, direction), fold(low, direction)


@inline
def _load(columns: _Columns, row: int, graph: Graph) -> tuple[int, int]:
    first_vertex, first_edge = columns.vertex_offsets[row], columns.edge_offsets[row]
    size = columns.vertex_offsets[row + 1] - first_vertex
    edge_count = columns.edge_offsets[row + 1] - first_edge
    for vertex in range(size):
        graph.degrees[vertex] = graph.edges_xor[vertex] = 0
        label = columns.vertex_labels[first_vertex + vertex]
        for lane in range(2):
            graph.values[vertex, lane] = columns.vertex_digests[label, lane]
    outward, inward = (ONE, TWO) if columns.directed else (ZERO, ZERO)
    for edge in range(edge_count):
        source, target = columns.sources[first_edge + edge], columns.targets[first_edge + edge]
        graph.ends[edge, 0], graph.ends[edge, 1] = source, target
        for vertex in (source, target):
            graph.degrees[vertex] += 1
            graph.edges_xor[vertex] ^= edge
        label = columns.edge_labels[first_edge + edge]
        for lane in range(2):
            graph.digests[edge, 0, lane] = columns.edge_digests[label, lane] + outward
            graph.digests[edge, 1, lane] = columns.edge_digests[label, lane] + inward
    return size, edge_count


@inline
def _fold_trees(graph: Graph, size: int) -> None:
    """Remove all leaves at once, again and again, so that a tree ends at its centre."""
    removed = queued = 0
    for vertex in range(size):
        graph.place[vertex] = 0
        graph.queue[queued] = vertex
        queued += graph.degrees[vertex] == 1
    while removed < queued and size - removed > 2:
        layer, removed = range(removed, queued), queued
        for position in layer:
            leaf = graph.queue[position]
            edge = graph.edges_xor[leaf]
            side = 1 if graph.ends[edge, 0] == leaf else 0
            carrier = graph.ends[edge, side]
            for lane in range(2):
                seen = graph.digests[edge, side, lane]
                graph.values[carrier, lane] += fold(seen, graph.values[leaf, lane])
            graph.place[leaf] = -1
            graph.edges_xor[carrier] ^= edge
            graph.degrees[carrier] -= 1
            if graph.degrees[carrier] == 1:
                graph.queue[queued] = carrier
                queued += 1


@inline
def _keep_core(graph: Graph, size: int, edge_count: int) -> tuple[int, int]:
    vertices = edges = 0
    for vertex in range(size):
        if graph.place[vertex] >= 0:
            graph.place[vertex] = vertices
            for lane in range(2):
                graph.values[vertices, lane] = graph.values[vertex, lane]
            vertices += 1
    for edge in range(edge_count):
        source, target = graph.place[graph.ends[edge, 0]], graph.place[graph.ends[edge, 1]]
        if source >= 0 and target >= 0:
            graph.ends[edges, 0], graph.ends[edges, 1] = source, target
            for side in range(2):
                for lane in range(2):
                    graph.digests[edges, side, lane] = graph.digests[edge, side, lane]
            edges += 1
    return vertices, edges
