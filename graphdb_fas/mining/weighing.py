"""A pattern's weight over the possible worlds, and the chance that each graph holds it."""

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.clauses import Formula, add_variable, has_room, open_clause
from graphdb_fas.mining.containment import containment
from graphdb_fas.mining.embeddings import graph_weight, similarity_of
from graphdb_fas.mining.records import NEEDS_CLAUSES, STOPPED, Data, Lists, Record
from graphdb_fas.mining.workspace import Workspace, Worlds

WEIGHED = 0


@step
def weigh_worlds(
    data: Data, space: Workspace, worlds: Worlds, goal: Record, depth: int
) -> tuple[int, float, bool]:
    """Fill `worlds.chances` and `worlds.weights` for the pattern that frame `depth` is at.

    Returns WEIGHED or a status, the weight, and whether it is estimated. Gives up, with a weight
    that is too low, once the pattern cannot be frequent.
    """
    pattern, formula = space.extensions[space.frames[depth].next], worlds.formula
    for graph in range(len(worlds.chances)):
        worlds.chances[graph] = 0.0
    total, ahead, any_estimated = 0.0, pattern.weight, False
    start = int(pattern.start)
    while start < pattern.stop and total + ahead >= goal.least_weight - goal.weight_slack:
        graph = space.lists.embeddings[start].graph
        bound, stop = graph_weight(data, space.lists, start, pattern.stop)
        weight, chance, estimated = bound, 1.0, False
        if data.uncertain:
            if not has_room(formula, stop - start, depth):
                return NEEDS_CLAUSES, 0.0, False
            for row in range(start, stop):
                clause = open_clause(formula, row - start, similarity_of(data, space.lists, row))
                add_embedding(data, space.lists, formula, clause, row)
            weight, chance, estimated = containment(
                formula, data.chances[data.first_edge[graph] :], stop - start
            )
        if goal.stop:
            return STOPPED, 0.0, False
        worlds.weights[graph], worlds.chances[graph] = weight, chance
        total, ahead, any_estimated = total + weight, ahead - bound, any_estimated or estimated
        start = stop
    return WEIGHED, total, any_estimated


@inline
def add_embedding(data: Data, lists: Lists, formula: Formula, clause: Record, row: int) -> None:
    """Add the edges of an embedding to a clause."""
    embedding = lists.embeddings[row]
    first_edge = data.first_edge[embedding.graph]
    while embedding.parent != 0:
        names_edge = embedding.takes >= data.vertex_count
        edge = (
            embedding.takes - data.vertex_count
            if names_edge
            else data.edge_of_half[embedding.half_edge]
        )
        add_variable(formula, clause, edge - first_edge, data.chances[first_edge:])
        embedding = lists.embeddings[embedding.parent]
