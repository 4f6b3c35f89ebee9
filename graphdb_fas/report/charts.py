"""Small charts as SVG. Their colours come from the page's style sheet."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from graphdb_fas.model.columns import Floats, Int64s
from graphdb_fas.report.wording import number
from graphdb_fas.wording import counted, percent

_LEFT, _TOP, _RIGHT, _BOTTOM = 56, 10, 22, 40
_FEWEST_BARS, _MOST_BARS = 6, 40
_SHOWN_MASS = 0.999


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    text: Callable[[float], str] = number
    least_step: float = 0

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> Iterator[float]:
        rough = max((self.high - self.low) / most, self.least_step)
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough * (1 - 1e-9))
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return (step * place for place in range(first, last + 1))


class Chart:
    def __init__(self, across: Axis, up: Axis, width: int = 340, height: int = 110) -> None:
        self._across, self._up, self._width, self._height = across, up, width, height
        self._marks: list[str] = []

    def bar(self, start: float, stop: float, height: float, title: str = "") -> None:
        """At least a pixel high, unless it stands for nothing."""
        if height > 0:
            left, top = self._x(start), min(self._y(height), self._height - 1)
            tooltip = title and f"<title>{escape(title)}</title>"
            self._marks.append(
                f'<path class="bar" d="M{left + 0.5:.1f},{top:.1f}H{self._x(stop) - 0.5:.1f}'
                f'V{self._height}H{left + 0.5:.1f}">{tooltip}</path>'
            )

    def line(self, xs: Sequence[float], ys: Sequence[float], kind: str) -> None:
        points = (f"{self._x(x):.1f},{self._y(y):.1f}" for x, y in zip(xs, ys, strict=True))
        self._marks.append(f'<path class="line {kind}" d="M{" ".join(dict.fromkeys(points))}"/>')

    def svg(self, title: str) -> str:
        across, up, width, height = self._across, self._up, self._width, self._height
        parts = [
            f'<svg class="chart" role="img" aria-label="{escape(title)}" viewBox="{-_LEFT} {-_TOP} '
            f'{_LEFT + width + _RIGHT} {_TOP + height + _BOTTOM}">',
            *(
                f'<path class="grid" d="M0,{self._y(tick):.1f}h{width}"/>'
                f'<text class="end" x="-6" y="{self._y(tick) + 4:.0f}">{up.text(tick)}</text>'
                for tick in up.ticks(4 if height < 200 else 5)
            ),
            *(
                f'<text x="{self._x(tick):.0f}" y="{height + 16}">{across.text(tick)}</text>'
                for tick in across.ticks(6)
            ),
            f'<text x="{width // 2}" y="{height + 34}">{escape(across.title)}</text>',
            f'<text transform="rotate(-90)" x="{-height // 2}" y="-44">{escape(up.title)}</text>',
        ]
        return "".join([*parts, *self._marks, "</svg>"])

    def _x(self, value: float) -> float:
        return self._width * self._across.share(value)

    def _y(self, value: float) -> float:
        return self._height * (1 - self._up.share(value))


def by_size(sizes: Int64s) -> str:
    step = 1 + int(np.ptp(sizes)) // _MOST_BARS
    first = sizes.min()
    bounds = np.arange(first, max(sizes.max(), first + _FEWEST_BARS - 1) + step + 1, step)
    names = [f"{low}" if step == 1 else f"{low} to {low + step - 1}" for low in bounds[:-1]]
    return _histogram(sizes, bounds - 0.5, Axis("edges", 0, 0, least_step=1), names)


def by_support(supports: Floats) -> str:
    step = next(step for step in (0.001, 0.005, 0.01, 0.025) if np.ptp(supports) <= 40 * step)
    places = np.minimum(np.floor(supports / step + 1e-6), round(1 / step) - 1)
    bounds = step * np.arange(places.min(), places.max() + 2)
    names = [f"{percent(low)} to {percent(low + step)}" for low in bounds[:-1]]
    return _histogram((places + 0.5) * step, bounds, Axis("support", 0, 0, percent, step), names)


def _histogram(values: Floats | Int64s, bounds: Floats, across: Axis, names: list[str]) -> str:
    counts, _ = np.histogram(values, bounds)
    up = Axis("", 0, counts.max(), lambda count: f"{count:,.0f}", least_step=1)
    chart = Chart(across._replace(low=bounds[0], high=bounds[-1]), up)
    for start, stop, count, name in zip(bounds, bounds[1:], counts.tolist(), names, strict=False):
        chart.bar(start, stop, count, f"{across.title} {name}: {counted(count, 'pattern')}")
    return chart.svg(f"Patterns by {across.title}")


def distribution(values: Floats, chances: Floats, marks: Mapping[str, float], score: str) -> str:
    """The far tail is left out, or it would squeeze the rest into a bar or two."""
    last = min(int(np.searchsorted(np.cumsum(chances), _SHOWN_MASS)), len(values) - 1)
    high = 1.04 * max(values[last], *marks.values()) or 1
    masses, bounds = np.histogram(values, _MOST_BARS, (0, high), weights=chances)
    up = Axis("probability", 0, 1.08 * masses.max(), percent)
    chart = Chart(Axis(score, 0, high), up, height=130)
    for start, stop, mass in zip(bounds, bounds[1:], masses, strict=False):
        chart.bar(start, stop, mass if mass > 1e-4 else 0)
    for kind, value in marks.items():
        chart.line([value, value], [0, up.high], kind)
    return chart.svg(f"The probability of each {score} score")
