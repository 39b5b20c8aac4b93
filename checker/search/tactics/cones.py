"""Write a polynomial in linear forms that are not negative, and cut their cone until no coefficient is.

A cut compares two forms, and puts their difference in the place of the greater. So it finds the case `a >= b >= c` of a
symmetric inequality, and the coordinates `a + b - c` of a triangle.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Any

from gmpy2 import mpq

from checker.kernel.poly import Monomial, Poly, as_term, constant, plus, scaled, single
from checker.kernel.terms import ONE, Term, apply
from checker.search.plans import Move, Moves, Node, Plan, combine, split

MOST_ATOMS, MOST_DEGREE, MOST_CUTS = 5, 8, 40


def _forms(node: Node, basis: list[Monomial]) -> list[Poly]:
    """The longest first: they say the most."""
    found = [fact.poly for fact in node.scene.facts if fact.relation != "=" and set(fact.poly) <= set(basis)]
    for atom in node.atoms:
        for (end, _), side in zip(node.context.range(single(atom)), (1, -1), strict=True):
            if not isinstance(end, float) and end.denominator < 1000:
                found.append(scaled(plus(single(atom), constant(end), -1), side))
    return sorted({as_term(p): p for p in [*found, constant(1)]}.values(), key=len, reverse=True)


def _in_forms(node: Node) -> Iterator[tuple[Any, Sequence[Poly]]]:
    """The goal as a homogeneous polynomial in some forms, for each choice of them that spans the space."""
    from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

    def exact(c: mpq) -> Any:
        return fmpq(int(c.numerator), int(c.denominator))

    basis: list[Monomial] = [*[((atom, 1),) for atom in node.atoms], ()]
    rows = {tuple([dict(m).get(atom, 0) for atom in node.atoms]): exact(c) for m, c in node.poly.items()}
    ring, degree = fmpq_mpoly_ctx.get(("x", len(basis)), "lex"), max(map(sum, rows))
    goal = ring.from_dict({(*row, degree - sum(row)): c for row, c in rows.items()})
    for forms in islice(combinations(_forms(node, basis), len(basis)), 30):
        matrix = fmpq_mat([[exact(form.get(m, mpq(0))) for m in basis] for form in forms])
        if matrix.det():
            node.context.meter.spend(10 * len(goal))
            lines = [sum(c * y for c, y in zip(row, ring.gens(), strict=True)) for row in matrix.inv().tolist()]
            yield goal.compose(*lines), forms


def _debt(p: Any) -> int:
    return sum(c < 0 for c in p.coeffs())


def _half(p: Any, greater: int, less: int) -> Any:
    ys = p.context().gens()
    return p.compose(*[y + ys[less] if k == greater else y for k, y in enumerate(ys)])


def _plan(node: Node, p: Any, forms: Sequence[Poly], cuts: Iterator[int]) -> Plan | None:
    if not _debt(p):
        terms = [as_term(form) for form in forms]
        return combine(apply("add", *[_product(c, terms, row) for row, c in p.terms()]))
    if sum(p.coeffs()) < 0 or any(c < 0 and max(row) == sum(row) for row, c in p.terms()) or next(cuts, None) is None:
        return None  # it is negative in the middle of the cone or at a corner, or the cuts are spent
    pairs = list(combinations([k for k, degree in enumerate(p.degrees()) if degree > 0], 2))
    node.context.meter.spend(len(pairs) * len(p))
    i, j = min(pairs, key=lambda pair: _debt(_half(p, *pair)) + _debt(_half(p, *pair[::-1])))
    halves = []
    for greater, less in ((i, j), (j, i)):
        inner = [plus(form, forms[less], -1) if k == greater else form for k, form in enumerate(forms)]
        if (half := _plan(node, _half(p, greater, less), inner, cuts)) is None:
            return None
        halves.append(half)
    return split(as_term(forms[i]) >= as_term(forms[j]), *halves)


def _product(c: Any, terms: Sequence[Term], exponents: Sequence[Any]) -> Term:
    factors = [term for term, k in zip(terms, exponents, strict=True) for _ in range(k) if term is not ONE]
    return apply("mul", mpq(int(c.p), int(c.q)), *factors)


def differences(node: Node) -> Moves:
    powers = [[k for _, k in m] for m in node.poly]
    if not 2 <= len(node.atoms) <= MOST_ATOMS or any(k < 0 or k.denominator != 1 for row in powers for k in row):
        return
    if 2 <= max(map(sum, powers)) <= MOST_DEGREE:
        for p, forms in islice(_in_forms(node), 4):
            if plan := _plan(node, p, forms, iter(range(MOST_CUTS))):
                yield Move(0, plan)
