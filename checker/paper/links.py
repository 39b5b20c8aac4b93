"""From a claim's `source` and `step` to the parts of the paper that they name."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from checker.language.claims import Place
from checker.language.errors import InputError, Problem, shortened, suggestion
from checker.paper.outline import Paper, Part, Unit


class Link(NamedTuple):
    unit: Unit
    part: Part | None  # None: the claim names no step


def resolve(paper: Paper, source: str, step: str, place: Place, elsewhere: Sequence[str] = ()) -> list[Link]:
    """`elsewhere` holds patterns for the sources that are in no linked file, whose steps go unchecked."""

    def refusal(message: str) -> InputError:
        return InputError([Problem(place, message)])

    def is_elsewhere(label: str) -> bool:
        return label not in paper.labels and any(fnmatchcase(label, pattern) for pattern in elsewhere)

    def find(label: str) -> Link | None:
        if is_elsewhere(label):
            return None
        if label not in paper.labels:
            advice = suggestion(label, paper.labels) + " If it is in another text, list it under `elsewhere`."
            if paper.unbound:
                advice += f" Proofs that `bind` has yet to give a label: {', '.join(paper.unbound[:9])}."
            raise refusal(f"The source {shortened(label)} names nothing in the paper.{advice}")
        if len(set(paper.labels[label])) > 1:
            places = [(part or unit).place for unit, part in paper.labels[label][:2]]
            raise refusal(f"The label {label} is used twice: {' and '.join(f'{p.file}:{p.line}' for p in places)}.")
        return Link(*paper.labels[label][0])

    # A citation may hold commas of its own: `Feller, chapter 2`.
    is_citation = is_elsewhere(source) and not any(label in paper.labels for label in items(source))
    sources = [None] if is_citation else [find(label) for label in items(source)]
    links: list[Link] = []
    for item in items(step):
        name, _, owner = item.partition(" of ")
        owners = [find(owner)] if owner and not is_citation else sources
        if not owners:
            raise refusal(f"The step {shortened(item)} belongs to no source. Add a line `source LABEL` to the lemma.")
        units = [link.unit for link in owners if link]
        found = [Link(unit, part) for unit in units if (part := _part(paper, unit, name))]
        if not found and None not in owners:
            known = ", ".join(list(units[0].parts)[:40])
            raise refusal(f"The step {shortened(name)} names nothing in {units[0].label}, which has: {known}.")
        links += found
    # A source that holds none of the steps is still the claim's source.
    return links + [link for link in sources if link and all(link.unit is not other.unit for other in links)]


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _part(paper: Paper, unit: Unit, name: str) -> Part | None:
    labelled = [part for owner, part in paper.labels.get(name, []) if owner is unit]
    return unit.parts.get(name) or next(iter(labelled), None)
