"""Claims held against their papers: what each names, whether it is confirmed, and what they cover together."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from checker.language import InputError, wording
from checker.language.claims import Claim, Lemma, Place
from checker.language.errors import Problems
from checker.paper import lock, staleness
from checker.paper.coverage import Entry, Section, cover, cover_unlinked
from checker.paper.links import Link, resolve
from checker.paper.outline import Paper, read_paper
from checker.run import library
from checker.run.encoding import fingerprint
from checker.run.errors import BadInput
from checker.run.gate import NEGATIVE
from checker.run.options import Settings, settings_for
from checker.run.result import Result, Run

if TYPE_CHECKING:
    from checker.run.batch import Batch, Progress


def paper_of(settings: Settings) -> Paper:
    for file in settings.paper:
        if not os.path.isfile(file):
            raise BadInput(f"There is no file {file}, which is named as the paper.")
    paper = read_paper([Path(os.path.relpath(file)) for file in settings.paper], dict(settings.bind))
    for label in paper.unused_bindings:
        choice = f" Those without a statement are: {', '.join(paper.unbound)}." if paper.unbound else ""
        raise BadInput(f"{settings.folder / 'pyproject.toml'}: `bind` gives {label} to no proof of the paper.{choice}")
    return paper


class Project:
    """One paper, the claims that are linked to it, and their lock file."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.paper = settings, paper_of(settings)
        self.links: dict[Place, list[Link]] = {}  # by the place of a claim or of a `prose` line

    def link(self, lemma: Lemma, problems: Problems) -> None:
        named = [(claim.source, claim.step, claim.place) for claim in lemma.claims]
        named += [(source, step, place) for (step, _), (source, place) in _prose(lemma)]
        faulty = set[str]()
        for source in dict.fromkeys([source for source, _, _ in named] or [lemma.source]):
            try:
                resolve(self.paper, source, "", lemma.place, self.settings.elsewhere)
            except InputError as error:  # once for the lemma, and not for each of its claims
                problems.found += error.problems
                faulty.add(source)
        for source, step, place in named:
            if source not in faulty:
                with problems.gathering():
                    self.links[place] = resolve(self.paper, source, step, place, self.settings.elsewhere)

    @cached_property
    def confirmed(self) -> dict[str, lock.Record]:
        return lock.read_lock(self.settings.lock)

    def key(self, claim: Claim) -> str:
        file = os.path.relpath(os.path.realpath(claim.place.file), os.path.realpath(self.settings.folder))
        return f"{Path(file).as_posix()}:{claim.id}"

    def record(self, claim: Claim) -> lock.Record:
        passages = staleness.passages(self.paper, self.links[claim.place])
        return lock.Record(wording.in_one_line(claim), fingerprint(claim.statement), passages)

    def confirm(self, claims: Sequence[Claim], among: Sequence[Claim]) -> None:
        """Also forgets the claims that have left the files of `among`, and those of files that are gone."""
        among = [claim for claim in among if claim.place in self.links]
        present = {self.key(claim) for claim in among if self.links.get(claim.place)}
        files = {self.key(claim).rpartition(":")[0] for claim in among}
        with lock.updating(self.settings.lock) as records:
            for key in records.keys() - present:
                file = key.rpartition(":")[0]
                if file in files or not os.path.exists(self.settings.folder / file):
                    del records[key]
            records.update({self.key(claim): self.record(claim) for claim in claims})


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

    def staleness(self, claim: Claim) -> staleness.Staleness | None:
        project = self.project(claim)
        if project is None or claim.draft or not self._asks_confirmation:
            return None
        return staleness.compare(project.confirmed.get(project.key(claim)), project.record(claim))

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
        claims = [(result.claim, Entry(_state(result), result.claim.id, result.claim)) for result in run.results]
        entries = [(claim.source, claim.step, claim.place, entry) for claim, entry in claims]
        for lemma in self.lemmas:
            entries += [(source, step, place, Entry("prose", why)) for (step, why), (source, place) in _prose(lemma)]
        if not self.projects:
            return cover_unlinked((source, step, entry) for source, step, _, entry in entries if source)
        return [
            section
            for project in self.projects.values()
            for section in cover(
                project.paper, [(link, e) for *_, place, e in entries for link in project.links.get(place, [])]
            )
        ]


def _prose(lemma: Lemma) -> Iterator[tuple[tuple[str, str], tuple[str, Place]]]:
    return zip(lemma.prose, lemma.prose_origins, strict=True)


def _state(result: Result) -> str:
    if result.claim.draft:
        return "draft"
    if result.verdict in NEGATIVE:
        return result.verdict
    if result.stale:
        return "stale"
    return "cited" if (result.claim.is_fact or result.rests_on) and not result.bug else result.verdict
