"""Apply one increasing function to both sides: ln, exp, or the square."""

from __future__ import annotations

from checker.kernel.poly import Poly, as_term, atoms, monomial_term, plus, scaled
from checker.kernel.terms import ZERO, Term, apply
from checker.search.algebra import by_power, factored_term, outer_subterms
from checker.search.plans import Move, Moves, Node, Plan, Premise, have, theorem


def sides(node: Node) -> tuple[Poly, Poly]:
    """The goal as `greater >= smaller`, each with terms that are positive on the samples."""
    greater = {m: c for m, c in node.poly.items() if c * (node.samples.sign(monomial_term(m)) or 1) > 0}
    return greater, plus(greater, node.poly, -1)


def by_logarithms(node: Node, greater: Term, smaller: Term, then: Premise = 0) -> Plan:
    """exp(ln(x)) is x only once x is known to be positive."""
    name = "exp_increasing" if node.strict else "exp_monotone"
    plan = theorem(name, apply("ln", smaller), apply("ln", greater), conditions=then, then=0)
    for side in (greater, smaller):
        plan = plan if node.context.shows(side > 0) else have(side > 0, 0, plan)
    return plan


def _written_sides(node: Node) -> tuple[Term, Term]:
    left, right = node.formula.args if node.formula.op[0] == ">" else node.formula.args[::-1]
    if right is ZERO and left.op == "add" and len(left.args) == 2 and left.args[1].op == "neg":
        return left.args[0], left.args[1].args[0]
    return left, right


def _is_scaled_by_constant(node: Node) -> bool:
    """The K of an O is chosen where it stands as a factor, so it must stay one."""
    return node.context.limit is not None and node.context.limit.constant in node.atoms


def written_logarithms(node: Node) -> Moves:
    """Of two products as they are written, before the normal form multiplies out their powers of sums."""
    greater, smaller = _written_sides(node)
    powers = [t for t in outer_subterms(node.formula) if t.op == "pow" and t.args[0].free and t.args[1].free]
    are_products = all(side.op in ("mul", "div", "pow", "exp", "num") for side in (greater, smaller))
    helps = powers and are_products and len(node.poly) > 2 and not _is_scaled_by_constant(node)
    if helps and node.samples.signs(greater) | node.samples.signs(smaller) <= {1}:
        yield Move(0, by_logarithms(node, greater, smaller))


def _is_product(node: Node) -> bool:
    """Whether each side is a product, in which no sum holds an exponential."""
    growths = {tuple([power for power in m if power[0].op == "exp" and power[0].free]) for m in node.poly}
    if len(node.poly) == 2 or (len(growths) == 2 and () not in growths):
        return True
    return all(any(a.op in ("exp", "factorial") and a.free for a, _ in m) for m in node.poly) and not _buried(
        node, *sides(node)
    )


def product_logarithms(node: Node) -> Moves:
    return logarithms(node) if _is_product(node) else iter(())


def sum_logarithms(node: Node) -> Moves:
    return iter(()) if _is_product(node) else logarithms(node)


def logarithms(node: Node) -> Moves:
    """Worth it where a variable is in an exponent, or the exponents are high."""
    powers = [(atom, k) for m in node.poly for atom, k in m if atom.free]
    if not any(atom.op in ("exp", "factorial") or k > 8 or k.denominator > 3 for atom, k in powers):
        return
    if _is_scaled_by_constant(node) or any(
        atom.op in ("min", "max") or atom.op in ("sum", "abs") and not node.context.shows(atom > 0)
        for atom, _ in powers
    ):
        return
    groupings = [sides(node)]
    for atom in node.atoms:  # or the terms with one exponential against all others
        groups = by_power(node.poly, atom)
        if atom.op == "exp" and atom.free and len(groups) == 2 and len(node.poly) > 2:
            part = {m: c for m, c in node.poly.items() if dict(m).get(atom, 0) == max(groups)}
            rest = plus(part, node.poly, -1)
            groupings.append(
                (part, rest) if node.samples.sign(as_term(part)) > 0 else (scaled(rest, -1), scaled(part, -1))
            )
    seen = []
    for pair in sorted(groupings, key=lambda pair: _buried(node, *pair)):
        if pair in seen or not all(pair):
            continue
        seen.append(pair)
        greater, smaller = (factored_term(node.context, side) for side in pair)
        signs = node.samples.signs(smaller)
        cost = 0 if len(node.poly) == 2 else 1 + 3 * _buried(node, *pair)
        if signs == {1} and node.samples.signs(greater) == {1} and cost < 9:
            yield Move(cost, by_logarithms(node, greater, smaller))
        elif 1 in signs and node.samples.signs(greater) <= {0, 1} and cost < 2:
            yield Move(cost + 2, Plan("split", (smaller > 0,)))


