"""Workflow commands, which GitHub Actions shows at a claim's line."""

import os
from collections.abc import Iterable, Iterator

from checker.language import Problem
from checker.language.claims import Place
from checker.report import words
from checker.run.gate import Status
from checker.run.result import Run

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def of_run(run: Run) -> Iterator[str]:
    for result in run.results:
        if result.status is not Status.PASSED or result.rests_on:
            level = "notice" if result.status is Status.PASSED else "error"
            title = f"{result.claim.id}: {words.headline(result)}"
            yield _annotation(level, result.claim.place, title, words.explanation(result))


def of_problems(problems: Iterable[Problem]) -> Iterator[str]:
    return (_annotation("error", problem.place, "Bad input", words.visible(problem.message)) for problem in problems)


def _annotation(level: str, place: Place, title: str, message: str) -> str:
    file = words.visible(words.file_name(place.file, os.environ.get("GITHUB_WORKSPACE", ""))).replace(os.sep, "/")
    where = f"file={file.translate(_IN_PROPERTY)},line={place.line},col={place.column}"
    return f"::{level} {where},title={title.translate(_IN_PROPERTY)}::{message.translate(_IN_MESSAGE)}"
