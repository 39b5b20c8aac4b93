"""What a grid found, kept in constant memory."""

from __future__ import annotations

from dataclasses import dataclass, replace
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
        self.points += reading.status not in ("outside", "uncertain")
        self.failures += reading.fails
        self.undecided += reading.status in ("undecided", "uncertain")
        self.note(reading)

    def note(self, reading: Reading) -> None:
        """Keeps the point if it is the best example of something so far, without counting it."""
        if self.witness is None and reading.status not in ("outside", "uncertain"):
            self.witness = reading.point
        if reading.fails:
            self._note_failure(reading.point)
        if self.undecided_at is None and reading.status in ("undecided", "uncertain"):
            self.undecided_at, self.undecided_why = reading.point, reading.why
        for link in reading.links:
            if link.margin is not None and link.holds is not None:
                self._note_margin(Margin(link.margin, reading.point, link.link))

    def examples(self) -> GridReport:
        """A copy that has counted nothing yet."""
        return replace(self, points=0, failures=0, undecided=0)

    def absorb(self, later: GridReport) -> None:
        """Adds the report on another piece of the grid."""
        self.points += later.points
        self.failures += later.failures
        self.undecided += later.undecided
        self.witness = later.witness if self.witness is None else self.witness
        if self.undecided_at is None:
            self.undecided_at, self.undecided_why = later.undecided_at, later.undecided_why
        if later.failure is not None:
            self._note_failure(later.failure)
        if later.margin is not None:
            self._note_margin(later.margin)

    def _note_failure(self, point: Point) -> None:
        if self.failure is None or complexity(point) < complexity(self.failure):
            self.failure = point

    def _note_margin(self, margin: Margin) -> None:
        if self.margin is None or _rank(margin) < _rank(self.margin):
            self.margin = margin


def _rank(margin: Margin) -> tuple[bool, Value]:
    """An equation that holds always has margin 0, which would hide the inequalities beside it."""
    least = ends(margin.value)[0]
    return margin.link.op == "=" and least == 0, least
