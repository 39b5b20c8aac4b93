"""Bisection of a box, and cutting off the ends where bisection cannot finish."""

from __future__ import annotations

from math import inf

from gmpy2 import mpq

from checker.kernel.certificate import Rejected
from checker.kernel.normal import OutOfWork
from checker.kernel.rules.boxes import Box, Cell
from checker.kernel.terms import RELATIONS, Term, all_of, num
from checker.search.algebra import ROUGH, is_bounded, operations
from checker.search.plans import BOUNDS, Move, Moves, Node, Plan, split
from checker.search.samples import has_sequence

NARROWEST = 26  # halvings of one cell along each axis, beyond which the goal is taken to be tight there


def _region(node: Node) -> Term:
    """The assumptions about the goal's variables alone that a box cannot express."""
    free = node.formula.free
    kept = [f for f in node.context.assumed if f.op in RELATIONS | {"or"} and f.free and f.free <= free]
    return all_of(
        *[
            f
            for f in kept
            if len(f.free) > 1 or not operations(f) <= RELATIONS | {"num", "real", "int", "div", "neg"} or f.op == "!="
        ]
    )


def _cuts(box: Box, most: int) -> tuple[str | None, Cell]:
    """The cuts that settle the box, or else a cell at which that fails."""
    cuts, stack = list[str](), [(box.whole, (0,) * len(box.axes))]
    for _ in range(most):
        if not stack:
            return "".join(cuts), box.whole
        cell, depths = stack.pop()
        if box.settles(cell):
            cuts.append(".")
            continue
        open_axes = [axis for axis, (low, high) in enumerate(cell) if low < high]
        axis = min(open_axes, key=depths.__getitem__, default=None)
        if axis is None or depths[axis] >= NARROWEST:
            break
        cuts.append(str(axis))
        deeper = (*depths[:axis], depths[axis] + 1, *depths[axis + 1 :])
        stack.extend((half, deeper) for half in reversed(box.halves(cell, axis)))
    return None, cell


def _bisection(node: Node, most: int, order: int) -> Plan | None:
    smooth = node.is_inequality and operations(node.formula).isdisjoint(ROUGH - {"abs"})
    region = _region(node)
    try:
        cuts, _ = _cuts(Box(node.goal, region, order if smooth else 0), most)
    except OutOfWork:
        raise
    except Rejected:
        return None
    return None if cuts is None else Plan("bisect", (region, order if smooth else 0, cuts), (BOUNDS,))


def _dimension(node: Node) -> int:
    return 0 if has_sequence(node.formula) else len(node.formula.free)


def _is_bounded(node: Node) -> bool:
    return all(is_bounded(node.context.range(node.context.poly(name))) for name in node.formula.free)


def _is_tight(node: Node) -> bool:
    real = any(name.op == "real" for name in node.formula.free)
    return real and node.is_inequality and 0 in node.samples.signs(node.term)


def quick(node: Node) -> Moves:
    if _dimension(node) == 1 and not _is_tight(node) and (plan := _bisection(node, 40, 2 if _is_bounded(node) else 0)):
        yield Move(0, plan)


def thorough(node: Node) -> Moves:
    return _on_a_box(node, 500, (4, 2, 1))


def exhaustive(node: Node) -> Moves:
    return _on_a_box(node, 20_000, (4, 3, 2, 1))


def _on_a_box(node: Node, most: int, orders: tuple[int, ...]) -> Moves:
    """`orders` gives that of Taylor's form for each number of variables."""
    dimension = _dimension(node)
    suits = 1 <= dimension <= len(orders) and _is_bounded(node) and not _is_tight(node)
    if suits and (plan := _bisection(node, most, orders[dimension - 1])):
        yield Move(0, plan)


def cut_ends(node: Node) -> Moves:
    """With one variable: a stretch at a tight or endless end is left to monotonicity, and the rest to bisection."""
    if _dimension(node) != 1:
        return
    (x,) = node.formula.free
    reach = node.context.range(node.context.poly(x))
    (low, _), (high, _) = reach
    if low == -inf and high == inf:
        cuts = [mpq(0)]
    elif low == -inf or high == inf:
        start, way = (low, 1) if high == inf else (high, -1)
        start = mpq(start // 1)
        cuts = [start + way * step for step in (2, 8, 100, 10**4)] + [way * abs(start) * 10]
    elif low >= high:
        return
    else:
        cuts = [_simple(low + (high - low) * share, high - low) for share in (mpq(1, 2), mpq(1, 8), mpq(7, 8))]
    for i, cut in enumerate(dict.fromkeys(cuts)):
        if low < cut < high:
            yield Move(5 + i, split(x <= num(cut)))


def _simple(value: mpq, width: mpq) -> mpq:
    scale = mpq(1)
    while scale * width < 16:
        scale *= 2
    return mpq(value * scale // 1) / scale
