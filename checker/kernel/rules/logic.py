"""Connectives, quantifiers, induction, limits, and the use of general statements."""

from __future__ import annotations

from checker.kernel.context import Context, in_range
from checker.kernel.domain import defined, holds
from checker.kernel.rules.goal import Goal, require, require_formulas, require_fresh, require_numbers
from checker.kernel.statement import Limit, Statement
from checker.kernel.terms import (
    SEQUENCES,
    TRUE,
    VARIABLES,
    Term,
    all_of,
    any_of,
    apply,
    equal,
    fresh,
    instance,
    negation,
    ordered,
    substitute,
)
from checker.kernel.theorems import THEOREMS


def each(goal: Goal) -> list[Goal]:
    require(goal.formula.op == "and", "the goal is not an `and`")
    return [goal.to(part) for part in goal.formula.args]


def either(goal: Goal, position: int) -> list[Goal]:
    """Prove one alternative where the others fail."""
    parts = goal.formula.args
    require(goal.formula.op == "or" and 0 <= position < len(parts), "the goal has no such alternative")
    return [goal.to(parts[position], negation(any_of(*parts[:position], *parts[position + 1 :])))]


def push_not(goal: Goal) -> list[Goal]:
    require(goal.formula.op == "not", "the goal is not a `not`")
    denied = goal.formula.args[0]
    if denied.op == "all":
        index = fresh("j", "int", denied.free)
        return [goal.to(apply("exists", index, all_of(in_range(index, denied), negation(instance(denied, index)))))]
    if denied.op == "exists":
        name = fresh(denied.args[0].value, denied.args[0].op, goal.context.variables | denied.free)
        return [goal.to(negation(instance(denied, name)))]
    return [goal.to(negation(denied))]


def have(goal: Goal, formula: Term) -> list[Goal]:
    require_formulas(formula)
    return [goal.to(formula), goal.to(goal.formula, formula)]


def split(goal: Goal, formula: Term) -> list[Goal]:
    require_formulas(formula)
    return [goal.to(goal.formula, formula), goal.to(goal.formula, negation(formula))]


def cases(goal: Goal, alternatives: Term) -> list[Goal]:
    require(alternatives.op == "or", "cases need an `or`")
    return [goal.to(alternatives), *[goal.to(goal.formula, case) for case in alternatives.args]]


def rewrite(goal: Goal, old: Term, new: Term) -> list[Goal]:
    require_numbers(old, new)
    return [goal.to(equal(old, new)), goal.to(substitute(goal.formula, {old: new}))]


def obtain(goal: Goal, name: Term, condition: Term, old: Term, new: Term) -> list[Goal]:
    """Some value of a new variable meets the condition and makes `old` equal to `new`. Only the condition is kept."""
    require_fresh(name, "int" if name.op == "int" else "real", goal, old)
    require_formulas(condition)
    require_numbers(old, new)
    there_is = apply("exists", name, all_of(condition, equal(old, new)))
    return [goal.to(there_is), goal.to(substitute(goal.formula, {old: new}), condition)]


def any_index(goal: Goal, index: Term) -> list[Goal]:
    require(goal.formula.op in ("all", "onward"), "the goal is not about all indices")
    require_fresh(index, "int", goal)
    return [Goal(goal.context.ranging(index, goal.formula), instance(goal.formula, index))]


def at_index(goal: Goal, general: Term, index: Term) -> list[Goal]:
    require(general.op in ("all", "onward") and general in goal.context.assumed, "that `all` is not assumed")
    require_numbers(index)
    covered = all_of(apply("whole", index), in_range(index, general))
    return [goal.to(covered), goal.to(goal.formula, instance(general, index))]


def witness(goal: Goal, value: Term) -> list[Goal]:
    require(goal.formula.op == "exists", "the goal is not an `exists`")
    return [goal.to(all_of(has_sort(goal.formula.args[0], value), instance(goal.formula, value)))]


