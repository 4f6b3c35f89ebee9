"""The search without embedding lists, for subtrees whose lists would not fit in memory.

It tries each step that a code could take, and has the matcher look for the result in one graph at a
time. That is tens of times slower, but finds the same patterns in the same order.
"""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from graphdb_fas.mining.findings import KEEP_ALL, Found, new_found
from graphdb_fas.mining.objectives import new_verdicts
from graphdb_fas.mining.problem import Batch, Branch, NoRoomError, Position, Problem, Subtrees
from graphdb_fas.mining.records import LOOP, Data, Records
from graphdb_fas.mining.scores import Judges, judge_alone
from graphdb_fas.mining.single_steps import is_least, outweighs, qualifies, write_shape
from graphdb_fas.mining.workspace import new_code
from graphdb_fas.model.columns import Int32s
from graphdb_fas.model.pattern import Pattern

if TYPE_CHECKING:
    from graphdb_fas.mining.backtracking import Matches
    from graphdb_fas.mining.matching import Matcher

SECONDS_PER_SLICE = 0.03

Step = tuple[int, int, int]
"""Source, target and type. The first places vertex 0, and its type is a label."""

_matchers: "WeakKeyDictionary[Problem, Matcher]" = WeakKeyDictionary()
_making_matcher = Lock()


@dataclass
class _Frame:
    parent: Position
    steps: list[Step]
    graphs: Int32s
    """Those that may hold the parent."""
    waiting: deque[tuple[Branch, Step]]


