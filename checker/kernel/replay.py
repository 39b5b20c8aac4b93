"""Checks a certificate against a statement. `replay` is the only source of `proved`, `refuted` and `vacuous`.

| module                                | job                                                          |
| ------------------------------------- | ------------------------------------------------------------ |
| `terms`, `sorts`                      | terms and formulas                                           |
| `statement`, `certificate`            | the data                                                     |
| `interval`, `functions`, `evaluate`   | values at a point or on a box                                |
| `domain`                              | where a term is defined or smooth, and its derivative        |
| `poly`, `normal`, `rewrites`          | the normal form                                              |
| `ranges`, `context`                   | assumptions, and the signs that follow from them at a glance |
| `rules`, `theorems`                   | the steps that a proof may take                              |
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from checker.kernel.certificate import Certificate, Judgement, Rejected, Step
from checker.kernel.context import Context
from checker.kernel.domain import defined, holds
from checker.kernel.evaluate import decide
from checker.kernel.normal import Meter
from checker.kernel.rules import RULES
from checker.kernel.rules.goal import Goal, require
from checker.kernel.rules.logic import has_sort
from checker.kernel.sorts import require_well_formed
from checker.kernel.statement import Limit, Statement
from checker.kernel.terms import FALSE, ONE, TRUE, VARIABLES, Term, all_of, apply, negation, substitute

MOST_WORK = 50_000_000
MOST_REMEMBERED = 2000  # goals with their proofs
Facts = Mapping[str, Statement]


class Uses(NamedTuple):
    """What an accepted proof takes for granted."""

    names: frozenset[tuple[str, str]] = frozenset()  # "theorem" or "fact", and its name
    bounds: tuple[tuple[Term, Term], ...] = ()  # the limit's variable or constant, and a term that it must reach


_accepted: dict[Hashable, list[tuple[Step | None, Uses]]] = {}


def replay(statement: Statement, certificate: Certificate, facts: Facts = MappingProxyType({})) -> Judgement:
    """Raises `Rejected` unless the certificate shows its verdict. `facts` are what it may take on trust, by name."""
    try:
        return _judge(statement, certificate, facts)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise Rejected(f"the certificate is malformed ({type(error).__name__}: {error})") from error


def _judge(statement: Statement, certificate: Certificate, facts: Facts) -> Judgement:
    verdict, meter, limit = certificate.verdict, Meter(MOST_WORK), statement.limit
    require(verdict in ("proved", "refuted", "vacuous"), "there is no such verdict")
    require_well_formed(*[term for pair in certificate.point for term in pair])
    at_point = main = Uses()
    if verdict != "vacuous" and certificate.point_proof is None:
        _evaluate_at(statement, dict(certificate.point), verdict == "refuted")
    elif verdict != "vacuous":
        goal = point_goal(statement, dict(certificate.point), verdict == "refuted", meter, facts)
        at_point = check(goal, certificate.point_proof)
    if verdict != "refuted":
        goal = main_goal(statement, verdict == "vacuous", meter, facts, certificate.hypotheses)
        main = check(goal, certificate.proof)

    def named(rule: str) -> tuple[str, ...]:
        return tuple(sorted(name for used, name in at_point.names | main.names if used == rule))

    def greatest(name: Term) -> Term:
        found = [bound for large, bound in main.bounds if large is name]
        return apply("max", ONE, *found) if found else ONE

    if limit is None or verdict != "proved":
        return Judgement(verdict, named("theorem"), named("fact"))
    threshold = 1 / greatest(limit.variable) if limit.small else greatest(limit.variable)
    constant = None if limit.constant is None else greatest(limit.constant)
    return Judgement(verdict, named("theorem"), named("fact"), threshold, constant)


def check(root: Goal, proof: Step | None) -> Uses:
    """The very same proof of the same goal is checked once in a process."""
    require(not root.base.assumed, "a proof starts from nothing")  # or what is remembered would depend on more
    limit = root.base.limit
    key = root.formula, root.assumption, limit, frozenset(root.base.facts.items())
    for accepted, uses in _accepted.get(key, ()):
        if accepted is proof or accepted == proof:
            return uses
    names, bounds, stack = set[tuple[str, str]](), list[tuple[Term, Term]](), [(root, proof)]
    while stack:
        goal, step = stack.pop()
        if step is None or step.rule not in RULES:
            raise Rejected("a step is missing, or names no rule")
        root.base.meter.spend(10)
        require_well_formed(*[arg for arg in step.args if isinstance(arg, Term)])
        subgoals = RULES[step.rule](goal, *step.args)
        require(len(subgoals) == len(step.premises), f"a use of `{step.rule}` has the wrong number of premises")
        pending = list(zip(subgoals, step.premises, strict=True))
        raised: tuple[Any, ...] = (step.args,) if step.rule == "large" else ()
        if step.rule in ("theorem", "fact"):
            names.add((step.rule, str(step.args[0])))
        elif step.rule in ("lemma", "eventual_lemma"):
            inner, raised = check(*pending.pop(0))
            names |= inner
        if goal.base.limit is limit:  # and not that of an `eventual_witness`
            bounds += raised
        stack.extend(pending)
    if len(_accepted) >= MOST_REMEMBERED:
        _accepted.clear()
    uses = Uses(frozenset(names), tuple(dict.fromkeys(bounds)))
    _accepted[key] = [(proof, uses), *_accepted.get(key, [])[:3]]
    return uses


def main_goal(
    statement: Statement, vacuous: bool, meter: Meter, facts: Facts, used: tuple[int, ...] | None = None
) -> Goal:
    hypotheses = [h for position, h in enumerate(statement.hypotheses) if used is None or position in used]
    conclusion = FALSE if vacuous else holds(statement.conclusion)
    return _goal(statement.limit, holds(all_of(*hypotheses)), conclusion, meter, facts)


def point_goal(statement: Statement, point: Mapping[Term, Term], fails: bool, meter: Meter, facts: Facts) -> Goal:
    """That the point meets the hypotheses, and perhaps fails. Under a limit: along a path, from some place on."""
    limit, assumed, goes_out = statement.limit, TRUE, TRUE
    needed = [name for name in statement.variables if limit is None or name is not limit.constant]
    require(set(point) == set(needed), "the point does not give each variable one value")
    movers: set[Term] = set()
    if limit is not None:
        require(not any(point[name].free for name in limit.parameters), "a parameter's value must be closed")
        n, path = limit.variable, point[limit.variable]
        goes_out = all_of(path > 0, path <= n) if limit.small else path >= n
        # An O fails only if it fails for every constant, so that is now a parameter.
        constants = () if limit.constant is None else (limit.constant,)
        assumed, movers = all_of(*[constant > 0 for constant in constants]), {n, *constants}
        limit = Limit(n, constants, limit.small)
    require(all(value.free <= movers for value in point.values()), "a value holds a variable")
    sorts = [
        all_of(TRUE if value.op == "lambda" else defined(value), has_sort(name, value)) for name, value in point.items()
    ]
    failure = negation(holds(statement.conclusion)) if fails else TRUE
    there = substitute(all_of(holds(all_of(*statement.hypotheses)), failure), point)
    return _goal(limit, assumed, all_of(*sorts, goes_out, there), meter, facts)


def _goal(limit: Limit | None, assumed: Term, formula: Term, meter: Meter, facts: Facts) -> Goal:
    """In a proof the limit's variable is always large: "for small x" is read as "for large x", with 1/x for x."""
    if limit is not None:
        n, chosen = limit.variable, [limit.variable, *([] if limit.constant is None else [limit.constant])]
        require(len({*chosen, *limit.parameters}) == len(chosen) + len(set(limit.parameters)), "the limit is circular")
        if limit.small:
            require(n.op == "real", "only a real variable can be small")
            assumed, formula = all_of(n > 0, substitute(assumed, {n: 1 / n})), substitute(formula, {n: 1 / n})
    return Goal(Context(meter, facts, limit), formula, assumed)


def _evaluate_at(statement: Statement, point: Mapping[Term, Term], fails: bool) -> None:
    require(statement.limit is None, "one point says nothing about a limit")
    require(set(statement.variables) <= set(point), "the point leaves out a variable")
    require(all(name.op in VARIABLES for name in point), "only a variable takes a value")
    require(decide(all_of(*statement.hypotheses), point) == "true", "the point does not meet the hypotheses")
    require(not fails or decide(statement.conclusion, point) in ("false", "undefined"), "the claim does not fail there")
