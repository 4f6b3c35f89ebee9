"""Reading a collection from a folder or a workbook of tables, or from one table of edges."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from graphdb_fas.formats import roles
from graphdb_fas.formats.bad_rows import without_bad_rows
from graphdb_fas.formats.cells import parse_number
from graphdb_fas.formats.classes import classes_in
from graphdb_fas.formats.edge_ends import END_LABELS, check_end_labels, vertices_at_ends
from graphdb_fas.formats.folder import table_called, tables_in
from graphdb_fas.formats.graph_list import graph_rows, stated_direction
from graphdb_fas.formats.long_table import LongTable, by_graph
from graphdb_fas.formats.registry import WORKBOOKS, has_ending
from graphdb_fas.formats.sheet import HeaderScore, Sheet, read_sheets
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.formats.table import Chosen, PropertyReader, Table, count_claims
from graphdb_fas.model.assembly import EdgeRows, GraphRows, VertexRows, assemble, check_graphs
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Floats, TextColumn
from graphdb_fas.parts import Parts, Spool
from graphdb_fas.progress import track
from graphdb_fas.reading_options import NOTHING, ReadingOptions

GRAPH_ROLES = (roles.GRAPH_NAME, roles.CLASS, roles.DIRECTED)
VERTEX_ROLES = (roles.GRAPH, roles.VERTEX_ID, roles.VERTEX_LABEL)
EDGE_ROLES = (
    *(roles.GRAPH, roles.EDGE_ID, roles.SOURCE, roles.TARGET),
    *(roles.EDGE_LABEL, roles.PROBABILITY, roles.DIRECTED),
)

Sheets = Mapping[str, Sequence[Sheet]]
"""The pieces of "edges", and perhaps of "vertices" and of "graphs"."""


def read(path: Path, options: ReadingOptions, size: int) -> Parts:
    with BadRecords(options.skip_bad) as bad:
        sheets = _sheets(path, bad, size)
        if _holds_molecules(sheets):
            from graphdb_fas.formats.chemistry.smiles import from_sheets

            return from_sheets(sheets["edges"], options, bad, size)
        return parts_in(sheets, options, bad, size)


def parts_in(sheets: Sheets, options: ReadingOptions, bad: BadRecords, size: int) -> Parts:
    listed, tables = _tables(sheets, _chosen(options))
    if bad.skip:
        tables = without_bad_rows(tables, bad, size)
    counts = {key: table.row_counts() for key, table in tables.items()}
    graphs = graph_rows(listed, tables, counts)
    check_graphs(graphs, sum(rows.total() for rows in counts.values()))
    properties = _settled_properties({key: table.sample for key, table in tables.items()})
    stated = stated_direction(chain([] if listed is None else [listed], tables["edges"]))
    directed = options.directed if stated is None else stated
    parts: Spool[Collection] = Spool()
    with track("Checking graphs", len(graphs.names), "graphs") as task:
        for run, rows in by_graph(tables, counts, graphs.names, size):
            parts.append(_part(graphs.take(run), rows, properties, directed))
            task.advance(run.stop - run.start)
    return parts


def _tables(sheets: Sheets, chosen: Chosen) -> tuple[Table | None, dict[str, LongTable]]:
    """The table of graphs, and the others."""
    listed, edge_roles = None, EDGE_ROLES + (() if "vertices" in sheets else END_LABELS)
    if "graphs" in sheets:
        listed = Table.of(Sheet.concatenate(list(sheets["graphs"])).trimmed(), GRAPH_ROLES, chosen)
    elif roles.CLASS in chosen:
        edge_roles += (roles.CLASS,)
    known = {"vertices": VERTEX_ROLES, "edges": edge_roles}
    return listed, {
        key: LongTable.of(sheets[key], known[key], chosen) for key in known if key in sheets
    }


def _chosen(options: ReadingOptions) -> Chosen:
    def finder(name: str, prefixes: str = "") -> roles.Role | None:
        first, *others = [f"{prefix}_{name}" for prefix in prefixes.split()] or [name]
        return None if name == NOTHING else roles.Role(first, " ".join(others), required=True)

    names = {
        roles.VERTEX_LABEL: options.vertex_label,
        roles.EDGE_LABEL: options.edge_label,
        roles.PROBABILITY: options.probability,
        roles.CLASS: options.graph_class,
    }
    chosen = {role: finder(name) for role, name in names.items() if name is not None}
    if options.vertex_label == "id":
        chosen[roles.VERTEX_LABEL] = roles.VERTEX_ID
        chosen[roles.SOURCE_LABEL], chosen[roles.TARGET_LABEL] = roles.SOURCE, roles.TARGET
    elif options.vertex_label is not None:
        chosen[roles.SOURCE_LABEL] = finder(options.vertex_label, "source from src")
        chosen[roles.TARGET_LABEL] = finder(options.vertex_label, "target to dst dest")
    return chosen


def _holds_molecules(sheets: Sheets) -> bool:
    names = sheets["edges"][-1].names
    has_ends = (
        roles.SOURCE.claims(names) and roles.TARGET.claims(names) and roles.GRAPH.claims(names)
    )
    return len(sheets) == 1 and bool(roles.SMILES.claims(names)) and not has_ends


def _sheets(path: Path, bad: BadRecords, size: int) -> Sheets:
    """The tables of a folder, of a workbook whose sheets have their names, or of one file."""

    def score(*known: roles.Role) -> HeaderScore:
        return lambda names, _: count_claims(known, names)

    scores = {
        "graphs": score(*GRAPH_ROLES),
        "vertices": score(*VERTEX_ROLES),
        "edges": score(*EDGE_ROLES, *END_LABELS, roles.SMILES, roles.SMILES),
    }
    if path.is_dir():
        files = tables_in(path).items()
        return {table: read_sheets(file, scores[table], bad, size) for table, file in files}
    if not has_ending(path, WORKBOOKS):
        return {"edges": read_sheets(path, scores["edges"], bad, size)}
    from graphdb_fas.formats.binary.workbook import Workbook

    book = Workbook(path)
    names = {table: name for name in book.worksheets if (table := table_called(name))}
    sheets = {table: [book.sheet(name, scores[table])] for table, name in names.items()}
    return sheets if "edges" in sheets else sheets | {"edges": [book.best_sheet(scores["edges"])]}


def _settled_properties(samples: dict[str, Table]) -> dict[str, PropertyReader]:
    """Refuse and point out what whole columns tell, and settle the types of their values."""
    edges = samples["edges"]
    edges.filled(roles.SOURCE)
    edges.filled(roles.TARGET)
    edges.warn_if_among_others(roles.EDGE_LABEL, _could_be_labels)
    edges.warn_if_among_others(roles.PROBABILITY, _could_be_probabilities)
    if roles.PROBABILITY in edges:
        edges.sheet.numbers(edges[roles.PROBABILITY], "probability", if_empty=1)
    if "vertices" in samples:
        samples["vertices"].warn_if_among_others(roles.VERTEX_LABEL, any)
        samples["vertices"].filled(roles.VERTEX_ID)
    else:
        check_end_labels(edges)
    return {key: sample.property_reader() for key, sample in samples.items()}


def _part(
    graphs: GraphRows, rows: dict[str, Table], properties: dict[str, PropertyReader], directed: bool
) -> Collection:
    place_of, edges = {name: place for place, name in enumerate(graphs.names)}, rows["edges"]
    edge_rows = EdgeRows(
        where=edges.sheet.where,
        graphs=edges[roles.GRAPH].recoded(place_of),
        sources=edges[roles.SOURCE],
        targets=edges[roles.TARGET],
        labels=edges[roles.EDGE_LABEL],
        ids=edges.get(roles.EDGE_ID),
        probabilities=_probabilities(edges[roles.PROBABILITY]),
        properties=properties["edges"](edges),
    )
    if (vertices := rows.get("vertices")) is None:
        vertex_rows = vertices_at_ends(edges, edge_rows)
    else:
        vertex_rows = VertexRows(
            where=vertices.sheet.where,
            graphs=vertices[roles.GRAPH].recoded(place_of),
            ids=vertices[roles.VERTEX_ID],
            labels=vertices[roles.VERTEX_LABEL],
            properties=properties["vertices"](vertices),
        )
    part = assemble(graphs, vertex_rows, edge_rows, directed=directed)
    if roles.CLASS in edges:
        return part.with_classes(classes_in(edges, roles.GRAPH, roles.CLASS))
    return part


def _probabilities(column: TextColumn) -> Floats:
    return np.array([parse_number(x) if x else 1 for x in column.values], np.float64)[column.codes]


def _could_be_labels(texts: Sequence[str]) -> bool:
    return any(texts) and not _could_be_probabilities(texts)


def _could_be_probabilities(texts: Sequence[str]) -> bool:
    numbers = map(parse_number, filter(None, texts))
    is_a_flag = all(text in ("", "0", "1") for text in texts)
    return not is_a_flag and all(number is not None and 0 <= number <= 1 for number in numbers)
