"""Interval evaluation on the cells of a box, with Taylor's form where a plain enclosure is too wide."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import Any

from gmpy2 import mpfr, mpq

from checker.kernel.domain import derivative, regular
from checker.kernel.evaluate import Evaluator, Undecided, Undefined, Value
from checker.kernel.interval import interval
from checker.kernel.rules.goal import Goal, gap, require, require_formulas
from checker.kernel.terms import Term, all_of, apply, fresh, ordered, substitute, subterms

PRECISION = 96
Cell = tuple[tuple[Any, Any], ...]  # for each axis its closed ends: rational, or an infinite float


def bisect(goal: Goal, region: Term, order: int, cuts: str) -> list[Goal]:
    """`cuts` lists the cells depth first: a digit halves one along that axis, and a full stop settles it."""
    box = Box(goal, region, order)
    cells = [box.whole]
    for cut in cuts:
        require(bool(cells) and cut in "." + "0123456789"[: len(box.axes)], "the cuts do not describe the box")
        if cut == ".":
            require(box.settles(cells.pop()), "the goal is not shown on a cell")
        else:
            cells.extend(reversed(box.halves(cells.pop(), int(cut))))
    require(not cells, "the cuts do not cover the box")
    return [goal.to(region)]


class Box:
    """A cell is settled if the goal is true on it or `region` is false. `order` is that of Taylor's form, or 0."""

    def __init__(self, goal: Goal, region: Term, order: int) -> None:
        require_formulas(region)
        context = goal.context
        self.formula, self.region, self.meter = goal.formula, region, context.meter
        self.axes = ordered(goal.formula.free | region.free)
        require(all(axis.op in ("real", "int") for axis in self.axes), "a box has numbers as its axes")
        require(order >= 0 and order * len(self.axes) <= 9, "the order is too high")
        reaches = [context.range(context.poly(axis)) for axis in self.axes]
        reaches = [r.integers() if axis.op == "int" else r for axis, r in zip(self.axes, reaches, strict=True)]
        self.whole: Cell = tuple((reach.lo[0], reach.hi[0]) for reach in reaches)
        self.taylor = self._taylor(order) if order else None
        self.cost = len(list(subterms(self.formula, region, region if self.taylor is None else self.taylor)))

    def _taylor(self, order: int) -> Term:
        """A formula that implies the goal: Taylor's theorem about a cell's centre, with Lagrange's remainder."""
        margin, strict = gap(self.formula)
        self.reals, self.centres, self.offsets = (self._copies(prefix) for prefix in ("x", "c", "h"))
        margin = substitute(margin, dict(zip(self.axes, self.reals, strict=True)))
        centred = dict(zip(self.reals, self.centres, strict=True))

        def expansion(function: Term, degree: int) -> Term:
            if degree == order:
                return function
            slopes = [expansion(derivative(function, x), degree + 1) for x in self.reals]
            rest = apply("add", *[h * slope for h, slope in zip(self.offsets, slopes, strict=True)])
            return substitute(function, centred) + rest / (degree + 1)

        smooth = [regular(margin, x, True) for x in self.reals]
        return all_of(*smooth, expansion(margin, 0) > 0 if strict else expansion(margin, 0) >= 0)

    def _copies(self, prefix: str) -> list[Term]:
        return [fresh(f"{prefix}{i}", "real", self.axes) for i in range(len(self.axes))]

    def halves(self, cell: Cell, axis: int) -> list[Cell]:
        low, high = cell[axis]
        require(low < high, "a point cannot be halved")
        cut = middle(low, high)
        parts = (
            [(low, mpq(cut // 1)), (mpq(cut // 1 + 1), high)]
            if self.axes[axis].op == "int"
            else [(low, cut), (cut, high)]
        )
        return [(*cell[:axis], part, *cell[axis + 1 :]) for part in parts]

    def settles(self, cell: Cell) -> bool:
        self.meter.spend(self.cost)
        return any(truth is wanted for truth, wanted in self._tests(cell))

    def _tests(self, cell: Cell) -> Iterator[tuple[bool | None, bool]]:
        spans = [span(*side) for side in cell]
        yield _truth(self.formula, self.axes, spans), True
        yield _truth(self.region, self.axes, spans), False
        if self.taylor is not None and all(low > -inf and high < inf for low, high in cell):
            centres = [(low + high) / 2 for low, high in cell]
            offsets = [span((low - high) / 2, (high - low) / 2) for low, high in cell]
            yield _truth(self.taylor, self.reals + self.centres + self.offsets, spans + centres + offsets), True


def span(low: Any, high: Any) -> Value:
    first, last = (mpfr(x) if type(x) is float else x for x in (low, high))
    return low if low == high else interval(first, last, PRECISION)


def middle(low: Any, high: Any) -> mpq:
    """A point strictly between the ends. An endless cell is cut ever farther out."""
    if low > -inf and high < inf:
        return (low + high) / 2
    return mpq(0) if low < 0 < high else 2 * low + 1 if low >= 0 else 2 * high - 1


def _truth(formula: Term, names: list[Term], values: list[Value]) -> bool | None:
    with suppress(Undefined, Undecided):
        return Evaluator(dict(zip(names, values, strict=True)), PRECISION).holds(formula)
    return None
