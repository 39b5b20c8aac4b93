"""The normal form: a term as a polynomial over atoms that has the term's value at every point of a context.

Inside proofs every term has a value everywhere. Outside its domain an operation takes some fixed value, of which we
use only this: a/b is a*b^-1, sqrt(x) is x^(1/2), log(x, b) is ln(x)/ln(b), tan is sin/cos, `factorial` is whole and
positive, `binomial`, `mod` and `gcd` are whole and not negative, and `deviation` is in [0, 1]. That a claim stays
inside the domains is a goal of its own (`domain.py`).

A rewrite with a side condition asks the context (`knows`). If the answer is no, the subterm stays an opaque atom.
So an atom has a negative exponent only where it is not 0, and a fractional one only where it is not negative. A sum
can be an atom, as the base of such a power. exp(c*m), for a monomial m, is the atom exp(m) to the power c.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import reduce
from math import comb
from typing import Any

from gmpy2 import mpq, remove

from checker.kernel.certificate import Rejected
from checker.kernel.poly import (
    UNIT,
    Monomial,
    Poly,
    as_term,
    combination,
    common_factor,
    constant,
    constant_value,
    content,
    monomial,
    monomial_term,
    product,
    raised,
    scaled,
    single,
)
from checker.kernel.terms import Term, apply, num

MOST_PRODUCTS = 40_000  # of monomials, in one multiplication
MOST_EXPANDED = 400  # monomials in a power of a sum; a larger power keeps the sum as an atom
MOST_BITS = 100_000  # in a power of a number; a larger power keeps the number as an atom
PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31)


class OutOfWork(Rejected):
    """The work allowed is spent."""


class Meter:
    """Counts work, so that neither a hostile certificate nor a search runs on, and both stop at a fixed place."""

    def __init__(self, limit: int) -> None:
        self.limit, self.spent = limit, 0

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self.limit:
            raise OutOfWork("the proof takes too much work")


class Algebra(ABC):
    """Products, powers, exp and ln of polynomials."""

    meter: Meter

    @abstractmethod
    def poly(self, term: Term) -> Poly: ...

    @abstractmethod
    def knows(self, p: Poly, *relations: str) -> str | None:
        """The first of these relations that p is known to have to 0."""

    @abstractmethod
    def whole(self, term: Term) -> bool: ...

    def times(self, p: Poly, q: Poly) -> Poly:
        if len(p) * len(q) > MOST_PRODUCTS:
            raise Rejected("a product is too large to expand")
        self.meter.spend(len(p) * len(q))
        total: Poly = {}
        for m, c in p.items():
            for n, d in q.items():
                mn = product(m, n)
                total[mn] = total[mn] + c * d if mn in total else c * d
        require_short(total.values())
        return self.reduced(total)

    def product(self, factors: Iterable[Poly]) -> Poly:
        rest = iter(factors)
        return reduce(self.times, rest, self.reduced(next(rest, constant(1))))

    def reduced(self, p: Poly) -> Poly:
        """Multiply out the whole powers of atoms that stand for a number or a polynomial."""
        plain: Poly = {}
        parts: list[tuple[Poly, int | mpq]] = [(plain, 1)]
        for m, c in p.items():
            for atom, k in m:
                if atom.op in _REDUCIBLE and (found := self._multiplied_out(atom, k)):
                    parts.append((self.times({product(m, ((atom, -found[0]),)): c}, found[1]), 1))
                    break
            else:
                if c:
                    plain[m] = c
        return combination(parts) if len(parts) > 1 else plain

    def _multiplied_out(self, atom: Term, k: Any) -> tuple[int, Poly] | None:
        """Some j with atom^j as a polynomial, unless the power k is to stay."""
        j = int(k // 1)
        if atom.op == "num":
            return (j, constant(atom.value**j)) if 0 < abs(j) * _bits(atom.value) <= MOST_BITS else None
        if atom.op in ("add", "mul"):
            base = self.poly(atom) if 1 <= j <= 64 else {}
            expands = base and (j == 1 or comb(j + len(base) - 1, j) <= MOST_EXPANDED)
            return (j, self.product([base] * j)) if expands else None
        if not 2 <= j <= 64 or k != j:
            return None
        if atom.op == "pow":
            return (2, constant(1)) if atom.args[0] is num(-1) and self.whole(atom.args[1]) else None
        return 2, self.poly(atom.args[0] ** 2 if atom.op == "abs" else 1 - apply("sin", *atom.args) ** 2)

    def split(self, p: Poly) -> tuple[mpq, Monomial]:
        """p as one monomial, not reduced: its content, its common factor, and what is left as an atom."""
        common: Monomial = ()
        for _ in range(8):
            if len(p) < 2 or not (factor := common_factor(p)):
                break
            common, p = product(common, factor), self.times(p, {raised(factor, -1): UNIT})
        if len(p) < 2:
            return next(((c, product(common, m)) for m, c in p.items()), (mpq(0), ()))
        return content(p), product(common, ((as_term(scaled(p, 1 / content(p))), 1),))

    def factored(self, term: Term) -> tuple[mpq, Monomial]:
        """Like `split`, but keeps the factors that the term shows."""
        if term.op in ("mul", "neg"):
            self.meter.spend(1)
            parts = [self.factored(arg) for arg in term.args]
            size = reduce(mpq.__mul__, [c for c, _ in parts], mpq(-1 if term.op == "neg" else 1))
            return size, reduce(product, [m for _, m in parts], ())
        if term.op == "div":
            return self.factored(term.args[0] * term.args[1] ** -1)
        k = constant_value(self.poly(term.args[1])) if term.op == "pow" else None
        found = self._whole_power(term.args[0], k) if k is not None and k.denominator == 1 else None
        return found or self.split(self.poly(term))

    def _whole_power(self, base: Term, k: mpq) -> tuple[mpq, Monomial] | None:
        c, m = self.factored(base)
        if k < 0 and not (c and all(self.knows(self.poly(atom), "!=") for atom, _ in m)):
            return None
        if abs(k) * _bits(c) <= MOST_BITS:
            return c ** int(k), raised(m, k)
        return (mpq(-1 if c < 0 and k % 2 else 1), raised(_primes(abs(c), m), k)) if c else (c, ())

    def unsigned(self, term: Term, *relations: str) -> tuple[mpq, Monomial] | None:
        """Like `factored`, with each atom turned so that it has the first relation to 0; the second is its mirror."""
        c, m = self.factored(term)
        powers = []
        for atom, k in m:
            p = self.poly(atom)
            sign = relations[0] if atom.op == "num" else self.knows(p, *relations)
            if sign is None and k % 2 == 0 and (relations[0] == ">=" or self.knows(p, "!=")):
                atom = apply("abs", atom)
            elif sign is None or (sign != relations[0] and k.denominator != 1):
                return None
            elif sign != relations[0]:
                atom, c = as_term(scaled(p, -1)), -c if k % 2 else c
            powers.append((atom, k))
        return c, monomial(powers)

    def ln(self, term: Term) -> Poly:
        if term.op == "exp":
            return self.poly(term.args[0])
        found = self.unsigned(term, ">", "<")
        if found is None or found[0] <= 0:
            return single(apply("ln", as_term(self.poly(term))))
        logs = [(self.poly(a.args[0]) if a.op == "exp" else single(apply("ln", a)), k) for a, k in _primes(*found)]
        return combination(logs)

    def exp(self, p: Poly) -> Poly:
        powers = []
        for m, c in self.cancelled(p).items():
            inner = monomial_term(m)
            if inner.op == "ln" and self.knows(self.poly(inner.args[0]), ">"):
                powers.append((inner.args[0], c))
            else:
                powers.append((apply("exp", inner), c))
        return self.reduced({monomial(powers): UNIT})

    def cancelled(self, p: Poly) -> Poly:
        """p over a common denominator, if that is shorter."""
        if len(p) < 2 or not any(atom.op == "add" and k < 0 for m in p for atom, k in m):
            return p
        c, m = self.split(p)
        return min(p, self.reduced({m: c}), key=len)

    def power(self, base: Term, y: Poly) -> Poly | None:
        """None where the signs that are known allow no rewriting."""
        k = constant_value(y)
        if k is not None and k.denominator == 1:
            found = self._whole_power(base, k)
            return self.reduced({found[1]: found[0]}) if found else None
        if ((found := self.unsigned(base, ">", "<")) and found[0] > 0) or self.knows(self.poly(base), ">"):
            return self.exp(self.times(y, self.ln(base)))
        if k is None or k < 0:
            return None
        if (found := self.unsigned(base, ">=", "<=")) and found[0] >= 0:
            return self.reduced({raised(_primes(*found), k): UNIT}) if found[0] else {}
        return self.reduced({((as_term(self.poly(base)), k),): UNIT}) if self.knows(self.poly(base), ">=") else None


_REDUCIBLE = frozenset({"num", "add", "mul", "abs", "cos", "pow"})


def _bits(c: mpq) -> int:
    return int(max(c.numerator.bit_length(), c.denominator.bit_length()))


def require_short(numbers: Iterable[mpq]) -> None:
    """Each squaring doubles a number's length, and GMP ends the process when it runs out of memory."""
    for c in numbers:
        if c.numerator.bit_length() + c.denominator.bit_length() > 40 * MOST_BITS:
            raise Rejected("a number is too long to compute with")


def _primes(c: mpq, m: Monomial) -> Monomial:
    """c*m for c > 0, with c as powers of small primes and of what is left."""
    powers = list(m)
    for part, direction in ((c.numerator, 1), (c.denominator, -1)):
        for prime in PRIMES:
            part, count = remove(part, prime)
            powers.append((num(prime), direction * count))
        powers.append((num(part), direction * (part != 1)))
    return monomial(powers)
