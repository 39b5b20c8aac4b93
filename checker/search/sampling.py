"""Draws points of a context: each variable between the bounds that the assumptions give it, ends favoured."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import gmpy2
from gmpy2 import is_nan, mpfr

from checker.kernel.context import Context
from checker.kernel.poly import Poly, as_term, constant, content, plus, scaled
from checker.kernel.terms import RELATIONS, SEQUENCES, Term, all_of, ordered
from checker.search.algebra import Root, contains, operations, roots
from checker.search.picking import INFINITY, pick, tighten
from checker.search.samples import WINDOW, Column, Samples, has_sequence
from checker.search.sequences import with_sequences

WANTED, ENOUGH = 45, 16
_UNSAMPLED = frozenset({"exists", "converges", "series", "deviation"})
LEVELS = ((3.5, 5.0), (20.0, 35.0), (2e5, 2e6))  # ranges of ln N on a path to infinity
HUGE_CONSTANT = mpfr(10) ** 12


class Fact(NamedTuple):
    """An assumption as `poly relation 0`, where the relation is >=, > or =."""

    poly: Poly
    relation: str
    term: Term
    written: Term  # the same from the assumption's own sides, which the kernel knows even if `term` normalises anew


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
                scale = (-1 if literal.op[0] == "<" else 1) / abs(content(p))
                p, written = scaled(p, scale), scale * (literal.args[0] - literal.args[1])
                relation = literal.op.replace("<", ">")
                if relation == ">" and self.context.whole(as_term(p)):
                    p, relation, written = plus(p, constant(-1)), ">=", written - 1
                if relation != ">=" or as_term(p) not in found:
                    found[as_term(p)] = Fact(p, relation, as_term(p), written)
        return list(found.values())

    def roots(self, target: Term) -> list[tuple[Root, Fact]]:
        if target not in self._roots:
            about = [fact for fact in self.facts if contains(fact.term, target)]
            self._roots[target] = [(root, fact) for fact in about for root in roots(self.context, fact.poly, target)]
        return self._roots[target]

    @cached_property
    def unknowns(self) -> list[Term]:
        return [name for name in ordered(self.variables) if name not in self.context.solved]

    @cached_property
    def order(self) -> list[Term]:
        """Each unknown comes after those that bound it, as far as can be."""
        if self.parent and self.parent.context.solved is self.context.solved:
            return self.parent.order + self._arranged([u for u in self.unknowns if u not in self.parent.order])
        return self._arranged(self.unknowns)

    def _arranged(self, unknowns: list[Term]) -> list[Term]:
        """Sequences come after the numbers that shape them, and before those that they bound."""
        sequences = [name for name in unknowns if name.op in SEQUENCES]
        numbers = self._arranged_numbers([name for name in unknowns if name.op not in SEQUENCES])
        if not sequences:
            return numbers
        shaping = {name for name in numbers if name.op == "int"}
        shaping.update(*[fact.free for fact in self.context.assumed if fact.op in ("all", "onward")])
        for name in reversed(numbers):
            for fact in self.facts if name in shaping else ():
                if name in fact.term.free and not has_sequence(fact.term):
                    shaping |= fact.term.free & set(numbers[: numbers.index(name)])
        return [x for x in numbers if x in shaping] + sequences + [x for x in numbers if x not in shaping]

    def _arranged_numbers(self, unknowns: list[Term]) -> list[Term]:
        limit = self.context.limit
        early = {limit.variable: 1, **dict.fromkeys(limit.parameters, 2)} if limit else {}
        left, facts, arranged = list(unknowns), list(self.facts), list[Term]()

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
                return inherited
        batches = [inherited] if inherited and inherited.size else []
        for attempt, order in enumerate([self.order, self._arranged(self.unknowns)] * 2):
            start = Samples(meter, WANTED * (1 if attempt == 0 and not parent else 2), {})
            if self.context.limit:
                start.places = [(1000 * (attempt + 1) + i // 3, i % 3) for i in range(start.size)]
            batches.append(self._completed(start, order, list(self.context.assumed), Random(attempt), solve=True))
            if sum(batch.size for batch in batches) >= WANTED * 2 // 3 or not self.order:
                break
        names = [*self.order, *[name for name in self.context.solved if not name.args]]
        columns = {name: [x for batch in batches for x in batch.of(name)][: WANTED + 12] for name in names}
        joined = Samples(meter, min(WANTED + 12 if names else 1, sum(batch.size for batch in batches)), columns)
        joined.places = [place for batch in batches for place in batch.places][: joined.size]
        return joined

    def _completed(
        self, samples: Samples, order: list[Term], checks: list[Term], random: Random, solve: bool = False
    ) -> Samples:
        pending = set(order)
        for unknown in order:
            pending.discard(unknown)
            if unknown.op not in SEQUENCES:
                usable = [(root, fact) for root, fact in self.roots(unknown) if pending.isdisjoint(fact.term.free)]
                samples = samples.with_column(unknown, self._column(samples, unknown, usable, random))
            elif not any(name.op in SEQUENCES for name in pending):
                sequences = [name for name in order if name.op in SEQUENCES]
                samples = with_sequences(self._with_solved(samples, solve), self.context, sequences, random)
        samples = self._with_solved(samples, solve)
        truths = samples.truths(all_of(*[check for check in checks if operations(check).isdisjoint(_UNSAMPLED)]))
        alive = zip(truths, *[samples.of(name) for name in order if name.op not in SEQUENCES], strict=True)
        return samples.select([i for i, (truth, *row) in enumerate(alive) if truth and not any(map(is_nan, row))])

    def _with_solved(self, samples: Samples, solve: bool) -> Samples:
        for name in reversed(self.context.solved) if solve else ():
            if not name.args:
                samples = samples.with_column(name, samples.of(self.context.solved[name]))
        return samples

    def _column(self, samples: Samples, unknown: Term, bounds: list[tuple[Root, Fact]], random: Random) -> Column:
        reach = self.context.range(self.context.poly(unknown))
        lows = [(mpfr(reach.lo[0]), reach.lo[1])] * samples.size
        highs = [(mpfr(reach.hi[0]), reach.hi[1])] * samples.size
        for position, (root, fact) in enumerate(bounds):
            rows: Sequence[int] = range(samples.size)
            for twin in [other for other, its_fact in bounds if its_fact is fact and other is not root][:1]:
                # x^2 >= 1 means one ray or the other, so each point takes one.
                apart = samples.of((root.value - twin.value) * root.slope)
                rows = [i for i in rows if not apart[i] > 0 or i // 4 % 2 == position % 2]
            tighten(lows, highs, samples, root, fact.relation, rows)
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
                pick(*row, whole, mild=True, at_ends=0.2, tame=True) for row in zip(lows, highs, seeds, strict=True)
            ]
        if whole and any(name.op in SEQUENCES for name in self.variables):  # it may be a length or an index
            lows = [
                low if low[0] > -INFINITY else (min(mpfr(0), high[0] - 3), 0)
                for low, high in zip(lows, highs, strict=True)
            ]
            highs = [min(high, (low[0] + WINDOW // 2, 0)) for low, high in zip(lows, highs, strict=True)]
            return [pick(*row, random, whole, mild=True, at_ends=0.1) for row in zip(lows, highs, strict=True)]
        ends = enumerate(zip(lows, highs, strict=True))
        return [
            pick(low, high, random, whole, mild=i % 4 > 1, at_ends=0.8 if i % 2 else 0.25) for i, (low, high) in ends
        ]
