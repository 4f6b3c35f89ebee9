"""Reading gSpan text: `t # NAME`, then `v ID LABEL` and `e SOURCE TARGET LABEL` lines."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphdb_fas.errors import DataError
from graphdb_fas.formats.gspan_words import NO_WORD, Words, split_words
from graphdb_fas.formats.gspan_writer import DIRECTED, END_MARK
from graphdb_fas.formats.inputs import Block, excerpt, locator, open_blocks
from graphdb_fas.formats.texts import compacted
from graphdb_fas.model.assembly import Assembler, EdgeRows, GraphRows, VertexRows
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Int32s, Int64s, TextColumn
from graphdb_fas.parts import Parts, Spool
from graphdb_fas.reading_options import ReadingOptions

_IGNORED, _GRAPH, _VERTEX, _EDGE, _UNKNOWN = range(5)
_KINDS = {"t": _GRAPH, "v": _VERTEX, "e": _EDGE, "x": _IGNORED, "x:": _IGNORED, "": _IGNORED}
_COMMENT_STARTS = ("#", "%", "//")
_GRAPH_FORMS = "`t # NAME`, `t # NAME CLASS` or `t # NAME * COUNT`"
_GRAPH_LINE = re.compile(r"^[ \t]*t(?![^ \t\n])", re.MULTILINE)


def read(path: Path, options: ReadingOptions, size: int) -> Parts:
    reader, directed = _Reader(path), options.directed
    parts: Spool[Collection] = Spool()
    with open_blocks(path) as blocks:
        for line, text in blocks:
            directed |= line == 1 and text.startswith(DIRECTED)
            if reader.size >= size and (found := _GRAPH_LINE.search(text)):
                head, text = text[: found.start()], text[found.start() :]
                reader.add(Block(line, head))
                parts.append(reader.take_part(directed))
                line += head.count("\n")
            reader.add(Block(line, text))
    parts.append(reader.take_part(directed))
    return parts


@dataclass
class _Elements:
    """The `v` or the `e` lines so far, in one part for each block."""

    form: str
    width: int
    """The number of words after the first. The last is the label."""
    lines: list[Int64s] = field(default_factory=lambda: [np.empty(0, np.int64)])
    graphs: list[Int32s] = field(default_factory=lambda: [np.empty(0, np.int32)])
    words: list[list[TextColumn]] = field(default_factory=list)

    def column(self, place: int) -> TextColumn:
        return TextColumn.concatenate([TextColumn.of([]), *(part[place] for part in self.words)])


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.end_line: int | None = None
        self.graph_count = 0
        self.assembler = Assembler()
        self._start_part()

    def _start_part(self) -> None:
        self.size = 0
        self.names: list[str] = []
        self.classes: list[str | None] = []
        self.graph_lines: list[int] = []
        self.vertices = _Elements("`v ID LABEL`", 2)
        self.edges = _Elements("`e SOURCE TARGET LABEL`", 3)

    def add(self, block: Block) -> None:
        words = split_words(block.text)
        kinds = _kinds(words)
        self.size += int(np.count_nonzero(kinds != _IGNORED))
        self._refuse(
            block,
            np.flatnonzero(kinds == _UNKNOWN),
            "is no gSpan line. Lines start with t, v or e; for another format, give --format.",
        )
        graphs = np.cumsum(kinds == _GRAPH, dtype=np.int32) + np.int32(len(self.names) - 1)
        self._add_graphs(block, words, np.flatnonzero(kinds == _GRAPH))
        if self.end_line is not None:
            rows = np.flatnonzero(kinds != _IGNORED)
            self._refuse(
                block,
                rows[rows > self.end_line - block.line],
                f"follows the end mark `t # -1` of line {self.end_line}. Remove that mark.",
            )
        for kind, elements in (_VERTEX, self.vertices), (_EDGE, self.edges):
            rows = np.flatnonzero(kinds == kind)
            self._add_elements(elements, block, words, rows, graphs[rows])

    def take_part(self, directed: bool) -> Collection:
        part = self.assembler.assemble(
            GraphRows(
                where=locator(self.path, np.array(self.graph_lines)),
                names=self.names,
                classes=self.classes,
            ),
            VertexRows(
                where=locator(self.path, np.concatenate(self.vertices.lines)),
                graphs=np.concatenate(self.vertices.graphs),
                ids=self.vertices.column(0),
                labels=self.vertices.column(1),
            ),
            EdgeRows(
                where=locator(self.path, np.concatenate(self.edges.lines)),
                graphs=np.concatenate(self.edges.graphs),
                sources=self.edges.column(0),
                targets=self.edges.column(1),
                labels=self.edges.column(2),
            ),
            directed=directed,
        )
        self._start_part()
        return part

    def _add_graphs(self, block: Block, words: Words, rows: NDArray[np.intp]) -> None:
        for row, line in zip(rows.tolist(), words.of_lines(rows), strict=True):
            heading = _heading(line)
            if heading is None:
                raise self._error(block, row, f"is not {_GRAPH_FORMS}. Names hold no spaces.")
            name, graph_class = heading
            if name == END_MARK:
                self.end_line = self.end_line or block.line + row
                return
            self.names.append(name or str(self.graph_count))
            self.graph_count += 1
            self.classes.append(graph_class or None)
            self.graph_lines.append(block.line + row)

    def _add_elements(
        self,
        elements: _Elements,
        block: Block,
        words: Words,
        rows: NDArray[np.intp],
        graphs: Int32s,
    ) -> None:
        self._refuse(block, rows[graphs < 0], "belongs to no graph. Put `t # NAME` above it.")
        *columns, surplus = (words.codes[place][rows] for place in range(1, elements.width + 2))
        self._refuse(block, rows[columns[-2] == NO_WORD], f"is cut short. Write {elements.form}.")
        comment = words.values.index("#") if "#" in words.values else NO_WORD
        self._refuse(
            block,
            rows[(surplus != NO_WORD) & (surplus != comment)],
            f"has more words than {elements.form}. "
            "For spaces in labels or further values, use .jsonl or tables.",
        )
        elements.lines.append(rows + block.line)
        elements.graphs.append(graphs)
        elements.words.append([compacted(codes, words.values) for codes in columns])

    def _refuse(self, block: Block, rows: NDArray[np.intp], fault: str) -> None:
        if len(rows):
            raise self._error(block, int(rows[0]), fault)

    def _error(self, block: Block, row: int, fault: str) -> DataError:
        text = block.text.split("\n")[row].strip()
        return DataError(f"{self.path}, line {block.line + row}: {excerpt(text)} {fault}")


def _kinds(words: Words) -> NDArray[np.int8]:
    first_words = compacted(words.codes[0], words.values)
    kinds = [
        _IGNORED if word.startswith(_COMMENT_STARTS) else _KINDS.get(word, _UNKNOWN)
        for word in first_words.values
    ]
    return np.array(kinds, np.int8)[first_words.codes]


def _heading(line: list[str]) -> tuple[str, str] | None:
    """The name and class on a `t` line, either of which may be empty."""
    _, mark, name, fourth, fifth, sixth = line
    if mark != "#":
        # `t 7` and `t #7`. Further words mean different things to different programs.
        return None if name else (mark.removeprefix("#"), "")
    if fourth == "#" or (fourth == "*" and fifth and sixth in ("", "#")):
        return name, ""
    return (name, fourth) if fourth != "*" and fifth in ("", "#") else None
