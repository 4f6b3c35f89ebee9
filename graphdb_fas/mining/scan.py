"""The extensions at a pattern's newest vertex, found by looking at that vertex's edges.

Most are not frequent. So a scan first tallies them, and builds lists only for those that are.
"""

from typing import NamedTuple

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.embeddings import put, put_similarity
from graphdb_fas.mining.instructions import prefetch
from graphdb_fas.mining.records import (
    NEEDS_EMBEDDINGS,
    NEEDS_EXTENSIONS,
    NONE,
    Code,
    Data,
    Lists,
    Record,
    Tallies,
)
from graphdb_fas.mining.tallies import find_tally, forget_tallies, newest_tally, open_tally
from graphdb_fas.mining.visited import may_hold, place_of

LOOKAHEAD = 8


class Scope(NamedTuple):
    """What a scan looks at."""

    depth: int
    start: int
    stop: int
    mark_offset: int
    """From a parent's row to its place in `Lists.visited`."""
    spare_graphs: int
    """The scan gives up once every step has missed more graphs than this."""


@inline
def scan(data: Data, code: Code, lists: Lists, tallies: Tallies, scope: Scope) -> tuple[int, int]:
    """Sight every way to go on from some embeddings.

    Returns the numbers of tallies and of sightings; in place of the first, a status if the scan
    could not be completed.
    """
    if data.approximate:
        return _scan_approximate(data, code, lists, tallies, scope)
    return _scan_exact(data, code, lists, tallies, scope)


@step
def _scan_exact(
    data: Data, code: Code, lists: Lists, tallies: Tallies, scope: Scope
) -> tuple[int, int]:
    return _scan(data, code, lists, tallies, scope, False)


@step
def _scan_approximate(
    data: Data, code: Code, lists: Lists, tallies: Tallies, scope: Scope
) -> tuple[int, int]:
    return _scan(data, code, lists, tallies, scope, True)


@inline
def _scan(
    data: Data, code: Code, lists: Lists, tallies: Tallies, scope: Scope, approximate: bool
) -> tuple[int, int]:
    new_vertex = code.steps[scope.depth].vertex_count
    source = new_vertex - 1
    label = code.vertices[source].label
    # Patterns with a type before the first step's belong to another part of the search.
    least_type = code.steps[1].type if scope.depth > 0 else 0
    tally_count = sighting_count = best_count = 0
    graph, least_count = NONE, -1 - scope.spare_graphs
    for row in range(scope.start, scope.stop):
        embedding = lists.embeddings[row]
        least_count += embedding.graph != graph
        graph = embedding.graph
        if best_count < least_count:
            break
        _fetch_ahead(data, lists, row, scope.stop)
        mark, arrival = (
            lists.visited[scope.mark_offset + embedding.parent],
            data.half_edges[embedding.half_edge],
        )
        vertex_bits = mark.vertex_bits
        for index in range(arrival.first_exit, arrival.exits_end):
            half = data.half_edges[index]
            target, item = int(new_vertex), int(half.neighbour)
            if may_hold(vertex_bits, item):
                target, item = _follow(data, code, lists, scope.depth, row, mark, index)
                if target == NONE:
                    continue
            first, end = _choices(data, half, approximate)
            for choice in range(first, end):
                type = data.readings[choice].type if approximate else choice
                if type < least_type:
                    continue
                if sighting_count == len(lists.sightings):
                    return _abandon(tallies, tally_count, NEEDS_EMBEDDINGS)
                if approximate:
                    factor = reading_factor(code, data.readings[choice], label, target, new_vertex)
                    product = lists.similarities[row].product * factor
                    if factor == 0 or product < data.least_similarity:
                        continue
                    lists.sighting_factors[sighting_count] = factor
                slot = (
                    newest_tally(tallies, type)
                    if target == new_vertex
                    else find_tally(tallies, source, target, type)
                )
                if slot == NONE:
                    if tally_count == len(tallies.entries):
                        return _abandon(tallies, tally_count, NEEDS_EXTENSIONS)
                    slot, tally_count = tally_count, tally_count + 1
                    open_tally(tallies, slot, source, target, type)
                best_count = max(best_count, _count_in(tallies.entries[slot], graph))
                sighting = lists.sightings[sighting_count]
                sighting.tally, sighting.parent = slot, row
                sighting.takes, sighting.half_edge = item, index
                sighting_count += 1
    forget_tallies(tallies, tally_count)
    return tally_count, sighting_count


@inline
def _choices(data: Data, half: Record, approximate: bool) -> tuple[int, int]:
    """A half-edge's readings; with exact labels, just its type."""
    kind = int(half.kind)
    if approximate:
        return int(data.first_reading[kind]), int(data.first_reading[kind + 1])
    return kind, kind + 1


@inline
def _fetch_ahead(data: Data, lists: Lists, row: int, stop: int) -> None:
    """A row's exits are two look-ups away, so the first is asked for twice as early."""
    if row < stop - 2 * LOOKAHEAD:
        prefetch(data.half_edges, lists.embeddings[row + 2 * LOOKAHEAD].half_edge)
        arrival = data.half_edges[lists.embeddings[row + LOOKAHEAD].half_edge]
        prefetch(data.half_edges, arrival.first_exit)


@inline
def _abandon(tallies: Tallies, tally_count: int, status: int) -> tuple[int, int]:
    forget_tallies(tallies, tally_count)
    return status, 0


@inline
def _count_in(tally: Record, graph: int) -> int:
    count: int = tally.count + (tally.last_graph != graph)
    tally.count, tally.last_graph = count, graph
    tally.length += 1
    return count


@inline
def _follow(
    data: Data, code: Code, lists: Lists, depth: int, row: int, mark: Record, half_edge: int
) -> tuple[int, int]:
    """The pattern vertex that a half-edge leads to, or NONE, and the item that it would take."""
    last, neighbour = code.steps[depth], data.half_edges[half_edge].neighbour
    target = place_of(data, code, lists, depth, row, mark, neighbour)
    if target == NONE:
        return last.vertex_count, neighbour
    if not code.vertices[target].on_rightmost_path:
        return NONE, NONE
    edge = data.edge_of_half[half_edge]
    if target != last.source or edge != data.edge_of_half[lists.embeddings[row].half_edge]:
        return target, data.vertex_count + edge
    # The way back is an exit only where a twin can stand in for it.
    if data.next_twin[neighbour] != NONE:
        return last.vertex_count, data.next_twin[neighbour]
    return target, data.next_twin[data.vertex_count + edge]


@inline
def reading_factor(code: Code, reading: Record, label: int, target: int, new_vertex: int) -> float:
    """What a step multiplies a similarity by, or 0 if it disagrees with the pattern's labels."""
    if reading.source_label != label:
        return 0.0
    if target == new_vertex:
        return float(reading.edge_similarity * reading.target_similarity)
    return reading.edge_similarity if reading.target_label == code.vertices[target].label else 0.0


@step
def file_sightings(data: Data, lists: Lists, tallies: Tallies, sighting_count: int) -> None:
    """Move each sighting to its tally's cursor. Unwanted ones have cursor 0, the unused row."""
    for index in range(sighting_count):
        sighting = lists.sightings[index]
        tally = tallies.entries[sighting.tally]
        row = tally.cursor
        tally.cursor += row != 0
        graph = lists.embeddings[sighting.parent].graph
        put(lists, row, sighting.parent, graph, sighting.takes, sighting.half_edge)
        if data.approximate:
            put_similarity(lists, row, sighting.parent, lists.sighting_factors[index])
