"""Which graphs a set of tables holds, and whether they are directed."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from graphdb_fas.errors import DataError
from graphdb_fas.formats import roles
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.long_table import LongTable
from graphdb_fas.formats.table import Table
from graphdb_fas.formats.texts import first_row_of, in_order_of_use
from graphdb_fas.model.assembly import GraphRows
from graphdb_fas.model.collection import NO_PROPERTIES
from graphdb_fas.model.columns import TextColumn

logger = logging.getLogger(__name__)

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_is_stray_name = re.compile("(grand )?totals?:?|sum:?|-{1,3}", re.IGNORECASE).fullmatch


def graph_rows(
    graphs: Table | None, users: Mapping[str, LongTable], row_counts: Mapping[str, Counter[str]]
) -> GraphRows:
    """The graphs that are listed, then any others in the order of their first mention."""
    used: Counter[str] = Counter()
    for key, table in users.items():
        table.sample.filled(roles.GRAPH)
        used.update(row_counts[key])
    if graphs is None:
        _refuse_stray_rows(used, used, users.values())
        return GraphRows(where=str, names=list(used))
    listed = graphs.filled(roles.GRAPH_NAME).tolist()
    known = set(listed)
    unlisted = [name for name in used if name not in known]
    _refuse_stray_rows(unlisted, used, users.values())
    empty = [name for name in listed if name not in used]
    for names, remark in (unlisted, "are not listed here"), (empty, "have no vertices"):
        if names:
            logger.warning(
                f"{graphs.sheet.path}: {len(names):,} of {len(listed) + len(unlisted):,} graphs "
                f"{remark}, such as {excerpt(names[0])}. They count all the same."
            )
    properties = graphs.properties()
    if properties is not None:
        properties = TextColumn.of(properties.tolist() + [NO_PROPERTIES] * len(unlisted))
    return GraphRows(
        where=graphs.sheet.where,
        names=listed + unlisted,
        classes=[text or None for text in graphs[roles.CLASS].tolist() + [""] * len(unlisted)],
        properties=properties,
    )


def _refuse_stray_rows(
    names: Iterable[str], row_counts: Counter[str], tables: Iterable[LongTable]
) -> None:
    """A row of totals or units would otherwise become a graph, and lower every support."""
    for name in (name for name in names if row_counts[name] == 1 and _is_stray_name(name)):
        for piece in (piece for table in tables for piece in table):
            if (row := first_row_of(piece[roles.GRAPH], name)) is not None:
                raise DataError(
                    f"{piece.sheet.where(row)}: {name!r} looks like a row of totals or units. "
                    "Remove the row, or give this graph another name."
                )


def stated_direction(tables: Iterable[Table]) -> bool | None:
    stated = None
    for table in tables:
        column = table[roles.DIRECTED]
        for text in filter(None, in_order_of_use(column) if roles.DIRECTED in table else ()):
            truth = _TRUTH.get(text.lower())
            if truth is None or stated not in (None, truth):
                raise DataError(
                    f"{table.sheet.where(first_row_of(column, text) or 0)}: 'directed' is "
                    f"{excerpt(text)}. Make it true for all graphs, or false for all."
                )
            stated = truth
    return stated
