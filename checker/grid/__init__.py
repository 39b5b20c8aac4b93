"""Checks a statement at many exact points, and says what happens at one."""

from checker.grid.judge import Failure, Link, Reading, explain_failure, sides, value_at
from checker.grid.numbers import Point, format_value
from checker.grid.report import GridReport, Margin
from checker.grid.runner import run_grid

__all__ = [
    "Failure",
    "GridReport",
    "Link",
    "Margin",
    "Point",
    "Reading",
    "explain_failure",
    "format_value",
    "run_grid",
    "sides",
    "value_at",
]
