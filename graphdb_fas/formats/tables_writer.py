"""Writing a collection as a folder of tables."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson

from graphdb_fas.formats import roles
from graphdb_fas.formats.cells import kind_of, one_of_each, to_cell, typing_of
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.losses import has_own_edge_ids, refuse_losses, unfit_texts
from graphdb_fas.formats.outputs import atomic_output, atomic_tables, table_file_name
from graphdb_fas.formats.roles import Role
from graphdb_fas.formats.tables import EDGE_ROLES, GRAPH_ROLES, VERTEX_ROLES
from graphdb_fas.formats.texts import compacted, number_column
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import TextColumn, owners_of
from graphdb_fas.parts import Parts
from graphdb_fas.progress import Task, track

_BATCH_ROWS = 50_000
_KINDS = {"graphs": "graph", "vertices": "vertex", "edges": "edge"}
_ROLES = {"graphs": GRAPH_ROLES, "vertices": VERTEX_ROLES, "edges": EDGE_ROLES}


def write(parts: Parts, folder: Path) -> None:
    samples = {table: _property_samples(parts, table) for table in _KINDS}
    refuse_losses(
        folder, "a table", (x for table in _KINDS for x in _unfit_values(table, samples[table]))
    )
    needed = {
        roles.DIRECTED: parts[0].directed,
        roles.PROBABILITY: any(part.uncertain_edge_count for part in parts),
        roles.EDGE_ID: any(map(has_own_edge_ids, parts)),
    }

    def pieces(table: str) -> Iterator[dict[str, TextColumn]]:
        for part in parts:
            given = {role: x for role, x in _columns(part, table).items() if needed.get(role, True)}
            columns = {role.name: compacted(x.codes, x.values) for role, x in given.items()}
            columns |= _property_columns(part, table, given, sorted(samples[table]))
            empty = [role for role in given if role.required and "" in columns[role.name].values]
            losses = [f"an empty {_KINDS[table]} {role.name}" for role in empty]
            refuse_losses(folder, "a table", [*losses, *unfit_cells(columns)])
            yield columns

    total = sum(len(part) + len(part.vertices) + len(part.edges) for part in parts)
    with atomic_tables(folder) as scratch, track("Writing tables", total, "rows") as task:
        for table in _KINDS:
            write_columns(pieces(table), scratch / table_file_name(folder, table), task)


def _columns(collection: Collection, table: str) -> dict[Role, TextColumn]:
    graphs, vertices, edges = collection.graphs, collection.vertices, collection.edges
    if table == "graphs":
        return {
            roles.GRAPH_NAME: TextColumn.of(graphs.names),
            roles.CLASS: TextColumn.of(text or "" for text in graphs.classes),
            roles.DIRECTED: TextColumn.filled("true", len(collection)),
        }
    if table == "vertices":
        return {
            roles.GRAPH: TextColumn(owners_of(vertices.offsets), graphs.names),
            roles.VERTEX_ID: vertices.ids,
            roles.VERTEX_LABEL: vertices.labels,
        }
    return {
        roles.GRAPH: TextColumn(owners_of(edges.offsets), graphs.names),
        roles.SOURCE: vertices.ids.take(edges.sources),
        roles.TARGET: vertices.ids.take(edges.targets),
        roles.EDGE_LABEL: edges.labels,
        roles.PROBABILITY: number_column(edges.probabilities),
        roles.EDGE_ID: edges.ids,
    }


def _property_columns(
    collection: Collection, table: str, given: Iterable[Role], names: list[str]
) -> dict[str, TextColumn]:
    """Here a column's values may repeat."""
    absent = [role for role in _ROLES[table] if role not in given]
    taken = {"", *(role.name for role in given)}
    properties = getattr(collection, table).properties
    properties = compacted(properties.codes, properties.values)
    objects = list(map(orjson.loads, properties.values))
    columns = {}
    for name in names:
        is_taken = name in taken or any(role.resembles(name) for role in absent)
        texts = [str(members.get(name, "")) for members in objects]
        columns[roles.escaped(name, is_taken)] = TextColumn(properties.codes, texts)
    return columns


def _property_samples(parts: Parts, table: str) -> dict[str, list[object]]:
    """Each property's values, or at least one of each kind."""
    samples: dict[str, list[object]] = {}
    for part in parts:
        for name, values in samples.items():
            samples[name] = one_of_each(values, lambda value: (type(value), kind_of(str(value))))
        for text in getattr(part, table).properties.used_values():
            for name, value in orjson.loads(text).items():
                samples.setdefault(name, []).append(value)
    return samples


def unfit_cells(columns: dict[str, TextColumn]) -> Iterator[str]:
    texts = [*columns, *(text for column in columns.values() for text in column.used_values())]
    return unfit_texts("text", texts, _fits_a_cell)


def _unfit_values(table: str, samples: dict[str, list[object]]) -> Iterator[str]:
    """Of each property, a value that would come back as another: a list, or "7" as a number."""
    for name, values in sorted(samples.items()):
        read_back = typing_of(list(map(str, values)))
        for value in values:
            if value == "" or type(value) is not type(read_back(str(value))):
                yield f"the value {excerpt(value)} of the {_KINDS[table]} property {excerpt(name)}"
                break


def _fits_a_cell(text: str) -> bool:
    return "\0" not in text and len(text) < csv.field_size_limit()


def write_columns(pieces: Iterable[dict[str, TextColumn]], path: Path, task: Task) -> None:
    """The pieces of one table, whose first gives the header."""
    with atomic_output(path) as file:
        for number, named in enumerate(pieces):
            if number == 0:
                file.write((",".join(map(to_cell, named)) + "\n").encode())
            columns = [TextColumn(c.codes, list(map(to_cell, c.values))) for c in named.values()]
            for start in range(0, len(columns[0]), _BATCH_ROWS):
                cells = [column.tolist(slice(start, start + _BATCH_ROWS)) for column in columns]
                file.write(("\n".join(map(",".join, zip(*cells, strict=True))) + "\n").encode())
                task.advance(len(cells[0]))
