"""All that is known about one claim, and about many, after a run."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from gmpy2 import mpq

from checker.grid import Failure, GridReport
from checker.kernel.certificate import Certificate, Judgement
from checker.kernel.terms import Term
from checker.language.claims import Claim, Verdict
from checker.run.gate import Status, judge, worst
from checker.run.options import Options

if TYPE_CHECKING:
    from checker.constructions.trials import Trial
    from checker.paper.staleness import Staleness


class Threshold(NamedTuple):
    """The kernel has refuted the claim at `fails` and proved it from `holds` on. With neither, it holds throughout."""

    fails: mpq | None
    holds: mpq | None
    logarithms: int = 0  # both are values of N, of log2(N), or of log2(log2(N))
    is_least: bool = False  # N is whole, and the two are neighbours
    is_inverse: bool = False  # they speak of 1/x, for a small x


class Edge(NamedTuple):
    """The kernel has proved the claim with one value for a constant, and refuted it with another."""

    constant: mpq
    proved: mpq
    refuted: mpq
    point: dict[Term, Term]  # the counterexample


@dataclass
class Result:
    """The stages of `decide` fill this in. It crosses a pipe, so every field must pickle."""

    claim: Claim
    expected: Verdict  # the claim's `expect`, lowered for a fact and under --grid-only
    verdict: Verdict = "unknown"
    reason: str = ""  # why it is only `checked` or `unknown`
    seconds: float = 0.0
    certificate: Certificate | None = None  # set together with the judgement, once the kernel has accepted it
    judgement: Judgement | None = None
    rests_on: tuple[str, ...] = ()  # the judgement's facts, and those of the `choose` claims before it
    grid: GridReport | None = None
    is_grid_whole: bool = False  # the full grid ran, and not only the brief one
    failure: Failure | None = None  # how the claim fails at the counterexample
    threshold: Threshold | None = None  # where it is certified from both sides, and not only by the proof
    repairs: tuple[str, ...] = ()  # of a refuted claim, each proved
    stuck: Term | None = None
    advice: str = ""
    argument: tuple[str, ...] = ()  # the proof in words, if it was asked for
    is_stored: bool = False  # the certificate came from the store
    unsaved: str = ""  # why the certificate could not be stored
    cut_off: tuple[str, ...] = ()  # the stages that the clock ended
    skipped: bool = False
    bug: str = ""  # how the checker crashed or contradicted itself
    stale: Staleness | None = None  # the claim is not confirmed against the present text of its paper
    trial: Trial | None = None  # of a check in Python

    @property
    def status(self) -> Status:
        """No verdict lets a draft or a stale claim pass."""
        return worst([self.verdict_status, Status.SHORT]) if self.stale or self.claim.draft else self.verdict_status

    @property
    def verdict_status(self) -> Status:
        if self.bug:
            return Status.BUG
        if self.trial and self.trial.error:
            return Status.BAD_INPUT
        return Status.PASSED if self.skipped else judge(self.verdict, self.expected)

    @property
    def counterexample(self) -> dict[Term, Term] | None:
        """A value for every variable. Under a limit the values may hold the limit's variable."""
        if self.verdict != "refuted" or self.certificate is None:
            return None
        point = dict(self.certificate.point)
        limit = self.claim.statement.limit
        return {x: point.get(x, x) for x in self.claim.statement.variables if not limit or x is not limit.constant}

    def withdraw(self, reason: str, bug: str = "") -> None:
        self.verdict, self.reason, self.bug = "unknown", reason, bug
        self.certificate, self.judgement, self.failure, self.argument = None, None, None, ()
        self.threshold, self.repairs = None, ()

    def withdrawn(self, reason: str, bug: str = "") -> Result:
        copy = replace(self)
        copy.withdraw(reason, bug)
        return copy


@dataclass(frozen=True)
class Run:
    results: list[Result]
    seconds: float
    unfinished: int = 0  # claims that Ctrl-C left without a result
    decided: int = 0  # claims that were worked on, as opposed to remembered

    @property
    def status(self) -> Status:
        return Status.INTERRUPTED if self.unfinished else worst(result.status for result in self.results)


Memory = dict[Hashable, Result]  # earlier results, by all that deciding their claims looked at


def expectation(claim: Claim, options: Options) -> Verdict:
    if claim.expect == "proved" and claim.is_fact:
        return "unknown"
    return "checked" if claim.expect == "proved" and options.grid_only else claim.expect


def cited(claim: Claim) -> list[Claim]:
    """Each claim and fact that this one cites, directly or not, once."""
    found, seen = [claim], {id(claim)}
    for citing in found:
        for citation in citing.citations:
            if id(citation.claim) not in seen:
                seen.add(id(citation.claim))
                found.append(citation.claim)
    return found[1:]
