"""Brings an inequality to its simplest form: signs that the normal form waits for, then factors."""

from __future__ import annotations

from gmpy2 import mpq

from checker.kernel.poly import as_term, scaled
from checker.kernel.rules.goal import positive
from checker.kernel.terms import Term, all_of, apply, equal, negation, num, substitute, subterms
from checker.search.algebra import factorised, outer_subterms, product_term, size
from checker.search.plans import Move, Moves, Node, combine, have, split


def decided(node: Node, condition: Term, cost: int, final: bool = False) -> Moves:
    """Learn whether a condition holds: prove it or its negation where the samples agree, and otherwise split."""
    truths = set(node.samples.telling(node.samples.truths(condition)))
    if len(truths) == 1:
        yield Move(0, have(condition if True in truths else negation(condition)))
    yield Move(cost + 3 * (len(truths) == 1), split(condition), final)


def side_conditions(node: Node) -> Moves:
    """A quotient, a power, a logarithm or a factorial that the normal form leaves alone until a sign is known."""
    context = node.context
    for term in outer_subterms(node.formula):
        inverts = term.op == "pow" and not context.shows(all_of(apply("whole", term.args[1]), term.args[1] >= 0))
        if term.op in ("div", "ln", "log", "sqrt") or inverts:
            for atom, k in context.factored(term.args[term.op == "div"])[1]:
                signs = set() if context.knows(context.poly(atom), ">", "<") else node.samples.signs(atom)
                if signs in ({1}, {-1}):
                    yield Move(0, have(atom > 0 if 1 in signs else atom < 0))
                if signs and k % 2 == 0 and term.op != "sqrt" and not context.knows(context.poly(atom), "!="):
                    yield Move(1, split(equal(atom, 0)))
    for atom in node.subterms:
        if atom.op == "pow" and context.poly(atom) == {((atom, 1),): 1}:
            yield from _opaque_power(node, *atom.args)
        elif atom.op in ("ln", "factorial"):
            wanted = positive(atom.args[0], atom.op == "ln")
            if not context.shows(wanted) and node.samples.affirms(wanted):
                yield Move(0, have(wanted), final=True)


def powers_in_sums(node: Node) -> Moves:
    """As outside a sum, a power has a normal form only once its base is known to be positive."""
    for total in [term for term in node.subterms if term.op in ("sum", "prod", "series")]:
        positive_terms = apply("all", *total.args[:-1], total.args[-1] > 0)
        if total.op == "prod" and positive_terms not in node.context.assumed and node.hopeful(positive_terms):
            yield Move(0, have(positive_terms))  # and then the product is the exponential of a sum
        for power in subterms(total.args[-1]):
            if power.op in ("pow", "ln") and total.args[0] not in power.args[0].free and power.args[0].free:
                base = power.args[0]
                if not node.context.knows(node.context.poly(base), ">", "<") and (side := node.samples.sign(base)):
                    yield Move(2, split(base > 0 if side > 0 else base < 0, 0, have(equal(base, 0))))


def _opaque_power(node: Node, base: Term, exponent: Term) -> Moves:
    context, signs = node.context, node.samples.signs(base)
    if signs in ({1}, {-1}):
        wanted = base > 0 if 1 in signs else base < 0
        if not context.shows(wanted):
            yield Move(0, have(wanted))
    if exponent.op == "num" and exponent.value < 0:
        if not context.shows(apply("!=", base, 0)):
            yield Move(0, have(apply("!=", base, 0)), final=True)
    elif not context.shows(base >= 0):
        if -1 not in signs:
            yield Move(0, have(base >= 0), final=True)
    elif not context.poly(base):
        yield from decided(node, equal(exponent, 0), 1, final=True)
    elif not context.shows(base > 0):
        yield Move(1, split(equal(base, 0)))


