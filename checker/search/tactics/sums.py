"""Sums of any length: compare them term by term, bring their ranges into line, and apply what holds at every index."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, product

from checker.kernel.context import in_range
from checker.kernel.poly import Monomial, as_term, atoms, constant_value, monomial_term, raised
from checker.kernel.poly import product as monomial_product
from checker.kernel.terms import ONE, ZERO, Term, all_of, apply, equal, instance, subterms
from checker.search.algebra import outer_subterms
from checker.search.plans import Move, Moves, Node, Plan, Premise, combine, have, split, theorem
from checker.search.tactics.anchors import Anchor
from checker.search.tactics.substitution import moves_to

MOST_CHOICES = 48


def over(binder: Term, first: Term, last: Term) -> Term:
    return apply(binder.op, binder.args[0], first, last, binder.args[-1])


def entries_of(binder: Term) -> Term:
    """The body, as the theorems take a sequence."""
    return apply("lambda", binder.args[0], binder.args[-1])


def nonnegative(total: Term, strict: bool = False, termwise: Premise = 0) -> Plan:
    name = "sum_positive" if strict else "sum_nonnegative"
    return theorem(name, *total.args[1:3], entries_of(total), conditions=termwise, then=0)


def parted(binder: Term, cut: Term) -> tuple[Term, Plan]:
    """The sum or product as that up to the cut and that after it, and the proof that this is equal to it."""
    first, last = binder.args[1:3]
    parts = over(binder, first, cut), over(binder, cut + 1, last)
    joined = apply("add" if binder.op == "sum" else "mul", *parts)
    return joined, theorem(f"{binder.op}_split", first, cut, last, entries_of(binder), then=0)


def termwise(node: Node) -> Moves:
    """Put the whole goal under one sum, all of whose terms are positive."""
    ranges = dict.fromkeys([atom.args[1:3] for atom in node.atoms if atom.op == "sum"])
    k = node.new_name("k", "int")
    for first, last in ranges:
        sums = [atom for atom in node.atoms if atom.op == "sum" and atom.args[1:3] == (first, last)]
        options = [list(_placements(node, m, sums, k)) for m in node.poly]
        found = 0
        for choice in islice(sorted(islice(product(*options), 600), key=_oddness), MOST_CHOICES):
            inside = [body for _, body, _ in choice if body is not None]
            left = apply(
                "add",
                *[
                    monomial_term(m, node.poly[m])
                    for m, (_, body, _) in zip(node.poly, choice, strict=True)
                    if body is None
                ],
            )
            total = apply("sum", k, first, last, apply("add", *inside))
            if not inside or not node.hopeful(all_of(left >= 0, apply("all", k, first, last, total.args[3] >= 0))):
                continue
            strictly = node.strict and not (left.args and node.samples.affirms(left > 0))
            if strictly and not node.hopeful(apply("all", k, first, last, total.args[3] > 0)):
                continue
            signs = (total > 0 if strictly else total >= 0, nonnegative(total, strictly))
            plan = combine(total + left, signs, left > 0 if node.strict and not strictly else left >= 0)
            for needed in dict.fromkeys([need for *_, need in choice] + [first <= last] * strictly):
                if needed is not None and not node.context.shows(needed):
                    plan = have(needed, 0, plan) if node.hopeful(needed) else split(needed, plan)
            yield Move(1 + 2 * found, plan)
            found += 1
            if found == 3:
                break


# The sum that a monomial of the goal is put under, its term there or None if it stays outside, and what that needs.
Placement = tuple[Term | None, Term | None, Term | None]


def _placements(node: Node, m: Monomial, sums: list[Term], k: Term) -> Iterator[Placement]:
    c, (first, last) = node.poly[m], sums[0].args[1:3]
    own = [atom for atom in sums if dict(m).get(atom, 0) >= 1]

    def under(atom: Term) -> Term:
        return monomial_term(monomial_product(m, raised(((atom, 1),), -1)), c) * instance(atom, k)

    yield from ((atom, under(atom), None) for atom in own)
    if not own:
        yield ONE, monomial_term(m, c) / (last - first + 1), first <= last
    yield None, None, None
    for atom in sums if not own and len(sums) > 1 else ():
        if node.samples.signs(atom) == {1}:
            yield atom, under(atom), atom > 0


def _oddness(choice: tuple[Placement, ...]) -> int:
    """An author sums over one thing."""
    return len({atom for atom, _, _ in choice})


def known_binders(node: Node) -> list[Term]:
    known = [fact.term for fact in node.scene.facts] + list(node.context.solved)
    return [term for term in outer_subterms(apply("add", *known)) if term.op in ("sum", "prod")]


def align(node: Node) -> Moves:
    """Two sums over different ranges meet once the longer is parted, or one is shifted."""
    context = node.context
    own = [term for term in node.subterms if term.op in ("sum", "prod")]
    known = known_binders(node)
    offered = set()
    for atom, other in product(own, dict.fromkeys(own + known)):
        if atom.op != other.op or atom is other:
            continue
        (first, last), (low, high) = atom.args[1:3], other.args[1:3]
        for cut, is_apart, fits in ((high, last is not high, high <= last), (low - 1, first is not low, first <= low)):
            fits = all_of(fits, first - 1 <= cut, cut <= last)
            is_inside = is_apart and context.poly(cut - first + 1) and context.poly(last - cut)
            if is_inside and (atom, cut) not in offered and node.hopeful(fits):
                offered.add((atom, cut))
                near = constant_value(context.poly(last - cut if cut is high else cut - first)) is not None
                meets = atom.args[3] is other.args[3] or (near and other in known)
                yield Move(0 if meets else 2, node.rewriting(atom, *parted(atom, cut)))
        if atom.op == "sum" and other in own:
            k = node.new_name("k", "int")
            moved = apply("sum", k, low, high, instance(atom, k + 1))
            if atoms(context.poly(moved)) == [other]:
                proof = theorem("sum_shift", first, last, ONE, entries_of(atom), then=0)
                yield Move(1, node.rewriting(atom, over(moved, first - 1, last - 1), proof))


def empty_or_not(node: Node) -> Moves:
    for first, last in dict.fromkeys([t.args[1:3] for t in node.subterms if t.op in ("sum", "prod")]):
        if not node.context.shows(first <= last) and not node.samples.affirms(first <= last):
            yield Move(2, split(first <= last))


def _general(node: Node) -> list[Term]:
    return [fact for fact in node.context.assumed if fact.op in ("all", "onward")]


def _applied(node: Node, uses: Iterable[tuple[Term, Term]], cost: int) -> Moves:
    plan: Premise = 0
    for fact, index in dict.fromkeys(uses):
        if not node.context.shows(instance(fact, index)) and node.hopeful(in_range(index, fact)):
            plan = Plan("at_index", (fact, index), (0, plan))
    if isinstance(plan, Plan):
        yield Move(cost, plan)


def instances(node: Node) -> Moves:
    """Apply each assumed `all` at the indices that the goal speaks of."""
    context, uses = node.context, []
    for fact, entry in product(
        _general(node), [t for t in outer_subterms(node.formula) + node.subterms if t.op == "at"]
    ):
        k = fact.args[0]
        indices = [t.args[1] for t in subterms(fact.args[-1]) if t.op == "at" and t.args[0] is entry.args[0]]
        offsets = [constant_value(context.poly(index - k)) for index in indices if index.free == {k}]
        if offsets and None not in offsets:  # a recurrence is used for its last entry
            uses.append((fact, context.canonical(entry.args[1] - max([offset or 0 for offset in offsets]))))
    return _applied(node, uses, 0 if all(index.op == "num" for _, index in uses) else 1)


def any_instance(node: Node) -> Moves:
    """What holds at every index also says something of the numbers in it."""
    reals = {name for name in node.formula.free if name.op == "real"}
    return _applied(node, [(fact, fact.args[1]) for fact in _general(node) if reals & fact.free], 3)


def estimates(node: Node) -> Moves:
    """Put one of its terms in the place of a sum of positive terms."""
    for atom in [term for term in node.subterms if term.op == "sum"][:4]:
        indices = [t.args[1] for t in node.subterms if t.op == "at"] + list(atom.args[1:3])
        indices += [name for name in node.scene.order if name.op == "int" and name in node.term.free - atom.free]
        if node.hopeful(apply("all", *atom.args[:3], atom.args[3] >= 0)):
            usable = [index for index in dict.fromkeys(indices) if node.hopeful(in_range(index, atom))]
            yield from moves_to(node, atom, [_one_term(atom, index) for index in usable[:4]])


def single_terms(node: Node) -> Moves:
    """A term is at most the sum of positive terms that a fact speaks of, and a product has each of its factors."""
    entries = [term for term in outer_subterms(all_of(node.formula, *node.context.assumed)) if term.op == "at"]
    for total in [term for term in known_binders(node) + node.subterms if term.op in ("sum", "prod")]:
        for index in dict.fromkeys([entry.args[1] for entry in entries if entry.args[0] in total.free]):
            if not node.hopeful(in_range(index, total)):
                continue
            if total.op == "prod" and total in node.subterms:
                (joined, first_cut), rest = parted(total, index - 1), over(total, index - 1 + 1, total.args[2])
                inner = Plan("rewrite", (rest, parted(rest, index)[0]), (parted(rest, index)[1], 0))
                yield Move(3, node.rewriting(total, joined, first_cut, inner))
            elif total.op == "sum" and total not in node.subterms and index.free <= node.formula.free:
                bound = total - instance(total, index) >= 0
                if bound not in node.context.assumed and node.hopeful(
                    apply("all", *total.args[:3], total.args[3] >= 0)
                ):
                    yield Move(1, have(bound, _one_term(total, index).proof))


def _one_term(total: Term, index: Term) -> Anchor:
    first, last = total.args[1:3]
    before, after, rest = over(total, first, index - 1), over(total, index + 1, last), over(total, index, last)
    plan = combine(before + after, (before >= 0, nonnegative(before)), (after >= 0, nonnegative(after)))
    return Anchor(instance(total, index), 3, False, by_parts([(total, index - 1), (rest, index)], plan), 1)


def by_parts(cuts: list[tuple[Term, Term]], plan: Plan) -> Plan:
    """Extends a `combine` by the identities that part these sums at these places."""
    rearranged, *signs = plan.args
    assert isinstance(rearranged, Term)
    premises = list(plan.premises)
    for binder, cut in cuts:
        joined, proof = parted(binder, cut)
        rearranged += binder - joined
        signs.append(equal(binder - joined, ZERO))
        premises.append(proof)
    return Plan("combine", (rearranged, *signs), tuple(premises))


def cauchy_schwarz(node: Node) -> Moves:
    """Where the goal holds the sums of x^2, of y^2 or of 1, and of x*y."""
    context, k = node.context, node.new_name("k", "int")
    sums = list(dict.fromkeys([t for t in node.subterms + known_binders(node) if t.op == "sum"]))[:5]
    for mixed, square in product(sums, sums):
        if mixed is square or mixed.args[1:3] != square.args[1:3]:
            continue
        inner = context.ranging(k, square)
        w, u = inner.canonical(instance(square, k)), inner.canonical(instance(mixed, k))
        if len(inner.poly(w)) != 1:
            continue
        ((m, _),) = inner.poly(w).items()
        x = monomial_term(raised(m, ONE.value / 2))
        y = as_term({monomial_product(n, raised(m, -ONE.value / 2)): c for n, c in inner.poly(u).items()})
        third = [t for t in atoms(context.poly(apply("sum", k, *square.args[1:3], y**2))) if t.op == "sum"]
        first, last = square.args[1:3]
        if set(third) <= set(sums) - {mixed}:
            found = node.lemma(
                "cauchy_schwarz", then=0, a=first, b=last, x=apply("lambda", k, x), y=apply("lambda", k, y)
            )
            if found and not context.shows(found[0]):
                yield Move(3, found[1])
