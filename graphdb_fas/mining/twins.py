"""Twins in the data: equal parallel edges, equal loops, and equal leaves of one vertex.

Swapping twins turns one embedding into another that is just as similar. So embeddings use each set
of twins in one fixed order, and a hub with 40 equal leaves holds one embedding of each star.

That loses nothing when edges are uncertain. An embedding that uses the first k of a set stands for
all that use any k, and one of those exists if at least k of the set do. That event has the product
of the first k `conditional_chances` as its probability, as if they were independent edges.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from graphdb_fas.mining.counts import condition_on_earlier
from graphdb_fas.mining.grouping import group, repeated_rows
from graphdb_fas.mining.records import NONE
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Booleans, Floats, Int32s, Int64s, offsets_of


@dataclass(frozen=True, eq=False)
class Twins:
    """The sets of two or more twins."""

    offsets: Int64s
    edges: Int64s
    """Rows of the edge table, rising within each set."""
    leaves: Int64s
    """The leaf that each leads to, or NONE in a set of parallel edges or loops."""

    @classmethod
    def among(
        cls, edges: Int64s, collection: Collection, vertex_labels: Int32s, edge_labels: Int32s
    ) -> Self:
        """Other edges are taken to be absent, which can make more leaves."""
        size = len(vertex_labels)
        sources, targets = collection.edges.sources[edges], collection.edges.targets[edges]
        is_leaf = np.bincount(sources, minlength=size) + np.bincount(targets, minlength=size) == 1
        from_leaf, to_leaf = is_leaf.take(sources), is_leaf.take(targets)
        flipped = np.where(from_leaf == to_leaf, sources > targets, from_leaf)
        near, far = np.where(flipped, targets, sources), np.where(flipped, sources, targets)
        # A leaf is known by its label alone, any other vertex by its row.
        far_key = np.where(is_leaf, size + vertex_labels.astype(np.int64), np.arange(size)).take(
            far
        )
        direction = (flipped & collection.directed).astype(np.int8)
        columns = near, far_key, edge_labels[edges], direction
        members = repeated_rows(*columns)
        sets, _ = group(*(column[members] for column in columns))
        members = members[np.argsort(sets, kind="stable")]
        leaves = np.where(is_leaf[far[members]], far[members], NONE).astype(np.int64)
        return cls(offsets_of(np.bincount(sets)), edges[members], leaves)

    @cached_property
    def is_later(self) -> Booleans:
        """Of each member: whether it is not the first of its set."""
        is_later = np.ones(len(self.edges), np.bool_)
        is_later[self.offsets[:-1]] = False
        return is_later

    def conditional_chances(self, probabilities: Floats) -> Floats:
        """For every edge. Those that have no twin keep their probability."""
        chances, of_twins = probabilities.copy(), probabilities[self.edges]
        largest = int(np.diff(self.offsets).max(initial=0))
        condition_on_earlier(of_twins, self.offsets, np.zeros(largest), np.zeros((3, largest + 2)))
        chances[self.edges] = of_twins
        return chances

    def choices(self, edges: Int32s, probabilities: Floats) -> Floats:
        """The expected number of occurrences that each row of edges stands for.

        A row has the first few of each set of twins, and any as many of that set would do.
        """
        factors = probabilities[edges]
        is_twin = np.isin(edges, self.edges)
        used, places = np.unique(edges[is_twin], return_inverse=True)
        members = self._by_edge[np.searchsorted(self.edges[self._by_edge], used)]
        factors[is_twin] = np.array([self._gain(member, probabilities) for member in members])[
            places
        ]
        products: Floats = factors.prod(axis=1)
        return products

    @cached_property
    def _by_edge(self) -> Int64s:
        return np.argsort(self.edges)

    def _gain(self, member: int, probabilities: Floats) -> float:
        """By how much taking the k-th twin multiplies the expected ways to choose from its set."""
        run = int(np.searchsorted(self.offsets, member, side="right")) - 1
        chances = probabilities[self.edges[self.offsets[run] : self.offsets[run + 1]]]
        ways = np.ones(len(chances) + 1)  # to choose so many from the first n twins, rescaled
        for _ in range(member - self.offsets[run] + 1):
            ways = np.append(0, np.cumsum(chances * ways[:-1])) / ways[-1]
        return float(ways[-1])
