"""Numbers and sentences that commands, errors and reports share."""

from decimal import ROUND_FLOOR, Context, Decimal
from typing import TYPE_CHECKING

from graphdb_fas.model.substitutions import SLACK

if TYPE_CHECKING:
    from graphdb_fas.model.result import MiningResult


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """Never 0% for some, nor 100% for nearly all."""
    if 0.999 < share < 1 - SLACK:
        return ">99.9%"
    if 0 < share < 0.001:
        return f"{_rounded_down(100 * share, digits=2)}%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def why_incomplete(result: "MiningResult") -> str:
    """The cause and the way out, or nothing for a complete run."""
    from graphdb_fas.model.result import StopReason  # with NumPy, which `fasdb --help` avoids

    if result.stopped is None:
        return ""
    return {
        StopReason.INTERRUPTED: "The search was interrupted. Mine again, and let it finish.",
        StopReason.TIME_LIMIT: "The search reached its time limit. "
        "Raise --time-limit or the threshold, or set --max-edges.",
        StopReason.PATTERN_LIMIT: "The search reached its limit of "
        f"{counted(result.options.max_patterns, 'pattern')}. "
        "Raise --max-patterns or the threshold, or set --max-edges.",
        StopReason.MEMORY_LIMIT: "The search reached its memory limit. "
        "Raise --memory or the threshold, or set --max-edges.",
    }[result.stopped]


def why_empty(result: "MiningResult") -> str:
    if not result.complete:
        return "The search stopped before it found one."
    if not result.nearest_support:
        return (
            "The graphs hold no pattern within the size limits. "
            "Check that they have edges, or lower --min-edges."
        )
    needed = result.options.least_support(result.graph_count)
    return (
        f"A pattern needs a support of {percent(needed)}, and the best has "
        f"{percent(result.nearest_support)}. Mine again with --min-support "
        f"{_rounded_down(result.nearest_support, digits=2)} or less."
    )


def _rounded_down(value: float, digits: int) -> str:
    rounded = Context(digits, ROUND_FLOOR).create_decimal(Decimal(value + SLACK / 2))
    return f"{rounded.normalize():f}"
