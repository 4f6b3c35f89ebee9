"""Numeric labels in bins, and the substitution tables that let neighbouring bins match."""

import logging
import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, permutations
from pathlib import Path

import numpy as np

from graphdb_fas.errors import DataError, OptionError
from graphdb_fas.formats.cells import kind_of, one_of_each, parse_number, proves_decimal_comma
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.substitutions import save_substitutions
from graphdb_fas.formats.texts import compacted, mapped
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Floats, TextColumn
from graphdb_fas.model.substitutions import Substitutions
from graphdb_fas.parts import Parts, Spool
from graphdb_fas.reading_options import ReadingOptions

logger = logging.getLogger(__name__)

MOST_BINS = 100


def with_bins(parts: Parts, options: ReadingOptions) -> Parts:
    folder = options.save_substitutions
    if options.vertex_bins is not None:
        parts = _binned(parts, "vertices", "vertex", options.vertex_bins, folder)
    if options.edge_bins is not None:
        parts = _binned(parts, "edges", "edge", options.edge_bins, folder)
    return parts


def _binned(parts: Parts, table: str, kind: str, wanted: str, folder: Path | None) -> Parts:
    """An empty label stays empty."""
    columns = (getattr(part, table).labels for part in parts)
    cuts = _cuts(wanted, kind, *_tally(columns, kind))
    texts = [_spelled(cut) for cut in cuts]
    names = [f"<{texts[0]}", *(f"{a}..{b}" for a, b in pairwise(texts)), f">={texts[-1]}"]
    again = ",".join(texts) + "," * (len(cuts) == 1)
    logger.info(
        f"The {kind} labels are in {len(names)} bins. "
        f"For the same bins in other data, give --{kind}-bins={again}"
    )
    if folder:
        save_substitutions(_nearness(names), folder, kind)

    def bin_of(text: str) -> str:
        number = parse_number(text)
        return "" if number is None else names[bisect_right(cuts, number)]

    def binned(part: Collection) -> Collection:
        rows = getattr(part, table)
        labels = mapped(compacted(rows.labels.codes, rows.labels.values), bin_of)
        return replace(part, **{table: replace(rows, labels=labels)})

    return Spool(map(binned, parts))


def _tally(columns: Iterable[TextColumn], kind: str) -> tuple[Floats, Floats]:
    """The distinct numbers in rising order, and how often each occurs."""
    advice = f"Choose a numeric one with --{kind}-label, or leave out --{kind}-bins."
    numbers, uses = [], []
    commas: list[str] = []
    for column in columns:
        labels = compacted(column.codes, column.values)
        numbers.append(np.array([_number(text, kind, advice) for text in labels.values]))
        uses.append(np.bincount(labels.codes))
        commas = one_of_each([*commas, *(text for text in labels.values if "," in text)], kind_of)
    distinct, places = np.unique(np.concatenate(numbers), return_inverse=True)
    is_label = ~np.isnan(distinct)
    if not is_label.any():
        raise DataError(f"No {kind} has a label to bin. {advice}")
    if commas and not proves_decimal_comma(commas):
        raise DataError(
            f"The {kind} label {commas[0]!r} may have a decimal comma or a thousands comma. "
            "Write a point, or no comma."
        )
    return distinct[is_label], np.bincount(places, np.concatenate(uses))[is_label]


def _number(text: str, kind: str, advice: str) -> float:
    number = parse_number(text) if text else math.nan
    if number is None or math.isinf(number):
        raise DataError(f"The {kind} label {excerpt(text)} is not a number. {advice}")
    return number + 0.0  # -0 is 0


def _cuts(wanted: str, kind: str, numbers: Floats, uses: Floats) -> list[float]:
    """Where each bin but the first begins."""
    if wanted.isdecimal() and len(wanted) < 10:
        if 2 <= int(wanted) <= MOST_BINS:
            return _equal_shares(numbers, uses, int(wanted), kind)
    else:
        given = [parse_number(text.strip()) for text in wanted.removesuffix(",").split(",")]
        cuts = [cut for cut in given if cut is not None and math.isfinite(cut)]
        if given == sorted(set(cuts)) and len(cuts) < MOST_BINS:
            return cuts
    raise OptionError(
        f"--{kind}-bins must be a number from 2 to {MOST_BINS}, or rising cuts such as 1.5,3; "
        f"not {excerpt(wanted)}."
    )


def _equal_shares(numbers: Floats, uses: Floats, count: int, kind: str) -> list[float]:
    """Equal values share a bin, so each cut moves to the nearest place where the value rises."""
    if len(numbers) == 1:
        raise DataError(f"All {kind} labels are {numbers[0]:g}. Leave out --{kind}-bins.")
    below = np.cumsum(uses)[:-1]
    rises = np.arange(len(below))
    if len(rises) >= count:
        ideals = np.arange(1, count) * uses.sum() / count
        rises = np.unique([np.abs(below - ideal).argmin() for ideal in ideals])
    return [_shortest_between(numbers[rise], numbers[rise + 1]) for rise in rises]


def _shortest_between(below: float, first: float) -> float:
    """A cut with few digits that parts the same values."""
    middles = (float(f"{below / 2 + first / 2:.{digits}g}") for digits in range(1, 16))
    cuts = [float(first), *(middle for middle in middles if below < middle <= first)]
    return min(cuts, key=lambda cut: len(_spelled(cut)))


def _spelled(cut: float) -> str:
    return repr(cut).removesuffix(".0")


def _nearness(names: list[str]) -> Substitutions:
    pairs = permutations(enumerate(names), 2)
    return Substitutions.of((a, b, 1 - abs(i - j) / len(names)) for (i, a), (j, b) in pairs)
