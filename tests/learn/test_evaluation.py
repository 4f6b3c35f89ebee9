from dataclasses import fields, replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from graphdb_fas import DataError, OptionError, PatternFeatures, evaluate
from graphdb_fas.learn import features
from graphdb_fas.learn.classes import with_classes
from graphdb_fas.learn.options import EvaluationKeywords, EvaluationOptions
from graphdb_fas.learn.results import METRICS
from graphdb_fas.model.columns import TextColumn

QUICK = {"score": "hsic", "top": 5, "max_edges": 2, "folds": 2, "repeats": 1}
SITES = [f"site {person // 10}" for person in range(40)]


def groups_by_fold(evaluation, groups):
    tested = np.array(groups)[evaluation.graphs]
    return [set(tested[evaluation.folds == fold]) for fold in range(evaluation.fold_count)]


def test_the_keywords_are_the_options():
    declared = {option.name for option in fields(EvaluationOptions)}
    assert {*EvaluationKeywords.__annotations__, "groups"} == declared


@pytest.mark.parametrize("classes", [2, 3])
def test_it_equals_a_pipeline_in_scikit_learn(brains, classes, monkeypatch):
    monkeypatch.setattr(features, "REMEMBERED_VALUES", 600)  # so that it has to forget, too
    collection = brains(effect=0.15)
    y = np.array(collection.graphs.classes)
    y[4::5] = "well" if classes == 2 else "else"
    mining = {"score": "gtest", "top": 8, "max_edges": 2}
    found = evaluate(
        with_classes(collection, y.tolist()), **mining, folds=3, repeats=2, seed=7, c=1
    )
    scorers = {name: name for name in METRICS} | {"f1": "f1_macro", "auc": "roc_auc_ovr"}
    if classes == 2:
        scorers |= {"f1": metrics.make_scorer(metrics.f1_score, pos_label="well"), "auc": "roc_auc"}
    model = make_pipeline(PatternFeatures(**mining), StandardScaler(), LogisticRegression())
    splitter = RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=7)
    expected = cross_validate(model, collection, y, cv=splitter, scoring=scorers)
    for metric in METRICS:
        estimate, folds = getattr(found.methods[0], metric), expected[f"test_{metric}"]
        assert (estimate.mean, estimate.spread) == pytest.approx((folds.mean(), folds.std()))
        assert 0 < estimate.spread < 0.3
    assert [found.classes[code] for code in found.truth] == y[found.graphs].tolist()


def test_the_classes_of_a_test_fold_change_nothing_about_it(brains):
    collection = brains(effect=0.15)
    classes = collection.graphs.classes
    swapped = [{"ill": "well", "well": "ill"}[name] for name in classes[:10]] + classes[10:]
    before, after = (
        evaluate(with_classes(collection, names), **QUICK | {"folds": 4}, groups=SITES)
        for names in (classes, swapped)
    )
    same = np.isclose(before.methods[0].decisions, after.methods[0].decisions).all(axis=1)
    assert same.tolist() == (before.graphs < 10).tolist()


def test_noise_is_at_chance_although_choosing_on_all_graphs_would_not_be(brains):
    honest, leaky = [], []
    for seed in range(5):
        noise, mining = brains(regions=26, effect=0, seed=seed), QUICK | {"top": 20, "max_edges": 1}
        honest.append(evaluate(noise, **mining | {"folds": 4}).methods[0].auc.mean)
        values = PatternFeatures(top=20, max_edges=1).fit_transform(noise)
        model = make_pipeline(StandardScaler(), LogisticRegression(C=0.01))
        scores = cross_validate(model, values, noise.graphs.classes, cv=4, scoring="roc_auc")
        leaky.append(scores["test_score"].mean())
    assert np.mean(honest) == pytest.approx(0.5, abs=0.12)
    assert np.mean(leaky) > 0.85


def test_shuffled_classes_show_chance_level(brains):
    options = QUICK | {"max_edges": 1, "c": 1}
    assert evaluate(brains(), **options).accuracy > 0.9
    shuffled = evaluate(brains(), **options | {"repeats": 25}, shuffle_classes=True)
    assert shuffled.methods[0].auc.mean == pytest.approx(0.5, abs=0.1)
    assert shuffled.majority.accuracy.mean == pytest.approx(0.6)
    assert shuffled.confusion(shuffled.majority).tolist() == [[0, 400], [0, 600]]


