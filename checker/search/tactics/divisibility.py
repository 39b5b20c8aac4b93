"""Whole numbers, remainders and gcds. A congruence comes down to a quotient that is whole, and that to a division."""

from __future__ import annotations

from collections.abc import Iterator

from gmpy2 import lcm, mpq

from checker.kernel.poly import Monomial, Poly, as_term, atoms, constant_value, monomial_term, plus, product, raised
from checker.kernel.terms import ONE, ZERO, Term, all_of, apply, equal, instance, num, ordered
from checker.search.algebra import by_power, operations, outer_subterms, size
from checker.search.plans import BOUNDS, Move, Moves, Node, Plan, Premise, combine, have, theorem
from checker.search.tactics.integers import each_value
from checker.search.tactics.simplify import decided

MOST_RESIDUES = 64


def _whole_as(node: Node, form: Term, then: Premise = BOUNDS) -> Plan:
    return Plan("rewrite", (node.formula.args[0], form), (combine(ZERO), then))


def _as_powers(node: Node, m: Monomial, c: mpq) -> tuple[Term, list[Term]]:
    """The normal form writes x^y with exp and ln. This writes it back, with the exponents that must not be negative."""
    context = node.context
    logs = context.ln(monomial_term(tuple(power for power in m if power[0].op == "exp")))
    exponents = {log.args[0]: by_power(logs, log).get(1, {}) for log in atoms(logs) if log.op == "ln"}
    factors = []
    for base, exponent in exponents.items():
        while base.op == "num" and base.value.denominator == 1 and c.denominator % base.value == 0:
            c, exponent = c * base.value, plus(exponent, {(): mpq(-1)})
        factors.append(base ** as_term(plus(exponent, {(): mpq(dict(m).get(base, 0))})))
    rest = tuple(power for power in m if power[0].op != "exp" and power[0] not in exponents)
    return apply("mul", monomial_term(rest, c), *factors), [factor.args[1] >= 0 for factor in factors]


def _visibly(node: Node, p: Poly) -> Term | None:
    """p in a form that the kernel sees to be whole."""
    parts = []
    for m, c in p.items():
        form = _as_powers(node, m, c)[0] if any(atom.op == "exp" for atom, _ in m) else monomial_term(m, c)
        if not node.context.whole(form):
            return None
        parts.append(form)
    return apply("add", *parts)


def _generators(node: Node) -> Iterator[tuple[Term, Plan | None]]:
    """The terms that are assumed to be whole, or that an assumption on a remainder makes so, with the lemma for it."""
    context = node.context
    for fact in context.assumed:
        if fact.op == "whole":
            yield fact.args[0], None
        elif (
            fact.op == "="
            and {side.op for side in fact.args} == {"mod"}
            and fact.args[0].args[1] is fact.args[1].args[1]
        ):
            (a, m), (b, _) = (side.args for side in fact.args)
            if found := node.lemma("congruent_quotient", a=a, b=b, m=m):
                yield found[0].args[0], found[1]
    known = [fact for fact in context.assumed if fact.op in ("=", "<", "<=", ">", ">=", "!=")]
    for term in outer_subterms(all_of(node.formula, *known)):
        if term.op == "mod" and (found := node.lemma("mod_quotient", a=term.args[0], m=term.args[1])):
            yield found[0].args[0], found[1]


def _divided(
    node: Node, p: Poly, generators: list[tuple[Term, Poly]], depth: int, budget: list[int]
) -> list[Term] | None:
    """Whole terms that add up to p: multiples of the generators, and a rest."""
    context = node.context
    broken = {m: c for m, c in p.items() if _visibly(node, {m: c}) is None}
    if not broken:
        return [as_term(p) if (rest := _visibly(node, p)) is None else rest]
    m = max(broken, key=lambda m: (sum(k for _, k in m if k > 0), monomial_term(m).key))
    for term, q in generators if depth else ():
        for n, d in sorted(q.items(), key=lambda item: -sum(k for _, k in item[0] if k > 0))[:2]:
            budget[0] -= 1
            for c in _coefficients(broken[m], d):
                factor = context.reduced({product(m, raised(n, -1)): c})
                if budget[0] < 0 or (n == () and m != ()) or (shown := _visibly(node, factor)) is None:
                    continue
                rest_terms = _divided(node, plus(p, context.times(factor, q), -1), generators, depth - 1, budget)
                if rest_terms is not None:
                    return [shown * term, *rest_terms]
    return None


def _coefficients(wanted: mpq, given: mpq) -> list[mpq]:
    """A c with c*given = wanted, exactly or up to a whole number."""
    exact = wanted / given
    if exact.denominator == 1 or given.denominator > 1000:
        return [exact]
    return [mpq(c) for c in range(1, given.denominator) if (c * given - wanted).denominator == 1][:1] or [exact]


