"""Do as a reader does: give a long subterm a name, and keep of it only that it is positive, or small."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from gmpy2 import mpfr, mpq

from checker.kernel.poly import monomial_term
from checker.kernel.terms import BINDERS, FORMULAS, Term, all_of, num, substitute, subterms
from checker.search.algebra import size
from checker.search.plans import Move, Moves, Node, Plan

_SHARES = [mpfr(share) for share in (1, 0.5, 0.01, 0.9, 0.1, 1e-4, 0.3)]
_STEPS = [mpfr(step) for step in (1, 0, 2, 7, 30, 3, 1000, 1e6)]


def _repeated(formula: Term) -> list[Term]:
    uses = Counter([arg for term in subterms(formula) for arg in term.args])
    bound = {term.args[0] for term in subterms(formula) if term.op in BINDERS}
    long = [
        t for t, count in uses.items() if t.op not in FORMULAS and t.free and size(t) >= 6 and bound.isdisjoint(t.free)
    ]
    return sorted(
        [t for t in long if t.op != "at" and (uses[t] > 1 or t in _in_bodies(formula))], key=size, reverse=True
    )


def _in_bodies(formula: Term) -> list[Term]:
    return list(subterms(*[term.args[-1] for term in subterms(formula) if term.op in BINDERS]))


def _conditions(node: Node, name: Term, old: Term) -> Iterator[tuple[Term, list[mpfr]]]:
    """What the samples say of the subterm, the least first, each with values that meet it."""
    samples = node.samples
    shares, steps = ([values[i % len(values)] for i in range(samples.size)] for values in (_SHARES, _STEPS))
    if name.op == "int":
        for least in (0, 1, 2):
            if samples.affirms(old >= least):
                yield name >= least, [least + step for step in steps]
    elif samples.affirms(old >= 0):
        above = name > 0 if samples.affirms(old > 0) else name >= 0
        yield above, [share + step for share, step in zip(shares, steps, strict=True)]
        if samples.affirms(old >= 1):
            yield name >= 1, [1 + step for step in steps]
        for most in (1, mpq(1, 2), mpq(1, 4), mpq(1, 10)):
            if samples.affirms(old <= most):
                yield all_of(above, name <= num(most)), [share * most for share in shares]


def subterm(node: Node) -> Moves:
    for old in _repeated(node.formula)[:4]:
        name = node.new_name("u", "int" if node.context.whole(old) else "real")
        general = substitute(node.formula, {old: name})
        if not general.free.isdisjoint(old.free):
            continue
        for condition, values in _conditions(node, name, old):
            if node.samples.with_column(name, values).affirms(general):
                yield Move(0, Plan("obtain", (name, condition, old, name), (Plan("witness", (old,)), 0)))
                return


def _solutions(node: Node, old: Term, name: Term) -> Iterator[tuple[Term, Term]]:
    """Each variable that `name = old` gives, if the goal is the simpler for it, with its value."""
    context = node.context
    if old.op == "pow" and old.args[0].op == "real" and old.args[1].op == "num":
        if node.term.free == old.free and old.args[1].value < 0:  # tight at infinity, where no anchor can stand
            yield old.args[0], name ** num(1 / old.args[1].value)
    elif old.op == "mul" and len(old.free) > 1:
        for x in [x for x in old.args if x.op in ("real", "int")]:
            new = name / context.canonical(old / x)
            _, m = context.assume(name > 0).split(context.assume(name > 0).poly(substitute(node.term, {x: new})))
            core = monomial_term(tuple(power for power in m if power[0].op == "add"))
            if x not in new.free and len(core.free) < len(node.term.free):
                yield x, new


def change_of_variable(node: Node) -> Moves:
    """An exponent takes a variable's place: a product through which several act, or the inverse of the only one."""
    name = node.new_name("u")
    exponents = [atom.args[0] for atom in node.subterms if atom.op == "exp" and atom.args[0].op in ("mul", "pow")]
    for old in [old for old in exponents[:3] if node.context.shows(old > 0)]:
        for x, new in _solutions(node, old, name):
            for condition, values in _conditions(node, name, old):
                if node.samples.with_column(name, values).affirms(substitute(node.formula, {x: new})):
                    yield Move(1, Plan("obtain", (name, condition, x, new), (Plan("witness", (old,)), 0)))
                    return
