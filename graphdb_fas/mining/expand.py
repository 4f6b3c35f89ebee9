"""From a pattern's embeddings to the frame of its frequent extensions."""

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.code import (
    EARLIER_STEP_LOSES,
    MINIMAL,
    is_sealed,
    judge,
    mark_rightmost_path,
    sealed_vertices,
    write_step,
)
from graphdb_fas.mining.embeddings import count_graphs, keep_ordered_twins, least_count, weigh
from graphdb_fas.mining.join import find_partners, forget_index, index_by_parent, join, may_repeat
from graphdb_fas.mining.records import (
    LOOP,
    NEEDS_EMBEDDINGS,
    NEEDS_EXTENSIONS,
    STOPPED,
    Data,
    Record,
    Records,
)
from graphdb_fas.mining.scan import Scope, file_sightings, scan
from graphdb_fas.mining.visited import mark_visited
from graphdb_fas.mining.workspace import Workspace

EXPANDED = 0


@step
def expand(data: Data, space: Workspace, goal: Record, depth: int) -> int:
    """Fill frame `depth + 1`, in code order, for the pattern that frame `depth` is at.

    Returns EXPANDED or a status. After a status it can simply be called again.
    """
    frame, child = space.frames[depth], space.frames[depth + 1]
    pattern, last = space.extensions[frame.next], space.code.steps[depth]
    start, stop, child.top = int(pattern.start), int(pattern.stop), frame.top
    if last.repeats:
        start = frame.top
        stop = child.top = keep_ordered_twins(data, space.lists, pattern.start, pattern.stop, start)
        if stop < 0:
            return stop
    child.start = child.end = frame.end
    child.parents = start
    child.marks, child.marks_end = frame.marks_end, frame.marks_end + stop - start

    status = EXPANDED
    # The later of two twins stays a leaf: a code that grows the earlier one is less.
    has_new_vertex = last.target > last.source and not last.repeats
    if (
        has_new_vertex
        and not is_sealed(pattern.sealed, last.target)
        and space.code.vertices[last.target].label != LOOP
    ):
        status = _add_scanned(data, space, goal, depth, start, stop)
    if depth > 0 and status == EXPANDED:
        status = _add_inherited(data, space, goal, depth, start, stop)
    if status == EXPANDED and _any_grows(data, space, goal, depth):
        mark_visited(data, space.lists, last, frame, child, stop)
    child.next, child.stop = child.start, child.end
    return status


@inline
def _add_scanned(
    data: Data, space: Workspace, goal: Record, depth: int, start: int, stop: int
) -> int:
    frame, child, needed = space.frames[depth], space.frames[depth + 1], least_count(goal)
    spare_graphs = space.extensions[frame.next].count - needed
    mark_rightmost_path(space.code, space.code.steps[depth].vertex_count)
    scope = Scope(int(depth), start, stop, frame.marks - frame.parents, spare_graphs)
    tally_count, sighting_count = scan(data, space.code, space.lists, space.tallies, scope)
    if tally_count < 0:
        return tally_count
    if child.end + tally_count >= len(space.extensions):
        return NEEDS_EXTENSIONS
    if child.top + sighting_count > len(space.lists.embeddings):
        return NEEDS_EMBEDDINGS
    for index in range(tally_count):
        tally = space.tallies.entries[index]
        if tally.count >= needed:
            row = child.top
            step_taken = int(tally.source), int(tally.target), int(tally.type)
            if _offer(data, space, depth + 1, step_taken, row + tally.length, tally.count):
                tally.cursor = row
    if child.end > child.start:
        file_sightings(data, space.lists, space.tallies, sighting_count)
        child.end = _keep_frequent_in_order(data, space, goal, child.start, child.end)
    return EXPANDED


