"""Checks of a construction, written in Python, over a finite or seeded family of instances: docs/constructions.md."""

from checker.constructions.checks import assume, check, require
from checker.constructions.families import Family, Pick, every, seeded
from checker.constructions.numbers import Number, Real, exp, ln, maximum, minimum, sqrt
from checker.language.claims import Finding

__all__ = [
    "Family",
    "Finding",
    "Number",
    "Pick",
    "Real",
    "assume",
    "check",
    "every",
    "exp",
    "ln",
    "maximum",
    "minimum",
    "require",
    "seeded",
    "sqrt",
]
