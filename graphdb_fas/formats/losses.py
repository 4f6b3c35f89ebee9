"""What a simpler format would lose of a collection, so that it can refuse by name."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import orjson

from graphdb_fas.errors import DataError
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import TextColumn, owners_of
from graphdb_fas.model.kinds import KIND_NAMES
from graphdb_fas.parts import Parts


def refuse_losses(path: Path, format: str, losses: Iterable[str]) -> None:
    if named := list(losses):
        raise DataError(
            f"Cannot write {path}: {format} cannot hold {'; '.join(named)}.\n"
            "Write .jsonl, which holds everything."
        )


def unfit_texts(kind: str, texts: Iterable[str], fits: Callable[[str], object]) -> Iterator[str]:
    """The first text that does not fit, if there is one, as a message names it."""
    for text in texts:
        if text in KIND_NAMES:
            yield "ϱ and κ vertices (for another miner, use `fasdb export-simple`)"
            return
        if not fits(text):
            yield f"the {kind} {excerpt(text)}"
            return


def property_names(properties: TextColumn) -> list[str]:
    return sorted({name for text in properties.used_values() for name in orjson.loads(text)})


def property_names_in(parts: Parts, table: str) -> list[str]:
    """`table` is "graphs", "vertices" or "edges"."""
    columns = (getattr(part, table).properties for part in parts)
    return sorted({name for column in columns for name in property_names(column)})


def has_own_edge_ids(collection: Collection) -> bool:
    """Whether the ids differ from those that a reader gives to edges that have none."""
    edges = collection.edges
    positions = np.arange(len(edges)) - edges.offsets[owners_of(edges.offsets)]
    numbers = {str(number): number for number in range(int(positions.max(initial=-1)) + 1)}
    return not np.array_equal(edges.ids.recoded(numbers), positions)
