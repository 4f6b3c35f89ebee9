"""Time series and connectivity matrices: an .npz of arrays, or a folder with a file a person."""

import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from graphdb_fas.datasets.connectivity import Regions, Scan, checked_matrix, correlated, networks
from graphdb_fas.errors import DataError, OptionError
from graphdb_fas.formats.grid import read_grid
from graphdb_fas.formats.inputs import excerpt, unreadable
from graphdb_fas.formats.registry import without_gz
from graphdb_fas.formats.roles import Role
from graphdb_fas.formats.sheet import read_sheet
from graphdb_fas.formats.table import Table, count_claims
from graphdb_fas.model.collection import NO_PROPERTIES
from graphdb_fas.parts import Parts
from graphdb_fas.progress import track
from graphdb_fas.reading_options import ReadingOptions

logger = logging.getLogger(__name__)

MAX_ARRAY_BYTES = 4 * 10**9

_SUFFIXES = (".1d", ".csv", ".tsv", ".npy")
_REGION = Role("name", "names region regions region_name label labels roi roi_name", required=True)


def read_time_series(path: Path, options: ReadingOptions, size: int) -> Parts:
    if options.directed:
        raise OptionError("Correlation has no direction. Leave out --directed.")
    scans = _noting_short_ones(_scans(path, options))
    matrices = (correlated(scan, options.correlation) for scan in scans)
    return networks(matrices, _read_regions(options.regions), directed=False, size=size)


def read_matrices(path: Path, options: ReadingOptions, size: int) -> Parts:
    matrices = (checked_matrix(scan, directed=options.directed) for scan in _scans(path, options))
    return networks(matrices, _read_regions(options.regions), directed=options.directed, size=size)


def _noting_short_ones(scans: Iterator[Scan]) -> Iterator[Scan]:
    """A transposed series cannot be told from a short scan with a fine atlas."""
    short = None
    for scan in scans:
        yield scan
        short = short or (scan if len(scan.values) < scan.width else None)
    if short:
        logger.warning(
            f"{short.place} is read as {len(short.values):,} time points of {short.width:,} "
            "regions. If it is the other way round, transpose the arrays."
        )


def _scans(path: Path, options: ReadingOptions) -> Iterator[Scan]:
    files = _files_in(path, options) if path.is_dir() else [path]
    with track(f"Reading {path.name}", unit="graphs") as task:
        for file in files:
            for scan in _scans_in(file):
                yield scan
                task.advance()


def _files_in(folder: Path, options: ReadingOptions) -> list[Path]:
    tables = {table.resolve() for table in (options.classes, options.regions) if table}
    with _explaining_failure(folder):
        files = [
            file
            for file in sorted(folder.iterdir())
            if not (file.name.startswith(".") or file.is_dir() or file.resolve() in tables)
        ]
    for suffixes in _SUFFIXES, (".txt",):  # beside other data, a .txt file is a note
        if found := [file for file in files if without_gz(file).suffix.lower() in suffixes]:
            return found
    raise DataError(
        f"{folder} has no .1D, .csv, .tsv, .txt or .npy file. Name the folder that has one for "
        "each person, or an .npz file."
    )


def _scans_in(file: Path) -> Iterator[Scan]:
    name, suffix = without_gz(file).stem, file.suffix.lower()
    if suffix == ".npz":
        yield from _scans_in_archive(file)
    elif suffix == ".npy":
        with _explaining_failure(file), file.open("rb") as stream:
            array = _read_array(stream, file.stat().st_size, str(file))
        yield from _unstacked(name, str(file), array)
    else:
        values, header = read_grid(file)
        yield replace(Scan.of(name, str(file), values), header=header)


def _scans_in_archive(file: Path) -> Iterator[Scan]:
    with _explaining_failure(file), ZipFile(file) as archive:
        if not archive.infolist():
            raise DataError(f"{file} holds no arrays. Save one for each person.")
        for member in archive.infolist():
            name = member.filename.removesuffix(".npy")
            place = f"{file}, array {excerpt(name)}"
            with archive.open(member) as stream:
                array = _read_array(stream, member.file_size, place)
            yield from _unstacked(name, place, array)


def _read_array(stream: IO[bytes], size: int, place: str) -> NDArray[Any]:
    if size > MAX_ARRAY_BYTES:
        raise DataError(
            f"{place} has {size:,} bytes, over the limit of {MAX_ARRAY_BYTES:,}. "
            "Save an array for each person, with a column for each region of an atlas."
        )
    try:
        return np.lib.format.read_array(stream, allow_pickle=False)  # a pickle can run any code
    except (ValueError, TokenError, MemoryError) as error:
        raise DataError(
            f"{place} is no plain NumPy array ({str(error).splitlines()[0][:100]}). "
            "Save each person's numbers as an array of their own; pickles are never loaded."
        ) from None


def _unstacked(name: str, place: str, array: NDArray[Any]) -> Iterator[Scan]:
    """In three dimensions, the first counts people."""
    if array.ndim != 3 or not len(array):
        yield Scan.of(name, place, array)
        return
    for index, layer in enumerate(array):
        yield Scan.of(f"{name}_{index}", f"{place}[{index}]", layer)


@contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, EOFError, zlib.error, RuntimeError) as error:
        raise DataError(
            f"{path} is damaged, or not from numpy.savez ({error}). Copy or save it again."
        ) from None
    except OSError as error:
        raise unreadable(path, error) from None


def _read_regions(path: Path | None) -> Regions | None:
    """A table with the column name, or just the names, one a line."""
    if path is None:
        return None
    sheet = read_sheet(path, lambda names, _: count_claims([_REGION], names))
    if len(sheet.names) == 1 and not _REGION.claims(sheet.names):
        names, properties = [*sheet.names, *sheet.columns[0].tolist()], None
        lines = [sheet.header_line, *sheet.lines]
    else:
        table = Table.of(sheet, [_REGION])
        names, properties = table.filled(_REGION).tolist(), table.properties()
        lines = list(sheet.lines)
    regions: dict[str, str] = {}
    for row, name in enumerate(names):
        if name in regions:
            raise DataError(
                f"{path}, line {lines[row]}: the region {excerpt(name)} is listed twice. "
                "Give each its own name, such as with _L and _R."
            )
        regions[name] = properties[row] if properties else NO_PROPERTIES
    return regions
