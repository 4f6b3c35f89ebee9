"""Patterns in JSON Lines, as `renderers.JsonLines` writes them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import DTypeLike, NDArray

from graphdb_fas.errors import DataError
from graphdb_fas.formats.inputs import Block, locator, open_blocks
from graphdb_fas.formats.pattern_checks import check_shapes
from graphdb_fas.formats.texts import TextCoder
from graphdb_fas.model.canonical import pattern_ids
from graphdb_fas.model.columns import Int64s, TextColumn, offsets_of, owners_of
from graphdb_fas.model.kinds import KIND_NAMES
from graphdb_fas.model.patterns import Patterns, Ranking, Shapes

_FAULTS = (ValueError, KeyError, TypeError, AttributeError, OverflowError)
_KIND_NAMED = {name: label for label, name in KIND_NAMES.items()}

Record = dict[str, Any]


def read_jsonl_patterns(path: Path) -> tuple[Patterns, bool]:
    """The patterns, and whether the search that found them was complete."""
    reader = _Reader(path)
    with open_blocks(path) as blocks:
        parts = [reader.read(block) for block in blocks]
    patterns = Patterns.concatenate([part for part in parts if part] or [reader.batch([])])
    check_shapes(patterns.shapes, locator(path, np.array(reader.line_numbers)))
    return replace(patterns, known_ids=pattern_ids(patterns.shapes)), reader.complete


class _Reader:
    """Works on whole columns of a block, and looks at single lines only to name a faulty one."""

    def __init__(self, path: Path) -> None:
        self.line_numbers: list[int] = []
        self.complete = True
        self._path = path
        self._first: Record = {}
        """The first pattern shows which of the optional fields all have."""

    def read(self, block: Block) -> Patterns:
        numbered = enumerate(block.text.split("\n"), start=block.line)
        lines = {number: line for number, line in numbered if line and not line.isspace()}
        self.line_numbers += lines
        try:
            return self.batch(list(lines.values()))
        except _FAULTS:
            for number, line in lines.items():
                self._check(number, line)
            raise

    def batch(self, lines: list[str]) -> Patterns:
        records = list(map(orjson.loads, lines))
        self._first = self._first or next(iter(records), {})
        heads = list(map(itemgetter("graph"), records))
        given = self._first.get("graph", {})
        self.complete &= all(head.get("complete", True) for head in heads)
        return Patterns(
            self._shapes(records),
            np.empty((len(records), 2), np.uint64),
            _numbers(heads, "support", np.float64),
            _numbers(heads, "count", np.int32),
            _offsets(heads, "graphs"),
            _texts(_flattened(heads, "graphs")),
            _numbers(heads, "estimated", np.bool_) if "estimated" in given else None,
            _ranking(heads, given) if "score" in given else None,
        )

    def _shapes(self, records: list[Record]) -> Shapes:
        directed = bool(self._first.get("directed"))
        if any(bool(record.get("directed")) != directed for record in records):
            raise ValueError("its direction differs from the first pattern's")
        nodes, edges = list(_flattened(records, "nodes")), list(_flattened(records, "edges"))
        offsets = _offsets(records, "nodes")
        positions = np.arange(len(nodes)) - offsets[owners_of(offsets)]
        if not np.array_equal(_numbers(nodes, "id", np.int32), positions):
            raise ValueError("its nodes are not numbered 0, 1, 2 and so on")
        labels = (_KIND_NAMED[node["kind"]] if "kind" in node else node["label"] for node in nodes)
        return Shapes(
            directed,
            offsets,
            _texts(labels),
            _offsets(records, "edges"),
            _numbers(edges, "source", np.int32),
            _numbers(edges, "target", np.int32),
            _texts(map(itemgetter("label"), edges)),
        )

    def _check(self, number: int, line: str) -> None:
        try:
            self.batch([line])
        except _FAULTS as error:
            fault = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
            raise DataError(
                f"{self._path}, line {number}: this is no mined pattern ({fault}). "
                "Give a file that `fasdb mine --output` wrote."
            ) from None


def _ranking(heads: list[Record], given: Record) -> Ranking:
    classes = tuple(given["frequencies"])
    shares = [[head["frequencies"][name] for name in classes] for head in heads]
    return Ranking(
        _numbers(heads, "score", np.float64),
        classes,
        np.array(shares, np.float64).reshape(len(heads), len(classes)),
        _numbers(heads, "p_value", np.float64) if "p_value" in given else None,
    )


def _numbers(rows: list[Record], key: str, kind: DTypeLike) -> NDArray[Any]:
    return np.fromiter(map(itemgetter(key), rows), kind, len(rows))


def _offsets(rows: list[Record], key: str) -> Int64s:
    return offsets_of(list(map(len, map(itemgetter(key), rows))))


def _flattened(rows: list[Record], key: str) -> Iterator[Any]:
    return chain.from_iterable(map(itemgetter(key), rows))


def _texts(values: Iterator[Any]) -> TextColumn:
    coder = TextCoder()
    coder.extend(values)
    column = coder.column()
    if not all(isinstance(value, str) for value in column.values):
        raise ValueError("a label or a name is not text")
    return column
