"""The records that the search's kernels share, and the arrays that hold them.

An *item* is what a step of an embedding `takes` from the data: a vertex row for a step that reaches
a new vertex, else the number of vertices plus an edge row. Steps with equal items clash. A leaf
that has an earlier twin goes by its edge, too.
A loop counts as an edge to a leaf of its own, which has the label LOOP and the loop's item.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphdb_fas.model.columns import Floats, Int32s, Int64s

Records = NDArray[np.record]
Record = Any

NONE = -1
"""No vertex, item, edge or row."""
LOOP = -1
UNDIRECTED, OUTWARD, INWARD = range(3)


def record(**fields: type) -> np.dtype[Any]:
    """Rows whose fields are attributes, in kernels and in plain Python alike."""
    assert not any(hasattr(np.record, name) for name in fields), "NumPy's attribute would win"
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


# An edge of a pattern as seen from one end. A type and its reverse are numbered 2n and 2n + 1,
# rarest first, unless the two are the same. `extent` is what it adds to a pattern's size: 2, but 1
# at a ϱ, where two edges make one of the multigraph.
EDGE_TYPE = record(
    source_label=np.int32,
    label=np.int32,
    target_label=np.int32,
    direction=np.int32,
    reverse=np.int32,
    extent=np.int32,
)

# An edge of the data as seen from one end. Of a set of twins only the first is listed. Its *exits*
# are the half-edges that lead on from the neighbour: all but the way back, unless that has a twin.
# Half-edge v leads to vertex v from nowhere, so its exits are all that the vertex has.
HALF_EDGE = record(neighbour=np.uint32, kind=np.uint32, first_exit=np.uint32, exits_end=np.uint32)

# One way to read a kind of half-edge as a type. Exact mining has at most one for each kind.
READING = record(
    type=np.uint32,
    source_label=np.int32,
    target_label=np.int32,
    edge_similarity=np.float64,
    target_similarity=np.float64,
)


class Data(NamedTuple):
    """The collection, as all workers read it."""

    vertex_count: int
    first_vertex: Int64s
    """Of each graph, as `first_edge` is."""
    first_edge: Int64s
    half_edges: Records
    edge_of_half: Int32s
    first_reading: NDArray[np.uint32]
    readings: Records
    types: Records
    next_twin: Int32s
    """For each item, or -1."""
    approximate: bool
    least_similarity: float
    uncertain: bool
    chances: Floats
    """Of each edge, given its earlier twins."""


# Step 0 of a DFS code places vertex 0, and its `type` is that vertex's label. Step n is the n-th
# edge: forward if it reaches a new vertex (target > source), else back to an ancestor.
STEP = record(
    source=np.int32,
    target=np.int32,
    type=np.int32,
    vertex_count=np.int32,
    extent=np.int32,
    repeats=np.bool_,
)

# `first_twin` is the vertex itself, unless it is one of several equal leaves. `number` is its place
# in the reported pattern, where a loop has no leaf.
VERTEX = record(
    label=np.int32,
    parent=np.int32,
    first_twin=np.int32,
    number=np.int32,
    on_rightmost_path=np.bool_,
)

# An embedding is its parent's plus one step. Row 0 is unused, so that 0 can mean none.
EMBEDDING = record(parent=np.uint32, graph=np.int32, takes=np.int32, half_edge=np.uint32)

# `factor` is what the last step contributed to the product.
SIMILARITY = record(product=np.float64, factor=np.float64)

# A step that can follow the current code, with its embeddings, sorted by their parents. One
# whose code is not minimal is kept only to be joined with its siblings. Its weight takes all edges
# as certain, so for uncertain graphs it is only a bound. `sealed` has a bit for each of the first
# 64 vertices at which no minimal code can go on.
EXTENSION = record(
    source=np.int32,
    target=np.int32,
    type=np.int32,
    start=np.uint32,
    stop=np.uint32,
    count=np.int32,
    weight=np.float64,
    is_minimal=np.bool_,
    sealed=np.uint64,
)

# Frame n holds the candidates for step n. This worker visits those from `next` up to `stop`, but
# joins with all up to `end`. Their embeddings' parents start at row `parents`, and `top` is the
# first free row. The parents have `Lists.visited[marks:marks_end]`.
FRAME = record(
    start=np.int64,
    next=np.int64,
    stop=np.int64,
    end=np.int64,
    parents=np.int64,
    top=np.int64,
    marks=np.int64,
    marks_end=np.int64,
)

# What a scan has seen of one step so far. Tallies are chained by `previous`.
TALLY = record(
    source=np.int32,
    target=np.int32,
    type=np.uint32,
    previous=np.int32,
    last_graph=np.int32,
    count=np.int32,
    length=np.int64,
    cursor=np.int64,
    weight=np.float64,
    best=np.float64,
)

# The vertices of an embedding, in brief; see visited.py.
MARK = record(
    vertex_bits=np.uint64, low_places=np.uint64, middle_places=np.uint64, high_places=np.uint64
)

# An embedding that a scan found, before it is known to be worth keeping.
SIGHTING = record(tally=np.uint32, parent=np.uint32, takes=np.int32, half_edge=np.uint32)

# An edge that one embedding could take next, anywhere in the pattern.
FREE_STEP = record(
    source=np.int32, target=np.int32, type=np.uint32, edge=np.int32, product=np.float64
)

# The pattern's own adjacency, and a walk through it, for the minimality test.
OWN_VERTEX = record(
    first_half=np.int32,
    degree=np.int32,
    free=np.int32,
    place=np.int32,
    image=np.int32,
    is_sealed=np.bool_,
    may_start=np.bool_,
)
OWN_HALF_EDGE = record(neighbour=np.int32, type=np.int32, next=np.int32, used=np.bool_)
# `equals` counts the half-edges that could take the step, from this one on.
WALKED = record(half=np.int32, equals=np.int32)


class Code(NamedTuple):
    """The current pattern. Arrays have room for one depth of the search."""

    steps: Records
    vertices: Records
    own_vertices: Records
    own_half_edges: Records
    walked: Records


class Lists(NamedTuple):
    """A stack of embedding lists. Every array has the same length."""

    embeddings: Records
    similarities: Records
    chances: Floats
    """That all edges of an embedding exist. It is filled in when the pattern is weighed."""
    visited: Records
    """For the patterns on the current path only; see visited.py."""
    first_child: NDArray[np.uint32]
    """For joins: where each parent's children start in the current list. All 0 in between."""
    partners: NDArray[np.uint32]
    sightings: Records
    sighting_factors: Floats


class Tallies(NamedTuple):
    entries: Records
    chains: Int32s
    """The latest entry of each chain; see tallies.py. All NONE between scans."""
    free_steps: Records
    place_of_item: Int32s
    """For the closedness test; all 0 in between."""


# Why a kernel came back. They are negative, so that a step can return either one or a size.
FINISHED, PAUSED, STOPPED, NEEDS_DEPTH, NEEDS_EXTENSIONS, NEEDS_EMBEDDINGS, NEEDS_CLAUSES = range(
    -1, -8, -1
)
