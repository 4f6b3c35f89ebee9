"""Frequent and discriminative subgraphs of a collection."""

import logging
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, replace
from typing import Any, TypedDict, Unpack

from graphdb_fas import progress
from graphdb_fas.mining.leaderboards import BestByScore, BestBySupport
from graphdb_fas.mining.ledger import Bookmark, Entry, Ledger, MemoryLedger
from graphdb_fas.mining.memory import room_for_search
from graphdb_fas.mining.objectives import Objective
from graphdb_fas.mining.plan import Order, Plan
from graphdb_fas.mining.problem import Batch, Position, Subtrees
from graphdb_fas.mining.restoring import Restore, Restoring, restored
from graphdb_fas.mining.selection import Everything, Selection, Sink
from graphdb_fas.mining.team import Crew, Deliver, Halt, Team
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.patterns import Patterns
from graphdb_fas.model.result import MiningResult, StopReason
from graphdb_fas.model.substitutions import SLACK

log = logging.getLogger(__name__)

NEAREST_MISS_SECONDS = 5.0
"""How long an empty result may take to find out how near the best pattern came."""
SHIFT_SECONDS, EAGER_SHIFT_SECONDS = 10.0, 0.5
"""How often all work is gathered in, for a bookmark and for a sink that is waiting."""


class Means(TypedDict, total=False):
    """How a search is carried out. None of it changes which patterns are found."""

    list_graphs: bool
    """If False, patterns do not say which graphs hold them, and get their ids only on demand."""
    keep: int | None
    """Hold only the best so many in memory. The sink still gets all."""
    sink: Sink | None
    ledger: Ledger | None
    cluster: Callable[[Plan, Halt, Deliver], AbstractContextManager[Crew]] | None
    restore: Restore | None
    """For `--via simple`: the collection is simplified, and the result has multigraph patterns."""


def search(collection: Collection, options: MiningOptions, **means: Unpack[Means]) -> MiningResult:
    needed = options.least_support(len(collection)) * len(collection)
    if options.top is None and 0 < needed <= 1 + SLACK and not collection.uncertain_edge_count:
        log.warning(
            "The threshold is one graph or less, so every subgraph will be frequent. "
            "Raise it, or bound the search with --max-edges or --top."
        )
    objective = options.score and Objective(
        options.score, options.measure, options.phi, options.positive
    )
    [result] = search_for(collection, options, [objective] if objective else [], **means)
    if result.complete and not result.pattern_count:
        return replace(
            result, nearest_support=_nearest_support(collection, options, means.get("restore"))
        )
    return result


def search_for(
    collection: Collection,
    options: MiningOptions,
    objectives: Sequence[Objective],
    **means: Unpack[Means],
) -> list[MiningResult]:
    """The best `options.top` patterns under each objective, from one search."""
    if (options.via == "simple") != (means.get("restore") is not None):
        raise ValueError("via='simple' needs simplified graphs, and `restore`.")
    with ExitStack() as stack:
        with progress.track("Preparing"):
            run = _Run(
                Plan(Order(collection, options, objectives, means.get("list_graphs", True))),
                means,
                stack,
            )
        with _stopping(run.halt, options.time_limit):
            found = run.to_end()
    used = [replace(options, **asdict(objective)) for objective in run.plan.objectives] or [options]
    return [
        MiningResult(
            patterns=patterns,
            omitted=len(run.selection) - len(patterns) if options.top is None else 0,
            options=own,
            graph_count=len(collection),
            seconds=run.seconds,
            stopped=run.stopped,
        )
        for patterns, own in zip(found, used, strict=True)
    ]


