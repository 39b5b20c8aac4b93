"""The normal form of each operation: one method for each, named after it. `normal.py` states the contract."""

from __future__ import annotations

from abc import abstractmethod

from gmpy2 import mpq

from checker.kernel.certificate import Rejected
from checker.kernel.evaluate import Undecided, Undefined, enclose
from checker.kernel.normal import Algebra
from checker.kernel.poly import (
    UNIT,
    Poly,
    as_term,
    combination,
    constant,
    constant_value,
    content,
    monomial,
    monomial_term,
    plus,
    scaled,
    single,
)
from checker.kernel.ranges import Range
from checker.kernel.terms import PI, RELATIONS, Term, apply, fresh, instance, negation, num, substitute

MOST_UNROLLED = 48  # terms of a sum, factors of a product or of a factorial


class Rewrites(Algebra):
    @abstractmethod
    def range(self, p: Poly) -> Range: ...

    @abstractmethod
    def shows(self, formula: Term) -> bool: ...

    @abstractmethod
    def resolved(self, p: Poly) -> Poly:
        """The value of a lone atom that an assumed equation gives, and otherwise p."""

    @abstractmethod
    def inside(self, binder: Term) -> tuple[Rewrites, Term]:
        """The context in which a fresh index runs over the binder's range, and that index."""

    def rewritten(self, term: Term) -> Poly:
        method = getattr(self, f"_{term.op}", None)
        found: Poly | None = method(*term.args) if method else None
        if found is not None:
            return found
        if term.op == "num":
            return constant(term.value)
        if term.op in ("sum", "prod", "series", "deviation"):
            return self.binder(term)
        return self.opaque(term.op, *term.args) if term.args else single(term)

    def canonical(self, term: Term) -> Term:
        return as_term(self.cancelled(self.poly(term)))

    def opaque(self, op: str, *args: Term) -> Poly:
        atom = apply(op, *map(self.canonical, args))
        if not atom.free:
            try:
                value = enclose(atom, {}, 128)
            except (Undefined, Undecided):
                return single(atom)
            if isinstance(value, mpq):
                return constant(value)
        return single(atom)

    def _add(self, *args: Term) -> Poly:
        return combination([(self.poly(arg), 1) for arg in args])

    def _neg(self, x: Term) -> Poly:
        return scaled(self.poly(x), -1)

    def _mul(self, *args: Term) -> Poly:
        return self.product(map(self.poly, args))

    def _div(self, x: Term, y: Term) -> Poly:
        if len(self.poly(y)) < 2:
            return self.poly(x * y**-1)
        c, m = self.factored(x / y)  # cancels common factors before they are multiplied out
        return self.reduced({m: c})

    def _sqrt(self, x: Term) -> Poly:
        return self.poly(x ** mpq(1, 2))

    def _exp(self, x: Term) -> Poly:
        return self.exp(self.poly(x))

    def _ln(self, x: Term) -> Poly:
        return self.ln(x)

    def _log(self, x: Term, base: Term) -> Poly:
        return self.poly(apply("ln", x) / apply("ln", base))

    def _pow(self, x: Term, y: Term) -> Poly | None:
        base, exponent = self.poly(x), self.cancelled(self.poly(y))
        for written in (x, as_term(base)):  # more may be known of the base as a whole than of its factors
            if (found := self.power(written, exponent)) is not None:
                return found
        if not base and self.knows(exponent, ">"):
            return {}
        if not self.whole(y) or constant_value(exponent) is not None:
            return None
        if base == constant(-1):
            return self.alternating(exponent)
        if self.knows(base, "<"):
            return self.times(self.alternating(exponent), self.poly((-x) ** y))
        # x^(n + 1) and x^n must meet, so both are written with the least exponent that cannot be negative.
        least = self.range(exponent).integers().lo[0]
        shift = least if least <= MOST_UNROLLED else exponent.get((), 0) // 1
        return self.times(self.opaque("pow", x, y - shift), self.poly(x**shift)) if 0 < shift <= least else None

    def alternating(self, exponent: Poly) -> Poly:
        if not all(c.denominator == 1 and self.whole(monomial_term(m)) for m, c in exponent.items()):
            return single(num(-1) ** as_term(exponent))
        signs = monomial([(num(-1) ** monomial_term(m), 1) for m, c in exponent.items() if m and c % 2])
        return {signs: -UNIT if exponent.get((), 0) % 2 else UNIT}

    def _sinh(self, x: Term) -> Poly:
        return self.poly((apply("exp", x) - apply("exp", -x)) / 2)

    def _cosh(self, x: Term) -> Poly:
        return self.poly((apply("exp", x) + apply("exp", -x)) / 2)

    def _tanh(self, x: Term) -> Poly:
        return self.poly(1 - 2 / (apply("exp", 2 * x) + 1))

    def _tan(self, x: Term) -> Poly:
        return self.poly(apply("sin", x) / apply("cos", x))

    def _sin(self, x: Term) -> Poly:
        return self.wave(self.poly(x), 0)

    def _cos(self, x: Term) -> Poly:
        return self.wave(self.poly(x), 1)

    def wave(self, x: Poly, quarters: int) -> Poly:
        """sin(x + quarters*pi/2), with x turned to lead positively and less than a quarter turn of pi left in it."""
        turns = x.get(((PI, 1),), mpq(0))
        rest, turns, sign = plus(x, single(PI), -turns), turns + mpq(quarters, 2), 1
        if rest and content(rest) < 0:
            rest, turns, sign = scaled(rest, -1), -turns, -1
        quarters, turns = int(2 * turns // 1) % 4, turns % mpq(1, 2)
        sign = -sign if quarters > 1 else sign
        square = _SQUARED_SINES.get(mpq(1, 2) - turns if quarters % 2 else turns)
        if not rest and square is not None:
            return self.poly(sign * apply("sqrt", square))
        return scaled(single(apply("cos" if quarters % 2 else "sin", as_term(plus(rest, single(PI), turns)))), sign)

    def _atan(self, x: Term) -> Poly | None:
        p = self.poly(x)
        if p and content(p) < 0:
            return scaled(self.poly(apply("atan", -x)), -1)
        return self.poly(PI / 4) if p == constant(1) else None

    def _abs(self, x: Term) -> Poly:
        if sign := self.knows(self.poly(x), ">=", "<="):
            return scaled(self.poly(x), 1 if sign == ">=" else -1)
        c, m = self.factored(x)
        c, powers = abs(c), []
        for atom, k in m:
            sign = ">=" if k % 2 == 0 or k.denominator != 1 else self.knows(self.poly(atom), ">=", "<=")
            powers.append((atom if sign else apply("abs", atom), k))
            c = -c if sign == "<=" else c
        return self.reduced({monomial(powers): c})

    def _min(self, *args: Term) -> Poly:
        return self.extreme("min", "<=", args)

    def _max(self, *args: Term) -> Poly:
        return self.extreme("max", ">=", args)

    def extreme(self, op: str, beats: str, args: tuple[Term, ...]) -> Poly:
        kept: list[Poly] = []
        for p in map(self.poly, args):
            if not any(self.knows(plus(q, p, -1), beats) for q in kept):
                kept = [q for q in kept if not self.knows(plus(p, q, -1), beats)] + [p]
        return single(apply(op, *sorted(map(as_term, kept), key=lambda t: t.key))) if len(kept) > 1 else kept[0]

    def _floor(self, x: Term) -> Poly:
        return self.rounded("floor", x)

    def _ceil(self, x: Term) -> Poly:
        return self.rounded("ceil", x)

    def rounded(self, op: str, x: Term) -> Poly:
        p = self.cancelled(self.poly(x))
        if self.whole(x):
            return p
        whole = {m: c for m, c in p.items() if c.denominator == 1 and self.whole(monomial_term(m))}
        return plus(whole, self.opaque(op, as_term(plus(p, whole, -1))))

    def _factorial(self, x: Term) -> Poly | None:
        p = self.poly(x)
        if not x.free or not self.whole(x) or not self.knows(p, ">="):
            return None
        # (n + 1)!, n! and (n - 1)! must meet: all are written with n!, or the next that is known to be defined.
        shift = p.get((), 0) // 1
        if not self.knows(plus(p, constant(shift), -1), ">="):
            shift = self.range(p).integers().lo[0]
        if not 0 < abs(shift) <= 8 or constant_value(p) is not None:
            return None
        base = as_term(plus(p, constant(shift), -1))
        steps = [base + i for i in range(1, int(shift) + 1)] + [(base - i) ** -1 for i in range(-int(shift))]
        return self.times(self.opaque("factorial", base), self.poly(apply("mul", *steps)))

    def _binomial(self, n: Term, k: Term) -> Poly | None:
        if not (self.whole(n) and self.whole(k) and self.shows(n >= 0) and self.shows(k >= 0)):
            return None
        size = constant_value(self.poly(k))
        if size is not None and size <= 8:
            return self.poly(apply("mul", *[(n - i) / (i + 1) for i in range(int(size))]))
        if self.shows(k <= n):
            return self.poly(apply("factorial", n) / (apply("factorial", k) * apply("factorial", n - k)))
        return {} if self.shows(k > n) else None

    def _if(self, condition: Term, then: Term, otherwise: Term) -> Poly:
        if self.shows(condition):
            return self.poly(then)
        if self.shows(negation(condition)):
            return self.poly(otherwise)
        if condition.op in RELATIONS:
            condition = apply(condition.op, self.canonical(condition.args[0] - condition.args[1]), 0)
        return single(apply("if", condition, self.canonical(then), self.canonical(otherwise)))

    def _at(self, sequence: Term, index: Term, *_: Term) -> Poly | None:
        if sequence.op not in ("real[]", "int[]"):
            raise Rejected("only a sequence variable has entries in a proof")
        index = self.canonical(index)
        return single(apply("at", sequence, index, index, index))

    def binder(self, term: Term) -> Poly:
        """Short sums are written out; others are split by linearity, and what does not vary comes out in front."""
        first = self.canonical(apply("ceil", term.args[1]))
        outer = [first, *map(self.canonical, term.args[2:-1])]
        if term.op != "series":
            outer[1] = self.canonical(apply("floor", outer[1]))
            count = self.canonical(apply("max", 0, outer[1] - first + 1))
            length = constant_value(self.poly(count))
            if term.op != "deviation" and length is not None and length <= MOST_UNROLLED:
                entries = [instance(term, first + i) for i in range(int(length))]
                return self.poly(apply("add" if term.op == "sum" else "mul", *entries))
        inner, index = self.inside(apply(term.op, term.args[0], *outer, term.args[-1]))

        def bound(op: str, body: Term) -> Term:
            name = fresh("j", "int", body.free - {index})
            return apply(op, name, *outer, substitute(body, {index: name}))

        body = instance(term, index)
        if term.op == "prod" and index not in (factor := inner.canonical(body)).free:
            return self.poly(factor**count)
        if term.op == "prod" and inner.shows(body > 0):
            return self.poly(apply("exp", bound("sum", apply("ln", body))))
        if term.op != "sum":
            return single(bound(term.op, inner.canonical(body)))
        parts = []
        for m, c in inner.poly(body).items():
            varying = tuple(power for power in m if index in power[0].free)
            # Normalised again out here, where the range may be empty and less is known.
            fixed = self.poly(monomial_term(tuple(power for power in m if power not in varying)))
            total = self.resolved(single(bound("sum", monomial_term(varying)))) if varying else self.poly(count)
            parts.append((self.times(fixed, total), c))
        return combination(parts)


_SQUARED_SINES = {mpq(k, 12): mpq(j, 4) for j, k in enumerate((0, 2, 3, 4, 6))}  # of these multiples of pi
