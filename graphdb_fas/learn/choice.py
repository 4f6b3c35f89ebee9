"""Choosing patterns on training graphs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphdb_fas.errors import DataError
from graphdb_fas.learn.classes import classes_of
from graphdb_fas.learn.results import IncompleteSearchError
from graphdb_fas.mining.objectives import Objective
from graphdb_fas.mining.search import search, search_for
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.pattern import Pattern
from graphdb_fas.model.result import MiningResult, StopReason
from graphdb_fas.transforms.via_simple import mine_via_simple
from graphdb_fas.wording import why_empty, why_incomplete


@dataclass(frozen=True)
class Choice:
    results: Sequence[MiningResult]
    """One, or one for each of more than two classes."""

    def patterns(self, top: int | None = None) -> list[Pattern]:
        """The best `top` of each result, each once."""
        best = (pattern for result in self.results for pattern in result.patterns[:top])
        return list(dict.fromkeys(best))

    def refuse_empty(self) -> None:
        if not any(result.patterns for result in self.results):
            first = self.results[0]
            advice = why_empty(first) if first.nearest_support else "Lower it, or --min-edges."
            raise DataError(f"No pattern reaches --min-support in the training graphs.\n{advice}")


def choose(training: Collection, methods: Sequence[MiningOptions]) -> list[Choice]:
    """A choice for each method. Those that differ only in score and measure share a search."""
    sharing: dict[MiningOptions, list[MiningOptions]] = {}
    choices: dict[MiningOptions, Choice] = {}
    for method in methods:
        if method.score is None:
            choices[method] = Choice([_complete(_search(training, method))])
        else:
            shared = replace(method, score="hsic", measure="mean", phi=None)
            sharing.setdefault(shared, []).append(method)
    for group in sharing.values():
        choices |= zip(group, _choose_by_scores(training, group), strict=True)
    return [choices[method] for method in methods]


def _choose_by_scores(training: Collection, methods: Sequence[MiningOptions]) -> list[Choice]:
    classes, positive = classes_of(training).names, methods[0].positive
    sides = list(classes) if positive is None and len(classes) > 2 else [positive]
    objectives = [
        Objective(str(method.score), method.measure, method.phi, side)
        for method in methods
        for side in sides
    ]
    if methods[0].via == "simple":  # which shares no search
        found = [
            _complete(_search(training, replace(methods[0], **vars(one)))) for one in objectives
        ]
    else:
        found = list(
            map(_complete, search_for(training, methods[0], objectives, list_graphs=False))
        )
    return [Choice(found[at : at + len(sides)]) for at in range(0, len(found), len(sides))]


def _search(training: Collection, options: MiningOptions) -> MiningResult:
    if options.via == "simple":
        return mine_via_simple(training, None, options, list_graphs=False)
    return search(training, options, list_graphs=False)


def _complete(result: MiningResult) -> MiningResult:
    if result.stopped is StopReason.INTERRUPTED:
        raise KeyboardInterrupt
    if not result.complete:
        raise IncompleteSearchError(
            f"Nothing is learnt from an incomplete search.\n{why_incomplete(result)}"
        )
    return result
