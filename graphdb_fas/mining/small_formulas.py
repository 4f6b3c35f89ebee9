"""The exact probability of a formula over at most 64 variables, as most in small graphs are.

It is the method of case_splits.py. But a clause is one word with a bit for each variable, which
makes it cheap to take out common factors, and to drop clauses that imply others.
"""

import numpy as np

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.case_splits import UNKNOWN, recall, remember
from graphdb_fas.mining.clauses import BITS, Formula, Word, new_stamp, scrambled
from graphdb_fas.mining.instructions import bit_count, trailing_zeros
from graphdb_fas.mining.records import Record
from graphdb_fas.model.columns import Floats

ZERO, ONE = np.uint64(0), np.uint64(1)


@step
def write_as_bits(formula: Formula, chances: Floats, count: int) -> int:
    """Give each clause its `bits`, unless there are too many variables. Returns their number."""
    stamp, distinct = new_stamp(formula), 0
    for clause in formula.clauses[:count]:
        for literal in range(clause.start, clause.stop):
            number = formula.literals[literal]
            if formula.variables[number].stamp != stamp:
                if distinct == BITS:
                    return BITS + 1
                formula.variables[number].stamp = stamp
                _insert(formula, distinct, number)
                distinct += 1
    for place in range(distinct):
        bit = formula.bits[place]
        bit.chance, formula.variables[bit.variable].link = chances[bit.variable], place
    for clause in formula.clauses[:count]:
        bits = ZERO
        for literal in range(clause.start, clause.stop):
            bits |= ONE << np.uint64(formula.variables[formula.literals[literal]].link)
        clause.bits = bits
    return distinct


@inline
def _insert(formula: Formula, place: int, variable: int) -> None:
    """In rising order, so that the result does not depend on how the clauses were found."""
    while place > 0 and formula.bits[place - 1].variable > variable:
        formula.bits[place].variable = formula.bits[place - 1].variable
        place -= 1
    formula.bits[place].variable = variable


@step
def small_probability(formula: Formula, count: int) -> float:
    """That one of the first `count` clauses is true, or UNKNOWN when `work_left` runs out."""
    for index in range(count):
        formula.words[index] = formula.clauses[index].bits
    depth, start, stop = 0, 0, count
    while formula.counters[0].work_left > 0 and not formula.halted[0]:
        value = _solve_or_split(formula, formula.cases[depth], start, stop)
        if value != UNKNOWN:
            while depth > 0 and formula.cases[depth - 1].first != UNKNOWN:
                depth -= 1
                value = _combine(formula, formula.cases[depth], value)
            if depth == 0:
                return value
            depth -= 1
            formula.cases[depth].first = value
        case = formula.cases[depth]
        depth, start, stop = depth + 1, case.stop, _write_side(formula, case)
    return UNKNOWN


@inline
def _solve_or_split(formula: Formula, case: Record, start: int, stop: int) -> float:
    """The probability of `words[start:stop]` if that is plain or remembered. Else fill `case`."""
    words, common, key, is_true = formula.words, ~ZERO, ZERO, False
    formula.counters[0].work_left -= 1 + stop - start
    for index in range(start, stop):
        common &= words[index]
    for index in range(start, stop):
        words[index] ^= common
        key, is_true = key + scrambled(words[index]), is_true | (words[index] == ZERO)
    factor = _chance_of(formula, common)
    if is_true:
        return factor
    if stop - start == 2:  # they have nothing in common any more
        first, second = _chance_of(formula, words[start]), _chance_of(formula, words[start + 1])
        return factor * (first + second - first * second)
    known = recall(formula, key)
    if known != UNKNOWN:
        return factor * known
    case.start, case.stop, case.key, case.factor, case.first = start, stop, key, factor, UNKNOWN
    case.bits = _other_parts(formula, start, stop)
    case.has_parts = case.bits != ZERO
    if not case.has_parts:
        case.bits = _commonest(formula, start, stop)
    return UNKNOWN


@inline
def _chance_of(formula: Formula, bits: Word) -> float:
    chance = 1.0
    while bits != ZERO:
        chance *= formula.bits[trailing_zeros(bits)].chance
        bits &= bits - ONE
    return chance


@inline
def _other_parts(formula: Formula, start: int, stop: int) -> Word:
    """The variables that no chain of clauses links to the first clause."""
    linked, before, everything = formula.words[start], ZERO, ~ZERO
    while linked != before and linked != everything:
        before, everything = linked, ZERO
        for index in range(start, stop):
            word = formula.words[index]
            linked |= word if word & linked else ZERO
            everything |= word
    return everything ^ linked


@inline
def _commonest(formula: Formula, start: int, stop: int) -> Word:
    """Of the shortest clauses' variables, one in the most clauses: it finishes what is begun.

    Each word holds one binary digit of all 64 counts.
    """
    ones = twos = fours = eights = sixteens = more = best = ZERO
    shortest = BITS
    for index in range(start, stop):
        carry = formula.words[index]
        width = bit_count(carry)
        best = (best if width >= shortest else ZERO) | (carry if width <= shortest else ZERO)
        shortest = min(shortest, width)
        ones, carry = ones ^ carry, ones & carry
        twos, carry = twos ^ carry, twos & carry
        fours, carry = fours ^ carry, fours & carry
        eights, carry = eights ^ carry, eights & carry
        sixteens, more = sixteens ^ carry, more | sixteens & carry
    for digit in (more, sixteens, eights, fours, twos, ones):
        best = best & digit if best & digit else best
    return best & (ZERO - best)


@inline
def _write_side(formula: Formula, case: Record) -> int:
    """Write a case's first or second formula just after its own. Returns where that ends.

    The first is the clauses without its bits. The second is the others: all that is left of
    independent parts, but for a true variable only the beginning.
    """
    words, top, is_second = formula.words, int(case.stop), case.first != UNKNOWN
    assumed = ZERO if case.has_parts else case.bits
    for index in range(case.start, case.stop):
        words[top] = words[index] & ~assumed
        top += (words[index] & case.bits != ZERO) == is_second
    if case.has_parts or not is_second:
        return top
    shortened = top
    for index in range(case.start, case.stop):
        word = words[top] = words[index]
        if word & assumed == ZERO:
            is_needed = True
            for other in range(case.stop, shortened):
                is_needed &= words[other] & ~word != ZERO
            top += is_needed
    formula.counters[0].work_left -= (case.stop - case.start) * (shortened - case.stop) // 32
    return top


@inline
def _combine(formula: Formula, case: Record, second: float) -> float:
    if case.has_parts:
        value = case.first + second - case.first * second
    else:
        value = case.first + _chance_of(formula, case.bits) * (second - case.first)
    remember(formula, case.key, value)
    return float(case.factor * value)
