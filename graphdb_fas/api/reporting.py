"""`fasdb report`."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np

from graphdb_fas import formats
from graphdb_fas.api.arguments import (
    Graphs,
    MiningKeywords,
    collection_from,
    files_among,
    options_from,
    split_keywords,
)
from graphdb_fas.errors import DataError, OptionError
from graphdb_fas.formats.registry import without_gz
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import TextColumn
from graphdb_fas.model.declared import flag
from graphdb_fas.model.patterns import Patterns
from graphdb_fas.model.result import MiningResult, StopReason
from graphdb_fas.report import DEFAULT_LIMIT, DEFAULT_OCCURRENCES, Highlight, Source
from graphdb_fas.store import pattern_cypher

if TYPE_CHECKING:
    from graphdb_fas.api.database import Database

log = logging.getLogger(__name__)

_MOST_OCCURRENCES = 20
_SLOW_TO_READ = 5_000_000
"""Vertices and edges."""


@dataclass(frozen=True)
class Request:
    """What to write. Making one checks it, before anything slow is read."""

    output: Path
    limit: int = DEFAULT_LIMIT
    occurrences: int = DEFAULT_OCCURRENCES
    coordinates: str | Path | None = None
    highlights: Sequence[Highlight] = ()
    description: str = ""

    def __post_init__(self) -> None:
        if self.limit < 1:
            raise OptionError(f"--limit must be at least 1 pattern, not {self.limit}.")
        if not 0 <= self.occurrences <= _MOST_OCCURRENCES:
            raise OptionError(
                f"--occurrences must be from 0 to {_MOST_OCCURRENCES}, not {self.occurrences}."
            )
        if self.suffix not in ("", ".html", ".htm", ".md", ".csv"):
            raise OptionError(f"Cannot write a report as {self.suffix}. Use .html, .md or .csv.")
        formats.check_writable(self.output, files_among({}, self.coordinates))
        if self.coordinates is not None:
            from graphdb_fas.report.coordinates import coordinate_table

            if self.is_table:
                raise OptionError(f"--coordinates has no effect on {self.suffix}. Write .html.")
            coordinate_table(self.coordinates)

    @property
    def suffix(self) -> str:
        return without_gz(self.output).suffix.lower()

    @property
    def is_table(self) -> bool:
        return self.suffix in (".md", ".csv")

    @property
    def needs_graphs(self) -> bool:
        return self.occurrences > 0 and not self.is_table


def report(
    database: "Database",
    run: str,
    output: str | Path,
    *,
    limit: int = DEFAULT_LIMIT,
    occurrences: int = DEFAULT_OCCURRENCES,
    coordinates: str | Path | None = None,
) -> None:
    """Write up to `limit` of a run's patterns as one offline HTML page, or as .md or .csv.

    The page draws up to `occurrences` of each; with none, the graphs are not read. `coordinates`
    is a table of vertex labels with x, y and perhaps z.
    """
    report_run(database, run, Request(Path(output), limit, occurrences, coordinates))


def report_file(
    patterns: str | Path,
    output: str | Path,
    *,
    graphs: "Graphs | None" = None,
    limit: int = DEFAULT_LIMIT,
    occurrences: int = DEFAULT_OCCURRENCES,
    coordinates: str | Path | None = None,
    **keywords: Unpack[MiningKeywords],
) -> None:
    """As `Database.report`, for a pattern file. It needs no database.

    `graphs` are those that were mined, for occurrences and classes. A file does not record its
    options, so the keywords repeat them.
    """
    from graphdb_fas.formats.pattern_reader import read_patterns

    request = Request(Path(output), limit, occurrences, coordinates)
    formats.check_writable(output, files_among(keywords, patterns, graphs))
    mining, reading = split_keywords(keywords)
    options = options_from(mining)
    if graphs is None and reading:
        raise OptionError(f"{flag(min(reading))} is for reading graphs. Name those with --file.")
    collection = None if graphs is None else collection_from(graphs, reading)
    graph_count = 0 if collection is None else len(collection)
    # Only then does a support follow from a count, which is all that gSpan text has.
    is_plain = collection is not None and not (options.tau or collection.uncertain_edge_count)
    found = read_patterns(patterns, graph_count=graph_count if is_plain else None)
    result = MiningResult(
        patterns=found if collection is None else _placed_in(collection, found, patterns),
        options=options,
        graph_count=graph_count,
        seconds=0,
        stopped=None if found.complete else StopReason.INTERRUPTED,
    )
    source = Source()
    if collection is not None:
        source = Source(
            graphs=collection,
            classes=collection.graphs.classes,
            vertex_count=len(collection.vertices),
            edge_count=len(collection.edges),
        )
    _write(request, result, Path(patterns).name, None, source)


def report_run(database: "Database", run: str, request: Request) -> None:
    with database.store.open_run(run) as stored:
        result, info = stored.read(), stored.source.info
        if request.needs_graphs and info.vertex_count + info.edge_count > _SLOW_TO_READ:
            log.info("Reading the graphs to draw occurrences. --occurrences 0 skips that.")
        graphs = stored.source.read() if request.needs_graphs else None
        source = Source(
            graphs=graphs,
            classes=stored.source.classes() if graphs is None else graphs.graphs.classes,
            vertex_count=info.vertex_count,
            edge_count=info.edge_count,
            description=request.description,
            changed=stored.info.collection_changed,
            cypher_of=lambda pattern: pattern_cypher(pattern, result.options, info.version),
        )
    _write(request, result, run, stored.info.collection, source)


def _write(
    request: Request, result: MiningResult, run: str, collection: str | None, source: Source
) -> None:
    from graphdb_fas import report as rendering
    from graphdb_fas.report.coordinates import read_coordinates

    patterns, limit = result.patterns, request.limit
    if request.suffix == ".csv":
        formats.write_patterns(patterns.best(limit), request.output, complete=result.complete)
        log.info(f"The table holds {min(limit, len(patterns)):,} of {len(patterns):,} patterns.")
        return
    if request.suffix == ".md":
        text = rendering.render_markdown(result, run=run, collection=collection, limit=limit)
    else:
        if request.coordinates is not None:
            labels = patterns.shapes.vertex_labels.used_values()
            source = replace(source, coordinates=read_coordinates(request.coordinates, labels))
        text = rendering.render_report(
            result,
            run=run,
            collection=collection,
            source=source,
            highlights=request.highlights,
            limit=limit,
            occurrences=request.occurrences,
        )
    with formats.atomic_output(request.output) as file:
        file.write(text.encode())


def _placed_in(collection: Collection, patterns: Patterns, path: str | Path) -> Patterns:
    """With the graphs that the file names as positions in the collection."""
    if len(patterns) and patterns.shapes.directed != collection.directed:
        kind = "directed" if patterns.shapes.directed else "undirected"
        raise DataError(f"{path} holds {kind} patterns, but the graphs differ. Check --directed.")
    names = collection.graphs.names
    positions = patterns.graphs.recoded({name: place for place, name in enumerate(names)})
    for stranger in np.flatnonzero(positions < 0)[:1].tolist():
        raise DataError(
            f"{path} names the graph {patterns.graphs[stranger]!r}, which --file does not have. "
            "Give the graphs that were mined."
        )
    if patterns.counts.max(initial=0) > len(names):
        raise DataError(
            f"{path} has a pattern in {patterns.counts.max():,} graphs, but --file has only "
            f"{len(names):,}. Give the graphs that were mined."
        )
    return replace(patterns, graphs=TextColumn(positions, names))
