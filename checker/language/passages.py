"""Cuts a file into statements, as passages of text that know where they stand."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import NamedTuple

from checker.language.claims import Place
from checker.language.errors import InputError, Problem

# Brackets mean nothing in these.
FREE_TEXT = ("lemma", "include", "source", "step", "inferred", "prose", "draft", "finding")
KEYWORDS = (
    *FREE_TEXT,
    *("real", "int", "assume", "let", "log", "claim", "fact", "choose"),
    *("given", "for", "grid", "expect", "using", "cases", "repair"),
)

# Each character becomes one character, so columns are kept.
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_ANY_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_PLAIN = str.maketrans(
    dict.fromkeys("−–‐‑", "-")
    | dict.fromkeys("·×⋅∙∗", "*")
    | dict.fromkeys("÷∕", "/")
    | dict.fromkeys("′’", "'")
    | dict.fromkeys("⩽≦", "≤")
    | dict.fromkeys("⩾≧", "≥")
    | dict.fromkeys(_INVISIBLE, " ")
    | {"\u00b5": "\u03bc"}
)
_UNCOMMENTED = re.compile(r'\s*(?:lemma|include)\s[^#"“]*["“][^"”]*["”][^#]*|[^#]*')
_CONTINUES = re.compile(r"\s*(?:[-+*/^<>=≤≥≠≡≢]|!=|(?:and|or|divides|for\s+all)(?![\w']))")
_STARTS = re.compile(rf"\s*(?:{'|'.join(KEYWORDS)})\s+(?!(?:and|or|divides|for|by|all)\b)\w")
_FIRST_WORD = re.compile(r"\s*(\w*)")


def plain(text: str) -> str:
    """Typographic signs as their keyboard twins."""
    return text if text.isascii() else text.translate(_PLAIN)


class Passage(NamedTuple):
    """Part of one statement. `text` has no comments, and its lines are joined by newlines."""

    text: str
    file: str
    lines: tuple[tuple[int, int, str], ...]  # for each line of the statement: its offset, its number, its full text
    offset: int = 0  # of `text` in the statement

    @staticmethod
    def of(text: str, file: str) -> Passage:
        """A fragment from the command line."""
        return _joined(file, [(number, line, line) for number, line in enumerate(text.split("\n"), 1)])

    def part(self, start: int, end: int | None = None) -> Passage:
        text = self.text[start:end]
        rest = text.lstrip()
        return Passage(rest.rstrip(), self.file, self.lines, self.offset + start + len(text) - len(rest))

    def match(self, pattern: str, form: str) -> list[Passage]:
        """The groups of a pattern that the whole passage must fit; `form` shows the user how."""
        found = re.fullmatch(pattern, plain(self.text), re.DOTALL)
        if found is None:
            raise self.error(f"Write this as `{form}`.")
        return [self.part(max(start, 0), max(end, 0)) for start, end in found.regs[1:]]

    @property
    def words(self) -> str:
        """The text on one line."""
        return " ".join(self.text.split())

    @property
    def place(self) -> Place:
        return self.problem("").place

    def problem(self, message: str, at: int = 0) -> Problem:
        position = self.offset + at
        start, number, line = self.lines[bisect_right(self.lines, position, key=lambda row: row[0]) - 1]
        return Problem(Place(self.file, number, position - start + 1), message, line)

    def error(self, message: str, at: int = 0) -> InputError:
        return InputError([self.problem(message, at)])


def statements(text: str, file: str) -> list[tuple[Passage, Passage]]:
    """Each statement as its first word and the rest."""
    groups: list[list[tuple[int, str, str]]] = []
    depth, is_formula = 0, False
    for number, line in enumerate(re.split(r"\r\n|[\r\n\u2028\u2029]", text.removeprefix("\ufeff")), 1):
        code = _ANY_INVISIBLE.sub(" ", _prefix(_UNCOMMENTED, line))
        if not code.strip():
            continue
        # A line that can only be a new statement ends an open bracket, so that one slip hides no later errors.
        if is_formula and (_CONTINUES.match(plain(code)) or (depth > 0 and not _STARTS.match(code))):
            groups[-1].append((number, code, line))
        else:
            groups.append([(number, code, line)])
            depth, is_formula = 0, _prefix(_FIRST_WORD, code).strip() not in FREE_TEXT
        depth += sum(map(code.count, "([⌊⌈")) - sum(map(code.count, ")]⌋⌉"))
    passages = [_joined(file, group) for group in groups]
    ends = [len(_prefix(_FIRST_WORD, passage.text)) for passage in passages]
    return [(passage.part(0, end), passage.part(end)) for passage, end in zip(passages, ends, strict=True)]


def _prefix(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[0] if found else ""


def _joined(file: str, rows: list[tuple[int, str, str]]) -> Passage:
    lines, offset = [], 0
    for number, code, line in rows:
        lines.append((offset, number, line))
        offset += len(code) + 1
    return Passage("\n".join(code for _, code, _ in rows), file, tuple(lines))
