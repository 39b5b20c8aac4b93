"""Generated claims, with each verdict held against the oracle, and against Z3 where the claim is polynomial."""

import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from unittest.mock import patch

from flint import arb

from benchmarks import smt
from campaigns import generator, oracle
from campaigns.harness import expect
from checker.kernel.terms import RELATIONS, ZERO, subterms
from checker.language import InputError
from checker.run.decide import decide
from checker.run.options import Options

STEPS, GRID_STEPS = 100, 5_000  # for each claim
POINTS = 30
SIZE = 100_000
# ln(n)^1e-9 passes 2 only at ln(n) = 2^(10^9), far beyond any n that the oracle can hold.
_SLOW_RACE = re.compile(r"ln\(n\)\^\([^)]*1e-")
_POLYNOMIAL = RELATIONS | {"num", "real", "int", "add", "mul", "neg", "div", "pow", "and", "or", "not"}


def decided(claim):
    """By the whole pipeline, with small budgets of steps and no clock."""
    timeout = 10_000
    with (
        patch("checker.run.stages.STEPS_A_SECOND", STEPS / timeout),
        patch("checker.grid.runner.FULL_STEPS", GRID_STEPS),
        patch("checker.run.stages.MOST_EFFORT", 1),
    ):
        return decide(claim, Options(timeout))


def _values(pairs, known):
    return known | {name.value: oracle.value(value, known) for name, value in pairs}


def _far(limit, size):
    return {limit.variable.value: size} | ({} if limit.constant is None else {limit.constant.value: Fraction(3)})


def _beyond(statement, judgement, point, factor):
    """The point, moved past the threshold and given the constant that the kernel certified."""
    limit, point = statement.limit, dict(point)
    try:
        threshold = oracle.value(judgement.threshold, point)
        if limit.constant is not None:
            point[limit.constant.value] = oracle.value(judgement.constant, point)
    except oracle.NoValue:
        raise oracle.Unsure from None
    is_huge = not oracle.ball(threshold) < arb(2) ** 150
    start = oracle.ball(threshold).upper().ceil() if is_huge else -oracle.floor(-oracle.ball(threshold).upper())
    return point | {limit.variable.value: start * factor}


def _standings(random, statement, result):
    for point in generator.points(random, statement, POINTS):
        if statement.limit is None:
            yield oracle.standing(statement, point.copy), point
        elif result.verdict == "proved":
            factor = random.choice((1, 1, 2, 3, 10**30))
            yield oracle.standing(statement, partial(_beyond, statement, result.judgement, point, factor)), point
        else:
            yield oracle.standing(statement, (point | _far(statement.limit, Fraction(10**200))).copy), point


def _at_certificate(statement, certificate):
    """A path is followed until the oracle agrees, since it need only do so in the end."""
    if statement.limit is None:
        point = partial(_values, certificate.point, {})
        with suppress(oracle.Unsure):
            expect(all(oracle.is_whole(point()[x.value]) for x in statement.variables if x.op == "int"), "not whole")
        return {oracle.standing(statement, point)}
    sizes = [Fraction(10**k) for k in (2, 20, 200, 2000)] + [arb((1, 2**80))]
    if certificate.verdict == "proved":  # its threshold may lie beyond them all, and `_beyond` sees to the conclusion
        statement = replace(statement, conclusion=ZERO <= 1)
    return {oracle.standing(statement, partial(_values, certificate.point, _far(statement.limit, n))) for n in sizes}


def _is_polynomial(statement):
    parts = list(subterms(statement.conclusion, *statement.hypotheses))
    powers = [term.args[1] for term in parts if term.op == "pow"]
    return all(term.op in _POLYNOMIAL for term in parts) and all(power.op == "num" for power in powers)


def case(random):
    draft = generator.generate(random)
    try:
        claim = draft.read()
    except InputError:
        return ["refused by the reader"]
    statement, result = claim.statement, decided(claim)
    verdict, kind = (
        result.verdict,
        "for large" if statement.limit else "sum or product" if "j = " in draft.conclusion else "plain",
    )
    expect(not result.bug, f"{draft}: {result.bug}")
    labels = [verdict, f"{verdict}, {kind}"]
    if verdict in ("proved", "refuted"):
        found = _at_certificate(statement, result.certificate)
        if verdict == "refuted" and statement.limit and _SLOW_RACE.search(draft.conclusion):
            found.add("unsure")
        wanted = "holds" if verdict == "proved" else "fails"
        expect(found & {wanted, "unsure"}, f"{draft}: {verdict}, but at {result.certificate.point}: {found}")
        labels += ["counterexamples that the oracle confirms"] * (wanted == "fails" and wanted in found)
    if verdict in ("proved", "vacuous"):
        for standing, point in _standings(random, statement, result):
            expect(
                standing != "fails" and (standing != "holds" or verdict == "proved"),
                f"{draft}: {verdict}, but it {standing} at {point}",
            )
            labels += ["points of proved claims that the oracle confirms"] * (standing == "holds")
    if verdict in ("proved", "vacuous", "refuted") and statement.limit is None and _is_polynomial(statement):
        asked = replace(statement, conclusion=ZERO > 1) if verdict == "vacuous" else statement
        answer = smt.solve(asked, "z3", 1)
        expect(answer != ("true" if verdict == "refuted" else "false"), f"{draft}: {verdict}, but Z3 says {answer}")
        labels += ["verdicts that Z3 confirms"] * (answer != "unknown")
    return labels
