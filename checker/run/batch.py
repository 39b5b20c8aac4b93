"""Many claims to their results: each is decided on its own, and then answers for the claims it relies on."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any, Self

from checker.kernel.certificate import Certificate, Step
from checker.language.claims import Claim
from checker.run.decide import findings, usable_proof
from checker.run.gate import NEGATIVE
from checker.run.options import Options, Swept
from checker.run.result import Memory, Result, Run, cited, expectation
from checker.run.shares import sweep_together
from checker.run.workers import GRACE_SECONDS, Lost, Workers, attempt, next_ready

Progress = Callable[[int, int], None]  # claims done, of how many
Proofs = dict[str, Step]


class Batch:
    """The claims that may be asked for, and the workers that decide them. With `jobs=0`, this process does.

    A `memory` that is handed from batch to batch spares the claims that have not changed.
    """

    def __init__(self, claims: Sequence[Claim], options: Options, jobs: int, memory: Memory | None = None) -> None:
        self._real_path = cache(os.path.realpath)
        distinct: dict[tuple[str, str], Claim] = {}
        facts = [other for claim in claims for other in cited(claim) if other.is_fact]
        for claim in [*claims, *facts]:
            distinct.setdefault(self._key(claim), claim)
        self._claims = list(distinct.values())
        self._positions = {key: position for position, key in enumerate(distinct)}
        self._choices = [claim for claim in self._claims if claim.statement.conclusion.op == "exists"]
        self._options, self._jobs, self._memory = options, jobs, memory
        self._decided: dict[int, Result] = {}
        self._job = partial(findings, options)
        self._workers = (
            Workers(self._job, self._claims, size=jobs, seconds=options.timeout + GRACE_SECONDS) if jobs else None
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def check(self, claims: Sequence[Claim], progress: Progress = lambda done, total: None) -> Run:
        """The results in the order of `claims`. After Ctrl-C, those that are complete."""
        start = time.monotonic()
        needed = dict.fromkeys(position for claim in claims for position in self._needs(claim))
        waiting = [position for position in needed if not self._recall(position)]
        before = len(self._decided)

        def done() -> int:
            return len(self._decided) - before

        with suppress(KeyboardInterrupt):
            for position, answer in self._answers(waiting, lambda: progress(done(), len(waiting))):
                self._note(position, answer)
        if done() < len(waiting):
            self.close()
        complete = [claim for claim in claims if all(position in self._decided for position in self._needs(claim))]
        results = [self._settle(claim) for claim in complete]
        return Run(results, time.monotonic() - start, len(claims) - len(results), done())

    def _key(self, claim: Claim) -> tuple[str, str]:
        return self._real_path(claim.place.file), claim.id

    def _position(self, claim: Claim) -> int:
        return self._positions[self._key(claim)]

    def _choice(self, claim: Claim, name: str) -> Claim | None:
        """The `choose` claim of that id: in the claim's own file, or else the only one there is."""
        found = [choice for choice in self._choices if choice.id == name]
        found = [choice for choice in found if choice.place.file == claim.place.file] or found
        return found[0] if len(found) == 1 else None

    def _needs(self, claim: Claim) -> list[int]:
        """The positions of the claims that this one's result takes, its own last."""
        choices = [choice for name in claim.after if (choice := self._choice(claim, name))]
        return [
            self._position(other)
            for owner in [*choices, claim]
            for other in [*[fact for fact in cited(owner) if fact.is_fact], owner]
        ]

    def _answers(self, positions: list[int], tick: Callable[[], None]) -> Iterator[tuple[int, dict[str, Any] | Lost]]:
        offers: dict[int, Certificate] = {}
        swept = sweep_together({k: self._claims[k] for k in positions}, self._options, self._jobs, tick)
        if self._options.scheduler:
            positions = yield from self._from_cluster(positions, swept, offers, tick)
        coming = set(positions)

        def inputs(position: int) -> tuple[Proofs, Certificate | None, Swept | None] | None:
            """A claim waits for those that it cites, and so need not prove them again."""
            cites = {c.claim.id: self._positions.get(self._key(c.claim)) for c in self._claims[position].citations}
            if any(other in coming and other not in self._decided for other in cites.values()):
                return None
            found = {name: self._decided[other].certificate for name, other in cites.items() if other in self._decided}
            proofs = {name: proof for name, c in found.items() if (proof := usable_proof(c))}
            return proofs, offers.get(position), swept.get(position)

        if self._workers:
            yield from self._workers.run(positions, tick, inputs, lambda position: self._claims[position].place.file)
            return
        waiting = dict.fromkeys(positions)
        while job := next_ready(waiting, inputs):
            yield job[0], attempt(self._job, self._claims[job[0]], *job[1])

    def _from_cluster(
        self, positions: list[int], swept: dict[int, Swept], offers: dict[int, Certificate], tick: Callable[[], None]
    ) -> Generator[tuple[int, dict[str, Any] | Lost], None, list[int]]:
        """Only `checked` and `unknown` are taken as they come. Returns the positions that are left to do here."""
        from checker.run import cluster

        left = dict.fromkeys(positions)
        for claim, answer in cluster.search([(self._claims[k], swept.get(k)) for k in positions], self._options, tick):
            position = self._position(claim)
            if not isinstance(answer, Lost) and answer["certificate"]:
                offers[position] = answer["certificate"]
            elif isinstance(answer, Lost) or answer["verdict"] in ("checked", "unknown"):
                del left[position]
                yield position, answer
        return list(left)

    def _recall(self, position: int) -> bool:
        claim = self._claims[position]
        if self._memory and (known := self._memory.get(_essence(claim))):
            self._decided[position] = replace(known, claim=claim, expected=expectation(claim, self._options))
        return position in self._decided

    def _note(self, position: int, answer: dict[str, Any] | Lost) -> None:
        claim = self._claims[position]
        if isinstance(answer, Lost):
            bug = (answer.traceback or answer.reason) if answer.crashed else ""
            expected = expectation(claim, self._options)
            result = Result(claim, expected, reason=answer.reason, seconds=answer.seconds, bug=bug)
        else:
            result = Result(claim, **answer)
        self._decided[position] = result
        if self._memory is not None and not (result.bug or claim.construction):  # Python may have changed unseen
            self._memory[_essence(claim)] = result

    def _settle(self, claim: Claim) -> Result:
        """The claim's own result, less what its facts and choices do not bear out."""
        result = self._decided[self._position(claim)]
        if result.verdict == "proved":
            for name in claim.after:
                choice = self._choice(claim, name)
                if choice is None:
                    return result.withdrawn(f"it comes after {name}: check the file that holds that claim as well")
                chosen = self._with_facts(self._decided[self._position(choice)])
                if chosen.verdict != "proved":
                    return result.withdrawn(f"it comes after {name}, which is not proved", chosen.bug)
                result = replace(result, rests_on=tuple(dict.fromkeys(result.rests_on + chosen.rests_on)))
        return self._with_facts(result)

    def _with_facts(self, result: Result) -> Result:
        for fact in cited(result.claim):
            if fact.is_fact and fact.id in result.rests_on:
                tested = self._decided[self._position(fact)]
                if tested.verdict in NEGATIVE:
                    return result.withdrawn(f"it rests on the fact {fact.id}, which is {tested.verdict}")
                if tested.bug:
                    return result.withdrawn(f"it rests on the fact {fact.id}, on which {tested.reason}", tested.bug)
        return result


def _essence(claim: Claim) -> Hashable:
    """All that deciding a claim looks at."""
    return tuple(
        (c.id, c.statement, c.lets, c.grid, c.cases, c.is_fact, tuple((x.claim.id, x.instance) for x in c.citations))
        for c in [claim, *cited(claim)]
    )
