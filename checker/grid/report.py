"""What a grid found, kept in constant memory."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from checker.grid.judge import Reading
from checker.grid.numbers import Point, complexity
from checker.kernel.evaluate import Value
from checker.kernel.interval import ends
from checker.kernel.terms import Term


class Margin(NamedTuple):
    value: Value
    point: Point
    link: Term


@dataclass
class GridReport:
    points: int = 0  # that met the hypotheses
    witness: Point | None = None  # the first of them
    margin: Margin | None = None  # the smallest, among inequalities if the claim has any
    failures: int = 0
    failure: Point | None = None  # the simplest that was met
    undecided: int = 0
    undecided_at: Point | None = None
    undecided_why: str = ""
    out_of_reach: int = 0  # automatic points left out because their numbers are too large to compute with

    @property
    def checked(self) -> bool:
        return self.points > 0 and not self.failures and not self.undecided

    def record(self, reading: Reading) -> None:
        if reading.status == "outside":
            return
        if reading.status != "uncertain":
            self.points += 1
            self.witness = reading.point if self.witness is None else self.witness
        if reading.fails:
            self.failures += 1
            if self.failure is None or complexity(reading.point) < complexity(self.failure):
                self.failure = reading.point
        elif reading.status != "true":
            self.undecided += 1
            if self.undecided_at is None:
                self.undecided_at, self.undecided_why = reading.point, reading.why
        self.note_margins(reading)

    def note_margins(self, reading: Reading) -> None:
        for link in reading.links:
            if link.margin is not None and link.holds is not None:
                margin = Margin(link.margin, reading.point, link.link)
                if self.margin is None or _rank(margin) < _rank(self.margin):
                    self.margin = margin


def _rank(margin: Margin) -> tuple[bool, Value]:
    """An equation that holds always has margin 0, which would hide the inequalities beside it."""
    least = ends(margin.value)[0]
    return margin.link.op == "=" and least == 0, least
