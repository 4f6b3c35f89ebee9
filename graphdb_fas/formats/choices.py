"""Which attribute is the label, the probability or the class: the one named, or the evident one."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson

from graphdb_fas.errors import DataError, OptionError
from graphdb_fas.formats import roles
from graphdb_fas.formats.cells import parse_probability
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.losses import property_names_in
from graphdb_fas.formats.records import Attributes, as_json
from graphdb_fas.formats.texts import first_row_of, mapped
from graphdb_fas.formats.values import as_text
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import TextColumn, owners_of
from graphdb_fas.model.declared import flag
from graphdb_fas.model.kinds import KIND_NAMES
from graphdb_fas.parts import Parts, Spool
from graphdb_fas.reading_options import NOTHING, ReadingOptions

logger = logging.getLogger(__name__)


class _Choice(NamedTuple):
    option: str
    role: roles.Role
    table: str
    kind: str


_VERTEX_LABEL = _Choice("vertex_label", roles.VERTEX_LABEL, "vertices", "vertex")
_EDGE_LABEL = _Choice("edge_label", roles.EDGE_LABEL, "edges", "edge")
_PROBABILITY = _Choice("probability", roles.PROBABILITY, "edges", "edge")
_CLASS = _Choice("graph_class", roles.CLASS, "graphs", "graph")
_CHOICES = (_VERTEX_LABEL, _EDGE_LABEL, _PROBABILITY, _CLASS)


def read_json_lines(path: Path, options: ReadingOptions, size: int) -> Parts:
    from graphdb_fas.formats import jsonl

    return with_choices(jsonl.read(path, options, size), path, options)


def with_choices(parts: Parts, path: Path, options: ReadingOptions) -> Parts:
    """Give the properties that the options name their roles. What had a role becomes a property."""
    kinds = (KIND_NAMES.keys() & part.vertices.labels.values for part in parts)
    if options.vertex_label is not None and any(kinds):
        raise OptionError(f"{path} has ϱ or κ vertices. Give --vertex-label before simplifying it.")
    for choice in _CHOICES:
        if (name := getattr(options, choice.option)) is not None:
            parts = _chosen(Spool(_released(part, choice) for part in parts), path, choice, name)
    return parts


def with_roles(parts: Parts, path: Path, options: ReadingOptions) -> Parts:
    """The same for graphs that have only properties so far: what no option names, a name tells."""
    parts = with_choices(parts, path, options)
    for choice in _CHOICES:
        if getattr(options, choice.option) is None:
            parts = _chosen(parts, path, choice, _evident(parts, path, choice))
    return Spool(map(_without_prefixes, parts))


def _without_prefixes(collection: Collection) -> Collection:
    for table in "graphs", "vertices", "edges":
        properties = getattr(collection, table).properties
        if any(roles.PROPERTY_PREFIX in text for text in properties.values):
            collection = _with(collection, table, properties=_edited(properties, _unescaped))
    return collection


def _evident(parts: Parts, path: Path, choice: _Choice) -> str:
    names = [x for x in property_names_in(parts, choice.table) if x == roles.unescaped(x)]
    role, advice = choice.role, f"Give {flag(choice.option)} NAME, or {NOTHING} for no such value."
    claims = role.claims(names)
    is_label = choice in (_VERTEX_LABEL, _EDGE_LABEL)
    if not claims and is_label and len(names) == 1 and _holds_text(parts, choice.table, names[0]):
        claims = names
    if len(claims) == 1:
        if role.is_synonym(claims[0]):
            logger.info(
                f"{path}: reading the {choice.kind} attribute {claims[0]!r} as {role.name}."
            )
        return claims[0]
    candidates = claims or (names if is_label else list(filter(role.resembles, names)))
    question = f"{path}: which of {excerpt(candidates, 300)} is the {choice.kind} {role.name}?"
    if claims or (candidates and choice is _VERTEX_LABEL):
        raise OptionError(f"{question}\n{advice}")
    if candidates:  # edges often have no label, and weights or times instead
        logger.warning(f"{question} None is taken. {advice}")
    return NOTHING


def _holds_text(parts: Parts, table: str, name: str) -> bool:
    rows = (row for part in parts for row in _objects(getattr(part, table).properties))
    return all(isinstance(row.get(name, ""), str) for row in rows)


def _chosen(parts: Parts, path: Path, choice: _Choice, name: str) -> Parts:
    if name == NOTHING:
        return parts
    names = property_names_in(parts, choice.table)
    if name in names:
        return Spool(_promoted(part, path, choice, name) for part in parts)
    if name == "id" and choice is _VERTEX_LABEL:
        return Spool(_with(part, choice.table, labels=part.vertices.ids) for part in parts)
    if name == choice.role.name:  # the usual name, of values that are all the default
        return parts
    raise OptionError(
        f"{path}: no {choice.kind} has the attribute {excerpt(name)}. "
        f"{flag(choice.option)} can be {excerpt([*names, NOTHING], 300)}."
    )


def _promoted(collection: Collection, path: Path, choice: _Choice, name: str) -> Collection:
    properties = getattr(collection, choice.table).properties
    texts = mapped(properties, lambda text: as_text(orjson.loads(text).get(name)))
    properties = _edited(properties, lambda row: {k: row[k] for k in row if k != name})
    if choice is _PROBABILITY:
        _refuse_improbable(collection, path, texts)
    return _with(collection, choice.table, properties=properties, **_column(choice, texts))


def _released(collection: Collection, choice: _Choice) -> Collection:
    """Move the values that have a role into the properties, under the role's name."""
    table = getattr(collection, choice.table)
    if choice is _PROBABILITY:
        values = [value if value < 1 else "" for value in table.probabilities.tolist()]
    else:
        values = (
            [text or "" for text in table.classes] if choice is _CLASS else table.labels.tolist()
        )
    if all(value == "" for value in values):
        return collection
    rows = list(zip(table.properties.tolist(), values, strict=True))
    merged = {
        (text, value): as_json(
            orjson.loads(text) | ({} if value == "" else {choice.role.name: value})
        )
        for text, value in set(rows)
    }
    properties, blanks = (
        TextColumn.of(map(merged.__getitem__, rows)),
        TextColumn.filled("", len(rows)),
    )
    return _with(collection, choice.table, properties=properties, **_column(choice, blanks))


