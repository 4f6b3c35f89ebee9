"""JSON Lines: one NetworkX node-link object for each graph. It loses nothing."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from graphdb_fas.errors import DataError
from graphdb_fas.formats.attributes import (
    Attributes,
    CollectionBuilder,
    Graph,
    Keys,
    graphs_of,
    warn_of_near_misses,
)
from graphdb_fas.formats.inputs import Block, excerpt, open_blocks
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.formats.values import NESTING_LIMIT
from graphdb_fas.formats.writing import graphs_written
from graphdb_fas.model.assembly import Assembler
from graphdb_fas.model.collection import Collection
from graphdb_fas.parts import Parts, Spool, batched
from graphdb_fas.reading_options import ReadingOptions

LINE_LIMIT = 500_000_000
"""Characters. A line is a whole graph, so this allows for several million edges in one."""

_KEYS = Keys(structure=frozenset({"source", "target", "key"}))
_FORM = 'Each line is one whole graph, such as {"nodes": [...], "edges": [...]}.'
_starts_a_document = re.compile(r"\s*(\[\s*\{|[\[{]\s*$)").match


def read(path: Path, options: ReadingOptions, size: int) -> Parts:
    assembler, directed = Assembler(), options.directed
    parts: Spool[Collection] = Spool()
    stated: bool | None = None
    with open_blocks(path, line_limit=LINE_LIMIT) as blocks, BadRecords(options.skip_bad) as bad:
        for batch in batched(_graphs(_lines(path, blocks), bad), _size, size):
            builder = CollectionBuilder(_KEYS)
            for place, graph, direction in batch:
                stated = _direction(place, direction, stated)
                directed = directed if stated is None else stated
                with bad.guard(), _refusing_depth(place):
                    builder.add(graph, place, directed)
            parts.append(builder.collection(directed, assembler))
    warn_of_near_misses(parts, options.given())
    return parts


def write(parts: Parts, path: Path) -> None:
    directed = parts[0].directed
    with graphs_written(parts, path) as (file, task):
        for graph in graphs_of(parts, _KEYS):
            record = {
                "directed": directed,
                "multigraph": True,
                "graph": graph.attributes,
                "nodes": [{"id": vertex, **data} for vertex, data in graph.vertices],
                "edges": [{"source": a, "target": b, **data} for a, b, _, data in graph.edges],
            }
            file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
            task.advance()


def _size(line: tuple[str, Graph, bool | None]) -> int:
    return 1 + len(line[1].vertices) + len(line[1].edges)


def _graphs(
    lines: Iterator[tuple[str, str]], bad: BadRecords
) -> Iterator[tuple[str, Graph, bool | None]]:
    """Each with its place, and the direction that it states."""
    for number, (place, line) in enumerate(lines):
        if number == 0 and _starts_a_document(line):
            raise DataError(
                f"{place}: this is one JSON document, not JSON Lines. {_FORM}\n"
                "Convert it with `jq -c . FILE`, or a list of graphs with `jq -c '.[]' FILE`."
            )
        with bad.guard(), _refusing_depth(place):
            record = _record(place, line)
            direction = _direction(place, record.pop("directed", None), None)
            graph = _graph(place, record)
            name = graph.attributes.get("name")
            if name in (None, "") or (isinstance(name, float) and math.isnan(name)):
                graph.attributes["name"] = str(number)  # whether or not lines above are skipped
            if bad.skip:  # a fault that the whole collection's builder met could not be undone
                trial = CollectionBuilder(_KEYS)
                trial.add(graph, place, directed=False)
                trial.collection(directed=False)
            yield place, graph, direction


@contextmanager
def _refusing_depth(place: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise DataError(
            f"{place}: a value is nested more than {NESTING_LIMIT} levels deep. Flatten it."
        ) from None


def _lines(path: Path, blocks: Iterator[Block]) -> Iterator[tuple[str, str]]:
    for block in blocks:
        for number, line in enumerate(block.text.split("\n"), start=block.line):
            if line and not line.isspace():
                yield f"{path}, line {number}", line


def _record(place: str, line: str) -> Attributes:
    try:
        # Unlike orjson, json takes the NaN that Python writes, and keeps long ids exact.
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise DataError(
            f"{place}, column {error.colno}: this is not JSON ({error.msg}). {_FORM}"
        ) from None
    except ValueError:
        raise DataError(f"{place}: a number has thousands of digits. Put it in quotes.") from None
    if not isinstance(record, dict):
        raise DataError(f"{place}: {excerpt(line)} is not a JSON object. {_FORM}")
    return record


def _direction(place: str, value: object, so_far: bool | None) -> bool | None:
    if value is None:
        return so_far
    if not isinstance(value, bool):
        raise DataError(f'{place}: "directed" is {excerpt(value)}. Write true or false.')
    if so_far not in (None, value):
        raise DataError(
            f"{place}: this graph is {'directed' if value else 'undirected'}, unlike those above. "
            "Put the two kinds in separate files."
        )
    return value


def _graph(place: str, record: Attributes) -> Graph:
    if "edges" in record and "links" in record:
        raise DataError(f'{place}: the graph has both "edges" and "links". Keep one.')
    nodes = _pop_objects(place, record, "nodes", {"id"})
    links = "links" if "links" in record else "edges"
    edges = _pop_objects(place, record, links, {"source", "target"})
    record.pop("multigraph", None)
    attributes = record.pop("graph", None) or {}
    if not isinstance(attributes, dict):
        raise DataError(
            f'{place}: "graph" is {excerpt(attributes)}. Use an object, such as {{"name": "g1"}}.'
        )
    return Graph(
        record | attributes,
        [(node["id"], node) for node in nodes],
        [(edge["source"], edge["target"], edge.get("key"), edge) for edge in edges],
    )


def _pop_objects(place: str, record: Attributes, key: str, needed: set[str]) -> list[Any]:
    items = record.pop(key, None)
    if not isinstance(items, list):
        raise DataError(f'{place}: the graph has no list "{key}". {_FORM}')
    for item in items:
        if not (isinstance(item, dict) and item.keys() >= needed):
            raise DataError(
                f'{place}: "{key}" holds {excerpt(item)}. '
                f"Use objects with {' and '.join(map(json.dumps, sorted(needed)))}."
            )
    return items
