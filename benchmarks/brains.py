"""How well patterns tell autism from typical development at two ABIDE sites.

    python benchmarks/brains.py ../shared/data/abide [--sites NYU USM] [--repeats 3]

It prints the tables of docs/brains.md. The settings below were fixed before the first run. Every
row of a site is tested on the same folds, but for the shuffled one.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from graphdb_fas import evaluate, read_collection, show_progress
from graphdb_fas.learn.classifiers import learn_and_test, performance_of
from graphdb_fas.learn.options import EvaluationOptions
from graphdb_fas.learn.results import METRICS, Performance
from graphdb_fas.learn.splits import splits_of
from graphdb_fas.model.collection import Collection

COMMON = {"positive": "ASD", "score": "hsic", "measure": "mean", "min_support": 0.05, "folds": 5}
COMPARISON = {"compare": True, "top": 1000, "max_edges": 2}
SINGLE_METHODS = {
    "300 patterns of up to 3 edges": {"top": 300, "max_edges": 3},
    "300 single edges": {"top": 300, "max_edges": 1},
    "300 patterns of up to 2 edges, shuffled classes": {
        "top": 300,
        "max_edges": 2,
        "shuffle_classes": True,
    },
}


def signed_correlations(path: Path, brains: Collection, repeats: int) -> Performance:
    """The field's usual baseline, which unlike a graph also sees negative correlations."""
    with np.load(path) as series:
        matrices = [np.corrcoef(series[name].T.astype(float)) for name in brains.graphs.names]
    values = np.nan_to_num([matrix[np.triu_indices_from(matrix, 1)] for matrix in matrices])
    classes, codes = np.unique(brains.graphs.classes, return_inverse=True)
    options = EvaluationOptions(folds=COMMON["folds"], repeats=repeats)
    splits = splits_of(codes, classes, None, options)
    outcomes = [learn_and_test(values, split, options) for split in splits]
    return performance_of("signed", None, outcomes, list(classes).index(COMMON["positive"]))


def print_table(header: list[str], rows: list[list[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def measure(folder: Path, site: str, repeats: int) -> None:
    path = folder / f"{site}.npz"
    brains = read_collection(path, format="timeseries", classes=folder / f"{site}.classes.csv")
    compared = evaluate(brains, **COMMON, **COMPARISON, repeats=repeats)
    accuracies: dict[str, dict[int | None, object]] = {}
    for method in compared.methods[:-1]:
        accuracies.setdefault(method.name, {})[method.top] = f"{method.accuracy.mean:.3f}"
    tops = sorted(accuracies["hsic mean"])
    print_table(
        [site, *(f"t = {top}" for top in tops)],
        [[name, *map(row.get, tops)] for name, row in accuracies.items()],
    )
    methods = {
        name: evaluate(brains, **COMMON, **options, repeats=repeats).methods[0]
        for name, options in SINGLE_METHODS.items()
    }
    methods |= {
        "all edges": compared.methods[-1],
        "all correlations, negative ones too": signed_correlations(path, brains, repeats),
        "majority class": compared.majority,
    }
    print_table(
        [site, *METRICS.values()],
        [[name, *(getattr(row, metric) for metric in METRICS)] for name, row in methods.items()],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="with SITE.npz and SITE.classes.csv")
    parser.add_argument("--sites", nargs="+", default=["NYU", "USM"])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with show_progress():
        for site in arguments.sites:
            measure(arguments.folder, site, arguments.repeats)
    print(f"{time.process_time():.0f} s of CPU time")


if __name__ == "__main__":
    main()
