"""What one uncertain graph adds to a pattern's support, and the chance that it holds it."""

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.case_splits import UNKNOWN, exact_probability
from graphdb_fas.mining.clauses import BITS, MOST_SMALL_CLAUSES, Formula, new_stamp, sort_distinct
from graphdb_fas.mining.sampling import estimate
from graphdb_fas.mining.small_formulas import small_probability, write_as_bits
from graphdb_fas.model.columns import Floats

NEGLIGIBLE = 1e-12
BUDGET, SMALL_BUDGET = 20_000, 100_000
"""Clauses that the exact method may look at: about as long as an estimate takes."""
FEW_VARIABLES, BUDGET_FOR_FEW = 20, 2_000_000


@step
def containment(formula: Formula, chances: Floats, count: int) -> tuple[float, float, bool]:
    """The expected best similarity, the probability, and whether these are estimates."""
    if count == 1:
        clause = formula.clauses[0]
        return clause.similarity * clause.chance, clause.chance, False
    best = 0.0
    for index in range(count):
        best = max(best, formula.clauses[index].similarity)
    if _is_all_but_certain(formula, count, best):
        return best, 1.0, False
    count = sort_distinct(formula, count)
    weight, probability = _sum_over_levels(formula, chances, count)
    if probability != UNKNOWN:
        return weight, probability, False
    weight, probability = estimate(formula, chances, count)
    return weight, probability, True


@inline
def _is_all_but_certain(formula: Formula, count: int, similarity: float) -> bool:
    """Clauses that share no variable fail independently, so a few of them can prove it."""
    stamp, all_fail = new_stamp(formula), 1.0
    for index in range(count):
        clause = formula.clauses[index]
        is_apart = clause.similarity == similarity
        for literal in range(clause.start, clause.stop):
            is_apart &= formula.variables[formula.literals[literal]].stamp != stamp
        if is_apart:
            for literal in range(clause.start, clause.stop):
                formula.variables[formula.literals[literal]].stamp = stamp
            all_fail *= 1 - clause.chance
            if all_fail < NEGLIGIBLE:
                return True
    return False


@inline
def _sum_over_levels(formula: Formula, chances: Floats, count: int) -> tuple[float, float]:
    """Each level of similarity is the best with the probability that it adds to those above it."""
    counters = formula.counters[0]
    variables = write_as_bits(formula, chances, count)
    is_small = variables <= BITS and count <= MOST_SMALL_CLAUSES
    budget = SMALL_BUDGET if is_small else BUDGET + 16 * count
    counters.work_left = BUDGET_FOR_FEW if variables <= FEW_VARIABLES else budget
    counters.formula_stamp = new_stamp(formula)
    weight = probability = 0.0
    for stop in range(1, count + 1):
        level = formula.clauses[stop - 1].similarity
        if stop < count and formula.clauses[stop].similarity == level:
            continue
        above = probability
        if is_small:
            probability = small_probability(formula, stop)
        else:
            probability = exact_probability(formula, chances, stop)
        weight += level * (probability - above)
        if probability == UNKNOWN or probability > 1 - NEGLIGIBLE:
            break
    return weight, probability
