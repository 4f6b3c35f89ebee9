"""A worker's arrays: made small, and doubled whenever the kernel asks."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphdb_fas.mining import records
from graphdb_fas.mining.clauses import Formula, new_formula
from graphdb_fas.mining.findings import CURSOR, Found, new_found
from graphdb_fas.mining.objectives import new_verdicts
from graphdb_fas.mining.records import Code, Data, Lists, Records, Tallies
from graphdb_fas.mining.scores import Judges, Verdicts
from graphdb_fas.mining.tallies import BACK_CHAINS
from graphdb_fas.model.columns import Floats

FIRST_DEPTH = 64
FIRST_EXTENSIONS = 1 << 10
FIRST_EMBEDDINGS_PER_ITEM, MOST_FIRST_EMBEDDINGS = 256, 1 << 25
FIRST_CLAUSES = 1 << 10
MAX_EMBEDDINGS = 1 << 31


class Workspace(NamedTuple):
    """All that one worker writes to."""

    cursor: Records
    frames: Records
    extensions: Records
    code: Code
    lists: Lists
    tallies: Tallies
    found: Found


class Worlds(NamedTuple):
    """What probabilities and scores add. Other searches pass None, and do not compile that code."""

    judges: Judges
    formula: Formula
    chances: Floats
    """That each graph holds the current pattern."""
    weights: Floats
    verdicts: Verdicts


def new_worlds(data: Data, judges: Judges, goals: Records) -> Worlds | None:
    if not data.uncertain and not len(judges.objectives):
        return None
    edge_counts = np.diff(data.first_edge)
    formula = new_formula(FIRST_CLAUSES, 4 * FIRST_CLAUSES, int(edge_counts.max()), goals["stop"])
    return Worlds(
        judges,
        formula,
        np.zeros(len(edge_counts)),
        np.zeros(len(edge_counts)),
        new_verdicts(judges),
    )


def new_workspace(data: Data, judges: Judges, memory: int) -> Workspace:
    graph_count = len(data.first_edge) - 1
    return Workspace(
        cursor=np.zeros(1, CURSOR),
        frames=np.zeros(FIRST_DEPTH, records.FRAME),
        extensions=np.zeros(FIRST_EXTENSIONS, records.EXTENSION),
        code=new_code(FIRST_DEPTH),
        lists=_new_lists(data, _first_size(data, memory)),
        tallies=Tallies(
            entries=np.zeros(FIRST_EXTENSIONS, records.TALLY),
            chains=np.full(BACK_CHAINS + len(data.types), records.NONE, np.int32),
            free_steps=np.zeros(FIRST_EXTENSIONS, records.FREE_STEP),
            place_of_item=np.zeros(len(data.next_twin), np.int32),
        ),
        found=new_found(judges, graph_count, FIRST_DEPTH),
    )


def enlarged(data: Data, space: Workspace, need: int, memory: int) -> Workspace:
    """With twice the room for what the kernel lacked. Raises MemoryError past `memory` bytes."""
    if need == records.NEEDS_DEPTH:
        columns = "vertex_labels", "sources", "targets", "edge_labels"
        found = space.found._replace(
            **{name: _doubled(getattr(space.found, name)) for name in columns}
        )
        code = Code._make(map(_doubled, space.code))
        return space._replace(frames=_doubled(space.frames), code=code, found=found)
    if need == records.NEEDS_EXTENSIONS:
        entries, free_steps = _doubled(space.tallies.entries), _doubled(space.tallies.free_steps)
        tallies = space.tallies._replace(entries=entries, free_steps=free_steps)
        return space._replace(extensions=_doubled(space.extensions), tallies=tallies)
    size = 2 * len(space.lists.embeddings)
    if size > MAX_EMBEDDINGS or 2 * bytes_in(space.lists) > memory:
        raise MemoryError
    # Only the rows in use are copied: pages that nobody touches cost no memory.
    new, frame = _new_lists(data, size), space.frames[space.cursor[0].depth]
    for name, used in (
        ("embeddings", frame.top),
        ("similarities", frame.top),
        ("chances", frame.top),
        ("visited", frame.marks_end),
    ):
        _bytes_of(getattr(new, name)[:used])[:] = _bytes_of(getattr(space.lists, name)[:used])
    return space._replace(lists=new)


def with_more_clauses(worlds: Worlds, memory: int) -> Worlds:
    old = worlds.formula
    if 2 * bytes_in(old) > memory:
        raise MemoryError
    return worlds._replace(
        formula=new_formula(
            2 * len(old.order), 2 * len(old.literals), len(old.variables), old.halted
        )
    )


def bytes_in(arrays: Lists | Formula) -> int:
    return sum(array.nbytes for array in arrays)


def _first_size(data: Data, memory: int) -> int:
    """Generous: pages that nobody touches cost nothing, and growing touches them all again."""
    usual = min(FIRST_EMBEDDINGS_PER_ITEM * len(data.next_twin), MOST_FIRST_EMBEDDINGS)
    return max(min(usual, memory // bytes_in(_new_lists(data, 2))), 2)


def new_code(depth: int) -> Code:
    return Code(
        steps=np.zeros(depth, records.STEP),
        vertices=np.zeros(depth, records.VERTEX),
        own_vertices=np.zeros(depth, records.OWN_VERTEX),
        own_half_edges=np.zeros(2 * depth, records.OWN_HALF_EDGE),
        walked=np.zeros(depth, records.WALKED),
    )


def _new_lists(data: Data, size: int) -> Lists:
    if_approximate = size if data.approximate else 0
    return Lists(
        embeddings=np.zeros(size, records.EMBEDDING),
        similarities=np.zeros(if_approximate, records.SIMILARITY),
        chances=np.zeros(size if data.uncertain else 0),
        visited=np.zeros(size, records.MARK),
        first_child=np.zeros(size, np.uint32),
        partners=np.zeros(size, np.uint32),
        sightings=np.zeros(size, records.SIGHTING),
        sighting_factors=np.zeros(if_approximate),
    )


def _doubled(array: NDArray[Any]) -> NDArray[Any]:
    larger = np.zeros_like(array, shape=2 * len(array))
    larger[: len(array)] = array
    return larger


def _bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.view(np.uint8)  # NumPy would copy records field by field
