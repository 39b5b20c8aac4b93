"""Sums that have a closed form or a closed bound: by telescoping, or by an integral."""

from __future__ import annotations

from gmpy2 import mpq

from checker.kernel.domain import derivative
from checker.kernel.terms import Term, all_of, apply, equal, instance, substitute
from checker.search.algebra import operations
from checker.search.plans import BOUNDS, Move, Moves, Node, Plan, Premise, have, split, theorem
from checker.search.samples import has_sequence
from checker.search.tactics.anchors import Anchor
from checker.search.tactics.primitives import Primitive, growth, primitives
from checker.search.tactics.substitution import Path, moves_to
from checker.search.tactics.sums import over, parted

PEELED = (0, 1, 2, 3, 5, 8, 14, 24, 40)  # how many first terms may be kept as they are


def explicit_sums(node: Node, op: str = "sum") -> list[Term]:
    return [term for term in node.subterms if term.op == op and not has_sequence(term)][:3]


def _telescoped(node: Node, total: Term, k: Term, primitive: Primitive, side: int) -> Anchor:
    """The sum is above the change of the primitive if `side` is 1, and below it if it is -1."""
    first, last = total.args[1:3]
    change = substitute(primitive.term, {k: last + 1}) - substitute(primitive.term, {k: first})
    f, g = (apply("lambda", k, -side * term) for term in (instance(total, k), primitive.term))
    proof = theorem("telescoping", first, last, f, g, then=0)
    if primitive.integral is not None:  # across one step, the integrand stays on one side of the term
        z, start = node.new_name("z"), k - primitive.shift
        # The step grows from its start, or from its middle: there only the two halves together stay on one side.
        low, move = (start, start <= start + 1) if primitive.shift.denominator == 1 else (2 * k - z, k <= start + 1)
        area = substitute(primitive.integral, {k: z}) - substitute(primitive.integral, {k: low})
        lead = side * ((z - low) * instance(total, k) - area)
        steps = apply("all", k, first, last, instance(f, k) <= instance(g, k + 1) - instance(g, k))
        integrand, inner = side * derivative(primitive.integral, k), node.context.ranging(k, total)
        rising: Premise = 0
        if inner.identical(inner.poly(integrand), inner.poly(side * instance(total, k))):
            rising = (
                _below_term(node, integrand, k, z, primitive.shift)
                if low is start
                else _above_chord(node, integrand, k, z)
            )
        across = Plan("monotone", (z, lead, move), (0, 0, 0, rising))
        proof = have(steps, Plan("any_index", (k,), (across,)), proof)
    return Anchor(change, 2, False, proof, side)


def _below_term(node: Node, integrand: Term, k: Term, z: Term, shift: mpq) -> Plan:
    """The integrand falls on the way from k to z, which lies before k if the step does."""
    w = node.new_name("w")
    return Plan("monotone", (w, integrand - substitute(integrand, {k: w}), k >= z if shift else k <= z))


def _above_chord(node: Node, concave: Term, k: Term, z: Term) -> Plan:
    """The values of a concave function at z and at 2k - z add up to at most twice that at k."""
    w, low = node.new_name("w"), 2 * k - z
    here, left, right = (substitute(concave, {k: place}) for place in (w, low, z))
    return Plan("concave", (w, 2 * here - (left * (z - w) + right * (w - low)) / (z - k), low <= k, k <= z))


def bounds(node: Node) -> Moves:
    k = node.new_name("k", "int")
    if any(atom.op in ("abs", "min", "max") and "sum" in operations(atom) for atom in node.atoms):
        return  # which bound is needed shows once that is taken apart
    for total in explicit_sums(node):
        first, last = total.args[1:3]
        body = node.context.ranging(k, total).canonical(instance(total, k))
        ratio, _ = growth(node, body, k)
        if ratio.free and k not in ratio.free and not node.context.shows(apply("!=", ratio, 1)):
            signs = node.samples.signs(ratio - 1)
            if len(signs) == 1 and 0 not in signs:
                yield Move(0, have(ratio > 1 if 1 in signs else ratio < 1))
            else:
                yield Move(3, split(equal(ratio, 1)))
        later, doubtful = list[Move](), list[Move]()
        for primitive in primitives(node, total, k):
            step = substitute(primitive.term, {k: k + 1}) - primitive.term
            for peeled in PEELED if body.free == {k} else PEELED[:5]:  # with a parameter they do not add up to one
                tail = over(total, first + peeled, last) if peeled else total
                indices = node.samples.near().spread(tail, some=12)[0]
                gaps = indices.of(substitute(body - step, {k: total.args[0]}))
                sides = [side for side in (1, -1) if gaps and all(side * gap >= 0 for gap in gaps)]
                head = over(total, first, first + peeled - 1)
                found = [_telescoped(node, tail, k, primitive, side) for side in sides]
                if peeled:
                    there = node.samples.where(reached := first + peeled - 1 <= last)
                    if any(not there.denies(_at(node, total, head + a.value)) for a in found if _helps(node, total, a)):
                        plan = node.rewriting(total, *parted(total, first + peeled - 1))
                        is_soon = node.context.limit and there is node.samples  # the shorter sums are left behind
                        plan = have(reached, 0, plan) if is_soon else split(reached, plan)
                        later.append(Move(1 if peeled == 1 else 3, plan))
                        break
                elif len(found) == 2:
                    both = have(
                        all_of(total >= found[0].value, total <= found[0].value),
                        Plan("each", (), tuple(a.proof for a in found)),
                        BOUNDS,
                    )
                    plan = node.rewriting(total, found[0].value, both)
                    yield Move(1, plan if node.hopeful(first - 1 <= last) else split(first - 1 <= last, plan))
                    break
                elif node.is_inequality and (moves := list(moves_to(node, total, found))):
                    if not node.hopeful(first - 1 <= last):
                        moves = [move._replace(plan=split(first - 1 <= last, move.plan)) for move in moves]
                    if any(node.hopeful(_at(node, total, a.value)) for a in found if _helps(node, total, a)):
                        yield from moves
                        break
                    doubtful += moves  # under a limit, they may yet serve beyond the samples
        yield from later[:2] + doubtful[:1]


def _at(node: Node, atom: Term, value: Term) -> Term:
    return node.like(substitute(node.term, {atom: value}))


def _helps(node: Node, atom: Term, anchor: Anchor) -> bool:
    """Whether the goal rises from the anchor to the atom."""
    path = Path(node, atom)
    slope = substitute(derivative(path.function, path.z), {path.z: anchor.value})
    return node.is_inequality and -anchor.side not in node.samples.signs(slope)
