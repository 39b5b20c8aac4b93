"""Curves as the coordinates of a picture. The template turns them into SVG."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from gmpy2 import ceil, floor, log10, mpfr

from checker.report.html.curves import Curves, Sample

WIDTH, HEIGHT = 420, 250
LEFT, RIGHT, TOP, BOTTOM = 58, 402, 12, 214


@dataclass(frozen=True)
class Axis:
    low: mpfr
    high: mpfr
    is_log: bool
    start: int
    end: int

    @staticmethod
    def around(numbers: Sequence[Any], is_log: bool, start: int, end: int, padding: float = 0) -> Axis:
        low, high = [log10(x) if is_log else mpfr(x) for x in (min(numbers), max(numbers))]
        margin = (high - low) * padding if high - low > abs(high) * 1e-13 else (abs(high) or mpfr(1)) / 2
        return Axis(low - margin, high + margin, is_log, start, end)

    def place(self, x: Any) -> float:
        return self._place(log10(x) if self.is_log else mpfr(x))

    def _place(self, position: mpfr) -> float:
        return round(float(self.start + (self.end - self.start) * (position - self.low) / (self.high - self.low)), 1)

    def ticks(self) -> Iterator[tuple[float, str]]:
        """At 1, 2 or 5 times a power of ten."""
        rough = (self.high - self.low) / 6
        unit = mpfr(10) ** floor(log10(rough))
        step = next(unit * k for k in (1, 2, 5, 10) if unit * k >= rough)
        step = max(step, 1) if self.is_log else step
        digits = int(log10(max(abs(self.low), abs(self.high)) / step)) + 2
        for k in range(int(ceil(self.low / step - 1e-6)), int(floor(self.high / step + 1e-6)) + 1):
            yield self._place(k * step), decimal(mpfr(10) ** (k * step) if self.is_log else k * step, digits)


def decimal(x: Any, digits: int = 6) -> str:
    shown = format(mpfr(x) + 0, f".{max(digits, 5)}g")
    mantissa, _, exponent = shown.partition("e")
    return (mantissa.removesuffix(".0") + (f"e{int(exponent)}" if exponent else "")).replace("-", "−")


class Pin(NamedTuple):
    kind: str
    x: float
    ys: list[float]


class Plot(NamedTuple):
    x: Axis
    y: Axis
    paths: dict[str, str]  # by side
    dots: list[tuple[str, float, float]]  # of an integer variable with few values
    failing: list[tuple[float, float]]  # the start and the width of each stretch where the link fails
    pins: list[Pin]


def plot(curves: Curves) -> Plot:
    samples = curves.samples
    heights = [y for sample in samples for y in (sample.left, sample.right) if y is not None]
    x = Axis.around([sample.x for sample in samples], curves.is_log, LEFT + 6, RIGHT - 6)
    is_steep = min(heights) > 0 and max(heights) > 30 * sorted(heights)[len(heights) // 2]
    y = Axis.around(heights, is_steep, BOTTOM, TOP, 0.06)
    paths, dots = {}, []
    for side in ("left", "right"):
        points = [(x.place(s.x), None if (h := getattr(s, side)) is None else y.place(h)) for s in samples]
        runs = [list(run) for is_gap, run in groupby(points, lambda point: point[1] is None) if not is_gap]
        paths[side] = "".join("M" + " ".join(f"{a},{b}" for a, b in run) for run in runs)
        if curves.variable.op == "int" and len(samples) <= 40:
            dots += [(side, a, b) for a, b in points if b is not None]
    pins = [
        Pin(kind, x.place(sample.x), [y.place(h) for h in (sample.left, sample.right) if h is not None])
        for kind, sample in curves.marks
        if sample in samples
    ]
    return Plot(x, y, paths, dots, list(_failing(samples, x)), pins)


def _failing(samples: Sequence[Sample], axis: Axis) -> Iterator[tuple[float, float]]:
    places = [axis.place(sample.x) for sample in samples]
    edges = [places[0], *[(a + b) / 2 for a, b in zip(places, places[1:], strict=False)], places[-1]]
    for fails, run in groupby(range(len(samples)), lambda k: samples[k].fails):
        if fails:
            first, *rest = run
            yield round(edges[first], 1), round(max(edges[max([first, *rest]) + 1] - edges[first], 2), 1)
