"""`fasdb match`."""

import logging
import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack, cast

from graphdb_fas.api.arguments import (
    Graphs,
    MatchingKeywords,
    check_labels,
    collection_from,
    options_from,
    split_keywords,
)
from graphdb_fas.api.occurrences import Occurrences
from graphdb_fas.errors import DataError, OptionError
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.declared import flag
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.pattern import Pattern, PatternEdge
from graphdb_fas.reading_options import ReadingKeywords, refuse_reading_options
from graphdb_fas.store import RunInfo
from graphdb_fas.store.gateway import query_text

if TYPE_CHECKING:
    from graphdb_fas.api.database import Database

log = logging.getLogger(__name__)

Wanted: TypeAlias = Pattern | Iterable[Pattern] | str | Path

_is_id = re.compile("[0-9a-fA-F]{4,32}").fullmatch


class MatchKeywords(MatchingKeywords, ReadingKeywords, total=False):
    """For calls that read a file and match in it."""


def match(
    pattern: Wanted,
    graphs: Graphs,
    *,
    patterns: str | Path | None = None,
    **keywords: Unpack[MatchKeywords],
) -> Occurrences:
    """Find patterns in a file or in graphs in memory, with no database.

    `pattern` is one or more `Pattern`s, notation such as "(C)-[single]-(O)", a file of patterns,
    or the start of an id in the file `patterns`.
    """
    matching, reading = split_keywords(cast(Any, keywords))
    wanted = _given(pattern, patterns)
    if wanted is None:
        raise OptionError(
            f"{pattern!r} looks like an id. Name its file as patterns, or use Database.match."
        )
    options = options_from(matching)
    return _occurrences(wanted, collection_from(graphs, reading), options)


def match_stored(
    database: "Database",
    pattern: Wanted,
    name: str | None = None,
    *,
    file: "Graphs | None" = None,
    run: str | None = None,
    patterns: str | Path | None = None,
    **keywords: Unpack[MatchKeywords],
) -> Occurrences:
    """As `match`, but in the stored collection `name`, or in `file`.

    An id is looked up in `run`, or in all runs. That run's tables and τ then apply, except those
    that the keywords override.
    """
    matching, reading = split_keywords(cast(Any, keywords))
    if (name is None) == (file is None):
        raise OptionError("Give either a collection's name or --file PATH.")
    if file is None:
        refuse_reading_options(reading)
    wanted, info = _given(pattern, patterns), None if run is None else _run(database, run)
    if wanted is None:
        found, info = _stored(database, str(pattern).lower(), run, name)
        wanted = [found]
    inherited = {} if info is None else _inherited(info, matching.keys())
    options = options_from(cast(Any, inherited | matching))
    graphs = database.collection(str(name)) if file is None else collection_from(file, reading)
    return _occurrences(wanted, graphs, options, inherited)


def _occurrences(
    patterns: Sequence[Pattern],
    collection: Collection,
    options: MiningOptions,
    inherited: Iterable[str] = (),
) -> Occurrences:
    """A run's table may well match nothing in other graphs. One that the user gives should."""
    unchecked: dict[str, Any] = {name: None for name in inherited if name.endswith("substitutions")}
    check_labels(collection, replace(options, **unchecked), None)
    return Occurrences(patterns, collection, options)


def _given(pattern: Wanted, file: str | Path | None) -> Sequence[Pattern] | None:
    """The patterns that are meant, or None for an id that has to be looked up in the store."""
    from graphdb_fas.formats.notation import parse_notation  # these two are slow to import
    from graphdb_fas.formats.pattern_reader import read_patterns

    if file is not None:
        if not (isinstance(pattern, str) and _is_id(pattern)):
            raise OptionError(
                f"--patterns is for looking up an id, and {excerpt(pattern)} is none."
            )
        listed, prefix = read_patterns(file), pattern.lower()
        rows = {
            id: row for row in range(len(listed)) if (id := listed.id_of(row)).startswith(prefix)
        }
        return [listed[rows[_only(rows, prefix, f"in {file}")]]]
    if isinstance(pattern, Pattern):
        return [pattern]
    if not isinstance(pattern, str | Path):
        return list(pattern)
    if isinstance(pattern, str) and pattern.lstrip().startswith("("):
        return [parse_notation(pattern)]
    if isinstance(pattern, str) and _is_id(pattern):
        return None
    if not Path(pattern).exists():
        raise OptionError(
            f"{excerpt(str(pattern))} is no file, no id of 4 to 32 hexadecimal digits, and no "
            "notation such as '(C)-[single]-(O)'. Give one of these."
        )
    return read_patterns(pattern)


def _only(ids: Iterable[str], prefix: str, where: str) -> str:
    distinct = sorted(set(ids))
    if not distinct:
        raise DataError(
            f"No pattern {where} has an id that starts with {prefix}. Check it, or give the "
            "pattern's notation, or its file as --patterns."
        )
    if len(distinct) > 1:
        raise DataError(
            f"{len(distinct):,} patterns {where} have an id that starts with {prefix}, such as "
            f"{distinct[0]} and {distinct[1]}. Give more digits."
        )
    return distinct[0]


def _run(database: "Database", name: str) -> RunInfo:
    info = database.info(name)
    if not isinstance(info, RunInfo):
        raise OptionError(f"{name!r} is a collection, not a run. `fasdb list` shows both.")
    return info


def _stored(
    database: "Database", prefix: str, run: str | None, collection: str | None
) -> tuple[Pattern, RunInfo]:
    """Of the runs that found the pattern, the newest; one of this collection if there is one."""
    rows = list(database.query(query_text("match_patterns"), {"prefix": prefix, "run": run}))
    _only((row["id"] for row in rows), prefix, f"in the run {run!r}" if run else "in any run")
    info, row = max(
        ((_run(database, row["run"]), row) for row in rows),
        key=lambda found: (found[0].collection == collection, found[0].created),
    )
    edges = tuple(map(PatternEdge, row["sources"], row["targets"], row["labels"]))
    return Pattern(row["id"], row["directed"], tuple(row["vertices"]), edges, 0.0, 0, ()), info


def _inherited(run: RunInfo, overridden: Set[str]) -> dict[str, Any]:
    """A table overrides ignoring that kind of label, and the other way round."""
    dropped = set(overridden)
    for kind in "vertex", "edge":
        if dropped & (pair := {f"{kind}_substitutions", f"ignore_{kind}_labels"}):
            dropped |= pair
    names = MatchingKeywords.__optional_keys__ - dropped
    kept = {name: value for name, value in run.options.given().items() if name in names}
    if not any(name.endswith("substitutions") for name in [*kept, *overridden]):
        kept.pop("tau", None)
    taken = f"with its {', '.join(map(flag, kept))}" if kept else "which adds no options"
    log.info(f"Matching as in the run {run.name!r}, {taken}.")
    return kept
