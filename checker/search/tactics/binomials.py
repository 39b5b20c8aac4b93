"""The usual estimates of a binomial, tried while the goal still shows it: the normal form makes it factorials."""

from __future__ import annotations

from collections.abc import Iterator

from checker.kernel.poly import constant_value
from checker.kernel.rules.goal import gap
from checker.kernel.terms import Term
from checker.search.algebra import operations, outer_subterms, size
from checker.search.plans import Move, Moves, Node, have, split
from checker.search.tactics.anchors import Anchor
from checker.search.tactics.substitution import Path

_ESTIMATES = (
    ("binomial_above", 1, -1),
    ("binomial_below", 1, 1),
    ("binomial_power", 3, -1),
    ("binomial_falling", 3, 1),
    ("binomial_total", 3, -1),
    ("binomial_largest", 2, -1),
    ("binomial_largest_below", 2, 1),
    ("binomial_entropy", 3, -1),
    ("binomial_entropy_below", 4, 1),
)


def estimates(node: Node) -> Moves:
    margin = gap(node.formula)[0]
    if any(term.op == "abs" and "binomial" in operations(term) for term in outer_subterms(margin)):
        return
    shown = [term for term in outer_subterms(margin) if term.op == "binomial" and term.args[1].free][:3]
    for binomial in shown:
        n, k = binomial.args
        if not node.hopeful(k <= n):  # beyond n it is 0
            yield Move(1, split(k <= n))
        path = Path.as_written(node, binomial)
        others = [term.args[1] for term in shown if term is not binomial and term.args[0] is n]
        for anchor in _anchors(node, n, k, others):
            for _, plan in path.from_anchor(anchor):
                needed = [link for link in (k <= n, k >= 0) if not node.context.shows(link) and node.hopeful(link)]
                for link in needed:
                    plan = have(link, 0, plan)
                yield Move(anchor.cost, plan)


def _anchors(node: Node, n: Term, k: Term, others: list[Term]) -> Iterator[Anchor]:
    for m in others:
        if constant_value(node.context.poly(m - k)) is None and (
            found := node.lemma("binomial_middle", then=0, n=n, k=k, m=m)
        ):
            yield Anchor(found[0].args[1], 1, False, found[1], -1)
    choices = [k, *([node.context.canonical(n - k)] if node.hopeful(k <= n) else [])]
    choices.sort(key=lambda choice: size(choice) if node.context.limit is None else -size(choice))
    for name, cost, side in _ESTIMATES:
        for choice in choices[
            : 1 if name.startswith(("binomial_total", "binomial_largest", "binomial_entropy")) else 2
        ]:
            if found := node.lemma(name, then=0, n=n, k=choice):
                yield Anchor(found[0].args[side < 0], cost, False, found[1], side)
