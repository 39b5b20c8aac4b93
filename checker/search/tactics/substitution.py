"""Do what the author did: show the goal monotone in a variable or an atom, and put a bound in its place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from math import log2

from gmpy2 import is_nan, mpfr

from checker.kernel.domain import derivative
from checker.kernel.poly import Poly, as_term, monomial_term
from checker.kernel.rules.goal import gap, positive
from checker.kernel.terms import FORMULAS, ONE, SEQUENCES, ZERO, Term, apply, fresh, num, ordered, substitute, subterms
from checker.search.algebra import ROUGH, by_dependence, by_power, contains, factorised, parts, replaced, roots, size
from checker.search.plans import Move, Moves, Node, Plan, Premise, combine, split
from checker.search.samples import Samples
from checker.search.tactics import anchors
from checker.search.tactics.anchors import Anchor

SLOPE_COST = 2  # of the subgoal about a derivative, which may be no simpler than the goal
SHARES = [mpfr(share) for share in (0.5, 0.03, 0.97, 0.25, 0.001, 0.75, 0.999)]  # of the way along a segment


class Path:
    """The goal as a function of z, which stands for the target."""

    def __init__(self, node: Node, target: Term, function: Term | None = None) -> None:
        self.node, self.target = node, target
        self.z = fresh("z", "real", node.scene.variables | node.formula.free)
        self.function = replaced(node.term, target, self.z) if function is None else function

    @staticmethod
    def as_written(node: Node, target: Term) -> Path:
        """For a target that the normal form would take apart."""
        path = Path(node, target, ZERO)
        path.function = substitute(gap(node.formula)[0], {target: path.z})
        path.take_as_it_is()
        return path

    def take_as_it_is(self) -> None:
        """The function is not the normal form's, so nothing is read off that."""
        self.coefficient, self.divisors = None, [ONE]

    def at(self, value: Term) -> Term:
        return substitute(self.function, {self.z: value})

    @cached_property
    def coefficient(self) -> Term | None:
        """Of the target, if the goal is linear in it."""
        groups = by_dependence(self.node.poly, self.target)
        linear = set(groups) <= {(), ((self.target, 1),)} and self.function is replaced(
            self.node.term, self.target, self.z
        )
        return as_term(groups[((self.target, 1),)]) if linear else None

    @cached_property
    def divisors(self) -> list[Term]:
        """Dividing by one of these may leave a simpler derivative: it frees a logarithm, or removes a term."""
        node, target = self.node, self.target
        freeing = []
        for atom in node.atoms:
            groups = by_power(node.poly, atom)
            if atom.op in ("ln", "atan") and contains(atom, target) and max(groups) == 1:
                freeing.append(as_term(groups[1]))
        freeing = [d for d in freeing if contains(d, target) and not _has_log(d, target)]
        varying = sorted(by_dependence(node.poly, target), key=lambda m: -sum(k for a, k in m if a.op == "exp"))
        plain = [monomial_term(m) for m in varying if m and (len(varying) <= 4 or m in (varying[0], varying[-1]))]
        growing = [monomial_term(tuple(power for power in m if power[0].op == "exp")) for m in varying]
        usable = []
        for divisor in dict.fromkeys([*freeing[:1], ONE, *freeing[1:], *growing, *plain]):
            signs = node.samples.signs(divisor)
            if signs in ({1}, {-1}) and (divisor is ONE or self.z in replaced(divisor, target, self.z).free):
                usable.append(divisor if 1 in signs else -divisor)
        return usable[:5] or [ONE]

    def divided(self, divisor: Term) -> Term:
        return self.function if divisor is ONE else self.function / replaced(divisor, self.target, self.z)

    def between(self, samples: Samples, start: Term, end: Term, shift: int) -> Samples:
        pairs = enumerate(zip(samples.of(start), samples.of(end), strict=True))
        column = [a + (b - a) * SHARES[(i + shift) % len(SHARES)] if a != b else mpfr("nan") for i, (a, b) in pairs]
        return samples.with_column(self.z, column)

    def from_anchor(self, anchor: Anchor, samples: Samples | None = None) -> Iterator[tuple[int, Plan]]:
        """Plans that carry the goal from the anchor to the target, with what each costs beyond the anchor."""
        node, target, value = self.node, self.target, anchor.value
        samples = samples or node.samples
        side = anchor.side or samples.sign(target - value)
        if not side or self.z not in self.function.free:
            return
        rest = self.at(value)
        signs = samples.signs(rest)
        limit = node.context.limit  # far enough out, what fails on the samples may yet hold
        soft = limit is not None and limit.variable in rest.free and target not in (limit.variable, limit.constant)
        if (-1 in signs and not soft) or _undefined(samples, rest, node.term):
            return
        is_tight = 0 in signs and not (soft and node.context.poly(rest))  # far out, a small margin is rounded away
        apart = node.strict and (anchor.strict or (is_tight and 0 not in samples.signs(target - value)))
        if node.strict and 0 in signs and not apart and not soft:
            return
        if self.coefficient is not None:
            slope, distance = (self.coefficient, target - value) if side > 0 else (-self.coefficient, value - target)
            slopes = samples.signs(slope)
            apart = apart and 0 not in slopes
            if -1 not in slopes:
                moved = (positive(distance, apart), anchor.proof)
                yield (
                    0,
                    combine(
                        slope * distance + rest,
                        moved,
                        positive(slope, apart),
                        positive(rest, node.strict and not apart),
                    ),
                )
            return
        move = Term(("<" if side > 0 else ">") + ("" if apart else "="), (value, target))
        segments = [self.between(samples, value, target, shift) for shift in (0, 2)]
        found = 0
        for divisor in self.divisors:
            function = self.divided(divisor)
            slope = derivative(function, self.z)
            if any(-side in segment.signs(slope) for segment in segments) or not segments[0].signs(slope):
                continue
            if divisor is ONE or not _undefined(samples, substitute(function, {self.z: value}), node.term):
                rising = self._by_bend(side * slope, move, segments, side) if divisor is ONE else SLOPE_COST
                plan = Plan("monotone", (self.z, function, move), (anchor.proof, 0, 0, rising, 0))
                yield found, self.through(divisor, function, plan)
                found += 1
                if found == 2:
                    return

    def _by_bend(self, rise: Term, move: Term, segments: list[Samples], side: int) -> Premise:
        """A slope that starts at 0 and grows. Asked for afresh, it would lose its denominator, and grow no more."""
        z, start, bend = self.z, move.args[0], derivative(rise, self.z)
        divisors = [t.args[1] for t in subterms(rise) if t.op == "div" and t.args[1].op == "add"]
        if not any(part.op == "exp" and z in part.free for part in subterms(*divisors)):
            return SLOPE_COST
        if any(
            -side in segment.signs(bend) or segment.signs(substitute(rise, {z: start})) != {0} for segment in segments
        ):
            return SLOPE_COST
        inner = fresh("z", "real", self.node.scene.variables | self.node.formula.free | {z})
        return Plan("monotone", (inner, substitute(rise, {z: inner}), Term(move.op, (start, z))), (0, 0, 0, 1, 0))

    def from_zero(self, anchor: Anchor) -> Iterator[tuple[int, Plan]]:
        """exp(p*ln(z)) has no value at 0, where the power that it stands for has one."""
        log = apply("ln", self.z)
        atoms = [
            t for t in subterms(self.function) if t.op == "exp" and log in t.args[0].args and t.args[0].op == "mul"
        ]
        powers = {t: self.z ** apply("mul", *[factor for factor in t.args[0].args if factor is not log]) for t in atoms}
        if not powers:
            yield from self.from_anchor(anchor)
            return
        path = Path(self.node, self.target, substitute(self.function, powers))
        path.take_as_it_is()
        for cost, plan in path.from_anchor(anchor):
            for exponent in [power.args[1] for power in powers.values()]:
                plan = plan if self.node.context.shows(exponent > 0) else split(exponent > 0, plan)
            yield cost + 1, plan

    def through(self, divisor: Term, function: Term, plan: Plan) -> Plan:
        if divisor is ONE:
            return plan
        quotient = substitute(function, {self.z: self.target})
        return combine(divisor * quotient, divisor > 0, (self.node.like(quotient), plan))

    def from_both(self, low: Anchor, high: Anchor) -> Iterator[Plan]:
        node, target = self.node, self.target
        signs = [node.samples.signs(self.at(end.value)) for end in (low, high)]
        if any(-1 in s for s in signs) or any(
            _undefined(node.samples, self.at(e.value), node.term) for e in (low, high)
        ):
            return
        apart = node.strict and low.strict and high.strict and any(0 in s for s in signs)
        op = "<" if apart else "<="
        for divisor in self.divisors[:2] if self.coefficient is None else [ONE]:
            function = self.divided(divisor)
            bend = derivative(derivative(function, self.z), self.z)
            if all(1 not in self.between(node.samples, low.value, high.value, shift).signs(bend) for shift in (0, 3)):
                args = (self.z, function, Term(op, (low.value, target)), Term(op, (target, high.value)))
                yield self.through(divisor, function, Plan("concave", args, (low.proof, high.proof, 0, 0, SLOPE_COST)))
                return


