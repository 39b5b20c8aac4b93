"""Decides a formula on a block: by float intervals, then ties in rationals, then point by point."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import reduce

import numpy as np

from checker.grid import floats
from checker.grid.block import Block, Index, NotRational, indices
from checker.grid.floats import Array
from checker.grid.judge import Meter, judge
from checker.kernel.interval import ends
from checker.kernel.statement import Statement
from checker.kernel.terms import RELATIONS, Term, subterms

_COMPARE = {
    "<": np.less,
    "<=": np.less_equal,
    "=": np.equal,
    "!=": np.not_equal,
    ">=": np.greater_equal,
    ">": np.greater,
}
_INCREASING = frozenset({"exp", "ln", "sqrt", "atan", "sinh", "tanh"})
PATIENCE = 50  # ties in one formula that no precision settles, before its other ties are left undecided too


class Outcome:
    """Where a formula is surely true, where it is surely false or undefined, and where its margin may be least.

    The arrays speak of the points still alive, in the formula's own shape. Margins matter only `below` a given size.
    `doubts` counts, from block to block, each formula's ties that stayed undecided.
    """

    def __init__(self, block: Block, formula: Term, doubts: dict[Term, int], below: float | None = None) -> None:
        self.block, self.doubts, self.below = block, doubts, below
        self.unknown = block.needed(formula).copy()
        self.true, self.failed = np.zeros_like(self.unknown), np.zeros_like(self.unknown)
        self.defined = np.zeros_like(self.unknown)  # where both sides of a relation are known to be
        self.tightest: list[Index] = []
        for method in self._methods(formula):
            if self.unknown.any():
                method(formula)
        self.tightest = [block.alive_at(formula, index) for index in self.tightest if below is not None]

    def _methods(self, formula: Term) -> list[Callable[[Term], None]]:
        if formula.op not in RELATIONS:
            return [self._by_floats, self._one_by_one]
        if formula.op[0] in "<>" and all(map(_is_exponential, formula.args)):  # their logarithms take fewer series
            return [self._by_logarithms, self._by_rationals, self._by_floats, self._by_rationals, self._one_by_one]
        may_underflow = any(term.op in ("exp", "pow") for term in subterms(formula))
        return [self._by_floats, *[self._by_logarithms] * may_underflow, self._by_rationals, self._one_by_one]

    def _by_floats(self, formula: Term) -> None:
        settled = self._settle(*self.block.truth(formula))
        if formula.op in RELATIONS and self.unknown.any():
            self.defined |= floats.are_defined(*map(self.block.floats, formula.args))
        if self.below is not None:
            self._note_least(self._gap(formula), settled, self.below + 1e-9)

    def _by_logarithms(self, formula: Term) -> None:
        left, right = map(self.block.logarithm, formula.args)
        holds, fails = floats.compare(formula.op, left, right)
        settled = self._settle(holds, fails)
        if self.unknown.any():
            self.defined |= floats.are_defined(left, right)
        if self.below is not None:
            sizes = np.maximum(left.hi, right.hi) + np.log(-np.expm1(-np.abs(left.hi - right.hi)))  # of the margins
            self._note_least(sizes, settled & holds, np.log(self.below) + 1e-3)
            self._note_least(-sizes, settled & fails)

    def _by_rationals(self, formula: Term) -> None:
        ties = np.nonzero(self.unknown & self.defined)
        if len(ties[0]):
            with suppress(NotRational):
                a, b = self.block.exact(_peeled(*formula.args), ties, formula.free)
                holds = _COMPARE[formula.op](a, b).astype(bool)
                self.true[ties], self.failed[ties], self.unknown[ties] = holds, ~holds, False
                if self.below is not None:
                    k = np.argmin(b - a if formula.op[0] == "<" else a - b)
                    self.tightest.append(tuple([positions[k] for positions in ties]))

    def _one_by_one(self, formula: Term) -> None:
        """With rising precision."""
        close: Array = np.zeros_like(self.unknown)
        if formula.op in RELATIONS:
            left, right = map(self.block.floats, formula.args)
            width = np.maximum(left.hi, right.hi) - np.minimum(left.lo, right.lo)
            close |= width <= 1e-10 * np.abs(left.hi) + 1e-14
        statement, meter, margins = Statement((), formula), Meter(), []
        for index in indices(self.unknown):
            if self.doubts.get(formula, 0) >= PATIENCE and close[index]:
                continue
            reading = judge(statement, self.block.point(index, formula), meter)
            self.true[index], self.failed[index] = reading.status == "true", reading.fails
            if reading.status == "undecided":
                self.doubts[formula] = self.doubts.get(formula, 0) + 1
            elif reading.links and (margin := reading.links[0].margin) is not None:
                margins.append((ends(margin)[0], index))
        self.tightest += [min(margins)[1]] if margins else []

    def _gap(self, formula: Term) -> Array:
        """About the margin, to find where it is least; the margin that is reported is computed afresh."""
        if formula.op in ("and", "or"):
            return reduce(np.fmin if formula.op == "and" else np.fmax, map(self._gap, formula.args), np.nan)
        if formula.op == "not":
            return -self._gap(formula.args[0])
        if formula.op not in RELATIONS:
            return np.nan
        left, right = map(self.block.floats, formula.args)
        gap = right.hi - left.hi
        gap = np.abs(gap) if formula.op in ("=", "!=") else gap
        return gap if formula.op[0] in "<!" else -gap

    def _settle(self, holds: Array, fails: Array) -> Array:
        """Returns the points at which that is news."""
        holds, fails = self.unknown & holds, self.unknown & fails
        self.true |= holds
        self.failed |= fails
        self.unknown ^= (settled := holds | fails)
        return settled

    def _note_least(self, sizes: Array, among: Array, below: float = np.inf) -> None:
        if among.any():
            sizes = np.where(among & ~np.isnan(sizes), sizes, np.inf)
            index = tuple(map(int, np.unravel_index(np.argmin(sizes), sizes.shape)))
            self.tightest += [index] if among[index] and sizes[index] <= below else []


def _is_exponential(term: Term) -> bool:
    if term.op in ("mul", "div"):
        return any(map(_is_exponential, term.args))
    return bool(term.free) and (term.op == "exp" or (term.op == "pow" and bool(term.args[1].free)))


def _peeled(left: Term, right: Term) -> tuple[Term, Term]:
    """Terms that compare as these do, wherever these are defined."""
    return _peeled(*left.args, *right.args) if left.op == right.op and left.op in _INCREASING else (left, right)
