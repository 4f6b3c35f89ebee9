"""Splitting the body of a delimited file into cells, and noting the line of each row."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from graphdb_fas.errors import DataError
from graphdb_fas.formats.inputs import Block, count_line_ends
from graphdb_fas.formats.texts import TextCoder
from graphdb_fas.model.columns import Int64s, TextColumn, offsets_of

if TYPE_CHECKING:
    from _csv import Reader

ARROW_MINIMUM = 200_000
"""The characters in a block below which importing Arrow costs more than it saves."""

CELLS_PER_ROW = 4
"""So many cells count as one vertex or edge in the size of a part."""

_BATCH_ROWS = 500


class Cells(NamedTuple):
    texts: TextColumn
    """All cells, row after row."""
    offsets: Int64s
    lines: Int64s


def csv_rows(lines: Iterable[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def lines_of(text: str) -> Iterator[str]:
    return io.StringIO(text, newline="")


def split_cells(path: Path, blocks: Iterator[Block], separator: str, size: int) -> Iterator[Cells]:
    """At least one piece, of about `size` rows of usual width."""
    splitter = _Splitter(path, separator)
    for _ in splitter.add(blocks):
        if len(splitter.texts) >= CELLS_PER_ROW * size:
            yield splitter.take()
    yield splitter.take()


class _Splitter:
    def __init__(self, path: Path, separator: str) -> None:
        self.path = path
        self.separator = separator
        self._start_piece()

    def _start_piece(self) -> None:
        self.texts = TextCoder()
        self.widths = [np.empty(0, np.int64)]
        self.lines = [np.empty(0, np.int64)]

    def take(self) -> Cells:
        offsets = offsets_of(np.concatenate(self.widths))
        cells = Cells(self.texts.column(), offsets, np.concatenate(self.lines))
        self._start_piece()
        return cells

    def add(self, blocks: Iterator[Block]) -> Iterator[None]:
        """Pauses after some whole rows.

        Arrow is three times as fast on regular rows. `csv` knows quotes, and the line of a fault.
        """
        for block in blocks:
            if '"' in block.text:  # a quoted cell may go on in the next block
                texts = chain([block.text], (later.text for later in blocks))
                yield from self._add_any(block.line, texts)
            elif len(block.text) >= ARROW_MINIMUM and self._add_regular(block):
                yield
            else:
                yield from self._add_any(block.line, [block.text])

    def _add_any(self, first_line: int, texts: Iterable[str]) -> Iterator[None]:
        reader = csv_rows(chain.from_iterable(map(lines_of, texts)), self.separator)
        while True:
            line = first_line + reader.line_num
            rows: list[list[str]] = []
            try:
                rows.extend(islice(reader, _BATCH_ROWS))
            except csv.Error as error:
                raise DataError(
                    f"{self.path}, line {line + sum(map(_height, rows))}: a quote is out of place "
                    f"or never closed, or a cell is too long ({error}). "
                    'Put a cell with " in quotes, and write that " twice.'
                ) from None
            if not rows:
                return
            one_line_each = first_line + reader.line_num - line == len(rows)
            heights = [1] * len(rows) if one_line_each else list(map(_height, rows))
            self.lines.append(line + offsets_of(heights)[:-1])
            self.widths.append(np.fromiter(map(len, rows), np.int64))
            self.texts.extend(chain.from_iterable(rows))
            yield

    def _add_regular(self, block: Block) -> bool:
        """Add a block without quotes, unless its rows differ in width."""
        import pyarrow
        import pyarrow.csv

        # Arrow drops a byte order mark at the start of any block, so it gets one to drop.
        data = block.text.encode("utf-8-sig")
        width = next(lines_of(block.text)).count(self.separator) + 1
        names = [str(place) for place in range(width)]
        coded = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
        try:
            table = pyarrow.csv.read_csv(
                io.BytesIO(data),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=len(data), column_names=names
                ),
                pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, coded)),
            )
        except pyarrow.ArrowInvalid:
            return False
        columns: list[Any] = [column.combine_chunks() for column in table.columns]
        codes = [
            self.texts.codes_for(column.dictionary.to_pylist())[column.indices.to_numpy()]
            for column in columns
        ]
        self.texts.extend_coded(np.stack(codes, axis=1))
        self.widths.append(np.full(len(table), width))
        self.lines.append(block.line + np.arange(len(table)))
        return True


def _height(row: list[str]) -> int:
    return 1 + sum(map(count_line_ends, row))
