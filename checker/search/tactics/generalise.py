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


def change_of_variable(node: Node) -> Moves:
    """Where several variables act through one product in an exponent, that product takes the place of one of them."""
    context = node.context
    for old in [atom.args[0] for atom in node.subterms if atom.op == "exp" and atom.args[0].op == "mul"][:3]:
        name, last = node.new_name("u"), [x for x in old.args if x.op in ("real", "int")]
        for x in last if len(old.free) > 1 and context.shows(old > 0) else ():
            new = name / context.canonical(old / x)
            c, m = context.assume(name > 0).split(context.assume(name > 0).poly(substitute(node.term, {x: new})))
            core = monomial_term(tuple(power for power in m if power[0].op == "add"))
            if x not in new.free and len(core.free) < len(node.term.free):
                condition, values = next(_conditions(node, name, old), (None, []))
                if condition is not None and node.samples.with_column(name, values).affirms(
                    substitute(node.formula, {x: new})
                ):
                    yield Move(1, Plan("obtain", (name, condition, x, new), (Plan("witness", (old,)), 0)))
                    return
