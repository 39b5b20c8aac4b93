"""Uses an assumed equation to take an atom out of the goal."""

from __future__ import annotations

from checker.kernel.poly import as_term, monomial_term, raised, scaled
from checker.kernel.terms import Term, equal, substitute
from checker.search.algebra import by_dependence, contains, operations, quotient, size
from checker.search.plans import Move, Moves, Node, combine, have

_HEAVY = ("sum", "prod", "series", "at", "mod", "gcd")


def _weight(term: Term) -> int:
    return size(term) + 30 * len(operations(term).intersection(_HEAVY))


def substitutions(node: Node) -> Moves:
    context, found = node.context, []
    for fact in [fact for fact in node.scene.facts if fact.relation == "="]:
        for atom in [atom for atom in node.subterms if atom.op not in ("add", "mul", "num") and atom.free]:
            groups = by_dependence(fact.poly, atom)
            if ((atom, 1),) not in groups or not set(groups) <= {(), ((atom, 1),)}:
                continue
            slope, value = as_term(groups[((atom, 1),)]), quotient(scaled(groups.get((), {}), -1), groups[((atom, 1),)])
            if contains(value, atom) or 0 in node.samples.signs(slope):
                continue
            plan = node.rewriting(atom, value, combine(fact.written / slope, equal(fact.written, 0)))
            if not context.knows(context.poly(slope), "!="):
                plan = have(Term("!=", (slope, as_term({}))), 0, plan)
            gain = _weight(node.term) - _weight(as_term(context.poly(substitute(node.term, {atom: value}))))
            found.append((gain + 20 * (atom.op in _HEAVY and size(atom) > size(value)), plan))
    for gain, plan in sorted(found, key=lambda pair: -pair[0])[:4]:
        yield Move(0 if gain > 0 else 4, plan)


def solutions(node: Node) -> Moves:
    """The kernel eliminates a variable once an equation gives it outright, which 1/p + 1/q = 1 does not."""
    context = node.context
    for fact in [fact for fact in node.scene.facts if fact.relation == "=" and len(fact.term.free) > 1]:
        c, m = context.split(fact.poly)
        top = context.reduced({tuple(power for power in m if power[1] > 0): c})
        bottom = monomial_term(raised(tuple(power for power in m if power[1] < 0), -1))
        for name in [x for x in reversed(node.scene.order) if x.op == "real" and x in node.formula.free]:
            groups = by_dependence(top, name)
            if set(groups) == {(), ((name, 1),)} and context.knows(slope := groups[((name, 1),)], "!="):
                solved = equal(name, quotient(scaled(groups[()], -1), slope))
                if solved not in context.assumed:
                    yield Move(0, have(solved, combine(bottom / as_term(slope) * fact.term, equal(fact.term, 0))))
                    return
