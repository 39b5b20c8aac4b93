"""Goals that are not inequalities, and case splits on what is assumed."""

from __future__ import annotations

from functools import lru_cache

from checker.kernel.context import literals
from checker.kernel.poly import as_term, constant_value
from checker.kernel.terms import FALSE, RELATIONS, ZERO, Term, all_of, any_of, apply, equal, fresh, negation, ordered
from checker.search.algebra import operations, roots, size
from checker.search.plans import BOUNDS, Move, Moves, Node, Plan, combine, have, split


def closed(node: Node) -> Moves:
    formula = node.formula
    if not formula.free and formula is not FALSE:
        yield Move(0, Plan("evaluate"))
    if formula.op in RELATIONS and not node.term.free and formula.op != "!=":
        sign = equal(node.term, 0) if formula.op == "=" else node.like(node.term)
        if sign is not formula and constant_value(node.poly) is None:
            yield Move(0, combine(node.term, (sign, Plan("evaluate"))))


def connective(node: Node) -> Moves:
    formula = node.formula
    if formula.op == "and":
        yield Move(0, Plan("each"), final=True)
    elif formula.op == "not":
        if formula.args[0].op in RELATIONS | {"and", "or", "not", "all", "exists"}:
            yield Move(0, Plan("push_not"), final=True)
    elif formula.op in ("all", "onward"):
        index = fresh(formula.args[0].value, "int", node.scene.variables | formula.free)
        yield Move(0, Plan("any_index", (index,)), final=True)
    elif formula.op == "or" and formula.args:
        yield from _alternatives(node)


def _alternatives(node: Node) -> Moves:
    options = [option for option in node.formula.args if not node.context.shows(negation(option))]
    if node.context.limit:  # the ways to be undefined come first in a failure, and are seldom the reason
        options.sort(key=lambda option: (not node.samples.affirms(option), -size(option)))
    for option in options:
        if node.hopeful(option) or len(options) == 1 or node.context.limit:
            is_likely = node.samples.affirms(option) or (option is options[0] and "sum" in operations(option))
            yield Move(0 if is_likely or len(options) == 1 else 2, have(option, 0, BOUNDS))
    links = [link for option in options for link in literals(option) if link.op == ">"]
    for edge in [equal(*link.args) for link in links if node.context.shows(link.args[0] >= link.args[1])]:
        if not any(map(node.samples.affirms, options)) and not any(map(node.context.shows, (edge, negation(edge)))):
            yield Move(0, split(edge))  # the options part at the end of a range, as for x^p at x = 0
            break
    if len(options) > 1:  # where the simplest one fails, the others must serve
        first = min(options, key=lambda option: (option.op == "and", len(operations(option))))
        rest = any_of(*[option for option in options if option is not first])
        yield Move(1, split(first, BOUNDS, have(rest, 0, BOUNDS)))
        yield from (Move(4, Plan("either", (node.formula.args.index(option),))) for option in reversed(options))


def equation(node: Node) -> Moves:
    if node.formula.op == "=" and node.context.identical(node.poly, {}):
        yield Move(0, combine(ZERO), final=True)


def both_sides(node: Node) -> Moves:
    left, right = node.formula.args
    if node.formula.op == "=":
        yield Move(2, have(all_of(left <= right, left >= right), 0, BOUNDS))
        return
    signs = node.samples.signs(node.term)
    for sign, relation in ((1, left > right), (-1, left < right)):
        if signs <= {sign}:
            yield Move(0, have(relation, 0, BOUNDS))
    c, m = node.context.split(node.poly)
    if c and (len(m) > 1 or any(k != 1 for _, k in m)):
        yield Move(1, have(all_of(*[apply("!=", atom, 0) for atom, k in m if k > 0]), 0, BOUNDS))
    yield Move(3, split(left >= right, have(left > right, 0, BOUNDS), BOUNDS))
    yield Move(3, split(equal(as_term(node.poly), 0), have(FALSE, 0, BOUNDS), BOUNDS))


def open_alternatives(node: Node) -> list[Term]:
    """The assumed `or`s of which no alternative is known."""
    context = node.context
    return [fact for fact in context.assumed if fact.op == "or" and not any(map(context.shows, fact.args))]


def assumed_cases(node: Node) -> Moves:
    for fact in open_alternatives(node)[:2]:
        if node.formula is FALSE or not fact.free.isdisjoint(node.formula.free) or len(fact.free) > 1:
            yield Move(2, Plan("cases", (fact,), (BOUNDS,)))


def unequal_cases(node: Node) -> Moves:
    for fact in node.context.assumed:
        if fact.op == "!=" and not fact.free.isdisjoint(node.formula.free):
            below = fact.args[0] < fact.args[1]
            if not (node.context.shows(below) or node.context.shows(negation(below))):
                yield Move(1 if node.strict else 5, split(below))


def contradiction(node: Node) -> Moves:
    """The goal's failure may clash with products of the assumptions."""
    if node.samples.size and any(
        len(fact.poly) > 1 and fact.term.free & node.formula.free for fact in node.scene.facts
    ):
        yield Move(7, split(node.formula, BOUNDS, have(FALSE, 0, BOUNDS)))


def _exchanged(node: Node, fact: Term) -> Plan:
    """The failure of the goal is shown to deny the fact, away from the fact, which would leave no sample."""
    free = node.formula.free | fact.free
    others = [other for other in node.context.assumed if other is not fact and other.free and other.free <= free]
    rule, given = "eventual_lemma" if node.context.limit else "lemma", all_of(*others, negation(node.formula))
    return split(node.formula, BOUNDS, Plan(rule, ("", given, negation(fact), *ordered(free)), (0, 0, BOUNDS)))


def _inequalities(node: Node) -> list[Term]:
    return [fact for fact in node.context.assumed if fact.op in ("<", "<=", ">", ">=")]


def contraposition(node: Node) -> Moves:
    """A hypothesis that is deeper than the goal, and has its variables, changes places with it."""
    free = node.formula.free
    if not node.context.limit and node.samples.size and 0 < len(free) <= 2:
        for fact in _inequalities(node):
            if fact.free == free and _depth(fact) > _depth(node.formula) + 1:
                yield Move(3, _exchanged(node, fact))


def inversion(node: Node) -> Moves:
    """A bound on x changes places with a hypothesis that cannot be solved for x, as x*ln(x) <= n."""
    context = node.context
    for x in [side for side in node.formula.args if side.op in ("real", "int")]:
        if context.limit and (x is context.limit.variable or context.limit.constant is not None):
            continue
        for fact in _inequalities(node):
            is_about = x in fact.free and len(fact.free) > 1 and fact.free <= node.formula.free
            if is_about and x in node.atoms and not roots(context, context.difference(fact), x):
                yield Move(1, _exchanged(node, fact))


@lru_cache(maxsize=1 << 12)
def _depth(term: Term) -> int:
    """How far down its variables lie."""
    return 1 + max([_depth(arg) for arg in term.args if arg.free], default=0)
