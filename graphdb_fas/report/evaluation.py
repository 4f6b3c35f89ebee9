"""A cross-validation as one HTML file: the table of methods, ROC curves and a confusion matrix."""

import numpy as np
from sklearn.metrics import roc_curve

from graphdb_fas.learn.results import METRICS, Evaluation, Performance
from graphdb_fas.model.columns import Booleans, Floats
from graphdb_fas.model.declared import flag
from graphdb_fas.report.charts import Axis, Chart
from graphdb_fas.report.templates import template

_MOST_CURVES = 4
_MOST_CLASSES = 20
_FALSE_RATES = np.linspace(0, 1, 201)


def render_evaluation(evaluation: Evaluation) -> str:
    """The page of `fasdb evaluate --report`."""
    largest = np.argsort(np.negative(evaluation.class_sizes), kind="stable").tolist()
    curves = _curves(evaluation, largest)
    return template("evaluation.html").render(
        evaluation=evaluation,
        metrics=METRICS,
        title=_title,
        rows=[*evaluation.methods, evaluation.majority],
        curves=list(curves),
        roc=_chart(list(curves.values())),
        shown=sorted(largest[:_MOST_CLASSES]),
        confusion=evaluation.confusion(evaluation.methods[0]).tolist(),
        settings={
            flag(name): _shown(value)
            for name, value in evaluation.settings.items()
            if value is not None and value is not False
        },
    )


def mean_roc(evaluation: Evaluation, method: Performance, class_: int) -> Floats | None:
    """True positive rates at even steps of false ones. Each fold's decisions have their scale."""
    is_positive, decisions = evaluation.truth == class_, method.decisions[:, class_]
    folds = (evaluation.folds == fold for fold in range(evaluation.fold_count))
    curves = [
        _roc(is_positive[fold], decisions[fold])
        for fold in folds
        if 0 < is_positive[fold].mean() < 1
    ]
    return np.array(curves).mean(axis=0) if curves else None


def _roc(is_positive: Booleans, decisions: Floats) -> Floats:
    false, true, _ = roc_curve(is_positive, decisions)
    rates: Floats = np.interp(_FALSE_RATES, false, true)
    return rates


def _curves(evaluation: Evaluation, largest: list[int]) -> dict[str, Floats]:
    """Of the chosen method and its best rivals, or with many classes of the largest classes."""
    chosen, *rivals = evaluation.methods
    if evaluation.positive is None:
        wanted = {evaluation.classes[class_]: (chosen, class_) for class_ in largest}
    else:
        rivals.sort(key=lambda method: -(method.auc.mean if method.auc else 0))
        positive = evaluation.classes.index(evaluation.positive)
        wanted = {_title(method): (method, positive) for method in [chosen, *rivals]}
    curves = {name: mean_roc(evaluation, *wanted[name]) for name in list(wanted)[:_MOST_CURVES]}
    return {name: curve for name, curve in curves.items() if curve is not None}


def _chart(curves: list[Floats]) -> str:
    chart = Chart(Axis("false positive rate", 0, 1), Axis("true positive rate", 0, 1), height=340)
    chart.line([0, 1], [0, 1], "chance")
    for series, curve in reversed(list(enumerate(curves))):
        chart.line([0, *_FALSE_RATES], [0, *curve], f"series{series}")
    return chart.svg("ROC curves")


def _shown(setting: object) -> str:
    if isinstance(setting, dict):
        return "a table"
    return "yes" if setting is True else str(setting)


def _title(method: Performance) -> str:
    return method.name + (f" (top {method.top:,})" if method.top else "")
