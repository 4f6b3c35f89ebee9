"""Estimated probabilities and p-values, on cases whose truth is known."""

import math
from itertools import combinations

import numpy as np
import pytest
from support import collection_of

from graphdb_fas import DataError, Matcher, MiningOptions, OptionError, Substitutions, mine
from graphdb_fas.formats.notation import parse_notation
from graphdb_fas.mining.objectives import default_phi
from graphdb_fas.mining.sampling import EPSILON

PATH = parse_notation("(v)--(v)--(v)")


def clique(size, chance):
    return "v" * size, [(a, b, "", chance) for a, b in combinations(range(size), 2)]


def chance_of_two_adjacent_edges(size, chance):
    """A world of a clique lacks them just if it is a matching."""
    pairs = math.comb(size, 2)
    return 1 - sum(
        math.comb(size, 2 * k)
        * math.prod(range(1, 2 * k, 2))
        * chance**k
        * (1 - chance) ** (pairs - k)
        for k in range(size // 2 + 1)
    )


def test_estimates_keep_their_error_bound_and_repeat():
    cases = [
        (size, chance) for size in (14, 17, 20) for chance in (0.001, 0.005, 0.015, 0.03, 0.06)
    ]
    collection = collection_of([clique(*case) for case in cases])
    held = Matcher(collection, MiningOptions()).embeddings(PATH)
    assert held.estimated.all()
    for (size, chance), estimate in zip(cases, held.probabilities, strict=True):
        summed = 3 * math.comb(size, 3) * chance**2  # below 1, the bound shrinks with it
        truth = chance_of_two_adjacent_edges(size, chance)
        assert estimate == pytest.approx(truth, abs=EPSILON * min(summed, 1))
    [found] = mine(collection, min_support=0.01, min_edges=2, max_edges=2).patterns
    assert found.estimated
    assert found.support == pytest.approx(held.weights.mean(), abs=1e-12)


def test_small_cases_are_exact():
    held = Matcher(collection_of([clique(6, 0.2)]), MiningOptions()).embeddings(PATH)
    assert not held.estimated.any()
    assert held.probabilities[0] == pytest.approx(chance_of_two_adjacent_edges(6, 0.2))


@pytest.mark.parametrize(("length", "run"), [(5, 4), (64, 2), (64, 4), (65, 2), (80, 2)])
def test_a_chain_is_exact_whether_or_not_its_edges_fit_in_a_word(length, run):
    chances = np.random.default_rng(length).uniform(0.05, 0.4, length)
    still_short = np.eye(run)[0]  # by how many edges in a row the chain has ended
    for chance in chances:
        still_short = np.append((1 - chance) * still_short.sum(), chance * still_short[:-1])
    chain = "v" * (length + 1), [(n, n + 1, "", chance) for n, chance in enumerate(chances)]
    [found] = mine(collection_of([chain]), min_support=1e-6, min_edges=run, max_edges=run).patterns
    assert not found.estimated
    assert found.support == pytest.approx(1 - still_short.sum())


def test_an_estimate_weighs_each_level_of_similarity():
    """Half of the cliques are of a label that matches less well, and they are independent."""
    (labels, edges), chance = clique(16, 0.02), chance_of_two_adjacent_edges(16, 0.02)
    both = labels + "w" * 16, edges + [(a + 16, b + 16, *rest) for a, b, *rest in edges]
    options = MiningOptions(tau=0.1, vertex_substitutions=Substitutions.of({"v": {"w": 0.8}}))
    held = Matcher(collection_of([both]), options).embeddings(PATH)
    assert held.estimated[0]
    assert held.weights[0] == pytest.approx(chance + (1 - chance) * chance * 0.8**3, abs=EPSILON)


def test_uncertain_twins_are_all_counted():
    result = mine(collection_of([("ab", [(0, 1, "", 0.5)] * 14)]), min_support=1e-5)
    at_least = [sum(math.comb(14, n) for n in range(k, 15)) / 2**14 for k in range(1, 15)]
    assert result.patterns.supports == pytest.approx(at_least)


def brains(generator, classes, effect=0.0):
    pairs = list(combinations(range(5), 2))
    chances = generator.uniform(0.1, 0.6, (len(classes), len(pairs)))
    chances[np.equal(classes, "ill"), :2] += effect
    graphs = [
        ("ABCDE", [(*pair, "", p) for pair, p in zip(pairs, row, strict=True)]) for row in chances
    ]
    return collection_of(graphs, classes=classes)


def test_p_values_are_calibrated_on_random_classes():
    generator, classes = np.random.default_rng(1), ["ill", "well"] * 10
    ranking = {"score": "hsic", "top": 1, "max_edges": 2, "permutations": 39, "jobs": 1}
    best = [mine(brains(generator, classes), **ranking).patterns[0].p_value for _ in range(200)]
    for level in (0.1, 0.25, 0.5):
        error = 3 * math.sqrt(level * (1 - level) / len(best))
        assert np.mean(np.less_equal(best, level)) == pytest.approx(level, abs=error)


@pytest.mark.parametrize("score", ["hsic", "gtest", "confidence", "ratio"])
def test_a_planted_difference_is_found(score):
    collection = brains(np.random.default_rng(2), ["ill", "well"] * 30, effect=0.35)
    ranking = {"score": score, "positive": "ill", "top": 1, "permutations": 99}
    [best] = mine(collection, min_support=0.2, max_edges=2, **ranking).patterns
    assert best == parse_notation("(B)--(A)--(C)")
    assert best.p_value == 0.01
    assert best.frequencies["ill"] > 2 * best.frequencies["well"]


def test_the_default_phi_of_the_g_test_is_near_its_critical_value():
    """With many more negatives their rate is all but known, and G is χ² with one degree."""
    assert default_phi("gtest", 1000, 10**7) == pytest.approx(3.84, rel=0.01)


@pytest.mark.parametrize(
    ("classes", "positive", "error", "message"),
    [
        (["a", None, "b"], None, DataError, "'g1' has no class"),
        (["a", "a", "a"], None, DataError, "needs two"),
        (["a", "b", "c"], None, OptionError, "Choose --positive from 'a', 'b', 'c'"),
        (["a", "b", "b"], "A", OptionError, "No graph has the class 'A'"),
    ],
)
def test_classes_that_cannot_be_scored(classes, positive, error, message):
    collection = collection_of([clique(2, 0.5)] * 3, classes=classes)
    with pytest.raises(error, match=message):
        mine(collection, score="hsic", top=1, positive=positive)
