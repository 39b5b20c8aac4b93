"""Argue from the facts as they are written, with the long terms that they share with the goal taken as variables."""

from __future__ import annotations

from collections.abc import Iterator

from checker.kernel.terms import RELATIONS, ZERO, Term, all_of, fresh, ordered, substitute
from checker.search.algebra import contains, outer_subterms, size
from checker.search.plans import BOUNDS, Move, Moves, Node, Plan
from checker.search.samples import has_sequence

LONG = 14  # distinct subterms in a goal that is worth it
_SEEN_THROUGH = RELATIONS | {"add", "neg", "abs", "min", "max", "whole"}


def is_as_written(node: Node) -> bool:
    origin = node.origin
    while origin and origin.formula.op not in RELATIONS:
        origin = origin.origin
    return node.formula.op in RELATIONS and (origin is None or origin.formula is node.formula and origin.origin is None)


def _linear_atoms(term: Term) -> Iterator[Term]:
    varying = [arg for arg in term.args if arg.free]
    scales = len(varying) == 1 and (term.op == "mul" or (term.op == "div" and varying[0] is term.args[0]))
    if term.op in _SEEN_THROUGH or scales:
        yield from (atom for arg in varying for atom in _linear_atoms(arg))
    elif term.args:
        yield term


def named_terms(lets: tuple[Term, ...], node: Node) -> Moves:
    """First all but the linear structure is hidden, and then what the author abbreviated."""
    facts = [fact for fact in node.context.assumed if fact.op in RELATIONS | {"whole"}]
    if size(node.formula) < LONG:
        return
    own = list(_linear_atoms(node.formula))
    stated = [atom for fact in facts for atom in _linear_atoms(fact)]
    choices = [stated] if own and all(atom in stated for atom in own) else []
    known = [let for let in lets if size(let) > 3 and any(contains(fact, let) for fact in facts)]
    for _ in range(3):
        shown = [let for let in known if let in outer_subterms(node.formula)]
        if not shown:
            break
        choices.append(known)
        outermost = [let for let in shown if not any(other is not let and contains(other, let) for other in shown)]
        opened = [let for let in outermost if any(other is not let and contains(let, other) for other in known)]
        known = [let for let in known if let not in opened] if opened else []
    every = [let for let in lets if size(let) > 3 and let in outer_subterms(node.formula)]
    if choices and any(let not in choices[-1] + choices[0] and node.context.whole(let) for let in every):
        choices.insert(0, every)  # of a count, it may be enough that it is positive
    for hidden in choices:
        if plan := _by_lemma(node, facts, list(dict.fromkeys(hidden))):
            yield Move(0, plan)


def _by_lemma(node: Node, facts: list[Term], hidden: list[Term]) -> Plan | None:
    context, names = node.context, dict[Term, Term]()
    for i, term in enumerate(hidden):
        names[term] = fresh(f"u{i + 1}", "int" if context.whole(term) else "real", node.scene.variables)
    goal = substitute(node.formula, names)
    said = [substitute(fact, names) for fact in facts]
    said += [
        Term(op, (name, ZERO)) for term, name in names.items() if (op := context.knows(context.poly(term), ">", ">="))
    ]
    said = [fact for fact in dict.fromkeys(said) if not has_sequence(fact) or has_sequence(goal)]
    reached, new = goal.free, frozenset(names.values())
    reals = frozenset([name for name in node.scene.variables if name.op == "real"])
    for _ in said:  # a fact counts if a chain of named terms and real variables ties it to the goal
        reached = reached.union(*[fact.free for fact in said if fact.free & reached & (new | reals)])
    used = [fact for fact in said if fact.free <= reached]
    if not any(len(fact.free) > 1 and fact.free & goal.free & new for fact in used):
        return None
    values = {name: term for term, name in names.items()}
    hypothesis = all_of(*used)
    return Plan(
        "lemma",
        ("", hypothesis, goal, *[values.get(x, x) for x in ordered(hypothesis.free | goal.free)]),
        (0, 0, BOUNDS),
    )