def _column(choice: _Choice, texts: TextColumn) -> dict[str, Any]:
    if choice is _CLASS:
        return {"classes": [text or None for text in texts.tolist()]}
    if choice is _PROBABILITY:
        return {
            "probabilities": np.array(list(map(parse_probability, texts.values)), float)[
                texts.codes
            ]
        }
    return {"labels": texts}


def _refuse_improbable(collection: Collection, path: Path, texts: TextColumn) -> None:
    edges = collection.edges
    for text in texts.used_values():
        if parse_probability(text) is None:
            row = first_row_of(texts, text) or 0
            graph = collection.graphs.names[owners_of(edges.offsets)[row]]
            ends = collection.vertices.ids.tolist(
                np.array([edges.sources[row], edges.targets[row]])
            )
            raise DataError(
                f"{path}, graph {excerpt(graph)}, edge {excerpt(tuple(ends))}: the probability "
                f"{excerpt(text)} is not a number from 0 to 1. Scale it, or change --probability."
            )


def _objects(properties: TextColumn) -> Iterator[Attributes]:
    return map(orjson.loads, properties.used_values())


def _edited(properties: TextColumn, edit: Callable[[Attributes], Attributes]) -> TextColumn:
    return mapped(properties, lambda text: as_json(edit(orjson.loads(text))))


def _unescaped(row: Attributes) -> Attributes:
    return {roles.unescaped(name): value for name, value in row.items()}


def _with(collection: Collection, table: str, **columns: Any) -> Collection:
    return replace(collection, **{table: replace(getattr(collection, table), **columns)})
