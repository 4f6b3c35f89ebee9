"""A formula's probability, estimated from random worlds. One bit of a word is one world."""

import math

import numpy as np

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.clauses import Formula, Word, new_stamp, scrambled
from graphdb_fas.mining.instructions import bit_count
from graphdb_fas.model.columns import Floats

EPSILON, DELTA = 0.01, 0.01
"""An estimate is within EPSILON of the truth, except with probability DELTA."""

ROUNDS = math.ceil(math.log(2 / DELTA) / (2 * EPSILON**2) / 64)  # by Hoeffding's inequality
NOWHERE, EVERYWHERE = np.uint64(0), np.uint64(2**64 - 1)


@step
def estimate(formula: Formula, chances: Floats, count: int) -> tuple[float, float]:
    """The expected best similarity, and the probability, of sorted and distinct clauses.

    Where the clauses' chances sum to less than 1, plain sampling would rarely meet one. Then each
    world is made to hold a random clause, and counts if that is the first it holds (Karp and Luby).
    That shrinks the error by the same sum.
    """
    seed, total = np.uint64(0), 0.0
    for index in range(count):
        seed += scrambled(formula.clauses[index].key)
        total += formula.clauses[index].chance
    is_rare = total < 1
    weight, hits = 0.0, 0
    for round in range(ROUNDS):
        if formula.halted[0]:
            break
        stream, stamp = scrambled(seed + np.uint64(round)), new_stamp(formula)
        if is_rare:
            _plant_clauses(formula, chances, count, total, stream, stamp)
        undecided = EVERYWHERE
        for index in range(count):
            clause, worlds = formula.clauses[index], undecided
            for literal in range(clause.start, clause.stop):
                worlds &= _worlds_of(formula, chances, formula.literals[literal], stream, stamp)
            if worlds != NOWHERE:
                counted = bit_count(worlds & formula.chosen_by[index] if is_rare else worlds)
                weight, hits = weight + counted * clause.similarity, hits + counted
                undecided ^= worlds
                if undecided == NOWHERE:
                    break
    scale = min(total, 1.0) / (64 * ROUNDS)
    return weight * scale, hits * scale


@step
def _plant_clauses(
    formula: Formula, chances: Floats, count: int, total: float, stream: Word, stamp: int
) -> None:
    """Give each world one clause, drawn by chance from its own 64th of the total."""
    world, reached, target = 0, 0.0, _uniform(stream) * total / 64
    for index in range(count):
        clause, chosen = formula.clauses[index], NOWHERE
        reached += clause.chance
        while world < 64 and target < reached:
            chosen |= np.uint64(1) << np.uint64(world)
            world += 1
            target = (world + _uniform(stream - np.uint64(world))) * total / 64
        formula.chosen_by[index] = chosen
        for literal in range(clause.start, clause.stop if chosen else clause.start):
            variable = formula.literals[literal]
            sampled = _worlds_of(formula, chances, variable, stream, stamp)
            formula.variables[variable].worlds = sampled | chosen


@inline
def _worlds_of(formula: Formula, chances: Floats, number: int, stream: Word, stamp: int) -> Word:
    """The worlds of this round that have an edge. They are drawn when first needed."""
    variable = formula.variables[number]
    if variable.stamp != stamp:
        own_stream = scrambled(stream + np.uint64(number + 1))
        variable.stamp, variable.worlds = stamp, _random_bits(chances[number], own_stream)
    return variable.worlds


@inline
def _random_bits(chance: float, stream: Word) -> Word:
    """Compare 64 random numbers with `chance`, a binary digit at a time, until all are decided."""
    below, undecided = NOWHERE, EVERYWHERE
    while undecided != NOWHERE:
        stream += np.uint64(1)
        differs, chance = undecided & scrambled(stream), 2 * chance
        if chance >= 1:
            below, chance = below | differs, chance - 1
        undecided ^= differs
    return below


@inline
def _uniform(stream: Word) -> float:
    return float(scrambled(stream) >> np.uint64(11)) / 2.0**53
