"""Paths to infinity: values for the parameters, and for each other variable a term in N."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise
from random import Random

from gmpy2 import exp, is_nan, mpfr, mpq, rint_ceil

from checker.kernel.statement import Limit, Statement
from checker.kernel.terms import (
    BINDERS,
    FORMULAS,
    ONE,
    PI,
    SEQUENCES,
    ZERO,
    Term,
    all_of,
    apply,
    num,
    substitute,
    subterms,
    variable,
)
from checker.search.algebra import operations, size
from checker.search.points import Point
from checker.search.samples import Samples
from checker.search.sampling import Scene

FAR = (3, 4.5, 12, 30, 3000, 10**6)  # values of ln N at which a path is looked at
DRAWS = 160


class Paths:
    """Built in the scene of the main goal, where even a small variable is large."""

    def __init__(self, scene: Scene, statement: Statement, conclusion: Term) -> None:
        assert statement.limit is not None
        self.scene, self.statement, self.limit, self.conclusion = scene, statement, statement.limit, conclusion
        self.n = self.limit.variable
        self.far = Samples(scene.context.meter, len(FAR), {self.n: [rint_ceil(exp(mpfr(x))) + 1 for x in FAR]})
        if self.limit.constant is not None:
            self.far.columns[self.limit.constant] = [mpfr(1)] * len(FAR)
        self.assumed = all_of(*scene.context.assumed)

    def meeting(self) -> Iterator[Point]:
        """Those on which the hypotheses seem to hold, the plainest first."""
        return map(self._as_point, islice(filter(self._within, self._drawn(plain=True)), 4))

    def failing(self) -> Iterator[tuple[bool, Point]]:
        """Those that may refute the claim, each with whether it is seen to fail at the sizes within reach.

        A long sum is out of reach, so there the plainest path gets the benefit of the doubt.
        """
        rated: list[tuple[int, int, int, Point]] = []
        for path in self._drawn(plain=False):
            if places := self._within(path):
                reach = self._fails_up_to(path, places) or (not rated and "sum" in operations(self.conclusion))
                rated.append((-min(reach, 3), size(apply("add", *path.values())), len(rated), path))
        yield from ((evidence < 0, self._as_point(path)) for evidence, *_, path in sorted(rated))

    def _within(self, path: Point) -> list[int]:
        """The places at which the hypotheses hold. Far out, rounding may hide that they do."""
        return [place for place, truth in enumerate(self.far.truths(substitute(self.assumed, path))) if truth]

    def _fails_up_to(self, path: Point, places: list[int]) -> int:
        """The farthest place at which the conclusion can be judged, if it fails there, and otherwise 0."""
        conclusion, constant, farthest = substitute(self.conclusion, path), self.limit.constant, 0
        for part in conclusion.args if conclusion.op == "and" else [conclusion]:
            truths = self.far.truths(part)
            if constant in part.free and part.op in ("<=", ">="):  # an O fails if the K that it needs keeps growing
                margin = part.args[0] - part.args[1]
                at_zero = substitute(margin, {constant: ZERO})
                needs = self.far.of(at_zero / (at_zero - margin))
                truths = [None, *[None if is_nan(a + b) else b <= max(1.1 * a, 0) for a, b in pairwise(needs)]]
            last = max([place for place in places if truths[place] is not None], default=0)
            farthest = max(farthest, 0 if truths[last] else last)
        return farthest

    def _drawn(self, plain: bool) -> Iterator[Point]:
        seen = set()
        for draw in range(DRAWS):
            # The first draws stay with the first choice of most variables.
            path = self._path(Random(draw), min(0.9, draw / (30 if plain else 8)), plain)
            if path is not None and (key := tuple(path.values())) not in seen:
                seen.add(key)
                yield path

    def _path(self, random: Random, boldness: float, plain: bool) -> Point | None:
        scene, path = self.scene, dict[Term, Term]()
        for name in [name for name in scene.order if name.op not in SEQUENCES and name is not self.limit.constant]:
            options = self.steps if name is self.n else self._values(name, path, plain)
            if not options:
                return None
            is_bold = random.random() < (boldness / 2 if name is self.n else boldness)
            path[name] = self._simplified(random.choice(options) if is_bold else options[0])
        for name, value in reversed(scene.context.solved.items()):
            if not name.args:
                path[name] = substitute(value, path)
        for name in self.statement.variables:
            if name.op in SEQUENCES:
                index = variable("j", "int")
                path[name] = apply("lambda", index, random.choice([ONE, ZERO, 1 / (index**2 + 1)]) if boldness else ONE)
        return path

    @cached_property
    def steps(self) -> list[Term]:
        """The variable itself, and subsequences on which a periodic term stands still."""
        n, kinds = self.n, operations(all_of(self.conclusion, *self.scene.context.assumed))
        whole, steps = n if n.op == "int" else apply("ceil", n), [n]
        if kinds & {"floor", "ceil", "mod", "gcd", "whole", "if"} or num(-1) in _bases(self.conclusion):
            steps += [m * whole + r for m, r in ((2, 1), (2, 0), (6, 1), (6, 5), (12, 0))] + [whole**2]
            steps += [whole + mpq(1, 2)] if n.op == "real" else []
        if kinds & {"sin", "cos", "tan"} and n.op == "real":
            steps += [2 * PI * whole + PI * quarter / 2 for quarter in range(4)]
        return steps

    def _values(self, name: Term, path: Point, plain: bool) -> list[Term]:
        """Between the bounds that the variables before it set: at them, just inside, and running off."""
        scene, is_parameter = self.scene, name in self.limit.parameters
        (lo, lo_open), (hi, hi_open) = scene.context.range(scene.context.poly(name))
        lows = [] if isinstance(lo, float) or lo.denominator > 10**9 else [(num(lo), bool(lo_open))]
        highs = [] if isinstance(hi, float) or hi.denominator > 10**9 else [(num(hi), bool(hi_open))]
        for root, fact in scene.roots(name):
            if root.value.free | root.slope.free <= {*path, name}:
                value, slope = substitute(root.value, path), substitute(root.slope, {**path, name: ONE})
                if not (is_parameter and value.free):
                    rises = self.far.sign(slope) > 0
                    for ends in [lows, highs] if fact.relation == "=" else [lows if rises else highs]:
                        ends.append((value, fact.relation == ">"))
        low = max(lows, key=lambda end: (self._size(end[0]), end[1]), default=None)
        high = min(highs, key=lambda end: (self._size(end[0]), -end[1]), default=None)
        n = path.get(self.n, self.n)
        log = apply("ln", n)
        shares = [num(mpq(1, d)) for d in (2, 10, 1000)]
        shares += [] if is_parameter or plain else [1 / n, 1 / log, 1 / n**3, apply("exp", -n)]
        values = [end for end, is_open in filter(None, (low, high)) if not is_open]
        if low and high:
            width = high[0] - low[0]
            values += [end for share in shares for end in (low[0] + width * share, high[0] - width * share)]
        else:
            for start, way in [(low[0], 1)] if low else [(high[0], -1)] if high else [(ZERO, 1), (ZERO, -1)]:
                values += [start + way * step for step in (ONE, *shares, *[1 / share for share in shares])]
                values += [start + way * n] * (plain and not is_parameter)  # as x^x >= n asks
        if name.op == "int":
            values = [apply("floor" if high and value is high[0] else "ceil", value) for value in values]
        return values

    def _size(self, term: Term) -> mpfr:
        return next((x for x in reversed(self.far.of(term)) if not is_nan(x)), mpfr(0))

    def _simplified(self, value: Term) -> Term:
        """For the reader: constants are worked out, and no 0 is added and no 1 multiplied by."""
        if value.op in FORMULAS | BINDERS:
            return value
        if not value.free:
            return self.scene.context.canonical(value)
        args = [self._simplified(arg) for arg in value.args]
        if value.op in ("add", "mul"):
            args = [arg for arg in args if arg is not (ZERO if value.op == "add" else ONE)]
        if value.op == "div" and args[0] is ONE and args[1].op == "div" and args[1].args[0] is ONE:
            return args[1].args[1]
        return args[0] if value.op in ("add", "mul") and len(args) == 1 else Term(value.op, tuple(args), value.value)

    def _as_point(self, path: Point) -> Point:
        limit: Limit = self.limit
        if limit.small:
            path = {name: substitute(value, {self.n: 1 / self.n}) for name, value in path.items()}
            path[self.n] = self.n if path[self.n] is 1 / self.n else 1 / path[self.n]
        return {name: path[name] for name in self.statement.variables if name is not limit.constant}


def _bases(formula: Term) -> list[Term]:
    return [term.args[0] for term in subterms(formula) if term.op == "pow"]
