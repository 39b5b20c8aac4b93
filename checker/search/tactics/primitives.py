"""Guesses at a function whose steps are near the terms of a sum: an antidifference, an integral, or a multiple."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import perm
from typing import NamedTuple

from gmpy2 import mpq

from checker.kernel.certificate import Rejected
from checker.kernel.context import Context
from checker.kernel.domain import derivative
from checker.kernel.poly import atoms
from checker.kernel.terms import ONE, ZERO, Term, apply, instance, num, substitute, subterms
from checker.search import symbolic
from checker.search.algebra import ROUGH, lowest_terms, operations, parts, size
from checker.search.plans import Node
from checker.search.samples import Samples


def _powers(body: Term) -> list[tuple[Term, ...]]:
    """The atoms of a monomial, each with its exponent."""
    factors = body.args if body.op == "mul" else [body]
    return [factor.args if factor.op == "pow" and factor.args[1].op == "num" else (factor, ONE) for factor in factors]


def growth(node: Node, body: Term, k: Term, against: Term | None = None) -> tuple[Term, Term]:
    """x and y such that the powers in a monomial body are x^k and y^(against - k), up to a factor."""
    x, y = list[Term](), list[Term]()
    for atom, power in _powers(body):
        if atom.op in ("exp", "pow") and k in atom.args[-1].free and k not in apply("add", *atom.args[:-1]).free:
            slope = node.context.canonical(power * (substitute(atom.args[-1], {k: k + 1}) - atom.args[-1]))
            falls = against is not None and atom.op == "pow" and slope is num(-1)
            (y if falls else x).append(
                apply("exp", slope) if atom.op == "exp" else atom.args[0] ** (ONE if falls else slope)
            )
    return node.context.canonical(apply("mul", *x)), node.context.canonical(apply("mul", *y))


class Primitive(NamedTuple):
    """A function of k whose steps are near the terms of a sum. If it is an integral, then up to k less `shift`."""

    term: Term
    integral: Term | None = None
    shift: mpq = mpq(0)


def _power_integral(body: Term, k: Term, inner: Context, indices: Samples) -> Term | None:
    """Of a power of a linear function. sympy is slow to load, and does not know a power as exp(p*ln(k))."""
    for base in [part for part in subterms(body) if part is k or (part.op == "add" and k in part.free)]:
        with suppress(Rejected):
            slope = derivative(base, k)
            exponent = lowest_terms(inner, derivative(body, k) * base / (slope * body))
            if k in slope.free | exponent.free or k in (factor := inner.canonical(body / base**exponent)).free:
                continue
            if (raised := inner.canonical(exponent + 1)) is ZERO:
                return factor * apply("ln", -base if -1 in indices.signs(base) else base) / slope
            if indices.signs(raised) in ({1}, {-1}):
                return factor * base**raised / (slope * raised)  # as a power, it may have a value at 0
    return None


def _logarithm_integral(body: Term, k: Term) -> Term | None:
    """Of k^p*ln(k)^m, by parts. These are the commonest sums in running times, and sympy is slow over them."""
    log, powers = apply("ln", k), {atom: power.value for atom, power in _powers(body) if k in atom.free}
    if log not in powers or not set(powers) <= {k, log}:
        return None
    factor, p, m = substitute(substitute(body, {log: ONE}), {k: ONE}), powers.get(k, mpq(0)), powers[log]
    if p == -1:
        return factor * (apply("ln", log) if m == -1 else log ** (m + 1) / (m + 1))
    if m not in range(1, 6):
        return None
    pieces = [perm(int(m), i) * (-1) ** i / (p + 1) ** (i + 1) * log ** (m - i) for i in range(int(m) + 1)]
    return apply("mul", factor, k ** (p + 1), apply("add", *pieces))


def _exponent(body: Term, k: Term) -> Term:
    return apply("add", *[power * atom.args[0] for atom, power in _powers(body) if atom.op == "exp" and k in atom.free])


def _by_parts(body: Term, k: Term, inner: Context) -> Term | None:
    """The integral of g*exp(h), where a few integrations by parts leave nothing over, as for exp(-sqrt(k))."""
    exponent, pieces = _exponent(body, k), list[Term]()
    slope, rest = derivative(exponent, k), inner.canonical(body * apply("exp", -exponent))
    while k in exponent.free and len(pieces) < 5 and len(inner.poly(slope)) == 1:
        pieces.append(inner.canonical(rest / slope))
        if (rest := inner.canonical(-derivative(pieces[-1], k))) is ZERO:
            return apply("exp", exponent) * inner.canonical(apply("add", *pieces))
    return None


def _bell_tail(body: Term, k: Term, inner: Context) -> Term | None:
    """exp(-x^2) has no integral in the language, but for x >= 0, -exp(-x^2)/(1 + x) rises at least as fast as one."""
    exponent = _exponent(body, k)
    scale = inner.canonical(-exponent / k**2)
    if k in scale.free | inner.canonical(body * apply("exp", -exponent)).free or not inner.shows(scale > 0):
        return None
    return -body / (apply("sqrt", scale) + scale * k)


def primitives(node: Node, total: Term, k: Term) -> Iterator[Primitive]:
    """Functions whose steps are near the body: exactly, as an integral is, or as a geometric series is."""
    inner = node.context.ranging(k, total)
    body = inner.canonical(instance(total, k))
    ratio, _ = growth(node, body, k)
    if k not in ratio.free and ratio is not ONE:  # a polynomial times a power is summed by parts
        factor, pieces = node.context.canonical(body / ratio**k), list[Term]()
        while (
            factor is not ZERO
            and len(pieces) < 5
            and all(k not in a.free or a is k for a in atoms(node.context.poly(factor)))
        ):
            pieces.append(factor * (-ratio) ** len(pieces) / (ratio - 1) ** (len(pieces) + 1))
            factor = node.context.canonical(substitute(factor, {k: k + 1}) - factor)
        if factor is ZERO:
            yield Primitive(ratio**k * apply("add", *pieces))
            return
    if not operations(body).isdisjoint(ROUGH - {"factorial"}):
        return
    curved = any(
        t.op == "exp" and k in derivative(t.args[0], k).free for t in subterms(body) if "factorial" not in operations(t)
    )
    if node.samples.signs(ratio) == {-1} or num(-1) ** k in parts(body):
        # Leibniz: what falling terms of alternating sign add up to lies between 0 and the first of them.
        for way in (1, -1):
            yield Primitive(-(1 + way * num(-1) ** k) * body / 2)
        return
    indices = node.samples.spread(Term(total.op, (k, *total.args[1:-1], body)), some=12)[0]
    integral, is_short = _power_integral(body, k, inner, indices), size(body) <= 24 and not curved
    if is_short and (integral is None or all(t.op != "pow" or _is_natural(t.args[1]) for t in subterms(body))):
        node.context.meter.spend(3000)
        if "ln" not in operations(body) and (exact := symbolic.antidifference(body, k)) is not None:
            yield Primitive(exact)
    if integral is None:
        integral = _logarithm_integral(body, k)
    if is_short and integral is None and "factorial" not in operations(body):
        integral = symbolic.antiderivative(body, k)
    if integral is None and curved:
        integral = _by_parts(body, k, inner)
    if integral is None and curved and (tail := _bell_tail(body, k, inner)) is not None:
        yield Primitive(substitute(tail, {k: k - 1}), tail, mpq(1))
    if integral is not None:
        for shift in (mpq(0), mpq(1), mpq(1, 2)):
            yield Primitive(substitute(integral, {k: k - shift}), integral, shift)
    yield from (Primitive(factor * body) for factor in (-2, 1, -10))
    if integral is None and node.context.limit:  # up to a constant: terms that grow fast, and as a power does
        yield Primitive(2 * substitute(body, {k: k - 1}))
        yield Primitive(8 * body)
        if "factorial" not in operations(body):
            yield Primitive(2 * k * body, 2 * k * body)


def _is_natural(exponent: Term) -> bool:
    return exponent.op == "num" and exponent.value >= 0 and exponent.value.denominator == 1
