"""pandas tables, in and out. Their columns mean what they do in a CSV table."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import orjson

from graphdb_fas.errors import DataError
from graphdb_fas.extras import require
from graphdb_fas.formats import roles, tables
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.sheet import Sheet
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.formats.texts import compacted
from graphdb_fas.formats.values import UnfitValueError, as_text
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import TextColumn, owners_of
from graphdb_fas.model.notation import notation
from graphdb_fas.model.patterns import Patterns
from graphdb_fas.parts import WHOLE
from graphdb_fas.reading_options import ReadingOptions

if TYPE_CHECKING:
    import pandas as pd


class Frames(NamedTuple):
    """In the order in which `from_pandas` takes them."""

    edges: "pd.DataFrame"
    vertices: "pd.DataFrame"
    graphs: "pd.DataFrame"


def from_pandas(
    edges: "pd.DataFrame",
    vertices: "pd.DataFrame | None" = None,
    graphs: "pd.DataFrame | None" = None,
    *,
    directed: bool = False,
    vertex_label: str | None = None,
    edge_label: str | None = None,
    probability: str | None = None,
    graph_class: str | None = None,
) -> Collection:
    """Make a collection of the tables that would be edges.csv, vertices.csv and graphs.csv.

    The keywords name columns, as the options of `fasdb load` do. A named index is a column too.
    """
    options = ReadingOptions(
        directed=directed,
        vertex_label=vertex_label,
        edge_label=edge_label,
        probability=probability,
        graph_class=graph_class,
    )
    given = zip(Frames._fields, (edges, vertices, graphs), strict=True)
    sheets = {name: [_sheet(frame, name)] for name, frame in given if frame is not None}
    with BadRecords(False) as bad:
        parts = tables.parts_in(sheets, options, bad, WHOLE)
    if not parts:
        raise DataError("The tables have no rows. Pass at least one graph.")
    return parts[0]


def to_pandas(collection: Collection) -> Frames:
    """A collection's edges, vertices and graphs, with a further column for each property."""
    graphs, vertices, edges = collection.graphs, collection.vertices, collection.edges
    edge_columns = {
        "graph": TextColumn(owners_of(edges.offsets), graphs.names).tolist(),
        "id": edges.ids.tolist(),
        "source": vertices.ids.tolist(edges.sources),
        "target": vertices.ids.tolist(edges.targets),
        "label": edges.labels.tolist(),
        "probability": edges.probabilities,
    }
    vertex_columns = {
        "graph": TextColumn(owners_of(vertices.offsets), graphs.names).tolist(),
        "id": vertices.ids.tolist(),
        "label": vertices.labels.tolist(),
    }
    graph_columns = {
        "graph": list(graphs.names),
        "class": list(graphs.classes),
        "directed": np.full(len(collection), collection.directed),
    }
    return Frames(
        _frame(edge_columns | _spread(edges.properties, edge_columns, [roles.DIRECTED])),
        _frame(vertex_columns | _spread(vertices.properties, vertex_columns)),
        _frame(graph_columns | _spread(graphs.properties, graph_columns)),
    )


def patterns_frame(patterns: Patterns) -> "pd.DataFrame":
    """A row for each pattern, in their order, with the columns of a .csv file of patterns."""
    shapes, rows = patterns.shapes, range(len(patterns))
    columns: dict[str, Any] = {
        "id": list(map(patterns.id_of, rows)),
        "support": patterns.supports,
        "count": patterns.counts,
        "vertices": np.diff(shapes.vertex_offsets),
        "edges": patterns.edge_counts,
        "notation": [
            notation(shapes.vertices_of(row), shapes.edges_of(row), shapes.directed) for row in rows
        ],
    }
    if patterns.estimated is not None:
        columns["estimated"] = patterns.estimated
    if ranking := patterns.ranking:
        columns["score"] = ranking.scores
        if ranking.p_values is not None:
            columns["p_value"] = ranking.p_values
        for name, frequencies in zip(ranking.classes, ranking.frequencies.T, strict=True):
            columns[f"frequency in {name}"] = frequencies
    return _frame(columns)


def _frame(columns: dict[str, Any]) -> "pd.DataFrame":
    require("pandas", extra="pandas")
    import pandas as pd

    return pd.DataFrame(columns)


def _spread(
    properties: TextColumn, taken: dict[str, Any], absent: Sequence[roles.Role] = ()
) -> dict[str, Any]:
    """A column for each property, renamed where it would be read as something else."""
    import pandas as pd

    properties = compacted(properties.codes, properties.values)
    objects = list(map(orjson.loads, properties.values))
    columns = {}
    for name in sorted({name for members in objects for name in members}):
        is_taken = name in ("", *taken) or any(role.resembles(name) for role in absent)
        values = pd.Series([members.get(name) for members in objects], dtype=object)
        if pd.api.types.infer_dtype(values) == "floating":  # else 1.0 would become 1
            values = values.astype(float)
        else:
            values = values.convert_dtypes()
        columns[roles.escaped(name, is_taken)] = values.array.take(properties.codes)
    return columns


def _sheet(frame: "pd.DataFrame", name: str) -> Sheet:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise DataError(f"{name} is {excerpt(frame)}. Pass a pandas DataFrame.")
    levels = [level for level in frame.index.names if level is not None and level not in frame]
    frame = frame.reset_index(levels) if levels else frame
    place, columns = Path(f"The DataFrame of {name}"), []
    for title, values in frame.items():
        try:
            columns.append(_texts(values))
        except UnfitValueError as error:
            raise DataError(f"{place}, column {excerpt(title)}: {error}") from None
    titles = [str(title).strip() for title in frame.columns]
    return Sheet(place, ",", 0, titles, columns, np.arange(len(frame)), "row")


def _texts(values: "pd.Series[Any]") -> TextColumn:
    """A missing value is an empty cell."""
    missing = values.isna()
    if values.dtype == object:  # may hold lists, or both 1 and True, which factorize would merge
        cells = zip(values, missing, strict=True)
        return TextColumn.of("" if is_missing else as_text(value) for value, is_missing in cells)
    codes, uniques = values.factorize()
    distinct = list(uniques)
    if values.dtype == np.float32:  # so that 0.1 does not become 0.10000000149
        distinct = [float(str(np.float32(value))) for value in distinct]
    if values.dtype == np.float64 and missing.any() and all(map(float.is_integer, distinct)):
        distinct = list(map(int, distinct))  # a gap turns pandas's integers into floats
    texts = TextColumn.of([*map(as_text, distinct), ""])
    return compacted(texts.codes[codes], texts.values)
