"""The mean value theorem, once and twice, and Taylor's. Each follows a function of a new variable z along a segment."""

from __future__ import annotations

from math import factorial

from checker.kernel.domain import derivative, regular
from checker.kernel.rules.goal import Goal, gap, positive, require, require_fresh, require_numbers
from checker.kernel.terms import ZERO, Term, all_of, apply, equal, substitute, subterms

HIGHEST_ORDER = 12


def monotone(goal: Goal, z: Term, function: Term, move: Term) -> list[Goal]:
    """The goal is `function >= 0` at z = b. It holds at z = a, and the function does not fall on the way to b.

    `move` compares a with b, in this order. If it is strict the function must rise, and then 0 is enough at a.
    """
    strictly = gap(move)[1]
    start, end = move.args
    strict = _require_value(goal, z, function, end, move)
    slope = derivative(function, z)
    low, high, rise = (start, end, slope) if move.op[0] == "<" else (end, start, -slope)
    at_start = positive(substitute(function, {z: start}), strict and not strictly)
    return [goal.to(move), *_along(goal, z, function, low, high, positive(rise, strictly)), goal.to(at_start)]


def concave(goal: Goal, z: Term, function: Term, above: Term, below: Term) -> list[Goal]:
    """The goal is `function >= 0` at z = x, where `above` is a <= x and `below` is x <= b. It holds at a and at b.

    If both are strict the function must be strictly concave, and then 0 is enough at the ends.
    """
    require(above.op == below.op and above.op in ("<", "<="), "the two bounds must both be < or both be <=")
    (low, x), (same, high), strictly = above.args, below.args, above.op == "<"
    require(x is same, "the two bounds must be on one term")
    strict = _require_value(goal, z, function, x, above, below)
    bend = positive(-derivative(derivative(function, z), z), strictly)
    ends = [goal.to(positive(substitute(function, {z: end}), strict and not strictly)) for end in (low, high)]
    return [goal.to(above), goal.to(below), *_along(goal, z, function, low, high, bend), *ends]


def taylor(goal: Goal, z: Term, function: Term, point: Term, radius: Term, order: int, old: Term) -> list[Goal]:
    """`old` is the function at a point within `radius` of 0. Taylor's formula about 0 takes its place in the goal.

    In the new goal z is where Lagrange's remainder is taken, and all that is kept of it is that it is as near to 0.
    """
    require_fresh(z, "real", goal, point, radius, old)
    require_numbers(function, point, radius, old)
    require(1 <= order <= HIGHEST_ORDER, "that order is out of range")
    near, smooth = all_of(-radius <= z, z <= radius), regular(function, z, True)
    terms, slope = [], function
    for k in range(order):
        terms.append(substitute(slope, {z: ZERO}) * point**k / factorial(k))
        slope = derivative(slope, z)
        goal.base.meter.spend(sum(1 for _ in subterms(slope)))
    expansion = apply("add", *terms, slope * point**order / factorial(order))
    return [
        goal.to(substitute(all_of(near, equal(old, function)), {z: point})),
        goal.to(smooth, near),
        goal.to(substitute(goal.formula, {old: expansion}), near),
    ]


def _require_value(goal: Goal, z: Term, function: Term, x: Term, *bounds: Term) -> bool:
    """The goal says that the function is positive at x; returns whether strictly."""
    require_fresh(z, "real", goal, *bounds)
    require_numbers(function)
    margin, strict = gap(goal.formula)
    context = goal.context
    same = context.identical(context.poly(margin), context.poly(substitute(function, {z: x})))
    require(same, "the goal is not the value of that function")
    return strict


def _along(goal: Goal, z: Term, function: Term, low: Term, high: Term, sign: Term) -> list[Goal]:
    inside = all_of(low < z, z < high)
    return [
        goal.to(regular(function, z, False), all_of(low <= z, z <= high)),
        goal.to(regular(function, z, True), inside),
        goal.to(sign, inside),
    ]
