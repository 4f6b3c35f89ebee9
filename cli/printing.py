"""Results as plain text, which reads the same on a terminal and in a pipe."""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from graphdb_fas.progress_display import printable, say
from graphdb_fas.wording import percent

if TYPE_CHECKING:
    from graphdb_fas.model.pattern import Pattern
    from graphdb_fas.model.patterns import Patterns

WIDEST_PADDED_CELL = 60
MOST_CLASS_COLUMNS = 6


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], numeric: int = 0) -> None:
    """Align the first `numeric` columns to the right, and the others to the left."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [min(max(map(len, column)), WIDEST_PADDED_CELL) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell.rjust(width) if place < numeric else cell.ljust(width)
            for place, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        print("  ".join(cells).rstrip())


def print_patterns(patterns: "Patterns") -> None:
    columns: dict[str, Callable[[Pattern], str]] = {}
    if ranking := patterns.ranking:
        columns["score"] = lambda pattern: f"{pattern.score:.4g}"
        if ranking.p_values is not None:
            columns["p"] = lambda pattern: f"{pattern.p_value:.3g}"
        for name in ranking.classes if len(ranking.classes) <= MOST_CLASS_COLUMNS else ():
            columns[f"in {name}"] = partial(lambda name, p: percent(p.frequencies[name]), name)
    columns |= {
        "support": lambda pattern: "~" * pattern.estimated + percent(pattern.support),
        "graphs": lambda pattern: f"{pattern.count:,}",
        "edges": lambda pattern: str(len(pattern.edges)),
        "id": lambda pattern: pattern.id[:8],
        "pattern": str,
    }
    rows = ([cell(pattern) for cell in columns.values()] for pattern in patterns)
    print_table(list(columns), rows, numeric=len(columns) - 2)
    if patterns.estimated is not None and patterns.estimated.any():
        say("~ marks an estimate: in each graph within 0.01 of the truth, 99 times in 100.")


def print_facts(facts: Mapping[str, object]) -> None:
    """One line for each fact that has a value."""
    width = max(map(len, facts))
    for name, value in facts.items():
        if value is not None and value != "":
            print(f"{name:{width}}  {printable(str(value))}")


def suggest(*commands: Sequence[object]) -> None:
    """What to run next, ready to be pasted into a shell."""
    say("\nNext:")
    for words in commands:
        say("  fasdb " + shlex.join(map(str, words)))
