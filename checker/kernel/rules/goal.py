"""A goal, and the checks that rules share."""

from __future__ import annotations

from typing import NamedTuple

from checker.kernel.certificate import Rejected
from checker.kernel.context import Context
from checker.kernel.terms import FORMULAS, SEQUENCES, TRUE, Term


class Goal(NamedTuple):
    """The formula is true at every point of `base` where `assumption` is."""

    base: Context
    formula: Term
    assumption: Term = TRUE  # kept apart so that a context is built only if the goal is looked at

    @property
    def context(self) -> Context:
        return self.base if self.assumption is TRUE else self.base.assume(self.assumption)

    def to(self, formula: Term, assumption: Term = TRUE) -> Goal:
        return Goal(self.context, formula, assumption)


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def require_formulas(*formulas: Term) -> None:
    require(all(formula.op in FORMULAS for formula in formulas), "a formula is needed here")


def require_numbers(*terms: Term) -> None:
    others = FORMULAS | SEQUENCES | {"list", "lambda"}
    require(all(term.op not in others for term in terms), "a term with a number as its value is needed here")


def require_fresh(name: Term, sort: str, goal: Goal, *others: Term) -> None:
    taken = goal.context.variables.union(goal.formula.free, *[other.free for other in others])
    require(name.op == sort and name not in taken, f"a new {sort} variable is needed here")


def gap(relation: Term) -> tuple[Term, bool]:
    """The greater side of an inequality less the smaller, and whether that is to be strictly positive."""
    require(relation.op in ("<", "<=", ">", ">="), "an inequality is needed here")
    left, right = relation.args
    return (left - right if relation.op[0] == ">" else right - left), "=" not in relation.op


def positive(term: Term, strict: bool) -> Term:
    return term > 0 if strict else term >= 0
