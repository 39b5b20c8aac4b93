"""Sums and series that have a closed form or a closed bound: by telescoping, by an integral, or by a theorem."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from gmpy2 import mpq

from checker.kernel.certificate import Rejected
from checker.kernel.context import Context
from checker.kernel.domain import derivative
from checker.kernel.poly import Monomial, as_term, atoms, scaled
from checker.kernel.terms import ONE, PI, ZERO, Term, all_of, apply, equal, instance, num, substitute, subterms
from checker.search import symbolic
from checker.search.algebra import ROUGH, by_dependence, operations, parts, quotient, size
from checker.search.plans import BOUNDS, Move, Moves, Node, Plan, Premise, combine, have, split, theorem
from checker.search.samples import Samples, has_sequence
from checker.search.tactics.anchors import Anchor
from checker.search.tactics.substitution import moves_to
from checker.search.tactics.sums import by_parts, entries_of, over, parted

PEELED = (0, 1, 2, 3, 5, 8, 14, 24, 40)  # how many first terms may be kept as they are


def _explicit(node: Node, op: str = "sum") -> list[Term]:
    return [term for term in node.subterms if term.op == op and not has_sequence(term)][:3]


def _growth(node: Node, body: Term, k: Term, against: Term | None = None) -> tuple[Term, Term]:
    """x and y such that the powers in a monomial body are x^k and y^(against - k), up to a factor."""
    x, y = list[Term](), list[Term]()
    for factor in body.args if body.op == "mul" else [body]:
        atom, power = factor.args if factor.op == "pow" and factor.args[1].op == "num" else (factor, ONE)
        if atom.op in ("exp", "pow") and k in atom.args[-1].free and k not in apply("add", *atom.args[:-1]).free:
            slope = node.context.canonical(power * (substitute(atom.args[-1], {k: k + 1}) - atom.args[-1]))
            falls = against is not None and atom.op == "pow" and slope is num(-1)
            (y if falls else x).append(
                apply("exp", slope) if atom.op == "exp" else atom.args[0] ** (ONE if falls else slope)
            )
    return node.context.canonical(apply("mul", *x)), node.context.canonical(apply("mul", *y))


def _is_multiple(node: Node, model: Term, atom: Term) -> bool:
    p = node.context.poly(model)
    return all((atom, 1) in m for m in p) and bool(p)


class _Primitive(NamedTuple):
    """A function of k whose steps are near the terms of a sum. If it is an integral, then up to k less `shift`."""

    term: Term
    integral: Term | None = None
    shift: mpq = mpq(0)


def _telescoped(node: Node, total: Term, k: Term, primitive: _Primitive, side: int) -> Anchor:
    """The sum is above the change of the primitive if `side` is 1, and below it if it is -1."""
    first, last = total.args[1:3]
    change = substitute(primitive.term, {k: last + 1}) - substitute(primitive.term, {k: first})
    f, g = (apply("lambda", k, -side * term) for term in (instance(total, k), primitive.term))
    proof = theorem("telescoping", first, last, f, g, then=0)
    if primitive.integral is not None:  # across one step, the integrand stays on one side of the term
        z, start = node.new_name("z"), k - primitive.shift
        # The step grows from its start, or from its middle: there only the two halves together stay on one side.
        low, move = (start, start <= start + 1) if primitive.shift.denominator == 1 else (2 * k - z, k <= start + 1)
        area = substitute(primitive.integral, {k: z}) - substitute(primitive.integral, {k: low})
        lead = side * ((z - low) * instance(total, k) - area)
        steps = apply("all", k, first, last, instance(f, k) <= instance(g, k + 1) - instance(g, k))
        proof = have(steps, Plan("any_index", (k,), (Plan("monotone", (z, lead, move)),)), proof)
    return Anchor(change, 2, False, proof, side)


def _power_integral(body: Term, k: Term, inner: Context, indices: Samples) -> Term | None:
    """Of a power of a linear function. sympy is slow to load, and does not know a power as exp(p*ln(k))."""
    for base in [part for part in subterms(body) if part is k or (part.op == "add" and k in part.free)]:
        with suppress(Rejected):
            slope = derivative(base, k)
            exponent = inner.canonical(derivative(body, k) * base / (slope * body))
            if k in slope.free | exponent.free or k in (factor := inner.canonical(body / base**exponent)).free:
                continue
            if (raised := inner.canonical(exponent + 1)) is ZERO:
                return factor * apply("ln", -base if -1 in indices.signs(base) else base) / slope
            if indices.signs(raised) in ({1}, {-1}):
                return factor * base**raised / (slope * raised)  # as a power, it may have a value at 0
    return None


def _primitives(node: Node, total: Term, k: Term) -> Iterator[_Primitive]:
    """Functions whose steps are near the body: exactly, as an integral is, or as a geometric series is."""
    inner = node.context.ranging(k, total)
    body = inner.canonical(instance(total, k))
    ratio, _ = _growth(node, body, k)
    if k not in ratio.free and ratio is not ONE:  # a polynomial times a power is summed by parts
        factor, pieces = node.context.canonical(body / ratio**k), list[Term]()
        while (
            factor is not ZERO
            and len(pieces) < 5
            and all(k not in a.free or a is k for a in atoms(node.context.poly(factor)))
        ):
            pieces.append(factor * (-ratio) ** len(pieces) / (ratio - 1) ** (len(pieces) + 1))
            factor = node.context.canonical(substitute(factor, {k: k + 1}) - factor)
        if factor is ZERO:
            yield _Primitive(ratio**k * apply("add", *pieces))
            return
    if not operations(body).isdisjoint(ROUGH - {"factorial"}):
        return
    curved = any(
        t.op == "exp" and k in derivative(t.args[0], k).free for t in subterms(body) if "factorial" not in operations(t)
    )
    indices = node.samples.spread(Term(total.op, (k, *total.args[1:-1], body)), some=12)[0]
    integral, is_short = _power_integral(body, k, inner, indices), size(body) <= 24 and not curved
    if is_short and (integral is None or all(t.op != "pow" or _is_natural(t.args[1]) for t in subterms(body))):
        node.context.meter.spend(3000)
        if "ln" not in operations(body) and (exact := symbolic.antidifference(body, k)) is not None:
            yield _Primitive(exact)
    if is_short and integral is None and "factorial" not in operations(body):
        integral = symbolic.antiderivative(body, k)
    if integral is not None:
        for shift in (mpq(0), mpq(1), mpq(1, 2)):
            yield _Primitive(substitute(integral, {k: k - shift}), integral, shift)
    yield from (_Primitive(factor * body) for factor in (-2, 1, -10))


def _is_natural(exponent: Term) -> bool:
    return exponent.op == "num" and exponent.value >= 0 and exponent.value.denominator == 1


def bounds(node: Node) -> Moves:
    k = node.new_name("k", "int")
    if any(atom.op in ("abs", "min", "max") and "sum" in operations(atom) for atom in node.atoms):
        return  # which bound is needed shows once that is taken apart
    for total in _explicit(node):
        first, last = total.args[1:3]
        body = node.context.ranging(k, total).canonical(instance(total, k))
        ratio, _ = _growth(node, body, k)
        if ratio.free and k not in ratio.free and not node.context.shows(apply("!=", ratio, 1)):
            signs = node.samples.signs(ratio - 1)
            if len(signs) == 1 and 0 not in signs:
                yield Move(0, have(ratio > 1 if 1 in signs else ratio < 1))
            else:
                yield Move(3, split(equal(ratio, 1)))
        later: list[Move] = []
        for primitive in _primitives(node, total, k):
            step = substitute(primitive.term, {k: k + 1}) - primitive.term
            for peeled in PEELED if body.free == {k} else PEELED[:5]:  # with a parameter they do not add up to one
                tail = over(total, first + peeled, last) if peeled else total
                indices = node.samples.spread(tail, some=12)[0]
                gaps = indices.of(substitute(body - step, {k: total.args[0]}))
                sides = [side for side in (1, -1) if gaps and all(side * gap >= 0 for gap in gaps)]
                head = over(total, first, first + peeled - 1)
                found = [_telescoped(node, tail, k, primitive, side) for side in sides]
                if peeled:
                    there = node.samples.where(first + peeled - 1 <= last)
                    if any(not there.denies(_at(node, total, head + a.value)) for a in found if _helps(node, total, a)):
                        plan = node.rewriting(total, *parted(total, first + peeled - 1))
                        later.append(Move(3, split(first + peeled - 1 <= last, plan)))
                        break
                elif len(found) == 2:
                    both = have(
                        all_of(total >= found[0].value, total <= found[0].value),
                        Plan("each", (), tuple(a.proof for a in found)),
                        BOUNDS,
                    )
                    plan = node.rewriting(total, found[0].value, both)
                    yield Move(1, plan if node.hopeful(first - 1 <= last) else split(first - 1 <= last, plan))
                    break
                elif node.is_inequality and (moves := list(moves_to(node, total, found))):
                    for move in moves:
                        whole = node.hopeful(first - 1 <= last)
                        yield move if whole else move._replace(plan=split(first - 1 <= last, move.plan))
                    break
        yield from later[:2]


def _at(node: Node, atom: Term, value: Term) -> Term:
    return node.like(substitute(node.term, {atom: value}))


def _helps(node: Node, atom: Term, anchor: Anchor) -> bool:
    """Whether the goal rises from the anchor to the atom."""
    rise = substitute(node.term, {atom: atom + anchor.side * mpq(1, 10**6)}) - node.term
    return node.is_inequality and -1 not in node.samples.signs(rise)


def _brought_in(node: Node, atom: Term, model: Term, said: Term, proof: Plan) -> Moves:
    """Assume what a theorem says of the model, a sum of which the atom is a part, with that part set apart."""
    (first, last), (low, high) = atom.args[1:3], model.args[1:3]
    part = over(model, first, last)
    if not _is_multiple(node, part, atom) or not node.hopeful(all_of(low <= first, first - 1 <= last, last <= high)):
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
    for total in _explicit(node):
        body, last = instance(total, k), total.args[2]
        if operations(body).isdisjoint({"factorial", "binomial"}):
            continue
        for n in dict.fromkeys([n for n in sizes if n.free <= node.scene.variables]):
            x, y = _growth(node, body, k, n)
            model = apply("sum", k, 0, n, apply("binomial", n, k) * x**k * y ** (n - k))
            yield from _brought_in(node, total, model, equal(model, (x + y) ** n), theorem("binomial", n, x, y))
            if node.is_inequality and _is_multiple(node, over(model, *total.args[1:3]), total):
                yield from moves_to(node, total, _tails(node, total, over(model, *total.args[1:3]), n, x, y))
        x, n = _growth(node, body, k)[0], node.context.canonical(last + 1)
        model = apply("sum", k, 0, n - 1, x**k / apply("factorial", k))
        for radius in [root.value for root, _ in node.scene.roots(x)] if x.op == "real" else ():
            if node.samples.affirms(apply("abs", x) <= radius) and (
                found := node.lemma("exp_taylor", x=x, n=n, R=radius)
            ):
                said = apply("abs", apply("exp", x) - model) <= found[0].args[1]
                yield from _brought_in(node, total, model, said, found[1])
                break
        error = apply("max", 1, apply("exp", x)) * apply("abs", x) ** n / apply("factorial", n)
        yield from _brought_in(
            node, total, model, apply("abs", apply("exp", x) - model) <= error, theorem("taylor_exp", n, x)
        )


def _tails(node: Node, total: Term, part: Term, n: Term, x: Term, y: Term) -> Iterator[Anchor]:
    first, last = total.args[1:3]
    for name, end, guess in (("binomial_lower_tail", last, mpq(1, 2)), ("binomial_upper_tail", first, 2)):
        t = end.args[0] if end.op in ("floor", "ceil") else end
        # The best tilt; the one that makes the bound a power, as Sauer's or Poisson's; and a plain one.
        simple = t * y / (n * x) if guess < 1 else t * (x + y) / (n * x)
        best, simple = node.context.canonical(t * y / ((n - t) * x)), node.context.canonical(simple)
        if not node.hopeful(simple <= 1 if guess < 1 else simple >= 1):
            simple = apply("min" if guess < 1 else "max", 1, simple)
        for z in (best, simple, num(guess)):
            if node.samples.signs(z) == {1} and (
                found := node.lemma(name, then=0, a=first, b=last, n=n, t=t, x=x, y=y, z=z)
            ):
                scale = as_term(by_dependence(node.context.poly(part), total)[((total, 1),)])
                yield Anchor(node.context.canonical(found[0].args[1] / scale), 3, False, found[1], -1)


def _known_series(node: Node, series: Term) -> Plan | None:
    """Assumes that it converges, and its value, if it is a multiple of the tail of a series that a theorem sums."""
    context, k, first = node.context, node.new_name("k", "int"), node.context.canonical(apply("ceil", series.args[1]))
    inner = context.ranging(k, series)
    x, _ = _growth(node, inner.canonical(instance(series, k)), k)
    for name, model in (("geometric_series", x**k), ("exp_series", x**k / apply("factorial", k))):
        p, q = inner.poly(instance(series, k)), inner.poly(model)
        factor = quotient(p, q) if len(p) == len(q) == 1 else k
        if k not in factor.free | x.free and node.hopeful(first >= 0):
            scaling = theorem("series_affine", ZERO, first, ZERO, apply("lambda", k, model), factor, then=0)
            return theorem(name, x, then=scaling)
    factor = inner.canonical(instance(series, k) * k**2)
    if k not in factor.free and node.hopeful(first >= 1):
        scaling = theorem("series_affine", ONE, first, ZERO, apply("lambda", k, 1 / k**2), factor, then=0)
        return theorem("basel", then=scaling)
    return None


def partial_sums(node: Node) -> Moves:
    """Positive terms of a series that a theorem sums are below its sum, however tight that is."""
    k = node.new_name("k", "int")
    for total in _explicit(node):
        first, last = total.args[1:3]
        x, end = _growth(node, instance(total, k), k)[0], last + 1 if node.strict else last
        known = [(apply("sum", k, 0, end, x**k / apply("factorial", k)), apply("exp", x), "exp_series", [x])]
        known += [(apply("sum", k, 1, end, 1 / k**2), PI**2 / 6, "basel", [])] * (PI in parts(node.term))
        for model, value, name, values in known:
            said = model <= value
            if k not in x.free and _is_multiple(node, over(model, first, last), total) and node.hopeful(x >= 0):
                below = theorem("series_above", *model.args[1:3], entries_of(model), then=0)
                use = have(said, theorem(name, *values, then=below))
                yield from _brought_in(node, total, model, said, use)


def _bounded(series: Term, bound: Term, then: Premise) -> Plan:
    return theorem("series_bounded", apply("ceil", series.args[1]), entries_of(series), bound, then=then)


def convergence(node: Node) -> Moves:
    (series,) = node.formula.args
    if plan := _known_series(node, series):
        yield Move(0, plan)
    k = node.new_name("k", "int")
    body, first = node.context.ranging(k, series).canonical(instance(series, k)), series.args[1]
    if not has_sequence(body):
        start = apply("sum", k, first, first + 12, body)
        for primitive in _primitives(node, series, k):
            rest = -substitute(primitive.term, {k: first + 3})
            if node.samples.signs(rest) == {1}:
                yield Move(
                    2, _bounded(series, node.context.canonical(apply("sum", k, first, first + 2, body) + 2 * rest), 0)
                )
        if not start.free:
            yield Move(4, _bounded(series, apply("ceil", 100 * start), 0))


def series(node: Node) -> Moves:
    context = node.context
    for atom in [term for term in node.subterms if term.op == "series"]:
        if any(atom in atoms(fact.poly) for fact in node.scene.facts if fact.relation == "="):
            continue
        if plan := _known_series(node, atom):
            yield Move(0, plan)
        groups: dict[Monomial, dict[Monomial, mpq]] = by_dependence(node.poly, atom)
        if not node.is_inequality or not set(groups) <= {(), ((atom, 1),)}:
            continue
        slope, first = groups[((atom, 1),)], atom.args[1]
        level = quotient(scaled(groups.get((), {}), -1), slope)
        if node.samples.sign(as_term(slope)) < 0:
            bound = level * mpq(10**9 - 1, 10**9) if node.strict else level
            if not context.shows(atom <= bound):
                yield Move(1, _bounded(atom, bound, 0))
        elif not any(atom in atoms(fact.poly) for fact in node.scene.facts):
            for terms in (3, 40):
                yield Move(2, theorem("series_above", first, first + terms, entries_of(atom), then=0))
