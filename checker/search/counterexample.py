"""Looks past the grid for a point that meets the hypotheses and fails. Untrusted: the kernel confirms what it finds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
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
    point = _search(statement, effort * STEPS_PER_EFFORT)
    return None if point is None else simplify_point(statement, point)


@dataclass
class _Worker:
    strategy: Strategy
    share: float
    clock: float  # the steps that it has had, divided by its share
    answer: Sample | None = None


def _search(statement: Statement, steps: int) -> Point | None:
    """Shares the steps among spaces and their strategies, always serving the one that is furthest behind."""
    meter, spaces = Meter(), enumerate(Spaces(statement))
    workers: list[_Worker] = []
    next_opening = 0
    while meter.spent < steps:
        if meter.spent >= next_opening or not workers:
            rank, space = next(spaces, (0, None))
            next_opening = steps if space is None else meter.spent + 800 * (rank + 1)
            if space is not None:
                now = min([worker.clock for worker in workers], default=0)
                for k, (strategy, share) in enumerate(_Hunt(statement, space, meter).strategies()):
                    workers.append(_Worker(strategy, share / (3 + rank), now + 1000 * (k > 0)))
                meter.spend(40 * len(space.stages))
            if not workers:
                break
        worker, before = min(workers, key=lambda worker: worker.clock), meter.spent
        meter.steps_each = min(max(2000, meter.spent // 10), 100_000)  # long sums must wait their turn
        try:
            space, choices = worker.strategy.send(worker.answer)
        except StopIteration:
            workers.remove(worker)
            continue
        sample = worker.answer = take_sample(statement, space, choices, meter)
        if sample is not None and sample.reading.fails and refutes(statement, sample.reading.point):
            return sample.reading.point
        meter.spend(10)
        worker.clock += (meter.spent - before) / worker.share
    return None


class _Hunt:
    """The strategies for one space, and the samples that they share."""

    def __init__(self, statement: Statement, space: Space, meter: Meter) -> None:
        self.space, self.meter, self.random = space, meter, Random(0)
        self.conclusion = statement.conclusion
        self.free = [k for k, stage in enumerate(space.stages) if stage.matters and not stage.forced]
        self.pool: list[Sample] = []
        self.lows: list[Sample] = []  # where descents ended: special places near them are the most promising

    def strategies(self) -> list[tuple[Strategy, int]]:
        if not self.free:
            return [(self._survey(), 3)]
        jagged = any(term.op in ("mod", "gcd", "whole") for term in subterms(self.conclusion))
        return [(self._survey(), 3), (self._descents(), 5), (self._landmarks(), 2), (self._runs(), 30 if jagged else 1)]

    def _survey(self) -> Strategy:
        """The grid's own choices."""
        seen = set()
        for choices in map(tuple, menu.choices(self.space.stages, seed=1)):
            if choices not in seen:
                seen.add(choices)
                self._keep((yield self.space, choices))

    def _keep(self, sample: Sample | None) -> None:
        if sample is not None and len(self.pool) < POOL:
            self.pool.append(sample)
        elif sample is not None:
            self.pool[self.random.randrange(POOL // 4, POOL)] = sample

    def _scatter(self) -> Strategy:
        """One point off the grid, and more until some point has met the hypotheses."""
        while True:
            spread = self.random.choice((1, 2, 5))
            choices = [menu.at_random(stage, self.random, spread) for stage in self.space.stages]
            self._keep((yield self.space, choices))
            if self.pool:
                return

    def _descents(self) -> Strategy:
        links = [k for k, link in enumerate(conjuncts(self.conclusion)) if link.op != "="]
        used = set()
        for turn, link in enumerate(cycle(links)):
            for _ in range(4):
                yield from self._scatter()
            lap = turn // len(links)
            relative = lap % 4 != 3
            unused = [sample for sample in self.pool if (link, sample.choices) not in used] or self.pool
            rivals = self.random.sample(unused, min(len(unused), (40, 2, 8)[lap % 3]))
            # A point that is exactly tight often lies in a harmless valley, so most starts avoid those.
            slacks = [slack(rival, link, relative) for rival in rivals]
            k = min(range(len(rivals)), key=lambda k: (lap % 5 != 4 and not slacks[k][1], slacks[k]))
            used.add((link, rivals[k].choices))
            best = yield from descend(rivals[k], link, relative, 12 if lap % 3 else 30)
            yield from snap(best)
            self.lows = [best] if lap % 3 == 0 else self.lows

    def _landmarks(self) -> Strategy:
        for turn in count():
            yield from self._scatter()
            sample = self.lows.pop() if self.lows else self.random.choice(self.pool[: 1 + turn**3])
            yield from special_places(sample, self.meter)

    def _runs(self) -> Strategy:
        """Every integer in turn from the end of its range: all variables together, and each far on its own."""
        space = self.space
        wholes = [k for k in self.free if space.stages[k].whole][:6]
        shells = (c for size in count() for c in product(range(size + 1), repeat=len(wholes)) if size in c)
        for n, corner in enumerate(shells if len(wholes) > 1 else zip(count()) if wholes else ()):
            choices: Sequence[Choice] = [SIMPLEST] * len(space.stages)
            for k, offset in zip(wholes, corner, strict=True):
                choices = changed(choices, k, _nth(space, k, offset))
            sample = yield space, choices
            k = wholes[n % len(wholes)]
            if len(wholes) == 1 and sample is not None and n and sample.number(k) == sample.ranges[k].hi:
                return
            if len(wholes) > 1 and self.pool:
                yield space, changed(self.pool[n % min(len(self.pool), 3)].choices, k, _nth(space, k, n // len(wholes)))


def _nth(space: Space, k: int, n: int) -> Choice:
    ops = {bound.op[0] for bound in space.stages[k].bounds}
    if ops & {"<", ">"}:
        return Choice("above" if ">" in ops else "below", mpq(n))
    return Choice("value", mpq((n + 1) // 2 if n % 2 else -n // 2))
