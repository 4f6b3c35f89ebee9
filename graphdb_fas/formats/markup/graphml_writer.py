"""Writing collections and patterns as GraphML: one document, with a <graph> for each."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import orjson

from graphdb_fas.formats import roles
from graphdb_fas.formats.attributes import Attributes, Graph, Keys, graphs_of
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.losses import refuse_losses
from graphdb_fas.formats.renderers import Renderer
from graphdb_fas.formats.writing import graphs_written
from graphdb_fas.model.columns import Int64s
from graphdb_fas.model.kinds import KIND_NAMES
from graphdb_fas.model.pattern import Pattern
from graphdb_fas.model.patterns import Patterns
from graphdb_fas.parts import Parts

_START = '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
_END = b"</graphml>\n"
_TYPES = {bool: "boolean", int: "long", float: "double", str: "string", list: "string"}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_OPTIONAL_ROLES = {"graph": roles.CLASS, "edge": roles.PROBABILITY}


class _Document:
    """All graphs are declared first, as the keys come before them."""

    def __init__(self, path: Path, directed: bool) -> None:
        self._path, self._directed = path, directed
        self._keys: dict[tuple[str, str, type], str] = {}

    def declare(self, owner: str, attributes: Attributes) -> None:
        for name, value in attributes.items():
            if (owner, name, type(value)) not in self._keys:
                if type(value) not in _TYPES:
                    loss = f"the value {excerpt(value)} of the {owner} property {excerpt(name)}"
                    refuse_losses(self._path, "GraphML", [loss])
                self._keys[owner, name, type(value)] = f"d{len(self._keys)}"

    def opening(self) -> bytes:
        lines = [_START]
        for (owner, name, kind), key in self._keys.items():
            role = _OPTIONAL_ROLES.get(owner)
            if role and name != role.name and role.claims([name]):
                name = roles.escaped(name, True)
            lines.append(
                f'<key id="{key}" for="{owner}" attr.name={quoteattr(name)} '
                f'attr.type="{_TYPES[kind]}"' + ' attr.list="string"' * (kind is list) + "/>\n"
            )
        return self._encoded(lines)

    def graph(self, graph: Graph, number: int) -> bytes:
        direction = "directed" if self._directed else "undirected"
        lines = [f'<graph id="g{number}" edgedefault="{direction}">']
        lines.append(self._data("graph", graph.attributes) + "\n")
        for vertex, data in graph.vertices:
            lines.append(f"<node id={quoteattr(vertex)}>{self._data('node', data)}</node>\n")
        for source, target, _, data in graph.edges:
            ends = f"source={quoteattr(source)} target={quoteattr(target)}"
            edge_id = quoteattr(data.pop("id"))
            lines.append(f"<edge id={edge_id} {ends}>{self._data('edge', data)}</edge>\n")
        return self._encoded([*lines, "</graph>\n"])

    def _data(self, owner: str, attributes: Attributes) -> str:
        return "".join(
            f'<data key="{self._keys[owner, name, type(value)]}">{_text(value)}</data>'
            for name, value in attributes.items()
        )

    def _encoded(self, lines: list[str]) -> bytes:
        text = "".join(lines)
        _refuse_control_characters(self._path, [text])
        return text.encode()


def write(parts: Parts, path: Path) -> None:
    document = _Document(path, parts[0].directed)
    for graph in graphs_of(parts, Keys()):
        document.declare("graph", graph.attributes)
        for _, data in graph.vertices:
            document.declare("node", data)
        for *_, data in graph.edges:
            del data["id"]
            document.declare("edge", data)
    with graphs_written(parts, path) as (file, task):
        file.write(document.opening())
        for number, graph in enumerate(graphs_of(parts, Keys())):
            file.write(document.graph(graph, number))
            task.advance()
        file.write(_END)


class GraphMl(Renderer):
    lists_graphs = True

    def check_labels(self, labels: Iterable[str]) -> None:
        _refuse_control_characters(self.path, labels)

    def opening(self, patterns: Patterns) -> bytes:
        return self._document(patterns).opening()

    def render(self, batch: Patterns, first: int) -> memoryview:
        document = self._document(batch)
        graphs = enumerate((self._graph(pattern, batch) for pattern in batch), start=first)
        return memoryview(b"".join(document.graph(graph, number) for number, graph in graphs))

    def closing(self) -> bytes:
        return _END

    def costs(self, patterns: Patterns) -> Int64s:
        return (patterns.edge_counts + 1) * 500 + patterns.counts * 20

    def _document(self, patterns: Patterns) -> _Document:
        """The same for every batch of a run."""
        document = _Document(self.path, patterns.shapes.directed)
        document.declare("graph", {"name": "", "support": 0.0, "count": 0, "graphs": []})
        document.declare("graph", {"complete": True, "estimated": True})
        document.declare("node", {"label": "", "kind": ""})
        document.declare("edge", {"label": ""})
        if ranking := patterns.ranking:
            numbers = ["score", "p_value", *map(_frequency, ranking.classes)]
            document.declare("graph", dict.fromkeys(numbers, 0.0))
        return document

    def _graph(self, pattern: Pattern, batch: Patterns) -> Graph:
        attributes = {
            "name": pattern.id,
            "support": pattern.support,
            "count": pattern.count,
            "graphs": list(pattern.graphs),
            "complete": None if self.complete else False,
            "estimated": None if batch.estimated is None else pattern.estimated,
            "score": pattern.score,
            "p_value": pattern.p_value,
        } | {_frequency(name): share for name, share in pattern.frequencies.items()}
        return Graph(
            {name: value for name, value in attributes.items() if value is not None},
            [(str(vertex), _label_or_kind(label)) for vertex, label in enumerate(pattern.vertices)],
            [
                (str(source), str(target), None, {"id": str(edge), "label": label})
                for edge, (source, target, label) in enumerate(pattern.edges)
            ],
        )


def _label_or_kind(label: str) -> Attributes:
    return {"label": "", "kind": KIND_NAMES[label]} if label in KIND_NAMES else {"label": label}


def _frequency(class_name: str) -> str:
    return f"frequency in {class_name}"


def _text(value: Any) -> str:
    text = value if isinstance(value, str) else orjson.dumps(value).decode()
    return escape(text).replace("\r", "&#13;")


def _refuse_control_characters(path: Path, texts: Iterable[str]) -> None:
    for found in filter(None, map(_NOT_IN_XML.search, texts)):
        near = found.string[max(found.start() - 20, 0) : found.end() + 20]
        refuse_losses(path, "GraphML", [f"the control character in {excerpt(near)}"])
