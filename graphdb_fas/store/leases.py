"""A claim on a version that lasts while its holder lives. The sweep spares what is claimed."""

import gc
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from graphdb_fas.errors import StoreError
from graphdb_fas.store.gateway import Gateway, Run

LEASE_SECONDS = 60.0
BEAT_SECONDS = 10.0
BATCHES_PER_CLEANUP = 25
"""The driver leaves each batch in a reference cycle: large, but too few objects to be noticed."""


def new_id() -> str:
    return secrets.token_hex(8)


class Lease:
    """One `FasLease`. A writer has one for each thread, which also counts that thread's batches."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._id = new_id()
        self._batches = 0

    def take(self, run: Run, version: str) -> None:
        """Needs the store's lock, so that no sweep is deciding about the version."""
        run("lease_take", lease=self._id, version=version, seconds=LEASE_SECONDS)

    def renew(self, run: Run) -> int:
        """Lock the lease for this transaction, and return the number of its last batch."""
        rows = run("lease_renew", lease=self._id, seconds=LEASE_SECONDS)
        if not rows or rows[0]["batch"] is None:
            raise StoreError(
                f"This command was silent for over {LEASE_SECONDS:g} s, so another took it for "
                "dead and removed its unfinished work. Nothing has changed. Run it again."
            )
        return int(rows[0]["batch"])

    def write(self, query: str, parameters: dict[str, Any]) -> None:
        """Write a batch exactly once, however often it is sent."""
        self._batches += 1

        def transaction(run: Run) -> None:
            if self.renew(run) < self._batches:
                run("lease_count_batch", lease=self._id, batch=self._batches)
                run(query, **parameters)

        self._gateway.write(transaction)
        if self._batches % BATCHES_PER_CLEANUP == 0:
            gc.collect()

    def release(self, run: Run) -> None:
        run("lease_release", lease=self._id)


@contextmanager
def leased(gateway: Gateway) -> Iterator[Lease]:
    """A lease to take. A thread renews it, and it is released when the context ends."""
    lease, ended = Lease(gateway), threading.Event()

    def attempt(work: Callable[[Run], object]) -> None:
        # A missed beat is made up by the next, and a lease that is not released runs out.
        with suppress(StoreError):
            gateway.write(work)

    def beat() -> None:
        while not ended.wait(BEAT_SECONDS):
            attempt(lease.renew)

    heart = threading.Thread(target=beat, name="fasdb-heartbeat", daemon=True)
    heart.start()
    try:
        yield lease
    finally:
        ended.set()
        heart.join()
        attempt(lease.release)
