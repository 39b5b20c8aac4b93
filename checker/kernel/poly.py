"""Polynomials with rational coefficients over atoms, which are terms. Exponents may be negative or fractional.

Nothing here knows what an atom means. `normal.py` gives one such an exponent only where that is defined.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from gmpy2 import gcd, lcm, mpq

from checker.kernel.terms import ONE, ZERO, Term, apply, num

Monomial = tuple[tuple[Term, Any], ...]  # sorted by key; an exponent is an int where whole, and never 0
Poly = dict[Monomial, mpq]  # no coefficient is 0; never changed once built

UNIT = mpq(1)


def constant(value: int | mpq) -> Poly:
    return {(): mpq(value)} if value else {}


def single(atom: Term) -> Poly:
    return {((atom, 1),): UNIT}


def constant_value(p: Poly) -> mpq | None:
    return mpq(0) if not p else p.get(()) if len(p) == 1 else None


def combination(parts: Iterable[tuple[Poly, int | mpq]]) -> Poly:
    total: Poly = {}
    for p, factor in parts:
        for m, c in p.items():
            total[m] = total[m] + c * factor if m in total else c * factor
    return {m: c for m, c in total.items() if c}


def plus(p: Poly, q: Poly, factor: int | mpq = 1) -> Poly:
    return combination(((p, 1), (q, factor)))


def scaled(p: Poly, factor: int | mpq) -> Poly:
    return {m: c * factor for m, c in p.items()} if factor else {}


def monomial(powers: Iterable[tuple[Term, Any]]) -> Monomial:
    exponents: dict[Term, Any] = {}
    for atom, k in powers:
        exponents[atom] = exponents.get(atom, 0) + k
    kept = [(atom, int(k) if k.denominator == 1 else k) for atom, k in exponents.items() if k]
    return tuple(sorted(kept, key=lambda power: power[0].key))


@lru_cache(maxsize=1 << 16)
def product(m: Monomial, n: Monomial) -> Monomial:
    return monomial(m + n)


@lru_cache(maxsize=1 << 14)
def raised(m: Monomial, exponent: int | mpq) -> Monomial:
    return monomial([(atom, k * exponent) for atom, k in m])


def common_factor(p: Poly) -> Monomial:
    """Each atom with its least exponent, so that dividing by this leaves none negative."""
    exponents: dict[Term, list[Any]] = {}
    for m in p:
        for atom, k in m:
            exponents.setdefault(atom, []).append(k)
    return monomial([(atom, min(ks) if len(ks) == len(p) else min(0, *ks)) for atom, ks in exponents.items()])


def atoms(p: Poly) -> list[Term]:
    return list({atom: None for m in p for atom, _ in m})


@lru_cache(maxsize=1 << 14)
def _rank(m: Monomial) -> tuple[Any, ...]:
    return not m, [(atom.key, k) for atom, k in m]


def content(p: Poly) -> mpq:
    """What to divide by for coprime whole coefficients, of which the first is positive."""
    if len(p) == 1:
        return mpq(*p.values())
    size = mpq(gcd(*[c.numerator for c in p.values()]), lcm(*[c.denominator for c in p.values()]))
    return size if p[min(p, key=_rank)] > 0 else -size


@lru_cache(maxsize=1 << 14)
def monomial_term(m: Monomial, coefficient: mpq = UNIT) -> Term:
    factors = [atom if k == 1 else atom**k for atom, k in m]
    if coefficient != 1:
        factors.insert(0, num(coefficient))
    return apply("mul", *factors) if len(factors) > 1 else factors[0] if factors else ONE


def as_term(p: Poly) -> Term:
    """Equal polynomials give the same term."""
    parts = [monomial_term(m, p[m]) for m in (sorted(p, key=_rank) if len(p) > 1 else p)]
    return Term("add", tuple(parts)) if len(parts) > 1 else parts[0] if parts else ZERO
