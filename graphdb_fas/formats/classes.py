"""A table that gives graphs their classes."""

import logging
from dataclasses import replace
from pathlib import Path

from graphdb_fas.errors import DataError
from graphdb_fas.formats import roles
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.registry import has_ending
from graphdb_fas.formats.table import Table
from graphdb_fas.parts import Parts

logger = logging.getLogger(__name__)

_CLASS = replace(roles.CLASS, required=True, flag="")


def read_classes(path: str | Path) -> dict[str, str]:
    """Each graph's class, from a table or a .cxl list. An empty cell gives none."""
    path = Path(path)
    if has_ending(path, (".cxl",)):
        from graphdb_fas.formats.markup.gxl import read_class_list

        class_of = {name: text for name, text in read_class_list(path).items() if text}
    else:
        class_of = classes_in(
            Table.read(path, (roles.GRAPH_NAME, _CLASS)), roles.GRAPH_NAME, _CLASS
        )
    if not class_of:
        raise DataError(f"{path} gives no graph a class. Add a row for each graph.")
    return class_of


def classes_in(table: Table, graphs: roles.Role, classes: roles.Role) -> dict[str, str]:
    rows = zip(table.filled(graphs).tolist(), table[classes].tolist(), strict=True)
    class_of: dict[str, str] = {}
    for row, (name, text) in enumerate(rows):
        if text and class_of.setdefault(name, text) != text:
            raise DataError(
                f"{table.sheet.where(row)}: graph {excerpt(name)} has the class {excerpt(text)}, "
                f"but {excerpt(class_of[name])} further up. Keep one."
            )
    return class_of


def classes_for(parts: Parts, path: Path) -> dict[str, str]:
    """As `read_classes`, and checked against the graphs' names."""
    class_of = read_classes(path)
    names = [name for part in parts for name in part.graphs.names]
    known = set(names)
    strangers = [name for name in class_of if name not in known]
    if len(strangers) == len(class_of):
        raise DataError(
            f"{path} names none of the graphs: it has {excerpt(strangers[0])} where the data has "
            f"names such as {excerpt(names[0])}. Spell them alike."
        )
    if strangers:
        logger.warning(
            f"{path}: {len(strangers):,} of its {len(class_of):,} graphs are not in the data, "
            f"such as {excerpt(strangers[0])}."
        )
    if left_out := [name for name in names if name not in class_of]:
        logger.warning(
            f"{path} gives no class to {len(left_out):,} of the {len(names):,} graphs, "
            f"such as {excerpt(left_out[0])}."
        )
    return class_of