def factor(node: Node) -> Moves:
    """Clear denominators, drop factors of known sign, and take the others one at a time."""
    context, samples = node.context, node.samples
    c, powers = factorised(context, node.poly)
    if not c:
        yield Move(0, combine(num(0)), final=True)
        return
    known, unknown = [], []
    for base, k in powers:
        p = context.poly(base)
        sign = context.knows(p, ">", "<")
        if sign is None and not node.strict and (k % 2 == 0 or k.denominator != 1):
            sign = ">"
        if sign:
            known.append((base, k))
            c = c * -1 if sign == "<" and k % 2 else c
            known += [(num(-1), 1)] if sign == "<" and k % 2 else []
        else:
            unknown.append((base, k))
    outer, inner = product_term(abs(c), known), mpq(1 if c > 0 else -1)
    if len(unknown) == 1 and unknown[0][1] == 1:
        simplest = as_term(scaled(context.poly(unknown[0][0]), inner))
        if node.like(simplest) is not node.formula:
            yield Move(0, combine(outer * simplest, node.like(simplest)), final=True)
        return
    if not unknown:
        yield Move(0, combine(outer * inner), final=True)
        return
    signs = [samples.sign(base) if k % 2 or node.strict else 1 for base, k in unknown]
    if all(signs):
        claims = [_signed(base, sign, node.strict or k < 0) for (base, k), sign in zip(unknown, signs, strict=True)]
        yield Move(0, combine(outer * product_term(inner, unknown), *claims))
    steady = [(b, k) for b, k in unknown if len(samples.signs(b)) == 1 and samples.sign(b)]
    if steady and len(steady) < len(unknown):
        flips = sum(samples.sign(base) < 0 and k % 2 for base, k in steady) % 2
        rest = product_term(-inner if flips else inner, [power for power in unknown if power not in steady])
        claims = [_signed(base, samples.sign(base), node.strict or k < 0) for base, k in steady]
        whole = outer * product_term(mpq(-1 if flips else 1), steady) * rest
        yield Move(0, combine(whole, *claims, node.like(rest)))
    for (base, k), side in sorted(zip(unknown, signs, strict=True), key=lambda pair: size(pair[0][0])):
        if not side or k < 0:
            yield from decided(node, base >= 0 if k < 0 or not node.strict else base > 0, 2)
            break
    simplest = as_term(context.poly(product_term(inner, unknown)))
    if node.like(simplest) is not node.formula and all(k > 0 for _, k in unknown):
        yield Move(3, combine(outer * simplest, node.like(simplest)), final=True)


def _signed(term: Term, sign: int, strict: bool) -> Term:
    return positive(term, strict) if sign > 0 else term < 0 if strict else term <= 0


def pieces(node: Node) -> Moves:
    """abs, min, max, if and binomial are each one formula or another."""
    offered = 0
    for atom in reversed(node.subterms):
        if atom.op == "abs":
            condition, values = atom.args[0] >= 0, [atom.args[0], -atom.args[0]]
        elif atom.op in ("min", "max"):
            first, second, *rest = atom.args
            condition = first <= second
            values = [apply(atom.op, choice, *rest) for choice in (first, second)]
        elif atom.op == "if":
            condition, values = atom.args[0], list(atom.args[1:])
        elif atom.op == "binomial":
            condition, values = atom.args[1] <= atom.args[0], []
            if not node.context.shows(naturals := all_of(atom.args[0] >= 0, atom.args[1] >= 0)):
                yield Move(0, have(naturals))
                continue
        else:
            continue
        if any(part.op in ("abs", "min", "max", "if") for part in outer_subterms(condition)) and atom not in node.atoms:
            continue
        steady = len(set(node.samples.telling(node.samples.truths(condition)))) == 1
        if node.is_inequality and values and not steady:
            both = [node.like(substitute(node.term, {atom: value})) for value in values]
            if all(node.samples.affirms(case) for case in both):
                yield Move(0, have(all_of(*both), 0, split(condition, 0, 0)))
        yield from decided(node, condition, 2)
        offered += 1
        if offered == 3:
            return


def assumed_pieces(node: Node) -> Moves:
    """A fact says more once it is known which piece of it applies."""
    known = [fact.term for fact in node.scene.facts] + list(node.context.solved)
    offered = []
    for atom in outer_subterms(apply("add", *known)):
        if atom.op in ("if", "abs", "min", "max") and atom.free & node.formula.free and atom not in node.subterms:
            condition = atom.args[0] if atom.op == "if" else atom.args[0] >= (0 if atom.op == "abs" else atom.args[1])
            if not node.context.shows(condition) and not node.context.shows(negation(condition)):
                offered.append(Move(2 if atom.op == "if" else 5, split(condition)))
    yield from offered[-2:]
