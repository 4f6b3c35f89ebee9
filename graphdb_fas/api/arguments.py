"""From what callers pass to the library to the model's values."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from graphdb_fas import formats
from graphdb_fas.errors import OptionError
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.declared import rule_of
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.substitutions import Substitutions
from graphdb_fas.reading_options import ReadingKeywords

Graphs: TypeAlias = str | Path | Collection | Iterable[Any]
"""A path, or whatever `as_collection` takes."""
Table: TypeAlias = str | Path | Substitutions | Mapping[str, Mapping[str, float]]

_TABLES = [option.name for option in fields(MiningOptions) if rule_of(option).kind is Substitutions]


class MatchingKeywords(TypedDict, total=False):
    """The options of a search that decide what counts as an occurrence."""

    tau: float | None
    vertex_substitutions: Table | None
    edge_substitutions: Table | None
    ignore_vertex_labels: bool
    ignore_edge_labels: bool
    threshold: float | None


class OptionKeywords(MatchingKeywords, total=False):
    """The fields of `MiningOptions`, for type checkers. A table may also be a path or a mapping."""

    min_support: float | None
    min_count: int | None
    min_edges: int
    max_edges: int | None
    closed: bool
    maximal: bool
    top: int | None
    score: str | None
    measure: str
    phi: float | None
    positive: str | None
    permutations: int | None
    via: str
    jobs: int | None
    memory: str | None
    time_limit: float | None
    max_patterns: int


class MiningKeywords(OptionKeywords, ReadingKeywords, total=False):
    """For calls that read a file and mine it."""


def split_keywords(keywords: MiningKeywords) -> tuple[OptionKeywords, ReadingKeywords]:
    mining: Any = dict(keywords)
    reading: Any = {
        name: mining.pop(name) for name in keywords.keys() & ReadingKeywords.__optional_keys__
    }
    return mining, reading


def options_from(keywords: OptionKeywords) -> MiningOptions:
    values: dict[str, Any] = dict(keywords)
    for name in _TABLES:
        table = values.get(name)
        if isinstance(table, str | PathLike):
            values[name] = formats.read_substitutions(Path(table))
        elif isinstance(table, Mapping):
            values[name] = Substitutions.of(table)
    options = MiningOptions(**values)
    if options.tau is not None and all(getattr(options, name) is None for name in _TABLES):
        logging.getLogger(__name__).warning(
            "--tau has no effect without a table, so labels match exactly. "
            "Add --vertex-substitutions or --edge-substitutions."
        )
    return options


def collection_from(graphs: Graphs, reading: ReadingKeywords) -> Collection:
    if isinstance(graphs, str | PathLike):
        return formats.read_collection(graphs, **reading)
    from graphdb_fas.formats.objects import as_collection

    collection = as_collection(graphs)
    for name in reading.keys() - ({"directed"} if collection.directed else set()):
        raise OptionError(
            f"{name} is for reading files. Graphs in memory have their own direction, and "
            "functions such as from_networkx take their labels and classes."
        )
    return collection


def files_among(keywords: Mapping[str, object], *others: object) -> list[Path]:
    """The inputs that an output must not replace."""
    candidates = [*keywords.values(), *others]
    return [Path(value) for value in candidates if isinstance(value, str | PathLike)]


def check_labels(collection: Collection, options: MiningOptions, output: str | Path | None) -> None:
    """Before a search: a table that matches nothing is a mistake, and so is an unfit output."""
    labels: set[str] = set()
    for kind, column, table, ignored in (
        (
            "vertex",
            collection.vertices.labels,
            options.vertex_substitutions,
            options.ignore_vertex_labels,
        ),
        ("edge", collection.edges.labels, options.edge_substitutions, options.ignore_edge_labels),
    ):
        used = set() if ignored else set(column.used_values())
        stand_ins = {pattern for pattern, data, _ in table or () if data in used}
        if table and table.rows and not stand_ins:
            raise OptionError(
                f"--{kind}-substitutions matches none of the data's {kind} labels: it has "
                f"{_some({data for _, data, _ in table})}, and the data has {_some(used)}.\n"
                "Check the spelling, and that the table is for this kind of label."
            )
        labels |= used | stand_ins
    if output is not None:
        formats.check_output(output, kind="patterns", labels=labels)


def _some(labels: set[str]) -> str:
    return ", ".join(map(repr, sorted(labels)[:3])) + ", …" * (len(labels) > 3) or "none"
