"""M2Simple and S2Multi on patterns. Supports and scores stay, and ids are worked out anew."""

from dataclasses import replace

import numpy as np

from graphdb_fas.model.canonical import pattern_ids
from graphdb_fas.model.columns import Int32s, Int64s, owners_of
from graphdb_fas.model.patterns import Patterns, Shapes
from graphdb_fas.transforms.structure import Joining, Splitting, Structure


def simplify(patterns: Patterns) -> Patterns:
    shapes = _shapes(Splitting(_structure(patterns.shapes)).simple())
    return replace(patterns, shapes=shapes, known_ids=pattern_ids(shapes))


def restore(patterns: Patterns) -> Patterns:
    """Those that are not returnable are left out."""
    rows, shapes = restore_shapes(patterns.shapes)
    return replace(patterns.take(rows), shapes=shapes, known_ids=pattern_ids(shapes))


def restore_shapes(simple: Shapes) -> tuple[Int64s, Shapes]:
    """The rows of the returnable shapes, and those as multigraphs."""
    is_faulty = Joining(_structure(simple)).faults() > 0
    is_returnable = np.ones(len(simple), np.bool_)
    is_returnable[owners_of(simple.vertex_offsets)[is_faulty]] = False
    rows = np.flatnonzero(is_returnable)
    return rows, _shapes(Joining(_structure(simple.take(rows))).multi())


def _structure(shapes: Shapes) -> Structure:
    local = Structure(**vars(shapes))
    origins = _origins(local)
    return local._replace(sources=local.sources + origins, targets=local.targets + origins)


def _shapes(whole: Structure) -> Shapes:
    origins = _origins(whole)
    return Shapes(*whole._replace(sources=whole.sources - origins, targets=whole.targets - origins))


def _origins(patterns: Structure) -> Int32s:
    """For each edge, the row of its pattern's first vertex."""
    return np.repeat(patterns.vertex_offsets[:-1].astype(np.int32), np.diff(patterns.edge_offsets))
