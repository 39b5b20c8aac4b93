"""Brings a goal to a sum of orders: from the inside out, each other atom gives way to a few terms and a remainder."""

from __future__ import annotations

from collections.abc import Callable

from gmpy2 import mpq

from checker.kernel.domain import derivative, regular
from checker.kernel.poly import as_term, monomial_term, plus
from checker.kernel.rules import RULES
from checker.kernel.rules.algebra import term_range
from checker.kernel.rules.goal import Goal
from checker.kernel.terms import PI, ZERO, E, Term, all_of, apply, num
from checker.search.algebra import by_power, is_bounded, operations, outer_subterms
from checker.search.limits.dominance import Dominance, Fails
from checker.search.limits.scale import Scale, Unclear
from checker.search.plans import BOUNDS, Node, Plan, Premise, Script, combine, split, theorem
from checker.search.tactics.anchors import shortened

MOST_STEPS, MOST_TERMS = 60, 300
RADIUS = num(mpq(1, 2))


def _goes_first(part: Term) -> bool:
    """The argument of a factorial would not stay whole, and waves are parted before any is expanded, to meet."""
    plain = operations(part) <= {"sin", "cos", "add", "mul", "pow", "exp", "num", "real", "int"}
    return part.op in ("factorial", "binomial") or (part.op in ("sin", "cos") and part.args[0].op == "add" and plain)


