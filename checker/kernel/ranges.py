"""Sets of reals between two exact ends, each open or closed. Every operation returns a superset of the true image.

Intervals (`interval.py`) round their ends and are closed, so they cannot tell that 3*x - 1 > 0 where x > 1/3.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from math import inf
from typing import Any, NamedTuple

from gmpy2 import get_exp, is_infinite, mpfr, mpq

from checker.kernel.evaluate import Undecided, Undefined, enclose
from checker.kernel.interval import ends, interval
from checker.kernel.terms import PI, Term, apply, variable

PRECISION = 80
LONGEST = 4096  # bits in an end; a longer one is rounded outward

# (value, 0) is closed. An open end leans inward, (lo, 1) and (hi, -1), so that tuples compare as the ends do.
End = tuple[Any, int]
_ZERO = mpq(0)


class Range(NamedTuple):
    lo: End
    hi: End

    def shows(self, relation: str) -> bool:
        """Whether every member stands in this relation to 0."""
        if relation[0] == ">":
            return self.lo >= (0, relation == ">")
        if relation[0] == "<":
            return self.hi <= (0, -(relation == "<"))
        return self.lo == self.hi == (0, 0) if relation == "=" else self.lo > (0, 0) or self.hi < (0, 0)

    def meet(self, other: Range) -> Range:
        (a, b), (c, d) = self, other
        return _range((c if c > a else a, d if d < b else b))

    def join(self, other: Range) -> Range:
        return Range(min(self.lo, other.lo), max(self.hi, other.hi))

    def plus(self, other: Range) -> Range:
        (a, a_open), (b, b_open) = self
        (c, c_open), (d, d_open) = other
        lo = -inf if type(a) is float or type(c) is float else a + c
        hi = inf if type(b) is float or type(d) is float else b + d
        return _range(((lo, a_open or c_open), (hi, b_open or d_open)))

    def scaled(self, factor: mpq) -> Range:
        if factor == 1:
            return self
        (a, a_open), (b, b_open) = self
        if factor < 0:
            a, a_open, b, b_open, factor = -b, -b_open, -a, -a_open, -factor
        if not factor:
            return exactly(0)
        lo, hi = a if type(a) is float else a * factor, b if type(b) is float else b * factor
        return _range(((lo, a_open), (hi, b_open)))

    def times(self, other: Range) -> Range:
        if self.lo[0] >= 0 and other.lo[0] >= 0:
            hi, is_open = _product(self.hi, other.hi)
            return _range((_product(self.lo, other.lo), (hi, -is_open)))
        corners = [_product(x, y) for x in self for y in other]
        return _range((min(corners), max([(value, -is_open) for value, is_open in corners])))

    def inverse(self) -> Range:
        if not self.shows(">"):
            return self.scaled(-1).inverse().scaled(-1) if self.shows("<") else REALS
        (a, a_open), (b, b_open) = self
        return Range((1 / b if 0 < b < inf else _ZERO, -b_open), (1 / a, -a_open) if a else REALS.hi)

    def magnitude(self) -> Range:
        return self.join(self.scaled(-1)).meet(NONNEGATIVE) if self.lo <= (0, 0) <= self.hi else _unsigned(self)

    def integers(self) -> Range:
        """The hull of the integers in the range."""
        (a, a_open), (b, b_open) = self
        return Range(
            self.lo if type(a) is float else (mpq(a // 1 + 1 if a_open else -(-a // 1)), 0),
            self.hi if type(b) is float else (mpq(-(-b // 1) - 1 if b_open else b // 1), 0),
        )


_range: Callable[[tuple[End, End]], Range] = partial(tuple.__new__, Range)  # `Range` without a Python call


def exactly(value: int | mpq) -> Range:
    return _range((end := (mpq(value), 0), end))


REALS = Range((-inf, 1), (inf, -1))
POSITIVE, NONNEGATIVE = Range((_ZERO, 1), REALS.hi), Range((_ZERO, 0), REALS.hi)
SIGNS = {">": POSITIVE, ">=": NONNEGATIVE, "<": POSITIVE.scaled(-1), "<=": NONNEGATIVE.scaled(-1), "=": exactly(0)}
_X = variable("x")


def _unsigned(one_sided: Range) -> Range:
    return one_sided if one_sided.shows(">") else one_sided.scaled(-1)


def _product(x: End, y: End) -> End:
    if not x[0] or not y[0]:
        return _ZERO, int(x != (0, 0) and y != (0, 0))
    if type(x[0]) is float or type(y[0]) is float:
        return (inf if (x[0] > 0) == (y[0] > 0) else -inf), 1
    return x[0] * y[0], int(bool(x[1] or y[1]))


def _end(value: Any, inward: int) -> End:
    """An end of bounded length from an exact or rounded one: a lower end if `inward` is 1, an upper if it is -1."""
    if isinstance(value, mpq):
        if max(value.numerator.bit_length(), value.denominator.bit_length()) <= LONGEST:
            return value, 0
        value = ends(interval(value, value, PRECISION))[inward < 0]
    leads_inward = (value > 0) == (inward > 0)
    if is_infinite(value) or get_exp(value) > LONGEST:
        return (mpq(inward * 2**LONGEST), 0) if leads_inward else (-inward * inf, inward)
    if get_exp(value) < -LONGEST:
        return (_ZERO, inward) if leads_inward else (mpq(-inward, 2**LONGEST), 0)
    return mpq(value), 0


def _image(function: Term, lo: Any, hi: Any) -> Range:
    """Of a function of x on a closed interval, or all reals where it may be undefined."""
    first, last = (mpfr(end) if type(end) is float else end for end in (lo, hi))
    box = lo if lo == hi else interval(first, last, PRECISION)
    try:
        low, high = ends(enclose(function, {_X: box}, PRECISION))
    except (Undefined, Undecided):
        return REALS
    return Range(_end(low, 1), _end(high, -1))


def _increasing(function: Term, x: Range, domain: Range, image: Range) -> Range:
    """Of a strictly increasing function from `domain` onto `image`, which keeps open ends open."""
    if x.lo < domain.lo:
        return REALS
    lo, hi = image
    if x.lo != domain.lo:
        value, is_open = _image(function, x.lo[0], x.lo[0]).lo
        lo = max(lo, (value, is_open or x.lo[1]))
    if x.hi != domain.hi:
        value, is_open = _image(function, x.hi[0], x.hi[0]).hi
        hi = min(hi, (value, is_open or x.hi[1]))
    return Range(lo, hi)


@lru_cache(maxsize=1 << 14)
def power(x: Range, exponent: int | mpq) -> Range:
    if exponent < 0:
        return power(x, -exponent).inverse()
    if exponent == 0:
        return exactly(1)
    if exponent.denominator == 1 and not x.shows(">="):
        if exponent % 2 == 0:
            return power(x.magnitude(), exponent)
        negative = power(x.scaled(-1).meet(NONNEGATIVE), exponent).scaled(-1)
        return negative.join(power(x.meet(NONNEGATIVE), exponent)) if x.hi >= (0, 0) else negative
    return _increasing(_X**exponent, x, NONNEGATIVE, NONNEGATIVE)


@lru_cache(maxsize=1 << 14)
def function(op: str, x: Range) -> Range:
    """Of a function of one argument, whatever it is taken to be outside its domain (see `normal.py`)."""
    if op == "abs":
        return x.magnitude()
    if op in ("floor", "ceil"):
        reach = Range((mpq(-1), 1), (_ZERO, 0))
        return x.plus(reach if op == "floor" else reach.scaled(-1)).integers()
    if op == "exp":
        return _increasing(apply(op, _X), x, REALS, POSITIVE)
    if op == "ln":
        return _increasing(apply(op, _X), x, POSITIVE, REALS)
    if op == "atan":
        return _increasing(apply(op, _X), x, REALS, PI_RANGE.join(PI_RANGE.scaled(-1)).scaled(mpq(1, 2)))
    if op == "sqrt":
        return power(x, mpq(1, 2))
    return _image(apply(op, _X), x.lo[0], x.hi[0]) if op in ("sin", "cos") else REALS


PI_RANGE = _image(PI, _ZERO, _ZERO)
