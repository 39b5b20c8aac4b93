"""Exact points from floating samples, with a proof where evaluating them settles nothing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from gmpy2 import is_finite, mpfr, mpq

from checker.grid.numbers import simplest_between, written
from checker.kernel.evaluate import decide
from checker.kernel.statement import Statement
from checker.kernel.terms import SEQUENCES, Term, all_of, apply, substitute, subterms, variable
from checker.search.samples import WINDOW
from checker.search.sampling import Scene

Point = dict[Term, Term]


def exact(value: Any, slack: float) -> Term:
    """The simplest rational within this share of a floating value."""
    middle = mpq(value)
    return written(
        simplest_between(*sorted([middle * (1 - mpq(slack)), middle * (1 + mpq(slack))])) if middle else middle
    )


def point_at(scene: Scene, row: int, slack: float) -> Point:
    """A value that lies on a bound is that bound, as a closed term."""
    samples, point = scene.samples, dict[Term, Term]()
    for name in [name for name in scene.order if name.op not in SEQUENCES]:
        value = samples.of(name)[row]
        bounds = [root.value for root, _ in scene.roots(name) if root.value.free <= set(point)]
        on = [bound for bound in bounds if abs(samples.of(bound)[row] - value) <= abs(value) * mpfr(2) ** -200]
        point[name] = substitute(on[0], point) if on else exact(value, 0 if name.op == "int" else slack)
    for name, value in reversed(scene.context.solved.items()):
        point[name] = substitute(value, point)
    return point


def _entries(scene: Scene, statement: Statement, row: int, slack: float) -> Point | None:
    """Each sequence as the list of its entries, if the samples hold them all."""
    found: Point = {}
    for term in subterms(statement.conclusion, *statement.hypotheses):
        if term.op == "at" and term.args[0] not in found:
            name, table = term.args[0], scene.samples.of(term.args[0])[row]
            first, last = (scene.samples.of(end)[row] for end in term.args[2:])
            if not (first >= 0 and last < WINDOW):
                return None
            values = [x for place, x in table.items() if first <= place <= last]
            if not all(map(is_finite, values)):
                return None
            found[name] = apply("list", *[exact(x, 0 if name.op == "int[]" else slack) for x in values])
    return found


def candidates(scene: Scene, statement: Statement, failing: bool) -> Iterator[Point]:
    samples = scene.samples
    numbers = [name for name in scene.order if name.op not in SEQUENCES]
    truths = samples.truths(statement.conclusion)
    sane = [all(is_finite(x := samples.of(n)[row]) and abs(x) < 1e300 for n in numbers) for row in range(samples.size)]
    rows = [row for row in range(samples.size) if sane[row] and (not failing or truths[row] is False)]
    for row in rows[:6]:
        for slack in (1e-2, 1e-12):
            if (entries := _entries(scene, statement, row, slack)) is not None:
                point = point_at(scene, row, slack) | entries
                if all(point[name].free.isdisjoint(entries) for name in statement.variables):
                    yield {name: point[name] for name in statement.variables}


def outcome(statement: Statement, point: Point, failing: bool) -> bool | None:
    """Whether the point meets the hypotheses and, if asked, fails; None if evaluation cannot tell."""
    meets = decide(all_of(*statement.hypotheses), point, (64, 512))
    if meets not in ("true", "undecided"):
        return False
    fails = decide(statement.conclusion, point, (64, 512)) if failing else "false"
    return False if fails == "true" else None if "undecided" in (meets, fails) else True


def for_proof(point: Mapping[Term, Term], statement: Statement) -> Point:
    """A proof takes a sequence as a function of its index, not as a list."""
    firsts = {t.args[0]: t.args[2] for t in subterms(statement.conclusion, *statement.hypotheses) if t.op == "at"}
    scalars = {name: value for name, value in point.items() if name.op not in SEQUENCES}
    k, result = variable("k", "int"), dict(point)
    for name, first in firsts.items():
        entries, start = point[name].args, apply("ceil", substitute(first, scalars))
        body = entries[-1] if entries else k
        for offset in reversed(range(len(entries) - 1)):
            body = apply("if", k <= start + offset, entries[offset], body)
        result[name] = apply("lambda", k, body)
    return result
