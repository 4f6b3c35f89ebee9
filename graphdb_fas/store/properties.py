"""The users' own properties, as Neo4j holds them.

The JSON text in `fas_properties` is what fasdb reads back, so nothing is lost or reordered. Each
value that Neo4j can hold exactly is also a native property, for the users' own Cypher.
"""

import json
import math
import re
from collections.abc import Collection
from typing import Any

from graphdb_fas.model.collection import NO_PROPERTIES
from graphdb_fas.model.columns import TextColumn

OUR_PREFIX = "fas_"
"""Beyond the names in the documented schema, every release keeps to this prefix."""
MAX_NATIVE_NAMES = 1_000
"""For each table of one write. A database never forgets a property name, and has room for few."""
MAX_NATIVE_NAME_LENGTH = 200

_SURROGATE = re.compile("[\ud800-\udfff]")


class PropertyMaps:
    """Turns the properties of one table's rows, in all parts of a write, into maps for `SET`."""

    def __init__(self, ours: Collection[str]) -> None:
        self._ours = ours
        self._native_names: set[str] = set()

    def of(self, column: TextColumn, rows: slice) -> list[dict[str, Any]]:
        """A map for each row, or no maps if all would be empty."""
        texts = column.tolist(rows)
        maps = {text: self._map(text) for text in dict.fromkeys(texts)}
        return [maps[text] for text in texts] if any(maps.values()) else []

    def _map(self, text: str) -> dict[str, Any]:
        if text == NO_PROPERTIES:
            return {}
        given = json.loads(text).items()
        native = {name: value for name, value in given if _fits(value) and self._admits(name)}
        return native | {"fas_properties": text}

    def _admits(self, name: str) -> bool:
        if (
            name not in self._native_names
            and len(self._native_names) < MAX_NATIVE_NAMES
            and 0 < len(name) <= MAX_NATIVE_NAME_LENGTH
            and name.isprintable()
            and name not in self._ours
            and not name.startswith(OUR_PREFIX)
        ):
            self._native_names.add(name)
        return name in self._native_names


def _fits(value: Any) -> bool:
    """A property is a scalar, or a list of scalars of one type."""
    if isinstance(value, list):
        return len(set(map(type, value))) <= 1 and all(map(_is_scalar, value))
    return _is_scalar(value)


def _is_scalar(value: Any) -> bool:
    match value:
        case str():
            return not _SURROGATE.search(value)
        case int():
            return -(2**63) <= value < 2**63
        case float():
            return math.isfinite(value)
    return False
