"""DFS codes: writing a step, and testing whether a code is its pattern's least.

A pattern has one code for each depth-first walk through it. Only the least is grown, which is how
each pattern is found once. At any point of a walk, the steps on offer rank as follows: back edges
before forward edges; back edges by their target; forward edges from the deepest vertex first; and
then by type.
"""

import numpy as np

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.records import NONE, Code, Record, Records

MINIMAL, LAST_STEP_LOSES, EARLIER_STEP_LOSES = range(3)
"""If only the last step loses, it may be fine after a sibling. Otherwise it never will be."""
LESSER = -1


@inline
def write_root(code: Code, label: int) -> None:
    root, vertex = code.steps[0], code.vertices[0]
    root.source, root.target, root.type, root.vertex_count, root.repeats = NONE, 0, label, 1, False
    root.extent = 0
    vertex.label, vertex.parent, vertex.first_twin = label, NONE, 0


@inline
def write_step(code: Code, types: Records, depth: int, source: int, target: int, type: int) -> None:
    """Make this edge the code's step number `depth`, and its last."""
    before, new = code.steps[depth - 1], code.steps[depth]
    forward = target > source
    new.source, new.target, new.type = source, target, type
    new.vertex_count, new.extent = before.vertex_count + forward, before.extent + types[type].extent
    # A twin within the pattern: the same leaf again, or the same back edge again.
    new.repeats = (
        before.source == source
        and before.type == type
        and (before.target > source if forward else before.target == target)
    )
    if forward:
        vertex = code.vertices[target]
        vertex.label, vertex.parent = types[type].target_label, source
        vertex.first_twin = code.vertices[before.target].first_twin if new.repeats else target


@inline
def mark_rightmost_path(code: Code, vertex_count: int) -> None:
    for vertex in range(vertex_count):
        code.vertices[vertex].on_rightmost_path = False
    vertex = vertex_count - 1
    while vertex != NONE:
        code.vertices[vertex].on_rightmost_path = True
        vertex = code.vertices[vertex].parent


@step
def judge(code: Code, types: Records, last: int) -> int:
    """Follow the code through its own pattern in every possible way, looking for a lesser step."""
    if last == 1:
        first = code.steps[1].type
        return MINIMAL if first <= types[first].reverse else LAST_STEP_LOSES
    _build_own_adjacency(code, types, last)
    verdict = MINIMAL
    # No type is less than the first step's, so a rival walk starts with the same one.
    for start in range(code.steps[last].vertex_count):
        if code.own_vertices[start].may_start:
            code.own_vertices[0].image, code.own_vertices[start].place = start, 0
            verdict = max(verdict, _judge_walks(code, last))
            if verdict == EARLIER_STEP_LOSES:
                break
            code.own_vertices[start].place = NONE
    return verdict


@inline
def sealed_vertices(code: Code, last: int) -> np.uint64:
    """After `judge`: the vertices that some equal walk has left for good, as bits.

    One more edge at any of them would give that walk a lesser step.
    """
    bits = np.uint64(0)
    for vertex in range(min(code.steps[last].vertex_count, 64) if last > 1 else 0):
        bits |= np.uint64(code.own_vertices[vertex].is_sealed) << np.uint64(vertex)
    return bits


@inline
def is_sealed(bits: np.uint64, vertex: int) -> bool:
    return vertex < 64 and bool(bits >> np.uint64(vertex) & np.uint64(1))


@inline
def _build_own_adjacency(code: Code, types: Records, last: int) -> None:
    """Step n has the half-edges 2n and 2n + 1."""
    for vertex in range(code.steps[last].vertex_count):
        own = code.own_vertices[vertex]
        own.first_half, own.degree, own.free, own.place = NONE, 0, 0, NONE
        own.is_sealed = own.may_start = False
    for depth in range(1, last + 1):
        edge = code.steps[depth]
        _add_half_edge(code, 2 * depth, edge.source, edge.target, edge.type)
        _add_half_edge(code, 2 * depth + 1, edge.target, edge.source, types[edge.type].reverse)


