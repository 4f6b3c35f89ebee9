"""Every edge that one embedding could take next, at any of its vertices."""

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.embeddings import similarity_of
from graphdb_fas.mining.records import NEEDS_EXTENSIONS, NONE, Code, Data, Lists, Record, Tallies
from graphdb_fas.mining.scan import reading_factor
from graphdb_fas.model.columns import Int32s

ANYWHERE = -1
TAKEN = -1
"""In `place_of_item`, an edge of the embedding. A vertex has its place in the pattern, plus 1."""


@step
def list_free_steps(
    data: Data, code: Code, lists: Lists, tallies: Tallies, depth: int, row: int, source: int
) -> int:
    """Fill `tallies.free_steps`, from one pattern vertex or ANYWHERE. Returns a count or status.

    Embeddings hold the pattern's twins in one order only, so these all count as their first.
    """
    _mark(data, code, lists, tallies.place_of_item, depth, row, True)
    count, ancestor = 0, row
    for level in range(depth, -1, -1):
        vertex, own = lists.embeddings[ancestor].takes, code.vertices[code.steps[level].target]
        is_asked_for = own.first_twin == source if source != ANYWHERE else True
        if count >= 0 and vertex < data.vertex_count and is_asked_for:
            similarity, size = similarity_of(data, lists, row), code.steps[depth].vertex_count
            count = _add_steps_at(data, code, tallies, own, vertex, size, similarity, count)
        ancestor = lists.embeddings[ancestor].parent
    _mark(data, code, lists, tallies.place_of_item, depth, row, False)
    return count


@inline
def _mark(
    data: Data, code: Code, lists: Lists, places: Int32s, depth: int, row: int, taken: bool
) -> None:
    while depth >= 0:
        embedding = lists.embeddings[row]
        if depth > 0:
            places[data.vertex_count + data.edge_of_half[embedding.half_edge]] = (
                TAKEN if taken else 0
            )
        place = code.steps[depth].target + 1 if embedding.takes < data.vertex_count else TAKEN
        places[embedding.takes] = place if taken else 0
        row, depth = embedding.parent, depth - 1


@inline
def _add_steps_at(
    data: Data,
    code: Code,
    tallies: Tallies,
    own: Record,
    vertex: int,
    new_vertex: int,
    similarity: float,
    count: int,
) -> int:
    for index in range(data.half_edges[vertex].first_exit, data.half_edges[vertex].exits_end):
        half, edge = data.half_edges[index], data.edge_of_half[index]
        target, item = _free_target(data, code, tallies.place_of_item, half, edge, new_vertex)
        if item == NONE:
            continue
        for choice in range(data.first_reading[half.kind], data.first_reading[half.kind + 1]):
            reading = data.readings[choice]
            product = similarity * reading_factor(code, reading, own.label, target, new_vertex)
            if product == 0 or product < data.least_similarity:
                continue
            if count == len(tallies.free_steps):
                return NEEDS_EXTENSIONS
            free = tallies.free_steps[count]
            free.source, free.target, free.type, free.product = (
                own.first_twin,
                target,
                reading.type,
                product,
            )
            free.edge = edge if item < data.vertex_count else item - data.vertex_count
            count += 1
    return count


@inline
def _free_target(
    data: Data, code: Code, places: Int32s, half: Record, edge: int, new_vertex: int
) -> tuple[int, int]:
    """Where a half-edge or a twin of it could lead, and the item that it would take, or NONE."""
    item, place = _first_free(data, places, half.neighbour), places[half.neighbour]
    if item != NONE or place == TAKEN or data.next_twin[half.neighbour] != NONE:
        return new_vertex, item
    return code.vertices[place - 1].first_twin, _first_free(data, places, data.vertex_count + edge)


@inline
def _first_free(data: Data, places: Int32s, item: int) -> int:
    while item != NONE and places[item] != 0:
        item = data.next_twin[item]
    return item
