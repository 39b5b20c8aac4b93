"""Sums over a sequence that compare term by term only with a line, or with an assumed sum added."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from operator import mul

from checker.kernel.domain import derivative
from checker.kernel.poly import as_term, monomial_term
from checker.kernel.terms import ONE, Term, apply, instance, num, substitute, subterms
from checker.search.algebra import ROUGH, by_power, is_bounded, operations, size
from checker.search.plans import Move, Moves, Node, combine, have
from checker.search.tactics.anchors import Anchor
from checker.search.tactics.substitution import moves_to
from checker.search.tactics.sums import known_binders, nonnegative


def jensen(node: Node) -> Moves:
    """Convex terms are above their tangent at the mean, and below their chord."""
    for total in [term for term in node.subterms if term.op == "sum"][:3]:
        yield from moves_to(node, total, _lines(node, total))
    for total in [term for term in known_binders(node) if term.op == "sum" and term not in node.subterms][:2]:
        for anchor in _lines(node, total):
            bound = total >= anchor.value if anchor.side > 0 else total <= anchor.value
            if anchor.value.free & node.term.free and bound not in node.context.assumed:
                yield Move(2, have(bound, anchor.proof))


def multipliers(node: Node) -> Moves:
    """Gibbs' inequality holds term by term only once the sums that are assumed to be 1 are added to it."""
    k, sums = node.new_name("k", "int"), [atom for atom in node.atoms if atom.op == "sum"]
    if len(ranges := {total.args[1:3] for total in sums}) != 1:
        return
    (ends,) = ranges
    slopes = {total: as_term(by_power(node.poly, total).get(1, {})) for total in sums}
    if any("sum" in operations(slope) for slope in slopes.values()):
        return
    known = [t for t in known_binders(node) if t.op == "sum" and t.args[1:3] == ends and t not in sums][:3]
    own = apply("add", *[slope * instance(total, k) for total, slope in slopes.items()])
    unit = min(slopes.values(), key=size)
    for weights in list(product((0, unit, -unit), repeat=len(known)))[1:]:
        total = apply("sum", k, *ends, own + apply("add", *map(mul, weights, [instance(t, k) for t in known])))
        rest = node.context.canonical(node.term - total)
        if node.hopeful(node.like(rest)) and node.samples.affirms(apply("all", k, *ends, total.args[3] >= 0)):
            yield Move(1, combine(total + rest, (total >= 0, nonnegative(total)), node.like(rest)))


def _readings(node: Node, total: Term, k: Term, z: Term) -> Iterator[tuple[Term, Term, Term]]:
    """The terms as weight*f(z) at z = an entry."""
    body = node.context.ranging(k, total).poly(instance(total, k))
    for m in body if len(body) == 1 else ():
        for entry in [t for t in subterms(monomial_term(m)) if t.op == "at" and k in t.free]:
            own = tuple(power for power in m if entry in subterms(power[0]))
            function = substitute(monomial_term(own), {entry: z})
            if k not in function.free and function is not z and operations(function).isdisjoint(ROUGH):
                weight = monomial_term(tuple(power for power in m if power not in own))
                yield weight, function, entry
                if (entry, 1) in own:  # a probability may weigh a function of itself
                    rest = monomial_term(tuple(power for power in own if power[0] is not entry))
                    yield weight * entry, substitute(rest, {entry: z}), entry


def _lines(node: Node, total: Term) -> Iterator[Anchor]:
    """The sum of the tangent at the mean, and of the chord across the range of the entries."""
    k, z, ends = node.new_name("k", "int"), node.new_name("z"), total.args[1:3]
    inner, indices = node.context.ranging(k, total), node.samples.spread(apply("sum", k, *ends, ONE))[0]
    for weight, function, entry in _readings(node, total, k, z):
        mean = node.context.canonical(apply("sum", k, *ends, weight * entry) / apply("sum", k, *ends, weight))
        lines = [(mean, substitute(derivative(function, z), {z: mean}))]
        if is_bounded(reach := inner.range(inner.poly(entry))) and reach.lo[0] < reach.hi[0]:
            low, high = num(reach.lo[0]), num(reach.hi[0])
            lines += [(low, (substitute(function, {z: high}) - substitute(function, {z: low})) / (high - low))]
        for place, slope in lines:
            line = weight * (substitute(function, {z: place}) + slope * (entry - place))
            if side := indices.sign(instance(total, k) - line):
                apart = apply("sum", k, *ends, side * (instance(total, k) - line))
                value = node.context.canonical(apply("sum", k, *ends, line))
                yield Anchor(value, 2, False, combine(apart, (apart >= 0, nonnegative(apart))), side)
