"""What holds because terms are whole: rounding, small cases, and induction."""

from __future__ import annotations

from gmpy2 import mpq

from checker.kernel.poly import as_term, constant, content, plus, scaled
from checker.kernel.terms import Term, apply, equal, fresh, instance, num, substitute
from checker.search.algebra import contains, operations, outer_subterms, parts
from checker.search.plans import BOUNDS, Move, Moves, Node, Plan, Premise, have, split
from checker.search.tactics import anchors
from checker.search.tactics.substitution import variables
from checker.search.tactics.sums import parted

MOST_VALUES = 48


def rounding(node: Node) -> Moves:
    """A whole number above -1 is at least 0."""
    varying = {m: c for m, c in node.poly.items() if m}
    if not varying or not any(atom.op in ("floor", "ceil", "mod") for atom in node.subterms):
        return
    unit = abs(content(varying))
    whole, level = scaled(varying, 1 / unit), -node.poly.get((), mpq(0)) / unit
    below = level // 1 if node.strict else -(-level // 1) - 1
    weaker = as_term(plus(whole, constant(below), -1)) > 0
    if weaker is not node.formula and (not node.strict or below != level) and node.context.whole(as_term(whole)):
        yield Move(0, have(weaker, 0, BOUNDS))


def rounded_logarithms(node: Node) -> Moves:
    """floor(log2(floor(x))) is floor(log2(x)), as in a recurrence that halves its argument."""
    for atom in [term for term in outer_subterms(node.formula) if term.op in ("floor", "ceil")]:
        log = atom.args[0]
        is_twice = log.op == "log" and log.args[0].op == atom.op
        if is_twice and (found := node.lemma(f"{atom.op}_log", x=log.args[0].args[0], b=log.args[1])):
            yield Move(0, Plan("rewrite", found[0].args, (found[1], 0)))


def whole_unknowns(node: Node) -> list[Term]:
    atoms = [atom for atom in node.subterms if atom.op in ("floor", "ceil", "mod") and atom.free]
    return [name for name in variables(node) if name.op == "int"] + atoms


def small_cases(node: Node) -> Moves:
    """Many steps hold from the second or third value on for one reason, and before that by luck."""
    for target in whole_unknowns(node)[:4]:
        (low, _), (high, _) = node.context.range(node.context.poly(target)).integers()
        few = high - low <= 3
        if not isinstance(low, float) and abs(low) < 1000:
            troubled = low <= 0 and not operations(node.term).isdisjoint({"factorial", "pow", "binomial", "sum"})
            yield Move(2 if few or troubled else 6, split(equal(target, num(low))))
        elif target.op == "int":
            yield Move(5, split(target >= (0 if isinstance(high, float) else num(high))))
        if target.op == "int":
            for anchor in anchors.assumed(node, target):
                if anchor.value.free and not anchor.strict and node.context.whole(anchor.value):
                    yield Move(7, split(equal(target, anchor.value)))


def each_value(target: Term, low: int, high: int) -> Plan:
    """One case for each value of a whole term that is known to lie between these."""
    plan = have(equal(target, high), 0)
    for value in reversed(range(low, high)):
        plan = split(equal(target, value), 0, plan)
    return plan


def exhaust(node: Node) -> Moves:
    for target in whole_unknowns(node)[:4]:
        (low, _), (high, _) = node.context.range(node.context.poly(target)).integers()
        if 0 < high - low < MOST_VALUES:
            counts = any(
                t.op in ("sum", "prod") and contains(apply("add", *t.args[1:3]), target) for t in node.subterms
            )
            yield Move(1 if counts else 6, each_value(target, int(low), int(high)))


def bits(node: Node) -> Moves:
    """Entries that are 0 or 1 are tried at both."""
    entries = [term for term in node.subterms if term.op == "at" and term.args[0].op == "int[]"]
    for entry in entries if len(entries) <= 4 else ():
        (low, _), (high, _) = node.context.range(node.context.poly(entry)).integers()
        if high - low == 1:
            yield Move(1, each_value(entry, int(low), int(high)))
            return


def residues(node: Node) -> Moves:
    """floor(n/2) is one of two things."""
    for atom in node.subterms:
        if atom.op in ("floor", "ceil") and atom.free:
            p = node.context.poly(atom.args[0])
            step = content(p).denominator
            if step <= 6 and node.context.whole(as_term(scaled(p, step))):
                way = 1 if atom.op == "ceil" else -1
                cases = apply("or", *[equal(atom, atom.args[0] + mpq(way * r, step)) for r in range(step)])
                yield Move(5, Plan("cases", (cases,)))


def _varies_with(term: Term, k: Term) -> bool:
    """The declared range of a sequence does not change its entries."""
    return term is k or (
        k in term.free and any(_varies_with(arg, k) for arg in term.args[: 2 if term.op == "at" else None])
    )


def _last_terms_apart(statement: Term, k: Term) -> Premise:
    """In the step from k to k + 1, each sum or product that gains a term shows it."""
    plan: Premise = 0
    for binder in [term for term in outer_subterms(statement) if term.op in ("sum", "prod")]:
        _, first, last, body = binder.args
        gains_one = last is k or (last.op == "add" and [arg for arg in last.args if k in arg.free] == [k])
        if gains_one and not _varies_with(first + body, k):
            longer = substitute(binder, {k: k + 1})
            new = apply("add" if binder.op == "sum" else "mul", binder, instance(binder, last + 1))
            plan = Plan("rewrite", (longer, new), (parted(longer, last)[1], plan))
    return plan


def _only_loses(node: Node, target: Term) -> bool:
    """The target only ends sums, and each further term narrows the margin: the step would need more than it gets."""
    sums = [atom for atom in node.atoms if target in atom.free]
    if not node.is_inequality or any(atom.op != "sum" or target in atom.args[3].free for atom in sums):
        return False
    return node.samples.signs(substitute(node.term, {target: target + 1}) - node.term) == {-1}


def induction(node: Node) -> Moves:
    """On a variable that counts something: the length of a sum, a factorial, or a power."""
    counting = ("factorial", "sum", "prod", "exp", "pow", "gcd", "at", "mod")
    for target in variables(node):
        counted = [
            atom
            for atom in node.subterms
            if atom.op in counting and contains(atom.args[1] if atom.op == "pow" else atom, target)
        ]
        if target.op != "int" or all(atom.op == "mod" for atom in counted):
            continue
        cost = 6 if all(atom.op in ("exp", "mod") for atom in counted) and node.is_inequality else 3
        k = fresh("k", "int", node.scene.variables | {t for t in parts(node.formula) if t.op == "int"})
        starts = [*anchors.assumed(node, target), *anchors.ends(node, target)]
        for start in {as_term(node.context.poly(s.value)): s for s in reversed(starts)}:
            side = node.samples.sign(target - start)
            if not side or not node.context.whole(start):
                continue
            if not node.hopeful(substitute(node.formula, {target: start})):
                continue
            if side > 0 and _only_loses(node, target):
                continue
            moving, first, last = (k, start, target) if side > 0 else (start - k, num(0), start - target)
            statement = substitute(node.formula, {target: moving})
            plan = Plan("induction", (k, statement, first, last), (0, 0, _last_terms_apart(statement, k)))
            reached = substitute(statement, {k: last})
            yield Move(cost + (side < 0), plan if reached is node.formula else have(reached, plan, 0))
