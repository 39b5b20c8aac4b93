"""Witnesses: a bound that the conditions name, a point between two of them, or a point near enough to one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from checker.kernel.context import literals
from checker.kernel.terms import ONE, RELATIONS, ZERO, Term, apply, instance
from checker.search.algebra import contains, roots, size
from checker.search.plans import Move, Moves, Node, Plan


def _bounds(node: Node) -> list[Term]:
    name, found = node.new_name("x", node.formula.args[0].op), []
    for literal in literals(instance(node.formula, name)):
        if literal.op in RELATIONS and name in literal.free:
            found += [root.value for root in roots(node.context, node.context.difference(literal), name)]
    return sorted(dict.fromkeys([value for value in found if not contains(value, name)]), key=size)[:6]


def _values(bounds: list[Term]) -> Iterator[Term]:
    yield from [*bounds, ONE, ZERO]
    for a, b in combinations(bounds, 2):
        yield from ((a + b) / 2, apply("min", a, b), apply("max", a, b), apply("min", a, b) / 2)
    yield from (bound + step for bound in bounds for step in (1, -1))


def witnesses(node: Node) -> Moves:
    bounds, is_whole = _bounds(node), node.formula.args[0].op == "int"
    values = list(_values(bounds))
    if is_whole:
        values = [apply(op, value) for value in values for op in ("ceil", "floor")]
    fitting = [value for value in values if node.samples.affirms(instance(node.formula, value))]
    for rank, value in enumerate(fitting[:4]):
        yield Move(2 * rank, Plan("witness", (value,)))
    if node.context.limit is None:
        n = node.new_name("N", "int")
        near = [] if is_whole else [bound + side / n for bound in bounds[:3] or [ZERO] for side in (1, -1)]
        for value in [*near, n, -n]:
            yield Move(1, Plan("eventual_witness", (n, value)))
