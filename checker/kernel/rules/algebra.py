"""Goals that follow from ranges, from evaluation, or from an identity."""

from __future__ import annotations

from checker.kernel.context import Context
from checker.kernel.evaluate import decide
from checker.kernel.ranges import REALS, SIGNS, Range
from checker.kernel.rules.goal import Goal, require, require_numbers
from checker.kernel.terms import RELATIONS, ZERO, Term

MIRROR = {"<": ">", "<=": ">="}


def bounds(goal: Goal) -> list[Goal]:
    """The goal is assumed, or follows from the ranges of its parts, or the assumptions clash."""
    context, formula = goal.context, goal.formula
    if not (context.absurd or context.shows(formula)):
        require(formula.op in RELATIONS, "the goal is not known")
        reach = term_range(context, formula.args[0] - formula.args[1], {})
        require(reach.shows(formula.op), "the ranges do not show the goal")
    return []


def evaluate(goal: Goal) -> list[Goal]:
    goal.base.meter.spend(200)
    require(not goal.formula.free and decide(goal.formula, {}) == "true", "evaluation does not show the goal")
    return []


def combine(goal: Goal, rearranged: Term, *signs: Term) -> list[Goal]:
    """The greater side less the smaller is identically `rearranged`, whose sign follows from the signs of its parts."""
    context, formula = goal.context, goal.formula
    require(formula.op in RELATIONS, "the goal is not a relation")
    require_numbers(rearranged)
    require(all(sign.op in SIGNS and sign.args[1] is ZERO for sign in signs), "a sign compares a term with 0")
    greater, smaller = formula.args[::-1] if formula.op in MIRROR else formula.args
    given = {sign.args[0]: SIGNS[sign.op] for sign in signs}
    require(context.identical(context.poly(greater - smaller), context.poly(rearranged)), "that is not an identity")
    reach = term_range(context, rearranged, given)
    require(reach.shows(MIRROR.get(formula.op, formula.op)), "the signs do not show the goal")
    return [goal.to(sign) for sign in signs]


def term_range(context: Context, root: Term, given: dict[Term, Range]) -> Range:
    """Uses the term's own shape as well as its normal form: a square is not negative, though its expansion hides it."""
    found: dict[Term, Range] = {}

    def visit(term: Term) -> Range:
        if term not in found:
            shape = given.get(term) or (context.structural_range(term, visit) if term.args else REALS)
            reach = shape.meet(context.range(context.poly(term)))
            found[term] = reach if reach.lo <= reach.hi else shape  # they part only if the assumptions clash
        return found[term]

    return visit(root)
