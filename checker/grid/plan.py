"""An order in which to choose the variables so that each has a known range, given those before it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from checker.grid.solve import Bound, Solver, outside_binders, turning_points
from checker.kernel.terms import RELATIONS, Term, apply, ordered

MOST_CONSEQUENCES = 6  # of one variable's bounds, or their number could double at every variable


@dataclass(eq=False)
class Stage:
    variable: Term
    bounds: list[Bound]
    unsolved: list[Term]  # the hypotheses that end at this variable, and that its bounds do not ensure
    matters: bool  # whether the conclusion depends on it, even through hypotheses
    earlier: frozenset[Term]
    plan: Plan

    @property
    def whole(self) -> bool:
        return self.variable.op == "int"

    @cached_property
    def forced(self) -> list[Term]:
        """What equations among the hypotheses say the variable is."""
        return [bound.term for bound in self.bounds if bound.op == "="]

    @cached_property
    def dependent(self) -> bool:
        return any(bound.term.free for bound in self.bounds) or any(len(check.free) > 1 for check in self.unsolved)

    @cached_property
    def landmarks(self) -> list[Term]:
        """Values at which something happens, in terms of earlier variables."""
        x, allowed = self.variable, self.earlier | {self.variable}
        found = [bound.term for bound in self.bounds if bound.op in ("?", "!=")]
        for equation in self.plan.turning_points:
            if x in equation.free and equation.free <= allowed:
                found += [bound.term for bound in self.plan.solver.bounds(equation, x)]
        found += ordered(self.earlier & self.plan.conclusion.free)[-3:]
        return list(dict.fromkeys(found))[:16]


class Plan:
    """Eliminates variables one by one, as Fourier and Motzkin do; they are then chosen in the opposite order.

    So `2*eps <= x <= 1` tells `eps` to stay below 1/2 before `x` is chosen. `fixed` variables are given from outside.
    """

    def __init__(
        self, hypotheses: Sequence[Term], conclusion: Term, variables: Sequence[Term], fixed: Sequence[Term] = ()
    ) -> None:
        relations = list(dict.fromkeys([*hypotheses, *_domains(hypotheses)]))
        self.conclusion, self.solver = conclusion, Solver(relations, [*fixed, *variables])
        self.hypotheses = hypotheses
        self.stages: list[Stage] = []
        self.derived: set[Term] = set()  # these may be undefined where the hypotheses hold
        linked = _linked(conclusion.free, hypotheses)
        remaining, difficulties = list(variables), dict[Term, tuple[int, ...]]()
        while remaining:
            difficulties |= {x: self._difficulty(x, relations) for x in remaining if x not in difficulties}
            x = min(reversed(remaining), key=difficulties.__getitem__)
            remaining.remove(x)
            own = [relation for relation in relations if x in relation.free]
            bounds = list(dict.fromkeys(bound for relation in own for bound in self.solver.bounds(relation, x)))
            unsolved = [relation for relation in own if not self.solver.settles(relation, x)]
            self.stages.insert(0, Stage(x, bounds, unsolved, x in linked, frozenset([*fixed, *remaining]), self))
            relations = [relation for relation in relations if x not in relation.free]
            needs = [need for relation in own for need in self.solver.needs[relation, x]]
            derived = [new for new in dict.fromkeys(needs + _consequences(bounds)) if new not in relations]
            derived = [new for new in derived if new.free and not self.solver.is_plain(new)][:MOST_CONSEQUENCES]
            relations += derived
            self.derived.update(derived)
            for touched in frozenset[Term]().union(*[relation.free for relation in own + derived]):
                difficulties.pop(touched, None)

    @cached_property
    def turning_points(self) -> list[Term]:
        return turning_points(self.conclusion)

    def _difficulty(self, x: Term, relations: list[Term]) -> tuple[int, ...]:
        """The variable to choose last is one that the author bounded in terms of the others."""
        shared = [relation for relation in relations if x in relation.free and len(relation.free) > 1]
        equations = [relation for relation in shared if relation.op == "=" and self.solver.settles(relation, x)]
        if equations:
            alone = any(x in equation.args for equation in equations)
            roots = min(len(outside_binders(self.solver.bounds(equation, x)[0].term)) for equation in equations)
            return -1, x.op == "int", not alone, roots
        unsolved = sum(not self.solver.settles(relation, x) for relation in shared)
        buried = sum(x not in _subjects(relation) for relation in shared)
        unsigned = any(bound.flip is not None for relation in shared for bound in self.solver.bounds(relation, x))
        return unsolved, unsigned, buried > 0, buried > 0 and x.op == "int", buried


def _subjects(relation: Term) -> Sequence[Term]:
    """What a relation reads as a bound on: a side, or the operands of a distance such as `abs(x - y) <= eta`."""
    small = relation.args[relation.op[0] == ">"] if relation.op in RELATIONS else relation
    if small.op != "abs":
        return relation.args
    inner = small.args[0]
    return [part.args[0] if part.op == "neg" else part for part in (inner.args if inner.op == "add" else [inner])]


def _consequences(bounds: list[Bound]) -> list[Term]:
    lower = [bound for bound in bounds if bound.op in (">", ">=", "=") and bound.flip is None]
    upper = [bound for bound in bounds if bound.op in ("<", "<=", "=") and bound.flip is None]
    return [
        apply("<" if low.op == ">" or high.op == "<" else "<=", low.term, high.term)
        for low in lower
        for high in upper
        if low.term is not high.term
    ]


def _domains(hypotheses: Sequence[Term]) -> list[Term]:
    """A point at which a hypothesis is undefined does not meet it."""
    terms = outside_binders(*[hypothesis for hypothesis in hypotheses if hypothesis.op in RELATIONS])
    if any(term.op == "if" for term in terms):
        return []
    return [
        term.args[0] > 0 if term.op in ("ln", "log") else term.args[0] >= 0
        for term in terms
        if term.op in ("ln", "log", "sqrt", "factorial") and term.args[0].op in ("real", "int")
    ]


def _linked(variables: frozenset[Term], hypotheses: Sequence[Term]) -> frozenset[Term]:
    wider = variables.union(*[hypothesis.free for hypothesis in hypotheses if hypothesis.free & variables])
    return variables if wider == variables else _linked(wider, hypotheses)
