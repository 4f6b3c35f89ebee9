"""Brain networks: a vertex for each region, and positive correlation as an edge's probability."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from graphdb_fas.errors import DataError
from graphdb_fas.model.assembly import MAX_ELEMENTS, Assembler, EdgeRows, GraphRows, VertexRows
from graphdb_fas.model.collection import NO_PROPERTIES, Collection
from graphdb_fas.model.columns import Booleans, Floats, Int32s, TextColumn
from graphdb_fas.parts import WHOLE, Parts, Spool, batched
from graphdb_fas.reading_options import ReadingOptions

logger = logging.getLogger(__name__)

MAX_REGIONS = 5_000
LEAST_TIME_POINTS = 3
ROUNDING = 1e-3
"""Allowed for in a ready matrix, which may have been saved in half precision."""

Regions = Mapping[str, str]
"""Each region's name and its properties as a JSON object, in the order of the columns."""


@dataclass(frozen=True)
class Scan:
    """One person's numbers, with a column for each region."""

    name: str
    place: str
    """Where they came from, for messages."""
    values: Floats
    header: Sequence[str] | None = None
    """The columns' names, if the source gives any."""

    @classmethod
    def of(cls, name: str, place: str, array: ArrayLike) -> "Scan":
        values = np.asarray(array)
        if values.ndim != 2 or values.dtype.kind not in "biuf":
            raise DataError(
                f"{place} is an array of {values.dtype} with the shape {values.shape}. "
                "Give a table of numbers with a column for each region, and nothing else."
            )
        return cls(name, place, values.astype(np.float64))

    @property
    def width(self) -> int:
        return int(self.values.shape[1])


def from_time_series(
    series: Mapping[str, ArrayLike],
    regions: Sequence[str] | None = None,
    *,
    correlation: str = "pearson",
) -> Collection:
    """An uncertain graph for each person's name and (time × region) array."""
    correlation = ReadingOptions(correlation=correlation).correlation
    names = None if regions is None else list(map(str, regions))
    scans = (
        replace(Scan.of(str(name), f"series[{name!r}]", array), header=names)
        for name, array in series.items()
    )
    return networks((correlated(scan, correlation) for scan in scans), None, directed=False)[0]


def correlated(scan: Scan, correlation: str) -> Scan:
    """The matrix of a time series. A region that is flat or has a gap is NaN throughout."""
    _check_width(scan)
    series = scan.values
    if len(series) < LEAST_TIME_POINTS:
        raise DataError(
            f"{scan.place} has {len(series)} rows, and a correlation needs at least "
            f"{LEAST_TIME_POINTS}. Give a row for each time point and a column for each region."
        )
    if len(series) == scan.width and np.allclose(series, series.T, equal_nan=True):
        raise DataError(f"{scan.place} is a symmetric matrix, no time series. Use --format matrix.")
    usable = np.isfinite(series).all(axis=0) & (series != series[0]).any(axis=0)
    matrix = np.full((scan.width, scan.width), np.nan)
    if usable.any():
        measure = _partial if correlation == "partial" else _pearson
        matrix[np.ix_(usable, usable)] = measure(_standardised(series[:, usable]))
    return replace(scan, values=matrix)


def _standardised(series: Floats) -> Floats:
    scaled = series / np.abs(series).max(axis=0)  # so that no square overflows or vanishes
    standardised: Floats = (scaled - scaled.mean(axis=0)) / scaled.std(axis=0)
    return standardised


def _pearson(series: Floats) -> Floats:
    return series.T @ series / len(series)


def _partial(series: Floats) -> Floats:
    """Filtered scans have fewer independent time points than regions, so shrink, then invert."""
    from sklearn.covariance import LedoitWolf

    precision = LedoitWolf(assume_centered=True).fit(series).precision_
    scale = np.sqrt(np.diag(precision))
    partial: Floats = -precision / np.outer(scale, scale)
    return partial


def checked_matrix(scan: Scan, *, directed: bool) -> Scan:
    """A ready matrix, whose diagonal means nothing. An undirected one may be just a triangle."""
    _check_width(scan)
    if len(scan.values) != scan.width:
        raise DataError(
            f"{scan.place} has {len(scan.values):,} rows and {scan.width:,} columns, so it is no "
            "square matrix. If its rows are time points, use --format timeseries."
        )
    matrix = np.where(np.eye(scan.width, dtype=np.bool_), np.nan, scan.values)
    for row, column in np.argwhere(np.abs(matrix) > 1 + ROUNDING)[:1].tolist():
        raise DataError(
            f"{scan.place}, row {row + 1}, column {column + 1}: {matrix[row, column]:g} is outside "
            "[-1, 1]. Scale counts to probabilities, and turn Fisher's z back with tanh."
        )
    return replace(scan, values=matrix if directed else _symmetric(matrix, scan.place))


def _symmetric(matrix: Floats, place: str) -> Floats:
    filled = np.nan_to_num(matrix)
    for whole, upper in (matrix, filled), (matrix.T, filled.T):
        if not np.tril(upper).any() and upper.any():
            return np.where(np.tri(len(whole), dtype=np.bool_), whole.T, whole)
    for row, column in np.argwhere(np.abs(filled - filled.T) > ROUNDING)[:1].tolist():
        raise DataError(
            f"{place}: row {row + 1}, column {column + 1} is {matrix[row, column]:g}, but its "
            f"mirror image is {matrix[column, row]:g}. Make them equal, or add --directed."
        )
    return matrix