@inline
def _add_inherited(
    data: Data, space: Workspace, goal: Record, depth: int, start: int, stop: int
) -> int:
    """Join with the same step again, and with later siblings. Earlier ones give lesser codes."""
    frame, child = space.frames[depth], space.frames[depth + 1]
    if child.end + frame.end - frame.next >= len(space.extensions):
        return NEEDS_EXTENSIONS
    status, is_indexed, sealed = EXPANDED, False, space.extensions[frame.next].sealed
    for index in range(frame.next, frame.end):
        sibling, is_self = space.extensions[index], index == frame.next
        if is_sealed(sealed, sibling.source) or (
            is_self
            and not may_repeat(data, space.lists, start, stop, sibling.count - least_count(goal))
        ):
            continue
        if not is_indexed:
            index_by_parent(space.lists, start, stop, frame.parents)
            is_indexed = True
        first, end = (start, stop) if is_self else (int(sibling.start), int(sibling.stop))
        partners, graphs = find_partners(space.lists, first, end, frame.parents)
        if graphs >= least_count(goal):
            status = _add_joined(data, space, goal, depth, sibling, partners, stop)
        if status < 0 or goal.stop:
            status = status or STOPPED
            break
    if is_indexed:
        forget_index(space.lists, start, stop, frame.parents)
    return status


@inline
def _add_joined(
    data: Data,
    space: Workspace,
    goal: Record,
    depth: int,
    sibling: Record,
    partners: int,
    stop: int,
) -> int:
    child = space.frames[depth + 1]
    top = join(data, space.lists, partners, stop, space.frames[depth].parents, child.top)
    if top < 0:
        return top
    count = count_graphs(space.lists, child.top, top)
    weight = weigh(data, space.lists, child.top, top, count)
    is_forward = sibling.target > sibling.source
    target = space.code.steps[depth].vertex_count if is_forward else sibling.target
    step_taken = int(sibling.source), int(target), int(sibling.type)
    is_frequent = count >= least_count(goal) and weight >= goal.least_weight
    if is_frequent and _offer(data, space, depth + 1, step_taken, top, count):
        space.extensions[child.end - 1].weight = weight
    return EXPANDED


@inline
def _any_grows(data: Data, space: Workspace, goal: Record, depth: int) -> bool:
    """Whether an extension of the pattern at `depth` will be expanded in its turn."""
    child, room = space.frames[depth + 1], goal.max_size - space.code.steps[depth].extent
    for index in range(child.start, child.end):
        extension = space.extensions[index]
        if extension.is_minimal and data.types[extension.type].extent < room:
            return True
    return False


@inline
def _offer(
    data: Data, space: Workspace, depth: int, taken: tuple[int, int, int], stop: int, count: int
) -> bool:
    """Add a step to a frame, with the rows up to `stop`, unless no minimal code can have it."""
    source, target, type = taken
    write_step(space.code, data.types, depth, source, target, type)
    verdict = judge(space.code, data.types, depth)
    if verdict == EARLIER_STEP_LOSES:
        return False
    frame = space.frames[depth]
    extension = space.extensions[frame.end]
    extension.source, extension.target, extension.type = source, target, type
    extension.start, extension.stop, extension.count = frame.top, stop, count
    extension.is_minimal, extension.sealed = verdict == MINIMAL, sealed_vertices(space.code, depth)
    frame.end, frame.top = frame.end + 1, stop
    return True


@inline
def _keep_frequent_in_order(
    data: Data, space: Workspace, goal: Record, start: int, end: int
) -> int:
    """Weigh extensions that share a source, and sort the frequent ones. Returns their end."""
    kept = start
    for index in range(start, end):
        extension = space.extensions[index]
        extension.weight = weigh(
            data, space.lists, extension.start, extension.stop, extension.count
        )
        if extension.weight >= goal.least_weight:
            space.extensions[kept] = extension
            kept += 1
    _sort(space.extensions, start, kept)
    return kept


@step
def _sort(extensions: Records, start: int, end: int) -> None:
    """Shell's sort, by target and type. The array's last row is kept free for it."""
    spare, gap = len(extensions) - 1, end - start
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for last in range(start + gap, end):
            extensions[spare], index = extensions[last], last
            rank = extensions[spare].target, extensions[spare].type
            while (
                index - gap >= start
                and (extensions[index - gap].target, extensions[index - gap].type) > rank
            ):
                extensions[index] = extensions[index - gap]
                index -= gap
            extensions[index] = extensions[spare]
