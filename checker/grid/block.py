"""The values of terms on a block of a grid at once: as float intervals, as their logarithms, or as rationals.

An array has length 1 along each variable that its term does not hold, so a subterm is computed once for each value
of its own variables.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce

import numpy as np
from gmpy2 import mpq

from checker.grid import floats
from checker.grid.axes import Line
from checker.grid.floats import Array, Floats
from checker.grid.numbers import Point
from checker.kernel.evaluate import Undecided, Undefined, Value, enclose, values
from checker.kernel.functions import OPERATIONS
from checker.kernel.interval import Interval, rounding
from checker.kernel.terms import RELATIONS, Term, num

Index = tuple[int, ...]

_RATIONAL = {"add": np.add, "mul": np.multiply, "div": np.true_divide, "neg": np.negative, "abs": np.abs}
MOST_EXACT_OPERATIONS = 500  # of a term written out as a tree, which bounds the length of its rationals


class NotRational(Exception):
    """Some value is irrational or undefined, or too long to keep exact."""


class Block:
    def __init__(self, lines: Sequence[Line], spans: Sequence[range]) -> None:
        self.lines, self.spans = lines, spans
        self.shape = tuple(map(len, spans))
        self.alive = np.ones(self.shape, bool)  # the points that still matter
        self._floats = {line.variable: self._axis(k) for k, line in enumerate(lines)}
        self._logarithms: dict[Term, Floats] = {}
        self._truths: dict[Term, tuple[Array, Array]] = {}
        self._operations = 0

    def point(self, index: Sequence[int], term: Term | None = None) -> Point:
        triples = zip(self.lines, self.spans, index, strict=True)
        return {line.variable: line[span[k]] for line, span, k in triples if term is None or line.variable in term.free}

    def drop(self, mask: Array) -> None:
        if mask.any():
            self.alive &= ~mask

    def _own(self, term: Term) -> Index:
        return tuple([n if line.variable in term.free else 1 for line, n in zip(self.lines, self.shape, strict=True)])

    def needed(self, term: Term) -> Array:
        mask: Array = self.alive
        for k, line in enumerate(self.lines):  # faster than all axes at once
            mask = mask if line.variable in term.free else mask.any(axis=k, keepdims=True)
        return mask

    def _axis(self, k: int) -> Floats:
        parts = []
        for start, step, count in self.lines[k].runs(self.spans[k]):
            if not isinstance(start, Term):
                scale = start.denominator * step.denominator
                if max(scale, (abs(start) + count * abs(step)) * scale) < floats.LARGEST_WHOLE:
                    x = (int(start * scale) + np.arange(count) * int(step * scale)) / int(scale)
                    parts.append(floats.outward(x, x)[:2] if scale & (scale - 1) else (x, x))
                    continue
            points = [start] if isinstance(start, Term) else (num(start + n * step) for n in range(count))
            parts.append(tuple(np.array([_at_point(term, {}) for term in points]).T))
        lo, hi = (np.concatenate(end).reshape(self._own(self.lines[k].variable)) for end in zip(*parts, strict=True))
        return _gathered(lo, hi)

    def floats(self, term: Term) -> Floats:
        if term not in self._floats:
            self._floats[term] = self._compute(term)
        return self._floats[term]

    def _compute(self, term: Term) -> Floats:
        if not term.free:
            return _gathered(*map(np.float64, _at_point(term, {})))
        if term.op == "if":
            true, false = self.truth(term.args[0])
            a, b = map(self.floats, term.args[1:])
            lo, hi = (np.where(true, a[end], np.where(false, b[end], np.nan)) for end in (0, 1))
            return Floats(lo, hi)
        if term.op in floats.OPERATIONS:
            operands, operation = [self.floats(arg) for arg in term.args], floats.OPERATIONS[term.op]
            if term.op in ("add", "mul", "min", "max"):
                return reduce(operation, operands)
            if term.op != "pow" or not term.args[1].free or not np.all(operands[0].hi < 0):
                return operation(*operands)
        lo, hi = np.full(self._own(term), np.nan), np.full(self._own(term), np.nan)
        for index in indices(self.needed(term)):
            lo[index], hi[index] = _at_point(term, self.point(index, term))
        return _gathered(lo, hi)

    def logarithm(self, term: Term) -> Floats:
        """The logarithm of a term that is built from positive parts. It is in range when the term underflows."""
        op, args = term.op, term.args
        if term not in self._logarithms:
            if op == "exp":
                x = self.floats(args[0])
            elif op == "pow":
                x = floats.mul(self.logarithm(args[0]), self.floats(args[1]))
            elif op == "div":
                x = floats.add(self.logarithm(args[0]), floats.neg(self.logarithm(args[1])))
            elif op in ("mul", "min", "max") and args:
                x = reduce(floats.add if op == "mul" else floats.OPERATIONS[op], map(self.logarithm, args))
            else:
                x = floats.ln(self.floats(term))
            self._logarithms[term] = x
        return self._logarithms[term]

    def truth(self, formula: Term) -> tuple[Array, Array]:
        """Where the floats show that the formula is true, and where that it is false. Both mean it is defined."""
        if formula not in self._truths:
            self._truths[formula] = self._compare(formula)
        return self._truths[formula]

    def _compare(self, formula: Term) -> tuple[Array, Array]:
        op, args = formula.op, formula.args
        if op in RELATIONS:
            return floats.compare(op, self.floats(args[0]), self.floats(args[1]), args[0] is args[1])
        if op == "whole":
            x = self.floats(args[0])
            return (x.lo <= x.hi) & (x.whole | (np.floor(x.lo) == x.hi)), np.ceil(x.lo) > x.hi
        if op == "not":
            return self.truth(args[0])[::-1]
        if op not in ("and", "or"):
            return np.False_, np.False_
        going, stopped = np.True_, np.False_
        for part in args:
            goes, stops = self.truth(part)[:: 1 if op == "and" else -1]
            going, stopped = going & goes, stopped | (going & stops)
        return (going, stopped) if op == "and" else (stopped, going)

    def alive_at(self, formula: Term, index: Index) -> Index:
        """A living point of the whole block with these values of the formula's variables."""
        pairs = zip(self.lines, index, strict=True)
        part = self.alive[
            tuple([slice(k, k + 1) if line.variable in formula.free else slice(None) for line, k in pairs])
        ]
        return tuple([int(k + more) for k, more in zip(index, first(part), strict=True)])

    def exact(self, sides: Sequence[Term], points: tuple[Array, ...], varying: frozenset[Term]) -> list[Array]:
        """Rational values at listed points, among which only the `varying` variables differ. Raises `NotRational`."""
        self._operations = 0
        return [self._exact(side, points, varying) for side in sides]

    def _exact(self, term: Term, points: tuple[Array, ...], varying: frozenset[Term]) -> Array:
        shape = self._own(term)
        if term.free != varying:
            own = tuple(
                [positions if n > 1 else np.zeros_like(positions) for positions, n in zip(points, shape, strict=True)]
            )
            wanted, table = np.zeros(shape, bool), np.empty(shape, object)
            wanted[own] = True
            distinct = np.nonzero(wanted)
            table[distinct] = self._exact(term, distinct, term.free)
            return table[own]
        self._operations += 1
        if self._operations > MOST_EXACT_OPERATIONS:
            raise NotRational
        if term.op not in _RATIONAL:
            lo, hi = (np.broadcast_to(end, shape)[points] for end in self.floats(term)[:2])
            if np.all(lo == hi):  # such as the ceiling of an irrational number
                return np.frompyfunc(mpq, 1, 1)(lo)
        try:
            if term.free and term.op in OPERATIONS:
                operands = [self._exact(arg, points, varying) for arg in term.args]
                each = np.frompyfunc(partial(_rational, term.op), min(len(operands), 2), 1)
                operation = _RATIONAL.get(term.op, each)
                return reduce(operation, operands) if term.op in ("add", "mul", "min", "max") else operation(*operands)
            found = np.empty(len(points[0]), object)
            found[:] = list(map(_only, self._values(term, points)))
            return found
        except (Undefined, Undecided, ZeroDivisionError):
            raise NotRational from None

    def _values(self, term: Term, points: tuple[Array, ...]) -> Iterator[Value]:
        for line, span, positions in zip(self.lines, self.spans, points, strict=True):
            if line.variable is term:
                entries = [line.entry(span[k]) for k in positions.tolist()]
                return (_value(x, {}) if isinstance(x, Term) else x for x in entries)
        return (_value(term, self.point(index, term)) for index in zip(*points, strict=True))


def first(mask: Array) -> Index:
    return tuple(map(int, np.unravel_index(np.argmax(mask), mask.shape)))


def indices(mask: Array) -> Iterator[Index]:
    return map(tuple, np.argwhere(mask).tolist())


def _gathered(lo: Array, hi: Array) -> Floats:
    return Floats(lo, hi, bool(np.all((lo == hi) & (lo == np.floor(lo)))))


def _value(term: Term, point: Point) -> Value:
    closed = point.get(term, term)
    return closed.value if closed.op == "num" else enclose(term, values(point, 64), 64)


def _at_point(term: Term, point: Point) -> tuple[float, float]:
    try:
        return floats.ends_as_floats(_value(term, point))
    except (Undefined, Undecided):
        return np.nan, np.nan


def _only(x: Value) -> mpq:
    if isinstance(x, Interval):
        raise NotRational
    return x


def _rational(op: str, *operands: mpq) -> mpq:
    return _only(OPERATIONS[op](rounding(64), *operands))
