"""The vertices of a collection that is only a table of edges."""

import logging
from contextlib import suppress

import numpy as np

from graphdb_fas.errors import DataError
from graphdb_fas.formats import roles
from graphdb_fas.formats.folder import table_files, table_named
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.table import Table
from graphdb_fas.model.assembly import EdgeRows, VertexRows
from graphdb_fas.model.columns import TextColumn

logger = logging.getLogger(__name__)

END_LABELS = (roles.SOURCE_LABEL, roles.TARGET_LABEL)


def vertices_at_ends(table: Table, edges: EdgeRows) -> VertexRows:
    """Each vertex at its first mention. Edge r mentions its source as 2r and its target as 2r+1."""
    mentions = np.arange(2 * len(table)).reshape(2, -1).T.ravel()
    ids = TextColumn.concatenate([edges.sources, edges.targets]).take(mentions)
    labels = TextColumn.concatenate([table[role] for role in END_LABELS]).take(mentions)
    graphs = np.repeat(edges.graphs, 2)
    keys = (graphs.astype(np.int64) << 32) + ids.codes
    _, firsts, vertex_of = np.unique(keys, return_index=True, return_inverse=True)

    # A label need not be repeated: an empty cell agrees with any.
    labelled = np.flatnonzero(labels.recoded({"": 0}))
    labelled_vertices, places = np.unique(vertex_of[labelled], return_index=True)
    deciding = firsts.copy()
    deciding[labelled_vertices] = labelled[places]
    differs = labels.codes[labelled] != labels.codes[deciding[vertex_of[labelled]]]
    for mention in labelled[differs][:1].tolist():
        earlier = deciding[vertex_of[mention]]
        raise DataError(
            f"{edges.where(mention // 2)}: vertex {excerpt(ids[mention])} has the label "
            f"{excerpt(labels[mention])}, but {excerpt(labels[earlier])} in "
            f"{table.sheet.unit} {table.sheet.lines[earlier // 2]}. "
            "Give each vertex of a graph one label."
        )
    order = np.argsort(firsts)
    return VertexRows(
        where=lambda row: edges.where(firsts[order[row]] // 2),
        graphs=graphs[firsts[order]],
        ids=ids.take(firsts[order]),
        labels=labels.take(deciding[order]),
    )


def check_end_labels(edges: Table) -> None:
    path = edges.sheet.path
    missing = [role.name for role in END_LABELS if role not in edges]
    if len(missing) == 1:
        raise edges.sheet.header_error(f"there is no column {missing[0]!r}. Label both ends.")
    if missing and roles.SOURCE_LABEL not in edges.settled:
        with suppress(OSError):
            if table_named(path) and "vertices" in map(table_named, table_files(path.parent)):
                raise DataError(
                    f"{path} has no source_label and target_label. "
                    "To read it with the table of vertices beside it, name their folder."
                )
        logger.warning(f"{path} has no source_label and target_label, so vertices have no labels.")
