"""A table that need not fit in memory: it comes in pieces, and its rows may be in any order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from graphdb_fas.formats import roles
from graphdb_fas.formats.cells import kind_of
from graphdb_fas.formats.delimited import CELLS_PER_ROW
from graphdb_fas.formats.sheet import Sheet
from graphdb_fas.formats.table import Chosen, Table
from graphdb_fas.formats.texts import in_order_of_use
from graphdb_fas.model.columns import Int64s
from graphdb_fas.parts import Spool, cut


@dataclass(frozen=True)
class LongTable:
    sample: Table
    """Has each column's first cell of each kind, and so tells how whole columns are read."""
    sheets: Sequence[Sheet]

    @classmethod
    def of(
        cls, sheets: Sequence[Sheet], known: Sequence[roles.Role], chosen: Chosen | None = None
    ) -> Self:
        return cls(Table.of(_sample(sheets).trimmed(), known, chosen), sheets)

    def __iter__(self) -> Iterator[Table]:
        return map(self.sample.over, self.sheets)

    def without(self, lines: Sequence[int]) -> "LongTable":
        dropped = np.array(lines, np.int64)
        sheets = Spool(
            sheet.take(np.flatnonzero(~np.isin(sheet.lines, dropped))) for sheet in self.sheets
        )
        return LongTable(self.sample.over(_sample(sheets)), sheets)

    def row_counts(self) -> Counter[str]:
        """Of each graph, in the order of first mention."""
        counts: Counter[str] = Counter()
        for table in self:
            graphs = table[roles.GRAPH]
            uses = dict(zip(graphs.values, np.bincount(graphs.codes).tolist(), strict=False))
            counts.update({name: uses[name] for name in in_order_of_use(graphs)})
        return counts


def by_graph(
    tables: Mapping[str, LongTable],
    row_counts: Mapping[str, Counter[str]],
    names: Sequence[str],
    size: int,
) -> Iterator[tuple[slice, dict[str, Table]]]:
    """Runs of the named graphs, each with all its rows of each table."""
    cells = np.full(len(names), CELLS_PER_ROW)
    for key, table in tables.items():
        rows: Int64s = np.fromiter(map(row_counts[key].__getitem__, names), np.int64)
        cells += rows * len(table.sample.sheet.names)
    runs = cut(cells, CELLS_PER_ROW * size)
    sheets = {
        key: regrouped(table.sheets, table.sample.names[roles.GRAPH], names, runs)
        for key, table in tables.items()
    }
    for run in runs:
        yield run, {key: table.sample.over(next(sheets[key])) for key, table in tables.items()}


def regrouped(
    sheets: Sequence[Sheet], column: str, names: Sequence[str], runs: Sequence[slice]
) -> Iterator[Sheet]:
    """For each run of the names, the rows that have one of them in the column, in their order."""
    if len(runs) == 1:
        yield Sheet.concatenate(list(sheets))
        return
    run_of = {name: number for number, run in enumerate(runs) for name in names[run]}
    pieces = Spool([sheets[0].take(np.arange(0))])
    places = [[0] for _ in runs]  # a run without rows still has the columns
    for sheet in filter(len, sheets):
        numbers = sheet[column].recoded(run_of)
        order = np.argsort(numbers, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
            places[numbers[rows[0]]].append(len(pieces))
            pieces.append(sheet.take(rows))
    for held in places:
        yield Sheet.concatenate([pieces[place] for place in held])


def _sample(sheets: Iterable[Sheet]) -> Sheet:
    """The last piece stays whole, so a table of one piece is its own sample."""
    sheets = iter(sheets)
    sample = next(sheets)
    for sheet in sheets:
        sample = Sheet.concatenate([sample.take(_first_rows_of_kinds(sample)), sheet])
    return sample


def _first_rows_of_kinds(sheet: Sheet) -> Int64s:
    rows = [np.arange(0)]
    for column in sheet.columns:
        numbers: dict[object, int] = {}
        kinds = [numbers.setdefault(kind_of(text), len(numbers)) for text in column.values]
        rows.append(np.unique(np.array(kinds, np.int16)[column.codes], return_index=True)[1])
    return np.unique(np.concatenate(rows))
