"""A search on a Dask cluster. Dask schedules and retries; each task runs the local kernels.

A task works on some units for a short while. It returns what it found and what is left of them,
as smaller units. So a heavy subtree spreads by itself, and a task that is lost or run twice does
no harm: its result is taken once, whole.
"""

import logging
import time
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeVar

from graphdb_fas import extras, progress
from graphdb_fas.errors import FasdbError, OptionError
from graphdb_fas.long_runs.fingerprint import build
from graphdb_fas.long_runs.tasks import Outcome, Task, Unprepared, check_build, do_task
from graphdb_fas.mining.plan import Plan
from graphdb_fas.mining.problem import Subtrees
from graphdb_fas.mining.team import Deliver, Halt
from graphdb_fas.model.result import StopReason

if TYPE_CHECKING:
    from distributed import Client, Future

log = logging.getLogger(__name__)

SHORTEST_TASK_SECONDS, LONGEST_TASK_SECONDS = 0.05, 2.0
"""Each task must grow its parents' lists again, but early ones should soon bring better bars."""
LOOKS_PER_SECOND = 200
"""How often all tasks together may ask the scheduler whether a thread is idle."""
CONNECT_SECONDS = 10

Value = TypeVar("Value")
Item = TypeVar("Item")
Result = TypeVar("Result")


@contextmanager
def client_for(scheduler: "str | Client") -> Iterator["Client"]:
    """A client that is passed in stays open."""
    extras.require("distributed", extra="dask")
    from distributed import Client

    if isinstance(scheduler, str) and "@" in scheduler:  # Dask's messages would repeat it
        raise OptionError("A Dask address has no user or password. Write it as tcp://host:8786.")
    with ExitStack() as stack:
        if isinstance(scheduler, str):
            theirs = logging.getLogger("distributed.client")  # a lost scheduler is pages of it
            stack.callback(theirs.setLevel, theirs.level)
            theirs.setLevel(logging.CRITICAL)
            try:
                scheduler = stack.enter_context(
                    Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
                )
            except (OSError, ValueError) as error:
                raise FasdbError(
                    f"Cannot reach a Dask scheduler at {scheduler}: {str(error).splitlines()[0]}\n"
                    "Check the address, which looks like tcp://host:8786."
                ) from None
        assert isinstance(scheduler, Client)
        _check_workers(scheduler)
        yield scheduler


def _check_workers(client: "Client") -> None:
    def their_build() -> str:  # local, so that it is sent whole to workers that lack fasdb
        try:
            from graphdb_fas.long_runs.fingerprint import build
        except ImportError:
            return "none"
        return build()

    if not client.nthreads():
        with progress.track("Waiting for a Dask worker"):
            client.wait_for_workers(1)
    for address, theirs in client.run(their_build, on_error="ignore").items():
        check_build(address, theirs, build())


@contextmanager
def crew_on(client: "Client", plan: Plan, halt: Halt, deliver: Deliver) -> Iterator["ClusterCrew"]:
    crew = ClusterCrew(client, plan, halt, deliver)
    try:
        yield crew
    finally:
        crew.close()