@pytest.mark.parametrize("classifier", ["logistic", "svm", "rbf", "forest"])
def test_every_classifier_learns_two_classes_or_three(molecules, classifier):
    three = evaluate(molecules, folds=2, repeats=1, classifier=classifier)
    assert (three.accuracy, three.methods[0].auc.mean, three.positive) == (1, 1, None)
    two = evaluate(molecules, folds=2, repeats=1, classifier=classifier, positive="O")
    assert (two.classes, two.class_sizes, two.methods[0].auc.mean) == (("O", "not O"), (6, 12), 1)


def test_a_comparison_equals_its_methods_run_alone(brains):
    collection, options = brains(effect=0.15), QUICK | {"top": 3}
    compared = evaluate(collection, **options | {"measure": "median"}, compare=True)
    method_named = {(method.name, method.top): method for method in compared.methods}
    assert len(method_named) == len(compared.methods) == 22 * 2 + 1
    assert (compared.methods[0].name, compared.methods[0].top) == ("hsic median", 3)
    assert method_named["all edges", None].pattern_count == 15
    for name, own in {
        "confidence phi": {"score": "confidence", "measure": "phi", "top": 1},
        "ratio mode": {"score": "ratio", "measure": "mode"},
        "frequency": {"score": None},
        "thresholded gtest": {"score": "gtest", "threshold": 0.5},
    }.items():
        [alone] = evaluate(collection, **options | own).methods
        assert alone.name == name
        assert method_named[name, alone.top].decisions == pytest.approx(alone.decisions)


def test_groups_come_in_four_forms(brains, tmp_path):
    collection = brains()
    site_of = dict(zip(collection.graphs.names, SITES, strict=True))
    table = tmp_path / "sites.csv"
    table.write_text("graph,site\n" + "\n".join(map(",".join, reversed(site_of.items()))))
    properties = TextColumn.of(f'{{"site": "{site}"}}' for site in SITES)
    collection = replace(collection, graphs=replace(collection.graphs, properties=properties))
    for groups in table, "site", site_of, SITES:
        found = evaluate(collection, **QUICK | {"folds": 5, "repeats": 3}, groups=groups)
        assert groups_by_fold(found, SITES) == [{f"site {site}"} for site in range(4)]


def test_more_groups_than_folds_stay_whole(brains):
    families = [person // 3 for person in range(40)]
    first, second = groups_by_fold(evaluate(brains(), **QUICK, groups=families), families)
    assert first.isdisjoint(second)
    assert len(first | second) == 14


def test_a_group_of_one_class_counts_where_it_can(molecules):
    groups = [f"{name} {row % 2}" for row, name in enumerate(molecules.graphs.classes)]
    [method] = evaluate(molecules, folds=6, c=1, positive="O", groups=groups).methods
    assert method.auc is None
    assert method.accuracy.mean == method.balanced_accuracy.mean == method.f1.mean == 1


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"folds": 17}, OptionError, "'ill' has 16 of the graphs.*Use --folds 16"),
        ({"folds": 1}, OptionError, "at least 2"),
        ({"positive": "sick"}, OptionError, "No graph has the class 'sick'"),
        ({"classifier": "forest", "c": 1}, OptionError, "no effect"),
        ({"permutations": 9}, OptionError, "use --shuffle-classes"),
        ({"groups": "site"}, OptionError, "neither a file nor a property"),
        ({"groups": {"p0": 1}}, DataError, "gives graph 'p1' no group"),
        ({"groups": [1, 2]}, OptionError, "40 graphs but 2 groups"),
        ({"groups": [1] * 40}, DataError, "at least two groups"),
        ({"groups": [1, 1, 2, 2, 2] * 8}, DataError, "none to learn it from"),
        ({"min_support": 0.99}, DataError, "No pattern reaches"),
    ],
)
def test_it_refuses(brains, options, error, words):
    with pytest.raises(error, match=words):
        evaluate(brains(), **QUICK | options)


def test_measurements_are_no_classes(brains):
    with pytest.raises(DataError, match="a few bins"):
        evaluate(with_classes(brains(), map(str, range(40))))
