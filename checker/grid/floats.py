"""Arrays of float intervals, with every rounding error bounded. NaN marks a value that may be undefined.

Only IEEE's correctly rounded operations are used (+, -, *, /, sqrt, and exact scaling by powers of 2), each with a
relative error of at most u = 2^-53. NumPy's exp, log and sin promise no bound, so they are series here.
A NaN at either end reaches at least one end of every result, and so the comparison at the top.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import factorial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from checker.kernel.evaluate import Value
from checker.kernel.functions import pi
from checker.kernel.interval import Interval, ends, rounding

Array: TypeAlias = Any  # of float64, bool or objects, in a shape that broadcasts to a block of the grid

ONE_OPERATION = 2.0**-51  # 4u: the operation's own error, and that of moving the end outward
SERIES = 2.0**-45  # 256u: each series below is within 64u
TINY = 2.0**-1000  # more than any error from underflow
ORDINARY = 2.0**-900, 2.0**900  # sizes at which nothing underflows or overflows, so that every error is relative
LARGEST_WHOLE = 2.0**53
LN2_HEAD, LN2_TAIL = float.fromhex("0x1.62e42feep-1"), float.fromhex("0x1.a39ef35793c76p-33")
PI_HEAD, PI_TAIL = float.fromhex("0x1.921fb544p+1"), float.fromhex("0x1.0b4611a626331p-33")


class Floats(NamedTuple):
    lo: Array
    hi: Array
    whole: bool = False  # the values and the ends are all integers


def ends_as_floats(x: Value) -> tuple[float, float]:
    lo, hi = ends(rounding(53).between(*ends(x)))
    # With 53 bits, an end converts exactly unless its exponent is out of range.
    least = -np.inf if lo < -1e300 else 1e300 if lo > 1e300 else -TINY if lo and -TINY < lo < TINY else float(lo)
    most = np.inf if hi > 1e300 else -1e300 if hi < -1e300 else TINY if hi and -TINY < hi < TINY else float(hi)
    return least, most


def constant(x: Value) -> Floats:
    lo, hi = ends_as_floats(x)
    return Floats(np.float64(lo), np.float64(hi), lo == hi and not isinstance(x, Interval) and x.denominator == 1)


def outward(lo: Array, hi: Array, whole: bool = False, error: float = ONE_OPERATION) -> Floats:
    least, most = lo.min(), hi.max()
    if whole and least > -LARGEST_WHOLE and most < LARGEST_WHOLE:
        return Floats(lo, hi, True)  # integers of this size are never rounded
    if ORDINARY[0] < least <= most < ORDINARY[1]:
        return Floats(lo * (1 - error), hi * (1 + error))
    if ORDINARY[0] < -most <= -least < ORDINARY[1]:
        return Floats(lo * (1 + error), hi * (1 - error))
    below, above = np.abs(lo), np.abs(hi)
    below *= -error  # in place, since a new array costs more than the arithmetic
    below -= TINY
    below += lo
    above *= error
    above += TINY
    above += hi
    return Floats(below, above)


def where_defined(defined: Array, x: Floats) -> Floats:
    return x if np.all(defined) else Floats(np.where(defined, x.lo, np.nan), np.where(defined, x.hi, np.nan), x.whole)


def are_defined(x: Floats, y: Floats) -> Array:
    return (x.lo <= x.hi) & (y.lo <= y.hi)


def compare(op: str, x: Floats, y: Floats, identical: bool = False) -> tuple[Array, Array]:
    """Where a relation is surely true, and where surely false. Either means that both sides are defined."""
    x, y = (y, x) if op[0] == ">" else (x, y)
    defined = are_defined(x, y)
    less, greater = defined & (x.hi < y.lo), defined & (x.lo > y.hi)
    at_most, at_least = (defined, defined) if identical else (defined & (x.hi <= y.lo), defined & (x.lo >= y.hi))
    if op in ("=", "!="):
        same, apart = at_most & at_least, less | greater
        return (same, apart) if op == "=" else (apart, same)
    return (at_most, greater) if "=" in op else (less, at_least)


def add(x: Floats, y: Floats) -> Floats:
    return outward(x.lo + y.lo, x.hi + y.hi, x.whole and y.whole)


def neg(x: Floats) -> Floats:
    return Floats(-x.hi, -x.lo, x.whole)


def _corners(operation: Callable[[Array, Array], Array], x: Floats, y: Floats) -> tuple[Array, Array]:
    a, b, c, d = (operation(p, q) for p in x[:2] for q in y[:2])
    return np.minimum(np.minimum(a, b), np.minimum(c, d)), np.maximum(np.maximum(a, b), np.maximum(c, d))


def _sign(x: Floats) -> int:
    """The sign that the whole array shares, or 0."""
    return 1 if x.lo.min() >= 0 else -1 if x.hi.max() <= 0 else 0


def mul(x: Floats, y: Floats) -> Floats:
    whole, s, t = x.whole and y.whole, _sign(x), _sign(y)
    if s and t:
        return outward(x[t < 0] * y[s < 0], x[t > 0] * y[s > 0], whole)
    return outward(*_corners(np.multiply, x, y), whole)


def div(x: Floats, y: Floats) -> Floats:
    if y.lo.min() > 0 and (s := _sign(x)):
        return outward(x.lo / y[s > 0], x.hi / y[s < 0])
    return outward(*_corners(np.divide, x, where_defined((y.lo > 0) | (y.hi < 0), y)))


def absolute(x: Floats) -> Floats:
    return Floats(np.maximum(np.maximum(x.lo, -x.hi), 0.0), np.maximum(-x.lo, x.hi), x.whole)


def sqrt(x: Floats) -> Floats:
    return outward(np.sqrt(x.lo), np.sqrt(x.hi))  # NaN below 0


def _horner(coefficients: Sequence[float], x: Array) -> Array:
    total = coefficients[-1] * x
    for coefficient in coefficients[-2:0:-1]:
        total += coefficient
        total *= x
    return total + coefficients[0]


_EXP = [1 / factorial(k) for k in range(14)]
_ARTANH = [1 / (2 * k + 1) for k in range(12)]
_SIN = [(-1) ** k / factorial(2 * k + 1) for k in range(12)]


def _exp(x: Array) -> Array:
    """With |k| < 2^11, k*LN2_HEAD and its difference from x are exact, so r is within u of x - k*ln(2), and
    |r| < 0.35. The terms left out are below u/16, and Horner's rule is within 27u*e^0.35 of a sum above e^-0.35: 55u.
    """
    x = np.clip(x, -690.0, 690.0)
    k = np.rint(x / LN2_HEAD)
    return np.ldexp(_horner(_EXP, (x - k * LN2_HEAD) - k * LN2_TAIL), k.astype(np.int32))  # any k serves for NaN


def exp(x: Floats) -> Floats:
    least, width = _exp(x.lo), x.hi - x.lo
    if width.max() < 1e-9 and x.lo.min() > -690 and x.hi.max() < 690:  # then e^width < 1 + width + u
        return outward(least, least * (1 + width), error=SERIES)
    lo, hi, _ = outward(least, _exp(x.hi), error=SERIES)
    return Floats(np.where(x.lo < -690, 0.0, lo), np.where(x.hi > 690, np.inf, hi))


def _ln(x: Array) -> Array:
    """x = m*2^k with 0.7 <= m < 1.4, and ln(m) = 2*artanh(s) with s = (m - 1)/(m + 1), |s| < 0.18, within 2u. The
    terms are positive, those left out are below u/16, and the sum is within 27u. Adding k*ln(2), which is at least
    1.9 times as large unless it is 0, leaves less than 64u.
    """
    m, k = np.frexp(x)
    low = m < 0.7
    m, k = m + m * low, k - low
    s = (m - 1) / (m + 1)
    return 2 * s * _horner(_ARTANH, s * s) + k * (LN2_HEAD + LN2_TAIL)


def ln(x: Floats) -> Floats:
    x = where_defined(x.lo > 0, x)
    least, growth = _ln(x.lo), (x.hi - x.lo) / x.lo
    if growth.max() < 1e-9:  # the logarithm grows by less than that
        return outward(least, least + 1.001 * growth, error=SERIES)
    return outward(least, _ln(x.hi), error=SERIES)  # NaN at infinity


def sin(x: Floats) -> Floats:
    """With |k| < 2^19, k*PI_HEAD and its difference from x are exact, so r is within 3u of x - k*pi, and |r| < 1.58.
    The series is within 25u*sinh(1.58) = 59u, absolutely. Across the interval, the sine moves by at most its width.
    """
    x = where_defined(np.abs(x.lo) < 1e6, x)
    k = np.rint(x.lo / PI_HEAD)
    r = (x.lo - k * PI_HEAD) - k * PI_TAIL
    value = r * _horner(_SIN, r * r) * (1 - 2 * (k % 2))
    radius = (x.hi - x.lo) * (1 + SERIES) + SERIES
    return outward(value - radius, value + radius)


def cos(x: Floats) -> Floats:
    return sin(add(x, mul(constant(pi(rounding(64))), _HALF)))


def _atan(x: Array) -> Array:
    """Halving the angle three times costs 4u each and leaves |x| < 0.2; the series is then within 27u."""
    x = np.clip(x, -1e150, 1e150)
    for _ in range(3):
        x = x / (1 + np.sqrt(1 + x * x))
    return 8 * x * _horner(_ARTANH, -x * x)


def power(x: Floats, y: Floats) -> Floats:
    if not (y.whole and np.ndim(y.lo) == 0 and y.lo == y.hi and 0 < abs(y.lo) <= 64):
        return exp(mul(y, ln(x)))
    n = int(y.lo)
    if n < 0:
        return div(_ONE, power(x, neg(y)))
    if n == 1:
        return x
    half = power(absolute(x), Floats(np.float64(n // 2), np.float64(n // 2), True))
    return mul(mul(half, half), x) if n % 2 else mul(half, half)


def _on_integers(operation: Callable[[Array, Array], Array], x: Floats, y: Floats, defined: Array) -> Floats:
    for z in (x, y):
        defined = defined & (z.lo == z.hi) & (z.lo == np.floor(z.lo)) & (np.abs(z.lo) < LARGEST_WHOLE)
    result = operation(*[np.where(defined, z.lo, 1).astype(np.int64) for z in (x, y)]).astype(np.float64)
    return where_defined(defined, Floats(result, result, True))


_ONE, _HALF, _TWO = (Floats(np.float64(x), np.float64(x)) for x in (1, 0.5, 2))

OPERATIONS: dict[str, Callable[..., Floats]] = {
    **{f.__name__: f for f in (add, neg, mul, div, sqrt, exp, ln, sin, cos)},
    "abs": absolute,
    "pow": power,
    "log": lambda x, base: div(ln(x), ln(base)),
    "min": lambda x, y: Floats(np.minimum(x.lo, y.lo), np.minimum(x.hi, y.hi), x.whole and y.whole),
    "max": lambda x, y: Floats(np.maximum(x.lo, y.lo), np.maximum(x.hi, y.hi), x.whole and y.whole),
    "floor": lambda x: Floats(np.floor(x.lo), np.floor(x.hi), True),
    "ceil": lambda x: Floats(np.ceil(x.lo), np.ceil(x.hi), True),
    "tan": lambda x: div(sin(x), cos(x)),
    "atan": lambda x: outward(_atan(x.lo), _atan(x.hi), error=SERIES),
    "sinh": lambda x: mul(_HALF, add(exp(x), neg(exp(neg(x))))),
    "cosh": lambda x: mul(_HALF, add(exp(x), exp(neg(x)))),
    "tanh": lambda x: add(_ONE, neg(div(_TWO, add(exp(mul(_TWO, x)), _ONE)))),
    "mod": lambda x, y: _on_integers(np.mod, x, y, y.lo > 0),
    "gcd": lambda x, y: _on_integers(np.gcd, x, y, True),
}
