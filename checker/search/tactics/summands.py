"""A sum with no closed form is compared with one whose terms are simpler."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from checker.kernel.poly import atoms
from checker.kernel.rules.goal import gap
from checker.kernel.terms import E, Term, apply, instance, num, substitute
from checker.search.algebra import operations, outer_subterms, size
from checker.search.plans import Move, Moves, Node, combine
from checker.search.samples import has_sequence
from checker.search.tactics.anchors import Anchor
from checker.search.tactics.substitution import Path
from checker.search.tactics.sums import nonnegative

MOST_OFFERED = 3
Bodies = Callable[[Node, Term, Term], Iterator[Term]]  # for a sum and a new index: other terms to add up


def binomials(node: Node) -> Moves:
    """As in a union bound. It is tried while the goal still shows the binomial."""
    return _compared(node, _without_binomial)


def estimates(node: Node) -> Moves:
    return _compared(node, _simpler)


def _without_binomial(node: Node, total: Term, k: Term) -> Iterator[Term]:
    body = instance(total, k)
    for binomial in [term for term in outer_subterms(body) if term.op == "binomial" and k in term.free][:1]:
        n, j = binomial.args
        for bound in ((E * n / j) ** j, n**j / apply("factorial", j), n**j):
            yield substitute(body, {binomial: bound})


def _simpler(node: Node, total: Term, k: Term) -> Iterator[Term]:
    inner = node.context.ranging(k, total)
    body = inner.canonical(instance(total, k))
    for part in [term for term in outer_subterms(body) if k in term.free]:
        if part.op in ("floor", "ceil"):
            values = [part.args[0], part.args[0] + (1 if part.op == "ceil" else -1)]
        elif part.op == "pow" and part.args[1].op == "num" and part.args[1].value.denominator > 1:
            values = [part.args[0] ** num(part.args[1].value // 1 + up) for up in (1, 0) if "exp" in operations(body)]
        else:
            values = list(part.args) if part.op in ("min", "max") else []
        yield from (substitute(body, {part: value}) for value in values)
    for atom in atoms(inner.poly(body)):  # a factor that changes slowly is taken at an end of the range
        for end in total.args[2:0:-1] if k in atom.free and (atom is not k or len(body.free) == 1) else ():
            yield substitute(body, {atom: substitute(atom, {k: end})})


def _compared(node: Node, bodies: Bodies) -> Moves:
    margin, k = gap(node.formula)[0], node.new_name("k", "int")
    for total in [term for term in outer_subterms(margin) if term.op == "sum" and not has_sequence(term)][:2]:
        path = Path.as_written(node, total)
        first, last = total.args[1:3]
        indices, offered = node.samples.near().spread(apply("sum", k, first, last, k), some=12)[0], 0
        for body in dict.fromkeys(bodies(node, total, k)):
            lead = instance(total, k) - body
            if len(sides := indices.signs(lead) - {0}) != 1 or size(body) > 60 or offered == MOST_OFFERED:
                continue
            side, other = sides.pop(), apply("sum", k, first, last, body)
            if not node.hopeful(node.like(path.at(other))):  # under a limit too, or every guess would be followed
                continue
            apart = apply("sum", k, first, last, lead if side > 0 else -lead)
            proof = combine(apart, (apart >= 0, nonnegative(apart)))
            for _, plan in path.from_anchor(Anchor(other, 0, False, proof, side)):
                yield Move(2 + offered, plan)
                offered += 1
