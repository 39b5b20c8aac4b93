"""The stages that `decide` puts in order. The search is imported where it is used, so that a replay never loads it."""

from collections.abc import Callable
from contextlib import nullcontext
from itertools import chain
from typing import NamedTuple

from checker.grid import Point, run_grid
from checker.kernel.certificate import Certificate
from checker.kernel.statement import Statement
from checker.kernel.terms import substitute
from checker.language.claims import Claim
from checker.language.printing import text
from checker.run.deadline import give_up
from checker.run.options import Options
from checker.run.result import Result

STEPS_A_SECOND = 400  # of --timeout: the budget counts steps, so that a slow machine reaches the same verdict
MOST_EFFORT = 400  # of the last search for a counterexample
SHORT_EFFORT = 1  # of the search that comes before a long proof: nearly all that it ever finds, it finds by then
FACT_SHARE = 4  # a fact is searched only to expose it, with this many times fewer steps
FALSE_FACT = "the grid contradicts its proof, so a fact that the proof rests on is false"


class Stage(NamedTuple):
    name: str
    work: Callable[[Result, Options], Certificate | None]
    share: float


def _refutation(point: Point | None) -> Certificate | None:
    return None if point is None else Certificate("refuted", tuple(point.items()))


def brief_grid(result: Result, options: Options) -> Certificate | None:
    result.grid = run_grid(result.claim.statement, result.claim.grid, brief=True)
    return _refutation(result.grid.failure)


def whole_grid(result: Result, options: Options) -> Certificate | None:
    return _run_whole(result, options, result.claim.statement)


def _run_whole(result: Result, options: Options, statement: Statement) -> Certificate | None:
    if options.swept:
        if not options.swept.is_whole and options.swept.report.failure is None:
            give_up()
        result.grid, result.is_grid_whole = options.swept.report, options.swept.is_whole
    else:
        with options.points(result.claim) if options.points else nullcontext() as sink:
            result.grid, result.is_grid_whole = run_grid(statement, result.claim.grid, sink=sink), True
    return _refutation(result.grid.failure)


def counterexample(result: Result, options: Options, effort: int) -> Certificate | None:
    from checker.search.counterexample import find_counterexample

    return _refutation(find_counterexample(result.claim.statement, effort))


def thorough_counterexample(result: Result, options: Options) -> Certificate | None:
    """Where a proof was wanted and none was found, the claim may well be false."""
    claim, effort = result.claim, min(max(3, int(4 * options.timeout)), MOST_EFFORT)
    if options.grid_only or claim.is_fact or claim.expect == "checked":
        effort = SHORT_EFFORT * (1 if claim.grid else 2)  # with a grid, the author has said where to look
    return counterexample(result, options, effort)


def simplified(result: Result, options: Options) -> Certificate | None:
    """The grid's counterexample, in simpler numbers. Those of the search come simplified."""
    failure = result.grid.failure if result.grid else None
    if failure is None or result.certificate != _refutation(failure):
        return None
    from checker.search.counterexample import simplify_point

    return _refutation(simplify_point(result.claim.statement, failure))


def proof(result: Result, options: Options) -> Certificate | None:
    witness, steps = result.grid.witness if result.grid else None, int(STEPS_A_SECOND * options.timeout)
    if result.claim.is_fact and witness is not None:
        return None  # it is not vacuous, and refuting it is the work of other stages
    from checker.search.prover import find_certificate

    steps = steps // FACT_SHARE if result.claim.is_fact else steps
    attempt = find_certificate(
        result.claim, steps, witness, options.proofs, lambda: counterexample(result, options, SHORT_EFFORT)
    )
    if not result.claim.is_fact:
        result.stuck, result.advice = attempt.stuck, attempt.advice
    return attempt.certificate


def narrowed(result: Result, options: Options) -> Certificate | None:
    from checker.search.prover import narrow

    return narrow(result.claim, result.certificate) if result.certificate else None


def least_threshold(result: Result, options: Options) -> None:
    statement, limit = result.claim.statement, result.claim.statement.limit
    if limit is None or limit.parameters or result.judgement is None:
        return
    if options.sharpen or statement.variables == [limit.variable]:
        from checker.run.thresholds import least_threshold

        result.threshold = least_threshold(result.claim, result.judgement, options.sharpen)


def repairs(result: Result, options: Options) -> None:
    """Each is noted as it is found, since the clock may end the search for more."""
    claim, point = result.claim, result.counterexample
    if point is None or claim.is_fact or not (options.sharpen or claim.statement.limit):
        return
    from checker.run.repairs import by_constant, by_range, dependence

    for repair in chain(dependence(claim, point), by_range(claim, point), by_constant(claim)):
        result.repairs += (repair,)


def argument(claim: Claim, certificate: Certificate) -> tuple[str, ...]:
    from checker.search.argument import argument

    return tuple(argument(claim, certificate))


def cross_check(result: Result, options: Options) -> Certificate | None:
    """Runs the grid of a decided claim: whole if the user wrote it or wants its points, and otherwise briefly."""
    claim, statement = result.claim, _finite_part(result)
    if statement is None:
        return None
    if not (claim.grid or options.points):
        result.grid = result.grid or run_grid(statement, brief=True)
    elif not result.is_grid_whole:
        _run_whole(result, options, statement)
    if result.grid is None or result.verdict == "refuted":
        return None
    clash = result.grid.failure if result.verdict == "proved" else result.grid.witness
    if clash is None:
        return None
    if result.rests_on:
        result.withdraw(FALSE_FACT)
        result.is_stored = False
        return None if claim.statement.limit else _refutation(result.grid.failure)
    where = ", ".join(f"{text(x)} = {text(value)}" for x, value in clash.items()) or "its only point"
    reason = f"the checker contradicted itself: the kernel says {result.verdict}, and the grid disagrees at {where}"
    result.withdraw(reason, bug=reason)
    return None


def _finite_part(result: Result) -> Statement | None:
    """What the verdict says about single points: under a limit, that the claim holds beyond the threshold."""
    statement, judgement = result.claim.statement, result.judgement
    limit = statement.limit
    if limit is None:
        return statement
    if not judgement or judgement.verdict != "proved" or judgement.threshold is None or judgement.threshold.free:
        return None
    x, threshold, conclusion = limit.variable, judgement.threshold, statement.conclusion
    if limit.constant is not None:
        if judgement.constant is None:
            return None
        conclusion = substitute(conclusion, {limit.constant: judgement.constant})
    beyond = (x > 0, x <= threshold) if limit.small else (x >= threshold,)
    return Statement((*beyond, *statement.hypotheses), conclusion)
