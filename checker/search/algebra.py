"""Guesses about polynomials: their factors, their parts, and where they vanish. The kernel checks what is used."""

from __future__ import annotations

from functools import lru_cache
from math import lcm
from typing import Any, NamedTuple

from gmpy2 import mpq

from checker.kernel.context import Context
from checker.kernel.poly import (
    Monomial,
    Poly,
    as_term,
    atoms,
    common_factor,
    content,
    monomial,
    monomial_term,
    plus,
    product,
    raised,
    scaled,
)
from checker.kernel.ranges import Range
from checker.kernel.terms import BINDERS, ONE, VARIABLES, Term, apply, num, subterms

ROUGH = frozenset({"floor", "ceil", "min", "max", "abs", "if", "factorial", "binomial", "mod", "gcd", "at"})
ROUGH |= BINDERS


@lru_cache(maxsize=1 << 15)
def parts(term: Term) -> frozenset[Term]:
    """All subterms, for membership tests only: a set has no fixed order."""
    return frozenset([term]).union(*map(parts, term.args))


@lru_cache(maxsize=1 << 15)
def operations(term: Term) -> frozenset[str]:
    return frozenset([term.op]).union(*map(operations, term.args))


def contains(term: Term, target: Term) -> bool:
    return target in (term.free if target.op in VARIABLES else parts(term))


def outer_subterms(root: Term) -> list[Term]:
    """The subterms that no binder encloses, inner ones first."""
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in found:
            for arg in term.args[1:-1] if term.op in BINDERS else term.args:
                visit(arg)
            found[term] = None

    visit(root)
    return list(found)


def is_bounded(reach: Range) -> bool:
    return not any(isinstance(end, float) for end, _ in reach)


def size(term: Term) -> int:
    return len(parts(term))


def by_power(p: Poly, atom: Term) -> dict[Any, Poly]:
    """The coefficient of each power of the atom."""
    groups: dict[Any, Poly] = {}
    for m, c in p.items():
        groups.setdefault(dict(m).get(atom, 0), {})[tuple(power for power in m if power[0] is not atom)] = c
    return groups


def by_dependence(p: Poly, target: Term) -> dict[Monomial, Poly]:
    """The coefficient of each monomial in the atoms that contain the target."""
    groups: dict[Monomial, Poly] = {}
    for m, c in p.items():
        varying = tuple(power for power in m if contains(power[0], target))
        groups.setdefault(varying, {})[tuple(power for power in m if power not in varying)] = c
    return groups


def factors(p: Poly) -> list[tuple[Poly, int]]:
    """The irreducible factors of a polynomial with no common factor, whose product is p up to a constant."""
    names = atoms(p)
    groups = [by_power(p, atom) for atom in names]
    if any(set(group) == {0, 1} and min(map(len, group.values())) == 1 for group in groups):
        return [(p, 1)]  # linear in one atom, with a lone monomial as a coefficient
    units = [lcm(*[int(k.denominator) for k in group]) for group in groups]
    if len(p) > 400 or any(not 0 <= k * unit <= 40 for group, unit in zip(groups, units, strict=True) for k in group):
        return [(p, 1)]
    from flint import fmpz_mpoly_ctx

    def exponents(m: Monomial) -> tuple[int, ...]:
        return tuple([int(dict(m).get(atom, 0) * unit) for atom, unit in zip(names, units, strict=True)])

    def back(row: Any) -> Monomial:
        return monomial([(atom, mpq(int(k), unit)) for atom, k, unit in zip(names, row, units, strict=True)])

    ring = fmpz_mpoly_ctx.get(("x", len(names)), "lex")
    try:
        _, found = ring.from_dict({exponents(m): int(c) for m, c in scaled(p, 1 / content(p)).items()}).factor()
    except OverflowError:  # python-flint sorts the factors by their coefficients, as C integers
        return [(p, 1)]
    polys = [({back(row): mpq(int(c)) for row, c in factor.to_dict().items()}, int(k)) for factor, k in found]
    return sorted(polys, key=lambda pair: (len(pair[0]), as_term(pair[0]).key))


def factorised(context: Context, p: Poly) -> tuple[mpq, list[tuple[Term, Any]]]:
    """p as a constant and powers of atoms and of irreducible polynomials."""
    c, m = context.split(p)
    powers: dict[Term, Any] = {}
    for atom, k in m:
        if atom.op == "add" and k > 0 and not context.poly(atom):  # its terms cancel only now that they stand alone
            return mpq(0), []
        if atom.op != "add" or k < 0 or k.denominator != 1 or common_factor(whole := context.poly(atom)):
            powers[atom] = powers.get(atom, 0) + k
            continue
        context.meter.spend(5 * len(whole))
        pieces = [(scaled(q, 1 / content(q)), j) for q, j in factors(whole)]
        if pieces != [(whole, 1)]:
            rebuilt = context.product([q for q, j in pieces for _ in range(j)])
            c *= (content(whole) / content(rebuilt)) ** k if rebuilt else 0
        for q, j in pieces:
            powers[as_term(q)] = powers.get(as_term(q), 0) + j * k
    return c, [(base, k) for base, k in powers.items() if k]


