"""Embedding lists: weighing them, and getting one ready to be extended."""

import math

from graphdb_fas.jit import inline
from graphdb_fas.mining.records import NEEDS_EMBEDDINGS, NONE, Data, Lists, Record


@inline
def least_count(goal: Record) -> int:
    """No graph weighs more than 1, so this many are needed."""
    return max(1, math.ceil(goal.least_weight))


@inline
def put(lists: Lists, row: int, parent: int, graph: int, item: int, half_edge: int) -> None:
    embedding = lists.embeddings[row]
    embedding.parent, embedding.graph = parent, graph
    embedding.takes, embedding.half_edge = item, half_edge


@inline
def put_similarity(lists: Lists, row: int, parent: int, factor: float) -> None:
    similarity = lists.similarities[row]
    similarity.product, similarity.factor = lists.similarities[parent].product * factor, factor


@inline
def similarity_of(data: Data, lists: Lists, row: int) -> float:
    return lists.similarities[row].product if data.approximate else 1.0


@inline
def graph_weight(data: Data, lists: Lists, start: int, stop: int) -> tuple[float, int]:
    """What the graph of row `start` adds to a pattern's weight, and where its rows end."""
    row, best = start, 0.0
    while row < stop and lists.embeddings[row].graph == lists.embeddings[start].graph:
        best = max(best, similarity_of(data, lists, row))
        row += 1
    return best, row


@inline
def count_graphs(lists: Lists, start: int, stop: int) -> int:
    count, graph = 0, NONE
    for row in range(start, stop):
        count += lists.embeddings[row].graph != graph
        graph = lists.embeddings[row].graph
    return count


@inline
def weigh(data: Data, lists: Lists, start: int, stop: int, count: int) -> float:
    """The weight of a list that covers `count` graphs."""
    if not data.approximate:
        return float(count)
    total = 0.0
    while start < stop:
        weight, start = graph_weight(data, lists, start, stop)
        total += weight
    return total


@inline
def keep_ordered_twins(data: Data, lists: Lists, start: int, stop: int, top: int) -> int:
    """Copy to `top` the embeddings whose last two steps, being twins, take rising items.

    The others are the same with those steps swapped. Returns the new top.
    """
    if top + stop - start > len(lists.embeddings):
        return NEEDS_EMBEDDINGS
    for row in range(start, stop):
        embedding = lists.embeddings[row]
        put(lists, top, embedding.parent, embedding.graph, embedding.takes, embedding.half_edge)
        if data.approximate:
            put_similarity(lists, top, embedding.parent, lists.similarities[row].factor)
        if data.uncertain:
            lists.chances[top] = lists.chances[row]
        top += lists.embeddings[embedding.parent].takes < embedding.takes
    return top
