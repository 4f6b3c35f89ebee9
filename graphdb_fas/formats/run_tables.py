"""Writing patterns as a folder of tables, to be joined in a spreadsheet or a database."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from graphdb_fas.errors import OptionError
from graphdb_fas.formats.folder import table_files, table_named
from graphdb_fas.formats.losses import refuse_losses
from graphdb_fas.formats.outputs import atomic_tables, check_folder_writable, table_file_name
from graphdb_fas.formats.tables_writer import unfit_cells, write_columns
from graphdb_fas.formats.texts import number_column
from graphdb_fas.formats.writing import write_patterns
from graphdb_fas.model.columns import TextColumn, owners_of
from graphdb_fas.model.patterns import Patterns
from graphdb_fas.progress import track


def check_pattern_folder(folder: Path, inputs: Iterable[str | Path] = ()) -> None:
    """Only the tables of earlier patterns may be replaced."""
    tables = set(map(table_named, table_files(folder))) if folder.is_dir() else set()
    had_patterns = (folder / table_file_name(folder, "patterns")).exists()
    if "graphs" in tables or (tables and not had_patterns):
        raise OptionError(f"{folder} holds the tables of a collection. Choose another folder.")
    check_folder_writable(folder, inputs)


def write_pattern_tables(patterns: Patterns, folder: str | Path, *, complete: bool = True) -> None:
    """Write the patterns, their vertices, their edges, and the graphs that hold each."""
    folder = Path(folder)
    if patterns.graph_offsets[-1] != patterns.counts.sum():
        raise OptionError("Tables list each pattern's graphs, but these were mined without.")
    check_pattern_folder(folder)
    tables = _tables(patterns)
    refuse_losses(
        folder, "a table", (x for columns in tables.values() for x in unfit_cells(columns))
    )
    total = sum(len(columns["pattern"]) for columns in tables.values())
    with atomic_tables(folder) as scratch:
        write_patterns(patterns, scratch / table_file_name(folder, "patterns"), complete=complete)
        with track("Writing tables", total, "rows") as task:
            for table, columns in tables.items():
                write_columns([columns], scratch / table_file_name(folder, table), task)


def _tables(patterns: Patterns) -> dict[str, dict[str, TextColumn]]:
    shapes, ids = patterns.shapes, [patterns.id_of(row) for row in range(len(patterns))]
    owners = owners_of(shapes.vertex_offsets)
    edges = {
        "pattern": TextColumn(owners_of(shapes.edge_offsets), ids),
        "source": number_column(shapes.sources),
        "target": number_column(shapes.targets),
        "label": shapes.edge_labels,
    }
    if shapes.directed:
        edges["directed"] = TextColumn.filled("true", len(shapes.sources))
    return {
        "vertices": {
            "pattern": TextColumn(owners, ids),
            "id": number_column(np.arange(len(owners)) - shapes.vertex_offsets[owners]),
            "label": shapes.vertex_labels,
        },
        "edges": edges,
        "occurs_in": {
            "pattern": TextColumn(owners_of(patterns.graph_offsets), ids),
            "graph": patterns.graphs,
        },
    }
