"""A pattern where it occurs: in its whole graph if that is small, else amid the nearest edges."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphdb_fas.mining.matching import Matcher
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Floats, Int32s, Int64s, Integers
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.pattern import Embeddings, Pattern, PatternEdge
from graphdb_fas.model.substitutions import SLACK
from graphdb_fas.report.classes import Classes
from graphdb_fas.report.drawing import draw_scene
from graphdb_fas.report.palette import Palette
from graphdb_fas.report.scene import stage
from graphdb_fas.report.wording import clipped

_CANDIDATES_PER_CLASS = 8
_MOST_EDGES_WHOLE = 64
_MOST_RINGS_WHOLE = 7
"""Independent cycles. A denser graph is a tangle."""
_CONTEXT_EDGES = 7


class Substitution(NamedTuple):
    found: str
    wanted: str


@dataclass(frozen=True)
class Occurrence:
    graph: str
    class_: str | None
    similarity: float
    probability: float
    estimated: bool
    drawing: int
    """A position in the finder's `drawings`. Occurrences in one small graph share theirs."""
    edges_shown: int
    edges_in_graph: int
    marked: list[str]
    """The names, in the drawing, of the vertices and edges that the pattern covers."""
    substituted: dict[str, Substitution]
    vertex_rows: list[int]
    vertex_ids: list[str]


