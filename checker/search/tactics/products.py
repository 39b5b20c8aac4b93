"""The usual estimates of a product, tried before the normal form takes its logarithm apart."""

from __future__ import annotations

from checker.kernel.rules.goal import gap
from checker.kernel.terms import Term, apply, instance
from checker.search.algebra import operations, outer_subterms
from checker.search.plans import Move, Moves, Node, Plan, split
from checker.search.tactics.anchors import Anchor
from checker.search.tactics.substitution import Path
from checker.search.tactics.sums import entries_of, over, parted

_ESTIMATES = (("product_above", -1), ("product_falling", 1), ("product_rising", 1), ("product_below", 1))
PEELED = (1, 2, 4, 8)  # how many first factors may be kept as they are


def _paths(node: Node) -> list[Path]:
    products = [term for term in outer_subterms(gap(node.formula)[0]) if term.op == "prod"]
    return [Path.as_written(node, product) for product in products[:2]]


def estimates(node: Node) -> Moves:
    for path in _paths(node):
        plans = [plan for anchor in _anchors(node, path.target) for _, plan in path.from_anchor(anchor)]
        yield from (Move(1, plan) for plan in plans[:3])


def factorials(node: Node) -> Moves:
    """Runs of consecutive integers cancel each other, or a factorial, once each is a quotient of factorials."""
    context, plan = node.context, None
    runs = [t for t in node.subterms if t.op == "sum" and t.args[3].op == "ln"]
    for total in runs if len(runs) > 1 or "factorial" in operations(node.term) else ():
        k, first, last, log = total.args
        for name, start in (("run_up", log.args[0] - k), ("run_down", log.args[0] + k)):
            c = context.canonical(start)
            if k not in c.free and context.whole(c) and (found := node.lemma(name, a=first, b=last, c=c)):
                plan = node.rewriting(total, found[0].args[1], found[1])
    if plan:
        yield Move(0, plan)


def first_factors(node: Node) -> Moves:
    """The estimates lose most on the first factors."""
    for path in _paths(node):
        product, (first, last) = path.target, path.target.args[1:3]
        for cut in [first + (peeled - 1) for peeled in PEELED if not first.free and last.free]:
            head, there = over(product, first, cut), node.samples.where(cut <= last)
            bounds = [head * anchor.value for anchor in _anchors(node, over(product, cut + 1, last)) if there.size]
            if any(not there.denies(node.like(path.at(bound))) for bound in bounds if _helps(node, path, bound)):
                joined, proof = parted(product, cut)
                yield Move(1, split(cut <= last, Plan("rewrite", (product, joined), (proof, 0))))
                break


def _helps(node: Node, path: Path, bound: Term) -> bool:
    """Whether the bound leaves less of a margin than there is."""
    return 1 in node.samples.signs(path.at(path.target) - path.at(bound))


def _anchors(node: Node, product: Term) -> list[Anchor]:
    k, (first, last) = node.new_name("k", "int"), product.args[1:3]
    excess = apply("lambda", k, node.context.ranging(k, product).canonical(instance(product, k) - 1))
    uses = [(name, side, {"u": excess}) for name, side in _ESTIMATES]
    for name, side in (("factors_above", -1), ("factors_below", 1)):
        uses += [(name, side, {"x": entries_of(product), "c": instance(product, end)}) for end in (first, last)]
    return [
        Anchor(found[0].args[side < 0], 1, False, found[1], side)
        for name, side, values in uses
        if (found := node.lemma(name, then=0, a=first, b=last, **values))
    ]
