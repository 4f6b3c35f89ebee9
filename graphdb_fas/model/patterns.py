"""Many patterns as columns. No Python object exists for a pattern until someone asks for it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from graphdb_fas.model.columns import (
    Booleans,
    Floats,
    Int32s,
    Int64s,
    Rows,
    TextColumn,
    concatenate_offsets,
    offsets_of,
    select_runs,
    span,
)
from graphdb_fas.model.pattern import Pattern, PatternEdge

if TYPE_CHECKING:
    import pandas

Ids = NDArray[np.uint64]
"""Two words a row, the more significant first."""


@dataclass(frozen=True, eq=False)
class Shapes:
    """The vertices and edges of many small graphs."""

    directed: bool
    vertex_offsets: Int64s
    vertex_labels: TextColumn
    edge_offsets: Int64s
    sources: Int32s
    """Positions within the edge's own graph, as `targets` are."""
    targets: Int32s
    edge_labels: TextColumn

    @classmethod
    def of(
        cls, graphs: Iterable[tuple[Sequence[str], Sequence[tuple[int, int, str]]]], directed: bool
    ) -> Self:
        """From each graph's vertex labels and (source, target, label) edges."""
        graphs = list(graphs)
        all_edges = [edge for _, edges in graphs for edge in edges]
        return cls(
            directed,
            offsets_of([len(vertices) for vertices, _ in graphs]),
            TextColumn.of(label for vertices, _ in graphs for label in vertices),
            offsets_of([len(edges) for _, edges in graphs]),
            np.array([edge[0] for edge in all_edges], np.int32),
            np.array([edge[1] for edge in all_edges], np.int32),
            TextColumn.of(edge[2] for edge in all_edges),
        )

    @classmethod
    def concatenate(cls, parts: Sequence["Shapes"]) -> Self:
        return cls(
            parts[0].directed,
            concatenate_offsets(part.vertex_offsets for part in parts),
            TextColumn.concatenate([part.vertex_labels for part in parts]),
            concatenate_offsets(part.edge_offsets for part in parts),
            np.concatenate([part.sources for part in parts]),
            np.concatenate([part.targets for part in parts]),
            TextColumn.concatenate([part.edge_labels for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.vertex_offsets) - 1

    def take(self, rows: Rows) -> "Shapes":
        vertex_offsets, vertices = select_runs(self.vertex_offsets, rows)
        edge_offsets, edges = select_runs(self.edge_offsets, rows)
        return Shapes(
            self.directed,
            vertex_offsets,
            self.vertex_labels.take(vertices),
            edge_offsets,
            self.sources[edges],
            self.targets[edges],
            self.edge_labels.take(edges),
        )

    def vertices_of(self, row: int) -> tuple[str, ...]:
        return tuple(self.vertex_labels.tolist(span(self.vertex_offsets, row)))

    def edges_of(self, row: int) -> tuple[PatternEdge, ...]:
        edges = span(self.edge_offsets, row)
        sources, targets = self.sources[edges].tolist(), self.targets[edges].tolist()
        return tuple(map(PatternEdge, sources, targets, self.edge_labels.tolist(edges)))


@dataclass(frozen=True, eq=False)
class Ranking:
    """How well each of some patterns tells the classes apart."""

    scores: Floats
    classes: tuple[str, ...]
    frequencies: Floats
    """A column for each class: the expected share of its graphs that hold the pattern."""
    p_values: Floats | None = None

    @classmethod
    def concatenate(cls, parts: Sequence["Ranking"]) -> Self:
        p_values = [part.p_values for part in parts if part.p_values is not None]
        return cls(
            np.concatenate([part.scores for part in parts]),
            parts[0].classes,
            np.concatenate([part.frequencies for part in parts]),
            np.concatenate(p_values) if p_values else None,
        )

    def take(self, rows: Rows) -> "Ranking":
        p_values = None if self.p_values is None else self.p_values[rows]
        return Ranking(self.scores[rows], self.classes, self.frequencies[rows], p_values)

    def of(self, row: int) -> dict[str, Any]:
        """A pattern's fields of these names."""
        return {
            "score": float(self.scores[row]),
            "p_value": None if self.p_values is None else float(self.p_values[row]),
            "frequencies": dict(zip(self.classes, self.frequencies[row].tolist(), strict=True)),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Patterns(Sequence[Pattern]):
    """A sequence of patterns with their supports."""

    shapes: Shapes
    known_ids: Ids | None
    """None leaves them to be worked out if anyone asks. Most files do not."""
    supports: Floats
    counts: Int32s
    graph_offsets: Int64s
    """Each run is as long as its count, or empty if the search was told to list no graphs."""
    graphs: TextColumn
    """The names of the graphs that hold each pattern. Codes are positions in the collection."""
    estimated: Booleans | None = None
    """None for certain graphs."""
    ranking: Ranking | None = None

    @classmethod
    def concatenate(cls, parts: Sequence["Patterns"]) -> Self:
        estimated = [part.estimated for part in parts if part.estimated is not None]
        rankings = [part.ranking for part in parts if part.ranking]
        return cls(
            Shapes.concatenate([part.shapes for part in parts]),
            np.concatenate([part.ids for part in parts]),
            np.concatenate([part.supports for part in parts]),
            np.concatenate([part.counts for part in parts]),
            concatenate_offsets(part.graph_offsets for part in parts),
            TextColumn.concatenate([part.graphs for part in parts]),
            np.concatenate(estimated) if estimated else None,
            Ranking.concatenate(rankings) if rankings else None,
        )

    @cached_property
    def ids(self) -> Ids:
        return self._ids_at(slice(0, len(self)))

    def __len__(self) -> int:
        return len(self.supports)

    def __repr__(self) -> str:
        return f"<{len(self):,} patterns>"

    def __iter__(self) -> Iterator[Pattern]:
        return map(self._pattern, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> "Patterns": ...
    def __getitem__(self, index: int | slice) -> "Pattern | Patterns":
        if isinstance(index, slice):
            rows = range(len(self))[index]
            if rows.step == 1:
                return self.take(slice(rows.start, rows.start + len(rows)))
            return self.take(np.array(rows, np.int64))
        return self._pattern(range(len(self))[index])

    @property
    def edge_counts(self) -> Int64s:
        return np.diff(self.shapes.edge_offsets)

    def id_of(self, row: int) -> str:
        return "{:016x}{:016x}".format(*self.ids[row].tolist())

    def graphs_of(self, row: int) -> Int32s:
        """The positions in the collection of the graphs that hold a pattern, ascending."""
        return self.graphs.codes[span(self.graph_offsets, row)]

    def take(self, rows: Rows) -> "Patterns":
        graph_offsets, graphs = select_runs(self.graph_offsets, rows)
        return Patterns(
            self.shapes.take(rows),
            None if self.known_ids is None else self.known_ids[rows],
            self.supports[rows],
            self.counts[rows],
            graph_offsets,
            self.graphs.take(graphs),
            None if self.estimated is None else self.estimated[rows],
            self.ranking and self.ranking.take(rows),
        )

    def best_rows(self, limit: int | None = None) -> Int64s:
        """Rows by falling score, or else support. Ties go to fewer edges, then to the lesser id."""
        merits = significant_digits(self.ranking.scores if self.ranking else self.supports)
        rows = np.arange(len(self))
        if limit is not None and 0 < limit < len(self):
            rows = np.flatnonzero(merits >= np.partition(merits, -limit)[-limit])
        ids = self._ids_at(rows)
        keys = ids[:, 1], ids[:, 0], self.edge_counts[rows], -merits[rows]
        return rows[np.lexsort(keys)][:limit]

    def best(self, limit: int | None = None) -> "Patterns":
        """The patterns of highest score, or else support, best first."""
        return self.take(self.best_rows(limit))

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each pattern."""
        from graphdb_fas.formats.frames import patterns_frame

        return patterns_frame(self)

    def _repr_html_(self) -> str:
        """How a notebook shows them."""
        from graphdb_fas.report.notebook import gallery

        return gallery(self)

    def _ids_at(self, rows: Rows) -> Ids:
        if self.known_ids is not None:
            return self.known_ids[rows]
        from graphdb_fas.model.canonical import pattern_ids  # with numba, which is slow to import

        return pattern_ids(self.shapes.take(rows))

    def _pattern(self, row: int) -> Pattern:
        return Pattern(
            id=self.id_of(row),
            directed=self.shapes.directed,
            vertices=self.shapes.vertices_of(row),
            edges=self.shapes.edges_of(row),
            support=float(self.supports[row]),
            count=int(self.counts[row]),
            graphs=tuple(self.graphs.tolist(span(self.graph_offsets, row))),
            estimated=self.estimated is not None and bool(self.estimated[row]),
            **(self.ranking.of(row) if self.ranking else {}),
        )


def parse_ids(texts: Iterable[str]) -> Ids:
    return np.frombuffer(bytes.fromhex("".join(texts)), ">u8").astype(np.uint64).reshape(-1, 2)


def significant_digits(values: Floats, digits: int = 10) -> Floats:
    """Rounded, so that the order in which a sum was taken cannot decide a rank."""
    scale = 10.0 ** (digits - 1 - np.floor(np.log10(np.maximum(values, 1e-200))))
    rounded: Floats = np.round(values * scale) / scale
    return rounded