def _check_width(scan: Scan) -> None:
    if not 2 <= scan.width <= MAX_REGIONS:
        raise DataError(
            f"{scan.place} has {scan.width:,} columns, and a network has from 2 to "
            f"{MAX_REGIONS:,} regions. Give a column for each region of an atlas."
        )


class _Network(NamedTuple):
    name: str
    place: str
    cells: Int32s
    """Its edges' places in the flattened matrix."""
    probabilities: Floats


def networks(
    matrices: Iterable[Scan], regions: Regions | None, *, directed: bool, size: int = WHOLE
) -> Parts:
    """An edge for each positive entry, in parts of about `size`."""
    matrices = iter(matrices)
    if (first := next(matrices, None)) is None:
        raise DataError("There are no arrays. Give one for each person.")
    named = _regions_of(first, regions)
    labels, off_diagonal = list(named), ~np.eye(first.width, dtype=np.bool_)
    pairs = off_diagonal if directed else np.triu(off_diagonal)
    gaps: list[str] = []

    def found(scans: Iterable[Scan]) -> Iterator[_Network]:
        edge_count = 0
        for scan in scans:
            _check_alike(first, scan)
            cells = np.flatnonzero(pairs & (scan.values > 0)).astype(np.int32)
            if gap := _gap(np.isnan(scan.values) & off_diagonal, labels):
                gaps.append(f"{scan.place}: {gap}")
            if (edge_count := edge_count + len(cells)) > MAX_ELEMENTS:
                raise DataError(
                    f"{scan.place}: that makes over {MAX_ELEMENTS:,} edges. Give fewer."
                )
            yield _Network(scan.name, scan.place, cells, np.minimum(scan.values.ravel()[cells], 1))

    assembler = Assembler()
    batches = batched(found(chain([first], matrices)), lambda x: len(labels) + len(x.cells), size)
    parts = Spool(_part(batch, named, assembler, directed) for batch in batches)
    _report(gaps)
    return parts


def _part(
    batch: Iterable[_Network], regions: Regions, assembler: Assembler, directed: bool
) -> Collection:
    names, places, cells, probabilities = zip(*batch, strict=True)
    labels, graphs = list(regions), np.arange(len(names), dtype=np.int32)
    vertices = np.tile(np.arange(len(labels), dtype=np.int32), len(names))
    sources, targets = np.divmod(np.concatenate(cells), len(labels))
    return assembler.assemble(
        GraphRows(where=places.__getitem__, names=names),
        VertexRows(
            where=lambda row: places[row // len(labels)],
            graphs=np.repeat(graphs, len(labels)),
            ids=TextColumn(vertices, labels),
            labels=TextColumn(vertices, labels),
            properties=TextColumn.of(regions.values()).take(vertices),
        ),
        EdgeRows(
            where="edge {}".format,
            graphs=np.repeat(graphs, list(map(len, cells))),
            sources=TextColumn(sources, labels),
            targets=TextColumn(targets, labels),
            labels=TextColumn.filled("", len(sources)),
            probabilities=np.concatenate(probabilities),
        ),
        directed=directed,
    )


def _regions_of(scan: Scan, regions: Regions | None) -> Regions:
    names = scan.header or [str(column + 1) for column in range(scan.width)]
    if regions is None:
        regions = dict.fromkeys(names, NO_PROPERTIES)
    elif scan.header and set(names) == set(regions):  # the same names, perhaps in another order
        regions = {name: regions[name] for name in names}
    if len(regions) != scan.width:
        raise DataError(
            f"{scan.place} has {scan.width:,} columns, but there are {len(regions):,} different "
            "region names. Give each column its own, and check that regions are not in rows."
        )
    return regions


def _check_alike(first: Scan, scan: Scan) -> None:
    if scan.width != first.width:
        raise DataError(
            f"{scan.place} has {scan.width:,} columns, but {first.place} has {first.width:,}. "
            "Give everyone the same regions, in columns, with time points in rows."
        )
    for name, expected in zip(scan.header or (), first.header or (), strict=False):
        if name != expected:
            raise DataError(
                f"{scan.place} has the column {name!r} where {first.place} has {expected!r}. "
                "Give everyone the same regions in the same order."
            )


def _gap(missing: Booleans, labels: Sequence[str]) -> str:
    lost = list(compress(labels, missing.sum(axis=1) == len(labels) - 1))
    if lost:
        named = ", ".join(map(repr, lost[:5])) + f" and {len(lost) - 5} more" * (len(lost) > 5)
        return f"a region that is flat or has NaN gets no edges: {named}."
    return f"{missing.sum():,} entries are NaN, and give no edge." if missing.any() else ""


def _report(gaps: Sequence[str], most: int = 10) -> None:
    for gap in gaps[:most]:
        logger.warning(gap)
    if len(gaps) > most:
        logger.warning(f"{len(gaps) - most:,} more graphs lack edges for the same reason.")
