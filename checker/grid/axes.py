"""The values of a `grid` line, by position, without ever listing them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from gmpy2 import mpq

from checker.kernel.evaluate import Undecided, Value, values
from checker.kernel.interval import ends, interval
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

    def runs(self, span: range) -> Iterator[tuple[Term | mpq, mpq, int]]:
        """The values at some positions, as closed terms and as progressions (start, step, count)."""
        for k in range(bisect_right(self.starts, span.start) - 1, bisect_left(self.starts, span.stop)):
            part, skipped = self.parts[k], max(0, span.start - self.starts[k])
            count = min(span.stop, self.starts[k + 1]) - self.starts[k] - skipped
            if count and isinstance(part, Progression):
                yield part.first + skipped * part.step, part.step, count
            elif isinstance(part, Term):
                yield part, mpq(0), 1

    def hull(self, span: range) -> Value:
        """Encloses the values at some positions. Raises `Undecided` if one is not a value of the variable."""
        extremes: list[Any] = []
        for start, step, count in self.runs(span):
            if self.variable.op == "int" and count > 1 and step.denominator > 1:
                raise Undecided("an integer has a fractional step")
            for term in [start] if isinstance(start, Term) else [num(start), num(start + (count - 1) * step)]:
                extremes += ends(values({self.variable: term}, 64)[self.variable])
        lo, hi = min(extremes), max(extremes)
        return lo if lo == hi and isinstance(lo, mpq) else interval(lo, hi, 64)


def points(lines: Sequence[Line]) -> Iterator[dict[Term, Term]]:
    """The product, with the last line running fastest. `itertools.product` would hold every value."""
    if not lines:
        yield {}
        return
    last = lines[-1]
    for before in points(lines[:-1]):
        for position in range(last.size):
            yield {**before, last.variable: last[position]}
