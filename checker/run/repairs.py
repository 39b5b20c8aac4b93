"""Small changes that turn a refuted claim into one that the kernel proves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from gmpy2 import mpq

from checker.grid.numbers import decimal, rounded
from checker.kernel.terms import Term, num, ordered
from checker.language.claims import Claim
from checker.language.printing import text
from checker.run import variants
from checker.run.constants import Constant, constants_of

STEPS = 250


def dependence(claim: Claim, path: Mapping[Term, Term]) -> Iterator[str]:
    """A claim under a limit may fail only because one threshold is to serve all values of a variable."""
    statement, limit = claim.statement, claim.statement.limit
    if limit is None:
        return
    tied = frozenset[Term]().union(
        *[h.free for h in statement.hypotheses if limit.variable in h.free and len(h.free) > 1]
    )
    moving = [
        x
        for x in ordered(path)
        if x is not limit.variable and path[x].free and x not in tied and x.op in ("real", "int")
    ]
    for extra in [[x] for x in moving[:3]] + [moving] * (len(moving) > 1):
        wider = replace(statement, limit=replace(limit, parameters=(*limit.parameters, *extra)))
        if variants.is_proved(claim, wider, STEPS):
            yield f"holds if the threshold may depend on {', '.join(map(text, extra))}"
            return


def by_range(claim: Claim, point: Mapping[Term, Term]) -> Iterator[str]:
    """The claim may fail for the first few values of a whole number alone."""
    statement = claim.statement
    for n in [x for x in statement.variables if x.op == "int" and point[x].op == "num" and not statement.limit]:
        start = point[n].value + 1
        for _ in range(12):
            later = variants.finite(statement, n >= num(start))
            if (found := variants.counterexample(later)) is None:
                if variants.is_proved(claim, later, STEPS):
                    yield f"holds for {text(n >= num(start))}"
                break
            if found[n].op != "num" or found[n].value > 10**4:
                break
            start = found[n].value + 1


def by_constant(claim: Claim) -> Iterator[str]:
    for value in constants_of(claim.statement)[: 0 if claim.statement.limit else 2]:
        constant = Constant(claim, value)
        for safe, bad in constant.crossings(is_refuted=True):
            good, bad = constant.narrowed(safe, bad, abs(value) / 4000)
            way = 1 if good > bad else -1
            whole = mpq(way * (way * bad // 1 + 1))  # the first whole number past the failure
            tries = [whole] * (value.denominator == 1 and abs(value) > 2) + [rounded(good + (good - bad) * 25, 3), safe]
            if found := next((new for new in tries if new and not constant.fails(new) and constant.holds(new)), None):
                yield f"holds with {decimal(found)} for {decimal(value)}"
                break