def product_term(c: mpq, powers: list[tuple[Term, Any]]) -> Term:
    terms = ([] if c == 1 else [num(c)]) + [base if k == 1 else base**k for base, k in powers]
    return apply("mul", *terms) if len(terms) > 1 else terms[0] if terms else ONE


def factored_term(context: Context, p: Poly) -> Term:
    return product_term(*factorised(context, p))


def lowest_terms(context: Context, term: Term) -> Term:
    """The normal form cancels only factors that look alike."""
    return context.canonical(factored_term(context, context.poly(term)))


def quotient(top: Poly, bottom: Poly) -> Term:
    if len(bottom) > 1:
        return as_term(top) / as_term(bottom)
    ((m, c),) = bottom.items()
    return as_term({product(n, raised(m, -1)): d / c for n, d in top.items()})


class Root(NamedTuple):
    """p >= 0 says `slope*(target - value) >= 0`, at least as a rule."""

    value: Term
    slope: Term


def roots(context: Context, p: Poly, target: Term) -> list[Root]:
    """Solve p = 0 for a variable or an atom, by undoing the operations around it."""
    groups = by_dependence(p, target)
    if any(atom.op == "add" and k < 0 for m in groups for atom, k in m) and len(groups) > 1 + (() in groups):
        c, m = context.split(p)
        rest = monomial_term(tuple(power for power in m if power[1] < 0), c)
        top = context.reduced({tuple(power for power in m if power[1] > 0): mpq(1)})
        return [Root(root.value, root.slope * rest) for root in roots(context, top, target)]
    if len(groups) == 1 and () not in groups:
        groups[()] = {}
    if len(groups) == 3 and set(groups) == {(), ((target, 1),), ((target, 2),)}:
        c, b, a = (as_term(groups[m]) for m in ((), ((target, 1),), ((target, 2),)))
        if context.shows(a < 0) or context.shows(a * c <= 0):
            width = apply("sqrt", b**2 - 4 * a * c)
            both = [Root((width - b) / (2 * a), ONE), Root((-width - b) / (2 * a), -ONE)]
            return both if context.shows(a < 0) else both[:1]
    if len(groups) != 2:
        return []
    (m, first), (n, second) = sorted(groups.items(), key=lambda group: not group[0])
    ratio, value, slope = (
        product(m, raised(n, -1)),
        quotient(scaled(second, -1), first),
        as_term(first) * monomial_term(n),
    )
    if len(ratio) > 1:
        logs = context.ln(monomial_term(ratio))
        if not second or any(atom.op == "ln" and atom.args[0] is monomial_term(ratio) for atom in atoms(logs)):
            return []
        shifted = plus(logs, {((apply("ln", value), 1),): mpq(1)}, -1)
        solvable = len(by_dependence(shifted, target)) == 2
        return [Root(r.value, r.slope * slope) for r in roots(context, shifted, target)] if solvable else []
    return _undone(context, *ratio[0], value, slope, target)


def _undone(context: Context, atom: Term, k: Any, value: Term, slope: Term, target: Term) -> list[Root]:
    """Where slope*(atom^k - value) >= 0."""
    if k < 0 and context.shows(atom > 0) and context.shows(value <= 0):
        return []  # a positive power never gets there
    slope = slope if k > 0 else -slope
    if atom.op == "exp" and atom is not target:
        found = [(atom.args[0], apply("ln", value) / k, slope)]
    else:
        found = [(atom, value if k == 1 else value ** (1 / mpq(k)), slope)]
        if k % 2 == 0 and not context.shows(atom >= 0):
            found.append((atom, -found[0][1], -slope))
        elif atom is not target and atom.op == "ln":
            found = [(atom.args[0], apply("exp", found[0][1]), slope)]
        elif atom is not target and atom.op == "abs":
            found = [(atom.args[0], found[0][1], slope), (atom.args[0], -found[0][1], -slope)]
    solved = []
    for inner, level, direction in found:
        if inner is target:
            solved.append(Root(level, direction))
        elif inner is not atom or atom.op in ("add", "mul"):
            # The level is kept whole, since it may not be known to be defined.
            rest = plus(context.poly(inner), {((level, 1),): mpq(1)}, -1)
            solved += [Root(root.value, root.slope * direction) for root in roots(context, rest, target)]
    return solved


def replaced(term: Term, target: Term, value: Term) -> Term:
    """Replace the target except inside operations that have no derivative."""
    done = {target: value}

    def visit(node: Term) -> Term:
        if node not in done:
            keep = not contains(node, target) or node.op in ROUGH
            done[node] = node if keep else Term(node.op, tuple([visit(arg) for arg in node.args]))
        return done[node]

    return visit(term)


def constants(root: Term) -> list[mpq]:
    return [term.value for term in subterms(root) if term.op == "num"]
