"""From a claim to a certificate: a proof and a point that meets the hypotheses, or else a refutation or a clash."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from types import MappingProxyType

from checker.kernel.certificate import Certificate, Decision, Rejected, Step
from checker.kernel.context import Context
from checker.kernel.domain import holds
from checker.kernel.normal import Meter
from checker.kernel.replay import MOST_WORK, check, main_goal, point_goal, replay
from checker.kernel.rules.goal import Goal
from checker.kernel.statement import Limit
from checker.kernel.terms import FORMULAS, Term, all_of
from checker.language.claims import Claim
from checker.search import points
from checker.search.advice import advice
from checker.search.engine import ALLOWANCES, Engine, Tactic
from checker.search.hints import facts_of, hinted
from checker.search.library import Library, position, standing
from checker.search.limits.paths import Paths
from checker.search.samples import floating
from checker.search.sampling import Scene
from checker.search.tactics import TACTICS, abstraction

WORK_A_STEP = 150
LEMMA_WORK = 600_000  # for a cited claim, whoever cites it
WITNESS_WORK = 50_000  # for a point that meets the hypotheses, once the claim has its proof
NARROWING_STEPS = 100

Proofs = Mapping[str, Step]  # by the ids of their claims
Refuter = Callable[[], Certificate | None]
_NO_PROOFS: Proofs = MappingProxyType({})


@dataclass(frozen=True)
class Attempt:
    certificate: Certificate | None = None
    stuck: Term | None = None  # the subgoal that no move proved
    advice: str = ""


def find_certificate(
    claim: Claim,
    steps: int,
    witness: Mapping[Term, Term] | None = None,
    known: Proofs = _NO_PROOFS,
    refute: Refuter = lambda: None,
) -> Attempt:
    """`witness` is a point that is known to meet the hypotheses. `known` spares the search for cited claims.

    `refute` gets its turn once the claim looks false, or has no short proof.
    """
    search = Search(claim, steps, known)
    with floating():
        with suppress(Rejected):  # the work is spent, or the claim is too large for the normal form
            if certificate := search.certificate(witness, cache(refute)):
                return Attempt(narrow(claim, certificate) if certificate.verdict == "vacuous" else certificate)
        search.meter.limit += 20_000
        with suppress(Rejected):
            return search.explanation()
    return Attempt(advice="the claim is too large for the normal form: split it into smaller steps")


def narrow(claim: Claim, certificate: Certificate) -> Certificate:
    """The certificate, or another with its verdict, that uses as few hypotheses as a short search can do with."""
    used = list(range(len(claim.statement.hypotheses)) if certificate.hypotheses is None else certificate.hypotheses)
    facts = {name: fact.statement for name, fact in facts_of(claim).items()}
    for dropped in reversed(used[:40]):
        fewer = tuple(i for i in used if i != dropped)
        for searches in (False, True):
            with floating(), suppress(Rejected):
                search = Search(claim, NARROWING_STEPS)
                proof = search.proof(certificate.verdict, fewer) if searches else certificate.proof
                trial = replace(certificate, proof=proof, hypotheses=fewer)
                replay(claim.statement, trial, facts)
                certificate, used = trial, list(fewer)
                break
    return certificate


def _engine(claim: Claim, library: Library, root: Term | None = None, known: Proofs = _NO_PROOFS) -> Engine:
    def proof_of(cited: Claim, limit: Limit | None) -> Step | None:
        if cited.id in known and cited.statement.limit == limit:
            return known[cited.id]
        if cited.id in known:  # with more parameters, the same proof serves as a rule
            with suppress(Rejected):
                check(_general_goal(cited, holds(cited.statement.conclusion), limit, MOST_WORK), known[cited.id])
                return known[cited.id]
        return _cited_proof(cited, limit)

    hints = Tactic(partial(hinted, claim, proof_of), 0, lambda node: node.origin is None and node.formula is root)
    lets = tuple([value for _, value in claim.lets if value.op not in FORMULAS | {"lambda"}])
    naming = Tactic(partial(abstraction.named_terms, lets), 0, abstraction.is_as_written)
    return Engine((hints, naming, *TACTICS), frozenset(claim.statement.variables), library)


def _general_goal(claim: Claim, conclusion: Term, limit: Limit | None, work: int = LEMMA_WORK) -> Goal:
    """With work of its own, so that what a claim may spend does not depend on what was proved before it."""
    facts = {name: fact.statement for name, fact in facts_of(claim).items()}
    return Goal(Context(Meter(work), facts, limit), conclusion, holds(all_of(*claim.statement.hypotheses)))


def _general_proof(claim: Claim, conclusion: Term, library: Library, limit: Limit | None = None) -> Step | None:
    with suppress(Rejected):
        return _engine(claim, library, conclusion).prove(_general_goal(claim, conclusion, limit))
    return None


_library_proofs: dict[str, Step | None] = {}


def _library_proof(claim: Claim) -> Step | None:
    if claim.name not in _library_proofs:
        library = Library(_library_proof, position(claim.name))
        _library_proofs[claim.name] = _general_proof(claim, claim.statement.conclusion, library)
    return _library_proofs[claim.name]


@lru_cache(maxsize=256)
def _cited_proof(claim: Claim, limit: Limit | None) -> Step | None:
    return _general_proof(claim, holds(claim.statement.conclusion), Library(_library_proof, standing(claim)), limit)


class Search:
    def __init__(self, claim: Claim, steps: int, known: Proofs = _NO_PROOFS) -> None:
        self.known = known
        self.claim, self.statement, self.meter = claim, claim.statement, Meter(steps * WORK_A_STEP)
        self.facts = {name: fact.statement for name, fact in facts_of(claim).items()}
        self.engine = _engine(claim, Library(_library_proof))
        self.goal: Goal | None = None

    def proof(self, verdict: Decision, used: tuple[int, ...] | None = None) -> Step | None:
        goal = main_goal(self.statement, verdict == "vacuous", self.meter, self.facts, used)
        return _engine(self.claim, self.engine.library, goal.formula, self.known).prove(goal)

    def certificate(self, witness: Mapping[Term, Term] | None, refute: Refuter) -> Certificate | None:
        goal = self.goal = main_goal(self.statement, False, self.meter, self.facts)
        self.engine = _engine(self.claim, self.engine.library, goal.formula, self.known)
        scene = self.engine.scene(goal.context)
        seems_empty = witness is None and (goal.context.absurd or not scene.samples.size)
        looks_false = not self.statement.limit and (witness is None or scene.samples.denies(self.statement.conclusion))
        if looks_false and (refutation := refute()):
            return refutation
        clash = main_goal(self.statement, True, self.meter, self.facts)
        if seems_empty and (proof := self.engine.prove(clash, ALLOWANCES[:5])):
            return Certificate("vacuous", proof=proof)
        if self.statement.limit is not None:
            return self._under_limit(goal, scene)
        if not goal.context.absurd and not self._is_evident(goal):
            refutation = self.located("refuted", points.candidates(scene, self.statement, failing=True))
            if refutation:
                return refutation
        truths = scene.samples.truths(self.statement.conclusion)
        trusted = [row for row, truth in enumerate(truths) if truth is not False]
        if len(trusted) * 4 > scene.samples.size * 3:  # the others are rounding errors
            scene.samples = scene.samples.select(trusted)
        if self.claim.is_fact:
            return None
        if not self.engine.prove(goal, ALLOWANCES[:1]) and (refutation := refute()):
            return refutation
        if not (proof := self.engine.prove(goal, ALLOWANCES[1:])):
            return None
        self.meter.limit += WITNESS_WORK
        if witness is not None:
            return Certificate("proved", tuple(witness.items()), proof=proof)
        located = self.located("proved", points.candidates(scene, self.statement, failing=False))
        return located and replace(located, proof=proof)

    def _under_limit(self, goal: Goal, scene: Scene) -> Certificate | None:
        """No sample settles such a claim, so the search goes by turns for a proof and for a path that refutes it."""
        paths = Paths(scene, self.statement, goal.formula)
        failing: list[tuple[bool, points.Point]] | None = None
        for allowances, share, tries in ((ALLOWANCES[:2], 0.4, 3), (ALLOWANCES[2:4], 0.4, 12), (ALLOWANCES[4:], 1, 0)):
            proof = None
            with self._share_of_work(share):
                proof = None if self.claim.is_fact else self.engine.prove(goal, allowances)
            if proof:
                self.meter.limit += WITNESS_WORK
                located = self.located("proved", paths.meeting(), ALLOWANCES[:4], most=4)
                return located and replace(located, proof=proof)
            with self._share_of_work(0.5):
                failing = list(paths.failing()) if failing is None else failing
                for _ in range(tries):
                    if not failing or (tries < 12 and not failing[0][0]):  # those not seen to fail wait a turn
                        break
                    seen_to_fail, path = failing.pop(0)
                    with self._share_of_work(0.6):
                        if refutation := self.located("refuted", [path], ALLOWANCES[: 1 + seen_to_fail]):
                            return refutation
        return None

    @contextmanager
    def _share_of_work(self, share: float) -> Iterator[None]:
        meter, whole = self.meter, self.meter.limit
        meter.limit = meter.spent + int(share * (whole - meter.spent))
        try:
            with suppress(Rejected):
                yield
        finally:
            meter.limit = whole

    @staticmethod
    def _is_evident(goal: Goal) -> bool:
        return goal.context.shows(goal.formula)

    def located(
        self,
        verdict: Decision,
        tries: Iterable[points.Point],
        allowances: Sequence[int] = ALLOWANCES[:3],
        most: int = 3,
    ) -> Certificate | None:
        """A certificate with the first of these points that the kernel will accept."""
        failing, undecided = verdict == "refuted", []
        for point in tries:
            outcome = None if self.statement.limit else points.outcome(self.statement, point, failing)
            if outcome:
                return Certificate(verdict, tuple(point.items()))
            undecided += [point] if outcome is None and point not in undecided else []
        for point in undecided[:most]:
            point = point if self.statement.limit else points.for_proof(point, self.statement)
            goal = point_goal(self.statement, point, failing, self.meter, self.facts)
            if proof := Engine(TACTICS, frozenset(), self.engine.library).prove(goal, allowances):
                return Certificate(verdict, tuple(point.items()), proof)
        return None

    def explanation(self) -> Attempt:
        node = self.goal and self.engine.stuck(self.goal)
        return Attempt(None, node.formula, advice(node)) if node else Attempt()
