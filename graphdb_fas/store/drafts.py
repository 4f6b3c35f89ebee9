"""A collection or run while it is written: nameless, leased, and then published in one step."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue
from typing import Any, NamedTuple

from graphdb_fas.errors import NameTakenError
from graphdb_fas.progress import Task
from graphdb_fas.store import catalog
from graphdb_fas.store.batches import THREADS, Item, in_threads
from graphdb_fas.store.gateway import Gateway, Run
from graphdb_fas.store.info import CollectionInfo, Kind
from graphdb_fas.store.leases import Lease, leased, new_id
from graphdb_fas.store.sweep import sweeping_after


class Batch(NamedTuple):
    query: str
    parameters: dict[str, Any]
    """All but `version`, which is the draft's."""
    progress: int


class Draft:
    def __init__(self, gateway: Gateway, version: str, leases: list[Lease]) -> None:
        self.version = version
        self._gateway = gateway
        self._leases = leases

    def write(
        self, batches_of: Callable[[Item], Iterable[Batch]], items: Iterable[Item], task: Task
    ) -> None:
        """Make and write the batches of some items, in threads and so in any order."""
        idle: SimpleQueue[Lease] = SimpleQueue()
        for lease in self._leases:
            idle.put(lease)
        abandoned = threading.Event()

        def write_item(item: Item) -> None:
            lease = idle.get()
            try:
                for batch in batches_of(item):
                    if abandoned.is_set():
                        return
                    lease.write(batch.query, batch.parameters | {"version": self.version})
                    task.advance(batch.progress)
            finally:
                idle.put(lease)

        in_threads(write_item, items, on_end=abandoned.set)

    def confirm(self, run: Run) -> None:
        """Fail if a sweep has taken the draft for abandoned."""
        for lease in self._leases:
            lease.renew(run)

    def publish(
        self, name: str, summary: dict[str, Any], *, replacing: catalog.Info | None
    ) -> catalog.Info:
        """Take the name, if it still means what it did when the writer began."""

        def transaction(run: Run) -> catalog.Info:
            self.confirm(run)
            current = catalog.find(run, name)
            if current is not None and current.version == self.version:
                return current  # the transaction was sent twice
            if (current and current.version) != (replacing and replacing.version):
                raise NameTakenError(
                    f"Another command {'wrote' if current else 'dropped'} {name!r} while this one "
                    "was writing it, so this one changed nothing. Try again, or use another name."
                )
            run("version_unname", names=[name])
            run("version_publish", version=self.version, name=name, summary=summary)
            return catalog.require(run, name)

        return catalog.change_names(self._gateway, transaction)


@contextmanager
def drafted(gateway: Gateway, kind: Kind, source: CollectionInfo | None = None) -> Iterator[Draft]:
    """A new draft. Afterwards it is swept if it was not published, or else what it replaced is."""
    catalog.prepare(gateway)
    version = new_id()

    def create(run: Run) -> None:
        if source is not None:
            catalog.require_version(run, source.name, source.version)
        run("version_create", version=version, kind=kind, source=source and source.version)
        for lease in leases:
            lease.take(run, version)

    with sweeping_after(gateway), ExitStack() as stack:
        leases = [stack.enter_context(leased(gateway)) for _ in range(THREADS)]
        catalog.locked(gateway, create)
        yield Draft(gateway, version, leases)