def _has_log(term: Term, target: Term) -> bool:
    return any(part.op in ("ln", "atan") and contains(part, target) for part in parts(term))


def _undefined(samples: Samples, term: Term, goal: Term) -> bool:
    """Whether the term lacks a value at most of the points where the goal has one."""
    usable = [is_nan(x) for x, y in zip(samples.of(term), samples.of(goal), strict=True) if not is_nan(y)]
    return bool(usable) and sum(usable) * 4 > len(usable) * 3


def variables(node: Node) -> list[Term]:
    names = [name for name in ordered(node.term.free) if name.op not in SEQUENCES]
    entries = [atom for atom in node.subterms if atom.op == "at"]
    return sorted(names + entries, key=node.scene.rank, reverse=True)


def compound_atoms(node: Node) -> list[Term]:
    """Outer ones first."""
    kinds = FORMULAS | {"add", "mul", "pow", "num"}
    inner = [term for term in reversed(node.subterms) if term.args and term.op not in kinds]
    return [atom for atom in dict.fromkeys([a for a in node.atoms if a.args] + inner) if atom.free]


def _distinct(node: Node, found: Iterable[Anchor]) -> list[Anchor]:
    kept: dict[Term, Anchor] = {}
    for anchor in sorted(found, key=lambda anchor: anchor.cost):
        kept.setdefault(as_term(node.context.poly(anchor.value)) if not anchor.value.free else anchor.value, anchor)
    return list(kept.values())


