"""The object that `--format json` prints: docs/commands.md lists its fields."""

from collections.abc import Mapping, Sequence
from typing import Any

from checker.grid import format_value
from checker.kernel.terms import Term
from checker.language.claims import Claim
from checker.language.printing import text
from checker.report import words
from checker.run.gate import Status
from checker.run.result import Edge, Result, Run


def of_run(run: Run) -> dict[str, Any]:
    return {
        "claims": [of_result(result) for result in run.results],
        "summary": {kind.replace(" ", "_").lower(): number for kind, number in words.tally(run).items()},
        "unfinished": run.unfinished,
        "status": int(run.status),
        "seconds": round(run.seconds, 4),
    }


def of_listing(claims: Sequence[Claim]) -> dict[str, Any]:
    return {"claims": [of_claim(claim) | {"expected": claim.expect} for claim in claims]}


def of_claim(claim: Claim) -> dict[str, Any]:
    return {
        "id": claim.id,
        "file": claim.place.file,
        "line": claim.place.line,
        "source": claim.source or None,
        "step": claim.step or None,
        "claim": claim.text,
        "hypotheses": words.hypotheses(claim),
        "variables": {x.value: x.op for x in claim.statement.variables if x is not claim.landau},
        "limit": words.limit(claim) or None,
        "fact": claim.is_fact,
        "draft": list(claim.draft) or None,
        "finding": claim.finding and vars(claim.finding) | {"repair": claim.finding.repair or None},
        "python": claim.construction and {"families": claim.construction.families},
    }


def of_result(result: Result) -> dict[str, Any]:
    claim, grid, judgement, failure = result.claim, result.grid, result.judgement, result.failure
    limit, margin = claim.statement.limit, grid.margin if grid else None
    threshold = _text(judgement.threshold) if judgement else None
    least = result.threshold
    if least and least.holds is not None and not least.logarithms:
        threshold = str(1 / least.holds if least.is_inverse else least.holds)
    found = result.trial.counterexample if result.trial else None
    used = result.certificate.hypotheses if result.certificate else None
    return {
        "id": claim.id,
        "verdict": result.verdict,
        "seconds": round(result.seconds, 4),
        "counterexample": found.instance if found else _point(result.counterexample),
        "threshold": threshold if limit and not limit.parameters else None,
        "grid_points": grid.points if grid else 0,
        "rests_on": list(result.rests_on),
        "expected": result.expected,
        "passed": result.status is Status.PASSED,
        "reason": result.reason or None,
        "failure": failure
        and {
            "link": text(failure.link, claim.lets),
            "left": None if failure.left is None else format_value(failure.left),
            "right": None if failure.right is None else format_value(failure.right),
            "undefined": _text(failure.undefined),
        },
        "trial": result.trial and {"instances": result.trial.instances, "failure": found and vars(found)},
        "margin": margin and {"value": format_value(margin.value), "at": _point(margin.point)},
        "threshold_formula": threshold,
        "threshold_bounds": least
        and {
            "fails_at": None if least.fails is None else str(least.fails),
            "holds_from": None if least.holds is None else str(least.holds),
            "logarithms": least.logarithms,
            "least": least.is_least,
        },
        "repairs": list(result.repairs),
        "constant": _text(judgement.constant) if judgement else None,
        "theorems": list(judgement.theorems) if judgement else [],
        "hypotheses_used": None if used is None else list(used),
        "proof": list(result.argument) or None,
        "stuck": None if result.stuck is None else text(result.stuck, claim.lets),
        "advice": result.advice or None,
        "stored": result.is_stored,
        "skipped": result.skipped,
        "cut_off": list(result.cut_off),
        "bug": result.bug or None,
        "stale": result.stale
        and {"confirmed_before": not result.stale.is_new, "changes": [c._asdict() for c in result.stale.changes]},
        **of_claim(claim),
    }


def of_edge(edge: Edge) -> dict[str, Any]:
    values = {name: str(getattr(edge, name)) for name in ("constant", "proved", "refuted")}
    return {**values, "counterexample": _point(edge.point)}


def _text(term: Term | None) -> str | None:
    return None if term is None else text(term)


def _point(point: Mapping[Term, Term] | None) -> dict[str, str] | None:
    return None if point is None else {x.value: text(value) for x, value in point.items()}
