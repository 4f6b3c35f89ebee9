"""The two shapes that all tables are made of: coded text, and rows of varying length."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, repeat
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Booleans = NDArray[np.bool_]
Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Rows = Integers | slice


@dataclass(frozen=True, eq=False)
class TextColumn:
    """Row i is `values[codes[i]]`. Values are distinct, in any order, and some may be unused."""

    codes: Int32s
    values: Sequence[str]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        code_of: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(code_of.__getitem__, texts), np.int32)
        return cls(codes, list(code_of))

    @classmethod
    def filled(cls, text: str, length: int) -> Self:
        return cls(np.zeros(length, np.int32), [text])

    @classmethod
    def concatenate(cls, columns: Sequence["TextColumn"]) -> Self:
        if all(column.values is columns[0].values for column in columns):
            return cls(np.concatenate([column.codes for column in columns]), columns[0].values)
        values = list(dict.fromkeys(chain.from_iterable(column.values for column in columns)))
        code_of = {text: code for code, text in enumerate(values)}
        return cls(np.concatenate([column.recoded(code_of) for column in columns]), values)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TextColumn) and self.tolist() == other.tolist()

    def take(self, rows: Rows) -> "TextColumn":
        return TextColumn(self.codes[rows], self.values)

    def tolist(self, rows: Rows = slice(None)) -> list[Any]:
        """The texts of some rows, nested as `rows` is."""
        texts: list[Any] = self._value_array[self.codes[rows]].tolist()
        return texts

    def recoded(self, code_of: dict[str, int]) -> Int32s:
        """Each row's code in another dictionary, or -1 where that lacks its text."""
        new_codes = np.fromiter(map(code_of.get, self.values, repeat(-1)), np.int32)
        return new_codes.take(self.codes)

    def used_values(self) -> list[str]:
        uses = np.bincount(self.codes, minlength=len(self.values))
        return [self.values[code] for code in np.flatnonzero(uses).tolist()]

    @cached_property
    def _value_array(self) -> NDArray[np.object_]:
        return np.array(self.values, dtype=object)


def offsets_of(lengths: Integers | Sequence[int]) -> Int64s:
    """Where each run of the given lengths starts in a flat array, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners_of(offsets: Int64s) -> Int32s:
    """For each item of a flat array, the run that it belongs to."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def span(offsets: Int64s, run: int) -> slice:
    return slice(int(offsets[run]), int(offsets[run + 1]))


def select_runs(offsets: Int64s, runs: Rows) -> tuple[Int64s, Rows]:
    """As `take_runs`, but neighbours given as a slice yield a slice, which copies nothing."""
    if not isinstance(runs, slice):
        return take_runs(offsets, runs)
    bounds = offsets[runs.start : runs.stop + 1]
    return bounds - bounds[0], slice(bounds[0], bounds[-1])


def take_runs(offsets: Int64s, runs: Integers) -> tuple[Int64s, Int64s]:
    """The offsets of some runs laid end to end, and the rows that their items come from."""
    lengths = offsets[runs + 1] - offsets[runs]
    taken = offsets_of(lengths)
    return taken, np.repeat(offsets[runs] - taken[:-1], lengths) + np.arange(taken[-1])


def concatenate_offsets(parts: Iterable[Int64s]) -> Int64s:
    return offsets_of(np.concatenate([np.diff(offsets) for offsets in parts]))
