"""The commands that need Neo4j, as methods."""

import builtins
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any, Self, Unpack, get_args

from graphdb_fas import formats, progress, server
from graphdb_fas.api import (
    browsing,
    demonstration,
    importing,
    learning,
    matching,
    reporting,
    transforming,
)
from graphdb_fas.api.arguments import (
    Graphs,
    OptionKeywords,
    collection_from,
    files_among,
    options_from,
)
from graphdb_fas.api.searching import Scheduler, check_pattern_output, journal_of, search_and_write
from graphdb_fas.connection import Connection
from graphdb_fas.errors import NameTakenError, OptionError
from graphdb_fas.formats.registry import names_folder
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.options import usable_cores
from graphdb_fas.model.pattern import Embeddings
from graphdb_fas.model.result import MiningResult
from graphdb_fas.parts import Parts
from graphdb_fas.reading_options import ReadingKeywords
from graphdb_fas.store import CollectionInfo, EmbeddingMode, Rows, RunInfo, Store

log = logging.getLogger(__name__)

MOST_LINKS_BY_DEFAULT = 2_000_000
SECONDS_PER_MILLION_LINKS = 30


@dataclass(frozen=True, kw_only=True)
class Run(MiningResult):
    """A result that is stored."""

    info: RunInfo


class Database:
    """Collections and runs in Neo4j. Use it in a `with` statement, or close it.

    It connects on first use: to `connection`, else to the server that `NEO4J_URI` names, else to
    the private Neo4j, which it starts if need be and leaves running.
    """

    def __init__(self, connection: Connection | None = None) -> None:
        self.connection = connection

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if store := vars(self).pop("store", None):
            store.close()

    @cached_property
    def store(self) -> Store:
        """The lower-level interface."""
        return Store(self.connection or Connection.from_environment() or server.start())

    def load(
        self,
        graphs: Graphs,
        name: str,
        *,
        replace: bool = False,
        append: bool = False,
        **reading: Unpack[ReadingKeywords],
    ) -> CollectionInfo:
        """Store a file, or graphs in memory, under a name. A file need not fit in memory."""
        if replace and append:
            raise OptionError("--replace and --append contradict each other. Give one.")
        parts: Parts
        if isinstance(graphs, str | PathLike):
            parts = formats.read_parts(graphs, **reading)
        else:
            parts = [collection_from(graphs, reading)]
        return self.store.write_collection(parts, name, replace=replace, append=append)

    def mine(
        self,
        name: str,
        *,
        run: str | None = None,
        replace: bool = False,
        embeddings: EmbeddingMode | None = None,
        output: str | Path | None = None,
        resume: bool = False,
        scheduler: Scheduler = None,
        **options: Unpack[OptionKeywords],
    ) -> Run:
        """Mine a stored collection, and store the patterns as `run`, or under a new name.

        By default each pattern is linked to its best embedding in each graph, unless that would
        take over two million links.
        """
        checked = options_from(options)
        if embeddings not in (None, *get_args(EmbeddingMode)):
            raise OptionError(f"--embeddings must be best, all or none, not {embeddings!r}.")
        if output is not None:
            check_pattern_output(output, files_among(options))
        if run is not None:
            replace = replace or (resume and self._is_unfinished(run, name))
            self.store.check_free(run, "run", replace=replace)
        target = f"run {run}" if run else f"collection {name}"
        with self.store.open_collection(name) as source, journal_of(target, resume) as journal:
            collection = source.read()
            result = search_and_write(
                collection, checked, output, journal, scheduler, simplified=source.read_simplified
            )
            mode = embeddings or _default_embeddings(result)
            write = partial(
                self.store.write_run,
                source=source,
                collection=collection,
                result=result,
                embeddings=mode,
                embeddings_of=_embedder(collection, result, mode),
            )
            info = self._under_new_name(name, write) if run is None else write(run, replace=replace)
        return Run(**vars(result), info=info)

    def embed(self, run: str, *, all: bool = False) -> RunInfo:
        """Link a run's patterns to their best embeddings, or to `all` their occurrences."""
        mode: EmbeddingMode = "all" if all else "best"
        with self.store.open_run(run) as stored:
            if stored.info.embeddings in (mode, "all"):  # all occurrences include the best
                return stored.info
            collection, result = stored.source.read(), stored.read()
            embeddings_of = _embedder(collection, result, mode)
            return stored.write_embeddings(collection, result.patterns, mode, embeddings_of)

    browse = browsing.browse
    demo = demonstration.demo
    evaluate = learning.evaluate_stored
    features = learning.features
    import_graphs = importing.import_graphs
    match = matching.match_stored
    preview_import = importing.preview_import
    report = reporting.report
    transform = transforming.transform

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> Rows:
        """Run Cypher, and iterate over its rows as dicts. It is read-only without `write`."""
        return self.store.query(cypher, parameters, write=write)

    def list(self) -> builtins.list[CollectionInfo | RunInfo]:
        return self.store.list()

    def info(self, name: str) -> CollectionInfo | RunInfo:
        return self.store.info(name)

    def drop(self, name: str, *, with_runs: bool = False) -> None:
        """Delete a run, or a collection. One that has runs needs `with_runs`."""
        self.store.drop(name, with_runs=with_runs)

    def export(self, name: str, output: str | Path) -> None:
        """Write a collection's graphs, or a run's patterns, in the format that `output` names."""
        if not isinstance(self.info(name), RunInfo):
            formats.check_output(output, kind="collection")
            with self.store.open_collection(name) as stored:
                parts = stored.read_parts()
            formats.write_collection(parts, output)
        elif names_folder(Path(output)):
            from graphdb_fas.formats.run_tables import write_pattern_tables

            check_pattern_output(output)
            run = self.run(name)
            write_pattern_tables(run.patterns, output, complete=run.complete)
        else:
            formats.check_output(output, kind="patterns")
            run = self.run(name)
            formats.write_patterns(
                run.patterns, output, threads=usable_cores(), complete=run.complete
            )

    def collection(self, name: str) -> Collection:
        """Read a stored collection into memory."""
        with self.store.open_collection(name) as stored:
            return stored.read()

    def run(self, name: str) -> Run:
        """Read a stored run into memory."""
        with self.store.open_run(name) as stored:
            return Run(**vars(stored.read()), info=stored.info)

    def _is_unfinished(self, run: str, collection: str) -> bool:
        return any(
            isinstance(info, RunInfo)
            and (info.name, info.collection) == (run, collection)
            and not info.complete
            for info in self.list()
        )

    def _under_new_name(self, collection: str, write: Callable[[str], RunInfo]) -> RunInfo:
        taken = {info.name for info in self.list()}
        names = (f"{collection[:180]}-{number}" for number in count(1))
        while True:
            name = next(name for name in names if name not in taken)
            with suppress(NameTakenError):  # another command was quicker, and the next will do
                return write(name)


def _default_embeddings(result: MiningResult) -> EmbeddingMode:
    links = int(result.patterns.counts.sum())
    if links <= MOST_LINKS_BY_DEFAULT:
        return "best"
    minutes = max(1, round(links * SECONDS_PER_MILLION_LINKS / 60e6))
    log.info(
        f"The patterns are stored without their {links:,} links to graphs, which would take about "
        f"{minutes:,} min. `fasdb embed` adds them; reports and exports do not need them."
    )
    return "none"


def _embedder(
    collection: Collection, result: MiningResult, mode: EmbeddingMode
) -> Callable[[int], Embeddings]:
    from graphdb_fas.mining.matching import Matcher

    if mode != "none":
        with progress.track("Indexing graphs"):
            matcher = Matcher(collection, result.options)
    patterns = result.patterns
    return lambda row: matcher.embeddings(
        patterns[row], patterns.graphs_of(row), every=mode == "all"
    )
