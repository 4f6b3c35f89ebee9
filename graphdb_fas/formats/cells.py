"""Text and numbers as the cells of a table.

An apostrophe guards text that a spreadsheet would run as a formula, or that would lose the spaces
around it. Reading takes off exactly the apostrophes that writing puts on.
"""

import math
import re
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import TypeVar

_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_is_negative_number = re.compile(f"-{_DECIMAL}").fullmatch
_is_number = re.compile(f"[+-]?{_DECIMAL}").fullmatch
_needs_quotes = re.compile('[",;\t|\r\n]').search
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_LONGEST_NUMBER = 100

Item = TypeVar("Item")

may_have_thousands_comma = re.compile("[+-]?[1-9][0-9]{0,2},[0-9]{3}").fullmatch


def to_cell(text: str) -> str:
    if _needs_guard(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text


def from_cell(cell: str) -> str:
    """The text of a cell whose quotes are already off."""
    cell = cell.lstrip()
    return cell[1:] if cell.startswith("'") and _needs_guard(cell[1:]) else cell.rstrip()


def parse_number(text: str) -> float | None:
    """A number as people write it, with a decimal point or comma, or as a percentage."""
    digits = text.removesuffix("%").rstrip().replace(",", ".")
    if len(digits) > _LONGEST_NUMBER or not _is_number(digits):
        return None
    return float(digits) / 100 if text.endswith("%") else float(digits)


def parse_probability(text: str) -> float | None:
    number = parse_number(text) if text else 1.0
    return number if number is not None and 0 <= number <= 1 else None


def plain_number(text: str) -> int | float | str:
    """What a program wrote as a number. It stays text if it is none, or JSON cannot hold it."""
    if len(text) > _LONGEST_NUMBER or not _is_number(text):
        return text
    if text.lstrip("+-").isdigit():
        return int(text) if -(2**63) <= int(text) < 2**63 else text
    return float(text) if math.isfinite(float(text)) else text


def typing_of(texts: Collection[str], decimal_comma: bool = False) -> Callable[[str], object]:
    """What gives a column's cells their values: numbers if all read back exactly as typed.

    An empty text stays as it is, and does not decide.
    """
    spelled: Iterable[str] = filter(None, texts)
    if decimal_comma and proves_decimal_comma(texts) and not any("." in text for text in texts):
        spelled = (text.replace(",", ".") for text in spelled)
    return _number if all(map(_is_exact_number, spelled)) else str


def kind_of(text: str) -> Hashable:
    """All about a cell that bears on how its column is read. Cells of one kind are alike in that.

    So one cell of each kind stands for a whole column. A new rule for columns may need more here.
    """
    number = parse_number(text)
    if number is None:
        return bool(text), text.isdigit()
    return (
        text in ("0", "1", "1,000"),
        text.isdigit(),
        "," in text,
        "." in text,
        bool(may_have_thousands_comma(text)),
        0 <= number <= 1,
        _is_exact_number(text.replace(",", ".")),
    )


def one_of_each(items: Iterable[Item], kind: Callable[[Item], object]) -> list[Item]:
    first: dict[object, Item] = {}
    for item in items:
        first.setdefault(kind(item), item)
    return list(first.values())


def proves_decimal_comma(texts: Iterable[str]) -> bool:
    return any("," in text and not may_have_thousands_comma(text) for text in texts)


def _is_exact_number(text: str) -> bool:
    if len(text) > _LONGEST_NUMBER or not _is_number(text):
        return False
    if text.lstrip("-").isdigit():
        return str(int(text)) == text and -(2**63) <= int(text) < 2**63
    return repr(float(text)) == text


def _number(text: str) -> int | float | str:
    return text and (int(text) if text.lstrip("-").isdigit() else float(text.replace(",", ".")))


def _needs_guard(text: str) -> bool:
    # What looks guarded already needs a guard too, or reading would take its apostrophe.
    bare = text.lstrip("'")
    if bare != bare.strip():
        return True
    if not bare.startswith(_FORMULA_STARTS):
        return False
    return len(bare) > _LONGEST_NUMBER or not _is_negative_number(bare)
