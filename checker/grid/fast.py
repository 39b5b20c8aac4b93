"""Runs a large grid in blocks: one interval evaluation where that settles a block, and arrays where it does not."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile, islice, product

import numpy as np

from checker.grid.axes import Line, Spans, halves, size
from checker.grid.block import Block, first
from checker.grid.floats import Array, ends_as_floats
from checker.grid.judge import Meter, Reading, conjuncts, judge, measure
from checker.grid.numbers import Point, closed, complexity
from checker.grid.outcome import Outcome
from checker.grid.report import GridReport
from checker.kernel.evaluate import Evaluator, Undecided, Undefined
from checker.kernel.interval import ends
from checker.kernel.statement import Statement
from checker.kernel.terms import Term, apply, ordered, substitute, subterms

BLOCK = 1 << 17  # points in one array: enough to hide Python's overhead, and few enough to stay in the cache
MOST_VALUES = 1 << 23  # in the arrays of all the subterms, so that a long formula gets smaller blocks


class Sweep:
    """`completion` gives each variable that has no line as a term in those that have."""

    def __init__(self, statement: Statement, lines: Sequence[Line], completion: Point, before: GridReport) -> None:
        self.statement, self.lines, self.completion, self.report = statement, lines, completion, before.examples()
        hypotheses = conjuncts(Term("and", statement.hypotheses))
        hypotheses += [apply("whole", x) for x in completion if x.op == "int"]
        self.hypotheses = [substitute(hypothesis, completion) for hypothesis in hypotheses]
        # An undecided hypothesis spoils the grid only if no value of our own choosing is to blame.
        self.binding = {hypothesis for hypothesis in hypotheses if hypothesis.free.isdisjoint(completion)}
        self.links = [substitute(link, completion) for link in conjuncts(statement.conclusion)]
        self.block = min(BLOCK, 1 + MOST_VALUES // len([None, *subterms(*self.hypotheses, *self.links)]))
        self.doubts: dict[Term, int] = {}
        np.empty(16 * BLOCK)  # once glibc has freed one large array, it stops handing the small ones back each time
        # Margins are often least at a corner, and a block can be passed whole only once a smaller margin is known.
        for corner in islice(product(*[(0, line.size - 1) for line in lines]), 32):
            self._read({line.variable: line[k] for line, k in zip(lines, corner, strict=True)})

    def run(self, piece: Spans) -> GridReport:
        """Counts the points of this piece alone. The examples are the best of all that the sweep has met."""
        self.report, self.doubts = self.report.examples(), {}
        pending = [(piece, self.hypotheses, self.links)]
        while pending:
            spans, hypotheses, links = pending.pop()
            if (left := self._left_open(spans, hypotheses, links)) is None:
                continue
            if left == ([], []):
                self.report.points += size(spans)
            elif size(spans) <= self.block:
                with np.errstate(all="ignore"):
                    self._run_arrays(Block(self.lines, spans), *left)
            else:
                pending += [(half, *left) for half in reversed(halves(spans))]
        return self.report

    def _read(self, given: Point) -> Reading:
        """One point in full, for the report to show. Points are counted elsewhere."""
        point = {**given, **{x: closed(substitute(term, given)) for x, term in self.completion.items()}}
        reading = judge(self.statement, {x: point[x] for x in ordered(point)}, Meter())
        self.report.note(reading if reading.status != "uncertain" else reading._replace(status="outside"))
        return reading

    def _left_open(
        self, spans: Spans, hypotheses: list[Term], links: list[Term]
    ) -> tuple[list[Term], list[Term]] | None:
        """Those that one interval evaluation does not settle on the whole block. None if no point of it counts."""
        try:
            env = {line.variable: line.hull(span) for line, span in zip(self.lines, spans, strict=True)}
        except Undecided:
            return hypotheses, links
        box, unsettled = Evaluator(env, 64, 5000), []
        for hypothesis in hypotheses:
            holds = None
            with suppress(Undecided, Undefined):
                holds = box.holds(hypothesis)
            if holds is False:
                return None
            unsettled += [] if holds else [hypothesis]
        return unsettled, list(dropwhile(lambda link: self._is_slack(link, box), links))

    def _is_slack(self, link: Term, box: Evaluator) -> bool:
        """Whether the link holds throughout, with no margin below the least so far."""
        least = self.report.margin
        if least is not None and least.link.op != "=":
            with suppress(Undecided, Undefined):
                measured = measure(link, box)
                if measured.holds and measured.margin is not None:
                    return bool(ends(measured.margin)[0] >= ends(least.value)[0])
        return False

    def _run_arrays(self, block: Block, hypotheses: list[Term], links: list[Term]) -> None:
        for hypothesis in hypotheses:  # floats first, so that no tie is broken at a point that is outside anyway
            block.drop(block.truth(hypothesis)[1])
            if not block.alive.any():
                return
        uncertain = np.zeros(block.shape, bool)
        for hypothesis in hypotheses:
            outcome = Outcome(block, hypothesis, self.doubts)
            block.drop(outcome.failed if hypothesis in self.binding else ~outcome.true)
            uncertain |= ~outcome.true
        self._count_undecided(block, block.alive & uncertain)
        block.drop(uncertain)
        self.report.points += int(np.count_nonzero(block.alive))
        if self.report.witness is None and block.alive.any():
            self._read(block.point(first(block.alive)))
        undecided = np.zeros(block.shape, bool)
        for link in links:
            if not block.alive.any():
                break
            least = self.report.margin
            below = np.inf if least is None or least.link.op == "=" else ends_as_floats(least.value)[1]
            outcome = Outcome(block, link, self.doubts, below)
            for index in outcome.tightest:
                self._read(block.point(index))
            failing = block.alive & outcome.failed
            if failing.any():
                self.report.failures += int(np.count_nonzero(failing))
                self._read(min([block.point(index) for index in np.argwhere(failing)[:20].tolist()], key=complexity))
            block.drop(outcome.failed)
            undecided |= ~outcome.true
        self._count_undecided(block, block.alive & undecided)

    def _count_undecided(self, block: Block, mask: Array) -> None:
        if mask.any():
            self.report.undecided += int(np.count_nonzero(mask))
            if self.report.undecided_at is None:
                reading = self._read(block.point(first(mask)))
                self.report.undecided_at = reading.point
                self.report.undecided_why = reading.why or "the two sides are too close to tell apart"
