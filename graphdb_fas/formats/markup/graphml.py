"""Reading GraphML, as NetworkX, igraph, Gephi, yEd and APOC write it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import orjson

from graphdb_fas.formats.choices import with_roles
from graphdb_fas.formats.inputs import files_at
from graphdb_fas.formats.kind_attribute import KIND, with_kind_as_label
from graphdb_fas.formats.markup.documents import (
    Graph,
    read_documents,
    truth,
    typed,
    with_names,
)
from graphdb_fas.formats.markup.elements import Element, top_elements
from graphdb_fas.formats.records import Attributes, Record
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.formats.values import UnfitValueError, as_text
from graphdb_fas.parts import Parts
from graphdb_fas.reading_options import ReadingOptions

_DIRECTIONS = {"directed": True, "undirected": False}


class _Key(NamedTuple):
    name: str
    type: str = "string"
    is_list: bool = False

    def value(self, text: str) -> object:
        if self.is_list:  # APOC's addition to the format, whose values are JSON
            with suppress(orjson.JSONDecodeError, UnfitValueError):
                return orjson.loads(as_text(orjson.loads(text)))  # as_text limits the nesting
        return typed(text, self.type)


def read(path: Path, options: ReadingOptions, size: int) -> Parts:
    reader = _Reader(in_folder=path.is_dir())
    parts = read_documents(files_at(path, (".graphml",)), reader.graphs, options, size)
    if reader.has_neo4j_labels and options.vertex_label is None:
        options = replace(options, vertex_label="labels")
    return with_roles(parts, path, options)


class _Reader:
    def __init__(self, in_folder: bool) -> None:
        self.has_neo4j_labels = False
        self._in_folder = in_folder
        self._keys: dict[str, _Key] = {}
        self._defaults: dict[str, Attributes] = defaultdict(dict)

    def graphs(self, path: Path, bad: BadRecords) -> Iterator[Graph]:
        self._keys.clear()
        self._defaults.clear()
        for element, name in with_names(self._graph_elements(path), path, self._in_folder):
            with bad.guard():
                yield self._graph(path, element, name)

    def _graph_elements(self, path: Path) -> Iterator[Element]:
        for element in top_elements(path, "graphml"):
            if element.tag == "key":
                self._declare(path, element)
            elif element.tag == "graph":
                yield element

    def _declare(self, path: Path, element: Element) -> None:
        given, key_id = element.attributes, element.needed("id", path)
        key = _Key(
            given.get("attr.name", key_id), given.get("attr.type", "string"), "attr.list" in given
        )
        self._keys[key_id] = key
        owner = given.get("for", "all")
        for default in element.all("default"):
            if default.text.strip() and not default.children:
                for tag in ("graph", "node", "edge") if owner == "all" else (owner,):
                    self._defaults[tag][key.name] = key.value(default.text)

    def _graph(self, path: Path, graph: Element, name: str) -> Graph:
        vertices, edges = [], []
        directions: dict[bool | None, int] = {}
        for part, directed in _parts(graph):
            given, attributes = part.attributes, self._attributes(path, part)
            if part.tag == "node":
                self._add_neo4j_labels(part, attributes)
                if KIND in attributes:
                    attributes = with_kind_as_label(attributes, "label")
                vertices.append((part.line, part.needed("id", path), attributes))
            elif part.tag == "edge":
                if "label" in given:
                    attributes["label"] = given["label"]
                ends = part.needed("source", path), part.needed("target", path)
                edges.append((part.line, given.get("id", ""), *ends, attributes))
                own = truth(given.get("directed"))
                directions.setdefault(directed if own is None else own, part.line)
            else:
                raise part.error(path, "fasdb has no hyperedges. Make it a vertex with edges.")
        if len({edge[1] for edge in edges}) < len(edges):  # NetworkX numbers each pair's from 0
            edges = [(line, "", source, target, data) for line, _, source, target, data in edges]
        attributes = self._attributes(path, graph)
        if not self._in_folder:  # there only the files' names are sure to differ
            name = as_text(attributes.pop("name", None)) or name
        record = Record(f"{path}, line", graph.line, name, attributes, vertices, edges)
        return Graph(record, directions, _direction(graph))

    def _attributes(self, path: Path, owner: Element) -> Attributes:
        attributes = self._defaults[owner.tag].copy()
        for data in owner.all("data"):
            if not data.children:
                key_id = data.needed("key", path)
                key = self._keys.get(key_id) or _Key(key_id)
                if data.text or key.type == "string":
                    attributes[key.name] = key.value(data.text)
            elif (text := _drawn_text(data)) and not attributes.get("label"):
                attributes["label"] = text
        return attributes

    def _add_neo4j_labels(self, node: Element, attributes: Attributes) -> None:
        """APOC writes them as ":B:A", in no fixed order."""
        if "labels" in node.attributes:
            self.has_neo4j_labels = True
            names = filter(None, node.attributes["labels"].split(":"))
            attributes["labels"] = ":".join(sorted(names))


def _parts(graph: Element) -> Iterator[tuple[Element, bool | None]]:
    """Nodes and edges, also those inside a group, each with its own graph's direction."""
    directed = _direction(graph)
    for part in graph.children:
        if part.tag in ("node", "edge", "hyperedge"):
            yield part, directed
            for inner in part.all("graph"):
                yield from _parts(inner)


def _direction(graph: Element) -> bool | None:
    return _DIRECTIONS.get(graph.attributes.get("edgedefault", ""))


def _drawn_text(data: Element) -> str:
    """The first text that yEd shows on a node or an edge."""
    labels = (part for part in data.descendants() if part.tag in ("NodeLabel", "EdgeLabel"))
    return next(filter(None, (label.text.strip() for label in labels)), "")
