"""A pattern's weight over the possible worlds, and the chance that each graph holds it."""

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.clauses import Formula, add_variable, has_room, open_clause
from graphdb_fas.mining.containment import NEGLIGIBLE, containment
from graphdb_fas.mining.embeddings import graph_weight, similarity_of
from graphdb_fas.mining.records import NEEDS_CLAUSES, STOPPED, Data, Lists, Record
from graphdb_fas.mining.workspace import Workspace, Worlds

WEIGHED = 0
OPEN = -1.0
"""In place of a chance that takes a union of embeddings to work out."""


@step
def weigh_worlds(
    data: Data, space: Workspace, worlds: Worlds, goal: Record, depth: int
) -> tuple[int, float, bool]:
    """Fill `worlds.chances` and `worlds.weights` for the pattern that frame `depth` is at.

    Returns WEIGHED or a status, the weight, and whether it is estimated. Gives up, with a weight
    that is too low, once the pattern cannot be frequent.
    """
    pattern, lists = space.extensions[space.frames[depth].next], space.lists
    for graph in range(len(worlds.chances)):
        worlds.chances[graph] = 0.0
    total, ahead, any_estimated = 0.0, pattern.weight, False
    if data.uncertain:
        _multiply_chances(data, lists, pattern, depth)
        ahead = _settle_plain_graphs(data, lists, worlds, pattern)
    start = int(pattern.start)
    while start < pattern.stop and total + ahead >= goal.least_weight - goal.weight_slack:
        graph = lists.embeddings[start].graph
        bound, stop = graph_weight(data, lists, start, pattern.stop)
        if not data.uncertain:
            worlds.weights[graph], worlds.chances[graph] = bound, 1.0
        bound = worlds.weights[graph]
        if worlds.chances[graph] == OPEN:
            if not has_room(worlds.formula, stop - start, depth):
                return NEEDS_CLAUSES, 0.0, False
            any_estimated |= _settle_union(data, lists, worlds, start, stop)
            if goal.stop:
                return STOPPED, 0.0, False
        total, ahead, start = total + worlds.weights[graph], ahead - bound, stop
    return WEIGHED, total, any_estimated


@step
def _multiply_chances(data: Data, lists: Lists, pattern: Record, depth: int) -> None:
    for row in range(pattern.start, pattern.stop):
        embedding = lists.embeddings[row]
        lists.chances[row] = (
            lists.chances[embedding.parent] * data.chances[_edge_of(data, embedding)]
            if depth > 0
            else 1.0
        )


@step
def _settle_plain_graphs(data: Data, lists: Lists, worlds: Worlds, pattern: Record) -> float:
    """Weigh the graphs in which one embedding decides. The others are left OPEN, with a bound.

    Returns the sum, which often shows that no union is worth working out.
    """
    total, row = 0.0, int(pattern.start)
    while row < pattern.stop:
        graph, first = lists.embeddings[row].graph, row
        best = likeliest = summed = 0.0
        while row < pattern.stop and lists.embeddings[row].graph == graph:
            similarity, chance = similarity_of(data, lists, row), lists.chances[row]
            best, likeliest = max(best, similarity), max(likeliest, similarity * chance)
            summed, row = summed + chance, row + 1
        chance = min(summed, 1.0)
        is_plain = (row == first + 1) | (likeliest > best * (1 - NEGLIGIBLE))
        worlds.weights[graph], worlds.chances[graph] = best * chance, chance if is_plain else OPEN
        total += best * chance
    return total


@inline
def _settle_union(data: Data, lists: Lists, worlds: Worlds, start: int, stop: int) -> bool:
    """For the rows of one graph. Says whether the result is an estimate."""
    formula, graph = worlds.formula, lists.embeddings[start].graph
    for row in range(start, stop):
        clause = open_clause(formula, row - start, similarity_of(data, lists, row))
        add_embedding(data, lists, formula, clause, row)
    worlds.weights[graph], worlds.chances[graph], estimated = containment(
        formula, data.chances[data.first_edge[graph] :], stop - start
    )
    return estimated


@inline
def _edge_of(data: Data, embedding: Record) -> int:
    """The edge of an embedding's last step."""
    edge: int = embedding.takes - data.vertex_count
    return edge if edge >= 0 else data.edge_of_half[embedding.half_edge]


@inline
def add_embedding(data: Data, lists: Lists, formula: Formula, clause: Record, row: int) -> None:
    """Add the edges of an embedding to a clause."""
    embedding = lists.embeddings[row]
    first_edge = data.first_edge[embedding.graph]
    chances = data.chances[first_edge:]
    while embedding.parent != 0:
        add_variable(formula, clause, _edge_of(data, embedding) - first_edge, chances)
        embedding = lists.embeddings[embedding.parent]
