"""Reads what is typed on the command line: a lone claim, a grid, a point."""

from __future__ import annotations

from collections.abc import Iterable

from checker.kernel.terms import Term
from checker.language import values
from checker.language.claims import Axis, Claim
from checker.language.drafts import Draft, names
from checker.language.errors import Problems
from checker.language.grammar import name_of
from checker.language.passages import Passage
from checker.language.scope import Scope


def read_claim(
    formula: str,
    given: Iterable[str] = (),
    ints: Iterable[str] = (),
    large: str | None = None,
    depending_on: Iterable[str] = (),
    small: str | None = None,
) -> Claim:
    """A claim whose names are real unless `ints` lists them. Each string of names may hold several, with commas."""
    scope, problems = Scope(is_open=True), Problems()
    integers: dict[str, Passage] = {}
    for text in ints:
        with problems.gathering():
            for word in names(Passage.of(text, "--int"), scope):
                if integers.setdefault(name_of(word.text), word) is word:
                    scope.declare(word, "int")
    body = Passage.of(formula, "<claim>")
    draft = Draft("prove", "claim", body.part(0, 0), body, scope)
    with problems.gathering():
        draft.conclude()
    for text in given:
        with problems.gathering():
            draft.read_given(Passage.of(text, "--given"))
    problems.check()
    others = [word for text in depending_on for word in names(Passage.of(text, "--depending-on"), scope)]
    for moving, option in ((large, "--for-large"), (small, "--for-small")):
        if moving is not None:
            draft.set_limit(Passage.of(moving, option).part(0), others, small=option == "--for-small")
    if others and draft.limit is None:
        raise others[0].error("`--depending-on` needs `--for-large` or `--for-small`.")
    claim = draft.finish()
    # A misspelt name here would leave the intended one real.
    used = {term.value for term in claim.statement.variables}
    for name, word in integers.items():
        if name not in used:
            problems.found.append(word.problem(f"{name} is in neither the claim nor its hypotheses."))
    problems.check()
    return claim


def read_axis(text: str, claim: Claim) -> Axis:
    """`n in 2..100`"""
    return values.axis(Passage.of(text, "--grid").part(0), _scope_of(claim))


def read_point(text: str, claim: Claim) -> dict[Term, Term]:
    """`eps=1/6,n=10^6,v=[1, 2, 3]`. It may leave variables out."""
    return values.point(Passage.of(text, "--at"), _scope_of(claim))


def _scope_of(claim: Claim) -> Scope:
    variables = {term.value: term for term in claim.statement.variables}
    return Scope({**dict(claim.lets), **variables}, variables)
