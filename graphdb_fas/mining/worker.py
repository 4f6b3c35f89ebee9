"""The search that suits any collection: one thread's part of it, driven from Python."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import numpy as np

from graphdb_fas.mining import records
from graphdb_fas.mining.grow import grow
from graphdb_fas.mining.index import search_data
from graphdb_fas.mining.listless import ListlessWorker
from graphdb_fas.mining.problem import Batch, Branch, Position, Problem, Subtrees
from graphdb_fas.mining.records import Records
from graphdb_fas.mining.scores import Judges
from graphdb_fas.mining.workspace import (
    bytes_in,
    enlarged,
    new_workspace,
    new_worlds,
    with_more_clauses,
)

EMBEDDINGS_PER_SLICE = 1 << 20


class EmbeddingEngine:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.data, self.root_vertices = search_data(problem)

    def roots(self, least_weight: float) -> list[Subtrees]:
        """A root is the label that a code starts from."""
        labels = self.root_vertices.worth_trying(least_weight)
        return [Subtrees((), Branch.root(label), Branch.root(label)) for label in labels]

    def worker(self, judges: Judges, goals: Records, memory: int) -> "EmbeddingWorker":
        return EmbeddingWorker(self, judges, goals, memory)


class EmbeddingWorker:
    def __init__(
        self, engine: EmbeddingEngine, judges: Judges, goals: Records, memory: int
    ) -> None:
        self._engine, self._goals, self._memory = engine, goals, memory
        self._space = new_workspace(engine.data, judges, memory)
        self._worlds = new_worlds(engine.data, judges, goals)
        self._space.cursor[0].depth = -1
        self._expanded: Position = ()
        """The path whose frames are still on the stacks, from the last unit of work."""
        self._expanded_at = 0.0
        self._listless = ListlessWorker(engine.problem, engine.data, judges, goals, memory)
        """It does the subtrees whose lists do not fit, and they come before what is left here."""

    def take_up(self, work: Subtrees) -> None:
        try:
            self._retrace(work)
        except (MemoryError, InterruptedError):
            self._space.cursor[0].depth = -1
            self._listless.take_up(work)

    def _retrace(self, work: Subtrees) -> None:
        """Grow the parent's embeddings again, as far as they are not still there."""
        if self._goals[0].least_weight < self._expanded_at:
            self._expanded = ()  # they lack the extensions that only now are frequent
        shared = 0
        while work.parent[shared : shared + 1] == self._expanded[shared : shared + 1] != ():
            shared += 1
        self._expanded = work.parent[:shared]
        if shared == 0:
            self._plant(work.position[0].type)
        for depth in range(shared, len(work.parent)):
            self._narrow(depth, work.parent[depth], work.parent[depth])
            if self._run(budget=0) == records.STOPPED:
                raise InterruptedError
            self._space.cursor[0].found = 0  # the parent was reported by whoever shared the work
            if self._space.cursor[0].depth != depth + 1:
                self._space.cursor[0].depth = -1  # the bar has risen past it
                return
            self._expanded = work.parent[: depth + 1]
        self._narrow(len(work.parent), work.first, work.last)

    def advance(self) -> bool:
        if self._listless.has_work:
            self._listless.advance()
            return True
        try:
            return self._run(EMBEDDINGS_PER_SLICE) == records.PAUSED
        except MemoryError:
            depth = int(self._space.cursor[0].depth)
            frame = self._space.frames[depth]
            self._listless.take_up(self._unit(depth, frame.next, frame.next))
            frame.next += 1
            return True

    def share(self) -> Subtrees | None:
        """Give up the later half of the shallowest open frame, where subtrees are largest."""
        space = self._space
        current = int(space.cursor[0].depth)
        for depth in range(current + 1):
            frame = space.frames[depth]
            is_minimal = space.extensions["is_minimal"][frame.next : frame.stop]
            waiting = frame.next + np.flatnonzero(is_minimal)
            if len(waiting) > (depth == current):
                frame.stop = waiting[len(waiting) // 2]
                return self._unit(depth, frame.stop, waiting[-1])
        # The listless worker's subtree comes first, so it is divided only if nothing follows.
        return None if any(self._open_units()) else self._listless.share()

    def put_back(self) -> list[Subtrees]:
        work, cursor = list(self._open_units()), self._space.cursor[0]
        self._expanded_at = self._goals[0].least_weight
        if cursor.depth >= 0:
            self._expanded, cursor.depth = self._path(cursor.depth), -1
        return work + self._listless.put_back()

    def _open_units(self) -> Iterator[Subtrees]:
        for depth, frame in enumerate(self._space.frames[: self._space.cursor[0].depth + 1]):
            if self._space.extensions["is_minimal"][frame.next : frame.stop].any():
                yield self._unit(depth, frame.next, frame.stop - 1)

    def _path(self, depth: int) -> Position:
        return tuple(map(Branch.of, self._space.code.steps[:depth]))

    def _unit(self, depth: int, first: int, last: int) -> Subtrees:
        extensions = self._space.extensions
        return Subtrees(
            self._path(depth), Branch.of(extensions[first]), Branch.of(extensions[last])
        )

    def harvest(self) -> Batch | None:
        cursor = self._space.cursor[0]
        rows, cursor.found = int(cursor.found), 0
        return (
            self._engine.problem.batch(self._space.found, rows)
            if rows
            else self._listless.harvest()
        )

    def _run(self, budget: int) -> int:
        while True:
            with np.errstate(over="ignore"):  # uncompiled, wrapping words would warn
                status = grow(self._engine.data, self._space, self._worlds, self._goals, budget)
            if status in (records.FINISHED, records.PAUSED, records.STOPPED):
                return status
            self._enlarge(status)

    def _enlarge(self, need: int) -> None:
        if need == records.NEEDS_CLAUSES and self._worlds:
            self._worlds = with_more_clauses(
                self._worlds, self._memory - bytes_in(self._space.lists)
            )
        else:
            memory = self._memory - (bytes_in(self._worlds.formula) if self._worlds else 0)
            self._space = enlarged(self._engine.data, self._space, need, memory)

    def _plant(self, label: int) -> None:
        """Make frame 0, whose one extension is the vertex that all codes below it start from."""
        graphs, vertices, similarities = self._engine.root_vertices.embeddings(label)
        top = 1 + len(vertices)
        self._space.cursor[0].depth = self._space.frames[0].top = 0
        while len(self._space.lists.embeddings) < top:
            self._enlarge(records.NEEDS_EMBEDDINGS)
        lists = self._space.lists
        rows = lists.embeddings[1:top]
        rows["parent"], rows["graph"], rows["takes"], rows["half_edge"] = (
            0,
            graphs,
            vertices,
            vertices,
        )
        if self._engine.data.approximate:
            lists.similarities["product"][1:top] = similarities
        best = np.maximum.reduceat(similarities, np.flatnonzero(np.diff(graphs, prepend=-1)))
        self._space.extensions[0] = (-1, 0, label, 1, top, len(best), best.sum(), True, 0)
        self._space.frames[0] = (0, 0, 1, 1, 0, top, 0, 1)

    def _narrow(self, depth: int, first: Branch, last: Branch) -> None:
        """Go to a frame, and leave only its extensions from `first` to `last` to be visited."""
        frames = self._space.frames
        frames["next"][:depth] = frames["stop"][:depth]
        frame = frames[depth]
        extensions = self._space.extensions[frame.start : frame.end]
        frame.next = frame.start + bisect_left(extensions, first, key=Branch.of)
        frame.stop = frame.start + bisect_right(extensions, last, key=Branch.of)
        self._space.cursor[0].depth = depth
