"""A pattern's occurrences in one uncertain graph, as a formula over its edges.

The graph holds the pattern if all edges of at least one occurrence exist. So an occurrence is a
*clause*, and an edge is a *variable*, numbered by its position in the graph.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.records import Record, Records, record
from graphdb_fas.model.columns import Booleans, Floats, Int32s

Word = Any  # a uint64; all arithmetic wraps around

MOST_SPLITS = 1 << 12
MEMO_SIZE = 1 << 16
BITS, MOST_SMALL_CLAUSES = 64, 1 << 10
"""A formula within these is *small*. Each of its cases has fewer variables than the last."""

# Its variables are `literals[start:stop]`. Edges that are certain are left out.
CLAUSE = record(
    start=np.int64,
    stop=np.int64,
    similarity=np.float64,
    chance=np.float64,
    key=np.uint64,
    bits=np.uint64,
)

# Each use of the scratch fields takes a new stamp, which spares clearing them.
VARIABLE = record(
    stamp=np.int64,
    is_true=np.bool_,
    link=np.int32,
    part=np.int32,
    urgency=np.float64,
    worlds=np.uint64,
)

# Clauses `order[start:stop]`, divided at `middle` into independent parts, or by a `variable`.
SPLIT = record(
    start=np.int64,
    middle=np.int64,
    stop=np.int64,
    variable=np.int64,
    key=np.uint64,
    first=np.float64,
)
# The same for a small formula: `words[start:stop]`, less a common `factor`, divided by `bits`.
CASE = record(
    start=np.int64,
    stop=np.int64,
    bits=np.uint64,
    has_parts=np.bool_,
    factor=np.float64,
    key=np.uint64,
    first=np.float64,
)
BIT = record(variable=np.int64, chance=np.float64)
MEMO = record(key=np.uint64, value=np.float64, stamp=np.int64)
COUNTERS = record(stamp=np.int64, formula_stamp=np.int64, work_left=np.int64)


class Formula(NamedTuple):
    """Room for one formula, and for working out its probability."""

    clauses: Records
    literals: Int32s
    order: Int32s
    chosen_by: NDArray[np.uint64]
    variables: Records
    splits: Records
    bits: Records
    words: NDArray[np.uint64]
    cases: Records
    memo: Records
    counters: Records
    halted: Booleans
    """Once it is set from outside, long work ends early with a meaningless result."""


def new_formula(clauses: int, literals: int, variables: int, halted: Booleans) -> Formula:
    return Formula(
        clauses=np.zeros(clauses + 1, CLAUSE),  # the last is a spare, for swaps
        literals=np.zeros(literals, np.int32),
        order=np.zeros(clauses, np.int32),
        chosen_by=np.zeros(clauses, np.uint64),
        variables=np.zeros(variables, VARIABLE),
        splits=np.zeros(MOST_SPLITS, SPLIT),
        bits=np.zeros(BITS, BIT),
        words=np.zeros((BITS + 2) * MOST_SMALL_CLAUSES, np.uint64),
        cases=np.zeros(BITS + 1, CASE),
        memo=np.zeros(MEMO_SIZE, MEMO),
        counters=np.zeros(1, COUNTERS),
        halted=halted,
    )


@inline
def has_room(formula: Formula, clauses: int, width: int) -> bool:
    return clauses <= len(formula.order) and clauses * width <= len(formula.literals)


@inline
def open_clause(formula: Formula, index: int, similarity: float) -> Record:
    clause = formula.clauses[index]
    clause.start = clause.stop = formula.clauses[index - 1].stop if index > 0 else 0
    # Rounded, because the order of its factors must not decide the order of the clauses.
    clause.similarity, clause.chance, clause.key = np.rint(similarity * 1e13) / 1e13, 1.0, 0
    return clause


@inline
def add_variable(formula: Formula, clause: Record, variable: int, chances: Floats) -> None:
    if chances[variable] < 1:
        formula.literals[clause.stop] = variable
        clause.stop += 1
        clause.chance *= chances[variable]
        clause.key += scrambled(np.uint64(variable + 1))


@inline
def new_stamp(formula: Formula) -> int:
    formula.counters[0].stamp += 1
    return int(formula.counters[0].stamp)


@inline
def scrambled(word: Word) -> Word:
    """SplitMix64's output function."""
    word = word * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@step
def sort_distinct(formula: Formula, count: int) -> int:
    """Most similar first, in an order that does not depend on how the clauses were found."""
    clauses = formula.clauses
    for root in range(count // 2 - 1, -1, -1):
        _sift(clauses, root, count)
    for last in range(count - 1, 0, -1):
        if formula.halted[0]:
            return 1
        _swap(clauses, 0, last)
        _sift(clauses, 0, last)
    kept = 1
    for index in range(1, count):
        if _precedes(clauses[kept - 1], clauses[index]):
            clauses[kept] = clauses[index]
            kept += 1
    return kept


@inline
def _precedes(first: Record, second: Record) -> bool:
    return bool((second.similarity, first.key) < (first.similarity, second.key))


@inline
def _swap(clauses: Records, first: int, second: int) -> None:
    spare = len(clauses) - 1
    clauses[spare] = clauses[first]
    clauses[first] = clauses[second]
    clauses[second] = clauses[spare]


@inline
def _sift(clauses: Records, root: int, count: int) -> None:
    """Heapsort's step: it needs neither recursion nor memory."""
    while 2 * root + 1 < count:
        child = 2 * root + 1
        child += child + 1 < count and _precedes(clauses[child], clauses[child + 1])
        if not _precedes(clauses[root], clauses[child]):
            break
        _swap(clauses, root, child)
        root = child
