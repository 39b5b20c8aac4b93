"""Rationals that are short to write, and values as text."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from decimal import Context, Decimal
from typing import Any, TypeAlias

from gmpy2 import get_exp, is_finite, mpfr, mpq, mpz

from checker.kernel.evaluate import Undecided, Undefined, Value, enclose
from checker.kernel.interval import Interval, bits, ends, rounding
from checker.kernel.terms import Term, num, subterms

Point: TypeAlias = dict[Term, Term]

LARGEST_BITS = 40_000  # no coordinate that we choose is longer
TEN = mpq(10)


def rational(x: Any) -> mpq | None:
    """An end of a value as a rational, unless it is infinite or too long."""
    if isinstance(x, mpq):
        return x if bits(x) <= LARGEST_BITS else None
    return mpq(x) if is_finite(x) and abs(get_exp(x)) <= LARGEST_BITS else None


def magnitude(x: mpq) -> int:
    """About log10 |x|."""
    return int((x.numerator.bit_length() - x.denominator.bit_length()) * 30103 // 100000)


def rounded(x: mpq, digits: int) -> mpq:
    unit = TEN ** (magnitude(x) - digits)
    return (x / unit + mpq(1, 2)) // 1 * unit


def simplest_between(lo: mpq, hi: mpq) -> mpq:
    """The rational of least denominator, and then of least size, in [lo, hi], by continued fractions."""
    if lo <= 0 <= hi:
        return mpq(0)
    if hi < 0:
        return -simplest_between(-hi, -lo)
    a, b, c, d = mpz(1), mpz(0), mpz(0), mpz(1)
    while (whole := -(-lo // 1)) > hi:
        a, b, c, d = a * (whole - 1) + b, a, c * (whole - 1) + d, c
        lo, hi = 1 / (hi - whole + 1), 1 / (lo - whole + 1)
    return mpq(a * whole + b, c * whole + d)


def halfway(a: mpq, b: mpq, whole: bool = False) -> mpq:
    """A short number near the middle, or near the middle of the exponents if the two differ widely in size."""
    lo, hi = min(a, b), max(a, b)
    if lo < 0 < hi:
        return mpq(0)
    if hi <= 0 > lo:
        return -halfway(-lo, -hi, whole)
    most = magnitude(hi)
    least = magnitude(lo) if lo else min(0, max(2 * most - 2, most - 200))  # or bisection towards 0 would fill memory
    if most - least > 3:
        return TEN ** ((least + most) // 2)
    return mpq((lo + hi) // 2) if whole else simplest_between((5 * lo + 3 * hi) / 8, (3 * lo + 5 * hi) / 8)


def written(x: mpq) -> Term:
    """A closed term for the number, with long runs of zeros as a power of ten."""
    if bits(x) > 40:
        for part, sign in ((x.numerator, 1), (x.denominator, -1)):
            digits = part.digits()
            zeros = len(digits) - len(digits.rstrip("0"))
            if zeros >= 9 and bits(lead := x / TEN ** (sign * zeros)) <= min(80, 2 * zeros):
                while sign < 0 and lead.denominator > 1 and 10**30 % lead.denominator == 0:
                    lead, zeros = 10 * lead, zeros + 1
                power = num(10) ** zeros
                return num(lead) / power if sign < 0 else power if lead == 1 else num(lead) * power
    return num(x)


def decimal(x: mpq) -> str:
    """Exact: in decimals if they end soon, unless it is a simple fraction that is as short."""
    if 10**30 % x.denominator:
        return str(x)
    digits = format(Context(prec=100).divide(Decimal(int(x.numerator)), Decimal(int(x.denominator))), "f")
    return min(str(x), digits, key=len) if abs(x) < 1000 else digits


def closed(term: Term) -> Term:
    """The value of a closed term as a numeral if it is rational, and otherwise the term."""
    with suppress(Undecided, Undefined):
        if not isinstance(x := enclose(term, {}, 64), Interval):
            return written(x)
    return term


def complexity(point: Mapping[Term, Term]) -> tuple[int, int]:
    """Orders points as a reader would: short sequences, then few digits."""
    entries = [entry for term in point.values() for entry in (term.args if term.op == "list" else [term])]
    parts = [part for entry in entries for part in subterms(entry)]
    return len(entries), sum(_length(part.value) if part.op == "num" else 12 for part in parts)


def _length(x: mpq) -> int:
    return int(2 * x.numerator.bit_length() + 3 * (x.denominator - 1).bit_length() + (x < 0))


def format_value(x: Value, digits: int = 12) -> str:
    """`3/4` if exact and short; otherwise `~0.693147180560`, right to the last digit, or else `[lo, hi]`."""
    if not isinstance(x, Interval) and bits(x) <= 100:
        return str(x)
    lo, hi = ends(rounding(4 * digits + 16).widen(x))
    if _decimal(lo, digits, "N") == _decimal(hi, digits, "N"):
        return "~" + _decimal(lo, digits, "N")
    return f"[{_decimal(lo, digits, 'D')}, {_decimal(hi, digits, 'U')}]"


def _decimal(x: mpfr, digits: int, direction: str) -> str:
    return format(x, f".{digits}{direction}g").replace("e+", "e") if x else "0"
