"""Claims near a given one, decided through the kernel: what thresholds, best constants and repairs are made of."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from checker.grid import run_grid
from checker.kernel.certificate import Certificate, Judgement, Rejected
from checker.kernel.evaluate import decide
from checker.kernel.replay import replay
from checker.kernel.statement import Statement
from checker.kernel.terms import Term, all_of, substitute
from checker.language.claims import Claim
from checker.search.counterexample import find_counterexample
from checker.search.hints import facts_of
from checker.search.prover import find_certificate

STEPS = 600  # for the proof of one variant
Point = dict[Term, Term]


def with_values(statement: Statement, values: Mapping[Term, Term]) -> Statement:
    """A parameter that gets a value is one no longer."""
    limit = statement.limit
    if limit is not None:
        limit = replace(limit, parameters=tuple([x for x in limit.parameters if x not in values]))
    hypotheses = tuple([substitute(hypothesis, values) for hypothesis in statement.hypotheses])
    return Statement(hypotheses, substitute(statement.conclusion, values), limit)


def finite(statement: Statement, *more: Term) -> Statement:
    return Statement((*statement.hypotheses, *more), statement.conclusion)


def is_outside(statement: Statement) -> bool:
    """Whether a hypothesis without variables fails, so that the statement says nothing."""
    return decide(all_of(*[h for h in statement.hypotheses if not h.free]), {}) in ("false", "undefined")


def counterexample(statement: Statement) -> Point | None:
    """Of a statement without a limit. The kernel has confirmed it."""
    if is_outside(statement):
        return None
    point: Point | None = {}
    if statement.variables:
        point = run_grid(statement, brief=True).failure or find_counterexample(statement, 1)
    with suppress(Rejected):
        if point is not None and replay(statement, Certificate("refuted", tuple(point.items()))):
            return point
    return None


def judged(claim: Claim, statement: Statement, steps: int = STEPS) -> tuple[Judgement, Point] | None:
    """What the kernel says of the claim with another statement, and the point of its certificate."""
    facts = facts_of(claim)
    witness = None if statement.limit else run_grid(statement, brief=True).witness
    # A hint speaks of the claim's own variables, so it serves only while they are all there.
    hints = (
        claim if set(claim.statement.variables) <= set(statement.variables) else replace(claim, citations=(), cases=())
    )
    certificate = find_certificate(replace(hints, statement=statement), steps, witness).certificate
    with suppress(Rejected):
        if certificate is not None:
            known = {name: fact.statement for name, fact in facts.items()}
            return replay(statement, certificate, known), dict(certificate.point)
    return None


def is_proved(claim: Claim, statement: Statement, steps: int = STEPS) -> bool:
    found = judged(claim, statement, steps)
    return found is not None and found[0].verdict == "proved"
