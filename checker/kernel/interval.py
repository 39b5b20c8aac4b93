"""Exact rationals, and intervals that round outward: order and field arithmetic.

The contract, here and in `functions`: an operation that returns is defined at all values its operands stand for, and
its result stands for every value it takes there. `Undefined` says it is defined at none; `Undecided` says nothing.

gmpy2's operators on `mpfr` (even `-a` and `abs(a)`) round as the ambient context says, and mixing `mpfr` with `mpq`
rounds twice. So an `mpfr` meets only comparisons, which are exact, and the two contexts of a `Rounding`.
"""

from __future__ import annotations

from functools import cache
from typing import Any, TypeAlias

from gmpy2 import RoundDown, RoundUp, context, get_exp, is_finite, mpfr, mpq

from checker.kernel.terms import Term


class Undefined(Exception):
    """`term` is undefined at every point of the box."""

    term: Term | None = None


class Undecided(Exception):
    """The box is too wide, the precision too low or the work too long to tell."""


class Interval:
    """The reals from `lo` to `hi`; only the integers among them if `whole`, and not 0 if `nonzero`.

    An infinite end means unbounded and is never attained. `nonzero` keeps the sign of a value that underflows.
    `square` is the exact square of the one number meant, if that is known.
    """

    __slots__ = ("hi", "lo", "nonzero", "square", "whole")

    def __init__(self, lo: mpfr, hi: mpfr, whole: bool = False, nonzero: bool = False, square: mpq = None) -> None:
        self.lo, self.hi, self.whole, self.square = lo, hi, whole, square
        self.nonzero: bool = nonzero or lo > 0 or hi < 0

    def __repr__(self) -> str:
        return f"Interval({self.lo}, {self.hi})"


Value: TypeAlias = "mpq | Interval"


class Rounding:
    """A working precision. Rationals stay exact up to `exact_bits`, so more precision also buys more exactness."""

    def __init__(self, precision: int) -> None:
        self.precision, self.exact_bits = precision, 128 * precision
        self.down = context(precision=precision, round=RoundDown)
        self.up = context(precision=precision, round=RoundUp)

    def between(self, lo: Any, hi: Any, whole: bool = False, nonzero: bool = False) -> Interval:
        return Interval(mpfr(lo, self.precision, self.down), mpfr(hi, self.precision, self.up), whole, nonzero)

    def widen(self, x: Value) -> Interval:
        return x if isinstance(x, Interval) else self.between(x, x, x.denominator == 1, x != 0)

    def bounded(self, x: mpq) -> Value:
        return x if x.numerator.bit_length() + x.denominator.bit_length() <= self.exact_bits else self.widen(x)

    def narrow(self, x: Interval) -> Value:
        """The rational that an interval holds, if it holds only one number."""
        return mpq(x.lo) if x.lo == x.hi and is_finite(x.lo) and abs(get_exp(x.lo)) <= self.exact_bits else x


rounding = cache(Rounding)
INFINITY = float("inf")
_ZERO = rounding(64).between(0, 0).hi


def interval(lo: Any, hi: Any, precision: int, whole: bool = False, nonzero: bool = False) -> Interval:
    """The narrowest interval around exact or infinite ends."""
    if not (lo <= hi and lo < INFINITY and hi > -INFINITY):
        raise ValueError(f"no number lies between {lo} and {hi}")
    return rounding(precision).between(lo, hi, whole, nonzero)


def bits(x: mpq) -> int:
    length: int = x.numerator.bit_length() + x.denominator.bit_length()
    return length


def ends(x: Value) -> tuple[Any, Any]:
    return (x.lo, x.hi) if isinstance(x, Interval) else (x, x)


def signs(x: Value) -> tuple[bool, bool, bool]:
    """Whether the value may be negative, may be zero, and may be positive."""
    if isinstance(x, Interval):
        return x.lo < 0, not x.nonzero, x.hi > 0
    return x < 0, x == 0, x > 0


def orders(x: Value, y: Value) -> tuple[bool, bool, bool]:
    """Whether x may be less than y, may equal it, and may be greater."""
    if not isinstance(x, Interval) and not isinstance(y, Interval):
        return x < y, x == y, x > y
    (a, b), (c, d) = ends(x), ends(y)
    apart = b < c or d < a or ((b == 0 == c or d == 0 == a) and not (signs(x)[1] and signs(y)[1]))
    return a < d, not apart, b > c


def is_whole(r: Rounding, x: Value) -> bool | None:
    if not isinstance(x, Interval):
        return bool(x.denominator == 1)
    if x.whole or (x.lo == x.hi and x.lo.is_integer()):
        return True
    return False if r.down.rint_ceil(x.lo) > x.hi else None


def is_positive(x: Value) -> bool | None:
    negative, zero, positive = signs(x)
    return surely(positive, negative or zero)