def whole(node: Node) -> Moves:
    context = node.context
    generators = list(_generators(node))
    c, m = context.split(node.poly)
    form, signs = _as_powers(node, m, c)
    bases = [power.args[0] for power in form.args[1:]]
    is_product = signs and all(k > 0 or atom.op == "exp" or atom in bases for atom, k in m)
    if is_product and form is not node.formula.args[0] and node.hopeful(all_of(*signs)):
        yield Move(0, have(all_of(*signs), 0, _whole_as(node, form)))
    parts = _divided(node, node.poly, [(term, context.poly(term)) for term, _ in generators], 40, [300])
    if parts is not None:
        plan = _whole_as(node, apply("add", *parts))
        for term, lemma in generators:
            if lemma and any(part.op == "mul" and part.args[-1] is term for part in parts):
                plan = lemma._replace(premises=(*lemma.premises[:2], plan))
        yield Move(0, plan)
    for atom in [term for term in node.subterms if term.op == "if"][:1]:
        yield from decided(node, atom.args[0], 1)
    sums = [atom for atom in node.atoms if atom.op == "sum"]
    if sums and all(atom.args[1:3] == sums[0].args[1:3] for atom in sums):
        k, (first, last) = node.new_name("k", "int"), sums[0].args[1:3]
        inside = [as_term(by_power(node.poly, atom).get(1, {})) * instance(atom, k) for atom in sums]
        total = apply("sum", k, first, last, apply("add", *inside))
        rest = context.canonical(node.term - total)
        each = apply("all", k, first, last, apply("whole", total.args[3]))
        if "sum" not in operations(rest):
            both = have(all_of(apply("whole", total), apply("whole", rest)), 0, _whole_as(node, total + rest))
            yield Move(1, have(each, 0, both))
    yield from _residues(node, int(lcm(1, *[c.denominator for c in node.poly.values()])))


def _residues(node: Node, modulus: int) -> Moves:
    for name in ordered(node.term.free):
        remainder = apply("mod", name, modulus)
        if name.op == "int" and 1 < modulus <= MOST_RESIDUES and node.context.poly(remainder) == {((remainder, 1),): 1}:
            if found := node.lemma("mod_below", then=each_value(remainder, 0, modulus - 1), a=name, m=modulus):
                yield Move(3, found[1])
            return


def remainders(node: Node) -> Moves:
    context, samples = node.context, node.samples
    remainders = (
        [term for term in outer_subterms(node.formula) if term.op == "mod"]
        if node.formula.op == "or"
        else [t for t in node.subterms if t.op == "mod"]
    )
    if node.formula.op == "=" and {side.op for side in node.formula.args} == {"mod"}:
        (a, m), (b, other) = (side.args for side in node.formula.args)
        if m is other and (found := node.lemma("congruent", then=0, a=a, b=b, m=m)):
            yield Move(0, found[1])
    for atom in reversed(remainders):
        a, m = atom.args
        others = [side for side in node.formula.args if node.formula.op == "=" and "mod" not in operations(side)]
        seen = set(samples.telling(samples.of(atom)))
        shifted = [apply("mod", b, m) + context.canonical(a - b) for b in _reduced_before(node, m) if b is not a]
        for value in [*others, *[num(int(x)) for x in seen if len(seen) == 1], a, *shifted]:
            if samples.affirms(equal(atom, value)) and not context.shows(equal(atom, value)):
                if found := node.lemma("mod_unique", then=0, a=a, m=m, r=value):
                    yield Move(1, found[1])
                break
        if (modulus := constant_value(context.poly(m))) is not None and node.formula.op != "or":
            yield from _residues(node, int(modulus))
        if node.formula.op != "or":
            yield Move(4, node.rewriting(atom, a - m * apply("floor", a / m), theorem("mod", a, m, then=0)))


def _reduced_before(node: Node, m: Term) -> list[Term]:
    """The terms whose remainder modulo m an assumption speaks of."""
    known = [*node.context.solved, *[fact.term for fact in node.scene.facts]]
    return [t.args[0] for t in outer_subterms(apply("add", *known)) if t.op == "mod" and t.args[1] is m]


def divisors(node: Node) -> Moves:
    """Euclid's algorithm on polynomials, and factors that are coprime to the other side."""
    context = node.context
    for atom in [term for term in node.subterms if term.op == "gcd"][:2]:
        a, b = atom.args
        if b is ZERO:
            yield Move(0, node.rewriting(atom, apply("abs", a), theorem("gcd_zero", a, then=0)))
            continue
        p, q = context.poly(a), context.poly(b)
        steps = [{product(m, raised(n, -1)): mpq(c / d // 1)} for m, c in p.items() for n, d in q.items() if c / d // 1]
        steps = [step for step in steps if context.whole(as_term(step))]
        rests = [(as_term(plus(p, context.times(step, q), -1)), as_term(step)) for step in steps]
        rest, times = min(rests, key=lambda pair: _length(context.poly(pair[0])), default=(a, ZERO))
        if _length(context.poly(rest)) < _length(p):
            yield Move(0, node.rewriting(atom, apply("gcd", b, rest), theorem("euclid", a, b, times, then=0)))
        c, m = context.split(p)
        for factor in [num(c)] * (c != 1) + [f for f, k in m if len(m) > 1 or k > 1]:
            other = context.canonical(a / factor)
            if node.samples.affirms(equal(apply("gcd", factor, b), ONE)) and context.whole(other):
                yield Move(
                    1,
                    node.rewriting(atom, apply("gcd", other, b), theorem("coprime_product", factor, b, other, then=0)),
                )
        if size(a) <= size(b) or b.op == "exp":
            yield Move(2, node.rewriting(atom, apply("gcd", b, a), theorem("euclid", a, b, ZERO, then=0)))


def _length(p: Poly) -> tuple[mpq, ...]:
    """Falls with each step of Euclid's algorithm."""
    degree, c = max([(mpq(sum(k for _, k in m)), abs(c)) for m, c in p.items()], default=(mpq(-1), mpq(0)))
    return degree, c, mpq(len(p))