def monomials(node: Node) -> Moves:
    """Where the goal and some assumptions each compare two products of powers, their logarithms are linear."""

    def halves(p: Poly) -> list[Term]:
        pair = [monomial_term(m, abs(c)) for m, c in sorted(p.items(), key=lambda item: item[1])]
        is_plain = len(p) == 2 and min(p.values()) < 0 < max(p.values())
        return pair if is_plain and all(node.context.shows(atom > 0) for atom in atoms(p)) else []

    if not (goal := halves(node.poly)):
        return
    facts = [fact for fact in node.scene.facts if fact.relation != "=" and len(fact.term.free) > 1]
    facts = [fact for fact in facts if fact.term.free & node.term.free and halves(fact.poly)][-5:]
    exponents = [k for p in (node.poly, *[fact.poly for fact in facts]) for m in p for _, k in m]
    if facts and any(k.denominator > 1 or abs(k) > 2 for k in exponents):
        plan = by_logarithms(node, goal[1], goal[0])
        for fact in facts:
            plan = theorem("ln_increasing" if fact.relation == ">" else "ln_monotone", *halves(fact.poly), then=plan)
        yield Move(1, plan)


def _buried(node: Node, *parts: Poly) -> int:
    """How many sides would end up as the logarithm of a sum of exponentials."""
    sums = [atom for part in parts if part for atom, _ in node.context.split(part)[1] if atom.op == "add"]
    return sum(any(t.op in ("exp", "factorial") and t.free for t in outer_subterms(atom)) for atom in sums)


def exponentials(node: Node) -> Moves:
    """Worth it where logarithms stand alone, with numbers for coefficients."""
    logs: Poly = {m: c for m, c in node.poly.items() if len(m) == 1 and m[0][1] == 1 and m[0][0].op == "ln"}
    rest = plus(node.poly, logs, -1)
    varying = [m for m in logs if m[0][0].free]
    if not varying or any(atom.op == "ln" and atom.free for m in rest for atom, _ in m if len(m) > 1) and len(rest) > 2:
        return
    unit = min(abs(logs[m]) for m in varying)
    scaled_goal = scaled(node.poly, 1 / unit)
    greater = {m: c for m, c in scaled_goal.items() if c > 0}
    smaller = plus(greater, scaled_goal, -1)
    name = "ln_increasing" if node.strict else "ln_monotone"
    plan = theorem(name, apply("exp", as_term(smaller)), apply("exp", as_term(greater)))
    if max(abs(logs[m]) for m in varying) <= 12 * unit:
        yield Move(1 if not as_term(rest).free else 6, plan)


def squares(node: Node) -> Moves:
    """Put a square root on one side, and square."""
    radicals = {atom: None for m in node.poly for atom, k in m if k.denominator == 2 and atom.op != "exp"}
    for atom in sorted(radicals, key=lambda atom: (not atom.free, atom.op != "add")):
        part = {m: c for m, c in node.poly.items() if dict(m).get(atom, 0).denominator == 2}
        pairs = [(part, plus(part, node.poly, -1)), (plus(node.poly, part, -1), scaled(part, -1))]
        if len(radicals) > 1 and atom is next(iter(radicals)):
            pairs.insert(0, sides(node))
        for pair in pairs:
            greater, smaller = map(as_term, pair)
            name = "square_root_strict" if node.strict else "square_root"
            if found := node.lemma(name, x=greater, y=smaller):
                yield Move(1 if atom.op == "add" else 4, found[1])
                break
        else:
            for side in map(as_term, pairs[-1]):
                if not node.samples.sign(side) and atom.op == "add":
                    yield Move(4, Plan("split", (side >= 0,)))