def is_nonnegative(x: Value) -> bool | None:
    negative, zero, positive = signs(x)
    return surely(zero or positive, negative)


def is_at_most(x: Value, y: Value) -> bool | None:
    if not isinstance(x, Interval) and not isinstance(y, Interval):
        return bool(x <= y)
    less, same, greater = orders(x, y)
    return surely(less or same, greater)


def surely(may_hold: bool, may_fail: bool) -> bool | None:
    return None if may_hold == may_fail else may_hold


def require(*conditions: bool | None) -> None:
    """The conditions for an operation to be defined; None is one that may or may not hold."""
    if False in conditions:
        raise Undefined
    if None in conditions:
        raise Undecided("an operation may be undefined")


def add(r: Rounding, x: Value, y: Value) -> Value:
    if not isinstance(x, Interval) and not isinstance(y, Interval):
        return r.bounded(x + y)
    x, y = r.widen(x), r.widen(y)
    nonzero = (x.nonzero or y.nonzero) and (x.lo >= 0 <= y.lo or x.hi <= 0 >= y.hi)
    return Interval(r.down.add(x.lo, y.lo), r.up.add(x.hi, y.hi), x.whole and y.whole, nonzero)


def neg(r: Rounding, x: Value) -> Value:
    if not isinstance(x, Interval):
        return -x
    return Interval(r.down.minus(x.hi), r.up.minus(x.lo), x.whole, x.nonzero, x.square)


def sub(r: Rounding, x: Value, y: Value) -> Value:
    return add(r, x, neg(r, y) if isinstance(y, Interval) else -y)


def mul(r: Rounding, x: Value, y: Value) -> Value:
    if not isinstance(x, Interval) and not isinstance(y, Interval):
        return r.bounded(x * y)
    if x == 0 or y == 0:
        return mpq(0)
    x, y = r.widen(x), r.widen(y)
    if x.lo > 0 < y.lo:
        lo, hi = r.down.mul(x.lo, y.lo), r.up.mul(x.hi, y.hi)
    else:  # an infinite end is never attained, so 0 times it is 0
        corners = [(a, b) if a and b else (_ZERO, _ZERO) for a in (x.lo, x.hi) for b in (y.lo, y.hi)]
        lo, hi = min([r.down.mul(a, b) for a, b in corners]), max([r.up.mul(a, b) for a, b in corners])
    return Interval(lo, hi, x.whole and y.whole, x.nonzero and y.nonzero)


def div(r: Rounding, x: Value, y: Value) -> Value:
    negative, zero, positive = signs(y)
    require(surely(negative or positive, zero))
    if not isinstance(x, Interval) and not isinstance(y, Interval):
        return r.bounded(x / y)
    if x == 0:
        return x
    x, y = r.widen(x), r.widen(y)
    if negative:
        if positive:
            return r.between(-INFINITY, INFINITY, nonzero=x.nonzero)
        x, y = r.widen(neg(r, x)), r.widen(neg(r, y))
    least = y.lo or _ZERO  # never -0, which would turn the sign of an infinite quotient
    lo = r.down.div(x.lo, y.hi if x.lo >= 0 else least)
    hi = r.up.div(x.hi, y.hi if x.hi <= 0 else least)
    return Interval(lo, hi, nonzero=x.nonzero)


def absolute(r: Rounding, x: Value) -> Value:
    lo, hi = ends(x)
    if lo >= 0 or hi <= 0:
        return x if lo >= 0 else neg(r, x)
    return Interval(_ZERO, max(r.up.minus(lo), hi), x.whole, x.nonzero)


def hull(r: Rounding, x: Value, y: Value) -> Interval:
    x, y = r.widen(x), r.widen(y)
    return Interval(min(x.lo, y.lo), max(x.hi, y.hi), x.whole and y.whole, x.nonzero and y.nonzero)


def maximum(r: Rounding, x: Value, y: Value) -> Value:
    less, _, greater = orders(x, y)
    if not (less and greater):
        return y if less else x
    either = hull(r, x, y)
    nonzero = either.nonzero or bool(is_positive(x) or is_positive(y))
    return Interval(max(r.widen(x).lo, r.widen(y).lo), either.hi, either.whole, nonzero)


def minimum(r: Rounding, x: Value, y: Value) -> Value:
    return neg(r, maximum(r, neg(r, x), neg(r, y)))


def ceil(r: Rounding, x: Value) -> Value:
    if not isinstance(x, Interval):
        return mpq(-(-x.numerator // x.denominator))  # gmpy2.ceil would pass through a float
    lo = r.down.rint_ceil(x.lo)
    return r.narrow(r.between(max(lo, 1) if is_positive(x) else lo, r.up.rint_ceil(x.hi), whole=True))


def floor(r: Rounding, x: Value) -> Value:
    return neg(r, ceil(r, neg(r, x)))
