"""Sums whose terms become simpler once the index is moved, or once the range is parted where they change their form."""

from __future__ import annotations

from checker.kernel.poly import as_term, atoms
from checker.kernel.terms import ONE, ZERO, Term, apply, equal, instance, substitute
from checker.search.algebra import by_power, lowest_terms, outer_subterms, roots
from checker.search.plans import Move, Moves, Node, Plan, combine, have, split, theorem
from checker.search.tactics.closed_forms import explicit_sums
from checker.search.tactics.sums import entries_of, over, parted


def _where(node: Node, condition: Term, plan: Plan) -> Plan:
    return plan if node.hopeful(condition) else split(condition, plan)


def reversal(node: Node) -> Moves:
    """Terms that speak of the distance to the last index are simpler from that end."""
    k = node.new_name("k", "int")
    for total in explicit_sums(node)[:2]:
        first, last = total.args[1:3]
        turned = apply("sum", k, last - last, last - first, instance(total, last - k))
        if last.free and last.free <= total.args[3].free and _is_plain(node, turned, last):
            proof: Plan = theorem("sum_reverse", first, last, last, entries_of(total), then=0)
            yield Move(1, node.rewriting(total, turned, proof))


def _is_plain(node: Node, total: Term, end: Term) -> bool:
    sums = [atom for atom in atoms(node.context.poly(total)) if atom.op == "sum"]
    return all(atom.args[3].free.isdisjoint(end.free) for atom in sums)


def moments(node: Node) -> Moves:
    """A sum of k^r*t(k), for a term t of a binomial or of Poisson's law, is a combination of those with a lower r."""
    context, k = node.context, node.new_name("k", "int")
    for total in explicit_sums(node):
        first, last = total.args[1:3]
        body = context.ranging(k, total).poly(instance(total, k))
        if len(body) != 1 or set(by_power(body, apply("factorial", k))) != {-1}:
            continue
        (power,), (shifted,) = by_power(body, k), by_power(body, context.canonical(k + 1))
        if shifted < 0 == power:  # (k + 1)*k! is (k + 1)!
            moved = apply("sum", k, first + 1, last + 1, instance(total, k - 1))
            proof = theorem("sum_shift", first, last, -ONE, entries_of(total), then=0)
            yield Move(0, node.rewriting(total, moved, proof))
        if power < 1:
            continue
        before_last = context.ranging(k, over(total, first, last - 1))
        t = as_term(by_power(body, k)[power])
        rise = lowest_terms(before_last, substitute(t, {k: k + 1}) * (k + 1) / t)
        if any(k in atom.free and atom is not k for atom in atoms(before_last.poly(rise))):
            continue
        following = apply("lambda", k, (k + 1) ** (power - 1) * rise * t)  # the term at k + 1, in terms of t(k)
        if found := node.lemma("staggered", a=first, b=last, u=following, v=entries_of(total)):
            yield from _solved_for(node, total, *found)


def _solved_for(node: Node, total: Term, equation: Term, proof: Plan) -> Moves:
    difference = node.context.difference(equation)
    groups = by_power(difference, total)
    if 1 in groups and node.samples.signs(slope := as_term(groups[1])) in ({1}, {-1}):
        identity = combine(as_term(difference) / slope, (equal(as_term(difference), 0), proof))
        plan = node.rewriting(total, -as_term(groups.get(0, {})) / slope, identity)
        yield Move(0, have(slope > 0 if node.samples.sign(slope) > 0 else slope < 0, 0, plan))


def zero_powers(node: Node) -> Moves:
    """0^k leaves one term, as at the ends of a probability's range."""
    for total in explicit_sums(node):
        k, first, last, body = total.args
        for power in outer_subterms(body):
            if power.op == "pow" and power.args[0] is ZERO and k in power.free:
                at_first = not node.context.poly(instance(apply("lambda", k, power.args[1]), first))
                plan = node.rewriting(total, *parted(total, first if at_first else last - 1))
                yield Move(0, _where(node, first <= last, plan))
                return


def crossings(node: Node) -> Moves:
    """A min, a max or an abs is one formula up to some index, and another after it."""
    k = node.new_name("k", "int")
    for total in explicit_sums(node):
        first, last = total.args[1:3]
        inner = node.context.ranging(k, total)
        indices = node.samples.near().spread(apply("sum", k, first, last, k), some=12)[0]
        for part in outer_subterms(instance(total, k)):
            if part.op not in ("min", "max", "abs") or len(part.args) > 2 or k not in part.free:
                continue
            lead = part.args[0] if part.op == "abs" else part.args[0] - part.args[1]
            if side := indices.sign(lead):
                settled = apply("all", k, first, last, lead >= 0 if side > 0 else lead <= 0)
                if settled not in node.context.assumed:
                    yield Move(0, have(settled))
                    return
            for root in roots(inner, inner.poly(lead), k)[:1] if not side else ():
                cut = node.context.canonical(apply("floor", root.value))
                plan = node.rewriting(total, *parted(total, cut))
                yield Move(1, _where(node, cut <= last, _where(node, first - 1 <= cut, plan)))
