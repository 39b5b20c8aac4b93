"""Solves a relation for one variable. Only the choice of points rests on this: every point is judged afresh."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gmpy2 import mpq

from checker.kernel.evaluate import Evaluator, Undecided, Undefined, Value
from checker.kernel.interval import INFINITY, ends, interval, signs
from checker.kernel.terms import BINDERS, ONE, PI, RELATIONS, ZERO, Term, apply, equal, num, subterms

MIRROR = {"<": ">", "<=": ">=", "=": "=", "!=": "!=", ">=": "<=", ">": "<"}


class Bound(NamedTuple):
    """`variable op term`, mirrored where `flip` is negative. The op `?` marks a place where the relation may turn."""

    op: str
    term: Term
    flip: Term | None = None


def plus(a: Term, b: Term) -> Term:
    if a.op == b.op == "num":
        return num(a.value + b.value)
    return b if a is ZERO else a if b is ZERO else a + b


def times(a: Term, b: Term) -> Term:
    if a.op == b.op == "num":
        return num(a.value * b.value)
    return ZERO if a is ZERO or b is ZERO else b if a is ONE else a if b is ONE else a * b


def minus(a: Term) -> Term:
    return num(-a.value) if a.op == "num" else a.args[0] if a.op == "neg" else -a


def over(a: Term, b: Term) -> Term:
    if b.op == "num" and b.value and (a.op == "num" or abs(b.value) == 1):
        return minus(a) if b.value == -1 else times(a, num(1 / b.value))
    return ZERO if a is ZERO else a / b


def affine(term: Term, x: Term, done: dict[Term, tuple[Term, Term, Term]]) -> tuple[Term, Term, Term]:
    """(a, u, b) such that the term is a*u + b, with a and b free of x. At worst u is the term itself."""
    if x not in term.free:
        return ZERO, x, term
    if term not in done:
        done[term] = ONE, term, ZERO
        holding = [arg for arg in term.args if x in arg.free]
        if term.op == "neg":
            a, u, b = affine(holding[0], x, done)
            done[term] = minus(a), u, minus(b)
        elif term.op == "add" and len({affine(arg, x, done)[1] for arg in holding}) == 1:
            a = b = ZERO
            for arg in term.args:
                slope, _, rest = affine(arg, x, done)
                a, b = plus(a, slope), plus(b, rest)
            done[term] = a, affine(holding[0], x, done)[1], b
        elif term.op == "mul" and len(holding) == 1:
            a, u, b = affine(holding[0], x, done)
            for factor in term.args:
                if x not in factor.free:
                    a, b = times(a, factor), times(b, factor)
            done[term] = a, u, b
        elif term.op == "div" and x not in term.args[1].free:
            a, u, b = affine(holding[0], x, done)
            done[term] = over(a, term.args[1]), u, over(b, term.args[1])
    return done[term]


class Solver:
    """Knows the signs that follow at once from bounds on single variables."""

    def __init__(self, relations: Sequence[Term], variables: Sequence[Term]) -> None:
        box: dict[Term, Value] = {x: interval(-INFINITY, INFINITY, 64) for x in variables}
        facts = [
            (x, op, other)
            for relation in relations
            if relation.op in RELATIONS
            for x, op, other in ((relation.args[0], relation.op, relation.args[1]), _mirrored(relation))
            if x in box and op != "!="
        ]
        for turn in range(3):
            for x, op, other in facts:
                if bool(other.free) == bool(turn):
                    with suppress(Undecided, Undefined, ValueError):
                        box[x] = _narrowed(box[x], op, Evaluator(box, 64, 500).value(other))
        self.box = Evaluator(box, 64, 20_000)
        self.needs: dict[tuple[Term, Term], list[Term]] = {}  # of the other variables, for any solution to exist
        self.solved: dict[tuple[Term, Term], list[Bound]] = {}

    def sign(self, term: Term) -> int:
        """1 if the term is never negative, -1 if it is never positive, and 0 if that is not plain."""
        try:
            negative, _, positive = signs(self.box.value(term))
        except (Undecided, Undefined):
            return 0
        return positive - negative

    def _is_undefined(self, term: Term) -> bool:
        try:
            self.box.value(term)
        except (Undecided, Undefined) as error:
            return isinstance(error, Undefined) or any(
                part.op in ("ln", "log") and part.args[0] is ZERO for part in subterms(term)
            )
        return False

    def is_plain(self, relation: Term) -> bool:
        """Whether it follows from the bounds on single variables."""
        with suppress(Undecided, Undefined):
            return bool(self.box.holds(relation))
        return False

    def bounds(self, relation: Term, x: Term) -> list[Bound]:
        if (relation, x) not in self.solved:
            found = (
                self._solve(x, relation.args[0], relation.op, relation.args[1], 12) if relation.op in RELATIONS else ()
            )
            bounds = [bound for bound in found if not self._is_undefined(bound.term)]
            self.needs[relation, x] = [bound.term for bound in bounds if bound.op == "needs"]
            self.solved[relation, x] = [bound for bound in bounds if bound.op != "needs"]
        return self.solved[relation, x]

    def settles(self, relation: Term, x: Term) -> bool:
        """Whether the bounds on x say all that the relation says."""
        bounds = self.bounds(relation, x)
        return bool(bounds) and all(bound.op not in ("?", "!=") for bound in bounds)

    def _solve(self, x: Term, left: Term, op: str, right: Term, depth: int) -> Iterator[Bound]:
        if x not in left.free:
            left, op, right = right, MIRROR.get(op, op), left
        if x not in left.free or not depth:
            return
        if x in right.free:
            left, right = left - right, ZERO
        a, u, b = affine(left, x, {})
        if a is ZERO:
            return
        target, sign = over(plus(right, minus(b)), a), self.sign(a)
        op = MIRROR.get(op, op) if sign < 0 else op
        if u is x:
            yield Bound(op, target, None if sign else a)
        else:
            if (op == "=" or (sign and op[0] == "<")) and self.sign(u) > 0:
                yield Bound("needs", target >= 0)
            for parts in self._undo(x, u, op if sign or op in ("=", "!=") else "?", target):
                yield from self._solve(x, *parts, depth - 1)

    def _undo(self, x: Term, u: Term, op: str, t: Term) -> Iterator[tuple[Term, str, Term]]:
        """Relations between smaller terms that together say `u op t`."""

        def turned(by: Term) -> str:
            sign = self.sign(by)
            return op if sign > 0 or op in ("=", "!=", "?") else MIRROR[op] if sign else "?"

        inner = u.args[0] if u.args else u
        alone = not any(x in arg.free for arg in u.args[1:])
        if u.op in _INVERSES:
            yield inner, op, _INVERSES[u.op](t)
        elif u.op == "div":
            yield inner, turned(u.args[1]), times(t, u.args[1])
        elif u.op == "log" and alone:
            yield inner, turned(u.args[1] - 1), u.args[1] ** t
        elif u.op == "pow" and x not in inner.free:
            yield u.args[1], turned(inner - 1), apply("log", t, inner)
        elif u.op == "pow" and alone:
            y = u.args[1]
            root = apply("sqrt", t) if y is num(2) else t ** over(ONE, y)
            if self.sign(inner) > 0 or y.op != "num" or y.value.denominator > 1:
                # No power of a positive number is negative, so a negative t must give no bound.
                yield inner, turned(y), root if self.sign(t) > 0 else apply("sqrt", t) ** over(num(2), y)
            elif y.value % 2 == 0:
                yield apply("abs", inner), turned(y), root
            else:
                yield inner, op if y.value > 0 else "?", apply("if", t >= 0, root, -((-t) ** over(ONE, y)))
        elif u.op == "abs" and self.sign(inner):
            yield inner if self.sign(inner) > 0 else -inner, op, t
        elif u.op == "abs":
            yield inner, op if op[0] in "<=" else "?", t
            yield inner, MIRROR[op] if op[0] == "<" else "?", minus(t)
        elif u.op in ("min", "max"):
            for arg in u.args:
                yield arg, op if op[0] == ("<" if u.op == "max" else ">") else "?", t
        elif u.op in ("floor", "ceil"):
            yield from _unrounded(u, op, t)


_INVERSES: dict[str, Callable[[Term], Term]] = {
    "exp": lambda t: apply("ln", t),
    "ln": lambda t: apply("exp", t),
    "sqrt": lambda t: t * apply("abs", t),
    "atan": lambda t: apply("tan", t),
    "tanh": lambda t: apply("ln", (1 + t) / (1 - t)) / 2,
    "sinh": lambda t: apply("ln", t + apply("sqrt", t**2 + 1)),
}


def _unrounded(u: Term, op: str, t: Term) -> Iterator[tuple[Term, str, Term]]:
    inner, down = u.args[0], u.op == "floor"
    if op in ("<", "<=", "="):
        most = apply("ceil", t) - 1 if op == "<" else apply("floor", t)
        yield (inner, "<", most + 1) if down else (inner, "<=", most)
    if op in (">", ">=", "="):
        least = apply("floor", t) + 1 if op == ">" else apply("ceil", t)
        yield (inner, ">=", least) if down else (inner, ">", least - 1)


def _mirrored(relation: Term) -> tuple[Term, str, Term]:
    return relation.args[1], MIRROR[relation.op], relation.args[0]


def _narrowed(x: Value, op: str, limit: Value) -> Value:
    (lo, hi), (least, most) = ends(x), ends(limit)
    lo, hi = lo if op[0] == "<" else max(lo, least), hi if op[0] == ">" else min(hi, most)
    off_zero = (op[0] == ">" and least == 0 or op[0] == "<" and most == 0) and (len(op) == 1 or not signs(limit)[1])
    return interval(lo, hi, 64, nonzero=lo < hi and (off_zero or not signs(x)[1]))


def outside_binders(*roots: Term) -> list[Term]:
    """The subterms that hold a variable, none of them bound."""
    found: dict[Term, None] = {}
    stack = list(reversed(roots))
    while stack:
        term = stack.pop()
        if term.free and term not in found:
            found[term] = None
            stack.extend(reversed(term.args[1:-1] if term.op in BINDERS else term.args))
    return list(found)


def turning_points(*formulas: Term) -> list[Term]:
    """Equations that hold where a formula has a pole, a kink or the edge of its domain, or where a link is tight."""
    found = []
    for term in outside_binders(*formulas):
        if term.op in ("div", "mod"):
            found += [equal(factor, 0) for factor in _factors(term.args[1])]
        elif term.op in ("ln", "log", "sqrt", "abs", "pow"):
            found += [equal(factor, 0) for factor in _factors(term.args[0])]
            found += [equal(term.args[-1], 1)] if term.op in ("ln", "log") else []
        elif term.op in ("tan", "sin", "cos"):
            found += [equal(term.args[0], PI * mpq(k, 2)) for k in (1, 2, -1, 3)]
        elif term.op in RELATIONS or term.op in ("min", "max", "binomial") and len(term.args) > 1:
            found.append(equal(*term.args[:2]))
    return [equation for equation in dict.fromkeys(found) if equation.free]


def _factors(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _factors(arg)] if term.op in ("mul", "neg") else [term]
