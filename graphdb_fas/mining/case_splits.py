"""The exact probability of a formula: independent parts, else a case split on one variable."""

import numpy as np

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.clauses import MEMO_SIZE, Formula, Word, new_stamp, scrambled
from graphdb_fas.mining.records import NONE, Record
from graphdb_fas.model.columns import Floats

UNKNOWN = -1.0
UNIT_URGENCY = 1e9
"""A variable that alone makes a clause true settles one of its two cases at once."""


@step
def exact_probability(formula: Formula, chances: Floats, count: int) -> float:
    """That one of the first `count` clauses is true, or UNKNOWN when `work_left` runs out."""
    for index in range(count):
        formula.order[index] = index
    depth, start, stop = 0, 0, count
    while (
        formula.counters[0].work_left > 0 and not formula.halted[0] and depth < len(formula.splits)
    ):
        split = formula.splits[depth]
        value = _solve_or_split(formula, chances, split, start, stop)
        if value == UNKNOWN:
            depth, stop = depth + 1, split.middle
            continue
        while depth > 0 and formula.splits[depth - 1].first != UNKNOWN:
            depth -= 1
            value = _combine(formula, chances, formula.splits[depth], value)
        if depth == 0:
            return value
        split = formula.splits[depth - 1]
        split.first, start, stop = value, split.middle, split.stop
        if split.variable != NONE:  # the second case: it is true, and all clauses are in play
            formula.variables[split.variable].is_true, start = True, split.start
    for level in range(depth):
        if formula.splits[level].variable != NONE:
            formula.variables[formula.splits[level].variable].is_true = False
    return UNKNOWN


@inline
def _combine(formula: Formula, chances: Floats, split: Record, second: float) -> float:
    if split.variable == NONE:
        value = split.first + second - split.first * second
    else:
        formula.variables[split.variable].is_true = False
        value = split.first + chances[split.variable] * (second - split.first)
    remember(formula, split.key, value)
    return float(value)


@inline
def remember(formula: Formula, key: Word, value: float) -> None:
    memo = _memo_for(formula, key)
    memo.key, memo.value, memo.stamp = key, value, formula.counters[0].formula_stamp


@inline
def recall(formula: Formula, key: Word) -> float:
    memo = _memo_for(formula, key)
    is_known = memo.key == key and memo.stamp == formula.counters[0].formula_stamp
    return float(memo.value) if is_known else UNKNOWN


@inline
def _memo_for(formula: Formula, key: Word) -> Record:
    return formula.memo[key % np.uint64(MEMO_SIZE)]


@inline
def _solve_or_split(
    formula: Formula, chances: Floats, split: Record, start: int, stop: int
) -> float:
    """The probability of `order[start:stop]` if that is plain or remembered. Else fill `split`."""
    key, likeliest = np.uint64(0), 0.0
    for position in range(start, stop):
        clause, clause_key, chance = formula.clauses[formula.order[position]], np.uint64(0), 1.0
        for literal in range(clause.start, clause.stop):
            variable = formula.literals[literal]
            if not formula.variables[variable].is_true:
                clause_key += scrambled(np.uint64(variable + 1))
                chance *= chances[variable]
        key, likeliest = key + scrambled(clause_key), max(likeliest, chance)
    formula.counters[0].work_left -= 1 + stop - start
    if stop - start <= 1 or likeliest == 1:
        return likeliest
    known = recall(formula, key)
    if known != UNKNOWN:
        return known
    split.start, split.stop, split.key, split.first = start, stop, key, UNKNOWN
    split.variable = _survey(formula, start, stop)
    parts = _number_parts(formula, start, stop)
    if parts > 1:
        split.variable = NONE
    split.middle = _partition(formula, split, parts // 2)
    return UNKNOWN


@inline
def _survey(formula: Formula, start: int, stop: int) -> int:
    """Link the open variables that share a clause. Returns the best one to split on."""
    stamp, best, best_urgency = new_stamp(formula), NONE, 0.0
    for position in range(start, stop):
        clause, root, width = formula.clauses[formula.order[position]], NONE, 0
        for literal in range(clause.start, clause.stop):
            width += not formula.variables[formula.literals[literal]].is_true
        for literal in range(clause.start, clause.stop):
            number = formula.literals[literal]
            variable = formula.variables[number]
            if variable.is_true:
                continue
            if variable.stamp != stamp:
                variable.stamp, variable.link, variable.part, variable.urgency = (
                    stamp,
                    number,
                    NONE,
                    0,
                )
            variable.urgency += UNIT_URGENCY if width == 1 else 1
            if (variable.urgency, number) > (best_urgency, best):
                best, best_urgency = number, variable.urgency
            own_root = _root_of(formula, number)
            root = own_root if root == NONE else root
            formula.variables[own_root].link = root
    return best


@inline
def _root_of(formula: Formula, number: int) -> int:
    while formula.variables[number].link != number:
        variable = formula.variables[number]
        variable.link = formula.variables[variable.link].link
        number = variable.link
    return number


@inline
def _part_holder(formula: Formula, position: int) -> Record:
    """The variable that stands for the independent part of a clause."""
    literal = formula.clauses[formula.order[position]].start
    while formula.variables[formula.literals[literal]].is_true:
        literal += 1
    return formula.variables[_root_of(formula, formula.literals[literal])]


@inline
def _number_parts(formula: Formula, start: int, stop: int) -> int:
    parts = 0
    for position in range(start, stop):
        holder = _part_holder(formula, position)
        if holder.part == NONE:
            holder.part, parts = parts, parts + 1
    return parts


@inline
def _partition(formula: Formula, split: Record, first_parts: int) -> int:
    """Move to the front half of the parts, or the clauses that survive a false variable."""
    middle: int = split.start
    for position in range(split.start, split.stop):
        index = formula.order[position]
        if split.variable == NONE:
            goes_first = _part_holder(formula, position).part < first_parts
        else:
            goes_first = True
            for literal in range(formula.clauses[index].start, formula.clauses[index].stop):
                goes_first &= formula.literals[literal] != split.variable
        if goes_first:
            formula.order[position], formula.order[middle] = formula.order[middle], index
            middle += 1
    return middle
