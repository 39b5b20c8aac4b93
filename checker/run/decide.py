"""One claim to one result. The stages propose certificates, and `_accept` alone turns one into a verdict."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from checker.grid import explain_failure
from checker.kernel.certificate import Certificate, Rejected, Step
from checker.language.claims import Claim
from checker.language.printing import text
from checker.run import stages
from checker.run.deadline import until
from checker.run.options import Options, Swept
from checker.run.result import Result, cited, expectation
from checker.run.stages import Stage
from checker.run.store import Unavailable

# Tried in order until one decides, each with the share of the timeout by which it must have ended.
STORED = Stage("replaying the stored proof", lambda result, options: _replay_stored(result, options), 0.4)
OFFERED = Stage("the search on the cluster", lambda result, options: options.offered, 1.0)
BRIEF_GRID = Stage("the brief grid", stages.brief_grid, 0.5)
PROOF = Stage("the proof search", stages.proof, 0.75)
GRID = Stage("the grid", stages.whole_grid, 1.0)
COUNTEREXAMPLE = Stage("the search for a counterexample", stages.thorough_counterexample, 1.0)

# For a claim that is decided.
SIMPLIFY = Stage("the search for a simpler counterexample", stages.simplified, 1.0)
CROSS_CHECK = Stage("the cross-check on the grid", stages.cross_check, 1.0)
NARROW = Stage("the search for needless hypotheses", stages.narrowed, 0.8)
THRESHOLD = Stage("the search for the least threshold", stages.least_threshold, 0.9)
REPAIRS = Stage("the search for repairs", stages.repairs, 0.6)


def decide(claim: Claim, options: Options) -> Result:
    start, result = time.monotonic(), Result(claim, expectation(claim, options))
    if claim.construction:
        from checker.run.constructions import try_out

        try_out(result, start + options.timeout)
        return result

    def run(stage: Stage) -> None:
        found = until(start + stage.share * options.timeout, lambda: [stage.work(result, options)])
        if found is None:
            result.cut_off += (stage.name,)
        elif found[0] is not None:
            _accept(result, found[0], stage.name)

    for stage in _plan(claim, options):
        run(stage)
        if result.certificate or result.bug:
            break
    if result.certificate and not options.replay_only:
        run(CROSS_CHECK)
        if result.verdict == "refuted" and not result.is_stored:
            run(SIMPLIFY)
        _save(result, options)
    if result.verdict in ("proved", "refuted") and not (options.replay_only or options.grid_only):
        run(THRESHOLD if result.verdict == "proved" else REPAIRS)
    if options.narrow and result.verdict == "proved":
        run(NARROW)
    _describe(result, options)
    result.seconds = time.monotonic() - start + (options.swept.seconds if options.swept else 0)
    return result


def findings(
    options: Options,
    claim: Claim,
    proofs: Mapping[str, Step],
    offered: Certificate | None = None,
    swept: Swept | None = None,
) -> dict[str, Any]:
    """A result's fields without the claim, which whoever asked already has."""
    result = decide(claim, replace(options, proofs=proofs, offered=offered, swept=swept))
    return {name: value for name, value in vars(result).items() if name != "claim"}


def usable_proof(certificate: Certificate | None) -> Step | None:
    """Its proof, if another claim can cite it as it is."""
    return (
        certificate.proof
        if certificate and certificate.verdict == "proved" and certificate.hypotheses is None
        else None
    )


def runs_written_grid(claim: Claim, options: Options) -> bool:
    """Whether the grid is run as the claim has it, be it to decide or to cross-check."""
    return claim.statement.limit is None and (not options.replay_only or claim.is_fact or claim.expect == "checked")


def _plan(claim: Claim, options: Options) -> list[Stage]:
    on_grid = claim.statement.limit is None  # no finite point says anything about a limit
    if options.replay_only:
        return [STORED._replace(share=1.0), *[GRID] * runs_written_grid(claim, options)]
    if options.offered:
        return [OFFERED]
    if options.grid_only:
        return [BRIEF_GRID, GRID, COUNTEREXAMPLE] if on_grid else []
    return [STORED, BRIEF_GRID, PROOF, GRID, COUNTEREXAMPLE] if on_grid else [STORED, PROOF]


def _judge(result: Result, certificate: Certificate) -> None:
    from checker.kernel.replay import replay  # a grid that passes needs none of the rules

    facts = {fact.id: fact.statement for fact in cited(result.claim) if fact.is_fact}
    judgement = replay(result.claim.statement, certificate, facts)
    if not (result.claim.is_fact and judgement.verdict == "proved"):  # a fact stays what its author called it
        result.certificate, result.judgement = certificate, judgement
        result.verdict, result.rests_on = judgement.verdict, judgement.rests_on


def _accept(result: Result, certificate: Certificate, origin: str) -> None:
    try:
        _judge(result, certificate)
    except Rejected as error:
        reason = f"the checker contradicted itself: the kernel rejected the result of {origin} ({error})"
        result.withdraw(reason, bug=reason)


def _replay_stored(result: Result, options: Options) -> None:
    if options.store is None:
        return
    try:
        stored = options.store.load(result.claim)
    except Unavailable as error:
        result.reason = str(error)
        return
    # A stale proof may still hold, and a referee has no other. An author gets what a fresh run would find.
    if options.replay_only or not stored.stale:
        try:
            _judge(result, stored.certificate)
        except Exception as error:  # anyone may have written the file, so no failure here is the checker's own
            result.reason = f"the kernel rejected the stored proof ({error})"
    if stored.stale:
        result.reason = "the claim has changed since its proof was stored"
    result.is_stored = result.certificate is not None


def _save(result: Result, options: Options) -> None:
    if result.certificate and options.store and not result.is_stored and not options.grid_only:
        try:
            options.store.save(result.claim, result.certificate)
        except Unavailable as error:
            result.unsaved = f"{options.store.path(result.claim).parent}: {error}"


def _describe(result: Result, options: Options) -> None:
    claim, grid = result.claim, result.grid
    if result.certificate:
        result.reason, result.stuck, result.advice = "", None, ""
        if result.verdict == "refuted" and claim.statement.limit is None and result.certificate.point_proof is None:
            result.failure = explain_failure(claim.statement, dict(result.certificate.point))
        elif options.explain:
            result.argument = stages.argument(claim, result.certificate)
        return
    if result.bug or result.reason == stages.FALSE_FACT:
        return
    reasons = [f"{stage} ran out of time" for stage in result.cut_off[:1]]
    if options.grid_only and (claim.statement.limit or claim.statement.conclusion.op == "exists"):
        result.skipped = True
        reasons.append("skipped, because no grid can check it")
    elif claim.is_fact:
        reasons.append("a cited fact is taken on trust")
    elif claim.expect == "refuted" and not (reasons or options.replay_only):
        reasons.append("no counterexample was found")
    elif options.grid_only:
        reasons.append("no proof was searched for")
    elif not reasons:
        reasons.append(result.reason if options.replay_only else "no proof was found")
    if grid and result.is_grid_whole and not result.skipped:
        if grid.checked:
            result.verdict = "checked"
        elif grid.undecided_at is not None:
            where = ", ".join(f"{text(x)} = {text(value)}" for x, value in grid.undecided_at.items())
            reasons.append(f"the grid is undecided{f' at {where}' if where else ''}: {grid.undecided_why}")
        else:
            reasons.append("no grid point meets the hypotheses")
    elif GRID.name in result.cut_off[1:]:
        reasons.append("so did the grid")
    result.reason = "; ".join(reasons)
