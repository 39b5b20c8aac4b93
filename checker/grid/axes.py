"""The values of a `grid` line, by position, without ever listing them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import prod
from typing import Any, TypeAlias

from gmpy2 import mpq

from checker.kernel.evaluate import Undecided, Value, values
from checker.kernel.interval import ends, interval
from checker.kernel.terms import Term, num
from checker.language.claims import Axis, Progression

Spans: TypeAlias = Sequence[range]  # a block of a grid: some positions on each of its lines

PIECE = 1 << 22  # points, below which a part of a grid is not worth another worker
MOST_PIECES = 256


class Line:
    def __init__(self, axis: Axis) -> None:
        self.variable, self.parts = axis.variable, axis.values
        counts = [
            max(0, int((p.last - p.first) // p.step) + 1) if isinstance(p, Progression) else 1 for p in self.parts
        ]
        self.starts = [0, *accumulate(counts)]
        self.size = self.starts[-1]

    def __getitem__(self, position: int) -> Term:
        entry = self.entry(position)
        return entry if isinstance(entry, Term) else num(entry)

    def entry(self, position: int) -> Term | mpq:
        k = bisect_right(self.starts, position) - 1
        part = self.parts[k]
        return part.first + (position - self.starts[k]) * part.step if isinstance(part, Progression) else part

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


def size(spans: Spans) -> int:
    return prod([span.stop - span.start for span in spans])  # `len` cannot count past 2^63


def halves(spans: Spans) -> list[Spans]:
    """Cut across the longest side."""
    sizes = [size([span]) for span in spans]
    k = sizes.index(max(sizes))
    return [[*spans[:k], half, *spans[k + 1 :]] for half in (spans[k][: sizes[k] // 2], spans[k][sizes[k] // 2 :])]


def pieces(lines: Sequence[Line]) -> list[Spans]:
    """The parts that workers may share. They depend on the grid alone, so that its report does too."""
    found: list[Spans] = [[range(line.size) for line in lines]]
    while len(found) < MOST_PIECES and size(found[0]) >= 2 * PIECE:
        found = [half for spans in found for half in halves(spans)]
    return found


def points(lines: Sequence[Line]) -> Iterator[dict[Term, Term]]:
    """The product, with the last line running fastest. `itertools.product` would hold every value."""
    if not lines:
        yield {}
        return
    last = lines[-1]
    for before in points(lines[:-1]):
        for position in range(last.size):
            yield {**before, last.variable: last[position]}
