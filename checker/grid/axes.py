"""The values of a `grid` line, by position, without ever listing them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from checker.kernel.terms import Term, num
from checker.language.claims import Axis, Progression


class Line:
    def __init__(self, axis: Axis) -> None:
        self.variable, self.parts = axis.variable, axis.values
        counts = [
            max(0, int((p.last - p.first) // p.step) + 1) if isinstance(p, Progression) else 1 for p in self.parts
        ]
        self.starts = [0, *accumulate(counts)]
        self.size = self.starts[-1]

    def __getitem__(self, position: int) -> Term:
        k = bisect_right(self.starts, position) - 1
        part = self.parts[k]
        return num(part.first + (position - self.starts[k]) * part.step) if isinstance(part, Progression) else part


def points(lines: Sequence[Line]) -> Iterator[dict[Term, Term]]:
    """The product, with the last line running fastest. `itertools.product` would hold every value."""
    if not lines:
        yield {}
        return
    last = lines[-1]
    for before in points(lines[:-1]):
        for position in range(last.size):
            yield {**before, last.variable: last[position]}
