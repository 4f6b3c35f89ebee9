"""Building text columns from many pieces of input."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np

from graphdb_fas.model.columns import Floats, Int32s, Integers, TextColumn


class TextCoder:
    """A text column that grows, and keeps each distinct text once."""

    def __init__(self) -> None:
        self._code_of: dict[str, int] = defaultdict(count().__next__)
        self._codes = array("i")

    def __len__(self) -> int:
        return len(self._codes)

    def extend(self, texts: Iterable[str]) -> None:
        self._codes.extend(map(self._code_of.__getitem__, texts))

    def codes_for(self, texts: Iterable[str]) -> Int32s:
        return np.fromiter(map(self._code_of.__getitem__, texts), np.int32)

    def extend_coded(self, codes: Int32s) -> None:
        self._codes.frombytes(codes.tobytes())

    def column(self) -> TextColumn:
        return TextColumn(np.frombuffer(self._codes, np.int32), list(self._code_of))


def compacted(codes: Integers, values: Sequence[str]) -> TextColumn:
    """A column with only those of the values that it uses."""
    new_codes: Integers
    if len(codes) < len(values) // 20:  # such as one short column of a wide table
        used, new_codes = np.unique(codes, return_inverse=True)
    else:
        is_used, rows = np.zeros(len(values), np.bool_), codes.astype(np.intp)
        is_used[rows] = True
        used, new_codes = np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[rows]
    return TextColumn(np.asarray(new_codes, np.int32), [values[code] for code in used.tolist()])


def number_column(numbers: Floats | Integers) -> TextColumn:
    distinct, codes = np.unique(numbers, return_inverse=True)
    return TextColumn(codes.astype(np.int32), list(map(repr, distinct.tolist())))


def mapped(column: TextColumn, change: Callable[[str], str]) -> TextColumn:
    """Each distinct text is changed once."""
    changed = TextColumn.of(map(change, column.values))
    return changed.take(column.codes)


def first_row_of(column: TextColumn, text: str) -> int | None:
    if text not in column.values:
        return None
    rows = np.flatnonzero(column.codes == column.values.index(text))
    return int(rows[0]) if len(rows) else None


def in_order_of_use(column: TextColumn) -> list[str]:
    codes, first_rows = np.unique(column.codes, return_index=True)
    return [column.values[code] for code in codes[np.argsort(first_rows)].tolist()]
