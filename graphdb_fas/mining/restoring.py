"""For `--via simple`: simple patterns are selected as the multigraphs that they mean."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from graphdb_fas.mining.ledger import Entry
from graphdb_fas.mining.problem import Batch, Position
from graphdb_fas.mining.selection import Selection
from graphdb_fas.model.canonical import pattern_ids
from graphdb_fas.model.columns import Integers
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.patterns import Patterns, Shapes
from graphdb_fas.model.result import StopReason
from graphdb_fas.model.subpatterns import with_an_edge_removed
from graphdb_fas.model.substitutions import SLACK

Restore = Callable[[Shapes], tuple[Integers, Shapes]]
"""From simple patterns to the rows of the returnable ones, and those as multigraphs."""


def restored(batch: Batch, restore: Restore) -> Batch:
    rows, shapes = restore(batch.patterns.shapes)
    kept = batch.take(rows)
    return replace(
        kept, patterns=replace(kept.patterns, shapes=shapes, known_ids=pattern_ids(shapes))
    )


class Restoring(Selection):
    """Restores batches on their way to another selection.

    A multigraph pattern's larger neighbours are two simple edges away, where the kernel does not
    look. So for closed and maximal patterns it holds batches back, and compares them at the end.
    """

    def __init__(
        self, inner: Selection, restore: Restore, options: MiningOptions, memory: int
    ) -> None:
        self._inner, self._restore, self._options = inner, restore, options
        self._memory = memory
        self._best_larger: dict[bytes, float] = {}
        self._held: list[tuple[Position, Batch]] = []

    @property
    def limit_reached(self) -> StopReason | None:
        return StopReason.MEMORY_LIMIT if self._memory < 0 else self._inner.limit_reached

    def __len__(self) -> int:
        return len(self._inner) + sum(len(batch) for _, batch in self._held)

    def add(self, entry: Entry, batch: Batch) -> None:
        batch = restored(batch, self._restore)
        if self._options.closed or self._options.maximal:
            self._held.append((entry.position, batch))
            self._memory -= batch.nbytes
            for smaller, support in _smaller_patterns(batch.patterns):
                self._best_larger[smaller] = max(self._best_larger.get(smaller, 0.0), support)
        else:
            self._inner.add(
                entry._replace(load=lambda: restored(entry.load(), self._restore)), batch
            )

    def settle(self) -> None:
        held, self._held = self._held, []
        for position, batch in held:
            rivals = np.array(
                [self._best_larger.get(id.tobytes(), -1.0) for id in batch.patterns.ids]
            )
            enough = 0.0 if self._options.maximal else batch.patterns.supports - SLACK
            load = partial(batch.take, np.flatnonzero(rivals < enough))
            self._inner.add(Entry(position, load), load())
        self._inner.settle()

    def release_before(self, position: Position) -> None:
        self._inner.release_before(position)

    def results(self, complete: bool) -> list[Patterns]:
        return self._inner.results(complete)


def _smaller_patterns(patterns: Patterns) -> Iterator[tuple[bytes, float]]:
    """The id of each connected pattern with one edge fewer, and the larger one's support."""
    rows, smaller = with_an_edge_removed(patterns.shapes)
    return zip(map(bytes, pattern_ids(smaller)), patterns.supports[rows].tolist(), strict=True)
