"""`--via simple`: mine the simple graphs, and bring the returnable patterns back.

Each edge of a multigraph must be paid for once. Its probability lies on its first half already.
Its similarity S is paid as √S on each half at a ϱ, and whole on the one half at a κ, which for
that gets a label of its own while the search runs.
"""

import math
from dataclasses import replace
from typing import Unpack

import numpy as np

from graphdb_fas.mining.matching import Matcher
from graphdb_fas.mining.objectives import Classes, measures_of
from graphdb_fas.mining.search import Means, search
from graphdb_fas.mining.selection import written
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Int64s, TextColumn
from graphdb_fas.model.kinds import KAPPA
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.patterns import Patterns, Shapes
from graphdb_fas.model.result import MiningResult
from graphdb_fas.model.substitutions import SLACK, Substitutions
from graphdb_fas.progress import track
from graphdb_fas.transforms.graphs import simplify
from graphdb_fas.transforms.patterns import restore_shapes

_LOOP = "\ufdd1"
"""Starts the label of a loop's half. It is a noncharacter, like the one that starts a kind."""


def mine_via_simple(
    collection: Collection,
    simple: Collection | None,
    options: MiningOptions,
    **means: Unpack[Means],
) -> MiningResult:
    """`simple` is the collection after M2Simple, or None to have that done in memory."""
    simple = simplify(collection) if simple is None else simple
    table, restore = options.edge_substitutions, restore_shapes
    if table is not None:
        simple, restore = _with_loops_marked(simple), _restore_unmarked
    halved = replace(options, via="simple", edge_substitutions=table and _for_halves(table))
    sink = None
    if collection.uncertain_edge_count:  # estimates may still change, so none is written yet
        sink, means["keep"] = means.pop("sink", None), None
    result = search(simple, halved, **means | Means(restore=restore))
    settled = replace(result.options, edge_substitutions=table)
    # A search that was told to stop must not be followed by more long work.
    patterns = (
        _reweighed(result.patterns, collection, settled) if result.complete else result.patterns
    )
    written([patterns], sink, result.complete)
    return replace(result, patterns=patterns, options=settled)


def _for_halves(table: Substitutions) -> Substitutions:
    halves = [(pattern, data, math.sqrt(value)) for pattern, data, value in table]
    loops = [(_LOOP + pattern, _LOOP + data, value) for pattern, data, value in table]
    return Substitutions.of(halves + loops)


def _with_loops_marked(simple: Collection) -> Collection:
    edges, texts = simple.edges, simple.edges.labels.values
    is_loop = simple.vertices.labels.recoded({KAPPA: 0})[edges.targets] == 0
    codes = edges.labels.codes + is_loop * np.int32(len(texts))
    labels = TextColumn(codes, [*texts, *(_LOOP + text for text in texts)])
    return replace(simple, edges=replace(edges, labels=labels))


def _restore_unmarked(simple: Shapes) -> tuple[Int64s, Shapes]:
    rows, shapes = restore_shapes(simple)
    plain = TextColumn.of(text.removeprefix(_LOOP) for text in shapes.edge_labels.values)
    return rows, replace(shapes, edge_labels=plain.take(shapes.edge_labels.codes))


def _reweighed(patterns: Patterns, collection: Collection, options: MiningOptions) -> Patterns:
    """An estimate is seeded by the edges it samples, so it is made again on the multigraphs."""
    if patterns.estimated is None or not patterns.estimated.any():
        return patterns
    rows, matcher = np.flatnonzero(patterns.estimated).tolist(), Matcher(collection, options)
    weighed = patterns.take(np.arange(len(patterns)))  # a copy
    ranking, estimated = weighed.ranking, patterns.estimated.copy()
    classes = ranking and Classes(collection.graphs)
    with track("Weighing estimated patterns", len(rows), "patterns") as task:
        for row in rows:
            found = matcher.embeddings(patterns[row])
            weighed.supports[row] = found.weights.sum() / len(collection)
            estimated[row] = found.estimated.any()
            if ranking and classes and options.score:
                chances = np.zeros(len(collection))
                chances[found.graphs] = found.probabilities
                is_positive = classes.members(options.positive)
                measures = measures_of(chances, is_positive, options.score, options.phi or 0)
                ranking.scores[row] = measures[options.measure]
                ranking.frequencies[row] = np.bincount(classes.of_graph, chances) / classes.sizes
            task.advance()
    is_frequent = weighed.supports >= options.least_support(len(collection)) - SLACK
    kept = replace(weighed, estimated=estimated).take(np.flatnonzero(is_frequent))
    return kept.best() if options.top else kept
