"""One paper with the claims that are linked to it. Only a run that has a paper loads the LaTeX reader."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from checker.language import InputError, wording
from checker.language.claims import Claim, Lemma, Place
from checker.language.errors import Problems
from checker.paper import lock, staleness
from checker.paper.links import Link, resolve
from checker.paper.outline import Paper, read_paper
from checker.run.encoding import fingerprint
from checker.run.errors import BadInput
from checker.run.options import Settings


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
        named += [(source, step, place) for step, _, source, place in lemma.prose]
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

    def staleness(self, claim: Claim) -> staleness.Staleness | None:
        return staleness.compare(self.confirmed.get(self.key(claim)), self.record(claim))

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
