"""The types of pattern edge that may be frequent, and which edges of the data can play them.

Edges with the same labels at both ends and in the middle are one *kind*. Substitutions are worked
out for each kind, not for each edge, so a low τ does not multiply the size of the graphs.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphdb_fas.errors import OptionError
from graphdb_fas.mining.grouping import group
from graphdb_fas.mining.labels import Labels
from graphdb_fas.mining.records import (
    EDGE_TYPE,
    INWARD,
    LOOP,
    NONE,
    OUTWARD,
    READING,
    UNDIRECTED,
    Records,
)
from graphdb_fas.model.columns import Floats, Int64s, Integers, offsets_of

MAX_READINGS = 50_000_000


class Kinds(NamedTuple):
    """The distinct labellings of the data's edges. A loop's target label is LOOP."""

    source_labels: Integers
    labels: Integers
    target_labels: Integers
    edge_counts: Integers
    graph_counts: Integers


class _Readings(NamedTuple):
    """Each labelling that a pattern could give to each kind."""

    kinds: Integers
    source_labels: Integers
    labels: Integers
    target_labels: Integers
    source_similarities: Floats
    similarities: Floats
    target_similarities: Floats

    @property
    def products(self) -> Floats:
        return self.source_similarities * self.similarities * self.target_similarities

    def take(self, rows: Integers | NDArray[np.bool_]) -> "_Readings":
        return _Readings._make(column[rows] for column in self)


@dataclass(frozen=True, eq=False)
class EdgeTypes:
    types: Records
    runs: Int64s
    """Kind k read from its source has run `runs[2k]` of `readings`, and from its target the run
    `runs[2k + 1]`; NONE if it has no reading. With exact labels, a run's number is its one type."""
    first_reading: Int64s
    readings: Records


def edge_types(
    kinds: Kinds,
    vertex_labels: Labels,
    edge_labels: Labels,
    *,
    directed: bool,
    least_similarity: float,
    least_weight: float,
) -> EdgeTypes:
    readings = _all_readings(kinds, vertex_labels, edge_labels, least_similarity)
    # Codes start at the rarer label of the rarest type, which keeps embedding lists short.
    rarity = _label_ranks(vertex_labels)
    source_ranks, target_ranks = rarity[readings.source_labels], rarity[readings.target_labels]
    flipped = source_ranks > target_ranks
    pairs, examples = group(
        np.minimum(source_ranks, target_ranks),
        np.maximum(source_ranks, target_ranks),
        readings.labels,
        (flipped & directed).astype(np.int8),
    )
    weight_bounds = np.bincount(pairs, kinds.graph_counts[readings.kinds] * readings.products)
    sizes = np.bincount(pairs, kinds.edge_counts[readings.kinds])
    frequent = np.flatnonzero(weight_bounds >= least_weight)
    frequent = frequent[np.argsort(sizes[frequent], kind="stable")]
    types = _type_table(readings.take(examples[frequent]), flipped[examples[frequent]], directed)

    number = np.full(len(examples), -1)
    number[frequent] = 2 * np.arange(len(frequent))
    kept = number[pairs] >= 0
    from_source = (number[pairs] + flipped)[kept]
    exact = not (vertex_labels.approximate or edge_labels.approximate)
    return _reading_table(readings.take(kept), from_source, types, len(kinds.labels), exact)


def _all_readings(kinds: Kinds, vertices: Labels, edges: Labels, least: float) -> _Readings:
    ones = np.ones(len(kinds.labels))
    readings = _Readings(np.arange(len(ones)), *kinds[:3], ones, ones, ones)
    for labels, label_field, similarity_field in (
        (vertices, "source_labels", "source_similarities"),
        (edges, "labels", "similarities"),
        (vertices, "target_labels", "target_similarities"),
    ):
        if labels.approximate:
            readings = _substituted(readings, labels, label_field, similarity_field)
            readings = readings.take(readings.products >= least)
    return readings


def _substituted(readings: _Readings, labels: Labels, field: str, similarity: str) -> _Readings:
    data_labels = getattr(readings, field)
    loops, others = np.flatnonzero(data_labels == LOOP), np.flatnonzero(data_labels != LOOP)
    if labels.substitute_count(data_labels[others]) > MAX_READINGS:
        raise OptionError(
            f"The substitution tables allow over {MAX_READINGS:,} ways to label the kinds of edge "
            "in this data. Raise --tau, or drop the tables' small values."
        )
    rows, pattern_labels, similarities = labels.substitutes(data_labels[others])
    changes = {
        field: np.concatenate([pattern_labels, data_labels[loops]]),
        similarity: np.concatenate([similarities, np.ones(len(loops))]),
    }
    return readings.take(np.concatenate([others[rows], loops]))._replace(**changes)


def _label_ranks(labels: Labels) -> Int64s:
    """From the rarest label up. The extra last entry is LOOP's, which no code starts from."""
    uses = np.repeat(
        np.bincount(labels.codes, minlength=len(labels.texts)), np.diff(labels.offsets)
    )
    matches = np.bincount(labels.pattern_labels, uses, minlength=len(labels.texts))
    return np.argsort(np.argsort(np.append(matches, np.inf), kind="stable"))


def _type_table(examples: _Readings, flipped: NDArray[np.bool_], directed: bool) -> Records:
    types = np.zeros(2 * len(flipped), EDGE_TYPE)
    from_source = 2 * np.arange(len(flipped)) + flipped
    for rows, near, far, direction in (
        (from_source, examples.source_labels, examples.target_labels, OUTWARD),
        (from_source ^ 1, examples.target_labels, examples.source_labels, INWARD),
    ):
        types["source_label"][rows], types["target_label"][rows] = near, far
        types["label"][rows], types["extent"][rows] = examples.labels, 2
        types["direction"][rows] = direction if directed else UNDIRECTED
        # A type that is its own reverse leaves the odd number unused.
        types["reverse"][rows] = np.where((near == far) & (not directed), rows & ~1, rows ^ 1)
    return types


def _reading_table(
    readings: _Readings, from_source: Int64s, types: Records, kind_count: int, exact: bool
) -> EdgeTypes:
    table = np.zeros(2 * len(from_source), READING)
    table["type"] = np.concatenate([from_source, types["reverse"][from_source]])
    table["source_label"] = types["source_label"][table["type"]]
    table["target_label"] = types["target_label"][table["type"]]
    table["edge_similarity"] = np.tile(readings.similarities, 2)
    table["target_similarity"] = np.concatenate(
        [readings.target_similarities, readings.source_similarities]
    )
    halves = np.concatenate([2 * readings.kinds, 2 * readings.kinds + 1])
    run_of_reading = halves
    runs = np.full(2 * kind_count, NONE)
    runs[halves] = table["type"] if exact else halves
    if exact:
        run_of_reading, firsts = np.unique(table["type"], return_index=True)
        table = table[firsts]
    first_reading = offsets_of(np.bincount(run_of_reading))
    return EdgeTypes(types, runs, first_reading, table[np.argsort(run_of_reading, kind="stable")])
