import pickle
from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from support import collection_of

from graphdb_fas import (
    DataError,
    MiningOptions,
    OptionError,
    PatternFeatures,
    StopReason,
    to_networkx,
)
from graphdb_fas.learn import choice, features
from graphdb_fas.learn.results import IncompleteSearchError

FREQUENT = {"score": None, "top": None, "min_support": 1}


def atoms(transformer):
    return ["".join(sorted(pattern.vertices)) for pattern in transformer.patterns_]


def pipeline(**options):
    return make_pipeline(PatternFeatures(**options), LogisticRegression(C=100))


def test_its_parameters_are_the_mining_options():
    declared = {option.name: option.default for option in fields(MiningOptions)}
    own = {"top": 100, "score": "hsic", "max_edges": 3, "counts": False}
    assert PatternFeatures().get_params() == declared | own


def test_values_are_presence_or_counts(chain):
    new = [chain("OCO"), chain("CC"), chain("X"), chain("CO")]
    fitted = PatternFeatures(**FREQUENT).fit([chain("CO"), chain("COX")])
    assert fitted.transform(new).tolist() == [[1], [0], [0], [1]]
    assert fitted.set_params(counts=True).transform(new).tolist() == [[2], [0], [0], [1]]


def test_values_are_similarities(chain):
    table = {"O": {"S": 0.8, "N": 0.4}}
    fitted = PatternFeatures(**FREQUENT, tau=0.5, vertex_substitutions=table).fit([chain("CO")])
    values = fitted.transform([chain("CS"), chain("CN"), chain("SCO")])
    assert values.ravel() == pytest.approx([0.8, 0, 1])


def test_values_are_probabilities():
    triangle = collection_of([("aaa", [(0, 1, "", 0.4), (1, 2, "", 0.9), (0, 2, "", 0.7)])])
    paths = PatternFeatures(score=None, top=1, min_edges=2, max_edges=2)
    assert paths.fit_transform(triangle).item() == pytest.approx(0.766)
    expected_count = 0.4 * 0.9 + 0.9 * 0.7 + 0.4 * 0.7
    assert paths.set_params(counts=True).transform(triangle).item() == pytest.approx(expected_count)
    assert paths.set_params(threshold=0.5).fit_transform(triangle).item() == 1


@pytest.mark.parametrize(
    "y",
    [
        [1, 0, 1, 0],
        np.array([True, False, True, False]),
        np.array([[1.0], [0.0], [1.0], [0.0]]),
        pd.Series([1, 7, 1, 7], index=[9, 8, 7, 6], dtype="category"),
    ],
)
def test_labels_of_any_type_override_the_graphs_own(chain, y):
    graphs = [chain(labels, name="same", **{"class": "x"}) for labels in ("CO", "CN") * 2]
    fitted = PatternFeatures(score="confidence", top=1, positive=1).fit(graphs, y)
    assert atoms(fitted) == ["CO"]
    assert graphs[0].graph == {"name": "same", "class": "x"}


def test_several_classes_each_give_their_best(molecules):
    assert atoms(PatternFeatures(top=1).fit(molecules)) == ["CN", "CO", "CS"]
    assert atoms(PatternFeatures(top=1, positive="O").fit(molecules)) == ["CO"]
    assert len(PatternFeatures(top=7).fit(molecules).patterns_) == 7  # all there are, each once


@pytest.mark.parametrize("score", [None, "gtest"])
def test_both_routes_choose_the_same(molecules, score):
    direct, simple = (PatternFeatures(score=score, top=2, via=via) for via in ("direct", "simple"))
    assert simple.fit_transform(molecules).tolist() == direct.fit_transform(molecules).tolist()
    assert simple.patterns_ == direct.patterns_


def test_permutations_give_the_patterns_p_values(brains):
    [pattern] = PatternFeatures(top=1, max_edges=1, permutations=19).fit(brains()).patterns_
    assert (sorted(pattern.vertices), pattern.p_value) == (["A", "B"], 0.05)


def test_it_clones_pickles_and_names_its_columns(molecules):
    fitted = PatternFeatures(top=1).fit(molecules)
    restored = pickle.loads(pickle.dumps(fitted))
    assert restored.transform(molecules).tolist() == np.tile(np.eye(3), (6, 1)).tolist()
    with pytest.raises(NotFittedError):
        clone(fitted).transform(molecules)
    frame = clone(fitted).set_output(transform="pandas").fit_transform(to_networkx(molecules))
    assert list(frame) == list(fitted.get_feature_names_out()) == list(map(str, fitted.patterns_))


@pytest.mark.parametrize("routing", [False, True])
def test_a_collection_and_networkx_graphs_cross_validate_alike(brains, routing):
    collection = brains(count=20)
    y, model = collection.graphs.classes, pipeline(top=3)
    with sklearn.config_context(enable_metadata_routing=routing):
        losses = [
            cross_val_score(model, graphs, y, cv=2, scoring="neg_log_loss", error_score="raise")
            for graphs in (collection, to_networkx(collection))
        ]
    assert losses[0] == pytest.approx(losses[1])
    assert losses[0].min() > -0.3


def test_a_grid_search_in_other_processes(molecules):
    grid = {"patternfeatures__score": [None, "gtest"]}
    search = GridSearchCV(pipeline(top=1), grid, cv=2, n_jobs=2, error_score="raise")
    search.fit(molecules, molecules.graphs.classes)
    assert search.cv_results_["mean_test_score"] == pytest.approx([1 / 3, 1])


def test_it_never_fits_on_an_incomplete_search(molecules, monkeypatch):
    with pytest.raises(IncompleteSearchError, match="Raise --max-patterns"):
        PatternFeatures(score=None, top=None, max_patterns=2).fit(molecules)
    search_for = choice.search_for

    def interrupted(*arguments, **keywords):
        results = search_for(*arguments, **keywords)
        return [replace(result, stopped=StopReason.INTERRUPTED) for result in results]

    monkeypatch.setattr(choice, "search_for", interrupted)
    with pytest.raises(KeyboardInterrupt):
        PatternFeatures().fit(molecules)


@pytest.mark.parametrize(
    ("options", "y", "error", "words"),
    [
        ({}, None, DataError, "graph '0' has no class"),
        ({}, [1, np.nan], DataError, "graph '1' has no class"),
        ({}, [1, 1], DataError, "All graphs have the class '1'"),
        ({}, [1, 0, 1], DataError, "there are 2 graphs"),
        ({}, np.eye(2), DataError, r"the shape \(2, 2\)"),
        ({"positive": 5}, [1, 0], OptionError, "No graph has the class '5'"),
        ({"top": 0}, [1, 0], OptionError, "--top must be"),
        ({"counts": "no"}, [1, 0], OptionError, "counts must be"),
        ({"min_support": 1}, [1, 0], DataError, "No pattern reaches"),
    ],
)
def test_fit_refuses(chain, options, y, error, words):
    with pytest.raises(error, match=words):
        PatternFeatures(**options).fit([chain("CO"), chain("CN")], y)


def test_transform_refuses(chain, monkeypatch):
    fitted = PatternFeatures(**FREQUENT).fit([chain("CO")])
    with pytest.raises(DataError, match="are undirected, but these graphs are directed"):
        fitted.transform([chain("CO").to_directed()])
    with pytest.raises(DataError, match="Pass a list"):
        fitted.transform(chain("CO"))
    monkeypatch.setattr(features, "MAX_VALUES", 1)
    with pytest.raises(OptionError, match="Mine fewer"):
        fitted.transform([chain("CO")] * 2)
