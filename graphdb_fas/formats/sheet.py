"""A table as people save it: any usual separator, with titles, empty rows and empty columns."""

import csv
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphdb_fas.errors import DataError
from graphdb_fas.formats.cells import (
    from_cell,
    may_have_thousands_comma,
    parse_number,
    proves_decimal_comma,
)
from graphdb_fas.formats.delimited import Cells, csv_rows, lines_of, split_cells
from graphdb_fas.formats.inputs import Block, excerpt, open_blocks
from graphdb_fas.formats.registry import PARQUET, WORKBOOKS, has_ending
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.formats.texts import compacted, first_row_of, in_order_of_use
from graphdb_fas.model.columns import Floats, Int64s, Integers, TextColumn, offsets_of
from graphdb_fas.parts import WHOLE, Spool

logger = logging.getLogger(__name__)

HEADER_SEARCH_LINES = 50
COLUMN_LIMIT = 20_000

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=([!#-/:-@^|~])', re.IGNORECASE)

HeaderScore = Callable[[list[str], list[str]], int]
"""How much a row looks like the header, given the row below it."""


@dataclass(frozen=True)
class Sheet:
    path: Path
    separator: str
    header_line: int
    names: list[str]
    """Some may be empty."""
    columns: list[TextColumn]
    lines: Int64s
    unit: str = "line"
    """What `lines` counts, such as "sheet 'edges', row"."""

    @property
    def source(self) -> str:
        return f"{self.path}, {self.unit}"

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, name: str) -> TextColumn:
        return self.columns[self.names.index(name)]

    @staticmethod
    def concatenate(sheets: Sequence["Sheet"]) -> "Sheet":
        """Pieces of one table."""
        if len(sheets) == 1:
            return sheets[0]
        columns = map(TextColumn.concatenate, zip(*(x.columns for x in sheets), strict=True))
        lines = np.concatenate([sheet.lines for sheet in sheets])
        return replace(sheets[0], columns=list(columns), lines=lines)

    def take(self, rows: Integers) -> "Sheet":
        columns = [compacted(column.codes[rows], column.values) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows])

    def trimmed(self) -> "Sheet":
        """Without the columns that have neither a name nor a value."""
        named = zip(self.names, self.columns, strict=True)
        kept = [(name, column) for name, column in named if name or any(column.values)]
        return replace(self, names=[x for x, _ in kept], columns=[x for _, x in kept])

    def where(self, row: int) -> str:
        return f"{self.source} {self.lines[row]}"

    def header_error(self, fault: str) -> DataError:
        place = f"{self.source} {self.header_line}" if self.header_line else self.path
        return DataError(f"{place}: {fault}")

    def numbers(self, column: TextColumn, meaning: str, if_empty: float | None = None) -> Floats:
        """Cells that have to be numbers. `column` may hold several cells for each row."""

        def fail(text: str, fault: str) -> DataError:
            row = (first_row_of(column, text) or 0) * len(self) // len(column)
            return DataError(f"{self.where(row)}: the {meaning} {excerpt(text)} {fault}")

        numbers = {text: parse_number(text) if text else if_empty for text in column.values}
        if None in numbers.values():
            text = next(text for text in in_order_of_use(column) if numbers[text] is None)
            raise fail(text, "is not a number. Write one such as 0.25.")
        with_comma = [text for text in column.values if "," in text and text != "1,000"]
        if with_comma and any("." in text for text in column.values):
            raise fail(with_comma[0], "has a comma where others have a point. Use one of the two.")
        if not proves_decimal_comma(with_comma):
            for text in filter(may_have_thousands_comma, with_comma):
                raise fail(text, "may have a decimal comma or a thousands comma. Use a point.")
        if (row := first_row_of(column, "")) is not None:
            place = self.where(row * len(self) // len(column))
            logger.warning(f"{place}: here and below, an empty {meaning} counts as {if_empty:g}.")
        return np.array(list(numbers.values()), np.float64)[column.codes]


class Header(NamedTuple):
    separator: str
    names: list[str]
    first_line: int
    next_line: int


def read_sheet(path: Path, score: HeaderScore, bad: BadRecords | None = None) -> Sheet:
    """A table in any form. `bad` gets the rows that have too few or too many cells."""
    return Sheet.concatenate(list(read_sheets(path, score, bad, WHOLE))).trimmed()


def read_sheets(
    path: Path, score: HeaderScore, bad: BadRecords | None, size: int
) -> Sequence[Sheet]:
    """The same in at least one piece, of about `size` rows of usual width."""
    if has_ending(path, WORKBOOKS):
        from graphdb_fas.formats.binary.workbook import Workbook

        return [Workbook(path).best_sheet(score)]
    if has_ending(path, PARQUET):
        from graphdb_fas.formats.binary.parquet import read_parquet

        return read_parquet(path, size)
    with open_blocks(path, keep_line_ends=True) as blocks:
        text = next(blocks, Block(1, "")).text
        top = list(islice(lines_of(text), HEADER_SEARCH_LINES))
        header = _find_header(path, top, score)
        body = Block(header.next_line, text[sum(map(len, top[: header.next_line - 1])) :])
        pieces = split_cells(path, chain([body], blocks), header.separator, size)
        return Spool(sheet_of(path, header, cells, bad) for cells in pieces)


def _find_header(path: Path, top: list[str], score: HeaderScore) -> Header:
    declared = _SEPARATOR_LINE.match(top[0]) if top else None
    candidates = [
        (score(row.names, below.names if below else []), len(row.names) > 1, row)
        for separator in (declared[1] if declared else _SEPARATORS)
        for row, below in pairwise([*_rows_from_each_line(path, top, separator), None])
        if row and not (declared and row.first_line == 1)
    ]
    if not candidates:
        raise DataError(
            f"{path} is empty, or its first {HEADER_SEARCH_LINES} lines hold no row of a table. "
            "Start it with the names of its columns."
        )
    header = max(candidates, key=lambda candidate: candidate[:2])[2]
    if header.first_line > 1:
        logger.info(f"{path}: taking line {header.first_line} as the header.")
    return header


def _rows_from_each_line(path: Path, top: list[str], separator: str) -> Iterator[Header]:
    """Each line starts afresh, so that a stray quote in a title hides nothing below it."""
    for start in range(len(top)):
        reader = csv_rows(top[start:], separator)
        try:
            cells = next(reader)
        except csv.Error:
            continue
        if len(cells) > COLUMN_LIMIT:
            raise DataError(
                f"{path}, line {start + 1}: a table has at most {COLUMN_LIMIT:,} columns. "
                "Remove some."
            )
        names = list(map(from_cell, cells))
        while names and not names[-1]:
            names.pop()
        if names:
            yield Header(separator, names, start + 1, start + 1 + reader.line_num)


def sheet_of(
    path: Path, header: Header, cells: Cells, bad: BadRecords | None = None, unit: str = "line"
) -> Sheet:
    width = len(header.names)
    cleaned = TextColumn.of(chain([""], map(from_cell, cells.texts.values)))
    codes = cleaned.codes[1:][cells.texts.codes]
    filled_before = offsets_of(codes != 0)
    rows = np.flatnonzero(np.diff(filled_before[cells.offsets]))
    starts, ends, lines = cells.offsets[rows], cells.offsets[rows + 1], cells.lines[rows]
    overflows = filled_before[ends] > filled_before[np.minimum(starts + width, ends)]
    is_ragged = (ends - starts < width) | overflows
    for row in np.flatnonzero(is_ragged).tolist():
        found = [cleaned.values[code] for code in codes[starts[row] : ends[row]][:20].tolist()]
        advice = "Add the missing ones, even if empty, or remove the row."
        if overflows[row]:
            advice = f"Name every column, and put a cell with {header.separator!r} in quotes."
        fault = (
            f"{path}, {unit} {lines[row]}: the header in line {header.first_line} has {width} "
            f"cells, but the row {excerpt(found)} has {ends[row] - starts[row]}. {advice}"
        )
        if bad is None:
            raise DataError(fault)
        bad.add(fault)
    starts, lines = starts[~is_ragged], lines[~is_ragged]
    columns = [compacted(codes[starts + place], cleaned.values) for place in range(width)]
    sheet = Sheet(path, header.separator, header.first_line, header.names, columns, lines, unit)
    _refuse_second_header(sheet)
    return sheet


def _refuse_second_header(sheet: Sheet) -> None:
    repeats = np.ones(len(sheet), np.bool_)
    for name, column in zip(sheet.names, sheet.columns, strict=True):
        if name not in column.values:
            return
        repeats &= column.codes == column.values.index(name)
    for row in np.flatnonzero(repeats)[:1].tolist():
        raise DataError(f"{sheet.where(row)}: the header is repeated. Remove this line.")
