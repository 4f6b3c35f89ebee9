"""Graphs that arrive one by one, with attributes that do not have their roles yet."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson

from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.formats.texts import TextCoder
from graphdb_fas.model.assembly import Assembler, EdgeRows, GraphRows, Locator, VertexRows
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Int32s, TextColumn
from graphdb_fas.parts import Parts, Spool, batched

Attributes = dict[str, Any]
"""Values are of JSON's own types."""


class Record(NamedTuple):
    source: str
    """What comes before a line's number in a message, such as "a.gxl, line"."""
    line: int
    name: str
    attributes: Attributes
    vertices: Sequence[tuple[int, str, Attributes]]
    """Line, id and attributes."""
    edges: Sequence[tuple[int, str, str, str, Attributes]]
    """Line, id, source, target and attributes."""


def parts_of(records: Iterable[Record], bad: BadRecords, size: int) -> Parts:
    """Graphs without labels, whose properties are all their attributes. See `choices.py`."""
    assembler = Assembler()
    batches = batched(records, lambda record: 1 + len(record.vertices) + len(record.edges), size)
    return Spool(_part(batch, bad, assembler) for batch in batches)


def _part(records: Iterable[Record], bad: BadRecords, assembler: Assembler) -> Collection:
    sources: list[str] = []
    graphs, vertices, edges = _Rows(sources, 1), _Rows(sources, 1), _Rows(sources, 3)
    for record in records:
        with bad.guard():
            if bad.skip:  # a fault must show before the record is among the others
                _part([record], BadRecords(skip=False), Assembler())
            graphs.extend([(record.line, record.name, record.attributes)])
            vertices.extend(record.vertices)
            edges.extend(record.edges)
            sources.append(record.source)
    edge_ids = edges.column(0)
    return assembler.assemble(
        GraphRows(
            where=graphs.locator(), names=graphs.column(0).tolist(), properties=graphs.column(-1)
        ),
        VertexRows(
            where=vertices.locator(),
            graphs=vertices.graphs(),
            ids=vertices.column(0),
            labels=vertices.blanks(),
            properties=vertices.column(-1),
        ),
        EdgeRows(
            where=edges.locator(),
            graphs=edges.graphs(),
            ids=edge_ids if any(edge_ids.values) else None,
            sources=edges.column(1),
            targets=edges.column(2),
            labels=edges.blanks(),
            properties=edges.column(-1),
        ),
        directed=False,
    )


def as_json(attributes: Attributes) -> str:
    """Keys are sorted, so that equal properties are equal texts."""
    return orjson.dumps(attributes, option=orjson.OPT_SORT_KEYS).decode()


class _Rows:
    """Rows of a line number, some texts and attributes, as columns."""

    def __init__(self, sources: list[str], texts: int) -> None:
        self._sources = sources
        self._sizes: list[int] = []
        self._lines = array("q")
        self._columns = [TextCoder() for _ in range(texts + 1)]

    def extend(self, rows: Sequence[tuple[Any, ...]]) -> None:
        self._sizes.append(len(rows))
        if rows:
            lines, *texts, attributes = zip(*rows, strict=True)
            self._lines.extend(lines)
            for coder, column in zip(self._columns, texts, strict=False):
                coder.extend(column)
            self._columns[-1].extend(map(as_json, attributes))

    def column(self, place: int) -> TextColumn:
        return self._columns[place].column()

    def blanks(self) -> TextColumn:
        return TextColumn.filled("", len(self._lines))

    def graphs(self) -> Int32s:
        return np.repeat(np.arange(len(self._sizes), dtype=np.int32), self._sizes)

    def locator(self) -> Locator:
        graphs = self.graphs()
        return lambda row: f"{self._sources[graphs[row]]} {self._lines[row]}"
