"""Powers, elementary and integer functions, under the contract of `interval`. MPFR rounds each one correctly."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import gmpy2
from gmpy2 import mpq

from checker.kernel.interval import (
    INFINITY,
    Interval,
    Rounding,
    Undecided,
    Undefined,
    Value,
    absolute,
    add,
    bits,
    ceil,
    div,
    ends,
    floor,
    hull,
    is_nonnegative,
    is_positive,
    is_whole,
    maximum,
    minimum,
    mul,
    neg,
    orders,
    require,
    rounding,
    signs,
    sub,
    surely,
)

_0, _1, _HALF = mpq(0), mpq(1), mpq(1, 2)
GAMMA_PRECISION = 512  # MPFR's gamma takes seconds at thousands of bits


def _rising(name: str, r: Rounding, x: Value, nonzero: bool = False) -> Interval:
    x = r.widen(x)
    return Interval(getattr(r.down, name)(x.lo), getattr(r.up, name)(x.hi), nonzero=nonzero)


def _odd_rising(name: str, r: Rounding, x: Value) -> Value:
    return x if x == 0 else _rising(name, r, x, not signs(x)[1])


def exp(r: Rounding, x: Value) -> Value:
    return _1 if x == 0 else _rising("exp", r, x, True)


def cosh(r: Rounding, x: Value) -> Value:
    return _1 if x == 0 else _rising("cosh", r, absolute(r, x))


def ln(r: Rounding, x: Value) -> Value:
    require(is_positive(x))
    if not isinstance(x, Interval) and x > _HALF:
        return _odd_rising("log1p", r, x - 1)  # keeps the digits of a rational near 1
    return _rising("log", r, x)


def log(r: Rounding, x: Value, base: Value) -> Value:
    less, same, greater = orders(base, _1)
    require(is_positive(x), is_positive(base), surely(less or greater, same))
    if isinstance(x, Interval) and base in (2, 10):
        return _rising(f"log{base}", r, x)
    result = div(r, ln(r, x), ln(r, base))
    if isinstance(result, Interval) and not isinstance(x, Interval) and not isinstance(base, Interval):
        guess = floor(r, add(r, mul(r, result, mpq(2520)), _HALF))  # a multiple of every denominator up to 10
        if not isinstance(guess, Interval) and result.lo <= guess / 2520 <= result.hi:
            return guess / 2520 if power(r, base, guess / 2520) == x else result
    return result


def power(r: Rounding, x: Value, y: Value) -> Value:
    whole, (negative, zero, positive) = is_whole(r, y), signs(x)
    if (negative and not whole) or (zero and not is_nonnegative(y)):
        if not positive and (not negative or whole is False) and (not zero or is_nonnegative(y) is False):
            raise Undefined
        raise Undecided("a power may be undefined")
    if y == 0 or x == 1:
        return _1
    if not isinstance(x, Interval) and not isinstance(y, Interval):
        exact = _rational_power(r, x, y)
        if exact is not None:
            return exact
    if isinstance(x, Interval) and x.square is not None and not isinstance(y, Interval) and y % 2 == 0:
        return power(r, x.square, y / 2)
    square = x if y == _HALF and not isinstance(x, Interval) else None
    x = r.widen(x)
    if not negative:
        result = _nonnegative_power(r, x, y)
    elif isinstance(y, Interval):
        size = _nonnegative_power(r, r.widen(absolute(r, x)), y)
        result = hull(r, neg(r, size), size)
    elif y.numerator % 2 == 0:
        result = _nonnegative_power(r, r.widen(absolute(r, x)), y)
    else:
        below = r.widen(neg(r, _nonnegative_power(r, r.between(max(r.down.minus(x.hi), 0), r.up.minus(x.lo)), y)))
        result = hull(r, below, _nonnegative_power(r, r.between(0, x.hi), y)) if positive else below
    return Interval(result.lo, result.hi, bool(x.whole and whole and is_nonnegative(y)), not zero, square)


def _rational_power(r: Rounding, x: mpq, y: mpq) -> mpq | None:
    if x == 0 or x == -1:
        return _1 if x and y.numerator % 2 == 0 else x
    if y.denominator > bits(x) or (bits(x) - 2) * abs(y) > r.exact_bits:  # too large a power would abort the process
        return None
    (top, top_exact), (bottom, bottom_exact) = (gmpy2.iroot(abs(n), y.denominator) for n in x.as_integer_ratio())
    return mpq(top if x > 0 else -top, bottom) ** int(y.numerator) if top_exact and bottom_exact else None


def _nonnegative_power(r: Rounding, x: Interval, y: Value) -> Interval:
    """x^y is monotone in each of x and y, and MPFR gives its limits at 0 and infinity, so the corners bound it."""
    lo, hi = r.down.abs(x.lo), r.up.abs(x.hi)  # never -0
    if not isinstance(y, Interval) and abs(y.numerator) <= 64 >= y.denominator:
        if y.denominator > 1:
            lo, hi = r.down.rootn(lo, int(y.denominator)), r.up.rootn(hi, int(y.denominator))
        lo, hi = (lo, hi) if y > 0 else (hi, lo)
        return Interval(r.down.pow(lo, int(y.numerator)), r.up.pow(hi, int(y.numerator)))
    y = r.widen(y)
    lows, highs = ([lo], [hi]) if y.lo >= 0 else ([hi], [lo]) if y.hi <= 0 else ([lo, hi], [lo, hi])
    least = min([r.down.pow(end, y.lo if end >= 1 else y.hi) for end in lows])
    return Interval(least, max([r.up.pow(end, y.hi if end >= 1 else y.lo) for end in highs]))


def pi(r: Rounding) -> Interval:
    return Interval(r.down.const_pi(), r.up.const_pi())


def _half_turns(r: Rounding, x: Value, shift: mpq) -> range:
    """Holds every integer k for which x may be (k + shift)*pi, or else two of them."""
    lo, hi = ends(sub(r, div(r, x, pi(r)), shift))
    if not -(1 << r.precision) < lo <= hi < 1 << r.precision:
        return range(2)
    return range(int(mpq(r.down.rint_ceil(lo))), int(mpq(r.up.rint_floor(hi))) + 1)[:2]


def _wave(name: str, shift: mpq, r: Rounding, x: Value) -> Value:
    """A function that is (-1)^k at (k + shift)*pi, and monotone in between."""
    if x == 0:
        return _0 if shift else _1
    x = r.widen(x)
    peaks = [-1 if k % 2 else 1 for k in _half_turns(r, x, shift)]
    edges = (x.lo, x.hi) if len(peaks) < 2 else ()
    lows, highs = ([getattr(side, name)(end) for end in edges] + peaks for side in (r.down, r.up))
    return r.between(min(lows), max(highs))


def tan(r: Rounding, x: Value) -> Value:
    if _half_turns(r, x, _HALF):
        raise Undecided("a tangent may be at a pole")
    return x if x == 0 else _rising("tan", r, x)


def _of_successor(name: str, r: Rounding, n: Value) -> Interval:
    """Gamma or its logarithm at n + 1 for whole n >= 0. Both rise on the positive integers, but not in between."""
    r = rounding(min(r.precision, GAMMA_PRECISION))
    x = r.widen(add(r, n, _1))
    return _rising(name, r, r.between(max(r.down.rint_floor(x.lo), 1), r.up.rint_ceil(x.hi)))


def factorial(r: Rounding, n: Value) -> Value:
    require(is_whole(r, n), is_nonnegative(n))
    if not isinstance(n, Interval) and n * n.numerator.bit_length() <= r.exact_bits:
        return mpq(gmpy2.fac(n.numerator))
    return r.between(*ends(_of_successor("gamma", r, n)), whole=True)


def binomial(r: Rounding, n: Value, k: Value) -> Value:
    require(is_whole(r, n), is_whole(r, k), is_nonnegative(n), is_nonnegative(k))
    if ends(k)[0] > ends(n)[1]:
        return _0
    if not isinstance(n, Interval) and not isinstance(k, Interval):
        k = min(k, n - k)
        if min(n, k * n.numerator.bit_length()) <= r.exact_bits:
            return mpq(gmpy2.comb(n.numerator, int(k)))
    rest = maximum(r, sub(r, n, k), _0)
    # For k <= n it is n!/(k! (n - k)!), which lies between (n - k + 1)^k/k! and n^k/k!: the closer form if k << n.
    top, left, right = (_of_successor("lngamma", r, part) for part in (n, k, rest))
    lo, hi = ends(exp(r, sub(r, top, add(r, left, right))))
    lo = max(lo, 1, ends(div(r, power(r, add(r, rest, _1), k), factorial(r, k)))[0])
    hi = min(hi, ends(div(r, power(r, n, k), factorial(r, k)))[1])
    return r.between(0 if orders(k, n)[2] else lo, hi, whole=True)


def mod(r: Rounding, a: Value, b: Value) -> Value:
    require(is_whole(r, a), is_whole(r, b), is_positive(b))
    if not isinstance(a, Interval) and not isinstance(b, Interval):
        return mpq(a.numerator % b.numerator)
    return r.narrow(r.between(0, ends(sub(r, b, _1))[1], whole=True))


def gcd(r: Rounding, a: Value, b: Value) -> Value:
    require(is_whole(r, a), is_whole(r, b))
    if not isinstance(a, Interval) and not isinstance(b, Interval):
        return mpq(gmpy2.gcd(a.numerator, b.numerator))
    sizes = [ends(absolute(r, x))[1] for x in (a, b) if not signs(x)[1]]
    return r.narrow(r.between(1 if sizes else 0, min(sizes, default=INFINITY), whole=True))


# Operations of any number of operands are folded from the left.
OPERATIONS: dict[str, Callable[..., Value]] = {
    **{f.__name__: f for f in (add, neg, mul, div, floor, ceil, exp, ln, log, cosh, tan, pi)},
    **{f.__name__: f for f in (factorial, binomial, mod, gcd)},
    **{name: partial(_odd_rising, name) for name in ("atan", "sinh", "tanh")},
    "abs": absolute,
    "min": minimum,
    "max": maximum,
    "pow": power,
    "sqrt": lambda r, x: power(r, x, _HALF),
    "sin": partial(_wave, "sin", _HALF),
    "cos": partial(_wave, "cos", _0),
}
