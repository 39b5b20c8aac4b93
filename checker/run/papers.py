"""Claims held against their papers: what each names, whether it is confirmed, and what they cover together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from checker.language.claims import Claim, Lemma
from checker.language.errors import Problems
from checker.run import library
from checker.run.gate import NEGATIVE
from checker.run.options import Settings, settings_for
from checker.run.result import Result, Run

if TYPE_CHECKING:
    from checker.paper.coverage import Section
    from checker.paper.staleness import Staleness
    from checker.run.batch import Batch, Progress
    from checker.run.project import Project


class Papers:
    """Each file of claims goes by the settings nearest to it, so that the gate is the same from every folder.

    With `given`, all claims are linked to those files instead, and none needs confirming.
    """

    def __init__(self, lemmas: Sequence[Lemma] = (), given: Sequence[Path] = (), base: Settings | None = None) -> None:
        self.lemmas, self._asks_confirmation = lemmas, not given
        self.projects: dict[Path, Project] = {}
        self._homes: dict[str, Project] = {}
        for file in dict.fromkeys(lemma.place.file for lemma in lemmas):
            if given:
                settings = replace(base or Settings(), paper=tuple(given))
            else:
                settings = Settings() if library.holds(Path(file)) else settings_for(Path(file))
            if settings.paper:
                from checker.run.project import Project

                folder = settings.folder.resolve()
                self._homes[file] = self.projects[folder] = self.projects.get(folder) or Project(settings)
        problems = Problems()
        for lemma in lemmas:
            if project := self._homes.get(lemma.place.file):
                project.link(lemma, problems)
        problems.check()

    def project(self, claim: Claim) -> Project | None:
        """If the claim names a part of its paper."""
        project = self._homes.get(claim.place.file)
        return project if project and project.links.get(claim.place) else None

    def staleness(self, claim: Claim) -> Staleness | None:
        project = self.project(claim)
        if project is None or claim.draft or not self._asks_confirmation:
            return None
        return project.staleness(claim)

    def check(self, batch: Batch, claims: Sequence[Claim], progress: Progress = lambda done, total: None) -> Run:
        """The batch's results, each with its staleness. Drafts are not decided."""
        stale = [self.staleness(claim) for claim in claims]  # first, so that a damaged lock file costs no run
        run = batch.check([claim for claim in claims if not claim.draft], progress)
        found = {(result.claim.place, result.claim.id): result for result in run.results}
        results = []
        for claim, changes in zip(claims, stale, strict=True):
            if claim.draft:
                results.append(Result(claim, claim.expect, reason="a draft is not decided"))
            elif result := found.get((claim.place, claim.id)):
                results.append(replace(result, stale=changes))
        return replace(run, results=results)

    def coverage(self, run: Run) -> list[Section]:
        """Of the linked papers, or else of the sources that the claims name."""
        from checker.paper.coverage import Entry, cover, cover_unlinked

        claims = [(result.claim, Entry(_state(result), result.claim.id, result.claim)) for result in run.results]
        entries = [(claim.source, claim.step, claim.place, entry) for claim, entry in claims]
        for lemma in self.lemmas:
            entries += [(source, step, place, Entry("prose", why)) for step, why, source, place in lemma.prose]
        if not self.projects:
            return cover_unlinked((source, step, entry) for source, step, _, entry in entries if source)
        return [
            section
            for project in self.projects.values()
            for section in cover(
                project.paper, [(link, e) for *_, place, e in entries for link in project.links.get(place, [])]
            )
        ]


def _state(result: Result) -> str:
    if result.claim.draft:
        return "draft"
    if result.verdict in NEGATIVE:
        return result.verdict
    if result.stale:
        return "stale"
    return "cited" if (result.claim.is_fact or result.rests_on) and not result.bug else result.verdict