@inline
def _add_half_edge(code: Code, index: int, vertex: int, neighbour: int, type: int) -> None:
    half, own = code.own_half_edges[index], code.own_vertices[vertex]
    half.neighbour, half.type, half.next, half.used = neighbour, type, own.first_half, False
    own.first_half = index
    own.degree += 1
    own.free += 1
    own.may_start |= type == code.steps[1].type


@inline
def _judge_walks(code: Code, last: int) -> int:
    """Backtrack over the walks from one start. Code vertex v is at own_vertices[v].image."""
    verdict, depth = MINIMAL, 1
    while depth > 0:
        half, equals = _equal_steps(code, code.steps[depth])
        if equals == LESSER:
            if depth < last:
                return EARLIER_STEP_LOSES
            verdict = LAST_STEP_LOSES
        if depth == last or equals <= 0:
            depth, half, equals = _last_fork(code, depth)
        if depth > 0:
            code.walked[depth].half, code.walked[depth].equals = half, equals
            _set_walked(code, code.steps[depth], half, True)
            depth += 1
    return verdict


@inline
def _last_fork(code: Code, depth: int) -> tuple[int, int, int]:
    """Go back to a step that can be taken another way. Returns its depth or 0, and as below."""
    while depth > 1:
        depth -= 1
        edge, walked = code.steps[depth], code.walked[depth]
        _set_walked(code, edge, walked.half, False)
        half = _next_equal_step(code, edge, walked.half) if walked.equals > 1 else NONE
        if half != NONE:
            return depth, half, walked.equals - 1
    return 0, NONE, 0


@inline
def _equal_steps(code: Code, edge: Record) -> tuple[int, int]:
    """The first half-edge by which the walk can take this step, and how many can, or LESSER."""
    own = code.own_vertices
    if edge.target > edge.source:
        vertex = edge.target - 1
        while vertex != edge.source:  # the code backs up past these, so nothing may be left there
            if own[own[vertex].image].free > 0:
                return NONE, LESSER
            own[own[vertex].image].is_sealed = True
            vertex = code.vertices[vertex].parent
    first, equals, index = NONE, 0, own[own[edge.source].image].first_half
    while index != NONE:
        half = code.own_half_edges[index]
        if not half.used:
            target = _target_of(code, edge, half)
            if (target, half.type) < (edge.target, edge.type):
                return NONE, LESSER
            is_equal = (target == edge.target) & (half.type == edge.type)
            first, equals = index if is_equal & (equals == 0) else first, equals + is_equal
        index = half.next
    return first, equals


@inline
def _target_of(code: Code, edge: Record, half: Record) -> int:
    """The code vertex that a walk would reach along `half`, in place of `edge`."""
    place: int = code.own_vertices[half.neighbour].place
    new_vertex: int = max(edge.source + 1, edge.target)
    return new_vertex if place == NONE else place


@inline
def _next_equal_step(code: Code, edge: Record, tried: int) -> int:
    first: int = code.own_vertices[code.own_vertices[edge.source].image].first_half
    index: int = code.own_half_edges[tried].next
    while index != NONE:
        half = code.own_half_edges[index]
        if (
            not half.used
            and half.type == edge.type
            and _target_of(code, edge, half) == edge.target
            and not _has_earlier_twin(code, first, index)
        ):
            break
        index = half.next
    return index


@inline
def _has_earlier_twin(code: Code, first: int, index: int) -> bool:
    """A walk along a twin of a half-edge already tried would show nothing new."""
    half = code.own_half_edges[index]
    is_leaf = code.own_vertices[half.neighbour].degree == 1
    while first != index:
        other = code.own_half_edges[first]
        if not other.used and other.type == half.type:
            both_leaves = is_leaf and code.own_vertices[other.neighbour].degree == 1
            if both_leaves or other.neighbour == half.neighbour:
                return True
        first = other.next
    return False


@inline
def _set_walked(code: Code, edge: Record, index: int, walked: bool) -> None:
    for side in (index, index ^ 1):
        half = code.own_half_edges[side]
        half.used = walked
        code.own_vertices[half.neighbour].free += -1 if walked else 1
    if edge.target > edge.source:
        reached = code.own_half_edges[index].neighbour
        code.own_vertices[edge.target].image = reached
        code.own_vertices[reached].place = edge.target if walked else NONE
