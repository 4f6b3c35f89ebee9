"""Steps 2 and 3 of a pattern's id (see canonical.py): naming its core, and hashing that."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphdb_fas.jit import inline, step
from graphdb_fas.model.columns import Int64s

Words = NDArray[np.uint64]
Word = Any  # a uint64; all arithmetic wraps around

ZERO, ONE, TWO = np.uint64(0), np.uint64(1), np.uint64(2)
LARGEST = np.uint64(2**64 - 1)


class Graph(NamedTuple):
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


class Naming(NamedTuple):
    """The search for unique names, with one row for each vertex that was singled out."""

    colours: Words
    shared_colour: Words
    next_vertex: Int64s
    first_hash: Words
    """Of the first complete naming below a row. Meeting it again reveals a symmetry."""
    sums: Words
    slots: Int64s


def new_scratch(size: int, edges: int) -> tuple[Graph, Naming]:
    graph = Graph(
        values=np.empty((size, 2), np.uint64),
        degrees=np.empty(size, np.int64),
        edges_xor=np.empty(size, np.int64),
        queue=np.empty(size, np.int64),
        place=np.empty(size, np.int64),
        ends=np.empty((edges, 2), np.int64),
        digests=np.empty((edges, 2, 2), np.uint64),
    )
    naming = Naming(
        colours=np.empty((size, size), np.uint64),
        shared_colour=np.empty(size, np.uint64),
        next_vertex=np.empty(size, np.int64),
        first_hash=np.empty((size, 2), np.uint64),
        sums=np.empty(size, np.uint64),
        slots=np.empty(4 * size, np.int64),
    )
    return graph, naming


@inline
def fold(first: Word, second: Word) -> Word:
    """Two words into one, with SplitMix64's constants. Their order matters."""
    word = first * np.uint64(0x9E3779B97F4A7C15) + second
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@step
def least_hash(graph: Graph, naming: Naming, size: int, edge_count: int) -> tuple[Word, Word]:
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
def _level_to_resume(naming: Naming, found: tuple[Word, Word], level: int, hashed: int) -> int:
    """A choice that leads to the same hash as a level's first choice mirrors it: skip its rest."""
    for above in range(level):
        if above >= hashed:
            naming.first_hash[above, 0], naming.first_hash[above, 1] = found
        elif (naming.first_hash[above, 0], naming.first_hash[above, 1]) == found:
            return above
    return level - 1


@inline
def _single_out_next(naming: Naming, level: int, size: int) -> bool:
    for chosen in range(naming.next_vertex[level], size):
        if naming.colours[level, chosen] == naming.shared_colour[level]:
            naming.next_vertex[level] = chosen + 1
            for vertex in range(size):
                naming.colours[level + 1, vertex] = naming.colours[level, vertex]
            naming.colours[level + 1, chosen] = fold(naming.shared_colour[level], ONE)
            return True
    return False


@inline
def _refine(graph: Graph, naming: Naming, level: int, size: int, edge_count: int) -> int:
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
            naming.sums[source] += fold(graph.digests[edge, 0, 0], colours[target])
            naming.sums[target] += fold(graph.digests[edge, 1, 0], colours[source])
        for vertex in range(size):
            colours[vertex] = fold(colours[vertex], naming.sums[vertex])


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
def _hash_named(graph: Graph, names: Words, size: int, edge_count: int) -> tuple[Word, Word]:
    high = low = ZERO
    for vertex in range(size):
        high += fold(names[vertex], graph.values[vertex, 0])
        low += fold(names[vertex], graph.values[vertex, 1])
    for edge in range(edge_count):
        for side in range(2):
            near, far = names[graph.ends[edge, side]], names[graph.ends[edge, 1 - side]]
            high += fold(fold(near, graph.digests[edge, side, 0]), far)
            low += fold(fold(near, graph.digests[edge, side, 1]), far)
    return high, low
