"""Reading GXL, and the .cxl lists that give the graphs of the IAM database their classes."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from graphdb_fas.errors import DataError
from graphdb_fas.formats.choices import with_roles
from graphdb_fas.formats.inputs import excerpt, files_at, files_in
from graphdb_fas.formats.markup.documents import (
    Graph,
    read_documents,
    truth,
    typed,
    with_names,
)
from graphdb_fas.formats.markup.elements import Element, top_elements
from graphdb_fas.formats.records import Attributes, Record
from graphdb_fas.formats.registry import has_ending, stem
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.parts import Parts, Spool
from graphdb_fas.reading_options import ReadingOptions

logger = logging.getLogger(__name__)

_GRAPH_STRUCTURE = ("id", "edgeids", "edgemode", "hypergraph", "role")


def read(path: Path, options: ReadingOptions, size: int) -> Parts:
    if path.is_file() and has_ending(path, (".cxl",)):
        class_of = read_class_list(path)
        files = _listed_files(path, class_of, options.skip_bad)
    else:
        files = files_at(path, (".gxl",))
        class_of = _classes_in(path, set(map(stem, files))) if path.is_dir() else {}
    graphs = partial(_graphs, in_folder=files != [path])
    parts = with_roles(read_documents(files, graphs, options, size), path, options)
    if options.graph_class is not None:
        return parts
    class_of = {name: text for name, text in class_of.items() if text}
    return Spool(part.with_classes(class_of) for part in parts)


def read_class_list(path: Path) -> dict[str, str]:
    """Each listed graph's class, or the empty text. A graph is named after its file."""
    class_of: dict[str, str] = {}
    for top in top_elements(path, "GraphCollection"):
        for entry in top, *top.descendants():
            if "file" in entry.attributes:
                name, text = stem(Path(entry.attributes["file"])), entry.attributes.get("class", "")
                if class_of.setdefault(name, text) != text:
                    raise entry.error(path, f"{excerpt(name)} has a second class. Keep one.")
    return class_of


def _listed_files(path: Path, class_of: dict[str, str], skip_bad: bool) -> list[Path]:
    """Only files beside the list are read, wherever its entries point."""
    present = {stem(file): file for file in files_in(path.parent, (".gxl",))}
    absent = [name for name in class_of if name not in present]
    if len(absent) == len(class_of):
        raise DataError(
            f"{path} lists {len(class_of):,} graphs, and none of their files is beside it. "
            f"Add them, or name the folder to read the {len(present):,} .gxl files that are there."
        )
    with BadRecords(skip_bad) as bad:
        for name in absent:
            bad.add(f"{path}: {name}.gxl is not beside it ({len(absent):,} listed files are not).")
    return [present[name] for name in class_of if name in present]


def _classes_in(folder: Path, names: set[str]) -> dict[str, str]:
    class_of: dict[str, str] = {}
    for path in files_in(folder, (".cxl",)):
        listed = read_class_list(path)
        if absent := [name for name in listed if name not in names]:
            logger.warning(
                f"{path}: {len(absent):,} of its {len(listed):,} graphs are not in the folder, "
                f"such as {excerpt(absent[0])}. The {len(names):,} files that are there are read."
            )
        for name in names & listed.keys():
            if class_of.setdefault(name, listed[name]) != listed[name]:
                raise DataError(
                    f"{path} and another .cxl file give {excerpt(name)} different classes. "
                    "Name one of them in place of the folder."
                )
    return class_of


def _graphs(path: Path, bad: BadRecords, in_folder: bool) -> Iterator[Graph]:
    elements = (element for element in top_elements(path, "gxl") if element.tag == "graph")
    for element, name in with_names(elements, path, in_folder):
        with bad.guard():
            yield _graph(path, element, name)


def _graph(path: Path, graph: Element, name: str) -> Graph:
    default = _direction(graph)
    vertices, edges = [], []
    directions: dict[bool | None, int] = {}
    for part in graph.children:
        if part.tag == "rel" or part.all("graph"):
            raise part.error(path, "fasdb reads no hyperedges or nested graphs in GXL. Flatten it.")
        if part.tag == "node":
            vertices.append((part.line, part.needed("id", path), _attributes(path, part)))
        elif part.tag == "edge":
            given, ends = part.attributes, (part.needed("from", path), part.needed("to", path))
            edges.append((part.line, given.get("id", ""), *ends, _attributes(path, part)))
            own = truth(given.get("isdirected"))
            directions.setdefault(default if own is None else own, part.line)
    extras = {key: text for key, text in graph.attributes.items() if key not in _GRAPH_STRUCTURE}
    attributes = extras | _attributes(path, graph)
    record = Record(f"{path}, line", graph.line, name, attributes, vertices, edges)
    return Graph(record, directions, default)


def _direction(graph: Element) -> bool:
    """GXL's default is directed."""
    return not graph.attributes.get("edgemode", "").endswith("undirected")


def _attributes(path: Path, owner: Element) -> Attributes:
    attributes: Attributes = {}
    for kind in owner.all("type"):
        attributes["type"] = _link(kind)
    for attribute in owner.all("attr"):
        for value in attribute.children:
            if value.tag not in ("attr", "type"):
                attributes[attribute.needed("name", path)] = _value(value)
    return attributes


def _value(value: Element) -> object:
    if value.tag in ("seq", "set", "bag", "tup"):
        return list(map(_value, value.children))
    return _link(value) if value.tag == "locator" else typed(value.text.strip(), value.tag.lower())


def _link(element: Element) -> str:
    """A type is a link into a schema, whose name for it follows the #."""
    link = element.attributes.get("xlink:href", "")
    return link.rpartition("#")[2] if element.tag == "type" else link
