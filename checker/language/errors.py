"""The one error that reading raises, and its report."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from checker.language.claims import Place

_CONTEXT = 80  # characters shown on each side of the column


@dataclass(frozen=True)
class Problem:
    place: Place
    message: str
    line: str = ""  # the text of the line at fault

    def __str__(self) -> str:
        head = _visible(f"{self.place.file}:{self.place.line}:{self.place.column}: error: {self.message}")
        if not self.line.strip():
            return head
        column = self.place.column - 1
        before = ("..." if column > _CONTEXT else "") + self.line[max(0, column - _CONTEXT) : column]
        after = self.line[column : column + _CONTEXT] + ("..." if len(self.line) > column + _CONTEXT else "")
        return f"{head}\n    {_visible(before + after)}\n    {' ' * len(before)}^"


class InputError(Exception):
    """Bad input. With no problems, it stands for the echo of one that is already reported."""

    def __init__(self, problems: Iterable[Problem] = ()) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Problems:
    """Gathers errors, so that all of them are reported at once."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.found += error.problems

    def check(self) -> None:
        if self.found:
            files = {file: rank for rank, file in enumerate(dict.fromkeys(p.place.file for p in self.found))}
            raise InputError(sorted(self.found, key=lambda p: (files[p.place.file], p.place.line, p.place.column)))


def suggestion(word: str, known: Iterable[str]) -> str:
    """` Did you mean eps?`, or nothing."""
    from difflib import get_close_matches

    if len(word) > 60:
        return ""
    names = sorted(known)
    spelled = _spelled(word)
    close = [name for name in names if _spelled(name) == spelled] or get_close_matches(word, names, n=1)
    close = close or [name for name in names if len(name) > 2 and spelled.startswith(name)]
    return f" Did you mean {close[0]}?" if close else ""


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:28]} ... {text[-27:]}"


def _spelled(word: str) -> str:
    """Lower case, with Greek letters by name, so that η is near eta."""
    names = [unicodedata.name(letter, "") for letter in word]
    letters = [name.split()[-1] if name.startswith("GREEK") else c for c, name in zip(word, names, strict=True)]
    return "".join(letters).lower().replace("lamda", "lambda")


def _visible(text: str) -> str:
    """Control characters must not reach a terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)
