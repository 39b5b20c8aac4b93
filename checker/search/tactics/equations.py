"""Uses an assumed equation to take an atom out of the goal."""

from __future__ import annotations

from checker.kernel.poly import as_term, scaled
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
            plan = node.rewriting(atom, value, combine(fact.term / slope, equal(fact.term, 0)))
            if not context.knows(context.poly(slope), "!="):
                plan = have(Term("!=", (slope, as_term({}))), 0, plan)
            gain = _weight(node.term) - _weight(as_term(context.poly(substitute(node.term, {atom: value}))))
            found.append((gain + 20 * (atom.op in _HEAVY and size(atom) > size(value)), plan))
    for gain, plan in sorted(found, key=lambda pair: -pair[0])[:4]:
        yield Move(0 if gain > 0 else 4, plan)
