"""Values that a variable or an atom can be compared with: by an assumption, by its range, or by a known bound."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from gmpy2 import mpq

from checker.kernel.poly import Monomial, Poly, as_term, monomial_term, plus, scaled
from checker.kernel.rules.goal import gap
from checker.kernel.terms import PI, E, Term, apply, num
from checker.search.algebra import by_power, contains, operations, roots
from checker.search.plans import BOUNDS, Node, Premise, have, split, theorem


class Anchor(NamedTuple):
    value: Term
    cost: int
    strict: bool = False  # the target is never equal to it
    proof: Premise = 0  # of the comparison
    side: int = 0  # 1 if the target is above it and -1 if below, where that is known without samples


def assumed(node: Node, target: Term) -> Iterator[Anchor]:
    """A bound in terms of earlier unknowns is free, since such steps cannot go on for ever."""
    scene, rank = node.scene, node.scene.rank(target)
    for root, fact in scene.roots(target):
        if not contains(root.value, target):
            onward = scene.rank(root.value) < rank or (target.args and scene.rank(root.value) <= rank)
            onward = onward and (
                bool(target.args) or "abs" not in operations(root.value)
            )  # it bounds the abs, not this
            yield Anchor(root.value, (1 if target.args else 0) if onward else 4, fact.relation == ">")


def ends(node: Node, target: Term) -> Iterator[Anchor]:
    reach = node.context.range(node.context.poly(target))
    for (value, is_open), side in ((reach.lo, 1), (reach.hi, -1)):
        if not isinstance(value, float):
            short = shortened(value, side)
            cost = (4 if target.args else 0) + (short != value)
            yield Anchor(num(short), cost, bool(is_open) or short != value, BOUNDS, side)


def shortened(value: mpq, side: int) -> mpq:
    """A bound that came from rounding is rounded further, to what a reader would write."""
    if value.denominator.bit_length() < 60:
        return value
    scale = mpq(10) ** (5 - (abs(value.numerator).bit_length() - value.denominator.bit_length()) * 3 // 10)
    return side * mpq(side * value * scale // 1) / scale


def defining(node: Node, atom: Term) -> Iterator[Anchor]:
    """The bounds that say what floor, ceil, min and max are."""
    x = atom.args[0] if atom.args else atom
    if atom.op in ("floor", "ceil"):
        side, proof = 1 if atom.op == "ceil" else -1, theorem(atom.op, x)
        yield Anchor(x, 1, False, proof, side)
        yield Anchor(x + side, 1, True, proof, -side)
        if atom.op == "ceil" and node.samples.affirms(x >= 1):
            yield Anchor(2 * x, 3, False, have(x >= 1, 0, theorem("ceil", x, then=0)), -1)
        if atom.op == "floor" and node.samples.affirms(x >= 1):
            yield Anchor(x / 2, 3, False, have(x >= 1, 0, theorem("floor", x, then=have(atom > 0))), 1)
    elif atom.op in ("min", "max"):
        compared: Premise = split(atom.args[0] <= atom.args[1], BOUNDS, BOUNDS) if len(atom.args) == 2 else 0
        for value in atom.args:
            yield Anchor(value, 1, False, compared, 1 if atom.op == "max" else -1)
    elif atom.op == "abs":
        parts = [monomial_term(m, c) for m, c in node.context.poly(x).items()]
        yield Anchor(x, 3, False, split(x >= 0, BOUNDS, BOUNDS), 1)
        yield Anchor(-x, 3, False, split(x >= 0, BOUNDS, BOUNDS), 1)
        if 1 < len(parts) <= 4:
            yield Anchor(apply("add", *[apply("abs", part) for part in parts]), 6, False, 0, -1)
    elif atom.op == "mod":
        yield Anchor(atom.args[1] - 1, 2, False, 0, -1)
    elif atom.op == "factorial":
        stirling = apply("sqrt", 2 * PI * x) * (x / E) ** x
        if node.samples.affirms(x >= 1):
            yield Anchor(stirling * apply("exp", 1 / (12 * x + 1)), 5, True, theorem("robbins", x), 1)
            yield Anchor(stirling * apply("exp", mpq(1, 12) / x), 5, True, theorem("robbins", x), -1)


def from_library(node: Node, atom: Term) -> Iterator[Anchor]:
    for cost, name, values in _candidates(node, atom):
        for lemma in (f"{name}_strict", name) if node.strict and node.library.offers(f"{name}_strict") else (name,):
            found = node.lemma(lemma, **values)
            if found is None:
                continue
            margin, strict = gap(found[0])
            for root in roots(node.context, node.context.poly(margin), atom):
                if not contains(root.value, atom):
                    by_lemma = found[1]._replace(premises=(*found[1].premises[:2], 0))
                    yield Anchor(root.value, cost, strict, by_lemma)
            break


_LN = ("ln_tangent", "ln_reciprocal", "ln_pade", "ln_trapezoid")
_EXP = ("exp_tangent", "exp_below_pole", "exp_quadratic_negative", "exp_quadratic_above", "exp_cubic_below")


def _candidates(node: Node, atom: Term) -> Iterator[tuple[int, str, dict[str, Any]]]:
    x = atom.args[0] if atom.args else atom
    if atom.op == "ln":
        for argument in _log_arguments(node, atom):
            above = node.samples.sign(argument - 1) >= 0
            for i, name in enumerate(_LN):
                yield 3 + 2 * (i // 2), name, {"x": argument if above or i < 2 else 1 / argument}
        yield 6, "ln_root", {"x": x}
    elif atom.op == "exp":
        for exponent in _exponents(node, atom):
            for i, name in enumerate(_EXP):
                yield 3 + i, name, {"x": exponent}
    elif atom.op in ("sin", "atan"):
        yield 4, f"{atom.op}_below", {"x": x}
        if atom.op == "sin":
            yield 5, "sin_cubic", {"x": x}
            yield 5, "sin_chord", {"x": x}
        else:
            yield 3, "atan_bounded", {"x": x}
            yield 3, "atan_bounded", {"x": -x}
    elif atom.op == "cos":
        yield 4, "cos_quadratic", {"x": x}
        yield 4, "cos_quartic", {"x": x}
    elif atom.op == "factorial":
        yield 3, "factorial_below", {"n": x}
        yield 4, "factorial_above", {"n": x}
        for other in node.subterms:
            if other.op == "factorial" and other is not atom:
                low, high = (other.args[0], x) if node.samples.sign(x - other.args[0]) > 0 else (x, other.args[0])
                yield 4, "rising_below", {"n": low, "k": high - low}
                yield 4, "falling_above", {"n": high, "k": high - low}


def _log_arguments(node: Node, atom: Term) -> list[Term]:
    """The normal form takes ln(1 + 1/x) apart. These put it together again, nearest to 1 first."""
    context, found = node.context, [atom.args[0]]
    found += [t.args[0] for t in node.written if t.op in ("ln", "log", "pow") and t.args[0].free]
    for cofactor in list(by_power(node.poly, atom).get(1, {}))[:3]:
        logs = {}
        for m, c in node.poly.items():
            extra = [power for power in m if power not in cofactor]
            if len(extra) == 1 and len(m) == len(cofactor) + 1 and extra[0][1] == 1 and extra[0][0].op == "ln":
                logs[extra[0][0]] = c
        found.append(apply("mul", *[log.args[0] ** (c / logs[atom]) for log, c in logs.items()]))
        found += [atom.args[0] / log.args[0] for log, c in logs.items() if c * logs[atom] < 0 and log.free]
    distinct: dict[Term, Term] = {}
    for argument in found:
        p = context.poly(apply("ln", argument))
        if ((atom, 1),) in p and not any(k.denominator > 1 for m in context.poly(argument) for _, k in m):
            distinct.setdefault(as_term(scaled(p, 1 / p[((atom, 1),)])), argument)

    def distance(argument: Term) -> Any:
        return min(map(abs, node.samples.telling(node.samples.of(argument - 1))), default=0)

    return sorted(distinct.values(), key=distance)[:2]


def _exponents(node: Node, atom: Term) -> list[Term]:
    """The whole exponent of each term that holds the atom, alone and against each other term."""
    logs = [_exponent_of(node, m) for m in node.poly]
    found: dict[Term, None] = {}
    for m, own in zip(node.poly, logs, strict=True):
        if atom in dict(m):
            for other in [{}, *[log for n, log in zip(node.poly, logs, strict=True) if atom not in dict(n)]]:
                found[as_term(plus(own, other, -1))] = found[as_term(plus(other, own, -1))] = None
    found = found or {atom.args[0]: None, -atom.args[0]: None}
    written = [t.args[0] for t in node.written if t.op == "exp" and contains(as_term(node.context.poly(t)), atom)]
    return list(dict.fromkeys([as_term(node.context.poly(t)) for t in written] + list(found)))[:3]


def _exponent_of(node: Node, m: Monomial) -> Poly:
    return node.context.ln(monomial_term(tuple(power for power in m if power[0].op == "exp" and power[0].free)))
