"""Orders of growth. A level is N, ln N, ln ln N, ...; an order is a product of powers of levels and of exponentials
that run off to infinity. Its coefficient may hold parameters and bounded variables."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from gmpy2 import mpq

from checker.kernel.context import Context
from checker.kernel.poly import Monomial, Poly, as_term, combination, monomial_term, product, raised, single
from checker.kernel.terms import ZERO, Term, apply, num
from checker.search.algebra import by_dependence
from checker.search.plans import BOUNDS, Plan, combine, split
from checker.search.samples import Samples
from checker.search.tactics.anchors import shortened


class Unclear(Exception):
    """No one term is seen to lead. `coefficient` is that whose sign is wanting, if that is why."""

    def __init__(self, coefficient: Term = ZERO) -> None:
        self.coefficient = coefficient


class Floor(NamedTuple):
    """A term in the parameters that a coefficient is never below, and the proof that `coefficient - value >= 0`."""

    value: Term
    proof: Plan


class Scale:
    def __init__(self, context: Context, samples: Samples) -> None:
        assert context.limit is not None
        self.n, self.constant = context.limit.variable, context.limit.constant
        self.parameters, self.samples = frozenset(context.limit.parameters), samples

    def level(self, atom: Term) -> int | None:
        if atom.op != "ln":
            return 0 if atom is self.n else None
        below = self.level(atom.args[0])
        return None if below is None else below + 1

    def groups(self, p: Poly) -> dict[Monomial, Poly]:
        """The coefficient of each order."""
        return by_dependence(p, self.n)

    def floor(self, context: Context, coefficient: Poly) -> Floor:
        inner: dict[Monomial, Poly] = {}
        for m, c in coefficient.items():
            varying = tuple(power for power in m if not power[0].free <= self.parameters)
            inner.setdefault(varying, {})[tuple(power for power in m if power not in varying)] = c
        values, parts, signs = [as_term(inner.pop((), {}))], [], []
        for m, p in inner.items():
            x, weight, (low, high) = monomial_term(m), as_term(p), context.range({m: mpq(1)})
            sign = context.knows(p, ">=", "<=")
            size = apply("abs", weight)
            halves = {">=": (weight, None), "<=": (None, -weight), None: ((size + weight) / 2, (size - weight) / 2)}
            for half, (end, _), side in zip(halves[sign], (low, high), (1, -1), strict=True):
                if half is not None:
                    if isinstance(end, float):
                        raise Unclear
                    values.append(side * half * shortened(end, side))
                    parts.append(half * (side * (x - shortened(end, side))))
                    signs += [] if sign else [(half >= 0, split(weight >= 0, BOUNDS, BOUNDS))]
        return Floor(context.canonical(apply("add", *values)), combine(apply("add", *parts), *signs))

    def best_floor(self, context: Context, coefficient: Poly) -> Floor:
        least = context.range(coefficient).lo[0]
        if least > 0 and not as_term(coefficient).free <= self.parameters:
            return Floor(num(shortened(least, 1)), BOUNDS)
        return self.floor(context, coefficient)

    def signs(self, context: Context, value: Term) -> set[int]:
        """Those that a term in the parameters may have: a guess, where the context does not know."""
        known = context.knows(context.poly(value), "=", ">", "<", ">=", "<=")
        certain = {"=": {0}, ">": {1}, "<": {-1}, ">=": {0, 1}, "<=": {-1, 0}, None: {-1, 0, 1}}[known]
        return certain if known else self.samples.signs(value) or certain

    def sign(self, context: Context, coefficient: Poly) -> int:
        """Of a coefficient that stays clear of 0 whatever the bounded variables are."""
        for side in (1, -1):
            with suppress(Unclear):
                floor = self.best_floor(context, {m: side * c for m, c in coefficient.items()})
                if self.signs(context, floor.value) == {1}:
                    return side
        raise Unclear(as_term(coefficient))

    def logarithm(self, context: Context, order: Monomial) -> Poly:
        logs = [(context.poly(atom.args[0]) if atom.op == "exp" else single(apply("ln", atom)), k) for atom, k in order]
        return combination(logs)

    def trend(self, context: Context, order: Monomial) -> int:
        """1 if the order tends to infinity, -1 if it tends to 0, and 0 if it is 1."""
        if all(atom.op != "exp" for atom, _ in order):
            powers = sorted((self.level(atom) or 0, k) for atom, k in order)
            return 0 if not powers else 1 if powers[0][1] > 0 else -1
        return self.sign(context, self.lead(context, self.logarithm(context, order))[1])

    def outgrows(self, context: Context, order: Monomial, other: Monomial) -> bool:
        return self.trend(context, product(order, raised(other, -1))) > 0

    def lead(self, context: Context, p: Poly) -> tuple[Monomial, Poly]:
        """The greatest order and its coefficient. Lesser orders need not be comparable with each other."""
        groups = self.groups(p)
        if not groups:
            raise Unclear
        best = next(iter(groups))
        for order in [*groups, *groups]:
            with suppress(Unclear):
                best = order if self.outgrows(context, order, best) else best
        if not all(order == best or self.outgrows(context, best, order) for order in groups):
            raise Unclear
        return best, groups[best]
