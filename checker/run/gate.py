"""Whether a verdict is the one that was expected, and the exit status of a run."""

from collections.abc import Iterable
from enum import IntEnum

from checker.language.claims import Verdict


class Status(IntEnum):
    PASSED = 0
    CONTRARY = 1
    BAD_INPUT = 2
    SHORT = 3
    BUG = 4
    INTERRUPTED = 130


NEGATIVE = ("refuted", "vacuous")
_RANK = ("unknown", "checked", "proved")
_WORST_FIRST = (Status.BAD_INPUT, Status.BUG, Status.CONTRARY, Status.SHORT)


def judge(verdict: Verdict, expected: Verdict) -> Status:
    if verdict == expected:
        return Status.PASSED
    if verdict in NEGATIVE:
        return Status.CONTRARY
    if expected in NEGATIVE:
        return Status.CONTRARY if verdict == "proved" else Status.SHORT
    return Status.PASSED if _RANK.index(verdict) > _RANK.index(expected) else Status.SHORT


def worst(statuses: Iterable[Status]) -> Status:
    seen = set(statuses)
    return next((status for status in _WORST_FIRST if status in seen), Status.PASSED)
