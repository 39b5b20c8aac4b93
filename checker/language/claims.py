"""Lemmas and claims as read from a file: a kernel statement, and all that the reader wrote around it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from gmpy2 import mpq

from checker.kernel.statement import Statement
from checker.kernel.terms import Term

Verdict = Literal["proved", "refuted", "vacuous", "checked", "unknown"]
FindingKind = Literal["fault", "gap", "condition", "reading"]

CHECKS_SUFFIX = ".checks.py"


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    column: int = 1


class Progression(NamedTuple):
    """`first..last by step`, kept lazy because it may hold millions of values."""

    first: mpq
    last: mpq
    step: mpq


class Axis(NamedTuple):
    """A `grid` line: the values of one variable, as closed terms and progressions."""

    variable: Term
    values: tuple[Term | Progression, ...]


class Citation(NamedTuple):
    """A `using` hint. Variables of the cited claim that `instance` leaves out stand for those of the same name."""

    claim: Claim
    instance: tuple[tuple[Term, Term], ...] = ()  # a sequence is given as a `lambda`


@dataclass(frozen=True)
class Finding:
    """What an expected refutation says about the source. Only a fault is wrong as printed."""

    kind: FindingKind
    text: str
    repair: str = ""  # the id of what holds instead: the repaired step, or the step with its condition


class Construction(NamedTuple):
    """Marks a claim that is a check in Python. Its statement says nothing, and its text says what is checked."""

    families: tuple[str, ...] | None  # in words. None: the file was found, and nobody asked to run it


@dataclass(frozen=True)
class Claim:
    lemma: str
    name: str
    statement: Statement
    place: Place
    text: str  # the conclusion as written
    hypothesis_texts: tuple[str, ...] = ()  # as written, one for each hypothesis of the statement
    lets: tuple[tuple[str, Term], ...] = ()  # abbreviations in scope; terms hold them expanded
    grid: tuple[Axis, ...] = ()
    expect: Verdict = "proved"
    source: str = ""
    step: str = ""
    is_fact: bool = False  # cited from the literature: tested for counterexamples, never proved
    citations: tuple[Citation, ...] = ()
    cases: tuple[Term, ...] = ()  # formulas on which the author suggests a case split
    inferred: tuple[str, ...] = ()  # notes on ranges that the source does not state, the lemma's included
    landau: Term | None = None  # the constant of an O, o, Omega, omega or Theta: not one of the author's variables
    after: tuple[str, ...] = ()  # ids of the `choose` claims whose conditions are among the hypotheses
    draft: tuple[str, ...] = ()  # what the author has yet to look at; until then the claim is not decided
    finding: Finding | None = None
    construction: Construction | None = None

    @property
    def id(self) -> str:
        return f"{self.lemma}.{self.name}"


class Prose(NamedTuple):
    """A step that has no claim."""

    step: str
    reason: str
    source: str  # the one in force at its line
    place: Place


@dataclass(frozen=True)
class Lemma:
    name: str
    place: Place
    claims: tuple[Claim, ...]
    title: str = ""
    source: str = ""
    prose: tuple[Prose, ...] = ()