def _moves(node: Node, target: Term, found: Iterable[Anchor]) -> Iterator[tuple[Move, Term]]:
    """Each move with what it leaves to be proved."""
    path, candidates = Path(node, target), _distinct(node, found)
    served = False
    for anchor in candidates:
        for cost, plan in path.from_anchor(anchor) if anchor.value is not ZERO else path.from_zero(anchor):
            served = served or anchor.cost <= 1
            yield Move(anchor.cost + cost, plan), path.at(anchor.value)
    if served or path.z not in path.function.free:
        return
    sided = [(anchor, anchor.side or node.samples.sign(target - anchor.value)) for anchor in candidates]
    for low in [anchor for anchor, side in sided if side > 0][:2]:
        for high in [anchor for anchor, side in sided if side < 0][:2]:
            for plan in path.from_both(low, high):
                yield Move(max(low.cost, high.cost) + 1, plan), path.at(high.value)


def moves_to(node: Node, target: Term, found: Iterable[Anchor]) -> Moves:
    return (move for move, _ in _moves(node, target, found))


def _by_promise(node: Node, moves: Iterable[tuple[Move, Term]]) -> Moves:
    """Those that leave the smallest goal come first."""

    def promise(pair: tuple[Move, Term]) -> float:
        move, rest = pair
        p = node.context.poly(rest)
        if node.context.knows(p, ">="):
            return move.cost - 10
        return move.cost + 4 * log2(_weight(p) / _weight(node.poly)) + (move.plan.rule != "combine")

    return (move for move, _ in sorted(moves, key=promise))


def _weight(p: Poly) -> int:
    return 1 + size(as_term(p)) + 3 * len(as_term(p).free)


