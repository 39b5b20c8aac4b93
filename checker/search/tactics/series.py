"""Infinite series: their convergence, their sums, and the finite sums that they bound."""

from __future__ import annotations

from itertools import islice

from gmpy2 import mpq

from checker.kernel.poly import Monomial, as_term, atoms, scaled
from checker.kernel.terms import ONE, PI, ZERO, Term, all_of, apply, instance, substitute
from checker.search.algebra import by_dependence, outer_subterms, parts, quotient
from checker.search.plans import BOUNDS, Move, Moves, Node, Plan, Premise, combine, have, split, theorem
from checker.search.samples import has_sequence
from checker.search.tactics.closed_forms import explicit_sums
from checker.search.tactics.expansions import brought_in, is_multiple
from checker.search.tactics.primitives import growth, primitives
from checker.search.tactics.sums import entries_of, over


def _known_series(node: Node, series: Term) -> Plan | None:
    """Assumes that it converges, and its value, if it is a multiple of the tail of a series that a theorem sums."""
    context, k, first = node.context, node.new_name("k", "int"), node.context.canonical(apply("ceil", series.args[1]))
    inner = context.ranging(k, series)
    x, _ = growth(node, inner.canonical(instance(series, k)), k)
    for name, model in (("geometric_series", x**k), ("exp_series", x**k / apply("factorial", k))):
        p, q = inner.poly(instance(series, k)), inner.poly(model)
        factor = quotient(p, q) if len(p) == len(q) == 1 else k
        if k not in factor.free | x.free and node.hopeful(first >= 0):
            scaling = theorem("series_affine", ZERO, first, ZERO, apply("lambda", k, model), factor, then=0)
            return theorem(name, x, then=scaling)
    factor = inner.canonical(instance(series, k) * k**2)
    if k not in factor.free and node.hopeful(first >= 1):
        scaling = theorem("series_affine", ONE, first, ZERO, apply("lambda", k, 1 / k**2), factor, then=0)
        return theorem("basel", then=scaling)
    return None


def partial_sums(node: Node) -> Moves:
    """Positive terms of a series that a theorem sums are below its sum, however tight that is."""
    k = node.new_name("k", "int")
    for total in explicit_sums(node):
        first, last = total.args[1:3]
        x, end = growth(node, instance(total, k), k)[0], last + 1 if node.strict else last
        known = [(apply("sum", k, 0, end, x**k / apply("factorial", k)), apply("exp", x), "exp_series", [x])]
        known += [(apply("sum", k, 1, end, 1 / k**2), PI**2 / 6, "basel", [])] * (PI in parts(node.term))
        for model, value, name, values in known:
            said = model <= value
            if k not in x.free and is_multiple(node, over(model, first, last), total) and node.hopeful(x >= 0):
                below = theorem("series_above", *model.args[1:3], entries_of(model), then=0)
                use = have(said, theorem(name, *values, then=below))
                yield from brought_in(node, total, model, said, use)


def _bounded(series: Term, bound: Term, then: Premise) -> Plan:
    return theorem("series_bounded", apply("ceil", series.args[1]), entries_of(series), bound, then=then)


def _exact_primitive(node: Node, series: Term, k: Term) -> Term | None:
    inner = node.context.ranging(k, series)
    for primitive in islice(primitives(node, series, k), 0 if has_sequence(series) else 1):
        step = substitute(primitive.term, {k: k + 1}) - primitive.term
        if inner.identical(inner.poly(step), inner.poly(instance(series, k))):
            return primitive.term
    return None


def _telescoping(node: Node, series: Term) -> Plan | None:
    """Positive terms that are the steps of a function that rises to 0 add up to what it lacks at the start."""
    k, m, d = node.new_name("k", "int"), node.new_name("m", "int"), node.new_name("d")
    if (primitive := _exact_primitive(node, series, k)) is None:
        return None
    first, size = node.context.canonical(apply("ceil", series.args[1])), node.new_name("N", "int")
    value, rest = (node.context.canonical(-substitute(primitive, {k: index})) for index in (first, m + 1))
    if -1 in node.samples.signs(value):
        return None
    # If the series fell short of the value by d, a partial sum that is nearer would pass it.
    partial = apply("sum", k, first, m, instance(series, k))
    gaps = (d - rest > 0, value - d - series >= 0, series - partial >= 0, partial - value + rest >= 0)
    clash = have(ZERO > ZERO, combine(apply("add", *[gap.args[0] for gap in gaps]), *gaps), BOUNDS)
    above = theorem("series_above", first, m, entries_of(series), then=clash)
    near = Plan(
        "obtain", (m, all_of(m >= first, rest < d), ZERO, ZERO), (Plan("eventual_witness", (size, size)), above)
    )
    short = Plan(
        "obtain", (d, all_of(d > 0, series <= value - d), ZERO, ZERO), (Plan("witness", (value - series,)), near)
    )
    equality = have(series >= value, split(series >= value, BOUNDS, short), BOUNDS)
    return _bounded(series, value, Plan("rewrite", (series, value), (equality, 0)))


def telescoping(node: Node) -> Moves:
    for series in [term for term in outer_subterms(node.formula) if term.op == "series"][:2]:
        if plan := _telescoping(node, series):
            yield Move(1, plan)


def convergence(node: Node) -> Moves:
    (series,) = node.formula.args
    if plan := _known_series(node, series):
        yield Move(0, plan)
    k = node.new_name("k", "int")
    body, first = node.context.ranging(k, series).canonical(instance(series, k)), series.args[1]
    if not has_sequence(body):
        start = apply("sum", k, first, first + 12, body)
        for primitive in primitives(node, series, k):
            rest = -substitute(primitive.term, {k: first + 3})
            if node.samples.signs(rest) == {1}:
                yield Move(
                    2, _bounded(series, node.context.canonical(apply("sum", k, first, first + 2, body) + 2 * rest), 0)
                )
        if not start.free:
            yield Move(4, _bounded(series, apply("ceil", 100 * start), 0))


def values(node: Node) -> Moves:
    context = node.context
    for atom in [term for term in node.subterms if term.op == "series"]:
        if any(atom in atoms(fact.poly) for fact in node.scene.facts if fact.relation == "="):
            continue
        if plan := _known_series(node, atom):
            yield Move(0, plan)
        groups: dict[Monomial, dict[Monomial, mpq]] = by_dependence(node.poly, atom)
        if not node.is_inequality or not set(groups) <= {(), ((atom, 1),)}:
            continue
        slope, first = groups[((atom, 1),)], atom.args[1]
        level = quotient(scaled(groups.get((), {}), -1), slope)
        if node.samples.sign(as_term(slope)) < 0:
            bound = level * mpq(10**9 - 1, 10**9) if node.strict else level
            if not context.shows(atom <= bound):
                yield Move(1, _bounded(atom, bound, 0))
        elif not any(atom in atoms(fact.poly) for fact in node.scene.facts):
            for terms in (3, 40):
                yield Move(2, theorem("series_above", first, first + terms, entries_of(atom), then=0))
