"""What runs on a Dask worker."""

import threading
import time
from collections import deque
from typing import NamedTuple

from graphdb_fas.errors import FasdbError
from graphdb_fas.long_runs.fingerprint import build
from graphdb_fas.mining.memory import room_for_search
from graphdb_fas.mining.plan import Order, Plan
from graphdb_fas.mining.problem import Columns, NoRoomError, Position, Subtrees, Worker
from graphdb_fas.mining.records import Records

PLANS_KEPT = 2
"""A worker process remembers this many searches, so that each is prepared only once."""


class Task(NamedTuple):
    search: str
    build: str
    work: list[Subtrees]
    goals: Records
    objectives: Records
    """With `goals`: the bars as they stood when the task was sent."""
    seconds: float
    patience: float
    """The seconds between two looks at whether another thread is idle."""


class Outcome(NamedTuple):
    batches: list[tuple[Position, Columns]]
    left: list[Subtrees]
    out_of_memory: bool
    seconds: float


class Unprepared(NamedTuple):
    """This worker has not got the collection."""

    address: str


class _Prepared:
    """A search in this process. Each of Dask's threads has a worker, with bars of its own."""

    def __init__(self, task: Task, order: Order) -> None:
        from distributed import get_worker

        host = get_worker()
        check_build(host.address, build(), task.build)  # it may have joined late
        self.search, self._plan, self._own = task.search, Plan(order), threading.local()
        room = room_for_search(self._plan.problem, host.memory_manager.memory_limit)
        self._memory = room // host.state.nthreads

    def worker_for(self, task: Task) -> Worker:
        if not hasattr(self._own, "worker"):
            self._own.goals, self._own.objectives = task.goals.copy(), task.objectives.copy()
            judges = self._plan.judges._replace(objectives=self._own.objectives)
            self._own.worker = self._plan.engine.worker(judges, self._own.goals, self._memory)
        self._own.goals[:], self._own.objectives[:] = task.goals, task.objectives
        worker: Worker = self._own.worker
        return worker


class _Shift:
    """A task's time. It ends early if the client has set the event that is named as the search."""

    def __init__(self, task: Task) -> None:
        self.started, self._task = time.monotonic(), task
        self._end, self._next_look = self.started + task.seconds, self.started + task.patience

    def is_over(self) -> bool:
        from distributed import Event

        now = time.monotonic()
        if self._next_look <= now < self._end:
            self._next_look = now + self._task.patience
            if Event(self._task.search).is_set():
                self._end = now
        return now >= self._end


_prepared: deque[_Prepared] = deque(maxlen=PLANS_KEPT)
_preparing = threading.Lock()


def do_task(task: Task, order: Order | None = None) -> Outcome | Unprepared:
    from distributed import get_worker

    with _preparing:
        prepared = next((each for each in _prepared if each.search == task.search), None)
        if prepared is None:
            if order is None:
                return Unprepared(get_worker().address)
            _prepared.append(prepared := _Prepared(task, order))
    worker, shift = prepared.worker_for(task), _Shift(task)
    batches, left, out_of_memory = [], deque(task.work), False
    while left and not shift.is_over() and not out_of_memory:
        work, more = left.popleft(), True
        try:
            worker.take_up(work)
            while more:
                more = worker.advance() and not shift.is_over()
                if batch := worker.harvest():
                    batches.append((work.position, batch.packed()))
        except NoRoomError:
            out_of_memory = True
        halves = [shared] if (shared := worker.share()) else []
        left.extendleft(
            sorted(worker.put_back() + halves, key=lambda unit: unit.position, reverse=True)
        )
    return Outcome(batches, list(left), out_of_memory, time.monotonic() - shift.started)


def check_build(address: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise FasdbError(
            f"The Dask worker {address} has fasdb {theirs}, and this is {ours}. "
            "Install the same version on every worker."
        )
