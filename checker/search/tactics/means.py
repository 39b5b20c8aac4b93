"""Sums over a sequence that compare term by term only with a tangent, or with an assumed sum added."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from operator import mul

from checker.kernel.domain import derivative
from checker.kernel.poly import monomial_term
from checker.kernel.terms import ONE, Term, apply, instance, substitute, subterms
from checker.search.algebra import ROUGH, operations
from checker.search.plans import Move, Moves, Node, combine, have
from checker.search.tactics.anchors import Anchor
from checker.search.tactics.substitution import moves_to
from checker.search.tactics.sums import known_binders, nonnegative


def jensen(node: Node) -> Moves:
    """Convex terms are above their tangent at the mean."""
    for total in [term for term in node.subterms if term.op == "sum"][:3]:
        yield from moves_to(node, total, _tangents(node, total))
    for total in [term for term in known_binders(node) if term.op == "sum" and term not in node.subterms][:2]:
        for anchor in _tangents(node, total):
            bound = total >= anchor.value if anchor.side > 0 else total <= anchor.value
            if anchor.value.free & node.term.free and bound not in node.context.assumed:
                yield Move(2, have(bound, anchor.proof))


def multipliers(node: Node) -> Moves:
    """Gibbs' inequality holds term by term only once the sums that are assumed to be 1 are added to it."""
    k, sums = node.new_name("k", "int"), {m: m[0][0] for m in node.poly if len(m) == 1 and m[0][0].op == "sum"}
    sums = {m: total for m, total in sums.items() if m[0][1] == 1}
    if len(ranges := {total.args[1:3] for total in sums.values()}) != 1:
        return
    (ends,) = ranges
    known = [t for t in known_binders(node) if t.op == "sum" and t.args[1:3] == ends and t not in sums.values()][:3]
    own = apply("add", *[node.poly[m] * instance(total, k) for m, total in sums.items()])
    unit = min(abs(node.poly[m]) for m in sums)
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
                yield monomial_term(tuple(power for power in m if power not in own)), function, entry


def _tangents(node: Node, total: Term) -> Iterator[Anchor]:
    k, z, ends = node.new_name("k", "int"), node.new_name("z"), total.args[1:3]
    indices = node.samples.spread(apply("sum", k, *ends, ONE))[0]
    for weight, function, entry in _readings(node, total, k, z):
        mass = node.context.canonical(apply("sum", k, *ends, weight))
        mean = node.context.canonical(apply("sum", k, *ends, weight * entry) / mass)
        level, slope = (substitute(f, {z: mean}) for f in (function, derivative(function, z)))
        lead = instance(total, k) - weight * (level + slope * (entry - mean))
        if side := indices.sign(lead):
            apart = apply("sum", k, *ends, side * lead)
            yield Anchor(mass * level, 2, False, combine(apart, (apart >= 0, nonnegative(apart))), side)
