"""The passages that a claim depends on, and how they have changed since it was confirmed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from checker.language.errors import InputError
from checker.paper.formulas import translate
from checker.paper.links import Link
from checker.paper.lock import Record
from checker.paper.outline import STATEMENT, Paper, Part, Unit
from checker.paper.passages import Formula, cited, formulas, mathematics, pieces, spelling
from checker.paper.tokens import PARAGRAPH, Token, tokenize, written

_DEFINING = frozenset({"let", "set", "put", "define", "take", "choose", "write", "fix", "where", "throughout"})


class Change(NamedTuple):
    passage: str  # empty for the claim itself
    old: list[str]  # the sentences that went
    new: list[str]  # those that came
    readings: list[str]  # the new relations, in the claim language


class Staleness(NamedTuple):
    is_new: bool  # the claim was never confirmed
    changes: list[Change]


def passages(paper: Paper, links: Iterable[Link]) -> dict[str, str]:
    """By name, each as one line of LaTeX."""
    found = {name: tokens for link in links for name, tokens in _watched(paper, link)}
    texts = {name: written(tokens).removesuffix(PARAGRAPH).strip() for name, tokens in found.items()}
    used = [token.text for tokens in found.values() for token in tokens]
    # A macro that is a program stays unexpanded, so its definition is watched instead.
    for name in used:
        if name in paper.macros.programs and name not in texts:
            texts[name] = written(body := paper.macros.programs[name])
            used += [token.text for token in body]
    return {name: text for name, text in texts.items() if text}


def _watched(paper: Paper, link: Link) -> Iterator[tuple[str, list[Token]]]:
    """The step with its substeps, or else the whole theorem and proof; the statement; and what those draw on."""
    unit, own = link
    read: list[Token] = []
    for part in unit.parts.values():
        is_inside = own is None or part.name == STATEMENT or part.name.startswith(f"{own.name}/")
        if part is own or (is_inside and not part.is_equation):
            read += part.tokens
            yield f"{unit.label} {part.name}", part.tokens
    for label in cited(read):
        for _, equation in paper.labels.get(label, [])[:1]:
            if equation and equation.is_equation:
                yield label, _joined(formula for formula in formulas(equation.tokens) if label in formula.labels)
    needed = " ".join(f" {spelling(formula)} " for formula in formulas(read))
    used: dict[str, Formula] = {}
    for part in _before(paper, unit, own):
        for name, formula in reversed(_definitions(part)):
            if name not in used and re.search(rf"(?<!\S){re.escape(name)} (?![_'])", needed):
                used[name], needed = formula, f"{needed} {spelling(formula)} "
    yield f"{unit.label} {own.name + ' ' if own else ''}definitions", _joined(reversed(used.values()))


def _before(paper: Paper, unit: Unit, own: Part | None) -> list[Part]:
    """Where a symbol may be defined, nearest first: earlier steps, then the text and definitions above the theorem."""
    above = [other for other in paper.units[: paper.units.index(unit)] if other.sets_notation]
    parts = [part for other in above for part in other.parts.values()]
    steps = list(unit.parts.values())
    parts += steps[: steps.index(own)] if own else []
    return [part for part in reversed(parts) if not part.is_equation]


@lru_cache(maxsize=4096)
def _definitions(part: Part) -> list[tuple[str, Formula]]:
    """The equations in sentences that say `let` or the like, and those with `:=`, each with its left side."""
    found, is_defining = [], False
    for piece in pieces(part.tokens):
        if not isinstance(piece, Formula):
            is_defining = piece != "." and (is_defining or piece in _DEFINING)
        elif equation := re.match(r"(.+?)(?: \( .*? \))? (: =|\\coloneqq|=) ", spelling(piece)):
            found += [(equation[1], piece)] * (is_defining or equation[2] != "=")
    return found


def _joined(some: Iterable[Formula]) -> list[Token]:
    tokens: list[Token] = []
    for formula in some:
        opening, closing, stop = [formula.start._replace(text=text, spaced=False) for text in (r"\(", r"\)", ".")]
        tokens += [opening._replace(spaced=True), *formula.tokens, closing, stop]
    return tokens


def compare(old: Record | None, new: Record) -> Staleness | None:
    if old is None:
        return Staleness(True, [Change(name, [], [text], []) for name, text in new.paper.items()])
    changes = [Change("", [old.claim], [new.claim], [])] if old.meaning != new.meaning else []
    for name in dict.fromkeys([*new.paper, *old.paper]):
        before, now = old.paper.get(name, ""), new.paper.get(name, "")
        if before != now and (name.startswith("\\") or _mathematics(before) != _mathematics(now)):
            changes.append(Change(name, *_differing(before, now), _readings(before, now)))
    return Staleness(False, changes) if changes else None


@lru_cache(maxsize=1024)
def _mathematics(text: str) -> list[str]:
    try:
        return mathematics(tokenize(text, "<lock>"))
    except InputError:
        return [text]


def _differing(before: str, now: str) -> tuple[list[str], list[str]]:
    """The sentences that only one of the two has."""
    old, new = [re.split(r"(?<=\.) (?![^A-Z]{0,3}\\(?:\]|end))|\s*\\par\b\s*", text) for text in (before, now)]
    squeezed = [["".join(sentence.split()) for sentence in some] for some in (old, new)]
    matcher = SequenceMatcher(None, squeezed[0], squeezed[1], autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    if not edits:
        return [before], [now]
    return [s for _, a, b, _, _ in edits for s in old[a:b] if s], [s for _, _, _, a, b in edits for s in new[a:b] if s]


def _readings(before: str, now: str) -> list[str]:
    found, known = [], set(_mathematics(before))
    with suppress(InputError):
        for formula in formulas(tokenize(now, "<lock>")):
            with suppress(InputError):
                if spelling(formula) not in known and not (read := translate(formula.tokens, formula.start)).doubts:
                    found.append(", ".join(read.clauses))
    return found
