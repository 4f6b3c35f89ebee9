"""A collection prepared for the search: only edges that can be frequent, and one of each twin."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from graphdb_fas.mining.adjacency import by_vertex
from graphdb_fas.mining.edge_types import Kinds, edge_types
from graphdb_fas.mining.grouping import group
from graphdb_fas.mining.half_edges import half_edges_of
from graphdb_fas.mining.labels import Labels
from graphdb_fas.mining.problem import Problem
from graphdb_fas.mining.records import LOOP, NONE, Data
from graphdb_fas.mining.twins import Twins
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Floats, Int32s, Int64s, owners_of, take_runs
from graphdb_fas.model.kinds import RHO


class RootEmbeddings(NamedTuple):
    """The embeddings of a pattern of one vertex, by graph."""

    graphs: Int32s
    vertices: Int32s
    similarities: Floats


@dataclass(frozen=True, eq=False)
class Roots:
    """Finds the vertices that a label matches."""

    labels: Labels
    graph_of_vertex: Int32s
    offsets: Int64s
    vertices: Int32s
    """By data label, without the leaves that have an earlier twin."""
    entry_offsets: Int64s
    entries: Int32s
    """The rows of `labels.pattern_labels`, by pattern label."""
    data_label_of_entry: Int32s

    @classmethod
    def of(cls, labels: Labels, graph_of_vertex: Int32s, later_leaves: Int64s) -> Self:
        size = len(labels.texts)
        data_labels = labels.codes.copy()
        data_labels[later_leaves] = size
        return cls(
            labels,
            graph_of_vertex,
            *by_vertex(data_labels, size + 1),
            *by_vertex(labels.pattern_labels, size),
            owners_of(labels.offsets),
        )

    def worth_trying(self, least_weight: float) -> list[int]:
        """The labels that may be frequent."""
        weights = np.diff(self.offsets)[self.data_label_of_entry] * self.labels.similarities
        bounds = np.bincount(self.labels.pattern_labels, weights)
        labels: list[int] = np.flatnonzero((bounds >= least_weight) & (bounds > 0)).tolist()
        return labels

    def embeddings(self, label: int) -> RootEmbeddings:
        entries = self.entries[self.entry_offsets[label] : self.entry_offsets[label + 1]]
        offsets, rows = take_runs(self.offsets, self.data_label_of_entry[entries])
        order = np.argsort(self.vertices[rows], kind="stable")
        vertices = self.vertices[rows[order]]
        similarities = np.repeat(self.labels.similarities[entries], np.diff(offsets))[order]
        return RootEmbeddings(self.graph_of_vertex[vertices], vertices, similarities)


def search_data(problem: Problem) -> tuple[Data, Roots]:
    collection, vertex_count = problem.collection, len(problem.collection.vertices)
    kind_of_edge, kinds = _kinds(problem)
    table = edge_types(
        kinds,
        problem.vertex_labels,
        problem.edge_labels,
        directed=collection.directed,
        least_similarity=problem.least_similarity,
        least_weight=problem.frequent_weight,
    )
    if problem.options.via == "simple" and RHO in problem.vertex_labels.texts:
        rho = problem.vertex_labels.texts.index(RHO)
        table.types["extent"][
            (table.types["source_label"] == rho) | (table.types["target_label"] == rho)
        ] = 1
    is_possible = problem.probabilities > 0
    is_listed = is_possible & (table.runs[::2] != NONE)[kind_of_edge]
    # An estimate depends on the twins, so uncertain ones must not depend on the threshold.
    edges = np.flatnonzero(is_possible if problem.uncertain else is_listed)
    twins = Twins.among(edges, collection, problem.vertex_labels.codes, problem.edge_labels.codes)
    is_listed[twins.edges[twins.is_later]] = False
    next_twin = _chains(twins, collection)
    half_edges, edge_of_half = half_edges_of(
        collection, is_listed, kind_of_edge, table.runs, next_twin
    )
    data = Data(
        vertex_count=vertex_count,
        first_vertex=collection.vertices.offsets,
        half_edges=half_edges,
        edge_of_half=edge_of_half,
        first_reading=table.first_reading.astype(np.uint32),
        readings=table.readings,
        types=table.types,
        next_twin=next_twin,
        approximate=problem.approximate,
        least_similarity=problem.least_similarity,
        uncertain=problem.uncertain,
        first_edge=collection.edges.offsets,
        chances=twins.conditional_chances(problem.probabilities)
        if problem.uncertain
        else np.zeros(0),
    )
    later_leaves = twins.leaves[twins.is_later & (twins.leaves != NONE)]
    return data, Roots.of(
        problem.vertex_labels, owners_of(collection.vertices.offsets), later_leaves
    )


def _kinds(problem: Problem) -> tuple[Int64s, Kinds]:
    edges, vertex_labels = problem.collection.edges, problem.vertex_labels.codes
    labels, source_labels = problem.edge_labels.codes, vertex_labels.take(edges.sources)
    target_labels = np.where(
        edges.sources == edges.targets, LOOP, vertex_labels.take(edges.targets)
    )
    kind_of_edge, examples = group(source_labels, labels, target_labels - LOOP)
    pairs = np.sort(owners_of(edges.offsets) * np.int64(len(examples)) + kind_of_edge)
    once_per_graph = pairs[np.diff(pairs, prepend=-1) > 0] % max(len(examples), 1)
    return kind_of_edge, Kinds(
        source_labels[examples],
        labels[examples],
        target_labels[examples],
        edge_counts=np.bincount(kind_of_edge),
        graph_counts=np.bincount(once_per_graph),
    )


def _chains(twins: Twins, collection: Collection) -> Int32s:
    """For each item, the next of its twins."""
    vertex_count = len(collection.vertices)
    goes_by_edge = twins.is_later | (twins.leaves == NONE)
    items = np.where(goes_by_edge, vertex_count + twins.edges, twins.leaves)
    next_twin = np.full(vertex_count + len(collection.edges), NONE, np.int32)
    next_twin[items[:-1][twins.is_later[1:]]] = items[twins.is_later]
    return next_twin
