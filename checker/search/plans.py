"""What tactics take and give: a goal with all that is known about it, and partial proofs of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeAlias

from checker.kernel.certificate import Step
from checker.kernel.context import Context
from checker.kernel.poly import Poly, as_term, atoms
from checker.kernel.rules import RULES
from checker.kernel.rules.goal import Goal, gap, positive
from checker.kernel.terms import ZERO, Operand, Term, apply, fresh
from checker.search.algebra import outer_subterms
from checker.search.library import Library
from checker.search.samples import Samples
from checker.search.sampling import Scene

# How a subgoal is to be proved: by a search that costs this much more, by a plan, or by a proof made on demand.
Premise: TypeAlias = "int | Plan | Callable[[], Step | None]"


class Plan(NamedTuple):
    rule: str
    args: tuple[Term | str | int, ...] = ()
    premises: tuple[Premise, ...] = ()  # those left out are searched for


class Move(NamedTuple):
    """A search goes only as deep as its allowance pays for. No move follows a `final` one that the kernel takes."""

    cost: int
    plan: Plan
    final: bool = False


Moves: TypeAlias = Iterator[Move]
BOUNDS = Plan("bounds")
GIVE_UP = Move(0, BOUNDS, final=True)  # no other move can help


def have(formula: Term, proof: Premise = 0, then: Premise = 0) -> Plan:
    return Plan("have", (formula,), (proof, then))


def split(formula: Term, yes: Premise = 0, no: Premise = 0) -> Plan:
    return Plan("split", (formula,), (yes, no))


def combine(rearranged: Term, *signs: Term | tuple[Term, Premise]) -> Plan:
    pairs = [(sign, 0) if isinstance(sign, Term) else sign for sign in signs]
    return Plan("combine", (rearranged, *[sign for sign, _ in pairs]), tuple([proof for _, proof in pairs]))


def theorem(name: str, *values: Term, then: Premise = BOUNDS, conditions: Premise = 0) -> Plan:
    return Plan("theorem", (name, *values), (conditions, then))


class Node:
    """A goal as tactics see it. An inequality reads `term >= 0`, or `term > 0` if `strict`."""

    def __init__(self, goal: Goal, scene: Scene, origin: Node | None, library: Library) -> None:
        self.goal, self.scene, self.origin, self.library = goal, scene, origin, library
        self.context, self.formula = scene.context, goal.formula
        self.is_inequality = self.formula.op in ("<", "<=", ">", ">=")
        self.strict = self.formula.op in ("<", ">")

    @property
    def samples(self) -> Samples:
        return self.scene.samples

    @cached_property
    def poly(self) -> Poly:
        if self.formula.op == "whole":
            return self.context.poly(self.formula.args[0])
        return self.context.poly(gap(self.formula)[0]) if self.is_inequality else self.context.difference(self.formula)

    @cached_property
    def term(self) -> Term:
        return as_term(self.poly)

    @cached_property
    def atoms(self) -> list[Term]:
        return atoms(self.poly)

    @cached_property
    def subterms(self) -> list[Term]:
        return outer_subterms(self.term)

    @cached_property
    def written(self) -> list[Term]:
        """The subterms of this goal and of those it came from, before the normal form took them apart."""
        older = self.origin.written if self.origin else []
        own = [term for term in outer_subterms(self.formula) if term.op in ("ln", "log", "exp", "pow", "sum", "series")]
        return list(dict.fromkeys(older + own))[:60]

    def new_name(self, name: str, sort: str = "real") -> Term:
        return fresh(name, sort, self.scene.variables | self.formula.free)

    def like(self, term: Term) -> Term:
        """That the term is positive, as strictly as the goal is."""
        return positive(term, self.strict)

    def rewriting(self, old: Term, new: Term, proof: Premise = 0, then: Premise = 0) -> Plan:
        """Replace a subterm of the normal form. `proof` is of `old = new`."""
        plan = Plan("rewrite", (old, new), (proof, then))
        if self.formula.op == "whole":
            normal = apply("whole", self.term)
        else:
            normal = self.like(self.term) if self.is_inequality else apply(self.formula.op, self.term, 0)
        if normal is self.formula:
            return plan
        if self.formula.op == "whole":
            return Plan("rewrite", (self.formula.args[0], self.term), (combine(ZERO), plan))
        return have(normal, plan, BOUNDS) if self.formula.op == "!=" else combine(self.term, (normal, plan))

    def hopeful(self, formula: Term) -> bool:
        return not self.samples.denies(formula)

    def lemma(self, name: str, then: Premise = BOUNDS, **values: Operand) -> tuple[Term, Plan] | None:
        """What a library lemma says at these values, and the plan that uses it, if its hypotheses may hold."""
        if not self.library.offers(name):
            return None
        hypothesis, conclusion, args, proof = self.library.instance(name, **values)
        return (conclusion, Plan("lemma", args, (proof, 0, then))) if self.hopeful(hypothesis) else None


class Script:
    """A plan written step by step. The last subgoal of each step is the goal of the next."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.steps = goal, list[Plan]()

    @property
    def context(self) -> Context:
        return self.goal.context

    def then(self, rule: str, *args: Term | str | int, sides: Callable[[Goal], Premise] = lambda goal: 0) -> None:
        *others, last = RULES[rule](self.goal, *args)
        self.steps.append(Plan(rule, args, tuple(map(sides, others))))
        self.goal = last

    def have(self, formula: Term, how: Plan | Callable[[Goal], Premise]) -> None:
        if not self.context.shows(formula):
            self.then("have", formula, sides=(lambda _: how) if isinstance(how, Plan) else how)

    def normalise(self) -> Term:
        """Makes the goal `term >= 0` or `term > 0`, with the term in normal form."""
        margin, strict = gap(self.goal.formula)
        term = as_term(self.context.poly(margin))
        if positive(term, strict) is not self.goal.formula:
            self.then("combine", term, positive(term, strict))
        return term

    def new_name(self, name: str, sort: str = "real") -> Term:
        return fresh(name, sort, self.context.variables | self.goal.formula.free)

    def ending(self, last: Premise) -> Premise:
        for step in reversed(self.steps):
            last = step._replace(premises=(*step.premises, last))
        return last
