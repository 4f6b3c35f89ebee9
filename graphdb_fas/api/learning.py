"""`fasdb evaluate` and `fasdb features`."""

import logging
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

from graphdb_fas import formats
from graphdb_fas.api.arguments import (
    Graphs,
    MiningKeywords,
    OptionKeywords,
    check_labels,
    collection_from,
    files_among,
    options_from,
    split_keywords,
)
from graphdb_fas.api.searching import Scheduler
from graphdb_fas.errors import OptionError
from graphdb_fas.learn.groups import Groups, groups_of
from graphdb_fas.learn.matrix import FeatureMatrix, check_matrix_output
from graphdb_fas.learn.options import (
    DEFAULT_MAX_EDGES,
    DEFAULT_SCORE,
    DEFAULT_TOP,
    EvaluationKeywords,
    EvaluationOptions,
)
from graphdb_fas.learn.results import Evaluation
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.reading_options import ReadingKeywords, refuse_reading_options

if TYPE_CHECKING:
    from graphdb_fas.api.database import Database

logger = logging.getLogger(__name__)


class StoredKeywords(EvaluationKeywords, OptionKeywords, total=False):
    """For evaluating a stored collection."""


class FileKeywords(EvaluationKeywords, MiningKeywords, total=False):
    """For evaluating a file."""


def evaluate(
    graphs: Graphs,
    *,
    groups: Groups | None = None,
    report: str | Path | None = None,
    scheduler: Scheduler = None,
    **keywords: Unpack[FileKeywords],
) -> Evaluation:
    """Cross-validate a classifier on patterns that are mined anew in each training fold.

    `graphs` is a file, a `Collection` or a list of NetworkX graphs. This is `fasdb evaluate
    --file`. `report` is an HTML file to write.
    """
    others, reading = split_keywords(keywords)
    plan = _Plan(others, groups, report, files_among(keywords, graphs))
    source = str(graphs) if isinstance(graphs, str | PathLike) else ""
    return plan.carry_out(collection_from(graphs, reading), source, scheduler)


def evaluate_stored(
    database: "Database",
    name: str,
    *,
    groups: Groups | None = None,
    report: str | Path | None = None,
    scheduler: Scheduler = None,
    **keywords: Unpack[StoredKeywords],
) -> Evaluation:
    """As `graphdb_fas.evaluate`, on a stored collection. Nothing is stored."""
    plan = _Plan(keywords, groups, report, files_among(keywords))
    return plan.carry_out(database.collection(name), name, scheduler)


def features(
    database: "Database",
    run: str,
    *,
    collection: str | None = None,
    graphs: "Graphs | None" = None,
    counts: bool = False,
    output: str | Path | None = None,
    **reading: Unpack[ReadingKeywords],
) -> FeatureMatrix:
    """A column for each pattern of a run, and a row for each graph that it was mined from.

    The rows may instead be a stored `collection`, or `graphs` from a file or in memory.
    """
    from graphdb_fas.learn.features import feature_values

    if collection is not None and graphs is not None:
        raise OptionError("--collection and --file both name the graphs. Give one.")
    if graphs is None:
        refuse_reading_options(reading)
    if output is not None:
        check_matrix_output(output, files_among(reading, graphs))
    with database.store.open_run(run) as stored:
        result = stored.read()
        if graphs is not None:
            rows = collection_from(graphs, reading)
        else:
            rows = stored.source.read() if collection is None else database.collection(collection)
    if not result.complete:
        logger.warning(f"The run {run!r} is incomplete, so some patterns have no column.")
    values = feature_values(rows, result.patterns, result.options, counts=counts)
    if values.size and not values.any():
        logger.warning("No graph holds any of the patterns. Check that the labels are the same.")
    matrix = FeatureMatrix(values, rows.graphs.names, rows.graphs.classes, result.patterns)
    if output is not None:
        matrix.write(output)
    return matrix


class _Plan:
    """An evaluation's arguments, checked before any graph is read."""

    def __init__(
        self,
        keywords: Mapping[str, Any],
        groups: Groups | None,
        report: str | Path | None,
        inputs: list[Path],
    ) -> None:
        mining = dict(keywords)
        own = {
            key: mining.pop(key) for key in keywords if key in EvaluationKeywords.__annotations__
        }
        if groups is not None:
            own["groups"] = str(groups) if isinstance(groups, str | PathLike) else "given"
        self.groups, self.report = groups, report
        self.options = EvaluationOptions(**own)
        self.mining = _mining_options(mining, self.options.compare)
        if report is not None:
            formats.check_writable(report, [*inputs, *files_among({}, groups)])

    def carry_out(self, collection: Collection, source: str, scheduler: Scheduler) -> Evaluation:
        from graphdb_fas.learn.evaluation import cross_validate

        check_labels(collection, self.mining, None)
        groups = None if self.groups is None else groups_of(collection, self.groups)
        evaluation = cross_validate(
            collection, self.mining, self.options, groups, source, scheduler
        )
        if self.report is not None:
            from graphdb_fas.report import render_evaluation

            with formats.atomic_output(self.report) as file:
                file.write(render_evaluation(evaluation).encode())
        return evaluation


def _mining_options(keywords: dict[str, Any], compare: bool) -> MiningOptions:
    """As `mine` reads them. Where they do not say which patterns to keep, as the transformer."""
    if keywords.get("permutations") is not None:
        raise OptionError("--permutations is for `fasdb mine`. For chance, use --shuffle-classes.")
    defaults: dict[str, Any] = {}
    if not keywords.keys() & {"top", "min_support", "min_count"}:
        max_edges = max(DEFAULT_MAX_EDGES, keywords.get("min_edges", 0))
        defaults = {"top": DEFAULT_TOP, "score": DEFAULT_SCORE, "max_edges": max_edges}
    elif compare:
        defaults = {"top": DEFAULT_TOP, "score": DEFAULT_SCORE}
    options = options_from(cast(OptionKeywords, defaults | keywords))
    if compare and options.top is None:
        raise OptionError("--compare ranks patterns, so it needs --top. Add --top 100.")
    return options
