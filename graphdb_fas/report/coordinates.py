"""Where vertices lie: by a table of labels, or by their own x, y and z."""

import json
import logging
from collections.abc import Collection as Labels
from functools import lru_cache
from pathlib import Path

from graphdb_fas.errors import DataError
from graphdb_fas.formats.cells import parse_number
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.roles import Role
from graphdb_fas.formats.table import Table
from graphdb_fas.report.contents import Position

_AXES = Role("x", required=True), Role("y", required=True), Role("z")
_FARTHEST = 1e100


def coordinate_table(path: str | Path) -> Table:
    try:
        return Table.read(Path(path), _AXES)
    except DataError as error:
        raise DataError(
            f"--coordinates takes a table with a header such as label,x,y.\n{error}"
        ) from None


def read_coordinates(path: str | Path, labels: Labels[str]) -> dict[str, Position]:
    """Read x, y and perhaps z. The column that has most of `labels` names the rows."""
    table, wanted = coordinate_table(path), set(labels)
    columns = sorted(table.others.values(), key=lambda column: -len(wanted & {*column.values}))
    if not columns or (wanted and wanted.isdisjoint(columns[0].values)):
        raise DataError(
            f"{path} has no column with the vertices' labels, such as "
            f"{excerpt(min(wanted, default=''))}. Add one beside x and y."
        )
    axes = [table.sheet.numbers(table[axis], axis.name).tolist() for axis in _AXES if axis in table]
    positions: dict[str, Position] = {}
    for row, (label, *position) in enumerate(zip(columns[0].tolist(), *axes, strict=True)):
        if max(map(abs, position)) >= _FARTHEST:
            raise DataError(f"{table.sheet.where(row)}: a coordinate is too large. Scale them all.")
        if positions.setdefault(label, tuple(position)) != tuple(position):
            raise DataError(
                f"{table.sheet.where(row)}: {excerpt(label)} has another place above. Keep one."
            )
    if unplaced := sorted(wanted - positions.keys()):
        logging.getLogger(__name__).warning(
            f"{path} has no place for {excerpt(unplaced)}. Their patterns are not drawn in place."
        )
    return positions


@lru_cache(maxsize=4096)
def own_position(properties: str) -> Position | None:
    values = json.loads(properties)
    x, y, z = (_coordinate(values.get(axis)) for axis in "xyz")
    if x is None or y is None:
        return None
    return (x, y) if z is None else (x, y, z)


def _coordinate(value: object) -> float | None:
    """A table's column stays text if it has a cell such as 1.50, so text counts too."""
    number = parse_number(str(value))
    return number if number is not None and abs(number) < _FARTHEST else None
