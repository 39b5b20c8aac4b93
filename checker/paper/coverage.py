"""For each part of a paper, the claims that name it and the weakest of their verdicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.language.claims import Claim, Place
from checker.paper.links import Link, items
from checker.paper.outline import PROOF, Paper, Part, Unit
from checker.paper.passages import pieces

# Weakest first. `stale` stands for any better verdict on a claim that is not confirmed against the present text.
STATES = ("refuted", "vacuous", "draft", "stale", "unknown", "checked", "cited", "proved", "prose", "untouched")
NO_STEP = "(no step)"  # such a claim is about some part of its theorem, and is no proof of the statement


class Entry(NamedTuple):
    state: str
    name: str  # a claim's id, or the reason for prose
    claim: Claim | None = None


@dataclass
class Row:
    step: str
    place: Place | None = None
    entries: list[Entry] = field(default_factory=list)

    @property
    def state(self) -> str:
        return min((entry.state for entry in self.entries), key=STATES.index, default="untouched")


class Section(NamedTuple):
    label: str
    about: str  # the kind and the title
    rows: list[Row]


def tally(sections: Iterable[Section]) -> dict[str, int]:
    """Strongest first."""
    counts = Counter(row.state for section in sections for row in section.rows)
    return {state: counts[state] for state in [*reversed(STATES[:-2]), *STATES[-2:]] if counts[state]}


def cover(paper: Paper, entries: Iterable[tuple[Link, Entry]]) -> list[Section]:
    found: dict[Link, list[Entry]] = {}
    for link, entry in entries:
        found.setdefault(link, []).append(entry)
    sections = []
    for unit in paper.units:
        rows = [
            Row(part.name if part else NO_STEP, (part or unit).place, found.get(Link(unit, part), []))
            for part in [*unit.parts.values(), None]
            if Link(unit, part) in found or (part and _needs_a_claim(unit, part))
        ]
        sections += [Section(unit.label, unit.kind + f" ({unit.title})" * bool(unit.title), rows)] * bool(rows)
    return sections


def _needs_a_claim(unit: Unit, part: Part) -> bool:
    if part.is_equation:
        return True
    return not unit.is_running_text and (part.name != PROOF or any(piece != "." for piece in pieces(part.tokens)))


def cover_unlinked(entries: Iterable[tuple[str, str, Entry]]) -> list[Section]:
    """From each entry's source and step alone. With no paper, nothing is known of the steps that no claim names."""
    sources: dict[str, dict[str, Row]] = {}
    for source, steps, entry in entries:
        for step in items(steps) or [NO_STEP]:
            sources.setdefault(source, {}).setdefault(step, Row(step)).entries.append(entry)
    return [
        Section(source, "", [rows[step] for step in sorted(rows, key=_in_order)]) for source, rows in sources.items()
    ]


def _in_order(step: str) -> list[str]:
    return [piece.zfill(9) for piece in step.replace("/", ".").split(".")]
