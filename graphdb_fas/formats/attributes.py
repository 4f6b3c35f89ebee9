"""Graphs as dictionaries of attributes, which is how NetworkX and its JSON both hold them."""

import logging
from array import array
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson

from graphdb_fas.errors import DataError
from graphdb_fas.formats import roles
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.kind_attribute import KIND, spell_kinds, with_kind_as_label
from graphdb_fas.formats.losses import property_names_in
from graphdb_fas.formats.texts import TextCoder
from graphdb_fas.formats.values import UnfitValueError, as_probability, as_properties, as_text
from graphdb_fas.model.assembly import Assembler, EdgeRows, GraphRows, Locator, VertexRows
from graphdb_fas.model.collection import NO_PROPERTIES, Collection
from graphdb_fas.model.columns import Int64s, offsets_of, owners_of
from graphdb_fas.parts import Parts, as_parts

logger = logging.getLogger(__name__)

Attributes = dict[Any, Any]


class Keys(NamedTuple):
    """The attributes that have a meaning."""

    vertex_label: str = "label"
    edge_label: str = "label"
    probability: str = "probability"
    structure: frozenset[str] = frozenset()
    """Those that the format itself keeps among an edge's attributes."""

    @property
    def of_graphs(self) -> frozenset[str]:
        return frozenset({"name", "class"})

    @property
    def of_vertices(self) -> frozenset[str]:
        return frozenset({"id", self.vertex_label})

    @property
    def of_edges(self) -> frozenset[str]:
        return self.structure | {"id", self.edge_label, self.probability}


class Graph(NamedTuple):
    attributes: Attributes
    vertices: Sequence[tuple[Any, Attributes]]
    """Each with its id."""
    edges: Sequence[tuple[Any, Any, Any, Attributes]]
    """Each with its source, its target, and NetworkX's key or None."""


class CollectionBuilder:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._places: list[str] = []
        self._names: list[str] = []
        self._classes: list[str | None] = []
        self._sizes: list[tuple[int, int]] = []
        self._graph_properties = TextCoder()
        self._vertex_columns = {name: TextCoder() for name in ("ids", "labels", "properties")}
        self._edge_columns = {
            name: TextCoder() for name in ("ids", "sources", "targets", "labels", "properties")
        }
        self._probabilities = array("d")

    def add(self, graph: Graph, place: str, directed: bool) -> None:
        """`place` says where the graph came from, such as "graphs.jsonl, line 3"."""
        try:
            self._names.append(as_text(graph.attributes.get("name")) or str(len(self._names)))
            self._classes.append(as_text(graph.attributes.get("class")) or None)
            self._graph_properties.extend([as_properties(graph.attributes, self._keys.of_graphs)])
            self._add_vertices(graph)
            self._add_edges(graph, directed)
        except UnfitValueError as error:
            raise DataError(f"{place}: {error}") from None
        self._places.append(place)
        self._sizes.append((len(graph.vertices), len(graph.edges)))

    def collection(self, directed: bool, assembler: Assembler | None = None) -> Collection:
        """With `assembler`, as the next of its parts."""
        vertex_offsets, edge_offsets = map(offsets_of, np.reshape(self._sizes, (-1, 2)).T)
        edge_columns = {name: coder.column() for name, coder in self._edge_columns.items()}
        if not any(edge_columns["ids"].values):
            del edge_columns["ids"]  # numbering all edges is much faster than filling gaps
        return (assembler or Assembler()).assemble(
            GraphRows(
                where=self._places.__getitem__,
                names=self._names,
                classes=self._classes,
                properties=self._graph_properties.column(),
            ),
            VertexRows(
                where=self._locator("node", vertex_offsets),
                graphs=owners_of(vertex_offsets),
                **{name: coder.column() for name, coder in self._vertex_columns.items()},
            ),
            EdgeRows(
                where=self._locator("edge", edge_offsets),
                graphs=owners_of(edge_offsets),
                probabilities=np.array(self._probabilities),
                **edge_columns,
            ),
            directed=directed,
        )

    def _add_vertices(self, graph: Graph) -> None:
        columns, label, reserved = (
            self._vertex_columns,
            self._keys.vertex_label,
            self._keys.of_vertices,
        )
        nodes = [
            with_kind_as_label(data, label) if KIND in data else data for _, data in graph.vertices
        ]
        columns["ids"].extend([as_text(vertex) for vertex, _ in graph.vertices])
        columns["labels"].extend([as_text(data.get(label, "")) for data in nodes])
        columns["properties"].extend([as_properties(data, reserved) for data in nodes])

    def _add_edges(self, graph: Graph, directed: bool) -> None:
        columns, keys, reserved = self._edge_columns, self._keys, self._keys.of_edges
        sources = [as_text(edge[0]) for edge in graph.edges]
        targets = [as_text(edge[1]) for edge in graph.edges]
        edges = [edge[3] for edge in graph.edges]
        if any(edge[2] is not None for edge in graph.edges):
            edges = list(_with_chosen_keys(graph, sources, targets, directed))
        columns["sources"].extend(sources)
        columns["targets"].extend(targets)
        columns["ids"].extend([as_text(data.get("id", "")) for data in edges])
        columns["labels"].extend([as_text(data.get(keys.edge_label, "")) for data in edges])
        columns["properties"].extend([as_properties(data, reserved) for data in edges])
        self._probabilities.extend([as_probability(data.get(keys.probability)) for data in edges])

    def _locator(self, kind: str, offsets: Int64s) -> Locator:
        def where(row: int) -> str:
            graph = int(np.searchsorted(offsets, row, side="right")) - 1
            return f"{self._places[graph]}, {kind} {row - offsets[graph] + 1}"

        return where


