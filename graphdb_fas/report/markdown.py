"""A run's best patterns as Markdown. Users' text is set as code, so that none of it is markup."""

import math
import re
from collections.abc import Iterator

import numpy as np

from graphdb_fas.model.pattern import Pattern
from graphdb_fas.model.result import MiningResult
from graphdb_fas.progress_display import printable
from graphdb_fas.report import repeating
from graphdb_fas.report.contents import DEFAULT_LIMIT
from graphdb_fas.report.wording import number, ranked_by
from graphdb_fas.wording import counted, percent


def render_markdown(
    result: MiningResult, *, run: str, collection: str | None, limit: int = DEFAULT_LIMIT
) -> str:
    rows = [
        {"rank": str(rank), **_cells(pattern, result)}
        for rank, pattern in enumerate(result.patterns.best(limit), start=1)
    ]
    blocks = [f"# {_code(run)}", " ".join(_sentences(result, collection, len(rows)))]
    if collection:
        blocks += ["This repeats the run:", "    " + repeating.command(collection, result.options)]
    if rows:
        rule = ["---" if name in ("pattern", "id") else "--:" for name in rows[0]]
        lines = [list(rows[0]), rule, *(row.values() for row in rows)]
        escaped = ((cell.replace("|", "\\|") for cell in line) for line in lines)
        blocks.append("\n".join(f"| {' | '.join(line)} |" for line in escaped))
    return "\n\n".join(blocks) + "\n"


def _sentences(result: MiningResult, collection: str | None, held: int) -> Iterator[str]:
    patterns = result.patterns
    where = f" found in {_code(collection)}" if collection else ""
    yield f"{counted(len(patterns), 'pattern')}{where}."
    if not result.complete:
        yield "**The run is incomplete: patterns may be missing, the best ones too.**"
    if patterns.estimated is not None and np.any(patterns.estimated):
        yield "Values marked ≈ are estimates."
    if held < len(patterns):
        yield f"The table holds the best {held:,}."


def _cells(pattern: Pattern, result: MiningResult) -> dict[str, str]:
    cells = {"pattern": _code(str(pattern)), "edges": str(len(pattern.edges))}
    if pattern.score is not None:
        cells[ranked_by(result.options)] = number(pattern.score)
    if pattern.p_value is not None:
        cells["p-value"] = number(pattern.p_value)
    if not math.isnan(pattern.support):
        cells["support"] = "≈ " * pattern.estimated + percent(pattern.support)
    cells["graphs"] = f"{pattern.count:,}"
    cells |= {f"in {_code(name)}": percent(share) for name, share in pattern.frequencies.items()}
    return cells | {"id": _code(pattern.id[:8])}


def _code(text: str) -> str:
    text = printable(text)
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, gap = "`" * (longest + 1), " " * (longest > 0 or not text)
    return f"{fence}{gap}{text}{gap}{fence}"
