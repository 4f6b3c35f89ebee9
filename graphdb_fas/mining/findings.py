"""What every search kernel shares: the goal, and the buffer in which patterns leave it."""

from typing import NamedTuple

import numpy as np

from graphdb_fas.jit import inline
from graphdb_fas.mining.records import INWARD, LOOP, Code, Record, Records, record
from graphdb_fas.mining.scores import Judges, Verdicts
from graphdb_fas.model.columns import Booleans, Floats, Int32s, Int64s

KEEP_ALL, KEEP_CLOSED, KEEP_MAXIMAL = range(3)

PATTERNS_PER_BATCH = 1 << 12
VALUES_PER_BATCH = 1 << 20

# What all workers look for. A weight is a support times the number of graphs, and a size is twice
# the edges. Python raises `least_weight` and the tie while kernels run: at or below `tie_weight`,
# only patterns of at most `tie_size` can still make the top.
GOAL = record(
    frequent_weight=np.float64,
    least_weight=np.float64,
    tie_weight=np.float64,
    tie_size=np.int64,
    weight_slack=np.float64,
    min_size=np.int64,
    max_size=np.int64,
    keep=np.int64,
    lists_graphs=np.bool_,
    stop=np.bool_,
    someone_is_idle=np.bool_,
)

# Where one worker stands.
CURSOR = record(depth=np.int64, found=np.int64, embeddings_grown=np.int64)


class Found(NamedTuple):
    """Patterns on their way out, in the columns of `Patterns`."""

    vertex_offsets: Int64s
    vertex_labels: Int32s
    edge_offsets: Int64s
    sources: Int32s
    targets: Int32s
    edge_labels: Int32s
    weights: Floats
    counts: Int32s
    estimated: Booleans
    graph_offsets: Int64s
    graphs: Int32s
    values: Floats
    """A column for each objective."""
    holders: Floats
    """A column for each class: the expected number of its graphs that hold the pattern."""


def new_found(judges: Judges, graph_count: int, depth: int, rows: int | None = None) -> Found:
    objectives, classes = len(judges.objectives), int(judges.class_of_graph.max(initial=-1)) + 1
    rows = rows or min(PATTERNS_PER_BATCH, VALUES_PER_BATCH // (objectives + classes + 1) + 1)
    return Found(
        vertex_offsets=np.zeros(rows + 1, np.int64),
        vertex_labels=np.zeros(32 * rows + depth + 1, np.int32),
        edge_offsets=np.zeros(rows + 1, np.int64),
        sources=np.zeros(32 * rows + depth, np.int32),
        targets=np.zeros(32 * rows + depth, np.int32),
        edge_labels=np.zeros(32 * rows + depth, np.int32),
        weights=np.zeros(rows),
        counts=np.zeros(rows, np.int32),
        estimated=np.zeros(rows, np.bool_),
        graph_offsets=np.zeros(rows + 1, np.int64),
        graphs=np.zeros(128 * rows + graph_count, np.int32),
        values=np.zeros((rows, objectives)),
        holders=np.zeros((rows, classes)),
    )


@inline
def can_qualify(goal: Record, weight: float, size: int) -> bool:
    """Could this pattern be reported, or any that contains it?"""
    loses_tie = weight <= goal.tie_weight and size > goal.tie_size
    return bool(weight >= goal.least_weight and size <= goal.max_size and not loses_tie)


@inline
def rival_weight(goal: Record, weight: float) -> float:
    """What a larger pattern must weigh for this one not to be closed, or maximal."""
    return float(weight - goal.weight_slack if goal.keep == KEEP_CLOSED else goal.frequent_weight)


@inline
def has_room(found: Found, row: int, edges: int, graphs: int) -> bool:
    return bool(
        row < len(found.counts)
        and found.vertex_offsets[row] + edges + 1 <= len(found.vertex_labels)
        and found.edge_offsets[row] + edges <= len(found.sources)
        and found.graph_offsets[row] + graphs <= len(found.graphs)
    )


@inline
def report_shape(code: Code, types: Records, edges: int, found: Found, row: int) -> None:
    """Write the code as a multigraph: loops get their own vertex back, and arrows their way."""
    first_vertex, first_edge = found.vertex_offsets[row], found.edge_offsets[row]
    size = 0
    for index in range(code.steps[edges].vertex_count):
        vertex = code.vertices[index]
        if vertex.label == LOOP:
            vertex.number = code.vertices[vertex.parent].number
        else:
            vertex.number, found.vertex_labels[first_vertex + size] = size, vertex.label
            size += 1
    for index in range(edges):
        edge = code.steps[index + 1]
        source, target = code.vertices[edge.source].number, code.vertices[edge.target].number
        if types[edge.type].direction == INWARD:
            source, target = target, source
        found.sources[first_edge + index], found.targets[first_edge + index] = source, target
        found.edge_labels[first_edge + index] = types[edge.type].label
    found.vertex_offsets[row + 1], found.edge_offsets[row + 1] = (
        first_vertex + size,
        first_edge + edges,
    )


@inline
def report_verdicts(
    judges: Judges, chances: Floats, verdicts: Verdicts, found: Found, row: int
) -> None:
    for index in range(len(verdicts.values)):
        found.values[row, index] = verdicts.values[index]
    for column in range(found.holders.shape[1]):
        found.holders[row, column] = 0.0
    for graph in range(len(judges.class_of_graph)):
        found.holders[row, judges.class_of_graph[graph]] += chances[graph]
