"""Sums that are a part of the binomial theorem, or of Taylor's for exp."""

from __future__ import annotations

from collections.abc import Iterator

from gmpy2 import mpq

from checker.kernel.poly import as_term, constant_value
from checker.kernel.terms import ONE, ZERO, Term, all_of, apply, equal, instance, num, substitute, subterms
from checker.search.algebra import by_dependence, operations
from checker.search.plans import BOUNDS, Move, Moves, Node, Plan, Premise, combine, have, theorem
from checker.search.tactics.anchors import Anchor
from checker.search.tactics.closed_forms import explicit_sums
from checker.search.tactics.primitives import growth
from checker.search.tactics.substitution import moves_to
from checker.search.tactics.sums import by_parts, over


def is_multiple(node: Node, model: Term, atom: Term) -> bool:
    p = node.context.poly(model)
    return all((atom, 1) in m for m in p) and bool(p)


def brought_in(node: Node, atom: Term, model: Term, said: Term, proof: Plan) -> Moves:
    """Assume what a theorem says of the model, a sum of which the atom is a part, with that part set apart."""
    (first, last), (low, high) = atom.args[1:3], model.args[1:3]
    part = over(model, first, last)
    if not is_multiple(node, part, atom) or not node.hopeful(all_of(low <= first, first - 1 <= last, last <= high)):
        return
    plan: Premise = 0
    if node.context.canonical(low) is not first or node.context.canonical(high) is not last:
        pieces = over(model, low, first - 1) + part + over(model, last + 1, high)
        apart = by_parts([(model, first - 1), (over(model, first, high), last)], combine(ZERO))
        said = substitute(said, {model: pieces})
        plan = have(said, Plan("rewrite", (pieces, model), (have(equal(model, pieces), apart, BOUNDS), 0)))
    if said not in node.context.assumed and not node.context.shows(said):
        yield Move(1, proof._replace(premises=(*proof.premises[:-1], plan)))


def theorems(node: Node) -> Moves:
    """The binomial theorem with Chernoff's bound on its tails, and Taylor's theorem for exp."""
    k = node.new_name("k", "int")
    sizes = [
        t.args[0] for written in node.written if written.op == "sum" for t in subterms(written) if t.op == "binomial"
    ]
    for total in explicit_sums(node):
        body, last = instance(total, k), total.args[2]
        if operations(body).isdisjoint({"factorial", "binomial"}):
            continue
        shifted = [last] if any(constant_value(node.context.poly(last - n)) for n in sizes) else []
        for n in dict.fromkeys([n for n in sizes if n.free <= node.scene.variables] + shifted):
            if "binomial" in operations(body) and not node.context.shows(last <= n) and node.hopeful(last <= n):
                yield Move(0, have(last <= n))  # and then the binomial has its normal form
                return
            x, y = growth(node, body, k, n)
            model = apply("sum", k, 0, n, apply("binomial", n, k) * x**k * y ** (n - k))
            yield from brought_in(node, total, model, equal(model, (x + y) ** n), theorem("binomial", n, x, y))
            if node.is_inequality and is_multiple(node, over(model, *total.args[1:3]), total):
                yield from moves_to(node, total, _tails(node, total, over(model, *total.args[1:3]), n, x, y))
        x, n = growth(node, body, k)[0], node.context.canonical(last + 1)
        model = apply("sum", k, 0, n - 1, x**k / apply("factorial", k))
        for radius in [root.value for root, _ in node.scene.roots(x)] if x.op == "real" else ():
            if node.samples.affirms(apply("abs", x) <= radius) and (
                found := node.lemma("exp_taylor", x=x, n=n, R=radius)
            ):
                said = apply("abs", apply("exp", x) - model) <= found[0].args[1]
                yield from brought_in(node, total, model, said, found[1])
                break
        error = apply("max", 1, apply("exp", x)) * apply("abs", x) ** n / apply("factorial", n)
        yield from brought_in(
            node, total, model, apply("abs", apply("exp", x) - model) <= error, theorem("taylor_exp", n, x)
        )


def _tails(node: Node, total: Term, part: Term, n: Term, x: Term, y: Term) -> Iterator[Anchor]:
    first, last = total.args[1:3]
    scale = as_term(by_dependence(node.context.poly(part), total)[((total, 1),)])
    for tail, end, guess in (("lower_tail", last, mpq(1, 2)), ("upper_tail", first, 2)):
        t = end.args[0] if end.op in ("floor", "ceil") else end
        # The best tilt; the one that makes the bound a power, as Sauer's or Poisson's; and a plain one.
        simple = t * y / (n * x) if guess < 1 else t * (x + y) / (n * x)
        best, simple = node.context.canonical(t * y / ((n - t) * x)), node.context.canonical(simple)
        if not node.hopeful(simple <= 1 if guess < 1 else simple >= 1):
            simple = apply("min" if guess < 1 else "max", 1, simple)
        uses = [(f"{name}_{tail}", 2, ONE) for name in ("hoeffding", "chernoff")]
        uses += [(f"binomial_{tail}", 3, z) for z in (best, simple, num(guess)) if node.samples.signs(z) == {1}]
        for name, cost, z in uses:
            if found := node.lemma(name, then=0, a=first, b=last, n=n, t=t, x=x, y=y, z=z):
                yield Anchor(node.context.canonical(found[0].args[1] / scale), cost, False, found[1], -1)