class _Run:
    def __init__(self, plan: Plan, means: Means, stack: ExitStack) -> None:
        self.plan, self.halt = plan, Halt(plan.goals[0])
        self._ledger, self._sink = means.get("ledger") or MemoryLedger(), means.get("sink")
        self.stopped: StopReason | None = None
        self.seconds, self._task = 0.0, progress.Task("")
        room = room_for_search(plan.problem)
        self.selection = _selection(plan, means, room // 4)
        self._crew: Crew = (
            stack.enter_context(cluster(plan, self.halt, self._deliver))
            if (cluster := means.get("cluster"))
            else Team(
                plan, self.halt, self._deliver, room if means.get("keep") is not None else room // 2
            )
        )
        if room_for_search(plan.problem) < 0:
            self.halt(StopReason.MEMORY_LIMIT)
        self._bookmark, entries = self._ledger.open(plan.problem)
        for entry in entries:
            self._select(entry, entry.load())

    def to_end(self) -> list[Patterns]:
        top, earlier = self.plan.problem.options.top, self._bookmark
        started = time.monotonic() - (earlier.seconds if earlier else 0)
        with progress.track("Mining", unit="patterns") as self._task:
            for round, weight in list(enumerate(self.plan.thresholds()))[
                earlier.round if earlier else 0 :
            ]:
                goal = self.plan.goals[0]
                goal.least_weight = max(weight, self.selection.least_weight)
                resumes = earlier is not None and earlier.round == round
                self._crew.assign(
                    earlier.work if earlier and resumes else self.plan.engine.roots(weight)
                )
                work = self._work_through(round, started)
                self.selection.settle()
                if work or len(self.selection) == top or self.selection.limit_reached:
                    break
        self.seconds = time.monotonic() - started
        self.stopped = self.selection.limit_reached or (self.halt.reason if work else None)
        self._ledger.mark(Bookmark(round, work, self.seconds, is_final=not self.stopped))
        return self.selection.results(complete=not self.stopped)

    def _work_through(self, round: int, started: float) -> list[Subtrees]:
        """Returns the work that is left."""
        eager = self._sink is not None and self._sink.is_eager
        while True:
            self._crew.work_for(EAGER_SHIFT_SECONDS if eager else SHIFT_SECONDS)
            work = self._crew.open_work()
            if not work or self.halt.reason:
                return work
            self._ledger.mark(Bookmark(round, work, time.monotonic() - started, False))
            if eager:
                self.selection.release_before(work[0].position)

    def _deliver(self, position: Position, batch: Batch) -> None:
        self._select(Entry(position, self._ledger.put(position, batch)), batch)
        self._task.done = len(self.selection)

    def _select(self, entry: Entry, batch: Batch) -> None:
        self.selection.add(entry, batch)
        if self.selection.limit_reached:
            self.halt(self.selection.limit_reached)


def _selection(plan: Plan, means: Means, memory: int) -> Selection:
    options, none = plan.problem.options, plan.problem.no_batch(plan.judges)
    restore, sink = means.get("restore"), means.get("sink")
    none = restored(none, restore) if restore else none
    selection: Selection
    if options.top is None:
        selection = Everything(none, options.max_patterns, means.get("keep"), sink, memory)
    elif plan.classes is None:
        selection = BestBySupport(none, options, sink, plan.goals[0])
    else:
        selection = BestByScore(none, options, sink, plan.judges.objectives, plan.classes)
    return Restoring(selection, restore, options, memory) if restore else selection


@contextmanager
def _stopping(halt: Halt, time_limit: float | None) -> Iterator[None]:
    """The time limit and a first Ctrl-C halt the search. A second Ctrl-C interrupts as usual."""

    def on_interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        halt(StopReason.INTERRUPTED)

    with ExitStack() as stack:
        if time_limit is not None:
            timer = threading.Timer(
                min(time_limit, threading.TIMEOUT_MAX), halt, [StopReason.TIME_LIMIT]
            )
            stack.callback(timer.cancel)
            timer.start()
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, on_interrupt))
        yield


def _nearest_support(
    collection: Collection, options: MiningOptions, restore: Restore | None
) -> float | None:
    dropped: dict[str, Any] = dict.fromkeys(
        ["min_support", "min_count", "score", "phi", "permutations"]
    )
    seconds = min(NEAREST_MISS_SECONDS, options.time_limit or math.inf)
    changes: dict[str, Any] = {
        "top": 1,
        "time_limit": seconds,
        "closed": False,
        "maximal": False,
        "measure": "mean",
    }
    best_only = MiningOptions(**vars(options) | dropped | changes)
    [result] = search_for(collection, best_only, [], list_graphs=False, restore=restore)
    return float(result.patterns.supports.max(initial=0.0)) if result.complete else None