class OccurrenceFinder:
    def __init__(
        self, graphs: Collection, options: MiningOptions, classes: Classes, palette: Palette
    ) -> None:
        self._graphs, self._options, self._palette = graphs, options, palette
        self._matcher = Matcher(graphs, options)
        self._class_codes = classes.codes if len(classes) else np.zeros(len(graphs), np.uint8)
        self._sizes = np.diff(graphs.edges.offsets)
        self.uncertain = options.threshold is None and graphs.uncertain_edge_count > 0
        self._drawn: dict[tuple[tuple[int, ...], tuple[int, ...]], int] = {}
        self.drawings: list[str] = []

    def everywhere(self, pattern: Pattern, holders: Int32s | None) -> Embeddings:
        return self._matcher.embeddings(pattern, holders)

    def in_some(self, pattern: Pattern, holders: Int32s) -> Embeddings:
        """In each class's smallest graphs, which are the clearest, and most often shared."""
        by_size = holders[np.argsort(self._sizes[holders], kind="stable")]
        codes = self._class_codes[by_size]
        some = [by_size[codes == code][:_CANDIDATES_PER_CLASS] for code in np.unique(codes)]
        return self._matcher.embeddings(pattern, np.sort(np.concatenate(some)))

    def chances(self, found: Embeddings) -> Floats:
        chances = np.zeros(len(self._graphs))
        chances[found.graphs] = found.probabilities
        return chances

    def examples(self, pattern: Pattern, found: Embeddings, count: int) -> Iterator[Occurrence]:
        """The best, and then those that add a class, or a substitution, to what is shown."""
        sizes = self._sizes[found.graphs]
        is_bare = sizes == len(pattern.edges)  # it would only repeat the pattern's own drawing
        order = np.lexsort((sizes, is_bare, -found.weights.round(9)))
        classes, similarities = self._class_codes[found.graphs], found.similarities.round(9)
        seen = np.zeros(len(found))
        for _ in range(min(count, len(found))):
            row = int(order[seen[order].argmin()])
            seen += (classes == classes[row]) + 1.5 * (similarities == similarities[row])
            seen[row] = np.inf
            yield self._occurrence(pattern, found, row)

    def _occurrence(self, pattern: Pattern, found: Embeddings, row: int) -> Occurrence:
        graphs, graph = self._graphs, int(found.graphs[row])
        vertices, edges = self._surroundings(graph, found.vertices[row], found.edges[row])
        vertex_names = [f"v{vertices.index(vertex)}" for vertex in found.vertices[row].tolist()]
        edge_names = [f"e{edges.index(edge)}" for edge in found.edges[row].tolist()]
        substituted: dict[str, Substitution] = {}
        if self._options.vertex_substitutions:
            labels = graphs.vertices.labels.tolist(found.vertices[row])
            substituted |= _differing(vertex_names, labels, pattern.vertices)
        if self._options.edge_substitutions:
            labels = graphs.edges.labels.tolist(found.edges[row])
            substituted |= _differing(edge_names, labels, [edge.label for edge in pattern.edges])
        return Occurrence(
            graph=graphs.graphs.names[graph],
            class_=graphs.graphs.classes[graph],
            similarity=float(found.similarities[row]),
            probability=float(found.probabilities[row]),
            estimated=bool(found.estimated[row]),
            drawing=self._drawing(vertices, edges),
            edges_shown=len(edges),
            edges_in_graph=int(self._sizes[graph]),
            marked=vertex_names + edge_names,
            substituted=substituted,
            vertex_rows=found.vertices[row].tolist(),
            vertex_ids=list(map(clipped, graphs.vertices.ids.tolist(found.vertices[row]))),
        )

    def _surroundings(
        self, graph: int, vertices: Int32s, edges: Int32s
    ) -> tuple[list[int], list[int]]:
        """The rows of the vertices and edges to draw, which are connected."""
        table, span = self._graphs.edges, self._graphs.edges.rows_of(graph)
        least = self._options.threshold - SLACK if self._options.threshold else 0
        rows = span.start + np.flatnonzero(table.probabilities[span] > least)
        ends = np.stack([table.sources[rows], table.targets[rows]], axis=1)
        if len(rows) <= _MOST_EDGES_WHOLE:
            reached = _component(ends.tolist(), set(vertices.tolist()))
            inside = rows[np.isin(ends[:, 0], list(reached))].tolist()
            if len(inside) - len(reached) < _MOST_RINGS_WHOLE:
                return sorted(reached), inside
        touching = rows[np.isin(ends, vertices).any(axis=1) & ~np.isin(rows, edges)]
        shown = [*edges.tolist(), *self._context(touching, vertices)]
        around = np.stack([table.sources[shown], table.targets[shown]], axis=1).ravel()
        return list(dict.fromkeys([*vertices.tolist(), *around.tolist()])), shown

    def _context(self, touching: Int64s, vertices: Integers) -> list[int]:
        """The likeliest edges of each vertex in turn."""
        table = self._graphs.edges
        touching = touching[np.argsort(-table.probabilities[touching], kind="stable")]
        sources, targets = table.sources[touching], table.targets[touching]
        turns = [
            (turn, edge)
            for vertex in vertices.tolist()
            for turn, edge in enumerate(touching[(sources == vertex) | (targets == vertex)][:3])
        ]
        edges = dict.fromkeys(int(edge) for _, edge in sorted(turns, key=lambda pair: pair[0]))
        return list(edges)[:_CONTEXT_EDGES]

    def _drawing(self, vertices: list[int], edges: list[int]) -> int:
        key = tuple(vertices), tuple(edges)
        if key not in self._drawn:
            self._drawn[key] = len(self.drawings)
            self.drawings.append(self._draw(vertices, edges))
        return self._drawn[key]

    def _draw(self, vertices: list[int], edges: list[int]) -> str:
        table, place = self._graphs.edges, {row: place for place, row in enumerate(vertices)}
        colours, lines = {}, []
        for edge in edges:
            label = text = table.labels[edge]
            if self.uncertain:
                text = f"{label} {table.probabilities[edge]:.2g}".lstrip()
            colours[text] = self._palette.edge(label)
            lines.append(PatternEdge(place[table.sources[edge]], place[table.targets[edge]], text))
        labels = tuple(self._graphs.vertices.labels[vertex] for vertex in vertices)
        part = Pattern("", self._graphs.directed, labels, tuple(lines), 0, 0, ())
        return draw_scene(part, stage(part), Palette(self._palette.vertices, colours), named=True)


def _differing(
    names: Sequence[str], found: Sequence[str], wanted: Sequence[str]
) -> dict[str, Substitution]:
    pairs = zip(names, map(Substitution, found, wanted), strict=True)
    return {name: pair for name, pair in pairs if pair.found != pair.wanted}


def _component(ends: list[list[int]], reached: set[int]) -> set[int]:
    while more := {end for pair in ends if not reached.isdisjoint(pair) for end in pair} - reached:
        reached |= more
    return reached
