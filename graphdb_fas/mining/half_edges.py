"""Adjacency lists in which a search never has to step over the edge that it came by.

A vertex's list is followed by its own beginning: a, b, c becomes a, b, c, a. So whichever one is
the way back, the others lie side by side.
"""

from typing import NamedTuple

import numpy as np

from graphdb_fas.jit import inline, kernel
from graphdb_fas.mining.records import HALF_EDGE, NONE, Records
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Booleans, Int32s, Int64s, offsets_of


class _Edges(NamedTuple):
    sources: Int32s
    targets: Int32s
    is_listed: Booleans
    kinds: Int64s


class _Lists(NamedTuple):
    half_edges: Records
    edge_of_half: Int32s
    listed: Int32s
    """How many half-edges each vertex has so far."""


def half_edges_of(
    collection: Collection, is_listed: Booleans, kinds: Int64s, runs: Int64s, next_twin: Int32s
) -> tuple[Records, Int32s]:
    """The half-edges of the listed edges, and the edge of each."""
    edges = _Edges(collection.edges.sources, collection.edges.targets, is_listed, kinds)
    size = len(collection.vertices)
    degrees = np.zeros(size, np.int32)
    _count_ends(edges, degrees)
    starts = size + offsets_of(degrees + np.maximum(degrees - 2, 0))
    half_edges = np.zeros(starts[-1], HALF_EDGE)
    half_edges["first_exit"][:size], half_edges["exits_end"][:size] = (
        starts[:-1],
        starts[:-1] + degrees,
    )
    lists = _Lists(half_edges, np.full(len(half_edges), NONE, np.int32), np.zeros_like(degrees))
    _list_edges(edges, runs, next_twin, lists)
    return half_edges, lists.edge_of_half


@kernel
def _count_ends(edges: _Edges, degrees: Int32s) -> None:
    for edge in range(len(edges.sources)):
        source, target = edges.sources[edge], edges.targets[edge]
        degrees[source] += edges.is_listed[edge]
        degrees[target] += edges.is_listed[edge] & (source != target)


@kernel
def _list_edges(edges: _Edges, runs: Int64s, next_twin: Int32s, lists: _Lists) -> None:
    vertex_count = len(lists.listed)
    for edge in range(len(edges.sources)):
        if not edges.is_listed[edge]:
            continue
        source, target, kind = edges.sources[edge], edges.targets[edge], edges.kinds[edge]
        if source == target:
            _add(lists, source, edge, vertex_count + edge, runs[2 * kind], (0, 0))
            continue
        # An edge has a parallel twin, or leads to a leaf that has a twin, but never both.
        is_parallel = next_twin[vertex_count + edge] != NONE
        from_target = _exits(lists, target, is_parallel or next_twin[source] != NONE)
        from_source = _exits(lists, source, is_parallel or next_twin[target] != NONE)
        _add(lists, source, edge, target, runs[2 * kind], from_target)
        _add(lists, target, edge, source, runs[2 * kind + 1], from_source)


@inline
def _exits(lists: _Lists, vertex: int, includes_way_back: bool) -> tuple[int, int]:
    """For an arrival along the edge that the vertex will list next."""
    start, end = int(lists.half_edges[vertex].first_exit), int(lists.half_edges[vertex].exits_end)
    if includes_way_back:
        return start, end
    first = start + lists.listed[vertex] + 1
    first = start if first == end else first
    return first, first + end - start - 1


@inline
def _add(
    lists: _Lists, vertex: int, edge: int, neighbour: int, kind: int, exits: tuple[int, int]
) -> None:
    start, end = int(lists.half_edges[vertex].first_exit), int(lists.half_edges[vertex].exits_end)
    first = start + lists.listed[vertex]
    lists.listed[vertex] += 1
    again = first + end - start if first + 2 < end else first  # the last two are not repeated
    for index in (first, again):
        half = lists.half_edges[index]
        half.neighbour, half.kind, (half.first_exit, half.exits_end) = neighbour, kind, exits
        lists.edge_of_half[index] = edge
