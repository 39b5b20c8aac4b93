"""Goals under `for large`: order of growth, the constant of an O, and assumptions that cannot last."""

from __future__ import annotations

from checker.kernel.terms import FALSE, Term, equal, negation, num
from checker.search.algebra import is_bounded, size
from checker.search.limits.dominance import Fails
from checker.search.limits.expansion import Expansion
from checker.search.limits.scale import Unclear
from checker.search.plans import BOUNDS, GIVE_UP, Move, Moves, Node, Plan, have, split
from checker.search.tactics.simplify import decided

TERMS = ((0, 1), (1, 1), (2, 2), (3, 3), (4, 4), (6, 6))  # of each Taylor series and of ln's, in turn


def _is_ready(node: Node, term: Term) -> bool:
    """Whether the term moves with the limit, and every other variable in it is a parameter or is bounded."""
    limit = node.context.limit
    if limit is None or term.free.isdisjoint({limit.variable, limit.constant}):
        return False
    inner = term.free - {limit.variable, limit.constant, *limit.parameters}
    reaches = [node.context.range(node.context.poly(name)) for name in inner if name.op in ("real", "int")]
    return len(reaches) == len(inner) and all(map(is_bounded, reaches))


def growth(node: Node) -> Moves:
    limit = node.context.limit
    if limit is None or not _is_ready(node, node.term):
        return
    is_long = size(node.term) > 40 and limit.constant is None  # then even one term of a series may be too much work
    for terms in ((0, 0), *TERMS) if is_long else TERMS:
        expansion = Expansion(node, *terms)
        try:
            plan = expansion.proof(node.goal)
        except Fails:
            yield from _fleeting(node)
            yield GIVE_UP
            return
        except Unclear as unclear:
            wanting = unclear.coefficient
            if wanting.free and wanting.free <= set(limit.parameters):
                yield from _by_sign(node, wanting)
                return
            if expansion.is_truncated:
                continue
            return
        if isinstance(plan, Plan):
            yield Move(0, plan)
        for guess in [guess for guess in expansion.dominance.guessed if guess.free <= set(limit.parameters)][:2]:
            yield Move(3, split(guess > 0))
        return


def _by_sign(node: Node, coefficient: Term) -> Moves:
    context = node.context
    if not context.shows(equal(coefficient, 0)):
        weakly = context.shows(coefficient >= 0) or context.shows(coefficient <= 0)
        yield Move(1, split(equal(coefficient, 0) if weakly else coefficient > 0))
    elif equal(coefficient, 0) not in context.assumed:  # only an equation eliminates a parameter
        yield Move(0, have(equal(coefficient, 0), BOUNDS))


def parameter_cases(node: Node) -> Moves:
    """Which of two terms in the parameters is the less decides the orders of growth, so it is settled first."""
    parameters = set(node.context.limit.parameters if node.context.limit else ())
    for atom in node.subterms:
        if atom.op in ("min", "max") and atom.free and atom.free <= parameters and not node.term.free <= parameters:
            yield from decided(node, atom.args[0] <= atom.args[1], 0)
            return


def _fleeting(node: Node) -> Moves:
    """An assumption that is false for all large N leaves nothing to prove."""
    samples = node.samples
    if node.formula is not FALSE and any(level == 2 for _, level in samples.places):
        return
    for fact in reversed(node.scene.facts):
        if _is_ready(node, fact.term) and fact.relation != "=" and not node.context.shows(fact.term < 0):
            yield Move(1, have(negation(Term(fact.relation, (fact.term, num(0)))), 0, BOUNDS))
