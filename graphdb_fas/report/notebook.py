"""Patterns as a notebook shows them."""

from graphdb_fas.model.patterns import Patterns
from graphdb_fas.report.drawing import draw_pattern
from graphdb_fas.report.palette import Palette
from graphdb_fas.wording import counted, percent

MOST_SHOWN = 12


def gallery(patterns: Patterns) -> str:
    best = list(patterns.best(MOST_SHOWN))
    palette, total = Palette.of(best), counted(len(patterns), "pattern")
    figures = "".join(
        f'<figure style="margin:8px">{draw_pattern(pattern, palette)}'
        f"<figcaption>{percent(pattern.support)}, id {pattern.id[:8]}</figcaption></figure>"
        for pattern in best
    )
    heading = f"The best {len(best)} of {total}" if len(best) < len(patterns) else total
    return f'<p>{heading}</p><div style="display:flex;flex-wrap:wrap">{figures}</div>'
