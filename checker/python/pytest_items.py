"""A claims file as pytest tests: one for each claim, run in a worker as on the command line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from checker.language import InputError
from checker.language.claims import Claim
from checker.report import words
from checker.run.batch import Batch
from checker.run.errors import BadInput
from checker.run.gate import Status
from checker.run.options import Options, find_settings
from checker.run.papers import Papers
from checker.run.sources import claims_of, read
from checker.run.store import Store


class ClaimsFile(pytest.File):
    batch: Batch

    def collect(self) -> Iterator[pytest.Item]:
        try:
            settings, papers = find_settings(self.path.parent), Papers(read([self.path], run_python=True))
            claims = claims_of(papers.lemmas)
        except (InputError, BadInput) as error:
            raise self.CollectError(str(error)) from None
        self.batch = Batch(claims, Options(settings.timeout, Store(settings.proofs) if settings.cache else None), 1)
        for claim in claims:
            yield ClaimItem.from_parent(self, name=claim.id, claim=claim, batch=self.batch, papers=papers)

    def teardown(self) -> None:
        self.batch.close()


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, batch: Batch, papers: Papers, **others: Any) -> None:
        super().__init__(**others)
        self._claim, self._batch, self._papers = claim, batch, papers

    def runtest(self) -> None:
        try:
            run = self._papers.check(self._batch, [self._claim])
        except InputError as error:
            pytest.fail(str(error), False)
        if run.unfinished:
            raise KeyboardInterrupt
        result = run.results[0]
        self.user_properties += [("verdict", words.verdict(result)), *[("rests_on", fact) for fact in result.rests_on]]
        if result.status is not Status.PASSED:
            pytest.fail(f"{words.headline(result)}\n{words.place(result.claim)}\n{words.explanation(result)}", False)
        if result.rests_on or result.verdict != "proved":
            self.user_properties.append(
                ("checker_note", f"{words.headline(result)}: {words.note(result)}".rstrip(": "))
            )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._claim.place.line - 1, self._claim.id
