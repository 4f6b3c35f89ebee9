"""The numbers and sentences of a report."""

from dataclasses import fields
from typing import NamedTuple

from graphdb_fas.model.declared import flag, rule_of
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.substitutions import Entry, Substitutions
from graphdb_fas.wording import counted

_MOST_PAIRS = 400
_LONGEST_NAME = 120


class Setting(NamedTuple):
    flag: str
    value: str
    meaning: str
    pairs: list[Entry]
    """Of a substitution table: the most similar ones."""


def number(value: float) -> str:
    """Three digits, which is what a reader compares."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}".replace("e-0", "e-")


def clipped(text: str) -> str:
    """So that no name can fill a page."""
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"


def ranked_by(options: MiningOptions) -> str:
    """What a pattern's score is, such as "mean hsic"."""
    if options.score is None:
        return "score"
    if options.measure == "phi":
        return f"Pr[{options.score} ≥ φ]"
    return f"{options.measure} {options.score}"


def settings(options: MiningOptions) -> list[Setting]:
    """The options that were given."""
    meanings = {option.name: rule_of(option).help for option in fields(options)}
    rows = []
    for name, value in options.given().items():
        pairs = []
        if isinstance(value, Substitutions):
            pairs = sorted(value, key=lambda entry: -entry[2])
            value = counted(len(pairs), "pair")
            if len(pairs) > _MOST_PAIRS:
                value += f"; the {_MOST_PAIRS} most similar are listed"
        text = "" if value is True else str(value)
        rows.append(Setting(flag(name), text, meanings[name], pairs[:_MOST_PAIRS]))
    return rows