def eventual_witness(goal: Goal, size: Term, value: Term) -> list[Goal]:
    """A witness that serves for every large value of a new whole number serves for one."""
    require_fresh(size, "int", goal)
    (rest,) = witness(goal, value)
    parameters = ordered(goal.context.variables | goal.formula.free)
    return [Goal(goal.context.under(Limit(size, tuple(parameters))), rest.formula)]


def induction(goal: Goal, index: Term, statement: Term, first: Term, last: Term) -> list[Goal]:
    require_fresh(index, "int", goal, first, last)
    require_numbers(first, last)
    require(substitute(statement, {index: last}) is goal.formula, "the goal is not the statement at its last index")
    return [
        goal.to(all_of(apply("whole", first), apply("whole", last), first <= last)),
        goal.to(substitute(statement, {index: first})),
        goal.to(substitute(statement, {index: index + 1}), all_of(first <= index, index + 1 <= last, statement)),
    ]


def large(goal: Goal, name: Term, bound: Term) -> list[Goal]:
    """Raise the threshold, or the constant of an O. A proof is finite, so the greatest of its bounds serves."""
    limit = goal.context.limit
    require(limit is not None and name in (limit.variable, limit.constant), "that variable may not be taken large")
    require_numbers(bound)
    require(bound.free <= set(limit.parameters if limit else ()), "a bound may depend on the parameters alone")
    return [goal.to(defined(bound)), goal.to(goal.formula, name >= bound)]


def theorem(goal: Goal, name: str, *values: Term) -> list[Goal]:
    require(name in THEOREMS, f"there is no theorem {name}")
    return _use(goal, THEOREMS[name].statement, values)


def fact(goal: Goal, name: str, *values: Term) -> list[Goal]:
    require(name in goal.base.facts, f"the claim does not cite the fact {name}")
    return _use(goal, goal.base.facts[name], values)


def lemma(goal: Goal, name: str, hypothesis: Term, conclusion: Term, *values: Term) -> list[Goal]:
    """Prove a statement from nothing, then use it. Its name is for the reader alone."""
    require_formulas(hypothesis, conclusion)
    proved = Goal(Context(goal.base.meter, goal.base.facts), conclusion, holds(hypothesis))
    return [proved, *_use(goal, Statement((hypothesis,), conclusion), values)]


def eventual_lemma(goal: Goal, name: str, hypothesis: Term, conclusion: Term, *values: Term) -> list[Goal]:
    """A lemma that holds for large N. Its threshold joins the goal's, so it serves at the same N and parameters."""
    require_formulas(hypothesis, conclusion)
    limit, statement = goal.context.limit, Statement((hypothesis,), conclusion)
    require(limit is not None, "the goal is not under a limit")
    empty = Context(goal.base.meter, goal.base.facts, limit)
    moved = [x for x, value in zip(statement.variables, values, strict=False) if value is not x]
    require(empty.variables.isdisjoint(moved), "the limit's variables must stand for themselves")
    return [Goal(empty, conclusion, holds(hypothesis)), *_use(goal, statement, values)]


def _use(goal: Goal, statement: Statement, values: tuple[Term, ...]) -> list[Goal]:
    """`values` stand for the statement's variables, in their order."""
    require(statement.limit is None and len(values) == len(statement.variables), "that is not an instance")
    mapping = dict(zip(statement.variables, values, strict=True))
    conditions = all_of(*map(has_sort, mapping, values), substitute(holds(all_of(*statement.hypotheses)), mapping))
    return [goal.to(conditions), goal.to(goal.formula, substitute(statement.conclusion, mapping))]


def has_sort(name: Term, value: Term) -> Term:
    """What it takes for the value to stand for the variable."""
    require(name.op in VARIABLES, "only a variable takes a value")
    if name.op not in SEQUENCES:
        require_numbers(value)
        return apply("whole", value) if name.op == "int" else TRUE
    if value.op in (name.op, "int[]"):
        return TRUE
    require(value.op == "lambda", "a sequence is needed here")
    index, entry = value.args
    if name.op == "real[]":
        return TRUE
    both_ways = all_of(apply("whole", entry), apply("whole", substitute(entry, {index: -index})))
    return apply("onward", index, 0, both_ways)
