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

_SETTING = re.compile("let|set|put|define|take|choose|write|fix|where|assume|suppose|throughout")
_SIGN = re.compile(r" (?::|=|<|>|,|\\le|\\ge|\\in|\\ne|\\coloneqq)(?= )")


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
    # A macro that is a program stays unexpanded, so its definition is watched, with those of the macros in it.
    for name in used:
        body = paper.macros[name].body if name in paper.macros else paper.macros.programs.get(name)
        if body and name not in texts:
            texts[name] = written(body)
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
    used: list[Formula] = []
    for part in _before(paper, unit, own):
        for names, formula in reversed(_settings(part)):
            if any(re.search(rf"(?<!\S){re.escape(name)} (?![_'])", needed) for name in names):
                used.append(formula)
                needed += f" {spelling(formula)} "
    yield f"{unit.label} {own.name + ' ' if own else ''}notation", _joined(reversed(used))


def _before(paper: Paper, unit: Unit, own: Part | None) -> list[Part]:
    """Where a symbol may be defined, nearest first: earlier steps, then the text and definitions above the theorem."""
    above = [other for other in paper.units[: paper.units.index(unit)] if other.sets_notation]
    parts = [part for other in above for part in other.parts.values()]
    steps = list(unit.parts.values())
    parts += [step for step in steps[: steps.index(own)] if step.name != STATEMENT] if own else []
    return [part for part in reversed(parts) if not part.is_equation]


@lru_cache(maxsize=4096)
def _settings(part: Part) -> list[tuple[list[str], Formula]]:
    """The relations in sentences that say `let` or the like, and those with `:=`, each with what it is about."""
    found, is_setting = [], False
    for piece in pieces(part.tokens):
        if not isinstance(piece, Formula):
            is_setting = piece != "." and (is_setting or bool(_SETTING.fullmatch(piece)))
        elif _SIGN.search(text := spelling(piece)) and (is_setting or " : = " in text or r"\coloneqq" in text):
            sides = _SIGN.split(text.partition(" = ")[0])
            names = [re.sub(r" \( .*", "", side.strip()) for side in sides]  # a function goes by its name
            found.append(([name for name in names if re.search(r"[^\W\d]", name)], piece))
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
    changes = []
    if old.meaning != new.meaning:
        changes.append(Change("", *_differing(old.claim.split("; "), new.claim.split("; ")), []))
    for name in dict.fromkeys([*new.paper, *old.paper]):
        before, now = old.paper.get(name, ""), new.paper.get(name, "")
        if before != now and (name.startswith("\\") or _mathematics(before) != _mathematics(now)):
            change = Change(name, *_differing(_sentences(before), _sentences(now)), _readings(before, now))
            changes += [change] * all(change[1:] != other[1:] for other in changes)  # passages may overlap
    return Staleness(False, changes) if changes else None


@lru_cache(maxsize=1024)
def _mathematics(text: str) -> list[str]:
    try:
        return mathematics(tokenize(text, "<lock>"))
    except InputError:
        return [text]


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) (?!\\(?:\]|\)|end|qedhere|label))|\s*\\par\b\s*", text)


def _differing(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """The pieces that only one of the two has."""
    squeezed = [["".join(piece.split()) for piece in some] for some in (old, new)]
    matcher = SequenceMatcher(None, squeezed[0], squeezed[1], autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    if not edits:
        return old, new
    return [s for _, a, b, _, _ in edits for s in old[a:b] if s], [s for _, _, _, a, b in edits for s in new[a:b] if s]


def _readings(before: str, now: str) -> list[str]:
    found, known = [], set(_mathematics(before))
    with suppress(InputError):
        for formula in formulas(tokenize(now, "<lock>")):
            with suppress(InputError):
                if spelling(formula) not in known and not (read := translate(formula.tokens, formula.start)).doubts:
                    found.append(", ".join(read.clauses))
    return found
