"""The FAS paper's second experiment: do angle and distance edges together classify images best?

    python benchmarks/images.py [--pictures 1000] [--seed 0]

The pictures, the quad-tree and the decision tree are this project's, not the paper's. Patterns are
mined on the training pictures alone. The settings below were fixed from graph sizes, pattern counts
and times on other pictures, before any accuracy was measured.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

import graphdb_fas as fasdb
from graphdb_fas.datasets.image_labels import COLOURS, image_substitutions
from graphdb_fas.model.columns import owners_of
from graphdb_fas.model.substitutions import SLACK

KINDS = ("angle", "distance", "both")
SUPPORTS = (0.2, 0.25, 0.3, 0.35, 0.4)
TAU, MAX_EDGES, TEST_SHARE = 0.4, 3, 0.3
TREES = 5
"""A tree breaks ties between features at random, so each figure is a mean over so many seeds."""


class Split(NamedTuple):
    train: np.ndarray
    test: np.ndarray
    classes: np.ndarray


class Score(NamedTuple):
    accuracy: float
    f1: float
    features: int

    def __str__(self) -> str:
        return f"{100 * self.accuracy:.1f} / {100 * self.f1:.1f} ({self.features:,})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pictures", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    collections = graphs_of_pictures(arguments.pictures, arguments.seed)
    classes = np.array(collections["both"].graphs.classes)
    rows = train_test_split(
        np.arange(len(classes)), test_size=TEST_SHARE, stratify=classes, random_state=arguments.seed
    )
    split = Split(*rows, classes)
    vertices, edges = image_substitutions()
    approximate = {"tau": TAU, "vertex_substitutions": vertices, "edge_substitutions": edges}
    print(f"\n{len(split.train)} to train, {len(split.test)} to test: accuracy / F1 (patterns)")
    print_row("matching", "support", *KINDS)
    for name, matching in ("exact", {}), ("approximate", approximate):
        columns = [list(scores(collections[kind], split, matching)) for kind in KINDS]
        for support, *row in zip(SUPPORTS, *columns, strict=True):
            print_row(name, f"{support:.0%}", *row)
    print(f"\nLeaves of each colour, no edges: {score(colour_counts(collections['both']), split)}")
    print(f"CPU time: {time.process_time():.0f} s")


def graphs_of_pictures(pictures: int, seed: int) -> dict[str, fasdb.Collection]:
    with tempfile.TemporaryDirectory() as folder:
        fasdb.generate_pictures(pictures, Path(folder), seed=seed)
        collections = {
            kind: fasdb.read_collection(folder, format="images", image_edges=kind) for kind in KINDS
        }
    for kind, graphs in collections.items():
        vertices, edges = graphs.vertices, graphs.edges
        print(
            f"{kind}: {len(vertices) / pictures:.0f} vertices and {len(edges) / pictures:.0f} "
            f"edges a graph; {len(vertices.labels.used_values())} vertex labels and "
            f"{len(edges.labels.used_values())} edge labels occur"
        )
    return collections


def scores(graphs: fasdb.Collection, split: Split, matching: dict[str, Any]) -> Iterator[Score]:
    """One search at the lowest support holds the patterns of all the higher ones."""
    result = fasdb.mine(
        graphs.take(split.train), min_support=min(SUPPORTS), max_edges=MAX_EDGES, **matching
    )
    if not result.complete:
        raise SystemExit(f"The search stopped early: {result.stopped}.")
    features = fasdb.Matcher(graphs, result.options).features(result.patterns)
    for support in SUPPORTS:
        yield score(features[:, result.patterns.supports >= support - SLACK], split)


def score(features: np.ndarray, split: Split) -> Score:
    """F1 is the mean of the two classes'. With no feature, a tree guesses the commoner class."""
    count, truth = features.shape[1], split.classes[split.test]
    if not count:
        features = np.zeros((len(split.classes), 1))
    results = []
    for seed in range(TREES):
        tree = DecisionTreeClassifier(criterion="entropy", random_state=seed)
        tree.fit(features[split.train], split.classes[split.train])
        guesses = tree.predict(features[split.test])
        results.append([accuracy_score(truth, guesses), f1_score(truth, guesses, average="macro")])
    return Score(*np.mean(results, axis=0), count)


def colour_counts(graphs: fasdb.Collection) -> np.ndarray:
    counts = np.zeros((len(graphs), len(COLOURS)))
    np.add.at(counts, (owners_of(graphs.vertices.offsets), graphs.vertices.labels.codes), 1)
    return counts


def print_row(matching: str, support: str, *cells: object) -> None:
    print(f"{matching:12}{support:>8}" + "".join(f"{cell!s:>24}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
