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

from collections.abc import Iterator, Mapping
from types import MappingProxyType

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
Facts = Mapping[str, Statement]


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
    steps: list[tuple[Goal, Step]] = []
    if verdict != "vacuous" and certificate.point_proof is None:
        _evaluate_at(statement, dict(certificate.point), verdict == "refuted")
    elif verdict != "vacuous":
        goal = point_goal(statement, dict(certificate.point), verdict == "refuted", meter, facts)
        steps += check(goal, certificate.point_proof)
    bounds: list[tuple[Term | str | int, ...]] = []
    if verdict != "refuted":
        goal = main_goal(statement, verdict == "vacuous", meter, facts, certificate.hypotheses)
        steps += (main := list(check(goal, certificate.proof)))
        bounds = [step.args for place, step in main if step.rule == "large" and place.base.limit is limit]

    def named(rule: str) -> tuple[str, ...]:
        return tuple(sorted({str(step.args[0]) for _, step in steps if step.rule == rule}))

    def greatest(name: Term) -> Term:
        found = dict.fromkeys(bound for large, bound in bounds if large is name)
        return apply("max", ONE, *found) if found else ONE

    if limit is None or verdict != "proved":
        return Judgement(verdict, named("theorem"), named("fact"))
    threshold = 1 / greatest(limit.variable) if limit.small else greatest(limit.variable)
    constant = None if limit.constant is None else greatest(limit.constant)
    return Judgement(verdict, named("theorem"), named("fact"), threshold, constant)


def check(root: Goal, proof: Step | None) -> Iterator[tuple[Goal, Step]]:
    """Each step with its goal, once the step has been accepted."""
    stack = [(root, proof)]
    lemmas: dict[tuple[Term, Term, int, int], Goal] = {}
    while stack:
        goal, step = stack.pop()
        if step is None or step.rule not in RULES:
            raise Rejected("a step is missing, or names no rule")
        root.base.meter.spend(10)
        require_well_formed(*[arg for arg in step.args if isinstance(arg, Term)])
        subgoals = RULES[step.rule](goal, *step.args)
        require(len(subgoals) == len(step.premises), f"a use of `{step.rule}` has the wrong number of premises")
        pending = list(zip(subgoals, step.premises, strict=True))
        if step.rule in ("lemma", "eventual_lemma"):  # the very same proof of the same lemma is checked once
            lemma, its_proof = pending[0]
            key = lemma.formula, lemma.assumption, id(lemma.base.limit), id(its_proof)
            pending = pending[key in lemmas :]
            lemmas[key] = lemma  # which keeps its limit alive, and so its id its own
        stack.extend(pending)
        yield goal, step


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
