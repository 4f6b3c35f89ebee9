"""The search loop: visit an extension, expand it, report it, and go on with its own extensions.

All state is in the workspace. So the kernel can return to Python at any pattern, to hand over
results, share work or get larger arrays, and continue with the next call.
"""

from graphdb_fas.jit import inline, kernel
from graphdb_fas.mining.code import write_root, write_step
from graphdb_fas.mining.condensed import NO, has_larger
from graphdb_fas.mining.expand import expand
from graphdb_fas.mining.findings import (
    KEEP_ALL,
    Found,
    can_qualify,
    has_room,
    report_shape,
    report_verdicts,
    rival_weight,
)
from graphdb_fas.mining.records import (
    FINISHED,
    NEEDS_DEPTH,
    PAUSED,
    STOPPED,
    Data,
    Lists,
    Record,
    Records,
)
from graphdb_fas.mining.scores import judge_pattern
from graphdb_fas.mining.weighing import weigh_worlds
from graphdb_fas.mining.workspace import Workspace, Worlds

VISITED = 0


@kernel
def grow(data: Data, space: Workspace, worlds: Worlds | None, goals: Records, budget: int) -> int:
    """Search on, until about `budget` embeddings are grown. Returns why it came back."""
    goal, cursor = goals[0], space.cursor[0]
    started_at = cursor.embeddings_grown
    while cursor.depth >= 0:
        frame = space.frames[cursor.depth]
        if frame.next == frame.stop:
            cursor.depth -= 1
            continue
        pattern = space.extensions[frame.next]
        if not pattern.is_minimal:
            frame.next += 1
            continue
        if goal.stop:
            return STOPPED
        if cursor.depth + 2 > len(space.frames):
            return NEEDS_DEPTH
        if not has_room(space.found, cursor.found, cursor.depth, pattern.count):
            return PAUSED
        status = _visit(data, space, worlds, goal, cursor)
        if status != VISITED:
            return status
        frame.next += 1
        cursor.embeddings_grown += pattern.stop - pattern.start
        if cursor.embeddings_grown - started_at >= budget or goal.someone_is_idle:
            return PAUSED
    return FINISHED


@inline
def _visit(
    data: Data, space: Workspace, worlds: Worlds | None, goal: Record, cursor: Record
) -> int:
    """Nothing is committed until nothing can fail, so a visit that returns a status is repeated."""
    depth = cursor.depth
    pattern = space.extensions[space.frames[depth].next]
    if depth == 0:
        write_root(space.code, pattern.type)
    else:
        write_step(space.code, data.types, depth, pattern.source, pattern.target, pattern.type)
    size, weight, estimated = space.code.steps[depth].extent, pattern.weight, False
    if worlds is not None and can_qualify(goal, weight, size):
        status, weight, estimated = weigh_worlds(data, space, worlds, goal, depth)
        if status < 0:
            return status
    if not can_qualify(goal, weight, size):
        return VISITED

    may_grow = size < goal.max_size
    status = expand(data, space, goal, depth) if may_grow else VISITED
    if status < 0:
        return status
    wanted = size >= goal.min_size
    if worlds is not None and wanted and len(worlds.judges.objectives) > 0:
        wanted = judge_pattern(worlds.judges, worlds.chances, size, worlds.verdicts)
    if wanted and may_grow and goal.keep != KEEP_ALL:
        answer = has_larger(data, space, worlds, goal, depth, weight, rival_weight(goal, weight))
        if answer < 0:
            return answer
        wanted = answer == NO
    if wanted:
        found, row = space.found, cursor.found
        found.weights[row], found.counts[row], found.estimated[row] = (
            weight,
            pattern.count,
            estimated,
        )
        report_shape(space.code, data.types, depth, found, row)
        _report_graphs(space.lists, pattern, goal, found, row)
        if worlds is not None:
            report_verdicts(worlds.judges, worlds.chances, worlds.verdicts, found, row)
        cursor.found += 1
    cursor.depth += may_grow
    return VISITED


@inline
def _report_graphs(lists: Lists, pattern: Record, goal: Record, found: Found, row: int) -> None:
    end, previous = found.graph_offsets[row], -1
    if goal.lists_graphs:
        for index in range(pattern.start, pattern.stop):
            graph = lists.embeddings[index].graph
            end += graph != previous
            found.graphs[end - 1] = previous = graph
    found.graph_offsets[row + 1] = end
