"""Whether an embedding already has a vertex, mostly without walking up its parents.

Each embedding of a pattern on the current path gets a mark. One word has a bit for each of its
vertices, modulo 64, which rules most others out. Three more have a byte for each of the first 24
pattern vertices: the data vertex's place in its graph, counted from 1, or 0 if that does not fit.
"""

import numpy as np

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.instructions import trailing_zeros
from graphdb_fas.mining.records import NONE, Code, Data, Lists, Record

PLACES = 24
LOW_BITS, HIGH_BITS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)


@inline
def _bit(item: int) -> np.uint64:
    return np.uint64(1) << np.uint64(item & 63)


@inline
def _byte(data: Data, graph: int, item: int) -> np.uint64:
    place = item - data.first_vertex[graph] + 1
    return np.uint64(place if place < 256 and item < data.vertex_count else 0)


@inline
def _factor(vertex: int, word: int) -> np.uint64:
    """What moves a byte to a pattern vertex's place in a word, or drops it."""
    return np.uint64(vertex // 8 == word) << np.uint64(8 * (vertex % 8))


@step
def mark_visited(
    data: Data, lists: Lists, last: Record, frame: Record, child: Record, stop: int
) -> None:
    """For the rows from `child.parents` to `stop`, whose last step is `last`."""
    has_new_vertex = last.target > last.source
    vertex = last.target if has_new_vertex else PLACES
    low, middle, high = _factor(vertex, 0), _factor(vertex, 1), _factor(vertex, 2)
    own_offset, parent_offset = child.marks - child.parents, frame.marks - frame.parents
    for row in range(child.parents, stop):
        embedding = lists.embeddings[row]
        parent, mark = (
            lists.visited[parent_offset + embedding.parent],
            lists.visited[own_offset + row],
        )
        byte = _byte(data, embedding.graph, embedding.takes)
        mark.vertex_bits = parent.vertex_bits | _bit(embedding.takes) * np.uint64(has_new_vertex)
        mark.low_places = parent.low_places | byte * low
        mark.middle_places = parent.middle_places | byte * middle
        mark.high_places = parent.high_places | byte * high


@inline
def may_hold(vertex_bits: np.uint64, vertex: int) -> bool:
    return bool(vertex_bits & _bit(vertex))


@inline
def _first_equal(places: np.uint64, byte: np.uint64) -> int:
    """Which byte of a word equals this one, or 8."""
    differences = places ^ byte * LOW_BITS
    return trailing_zeros((differences - LOW_BITS) & ~differences & HIGH_BITS) >> 3


@inline
def place_of(
    data: Data, code: Code, lists: Lists, depth: int, row: int, mark: Record, vertex: int
) -> int:
    """The pattern vertex that an embedding has at a vertex of the data, or NONE."""
    byte = _byte(data, lists.embeddings[row].graph, vertex)
    if byte:
        # Without branches, since no word is likelier than another. A miss carries over.
        place = _first_equal(mark.high_places, byte)
        middle, low = _first_equal(mark.middle_places, byte), _first_equal(mark.low_places, byte)
        place = middle + (middle >> 3) * place
        place = low + (low >> 3) * place
        if place < PLACES:
            return place
        if code.steps[depth].vertex_count <= PLACES:
            return NONE
    while depth >= 0:
        if lists.embeddings[row].takes == vertex:
            return int(code.steps[depth].target)
        row, depth = lists.embeddings[row].parent, depth - 1
    return NONE
