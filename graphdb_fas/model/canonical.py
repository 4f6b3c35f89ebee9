"""Pattern ids: a 128-bit hash of a canonical form.

Ids are stored and published, so nothing here may ever change a value. docs/pattern-ids.md is the
specification, and the tests hold a plain version of it. In short:

1. Fold the trees that hang off a graph into the vertices that carry them. The rest is its core.
2. Name the core's vertices by colour refinement. Where vertices still share a colour, single out
   each in turn and refine again, until every name is unique.
3. Hash the core under each such naming. The least hash is the id.
"""

from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphdb_fas.jit import inline, kernel, step
from graphdb_fas.model.columns import Int32s, Int64s, TextColumn
from graphdb_fas.model.patterns import Ids, Shapes

Words = NDArray[np.uint64]
Word = Any  # a uint64; all arithmetic wraps around

ZERO, ONE, TWO = np.uint64(0), np.uint64(1), np.uint64(2)
LARGEST = np.uint64(2**64 - 1)


class _Graph(NamedTuple):
    """One graph while it is hashed. Values and digests have two lanes, one for each id word."""

    values: Words
    degrees: Int64s
    edges_xor: Int64s
    """The XOR of a vertex's edges, which for a leaf is its one edge."""
    queue: Int64s
    place: Int64s
    """A vertex's number in the core."""
    ends: Int64s
    digests: Words
    """Of each edge, as seen from its source [0] and from its target [1]."""


class _Naming(NamedTuple):
    """The search for unique names, with one row for each vertex that was singled out."""

    colours: Words
    shared_colour: Words
    next_vertex: Int64s
    first_hash: Words
    """Of the first complete naming below a row. Meeting it again reveals a symmetry."""
    sums: Words
    slots: Int64s


def pattern_ids(shapes: Shapes) -> Ids:
    """The id of each connected graph."""
    size = int(np.diff(shapes.vertex_offsets).max(initial=0))
    edges = int(np.diff(shapes.edge_offsets).max(initial=0))
    graph = _Graph(
        values=np.empty((size, 2), np.uint64),
        degrees=np.empty(size, np.int64),
        edges_xor=np.empty(size, np.int64),
        queue=np.empty(size, np.int64),
        place=np.empty(size, np.int64),
        ends=np.empty((edges, 2), np.int64),
        digests=np.empty((edges, 2, 2), np.uint64),
    )
    naming = _Naming(
        colours=np.empty((size, size), np.uint64),
        shared_colour=np.empty(size, np.uint64),
        next_vertex=np.empty(size, np.int64),
        first_hash=np.empty((size, 2), np.uint64),
        sums=np.empty(size, np.uint64),
        slots=np.empty(4 * size, np.int64),
    )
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
def _hash_all(columns: _Columns, graph: _Graph, naming: _Naming, ids: Ids) -> None:
    direction = ONE if columns.directed else ZERO
    for row in range(len(ids)):
        size, edge_count = _load(columns, row, graph)
        _fold_trees(graph, size)
        size, edge_count = _keep_core(graph, size, edge_count)
        high, low = _least_hash(graph, naming, size, edge_count)
        ids[row, 0], ids[row, 1] = _fold(high, direction), _fold(low, direction)


@inline
def _fold(first: Word, second: Word) -> Word:
    """Two words into one, with SplitMix64's constants. Their order matters."""
    word = first * np.uint64(0x9E3779B97F4A7C15) + second
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inline
def _load(columns: _Columns, row: int, graph: _Graph) -> tuple[int, int]:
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
def _fold_trees(graph: _Graph, size: int) -> None:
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
                graph.values[carrier, lane] += _fold(seen, graph.values[leaf, lane])
            graph.place[leaf] = -1
            graph.edges_xor[carrier] ^= edge
            graph.degrees[carrier] -= 1
            if graph.degrees[carrier] == 1:
                graph.queue[queued] = carrier
                queued += 1


@inline
def _keep_core(graph: _Graph, size: int, edge_count: int) -> tuple[int, int]:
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


