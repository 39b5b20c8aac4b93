"""Looks past the grid for a point that meets the hypotheses and fails. Untrusted: the kernel confirms what it finds."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, cycle, product
from random import Random

from gmpy2 import mpq

from checker.grid import menu
from checker.grid.judge import Meter, conjuncts, refutes
from checker.grid.numbers import Point
from checker.grid.ranges import Choice
from checker.grid.space import SIMPLEST, Space, Spaces
from checker.kernel.statement import Statement
from checker.kernel.terms import subterms
from checker.search.descent import Sample, Strategy, changed, descend, slack, snap, special_places, take_sample
from checker.search.shrink import simplify_point

__all__ = ["find_counterexample", "simplify_point"]

STEPS_PER_EFFORT = 8000
POOL = 400  # samples kept as places to start from


def find_counterexample(statement: Statement, effort: int) -> Point | None:
    """Ignores `statement.limit`. Work grows in step with `effort`, and more effort only continues the same search."""
    point = _Search(statement).run(effort * STEPS_PER_EFFORT)
    return None if point is None else simplify_point(statement, point)


class _Search:
    """Shares the work among strategies, always serving the one that is furthest behind its share."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.spaces = statement, Spaces(statement)
        self.meter, self.random = Meter(), Random(0)
        self.pool: list[Sample] = []
        self.ends: list[Sample] = []  # of descents, where special places are the most promising
        self.links = [k for k, link in enumerate(conjuncts(statement.conclusion)) if link.op != "="]

    def run(self, steps: int) -> Point | None:
        jagged = any(term.op in ("mod", "gcd", "whole") for term in subterms(self.statement.conclusion))
        shares = {self._survey(): 3, self._descents(): 5, self._landmarks(): 2, self._runs(): 30 if jagged else 1}
        spent = {strategy: 0 if k == 0 else 300 * share for k, (strategy, share) in enumerate(shares.items())}
        answers: dict[Strategy, Sample | None] = dict.fromkeys(shares)
        meter = self.meter
        while shares and meter.spent < steps:
            strategy, before = min(shares, key=lambda s: spent[s] / shares[s]), meter.spent
            meter.steps_each = min(max(2000, meter.spent // 10), 100_000)  # long sums must wait their turn
            try:
                space, choices = strategy.send(answers[strategy])
            except StopIteration:
                del shares[strategy]
                continue
            sample = answers[strategy] = take_sample(self.statement, space, choices, meter)
            if sample is not None and sample.reading.fails and refutes(self.statement, sample.reading.point):
                return sample.reading.point
            meter.spend(10)
            spent[strategy] += meter.spent - before
        return None

    def _survey(self) -> Strategy:
        """The grid's own choices, in all spaces side by side."""
        streams, seen = [], set()
        for turn in count():
            if turn % 8 == 0:  # a space is costly to build
                space = next((s for k, s in enumerate(self.spaces) if k == turn // 8), None)
                streams += [] if space is None else [(space, menu.choices(space.stages, seed=1))]
            proposals = [(space, choices) for space, stream in streams if (choices := next(stream, None)) is not None]
            if not proposals and turn % 8 == 0:
                return
            for space, choices in proposals:
                if (key := (space, *choices)) not in seen:
                    seen.add(key)
                    self._keep((yield space, choices))

    def _keep(self, sample: Sample | None) -> None:
        if sample is not None and sample.movable:
            if len(self.pool) < POOL:
                self.pool.append(sample)
            else:
                self.pool[self.random.randrange(POOL // 4, POOL)] = sample

    def _idle(self) -> Strategy:
        """Waits for the survey to find a point, by trying some at random."""
        for space in cycle(list(self.spaces)):
            if self.pool or not any(stage.matters and not stage.forced for stage in space.stages):
                return
            self._keep((yield space, [self.random.choice(sum(menu.menu(s)[:3], [])) for s in space.stages]))

    def _descents(self) -> Strategy:
        yield from self._idle()
        for turn, link in enumerate(cycle(self.links if self.pool else [])):
            lap = turn // len(self.links)
            relative = lap % 4 != 3
            rivals = self.random.sample(self.pool, min(len(self.pool), (40, 1, 6)[lap % 3]))
            # A point that is exactly tight is often the floor of a harmless valley, so most starts avoid those.
            start = min(
                rivals, key=lambda s: (lap % 2 == 0 and not slack(s, link, relative)[1], slack(s, link, relative))
            )
            yield start.space, start.choices
            best = yield from descend(start, link, relative, 12 if lap % 3 else 30)
            yield from snap(best)
            if lap % 3 == 0:
                self.ends.append(best)

    def _landmarks(self) -> Strategy:
        yield from self._idle()
        for turn in count() if self.pool else ():
            sample = self.ends.pop() if self.ends else self.random.choice(self.pool[: 1 + turn * turn])
            yield sample.space, sample.choices
            yield from special_places(sample, self.meter)

    def _runs(self) -> Strategy:
        """Every integer in turn from the end of its range: one variable far, and all of them together."""
        space = next(iter(self.spaces), None)
        wholes = [k for k, s in enumerate(space.stages) if s.whole and s.matters and not s.forced] if space else []
        if space is None or not wholes:
            return
        base: Sequence[Choice] = [SIMPLEST] * len(space.stages)
        shells = (c for size in count() for c in product(range(size + 1), repeat=len(wholes[:6])) if size in c)
        for n, corner in enumerate(shells):
            choices = base
            for k, offset in zip(wholes, corner, strict=False):
                choices = changed(choices, k, _nth(space, k, offset))
            sample = yield space, choices
            if (
                len(wholes) == 1
                and sample is not None
                and n
                and sample.number(wholes[0]) == sample.ranges[wholes[0]].hi
            ):
                return
            if len(wholes) > 1 and self.pool and (other := self.pool[n % min(len(self.pool), 3)]).space is space:
                k = wholes[n % len(wholes)]
                yield space, changed(other.choices, k, _nth(space, k, n // len(wholes)))


def _nth(space: Space, k: int, n: int) -> Choice:
    ops = {bound.op[0] for bound in space.stages[k].bounds}
    if ops & {"<", ">"}:
        return Choice("above" if ">" in ops else "below", mpq(n))
    return Choice("value", mpq((n + 1) // 2 if n % 2 else -n // 2))
