"""Proofs that a sum of orders is positive for large N: the leading one outweighs each of the others."""

from __future__ import annotations

from contextlib import suppress

from checker.kernel.poly import Monomial, Poly, as_term, monomial_term, product, raised
from checker.kernel.rules.goal import Goal, positive
from checker.kernel.terms import ONE, ZERO, Term, apply
from checker.search.algebra import by_dependence
from checker.search.library import Library
from checker.search.limits.scale import Floor, Scale, Unclear
from checker.search.plans import BOUNDS, Plan, Premise, Script, combine, have, split, theorem


class Fails(Exception):
    """The goal is false for all large N."""


class Dominance:
    def __init__(self, scale: Scale, library: Library) -> None:
        self.scale, self.library = scale, library
        self.guessed: list[Term] = []  # terms in the parameters that only the samples say are positive

    def guess(self, goal: Goal) -> Premise:
        self.guessed.append(goal.formula.args[0])
        return 0

    def raise_levels(self, script: Script, atoms: list[Term]) -> None:
        """Take N so large that each of these levels is positive."""
        for atom in atoms:
            if self.scale.level(atom) is not None and not script.context.shows(atom > 0):
                self.raise_levels(script, list(atom.args))
                script.have(atom >= 1, self.level_above(atom, ONE))

    def proof(self, goal: Goal) -> Premise:
        script = Script(goal)
        term = script.normalise()
        if self.scale.constant in term.free:
            self.choose_constant(script)
            term = script.normalise()
        scale, context = self.scale, script.context
        groups = scale.groups(context.poly(term))
        self.raise_levels(script, [atom for order in groups for atom, _ in order])
        harmless = {order for order, c in groups.items() if context.knows(c, ">=")}
        strict = script.goal.formula.op == ">"
        if len(harmless) == len(groups) and (not strict or any(context.knows(c, ">") for c in groups.values())):
            return script.ending(combine(self.total(groups)))
        with suppress(Unclear):  # the greatest order is the best bet
            groups = dict([scale.lead(context, context.poly(term))]) | groups
        for order, c in groups.items():
            with suppress(Unclear):
                rivals = [other for other in groups if other != order and other not in harmless]
                if scale.sign(context, c) > 0 and all(scale.outgrows(context, order, other) for other in rivals):
                    break
        else:
            if scale.sign(context, scale.lead(context, context.poly(term))[1]) < 0:
                raise Fails
            raise Unclear
        return self.outweigh(script, groups, order, rivals)

    @staticmethod
    def total(groups: dict[Monomial, Poly]) -> Term:
        return apply("add", *[as_term(c) * monomial_term(order) for order, c in groups.items()])

    def outweigh(self, script: Script, groups: dict[Monomial, Poly], lead: Monomial, rivals: list[Monomial]) -> Premise:
        least = self.scale.best_floor(script.context, groups[lead])
        script.have(least.value > 0, self.guess)
        strict = script.goal.formula.op == ">"
        share = least.value / max(1, len(rivals) + strict)
        rest = {order: c for order, c in groups.items() if order != lead and order not in rivals}
        parts = [self.total(rest), share * monomial_term(lead) if strict or not rivals else ZERO]
        signs: list[tuple[Term, Premise]] = []

        def surplus(order: Monomial, floor: Floor) -> None:
            excess = as_term(groups[order]) - floor.value
            parts.append(excess * monomial_term(order))
            signs.append((excess >= 0, floor.proof))

        surplus(lead, least)
        for order in rivals:
            surplus(order, floor := self.scale.floor(script.context, groups[order]))
            ratio, bound = product(lead, raised(order, -1)), script.context.canonical(-floor.value / share)
            margin = monomial_term(ratio) - bound
            parts.append(share * monomial_term(order) * margin)
            signs.append((margin >= 0, self.order_above(script.goal.to(margin >= 0), ratio, bound)))
        return script.ending(combine(apply("add", *parts), *signs))

    def choose_constant(self, script: Script) -> None:
        """The goal is K*G + F >= 0. Some K in the parameters makes G outweigh the part of F that has its order."""
        scale, context, constant = self.scale, script.context, self.scale.constant
        assert constant is not None
        p = context.poly(script.goal.formula.args[0])
        by_constant = by_dependence(p, constant)
        if not set(by_constant) <= {(), ((constant, 1),)}:
            raise Unclear
        size, rest = by_constant[((constant, 1),)], by_constant.get((), {})
        value = ONE
        with suppress(Unclear):
            order, c = scale.lead(context, size)
            if scale.sign(context, c) < 0:
                raise Unclear
            if rival := scale.groups(rest).get(order):
                least, need = scale.best_floor(context, c).value, -scale.floor(context, rival).value
                script.have(least > 0, self.guess)
                value = script.context.canonical(
                    ((need if context.shows(need >= 0) else apply("abs", need)) + 1) / least
                )
        script.then("large", constant, value)
        left = value * as_term(size) + as_term(rest)
        signs = (constant - value >= 0, as_term(size) >= 0, positive(left, script.goal.formula.op == ">"))
        rearranged = (constant - value) * as_term(size) + left
        script.then(
            "combine", rearranged, *signs, sides=lambda goal: BOUNDS if goal.formula is signs[0] else self.proof(goal)
        )

    def order_above(self, goal: Goal, order: Monomial, bound: Term) -> Premise:
        """Of `order - bound >= 0`, where the order tends to infinity and the bound is in the parameters."""
        script, x = Script(goal), monomial_term(order)
        if script.context.shows(goal.formula):
            return BOUNDS
        if self.scale.level(x) is not None:
            return have(x >= bound, self.level_above(x, bound), BOUNDS)
        if not script.context.shows(bound > 0):
            size = apply("abs", bound) + 1
            above = self.order_above(goal.to(x - size >= 0), order, size)
            margin = (size - bound >= 0, split(bound >= 0, BOUNDS, combine(size - bound)))
            return combine((x - size) + (size - bound), (x - size >= 0, above), margin)
        levels = {k: atom for atom, k in order if self.scale.level(atom) is not None}
        if len(order) == 2 and set(levels) == {1, -1}:
            return self.beats_logarithm(script, levels[1], levels[-1], bound)
        small, big = apply("ln", bound), apply("ln", x)
        script.then("have", small <= big, sides=self.proof)
        return script.ending(_by_increase("exp", small, big))

    def beats_logarithm(self, script: Script, x: Term, deeper: Term, bound: Term) -> Premise:
        """Of `x/deeper - bound >= 0` for two levels. Logarithms would go on for ever, so ln x <= sqrt x ends it."""
        log, root = apply("ln", x), ((x, ONE.value / 2),)
        self.raise_levels(script, [log])
        if deeper is not log:
            near, far = x / log - bound, log / deeper - 1
            first = self.beats_logarithm(Script(script.goal.to(near >= 0)), x, log, bound)
            second = self.beats_logarithm(Script(script.goal.to(far >= 0)), log, deeper, ONE)
            return script.ending(combine(near + (x / log) * far, (near >= 0, first), (far >= 0, second)))
        _, _, args, lemma = self.library.instance("ln_root", x=x)
        margin, slack = monomial_term(root) - bound, monomial_term(root) - log
        signs = (margin >= 0, self.order_above(script.goal.to(margin >= 0), root, bound))
        by_lemma = Plan("lemma", args, (lemma, BOUNDS, BOUNDS))
        return script.ending(combine(margin + monomial_term(root) * slack / log, signs, (slack >= 0, by_lemma)))

    def level_above(self, level: Term, bound: Term) -> Plan:
        """Of `level >= bound`."""
        if level is self.scale.n:
            return Plan("large", (level, bound), (0, BOUNDS))
        below, raised_bound = level.args[0], apply("exp", bound)
        inner = have(below >= raised_bound, self.level_above(below, raised_bound), BOUNDS)
        return have(raised_bound <= below, inner, _by_increase("ln", raised_bound, below))


def _by_increase(function: str, small: Term, big: Term) -> Plan:
    """The goal is `function(big) - function(small) >= 0` in other words, and `small <= big` is assumed."""
    rise = apply(function, big) - apply(function, small)
    conditions = Plan("each", (), (BOUNDS,) * 2) if function == "ln" else BOUNDS
    return theorem(f"{function}_monotone", small, big, conditions=conditions, then=combine(rise, (rise >= 0, BOUNDS)))