@step
def _least_hash(graph: _Graph, naming: _Naming, size: int, edge_count: int) -> tuple[Word, Word]:
    for vertex in range(size):
        naming.colours[0, vertex] = graph.values[vertex, 0]
    least = LARGEST, LARGEST
    level = hashed_levels = 0
    while level >= 0:
        distinct = _refine(graph, naming, level, size, edge_count)
        if distinct < size and level + 1 < size:
            naming.next_vertex[level] = 0
        else:
            found = _hash_named(graph, naming.colours[level], size, edge_count)
            least = found if found < least else least
            level = _level_to_resume(naming, found, level, hashed_levels)
            hashed_levels = level + 1
        while level >= 0 and not _single_out_next(naming, level, size):
            level -= 1
            hashed_levels = min(hashed_levels, level + 1)
        level += level >= 0
    return least


@inline
def _level_to_resume(naming: _Naming, found: tuple[Word, Word], level: int, hashed: int) -> int:
    """A choice that leads to the same hash as a level's first choice mirrors it: skip its rest."""
    for above in range(level):
        if above >= hashed:
            naming.first_hash[above, 0], naming.first_hash[above, 1] = found
        elif (naming.first_hash[above, 0], naming.first_hash[above, 1]) == found:
            return above
    return level - 1


@inline
def _single_out_next(naming: _Naming, level: int, size: int) -> bool:
    for chosen in range(naming.next_vertex[level], size):
        if naming.colours[level, chosen] == naming.shared_colour[level]:
            naming.next_vertex[level] = chosen + 1
            for vertex in range(size):
                naming.colours[level + 1, vertex] = naming.colours[level, vertex]
            naming.colours[level + 1, chosen] = _fold(naming.shared_colour[level], ONE)
            return True
    return False


@inline
def _refine(graph: _Graph, naming: _Naming, level: int, size: int, edge_count: int) -> int:
    """Mix in the neighbours' colours while that tells more vertices apart. Returns how many."""
    colours, before = naming.colours[level], 0
    while True:
        distinct, naming.shared_colour[level] = _count_colours(colours, size, naming.slots)
        if distinct == size or distinct <= before:
            return distinct
        before = distinct
        for vertex in range(size):
            naming.sums[vertex] = ZERO
        for edge in range(edge_count):
            source, target = graph.ends[edge, 0], graph.ends[edge, 1]
            naming.sums[source] += _fold(graph.digests[edge, 0, 0], colours[target])
            naming.sums[target] += _fold(graph.digests[edge, 1, 0], colours[source])
        for vertex in range(size):
            colours[vertex] = _fold(colours[vertex], naming.sums[vertex])


@inline
def _count_colours(colours: Words, size: int, slots: Int64s) -> tuple[int, Word]:
    """The number of distinct colours, and the least that is shared, by way of a hash table."""
    mask = 1
    while mask + 1 < 2 * size:
        mask = 2 * mask + 1
    for slot in range(mask + 1):
        slots[slot] = -1
    distinct, least_shared = 0, LARGEST
    for vertex in range(size):
        slot = np.int64(colours[vertex] & np.uint64(mask))  # type: ignore[assignment]
        while slots[slot] >= 0 and colours[slots[slot]] != colours[vertex]:
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot] = vertex
            distinct += 1
        else:
            least_shared = min(least_shared, colours[vertex])
    return distinct, least_shared


@inline
def _hash_named(graph: _Graph, names: Words, size: int, edge_count: int) -> tuple[Word, Word]:
    high = low = ZERO
    for vertex in range(size):
        high += _fold(names[vertex], graph.values[vertex, 0])
        low += _fold(names[vertex], graph.values[vertex, 1])
    for edge in range(edge_count):
        for side in range(2):
            near, far = names[graph.ends[edge, side]], names[graph.ends[edge, 1 - side]]
            high += _fold(_fold(near, graph.digests[edge, side, 0]), far)
            low += _fold(_fold(near, graph.digests[edge, side, 1]), far)
    return high, low
