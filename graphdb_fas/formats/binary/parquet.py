"""A Parquet file as a sheet."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
import pyarrow.parquet

from graphdb_fas.errors import DataError
from graphdb_fas.formats.delimited import CELLS_PER_ROW
from graphdb_fas.formats.inputs import excerpt, refuse_bomb
from graphdb_fas.formats.sheet import Sheet
from graphdb_fas.formats.texts import TextCoder, compacted
from graphdb_fas.formats.values import UnfitValueError, as_text
from graphdb_fas.parts import Spool, batched
from graphdb_fas.progress import Task, track

CELL_LIMIT = 200_000_000
"""Parquet packs a run of equal values into a few bytes, so a file's size bounds nothing."""


def read_parquet(path: Path, size: int) -> Sequence[Sheet]:
    try:
        with path.open("rb") as raw:
            metadata = pyarrow.parquet.read_metadata(raw)
            _check_size(path, metadata)
            # As dictionaries, long texts that many rows share are held once.
            leaves = [metadata.schema.column(place).path for place in range(metadata.num_columns)]
            flat = [leaf for leaf in leaves if leaf in metadata.schema.names]
            file = pyarrow.parquet.ParquetFile(raw, read_dictionary=flat, buffer_size=1 << 20)
            return _sheets(path, file, size)
    except (OSError, pyarrow.ArrowException) as error:
        cause = excerpt(getattr(error, "strerror", None) or str(error), 150)
        raise DataError(f"Cannot read {path} as Parquet: {cause}. Check the file.") from None


def _check_size(path: Path, metadata: Any) -> None:
    groups = [metadata.row_group(place) for place in range(metadata.num_row_groups)]
    chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
    if sum(chunk.num_values for chunk in chunks) > CELL_LIMIT:
        raise DataError(f"{path} has more than the limit of {CELL_LIMIT:,} cells. Split it.")
    refuse_bomb(path, path.stat().st_size, sum(chunk.total_uncompressed_size for chunk in chunks))


def _sheets(path: Path, file: pyarrow.parquet.ParquetFile, size: int) -> Sequence[Sheet]:
    names = {
        place: name
        for place, name in enumerate(file.schema_arrow.names)
        if not name.startswith("__index_level_")  # pandas's row numbers
    }
    rows = max(CELLS_PER_ROW * size // max(len(names), 1), 1)
    sheets: Spool[Sheet] = Spool()
    with track(f"Reading {path.name}", file.metadata.num_rows, "rows") as task:
        for batches in batched(file.iter_batches(min(rows, 1 << 20)), len, rows):
            sheets.append(_sheet(path, names, batches, task))
        return sheets or [_sheet(path, names, [], task)]


def _sheet(path: Path, names: dict[int, str], batches: Iterable[Any], task: Task) -> Sheet:
    """`task` has counted the rows above."""
    coders, above = {place: TextCoder() for place in names}, task.done
    for batch in batches:
        for place, coder in coders.items():
            try:
                _extend(coder, batch.column(place))
            except (UnfitValueError, UnicodeError, OverflowError) as error:
                raise DataError(f"{path}, column {excerpt(names[place])}: {error}") from None
        task.advance(len(batch))
    columns = [compacted(x.codes, x.values) for x in map(TextCoder.column, coders.values())]
    return Sheet(path, ",", 0, [*names.values()], columns, np.arange(above, task.done) + 1, "row")


def _extend(coder: TextCoder, values: Any) -> None:
    if pyarrow.types.is_nested(values.type):
        coder.extend(map(as_text, values.to_pylist()))
        return
    if pyarrow.types.is_float32(values.type):  # so that 0.1 does not become 0.10000000149
        values = values.cast(pyarrow.string()).cast(pyarrow.float64())
    coded = values.dictionary_encode()
    places = np.asarray(coded.indices.cast(pyarrow.int32()).fill_null(-1))
    used = np.unique(places[places >= 0])  # the dictionary may be that of a whole row group
    codes = np.empty(len(coded.dictionary) + 1, np.int32)
    codes[used] = coder.codes_for(map(_text, coded.dictionary.take(used).to_pylist()))
    codes[-1:] = coder.codes_for([""])
    coder.extend_coded(codes[places])


def _text(value: object) -> str:
    return value.decode() if isinstance(value, bytes) else as_text(value)