class Expansion:
    """`terms` is how many terms of each Taylor series are kept, and `log_terms` how many of a logarithm's."""

    def __init__(self, node: Node, terms: int, log_terms: int) -> None:
        self.terms, self.log_terms = terms, log_terms
        self.scale, self.library = Scale(node.context, node.samples), node.library
        self.dominance = Dominance(self.scale, node.library)
        self.is_truncated = False  # more terms would say more

    def side_proof(self, goal: Goal) -> Premise:
        formula = goal.formula
        if goal.context.shows(formula):
            return BOUNDS
        if formula.op == "and":
            return Plan("each", (), tuple(map(self.side_proof, RULES["each"](goal))))
        if formula.op not in ("<", "<=", ">", ">=") or self.scale.n not in formula.free:
            return 0
        try:
            return self.proof(goal)
        except Fails:
            raise Unclear from None

    def proof(self, goal: Goal) -> Premise:
        script = Script(goal)
        for _ in range(MOST_STEPS):
            term = script.normalise()
            if len(script.context.poly(term)) > MOST_TERMS:
                break
            written = len(script.steps)
            varying = [part for part in outer_subterms(term) if self.scale.n in part.free]
            self.dominance.raise_levels(script, varying)
            for part in sorted(varying, key=lambda part: not _goes_first(part)):
                if len(script.steps) == written:
                    self.expand(script, part, varying)
            if len(script.steps) == written:
                return script.ending(self.dominance.proof(script.goal))
        raise Unclear

    def expand(self, script: Script, part: Term, others: list[Term]) -> None:
        """Takes a step unless the part is a sum or a product of orders. Its own parts are."""
        op, args = part.op, part.args
        if op in ("add", "mul") or self.scale.level(part) is not None:
            return
        if op == "pow" and args[1].op == "num":
            if args[0].op in ("add", "mul") and not self.learn_sign(script, args[0]):
                self.about_lead(script, part, lambda x: x ** args[1], "mul")
        elif op == "ln":
            if not self.learn_sign(script, args[0]):
                self.about_lead(script, part, lambda x: apply("ln", x), "add")
        elif op == "exp":
            if self.trend(script, args[0]) < 0:
                power = next((other for other in others if other.op == "pow" and other.args[0] is part), part)
                point = args[0] if power is part else power.args[1] * args[0]
                self.taylor(script, power, point, lambda z: apply("exp", z))
        elif op in ("floor", "ceil"):
            self.rounded(script, part)
        elif op == "abs":
            self.absolute(script, part)
        elif op in ("min", "max", "if"):
            self.settle(script, args[0] if op == "if" else args[0] < args[1])
        elif op in ("factorial", "binomial"):
            self.counting(script, part)
        elif op in ("sin", "cos", "atan") and self.trend(script, args[0]) <= 0:
            self.wave(script, part)
        elif op != "pow" or not self.learn_sign(script, args[0]):
            self.bounded(script, part)

    def trend(self, script: Script, x: Term) -> int:
        return self.scale.trend(script.context, self.scale.lead(script.context, script.context.poly(x))[0])

    def learn_sign(self, script: Script, x: Term) -> bool:
        """Whether it was news."""
        context = script.context
        if context.knows(context.poly(x), ">", "<"):
            return False
        sign = self.scale.sign(context, self.scale.lead(context, context.poly(x))[1])
        script.have(x > 0 if sign > 0 else x < 0, self.side_proof)
        return True

    def settle(self, script: Script, condition: Term) -> None:
        if condition.op in ("and", "or", "not"):
            condition = next((part for part in condition.args if not script.context.shows(part)), condition)
        if len(condition.args) != 2 or condition.op in ("and", "or"):
            raise Unclear
        if not self.learn_sign(script, condition.args[0] - condition.args[1]):
            raise Unclear

    def about_lead(self, script: Script, old: Term, function: Callable[[Term], Term], joint: str) -> None:
        """The argument is `lead*(1 + z)` for a small z, and the function takes that product apart."""
        p = script.context.poly(old.args[0])
        order, c = self.scale.lead(script.context, p)
        sign = self.scale.sign(script.context, c)
        script.have(as_term(c) > 0 if sign > 0 else as_term(c) < 0, lambda goal: 0)
        lead = as_term(c) * monomial_term(order)
        small = as_term(script.context.poly(as_term(plus(p, script.context.poly(lead), -1)) / lead))
        if small is ZERO:
            raise Unclear
        script.then("rewrite", old, apply(joint, function(lead), function(1 + small)), sides=lambda _: combine(ZERO))
        self.taylor(script, function(1 + small), small, lambda z: function(1 + z))

    def taylor(self, script: Script, old: Term, point: Term, function: Callable[[Term], Term]) -> None:
        z, self.is_truncated = script.new_name("xi"), True
        terms = self.log_terms if old.op == "ln" else self.terms
        if not terms and old.op in ("ln", "pow") and old.args[0] is 1 + point:
            script.have(all_of(point >= -RADIUS, point <= RADIUS), self.side_proof)
            self.bounded(script, old)
            return
        terms = max(terms, 1)

        def sides(goal: Goal) -> Premise:
            if goal.formula is regular(function(z), z, True):
                return BOUNDS
            *near, _ = RULES["each"](goal)
            return Plan("each", (), (*map(self.side_proof, near), combine(ZERO)))

        script.then("taylor", z, function(z), point, RADIUS, terms, old, sides=sides)
        remainder = function(z)
        for _ in range(terms):
            remainder = derivative(remainder, z)
        self.bounded(script, remainder)

    def wave(self, script: Script, old: Term) -> None:
        """A series in a sum of very unequal orders would never reach the lesser ones, so they are parted first."""
        context, x = script.context, old.args[0]
        order, c = self.scale.lead(context, context.poly(x))
        lead = as_term(c) * monomial_term(order)
        rest = as_term(context.poly(x - lead))
        if order and rest is not ZERO and old.op != "atan":
            sin, cos = ([apply(op, y) for y in (lead, rest)] for op in ("sin", "cos"))
            new = sin[0] * cos[1] + cos[0] * sin[1] if old.op == "sin" else cos[0] * cos[1] - sin[0] * sin[1]
            script.then("rewrite", old, new, sides=lambda _: theorem(f"{old.op}_addition", lead, rest))
        else:
            self.taylor(script, old, x if order else rest, lambda z: apply(old.op, z if order else lead + z))

    def replace(
        self, script: Script, old: Term, new: Callable[[Term], Term], value: Term, ends: tuple[mpq, mpq], how: Plan
    ) -> None:
        """`old` is `new(value)`, and `how` proves that the value lies between the ends, which is all that is kept."""
        theta = script.new_name("theta")
        condition = all_of(ends[0] <= theta, theta <= ends[1])
        identity = split(old.args[0] >= 0, combine(ZERO), combine(ZERO)) if old.op == "abs" else combine(ZERO)
        proof = Plan("witness", (value,), (Plan("each", (), (how, how, identity)),))
        script.then("obtain", theta, condition, old, new(theta), sides=lambda _: proof)

    def rounded(self, script: Script, old: Term) -> None:
        x, context = old.args[0], script.context
        order, c = self.scale.lead(context, context.poly(x))
        limit = ZERO if self.scale.trend(context, order) < 0 else as_term(c) if not order else x
        if limit.op == "num" and limit is not x:  # the atom ends up constant
            self.learn_sign(script, x - limit)
            below = limit.value // 1 - (limit.value.denominator == 1 and script.context.shows(x < limit))
            script.have(all_of(x > below, x < below + 1), self.side_proof)
            script.then("rewrite", old, num(below + (old.op == "ceil")))
        else:
            ends = (mpq(0), mpq(1)) if old.op == "ceil" else (mpq(-1), mpq(0))
            self.replace(script, old, lambda theta: x + theta, old - x, ends, theorem(old.op, x))

    def absolute(self, script: Script, old: Term) -> None:
        """Where it only counts against the goal, its sign does not matter."""
        x, context = old.args[0], script.context
        weight = by_power(context.poly(script.goal.formula.args[0]), old).get(1)
        if not (weight and context.knows(weight, "<=")) and self.learn_sign(script, x):
            return
        self.replace(script, old, lambda theta: theta * x, apply("if", x >= 0, 1, -1), (mpq(-1), mpq(1)), BOUNDS)

    def counting(self, script: Script, old: Term) -> None:
        x, written = old.args[0], len(script.steps)
        script.have(all_of(x >= 1, *[link for k in old.args[1:] for link in (k >= 0, k <= x)]), self.side_proof)
        if len(script.steps) > written:
            return
        if old.op == "binomial":
            raise Unclear
        stirling = apply("sqrt", 2 * PI * x) * (x / E) ** x
        _, _, args, lemma = self.library.instance("stirling", n=x)
        value, how = x * apply("ln", old / stirling), Plan("lemma", args, (lemma, 0, BOUNDS))
        self.replace(script, old, lambda theta: stirling * apply("exp", theta / x), value, (mpq(0), mpq(1, 12)), how)

    def bounded(self, script: Script, old: Term) -> None:
        (low, _), (high, _) = reach = term_range(script.context, old, {})
        if not is_bounded(reach):
            raise Unclear
        self.replace(script, old, lambda theta: theta, old, (shortened(low, 1), shortened(high, -1)), BOUNDS)