class ListlessWorker:
    def __init__(
        self, problem: Problem, data: Data, judges: Judges, goals: Records, memory: int
    ) -> None:
        self._problem, self._types, self._judges = problem, data.types, judges
        self._goals, self._memory = goals, memory
        self._frames: list[_Frame] = []
        self._batch: Batch | None = None

    @property
    def has_work(self) -> bool:
        return any(frame.waiting for frame in self._frames)

    def take_up(self, work: Subtrees) -> None:
        steps: list[Step] = []
        for branch in work.parent:
            steps.append(dict(self._next_steps(steps, branch))[branch])
        offered = self._next_steps(steps, work.first)
        waiting = deque(pair for pair in offered if work.first <= pair[0] <= work.last)
        every_graph = np.arange(len(self._problem.collection), dtype=np.int32)
        self._frames = [_Frame(work.parent, steps, every_graph, waiting)]

    def advance(self) -> None:
        """Until a pattern is found, or the slice is over."""
        from graphdb_fas.mining.matching import TooManyEmbeddingsError

        until = time.monotonic() + SECONDS_PER_SLICE
        while self.has_work and self._batch is None and time.monotonic() < until:
            frame = self._frames[-1]
            if not frame.waiting:
                self._frames.pop()
                continue
            try:
                self._visit(frame, *frame.waiting[0])
            except InterruptedError:
                return
            except TooManyEmbeddingsError:
                raise NoRoomError from None
            frame.waiting.popleft()

    def share(self) -> Subtrees | None:
        frame = next((frame for frame in self._frames if frame.waiting), None)
        if frame is None or len(frame.waiting) < 2:
            return None
        given = [frame.waiting.pop()[0] for _ in range(len(frame.waiting) // 2)]
        return Subtrees(frame.parent, given[-1], given[0])

    def put_back(self) -> list[Subtrees]:
        frames, self._frames = [frame for frame in self._frames if frame.waiting], []
        return [
            Subtrees(frame.parent, frame.waiting[0][0], frame.waiting[-1][0]) for frame in frames
        ]

    def harvest(self) -> Batch | None:
        batch, self._batch = self._batch, None
        return batch

    @cached_property
    def _matcher(self) -> "Matcher":
        from graphdb_fas.mining.matching import Matcher

        problem = self._problem
        with _making_matcher:
            if problem not in _matchers:
                _matchers[problem] = Matcher(
                    problem.collection, problem.options, self._goals["stop"], self._memory
                )
            return _matchers[problem]

    def _visit(self, frame: _Frame, branch: Branch, step: Step) -> None:
        goal, steps = self._goals[0], [*frame.steps, step]
        size = int(self._types["extent"][[type for *_, type in steps[1:]]].sum())
        if size > goal.max_size or not is_least(new_code(len(steps)), self._types, np.array(steps)):
            return
        held = self._match(steps, frame.graphs)
        weight = _weight_of(held)
        if not len(held.graphs) or not qualifies(goal, weight, size):
            return
        if size >= goal.min_size and not self._is_outweighed(steps, size, held):
            self._report(steps, size, held)
        if size < goal.max_size:
            waiting = deque(self._next_steps(steps, branch))
            self._frames.append(_Frame((*frame.parent, branch), steps, held.graphs, waiting))

    def _labels(self, steps: list[Step]) -> list[int]:
        """Of the code's vertices."""
        reached = [type for source, target, type in steps[1:] if target > source]
        return [steps[0][2], *self._types["target_label"][reached].tolist()]

    def _steps_from(self, source: int, labels: list[int], back_to: list[int]) -> Iterator[Step]:
        types = self._types
        usable = (types["source_label"] == labels[source]) & (
            types["reverse"][types["reverse"]] == np.arange(len(types))
        )
        if labels[source] == LOOP:
            return
        for target in back_to:
            fitting = usable & (types["target_label"] == labels[target]) & (labels[target] != LOOP)
            yield from ((source, target, type) for type in np.flatnonzero(fitting).tolist())
        yield from ((source, len(labels), type) for type in np.flatnonzero(usable).tolist())

    def _next_steps(self, steps: list[Step], root: Branch) -> list[tuple[Branch, Step]]:
        """The rightmost extensions, in the order of the search. An empty code takes `root`."""
        if not steps:
            return [(root, (-1, 0, root.type))]
        labels, parent_of = self._labels(steps), {b: a for a, b, _ in steps if b > a}
        path = [len(labels) - 1]
        while path[-1] > 0:
            path.append(parent_of[path[-1]])
        return sorted(
            (
                Branch(target > source, -source if target > source else target, type),
                (source, target, type),
            )
            for start in path
            for source, target, type in self._steps_from(
                start, labels, path[1:] if start == path[0] else []
            )
            if len(steps) == 1 or type >= steps[1][2]
        )

    def _shape(self, steps: list[Step]) -> Found:
        found = new_found(self._judges, len(self._problem.collection), len(steps), rows=1)
        write_shape(new_code(len(steps)), self._types, np.array(steps), found)
        return found

    def _match(self, steps: list[Step], graphs: Int32s) -> "Matches":
        shapes = self._problem.shapes(self._shape(steps), 1)
        pattern = Pattern(
            "", shapes.directed, shapes.vertices_of(0), shapes.edges_of(0), 0.0, 0, ()
        )
        return self._matcher.weights(pattern, graphs)

    def _is_outweighed(self, steps: list[Step], size: int, held: "Matches") -> bool:
        goal, labels = self._goals[0], self._labels(steps)
        if goal.keep == KEEP_ALL or size == goal.max_size:
            return False
        return any(
            outweighs(goal, _weight_of(self._match([*steps, step], held.graphs)), _weight_of(held))
            for source in range(len(labels))
            for step in self._steps_from(source, labels, list(range(source)))
        )

    def _report(self, steps: list[Step], size: int, held: "Matches") -> None:
        judges, found = self._judges, self._shape(steps)
        if len(judges.objectives):
            chances, verdicts = np.zeros(len(self._problem.collection)), new_verdicts(judges)
            chances[held.graphs] = held.probabilities
            if not judge_alone(judges, chances, size, verdicts):
                return
            found.values[0], found.holders[0] = (
                verdicts.values,
                np.bincount(judges.class_of_graph, chances),
            )
        found.weights[0], found.counts[0], found.estimated[0] = (
            _weight_of(held),
            len(held.graphs),
            held.estimated.any(),
        )
        found.graphs[: len(held.graphs)] = held.graphs
        found.graph_offsets[1] = len(held.graphs) * self._problem.lists_graphs
        self._batch = self._problem.batch(found, 1)


def _weight_of(held: "Matches") -> float:
    """Summed in order, as the kernels do."""
    return float(held.weights.cumsum()[-1]) if len(held.weights) else 0.0
