"""The standard library as the search uses it: an instance at once, and the lemma's own proof only if that helps."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from checker.kernel.certificate import Step
from checker.kernel.terms import Operand, Term, all_of, apply, substitute
from checker.language import read_file
from checker.language.claims import Claim
from checker.language.files import LIBRARY

SHELVES = (
    "inequalities",
    "integers",
    "sums",
    "counting",
)  # the files that the search draws on, each after those it needs


@cache
def _shelf(name: str) -> dict[str, Claim]:
    return {claim.name: claim for lemma in read_file(LIBRARY / f"{name}.claims") for claim in lemma.claims}


def position(name: str) -> tuple[int, int]:
    return next((i, list(_shelf(s)).index(name)) for i, s in enumerate(SHELVES) if name in _shelf(s))


def standing(claim: Claim) -> tuple[int, int]:
    """The place of a claim in the library. Any other claim stands after them all."""
    shelved = any(claim.name in _shelf(s) and _shelf(s)[claim.name].statement == claim.statement for s in SHELVES)
    return position(claim.name) if shelved else (len(SHELVES), 0)


class Library:
    """`prove` finds a lemma's proof. While it proves one, only those `before` it are on offer."""

    def __init__(self, prove: Callable[[Claim], Step | None], before: tuple[int, int] = (len(SHELVES), 0)) -> None:
        self.prove, self.before = prove, before

    def offers(self, name: str) -> bool:
        return any(name in _shelf(shelf) for shelf in SHELVES) and position(name) < self.before

    def instance(
        self, name: str, **values: Operand
    ) -> tuple[Term, Term, tuple[Term | str, ...], Callable[[], Step | None]]:
        """The hypothesis and the conclusion at these values, the arguments of the rule `lemma`, and its proof."""
        claim = _shelf(SHELVES[position(name)[0]])[name]
        statement = claim.statement
        given = {x: apply("add", values[x.value]).args[0] for x in statement.variables}
        hypothesis = all_of(*statement.hypotheses)
        args: tuple[Term | str, ...] = (f"std.{name}", hypothesis, statement.conclusion, *given.values())
        return substitute(hypothesis, given), substitute(statement.conclusion, given), args, lambda: self.prove(claim)
