"""Patterns as a step of a scikit-learn pipeline."""

from collections.abc import Iterable
from copy import copy
from typing import Any, Self, TypeAlias

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from graphdb_fas.api.arguments import Table, options_from
from graphdb_fas.errors import DataError, OptionError
from graphdb_fas.formats import from_networkx
from graphdb_fas.learn.choice import choose
from graphdb_fas.learn.classes import with_classes
from graphdb_fas.learn.features import feature_values
from graphdb_fas.learn.options import DEFAULT_MAX_EDGES, DEFAULT_SCORE, DEFAULT_TOP
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import Floats
from graphdb_fas.model.options import MiningOptions

Samples: TypeAlias = "Collection | Iterable[nx.Graph[Any]]"


class PatternFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Mines patterns in `fit`, and gives a column for each in `transform`.

    A value is the graph's share of the pattern's support: 0 or 1, the best similarity, or the
    containment probability. With `counts` it is the expected number of occurrences.

    The other parameters are those of `mine`, but by default it keeps the 100 patterns of up to
    3 edges with the best HSIC. With more than two classes and no `positive`, it keeps the `top`
    of each class against the rest. `score=None` needs no classes.

    After `fit`, `patterns_` lists the columns' patterns and `options_` holds the checked options.
    """

    def __init__(
        self,
        *,
        min_support: float | None = None,
        min_count: int | None = None,
        min_edges: int = MiningOptions.min_edges,
        max_edges: int | None = DEFAULT_MAX_EDGES,
        tau: float | None = None,
        vertex_substitutions: Table | None = None,
        edge_substitutions: Table | None = None,
        ignore_vertex_labels: bool = False,
        ignore_edge_labels: bool = False,
        threshold: float | None = None,
        closed: bool = False,
        maximal: bool = False,
        top: int | None = DEFAULT_TOP,
        score: str | None = DEFAULT_SCORE,
        measure: str = MiningOptions.measure,
        phi: float | None = None,
        positive: object = None,
        permutations: int | None = None,
        via: str = MiningOptions.via,
        jobs: int | None = None,
        memory: str | None = None,
        time_limit: float | None = None,
        max_patterns: int = MiningOptions.max_patterns,
        counts: bool = False,
    ) -> None:
        for name, value in dict(locals()).items():
            if name != "self":
                setattr(self, name, value)

    def fit(self, X: Samples, y: Iterable[object] | None = None) -> Self:  # noqa: N803
        """Choose the patterns. Without `y`, the graphs' own classes are used."""
        collection, keywords = _collection(X), self.get_params()
        if not isinstance(counts := keywords.pop("counts"), bool | np.bool_):
            raise OptionError(f"counts must be true or false, not {counts!r}.")
        name_of: dict[object, str | None] = {}
        if y is not None and self.score is not None:
            labels = _labels(y, len(collection))
            name_of = {label: _class_name(label) for label in labels}
            collection = with_classes(collection, map(name_of.get, labels))
        if self.positive is not None:  # 1, 1.0 and True are one label
            keywords["positive"] = name_of.get(self.positive, str(self.positive))
        options = options_from(keywords)
        [choice] = choose(collection, [options])
        choice.refuse_empty()
        self.options_, self.patterns_ = options, choice.patterns()
        return self

    def transform(self, X: Samples) -> Floats:  # noqa: N803
        check_is_fitted(self)
        return feature_values(_collection(X), self.patterns_, self.options_, counts=self.counts)

    def fit_transform(self, X: Samples, y: Iterable[object] | None = None) -> Floats:  # noqa: N803
        collection = _collection(X)  # converted once
        return self.fit(collection, y).transform(collection)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Each column's pattern, such as `(C)-[double]-(O)`."""
        check_is_fitted(self)
        return np.array(list(map(str, self.patterns_)), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags


def _collection(samples: Samples) -> Collection:
    if isinstance(samples, Collection):
        return samples
    if isinstance(samples, str | nx.Graph) or not isinstance(samples, Iterable):
        raise DataError(
            f"X is a {type(samples).__name__}. Pass a list of NetworkX graphs, or a Collection "
            "such as read_collection gives."
        )
    return from_networkx(map(_nameless, samples))


def _nameless(graph: Any) -> Any:
    """Samples are known by position: a bootstrap repeats them, and generators name many alike."""
    if isinstance(graph, nx.Graph):
        graph = copy(graph)
        graph.graph = {"class": graph.graph.get("class")}
    return graph


def _labels(y: Iterable[object], count: int) -> list[object]:
    is_column = getattr(y, "shape", ())[1:] == (1,)
    labels = list(np.asarray(y).ravel() if is_column else y)
    if len(labels) != count or getattr(y, "ndim", 1) > 1 + is_column:
        raise DataError(
            f"y has the shape {getattr(y, 'shape', (len(labels),))}, and there are {count:,} "
            "graphs. Give one class for each."
        )
    return labels


def _class_name(label: object) -> str | None:
    is_missing = label is None or (isinstance(label, float | np.floating) and np.isnan(label))
    return None if is_missing else str(label)
