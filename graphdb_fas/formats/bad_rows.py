"""For --skip-bad: tables without the rows that would be refused."""

from collections.abc import Iterator

from graphdb_fas.formats import roles
from graphdb_fas.formats.cells import parse_probability
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.long_table import LongTable, by_graph
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.formats.table import Table


def without_bad_rows(
    tables: dict[str, LongTable], bad: BadRecords, size: int
) -> dict[str, LongTable]:
    """`tables` are the edges, and perhaps the vertices."""
    counts = {key: table.row_counts() for key, table in tables.items()}
    names = list(dict.fromkeys(name for rows in counts.values() for name in rows))
    lines: dict[str, list[int]] = {key: [] for key in tables}
    for _, part in by_graph(tables, counts, names, size):
        for key, faults in _faults(part).items():
            for row, fault in faults:
                bad.add(f"{part[key].sheet.where(row)}: {fault}.")
                lines[key].append(int(part[key].sheet.lines[row]))
    return {key: table.without(lines[key]) for key, table in tables.items()}


def _faults(part: dict[str, Table]) -> dict[str, Iterator[tuple[int, str]]]:
    """Go through those of the vertices first: the edges depend on which vertices are left."""
    if "vertices" not in part:
        return {"edges": _edge_faults(part["edges"], None)}
    known: set[tuple[str, str]] = set()
    return {
        "vertices": _vertex_faults(part["vertices"], known),
        "edges": _edge_faults(part["edges"], known),
    }


def _vertex_faults(vertices: Table, known: set[tuple[str, str]]) -> Iterator[tuple[int, str]]:
    keys = zip(vertices[roles.GRAPH].tolist(), vertices[roles.VERTEX_ID].tolist(), strict=True)
    for row, key in enumerate(keys):
        if not all(key):
            yield row, "the graph or the id is empty"
        elif key in known:
            yield row, f"the vertex id {excerpt(key[1])} is already used"
        else:
            known.add(key)


def _edge_faults(edges: Table, known: set[tuple[str, str]] | None) -> Iterator[tuple[int, str]]:
    improbable = {x for x in edges[roles.PROBABILITY].values if parse_probability(x) is None}
    needed = roles.GRAPH, roles.SOURCE, roles.TARGET, roles.PROBABILITY
    rows = zip(*(edges[role].tolist() for role in needed), strict=True)
    for row, (graph, source, target, probability) in enumerate(rows):
        if not (graph and source and target):
            yield row, "the graph, the source or the target is empty"
        elif probability in improbable:
            yield row, f"the probability {excerpt(probability)} is not a number from 0 to 1"
        elif known is not None and not ((graph, source) in known and (graph, target) in known):
            yield row, f"the edge names a vertex that graph {excerpt(graph)} does not have"
