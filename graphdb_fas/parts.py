"""A collection as parts: `Collection`s of whole graphs, of which few are in memory at once.

Parts wait in a `Spool`, so what depends on all graphs is settled in one pass and applied in the
next, and the source is still read only once. A collection in memory is the case of one part.
"""

import pickle
import tempfile
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import IO, Any, TypeVar

import numpy as np

from graphdb_fas.errors import FasdbError
from graphdb_fas.folders import close_quietly
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Integers, offsets_of

PART_SIZE = 200_000
"""Graphs, vertices and edges. A part ends with the graph that reaches this many, or near it."""
WHOLE = 1 << 50
"""A size that no part reaches."""

Parts = Sequence[Collection]
Item = TypeVar("Item")


class Spool(Sequence[Item]):
    """A list that keeps all but its last item in a temporary file.

    The file has no name, so nobody else writes to it, and even a kill leaves nothing behind.
    """

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._file: IO[bytes] | None = None
        self._offsets = array("q", [0])
        self._last: list[Item] = []
        for item in items:
            self.append(item)

    def append(self, item: Item) -> None:
        if self._last:
            self._put_away(self._last[0])
        self._last = [item]

    def __len__(self) -> int:
        return len(self._offsets) - 1 + len(self._last)

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]
        if self._file is None or place == len(self) - 1:
            return self._last[0]
        self._file.seek(self._offsets[place])
        return pickle.load(self._file)

    def _put_away(self, item: Item) -> None:
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, close_quietly, self._file)
            self._file.seek(self._offsets[-1])
            pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        except OSError as error:
            raise FasdbError(
                f"Cannot keep the graphs in a temporary file: {error.strerror}. "
                "Make room, or set TMPDIR to another folder."
            ) from None
        self._offsets.append(self._file.tell())


def as_parts(graphs: Collection | Parts) -> Parts:
    return [graphs] if isinstance(graphs, Collection) else graphs


def batched(
    items: Iterable[Item], size_of: Callable[[Item], int], size: int
) -> Iterator[Iterator[Item]]:
    """Runs of items that each reach `size`, but for the last. Finish one before taking the next."""
    items = iter(items)

    def batch(first: Item) -> Iterator[Item]:
        total = 0
        for item in chain([first], items):
            yield item
            if (total := total + size_of(item)) >= size:
                return

    return map(batch, items)


def cut(sizes: Integers, size: int) -> list[slice]:
    """Runs of items of known sizes. Without its last item, each has less than `size`."""
    starts = np.flatnonzero(np.diff(offsets_of(sizes)[:-1] // size, prepend=-1))
    return [slice(start, stop) for start, stop in pairwise([*starts.tolist(), len(sizes)])]
