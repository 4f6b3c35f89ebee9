"""Where given patterns occur in a collection, in the user's own names and ids."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from graphdb_fas.errors import DataError, OptionError
from graphdb_fas.formats import atomic_output, check_writable
from graphdb_fas.formats.cells import to_cell
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.registry import without_gz
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.pattern import Embeddings, Pattern
from graphdb_fas.progress import track

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 10_000


class Occurrence(NamedTuple):
    pattern: str
    """Its id."""
    graph: str
    similarity: float
    probability: float
    """The chance that all of these edges exist."""
    graph_probability: float
    """The chance that the graph holds the pattern, here or elsewhere."""
    estimated: bool
    """Whether `graph_probability` is an estimate."""
    vertices: list[str]
    """Ids, in the order of the pattern's vertices, as `edges` are in that of its edges."""
    edges: list[str]


class GraphCount(NamedTuple):
    pattern: str
    graph: str
    occurrences: int
    similarity: float
    """That of the best occurrence."""
    graph_probability: float
    estimated: bool


class Occurrences:
    """Iterate to list them: by pattern, then by graph, and there the best first.

    They are searched for when asked for, so `counts` works where they are too many to list.
    """

    def __init__(
        self, patterns: Sequence[Pattern], collection: Collection, options: MiningOptions
    ) -> None:
        from graphdb_fas.mining.matching import Matcher  # slow to import

        self.patterns = [_fitted(pattern, collection, options) for pattern in patterns]
        self.collection, self.options = collection, options
        if len(self.patterns) == 1:
            _warn_of_absent_labels(self.patterns[0], collection, options)
        with track("Indexing graphs"):
            self._matcher = Matcher(collection, options)

    def __iter__(self) -> Iterator[Occurrence]:
        return (row for pattern in self.patterns for row in self.of(pattern))

    def of(self, pattern: Pattern) -> Iterator[Occurrence]:
        """Those of one of `patterns`."""
        found = self._listed(pattern)
        names, vertices, edges = self._names, self.collection.vertices, self.collection.edges
        for start in range(0, len(found), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            chances = edges.probabilities[found.edges[rows]]
            if self.options.threshold is not None:
                chances = np.ones_like(chances)
            yield from map(
                Occurrence,
                [pattern.id] * _ROWS_AT_ONCE,
                [names[graph] for graph in found.graphs[rows].tolist()],
                found.similarities[rows].tolist(),
                chances.prod(axis=1).tolist(),
                found.probabilities[rows].tolist(),
                found.estimated[rows].tolist(),
                vertices.ids.tolist(found.vertices[rows]),
                edges.ids.tolist(found.edges[rows]),
            )

    def counts(self) -> Iterator[GraphCount]:
        """A row for each pattern and each graph that holds it."""
        return (row for pattern in self.patterns for row in self.counts_of(pattern))

    def counts_of(self, pattern: Pattern) -> list[GraphCount]:
        with track("Counting occurrences"):
            counts, best = (
                self._matcher.occurrence_counts(pattern),
                self._matcher.embeddings(pattern),
            )
        columns = best.graphs, best.similarities, best.probabilities, best.estimated
        return [
            GraphCount(pattern.id, self._names[graph], counts[graph], *rest)
            for graph, *rest in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def write(self, output: str | Path, *, count: bool = False) -> int:
        """Write the occurrences, or their counts, as .csv or .jsonl. Returns the number of rows."""
        check_output(output)
        rows: Iterable[Occurrence | GraphCount] = self.counts() if count else self
        is_table, written = _suffix(output) == ".csv", 0
        order = max((len(pattern.vertices) for pattern in self.patterns), default=0)
        size = max((len(pattern.edges) for pattern in self.patterns), default=0)
        with atomic_output(output) as file, track("Writing", unit="rows") as task:
            if is_table:
                file.write(_csv_line(GraphCount._fields if count else _columns(order, size)))
            for row in rows:
                file.write(_csv_line(_cells(row, order, size)) if is_table else json_line(row))
                task.advance()
                written += 1
        return written

    @property
    def _names(self) -> Sequence[str]:
        return self.collection.graphs.names

    def _listed(self, pattern: Pattern) -> Embeddings:
        from graphdb_fas.mining.matching import MAX_EMBEDDINGS

        try:
            with track("Listing occurrences"):
                return self._matcher.embeddings(pattern, every=True)
        except OptionError:
            raise DataError(
                f"{pattern} has over {MAX_EMBEDDINGS:,} embeddings, too many to list. "
                "Use --count, or a more specific pattern."
            ) from None


def json_line(row: Occurrence | GraphCount) -> bytes:
    values = row._asdict()
    if isinstance(row, GraphCount):  # a count may not fit into 64 bits
        values["occurrences"] = orjson.Fragment(str(row.occurrences))
    return orjson.dumps(values, option=orjson.OPT_APPEND_NEWLINE)


def check_output(output: str | Path, inputs: Iterable[Path] = ()) -> None:
    if _suffix(output) not in (".csv", ".jsonl"):
        raise OptionError(f"Cannot write occurrences to {output}. Name a .csv or a .jsonl file.")
    check_writable(output, inputs)


def _suffix(output: str | Path) -> str:
    return without_gz(Path(output)).suffix.lower()


def _columns(order: int, size: int) -> list[str]:
    vertices = [f"vertex_{place}" for place in range(order)]
    return [*Occurrence._fields[:-2], *vertices, *(f"edge_{place}" for place in range(size))]


def _cells(row: Occurrence | GraphCount, order: int, size: int) -> Sequence[object]:
    if isinstance(row, GraphCount):
        return row
    return [*row[:-2], *(row.vertices + [""] * order)[:order], *(row.edges + [""] * size)[:size]]


def _csv_line(cells: Iterable[object]) -> bytes:
    texts = (to_cell(cell) if isinstance(cell, str) else str(cell).lower() for cell in cells)
    return (",".join(texts) + "\n").encode()


def _fitted(pattern: Pattern, collection: Collection, options: MiningOptions) -> Pattern:
    """The pattern as the matcher has to see it. It keeps its id."""
    if pattern.edges and pattern.directed != collection.directed:
        if collection.directed:
            raise DataError(
                f"The graphs are directed, but {pattern} is not. Give its edges arrows, as in "
                "(A)-[x]->(B), or read the graphs with --undirected."
            )
        raise DataError(
            f"The graphs are undirected, but {pattern} is directed. Leave out its arrowheads, or "
            "read the graphs with --directed."
        )
    if options.ignore_vertex_labels:
        pattern = replace(pattern, vertices=("",) * len(pattern.vertices))
    if options.ignore_edge_labels:
        pattern = replace(pattern, edges=tuple(edge._replace(label="") for edge in pattern.edges))
    return pattern


def _warn_of_absent_labels(
    pattern: Pattern, collection: Collection, options: MiningOptions
) -> None:
    for kind, wanted, column in (
        ("vertex", pattern.vertices, collection.vertices.labels),
        ("edge", [edge.label for edge in pattern.edges], collection.edges.labels),
    ):
        if getattr(options, f"ignore_{kind}_labels"):
            continue
        table, used = getattr(options, f"{kind}_substitutions"), column.used_values()
        for label in dict.fromkeys(wanted):
            if set(table.matches(label) if table else [label]).isdisjoint(used):
                hint = "" if label else f" To match any label, add --ignore-{kind}-labels."
                log.warning(
                    f"No {kind} has the label {label!r}; they have {excerpt(sorted(used))}.{hint}"
                )
