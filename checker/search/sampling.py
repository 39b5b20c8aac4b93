"""Draws points of a context: each variable between the bounds that the assumptions give it, ends favoured."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import gmpy2
from gmpy2 import is_nan, mpfr

from checker.kernel.context import Context
from checker.kernel.poly import Poly, as_term, constant, content, plus, scaled
from checker.kernel.terms import RELATIONS, SEQUENCES, Term, all_of, ordered
from checker.search.algebra import Root, contains, operations, outer_subterms, roots
from checker.search.samples import NAN, Column, Samples, has_sequence

WANTED, ENOUGH = 45, 16
INFINITY = mpfr("inf")
LEVELS = ((3.5, 5.0), (20.0, 35.0), (2e5, 2e6))  # ranges of ln N on a path to infinity
HUGE_CONSTANT = mpfr(10) ** 12


class Fact(NamedTuple):
    """An assumption as `poly relation 0`, where the relation is >=, > or =."""

    poly: Poly
    relation: str
    term: Term


class Scene:
    """A context as the search sees it: its facts, an order of its variables, and sample points."""

    def __init__(self, context: Context, parent: Scene | None, variables: frozenset[Term]) -> None:
        self.context, self.parent = context, parent
        self.variables = variables | context.variables
        self._roots: dict[Term, list[tuple[Root, Fact]]] = {}

    @cached_property
    def facts(self) -> list[Fact]:
        found: dict[Term, Fact] = {}
        for literal in self.context.assumed:
            if literal.op in RELATIONS and literal.op != "!=" and any(p := self.context.difference(literal)):
                p = scaled(p, (-1 if literal.op[0] == "<" else 1) / abs(content(p)))
                relation = literal.op.replace("<", ">")
                if relation == ">" and self.context.whole(as_term(p)):
                    p, relation = plus(p, constant(-1)), ">="
                if relation != ">=" or as_term(p) not in found:
                    found[as_term(p)] = Fact(p, relation, as_term(p))
        return list(found.values())

    def roots(self, target: Term) -> list[tuple[Root, Fact]]:
        if target not in self._roots:
            about = [fact for fact in self.facts if contains(fact.term, target)]
            self._roots[target] = [(root, fact) for fact in about for root in roots(self.context, fact.poly, target)]
        return self._roots[target]

    @cached_property
    def unknowns(self) -> list[Term]:
        """What gets a value: number variables, and the entries and sums of sequences that facts speak of."""
        entries = [term for fact in self.facts if has_sequence(fact.term) for term in _sequence_atoms(fact.term)]
        names = [name for name in ordered(self.variables) if name.op not in SEQUENCES]
        return [unknown for unknown in dict.fromkeys(names + entries) if unknown not in self.context.solved]

    @cached_property
    def order(self) -> list[Term]:
        """Each unknown comes after those that bound it, as far as can be."""
        if self.parent and self.parent.context.solved is self.context.solved:
            return self.parent.order + self._arranged([u for u in self.unknowns if u not in self.parent.order])
        return self._arranged(self.unknowns)

    def _arranged(self, unknowns: list[Term]) -> list[Term]:
        limit = self.context.limit
        early = {limit.variable: 1, **dict.fromkeys(limit.parameters, 2)} if limit else {}
        left, facts, arranged = list(unknowns), list(self.facts), []

        def burden(unknown: Term) -> tuple[Any, ...]:
            about = [fact for fact in facts if contains(fact.term, unknown)]
            solved = [fact for _, fact in self.roots(unknown)]
            tied = [fact for fact in about if len(fact.term.free) > 1]
            unsolved = sum(fact not in solved for fact in tied)
            # The unknown that fewest facts hold by itself is the one that the others were meant to bound.
            return early.get(unknown, 0), unsolved, not tied, unknown.op == "int", len(about) - len(tied), len(tied)

        while left:
            last = min(reversed(left), key=burden) if len(left) > 1 else left[0]
            left.remove(last)
            arranged.insert(0, last)
            facts = [fact for fact in facts if not contains(fact.term, last)]
        return arranged

    def rank(self, term: Term) -> int:
        """How late the latest unknown of a term comes."""
        return max([i for i, unknown in enumerate(self.order) if contains(term, unknown)], default=-1)

    @cached_property
    def samples(self) -> Samples:
        parent, meter = self.parent, self.context.meter
        inherited = None
        if parent and parent.samples.size:
            new = [unknown for unknown in self.order if unknown not in parent.order]
            checks = [literal for literal in self.context.assumed if literal not in parent.context.assumed]
            inherited = self._completed(parent.samples, new, checks, Random(len(self.order)))
            if inherited.size >= min(ENOUGH, parent.samples.size) or (new and inherited.size > 5):
                return self._with_opaque(inherited)
        batches = [inherited] if inherited and inherited.size else []
        for attempt, order in enumerate([self.order, self._arranged(self.unknowns)] * 2):
            start = Samples(meter, WANTED * (1 if attempt == 0 and not parent else 2), {})
            if self.context.limit:
                start.places = [(1000 * (attempt + 1) + i // 3, i % 3) for i in range(start.size)]
            batches.append(self._completed(start, order, list(self.context.assumed), Random(attempt), solve=True))
            if sum(batch.size for batch in batches) >= WANTED * 2 // 3 or not self.order:
                break
        names = [*self.order, *self.context.solved]
        columns = {name: [x for batch in batches for x in batch.of(name)][: WANTED + 12] for name in names}
        joined = Samples(meter, min(WANTED + 12 if names else 1, sum(batch.size for batch in batches)), columns)
        joined.places = [place for batch in batches for place in batch.places][: joined.size]
        return self._with_opaque(joined)

    def _with_opaque(self, samples: Samples) -> Samples:
        """Lets the points give a value to an entry or a sum of a sequence, as a variable of which little is known."""
        if not any(name.op in SEQUENCES for name in self.variables):
            return samples
        wrapped = samples.select(range(samples.size))

        def column(term: Term) -> Column:
            normal = as_term(self.context.poly(term))
            if normal is not term:
                return wrapped.of(normal) if not contains(normal, term) else [NAN] * samples.size
            if term in self.order or (self.parent and term.free <= self.parent.variables and samples.source):
                return samples.of(term)
            return self._column(wrapped, term, [], Random(term.key))

        wrapped.opaque = column
        return wrapped

    def _completed(
        self, samples: Samples, order: list[Term], checks: list[Term], random: Random, solve: bool = False
    ) -> Samples:
        pending = set(order)
        for unknown in order:
            pending.discard(unknown)
            usable = [(r, f) for r, f in self.roots(unknown) if not any(contains(f.term, later) for later in pending)]
            samples = samples.with_column(unknown, self._column(samples, unknown, usable, random))
        for name in reversed(self.context.solved) if solve else ():
            if not name.args:
                samples = samples.with_column(name, samples.of(self.context.solved[name]))
        normal = [as_term(self.context.difference(c)) if has_sequence(c) and c.op in RELATIONS else c for c in checks]
        tests = [n if n is c else Term(c.op, (n, as_term({}))) for c, n in zip(checks, normal, strict=True)]
        truths = samples.truths(all_of(*[test for test in tests if not _unsampled(test)]))
        alive = zip(truths, *[samples.of(unknown) for unknown in order], strict=True)
        return samples.select([i for i, (truth, *row) in enumerate(alive) if truth and not any(map(is_nan, row))])

    def _column(self, samples: Samples, unknown: Term, bounds: list[tuple[Root, Fact]], random: Random) -> Column:
        reach = self.context.range(self.context.poly(unknown))
        lows = [(mpfr(reach.lo[0]), reach.lo[1])] * samples.size
        highs = [(mpfr(reach.hi[0]), reach.hi[1])] * samples.size
        for root, fact in bounds:
            is_open = int(fact.relation == ">")
            for i, (x, slope) in enumerate(zip(samples.of(root.value), samples.of(root.slope), strict=True)):
                if not is_nan(x) and (slope > 0 or fact.relation == "="):
                    lows[i] = max(lows[i], (x, is_open))
                if not is_nan(x) and (slope < 0 or fact.relation == "="):
                    highs[i] = min(highs[i], (x, -is_open))
        self.context.meter.spend(samples.size)
        whole = self.context.whole(unknown)
        limit = self.context.limit
        if limit and samples.places and unknown is limit.variable:
            far = [gmpy2.exp(Random(path).uniform(*LEVELS[level])) for path, level in samples.places]
            far = [max(x, low[0] * 2) for x, low in zip(far, lows, strict=True)]
            return [gmpy2.rint_ceil(x) for x in far] if whole else far
        if limit and unknown is limit.constant:
            return [max(HUGE_CONSTANT, 2 * low[0]) for low in lows]
        if limit and samples.places and unknown in limit.parameters:  # one value along each path
            seeds = [Random(path * 31 + unknown.key % 997) for path, _ in samples.places]
            return [
                _pick(*row, whole, mild=True, at_ends=0.2, tame=True) for row in zip(lows, highs, seeds, strict=True)
            ]
        rows = enumerate(zip(lows, highs, strict=True))
        return [
            _pick(low, high, random, whole, mild=i % 4 > 1, at_ends=0.8 if i % 2 else 0.25) for i, (low, high) in rows
        ]


def _unsampled(formula: Term) -> bool:
    return not operations(formula).isdisjoint({"all", "onward", "exists", "converges", "series", "deviation"}) or (
        formula.op not in RELATIONS and has_sequence(formula)
    )


def _sequence_atoms(term: Term) -> Iterable[Term]:
    return [t for t in outer_subterms(term) if t.op in ("at", "sum", "prod", "deviation", "series") and has_sequence(t)]


def _pick(
    low: tuple[Any, int],
    high: tuple[Any, int],
    random: Random,
    whole: bool,
    mild: bool,
    at_ends: float,
    tame: bool = False,
) -> Any:
    (a, a_open), (b, b_open) = low, high
    if whole:
        a, b = (
            gmpy2.rint_floor(a) + 1 if a_open else gmpy2.rint_ceil(a),
            gmpy2.rint_ceil(b) - 1 if b_open else gmpy2.rint_floor(b),
        )
        a_open = b_open = 0
    if not a < b:
        return a if a <= b * (1 + 1e-15 * gmpy2.sign(b)) and not (a_open or b_open) else NAN
    if a == -INFINITY and b == INFINITY:
        a, b, a_open, b_open = (mpfr(0), b, 0, 1) if random.random() < 0.55 else (a, mpfr(0), 1, 0)
    style = random.random()
    if a < 0 < b and style > 0.9:
        return mpfr(0)
    if a == -INFINITY or (b < INFINITY and random.random() < 0.5):
        start, is_open, direction = b, b_open, -1
    else:
        start, is_open, direction = a, a_open, 1
    width = b - a
    if random.random() < at_ends * (0.6 if width == INFINITY else 1) and not (is_open and tame):
        step = min(width, max(abs(start), 1)) * 10 ** -random.uniform(2, 7) if is_open else 0
    elif width < INFINITY:
        step = width * (random.uniform(0.1, 0.9) if mild else random.random() ** (4 if style < 0.6 else 1))
        if width > 100 and style < 0.75:
            step = width ** random.random() / 2
    else:
        power = (
            random.uniform(-0.5, 0.8) if mild else random.uniform(-1.5, 1.2) if style < 0.5 else random.uniform(1, 6)
        )
        step = 10 ** mpfr(abs(power) if whole else power) * (abs(start) if abs(start) > 100 and style < 0.6 else 1)
    x = start + direction * step
    return min(max(gmpy2.rint(x), a), b) if whole else x