class ClusterCrew:
    """A `Crew` of Dask workers. A task's units are neighbours, so they share parents' lists."""

    def __init__(self, client: "Client", plan: Plan, halt: Halt, deliver: Deliver) -> None:
        self._client, self._plan, self._halt, self._deliver = client, plan, halt, deliver
        self._name, self._build = _new_key("plan"), build()
        self._order = upload(client, plan.order)
        self._waiting: list[list[Subtrees]] = []
        self._running: dict[Future[Outcome | Unprepared], list[Subtrees]] = {}
        self._done: SimpleQueue[Future[Outcome | Unprepared]] = SimpleQueue()
        self._task_seconds: list[float] = []
        self._started, self._threads, self._is_idle = time.monotonic(), 1, False

    def assign(self, work: list[Subtrees]) -> None:
        self._waiting = [work] if work else []

    def open_work(self) -> list[Subtrees]:
        return sorted(
            chain(*self._waiting, *self._running.values()), key=lambda unit: unit.position
        )

    def work_for(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        with cluster_failures():
            had_workers, self._threads = self._threads > 0, sum(self._client.nthreads().values())
            if had_workers and not self._threads:
                log.warning("The Dask cluster has no worker left. The search waits for one.")
            while (
                (self._waiting or self._running)
                and time.monotonic() < until
                and not self._halt.reason
            ):
                self._submit()
                with suppress(Empty):
                    self._collect(self._done.get(timeout=0.1))

    def close(self) -> None:
        with suppress(FasdbError), cluster_failures():
            self._client.cancel([*self._running, self._order])
            self._say_if_idle(False)  # which frees the event
        log.debug("%d tasks", len(self._task_seconds), extra={"task_seconds": self._task_seconds})

    def _submit(self) -> None:
        """A task for each thread. Units grow larger along a list, so they are dealt in turn."""
        while self._waiting and len(self._waiting) + len(self._running) < self._threads:
            longest = max(self._waiting, key=len)
            if len(longest) == 1:
                break
            self._waiting.append(longest[1::2])
            del longest[1::2]
        self._say_if_idle(len(self._waiting) + len(self._running) < self._threads)
        while self._waiting:
            work = self._waiting.pop()
            self._start(work, self._client.submit(self._task(work), key=_new_key("search")))

    def _task(self, work: list[Subtrees]) -> Callable[..., Outcome | Unprepared]:
        """As a partial, so that Dask does not search the arguments for tasks."""
        so_far = time.monotonic() - self._started
        seconds = min(max(so_far / 4, SHORTEST_TASK_SECONDS), LONGEST_TASK_SECONDS)
        patience = max(self._threads / LOOKS_PER_SECOND, SHORTEST_TASK_SECONDS)
        bars = self._plan.goals.copy(), self._plan.judges.objectives.copy()
        return partial(do_task, Task(self._name, self._build, work, *bars, seconds, patience))

    def _start(self, work: list[Subtrees], future: "Future[Outcome | Unprepared]") -> None:
        self._running[future] = work
        future.add_done_callback(self._done.put)

    def _say_if_idle(self, is_idle: bool) -> None:
        """Running tasks look at this event, and return early to have their work divided."""
        from distributed import Event

        if is_idle != self._is_idle:
            event, self._is_idle = Event(self._name, self._client), is_idle
            (event.set if is_idle else event.clear)()  # type: ignore[no-untyped-call]

    def _collect(self, future: "Future[Outcome | Unprepared]") -> None:
        outcome = future.result()
        work = self._running.pop(future)
        if isinstance(outcome, Unprepared):
            # If every task depended on the collection, Dask would crowd them where it is.
            there = {"workers": [outcome.address], "allow_other_workers": True}
            key = _new_key("search")
            self._start(work, self._client.submit(self._task(work), self._order, key=key, **there))
            return
        self._waiting += [outcome.left] if outcome.left else []
        self._task_seconds.append(outcome.seconds)
        for position, columns in outcome.batches:
            self._deliver(position, self._plan.problem.batch_of(columns))
        if outcome.out_of_memory:
            self._halt(StopReason.MEMORY_LIMIT)


def map_on(
    scheduler: "str | Client",
    function: Callable[[Value, Item], Result],
    shared: Value,
    items: Iterable[Item],
) -> Iterator[Result]:
    """`function(shared, item)` for each item, in order, with `shared` sent to each worker once."""
    with client_for(scheduler) as client, cluster_failures():
        sent = upload(client, shared)
        futures = [
            client.submit(partial(_call, function, item, build()), sent, key=_new_key("fold"))
            for item in items
        ]
        try:
            yield from (future.result() for future in futures)
        finally:
            client.cancel([*futures, sent])


def _call(
    function: Callable[[Value, Item], Result], item: Item, ours: str, shared: Value
) -> Result:
    from distributed import get_worker

    check_build(get_worker().address, build(), ours)
    return function(shared, item)


def _new_key(kind: str) -> str:
    return f"fasdb-{kind}-{uuid.uuid4().hex}"


def upload(client: "Client", value: Value) -> "Future[Value]":
    """Each worker fetches it once. Unlike scattered data, a task's result outlives them all."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # that it is large
        future: Future[Value] = client.submit(partial(_same, value), key=_new_key("data"))
    return future


def _same(value: Value) -> Value:
    return value


@contextmanager
def cluster_failures() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        yield
    except (KilledWorker, CancelledError, ClosedClientError, OSError) as error:
        raise FasdbError(
            f"The Dask cluster failed ({type(error).__name__}). "
            "See its logs, and go on with --resume when it is back."
        ) from None
