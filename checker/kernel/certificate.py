"""Certificates are plain data that anyone may build. A `Judgement` comes from `replay` alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from checker.kernel.terms import Term

Decision = Literal["proved", "refuted", "vacuous"]


class Rejected(Exception):
    """The certificate does not show what it says."""


class Step(NamedTuple):
    """One use of a rule, with a proof for each subgoal that the rule leaves."""

    rule: str
    args: tuple[Term | str | int, ...] = ()
    premises: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Certificate:
    """| verdict | `point`                   | `proof`                          |
    | ------- | ------------------------- | -------------------------------- |
    | proved  | meets the hypotheses      | of the conclusion                |
    | refuted | meets them and fails      |                                  |
    | vacuous |                           | that the hypotheses clash        |

    A point gives each variable a closed term (a sequence gets a `list`), and the kernel evaluates there. Where that
    cannot settle it, `point_proof` does. Under a limit the point is a path: values may hold the limit's variable.
    `hypotheses` lists, by position, those that `proof` may use; None is all of them.
    """

    verdict: Decision
    point: tuple[tuple[Term, Term], ...] = ()
    point_proof: Step | None = None
    proof: Step | None = None
    hypotheses: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Judgement:
    verdict: Decision
    theorems: tuple[str, ...] = ()  # the entries of the theorem table that the proofs use
    rests_on: tuple[str, ...] = ()  # the cited facts that they take on trust
    threshold: Term | None = None  # of a proved claim under a limit: a term in the parameters
    constant: Term | None = None  # a K that serves for a proved O
