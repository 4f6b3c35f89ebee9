"""A collection as a search sees it, and what any way of searching it must provide."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from graphdb_fas.mining.findings import Found, new_found
from graphdb_fas.mining.labels import is_uncertain, labels_of, probabilities_of
from graphdb_fas.mining.records import Record, Records
from graphdb_fas.mining.scores import Judges
from graphdb_fas.model.canonical import pattern_ids
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Floats, Rows, TextColumn
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.patterns import Patterns, Shapes
from graphdb_fas.model.substitutions import SLACK

Columns = list[NDArray[Any]]

NO_IDS = np.empty((0, 2), np.uint64)


@dataclass(frozen=True, eq=False)
class Batch:
    """Patterns as a worker found them."""

    patterns: Patterns
    values: Floats
    """A column for each objective."""
    holders: Floats
    """A column for each class: the expected number of its graphs that hold the pattern."""

    def __len__(self) -> int:
        return len(self.patterns)

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self._columns())

    def take(self, rows: Rows) -> "Batch":
        return Batch(self.patterns.take(rows), self.values[rows], self.holders[rows])

    def packed(self) -> Columns:
        """Just numbers, and narrow ones, for the disk or the network. See `Problem.batch_of`."""
        return [
            column.astype(np.min_scalar_type(column.max(initial=0)))
            if column.dtype.kind == "i"
            else column
            for column in self._columns()
        ]

    def _columns(self) -> Columns:
        patterns, shapes = self.patterns, self.patterns.shapes
        return [
            *(shapes.vertex_offsets, shapes.vertex_labels.codes, shapes.edge_offsets),
            *(shapes.sources, shapes.targets, shapes.edge_labels.codes),
            NO_IDS if patterns.known_ids is None else patterns.known_ids,
            *(patterns.supports, patterns.counts),
            *(patterns.graph_offsets, patterns.graphs.codes, self.values, self.holders),
            *(() if patterns.estimated is None else (patterns.estimated,)),
        ]


class Problem:
    def __init__(self, collection: Collection, options: MiningOptions, lists_graphs: bool) -> None:
        self.collection, self.options, self.lists_graphs = collection, options, lists_graphs
        self.vertex_labels, self.edge_labels = labels_of(collection, options)
        self.probabilities = probabilities_of(collection, options)
        self.uncertain = is_uncertain(self.probabilities)
        self.approximate = self.vertex_labels.approximate or self.edge_labels.approximate
        self.least_similarity = (options.tau or 1.0) - SLACK
        self.weight_slack = SLACK * len(collection)
        needed = options.least_support(len(collection)) * len(collection)
        self.frequent_weight = max(needed - self.weight_slack, 0.0)

    def shapes(self, found: Found, rows: int) -> Shapes:
        return self._shapes(*_shape_columns(found, rows))

    def batch(self, found: Found, rows: int) -> Batch:
        """Copy patterns out of a kernel's buffer. Those that list their graphs get ids too."""
        columns: Columns = [
            *_shape_columns(found, rows),
            pattern_ids(self.shapes(found, rows)) if self.lists_graphs else NO_IDS,
            np.minimum(found.weights[:rows] / len(self.collection), 1.0),
            *(found.counts[:rows], found.graph_offsets[: rows + 1]),
            *(found.graphs[: found.graph_offsets[rows]], found.values[:rows], found.holders[:rows]),
            *([found.estimated[:rows]] if self.uncertain else []),
        ]
        return self.batch_of([column.copy() for column in columns])

    def no_batch(self, judges: Judges) -> Batch:
        return self.batch(new_found(judges, 0, 0), 0)

    def batch_of(self, columns: Columns) -> Batch:
        ids, supports, counts, graph_offsets, graphs, values, holders, *estimated = columns[6:]
        counts, graph_offsets = np.asarray(counts, np.int32), np.asarray(graph_offsets, np.int64)
        names = TextColumn(np.asarray(graphs, np.int32), self.collection.graphs.names)
        shapes = self._shapes(*columns[:6])
        flags = estimated[0] if estimated else None
        known_ids = ids if len(ids) == len(counts) else None
        patterns = Patterns(shapes, known_ids, supports, counts, graph_offsets, names, flags)
        return Batch(patterns, values, holders)

    def _shapes(self, *columns: NDArray[Any]) -> Shapes:
        vertex_offsets, vertex_labels, edge_offsets, sources, targets, edge_labels = columns
        return Shapes(
            self.collection.directed,
            np.asarray(vertex_offsets, np.int64),
            TextColumn(np.asarray(vertex_labels, np.int32), self.vertex_labels.texts),
            np.asarray(edge_offsets, np.int64),
            np.asarray(sources, np.int32),
            np.asarray(targets, np.int32),
            TextColumn(np.asarray(edge_labels, np.int32), self.edge_labels.texts),
        )


def _shape_columns(found: Found, rows: int) -> Columns:
    vertices, edges = found.vertex_offsets[rows], found.edge_offsets[rows]
    return [
        *(found.vertex_offsets[: rows + 1], found.vertex_labels[:vertices]),
        *(found.edge_offsets[: rows + 1], found.sources[:edges], found.targets[:edges]),
        found.edge_labels[:edges],
    ]


class Branch(NamedTuple):
    """A step of a DFS code. Branches sort in the order of the search."""

    forward: bool
    place: int
    """A back edge's target, or minus a forward edge's source."""
    type: int

    @classmethod
    def of(cls, step: Record) -> "Branch":
        forward = bool(step.target > step.source)
        return cls(forward, int(-step.source if forward else step.target), int(step.type))

    @classmethod
    def root(cls, number: int) -> "Branch":
        return cls(forward=True, place=1, type=number)


Position = tuple[Branch, ...]


class Subtrees(NamedTuple):
    """A unit of work: some neighbouring children of one pattern, and everything below them.

    It is named by codes alone, so any worker on the same problem can take it up.
    """

    parent: Position
    first: Branch
    last: Branch

    @property
    def position(self) -> Position:
        """Sorting by this puts results in the order in which one worker would find them."""
        return (*self.parent, self.first)


class NoRoomError(Exception):
    """A worker cannot go on within its memory. It has lost nothing, and can put its work back."""


class Worker(Protocol):
    """One thread's part of a search."""

    def take_up(self, work: Subtrees) -> None: ...

    def advance(self) -> bool:
        """Do some tens of milliseconds of the work. Says whether more is left."""

    def share(self) -> Subtrees | None:
        """Give up a large part of what is left, from its end."""

    def put_back(self) -> list[Subtrees]:
        """Give up all that is left."""

    def harvest(self) -> Batch | None:
        """The patterns found since the last harvest."""


class Engine(Protocol):
    """A problem prepared for one way of searching it. It is read-only, and shared by workers."""

    def roots(self, least_weight: float) -> list[Subtrees]:
        """All the work."""

    def worker(self, judges: Judges, goals: Records, memory: int) -> Worker: ...