def graphs_of(graphs: Collection | Parts, keys: Keys) -> Iterator[Graph]:
    return (graph for part in as_parts(graphs) for graph in _graphs_of(part, keys))


def _graphs_of(collection: Collection, keys: Keys) -> Iterator[Graph]:
    graphs, vertices, edges = collection.graphs, collection.vertices, collection.edges
    for graph, (name, graph_class) in enumerate(zip(graphs.names, graphs.classes, strict=True)):
        attributes = {"name": name} | ({} if graph_class is None else {"class": graph_class})
        rows = vertices.rows_of(graph)
        nodes = [{keys.vertex_label: label} for label in vertices.labels.tolist(rows)]
        _add_properties(nodes, vertices.properties.tolist(rows), keys.of_vertices)
        spell_kinds(nodes, keys.vertex_label)
        _add_properties([attributes], [graphs.properties[graph]], keys.of_graphs)
        ends = (
            vertices.ids.tolist(end[edges.rows_of(graph)]) for end in (edges.sources, edges.targets)
        )
        links = zip(*ends, _edge_attributes(collection, graph, keys), strict=True)
        yield Graph(
            attributes,
            list(zip(vertices.ids.tolist(rows), nodes, strict=True)),
            [(source, target, None, data) for source, target, data in links],
        )


def _edge_attributes(collection: Collection, graph: int, keys: Keys) -> list[Attributes]:
    edges = collection.edges
    rows = edges.rows_of(graph)
    named = zip(edges.ids.tolist(rows), edges.labels.tolist(rows), strict=True)
    links = [{"id": edge, keys.edge_label: label} for edge, label in named]
    for link, probability in zip(links, edges.probabilities[rows].tolist(), strict=True):
        if probability != 1:
            link[keys.probability] = probability
    _add_properties(links, edges.properties.tolist(rows), keys.of_edges)
    return links


def _add_properties(rows: list[Attributes], texts: list[str], reserved: frozenset[str]) -> None:
    for attributes, text in zip(rows, texts, strict=True):
        if text != NO_PROPERTIES:
            for name, value in orjson.loads(text).items():
                attributes[roles.escaped(name, name in reserved)] = value


def _with_chosen_keys(
    graph: Graph, sources: list[str], targets: list[str], directed: bool
) -> Iterator[Attributes]:
    """NetworkX numbers parallel edges from 0. Any other key is the user's, and so a property."""
    seen: Counter[tuple[str, str]] = Counter()
    for source, target, (_, _, key, data) in zip(sources, targets, graph.edges, strict=True):
        pair = (source, target) if directed or source < target else (target, source)
        yield data if key in (None, seen[pair]) else {roles.escaped("key", True): key} | data
        seen[pair] += 1


def warn_of_near_misses(graphs: Collection | Parts, given: Container[str] = ()) -> None:
    """`given` are the reading options that the user set, which settle their roles."""
    parts = as_parts(graphs)
    if "vertex_label" not in given and not any(any(x.vertices.labels.values) for x in parts):
        _suggest("vertex", roles.VERTEX_LABEL, property_names_in(parts, "vertices"))
    for role, option, uses in (
        (roles.EDGE_LABEL, "edge_label", (any(part.edges.labels.values) for part in parts)),
        (roles.PROBABILITY, "probability", (part.uncertain_edge_count for part in parts)),
    ):
        if option not in given and not any(uses):
            _suggest("edge", role, list(filter(role.resembles, property_names_in(parts, "edges"))))


def _suggest(kind: str, role: roles.Role, names: list[str]) -> None:
    if names:
        logger.warning(
            f"No {kind} has a {role.name}. The attributes {excerpt(names)} are kept as properties; "
            f"if one of them is the {role.name}, call it {role.name!r}."
        )