def eliminate(node: Node) -> Moves:
    """The latest unknown goes first: if no other depends on it, nothing is lost by moving it to its bound."""
    found, targets, limit = [], variables(node), node.context.limit
    if limit and limit.variable in node.term.free:  # with the inner variables gone, orders of growth can be compared
        targets = [x for x in targets if x not in (limit.variable, limit.constant, *limit.parameters)] or targets
    for position, target in enumerate(targets):
        moves = _moves(node, target, chain(anchors.assumed(node, target), anchors.ends(node, target)))
        rough = any(atom.op in ROUGH and contains(atom, target) for atom in node.subterms if atom is not target)
        if position == 0 and not rough and node.scene.roots(target):
            yield from (move for move, _ in moves)
        else:
            found += [(move._replace(cost=move.cost + rough), rest) for move, rest in moves]
    for atom in compound_atoms(node):
        if atom.op in ("floor", "ceil", "min", "max", "mod"):
            found += _moves(node, atom, chain(anchors.defining(node, atom), anchors.assumed(node, atom)))
    yield from _by_promise(node, found)


def _bounded_atoms(node: Node) -> list[tuple[Move, Term]]:
    others = [atom for atom in compound_atoms(node) if atom.op not in ("floor", "ceil", "min", "max", "mod")]
    return [pair for atom in others for pair in _moves(node, atom, anchors.assumed(node, atom))]


def bound_atoms(node: Node) -> Moves:
    return _by_promise(node, _bounded_atoms(node))


def estimate_atoms(node: Node) -> Moves:
    moves: list[tuple[Move, Term]] = []
    for atom in compound_atoms(node)[:8]:
        found = chain(anchors.from_library(node, atom), anchors.ends(node, atom), anchors.defining(node, atom))
        moves += _moves(node, atom, [anchor for anchor in found if anchor.cost > 1])
    return _by_promise(node, moves)


def turning_points(node: Node) -> Moves:
    """Start from where the goal is least: where it is tight, or where its derivative is 0."""
    for target in variables(node):
        path = Path(node, target)
        if path.z not in path.function.free or path.coefficient is not None:
            continue
        seen = {anchor.value for anchor in chain(anchors.assumed(node, target), anchors.ends(node, target))}
        for cost, value in chain(_tight_values(node, path), _critical_values(node, path)):
            if value not in seen and not contains(value, target):
                seen.add(value)
                yield from _around(node, path, value, cost)


def _around(node: Node, path: Path, value: Term, cost: int) -> Moves:
    target, samples = path.target, node.samples
    signs = samples.signs(target - value) - {0}
    if len(signs) == 1:
        for extra, plan in path.from_anchor(Anchor(value, cost)):
            yield Move(cost + extra + 1, plan)
    halves: list[Premise] = []
    for side, condition in ((1, target >= value), (-1, target < value)):
        part = samples.where(condition)
        anchor = Anchor(value, 0, side < 0, side=side)
        plans = [plan for _, plan in path.from_anchor(anchor, part)] if side in signs else []
        halves.append(plans[0] if plans else 0)
    guided = sum(isinstance(half, Plan) for half in halves)
    if guided:
        yield Move(cost + (1 if guided == 2 else 4), split(target >= value, *halves))
    least = samples.signs(path.at(value))
    if len(signs) == 2 and -1 not in least:
        yield Move(cost + 5, split(target >= value))
    elif {1, -1} <= least and cost:  # where the least value is negative, the assumptions must keep the target from it
        yield Move(cost + 4, split(path.at(value) >= 0))


def _tight_values(node: Node, path: Path) -> Iterator[tuple[int, Term]]:
    context, target = node.context, path.target
    others = [name for name in variables(node) if name is not target]
    guesses = [ZERO, ONE, *others[:3]]
    logs = [atom.args[0] for atom in node.subterms if atom.op == "ln"]
    for i, argument in enumerate(logs[:5]):
        for level in [ONE, *logs[:i]]:
            if contains(argument - level, target):
                guesses += [root.value for root in roots(context, context.poly(argument - level), target)]
    guesses += [1 - name for name in others[:1]] + [num(-1), ONE / 2]
    for value in dict.fromkeys([as_term(context.poly(guess)) for guess in guesses]):
        if node.samples.signs(path.at(value)) == {0}:
            yield 0, value


def _critical_values(node: Node, path: Path) -> Iterator[tuple[int, Term]]:
    context, target = node.context, path.target
    for divisor in path.divisors[:3]:
        slope = context.poly(substitute(derivative(path.divided(divisor), path.z), {path.z: target}))
        if 0 < len(slope) <= 60:
            for base, k in factorised(context, slope)[1]:
                if k > 0 and contains(base, target):
                    for root in roots(context, context.poly(base), target):
                        if node.samples.signs(root.value):
                            yield 1, root.value
