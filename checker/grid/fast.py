"""Runs a large grid in blocks: one interval evaluation where that settles a block, and arrays where it does not."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from math import prod

import numpy as np

from checker.grid.axes import Line
from checker.grid.block import Block, first
from checker.grid.floats import Array, ends_as_floats
from checker.grid.judge import Meter, Reading, conjuncts, judge, measure
from checker.grid.numbers import Point, closed, complexity
from checker.grid.report import GridReport
from checker.kernel.evaluate import Evaluator, Undecided, Undefined
from checker.kernel.interval import ends
from checker.kernel.statement import Statement
from checker.kernel.terms import Term, apply, ordered, substitute

BLOCK = 1 << 15  # points in one array: enough to hide Python's overhead, and few enough to stay in the cache


class Sweep:
    """`completion` gives each variable that has no line as a term in those that have."""

    def __init__(self, statement: Statement, lines: Sequence[Line], completion: Point, report: GridReport) -> None:
        self.statement, self.lines, self.completion, self.report = statement, lines, completion, report
        hypotheses = conjuncts(Term("and", statement.hypotheses))
        hypotheses += [apply("whole", x) for x in completion if x.op == "int"]
        self.hypotheses = [substitute(hypothesis, completion) for hypothesis in hypotheses]
        # An undecided hypothesis spoils the grid only if no value of our own choosing is to blame.
        self.binding = [hypothesis.free.isdisjoint(completion) for hypothesis in hypotheses]
        self.links = [substitute(link, completion) for link in conjuncts(statement.conclusion)]
        self.doubts: dict[Term, int] = {}

    def run(self) -> None:
        np.empty(64 * BLOCK)  # once glibc has freed one large array, it stops handing the small ones back each time
        # Margins are often least at a corner, and a block can be passed whole only once a smaller margin is known.
        for corner in islice(product(*[(0, line.size - 1) for line in self.lines]), 32):
            self._read({line.variable: line[k] for line, k in zip(self.lines, corner, strict=True)})
        pending = [[range(line.size) for line in self.lines]]
        while pending:
            spans = pending.pop()
            sizes = [span.stop - span.start for span in spans]
            if self._settled_whole(spans, prod(sizes)):
                continue
            if prod(sizes) <= BLOCK:
                with np.errstate(all="ignore"):
                    self._run_arrays(Block(self.lines, spans, self.doubts))
                continue
            k = sizes.index(max(sizes))
            for half in (spans[k][sizes[k] // 2 :], spans[k][: sizes[k] // 2]):
                pending.append([*spans[:k], half, *spans[k + 1 :]])

    def _read(self, given: Point) -> Reading:
        """One point in full, for the report to show. Points are counted elsewhere."""
        point = {**given, **{x: closed(substitute(term, given)) for x, term in self.completion.items()}}
        reading = judge(self.statement, {x: point[x] for x in ordered(point)}, Meter())
        self.report.note(reading if reading.status != "uncertain" else replace(reading, status="outside"))
        return reading

    def _settled_whole(self, spans: Sequence[range], size: int) -> bool:
        with suppress(Undecided, Undefined):
            box = Evaluator(
                {line.variable: line.hull(span) for line, span in zip(self.lines, spans, strict=True)}, 64, 5000
            )
            truths = []
            for hypothesis in self.hypotheses:
                truths.append(box.holds(hypothesis))
                if truths[-1] is False:
                    return True
            least = self.report.margin
            if not all(truths) or least is None or least.link.op == "=":
                return False
            for link in self.links:
                measured = measure(link, box)
                if not measured.holds or measured.margin is None or ends(measured.margin)[0] < ends(least.value)[0]:
                    return False
            self.report.points += size
            return True
        return False

    def _run_arrays(self, block: Block) -> None:
        uncertain: Array = np.False_
        for hypothesis, binding in zip(self.hypotheses, self.binding, strict=True):
            true, failed, _ = block.decide(hypothesis)
            block.alive &= ~failed if binding else true
            uncertain = uncertain | ~true
            if not block.alive.any():
                return
        self._count_undecided(block, block.alive & uncertain)
        block.alive &= ~uncertain
        self.report.points += int(np.count_nonzero(block.alive))
        if self.report.witness is None and block.alive.any():
            self._read(block.point(first(block.alive)))
        undecided = np.zeros(block.shape, bool)
        for link in self.links:
            if not block.alive.any():
                break
            least = self.report.margin
            below = np.inf if least is None or least.link.op == "=" else ends_as_floats(least.value)[1]
            true, failed, tightest = block.decide(link, True, below)
            for index in tightest:
                self._read(block.point(index))
            failing = block.alive & failed
            if failing.any():
                self.report.failures += int(np.count_nonzero(failing))
                self._read(min([block.point(index) for index in np.argwhere(failing)[:20].tolist()], key=complexity))
            block.alive &= ~failed
            undecided |= ~true
        self._count_undecided(block, block.alive & undecided)

    def _count_undecided(self, block: Block, mask: Array) -> None:
        if mask.any():
            self.report.undecided += int(np.count_nonzero(mask))
            if self.report.undecided_at is None:
                reading = self._read(block.point(first(mask)))
                self.report.undecided_at = reading.point
                self.report.undecided_why = reading.why or "the two sides are too close to tell apart"
