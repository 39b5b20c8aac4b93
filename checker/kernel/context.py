"""What is assumed at a place in a proof, and what follows from it at a glance: signs, ranges and wholeness.

A context never changes once built. Its caches only remember answers, so that a search which shares contexts between
attempts gets the answers that a replay will get.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce

from gmpy2 import mpq

from checker.kernel import ranges
from checker.kernel.normal import Meter, require_short
from checker.kernel.poly import (
    Monomial,
    Poly,
    as_term,
    atoms,
    content,
    monomial_term,
    plus,
    scaled,
    single,
)
from checker.kernel.ranges import NONNEGATIVE, POSITIVE, REALS, SIGNS, Range, exactly
from checker.kernel.rewrites import Rewrites
from checker.kernel.statement import Limit, Statement
from checker.kernel.terms import (
    BINDERS,
    FALSE,
    RELATIONS,
    TRUE,
    Term,
    all_of,
    apply,
    fresh,
    instance,
    negation,
    subterms,
)

ALWAYS_WHOLE = frozenset({"int", "floor", "ceil", "factorial", "binomial", "mod", "gcd"})
KEEP_WHOLE = frozenset({"add", "mul", "neg", "abs", "min", "max"})
INVERSE = {"exp": "ln", "ln": "exp"}


def literals(formula: Term) -> list[Term]:
    """The conjuncts, with `not` pushed inward."""
    if formula.op == "not" and formula.args[0].op in RELATIONS | {"and", "or", "not"}:
        return literals(negation(formula.args[0]))
    return [part for arg in formula.args for part in literals(arg)] if formula.op == "and" else [formula]


def in_range(index: Term, binder: Term) -> Term:
    endless = binder.op in ("series", "onward")
    return all_of(binder.args[1] <= index, TRUE if endless else index <= binder.args[2])


@lru_cache(maxsize=1 << 12)
def _binds(term: Term) -> bool:
    return any(part.op in BINDERS for part in subterms(term))


class Context(Rewrites):
    def __init__(self, meter: Meter, facts: Mapping[str, Statement], limit: Limit | None = None) -> None:
        self.meter, self.facts, self.limit = meter, facts, limit
        self.parent: Context | None = None
        self.assumed: dict[Term, None] = {}
        named = [limit.variable, limit.constant, *limit.parameters] if limit else []
        self.variables = frozenset([name for name in named if name is not None])  # no new variable may be one of these
        self.absurd = False
        self.solved: dict[Term, Term] = {}  # atoms that an equation lets us eliminate
        # Bounds on polynomials without a constant term, found by their monomials.
        self._bounds: dict[frozenset[Monomial], tuple[tuple[Poly, Range], ...]] = {}
        self._nonzero: frozenset[Term] = frozenset()
        self._whole: frozenset[Term] = frozenset()
        self._unsettled: frozenset[Term] = frozenset()  # assumptions whose normal form may improve
        self._start_caches()

    def _start_caches(self) -> None:
        self._tightened = 0  # how often a bound became tighter
        self._doubts = 0  # how often a side condition was not known
        self._settled: dict[Term, Poly] = {}  # normal forms that met no doubt, and so serve in every child
        self._doubtful: dict[Term, Poly] = {}
        self._ranges: dict[Monomial, Range] = {}
        self._children: dict[tuple[Term, bool], Context] = {}

    def assume(self, formula: Term, revisit: bool = True) -> Context:
        """`revisit` looks again at the older assumptions that the new ones may bear on."""
        if (formula, revisit) not in self._children:
            new = [literal for literal in literals(formula) if literal not in self.assumed]
            self._children[formula, revisit] = self._extended(new, revisit) if new else self
        return self._children[formula, revisit]

    def under(self, limit: Limit) -> Context:
        child = self._extended([], revisit=False)
        child.limit, child.variables = limit, self.variables | {limit.variable, *limit.parameters}
        return child

    def inside(self, binder: Term) -> tuple[Context, Term]:
        self._doubts += 1  # the inner context keeps its own count
        index = fresh("j", "int", self.variables | binder.free)
        # To learn a fact that holds a sum, even through a solved atom, would lead back here.
        hiding = self.solved if any(map(_binds, self.solved.values())) else {}
        plain = [f for f in self._general if not any(map(_binds, f.args))]
        plain = [f for f in plain if not (hiding and any(t in hiding for t in subterms(*f.args)))]
        return self._ranging(index, binder, plain), index

    def ranging(self, index: Term, binder: Term) -> Context:
        """With the index in the binder's range, and every assumed `all` that covers it applied to it."""
        return self._ranging(index, binder, self._general)

    @property
    def _general(self) -> list[Term]:
        return [fact for fact in self.assumed if fact.op in ("all", "onward")]

    def _ranging(self, index: Term, binder: Term, general: list[Term]) -> Context:
        inner = self.assume(in_range(index, binder), revisit=False)

        def covers(fact: Term) -> bool:
            below = fact.op == "onward" or inner.shows(index <= fact.args[2])
            below = below or (binder.op not in ("series", "onward") and inner.shows(binder.args[2] <= fact.args[2]))
            return below and (inner.shows(fact.args[1] <= index) or inner.shows(fact.args[1] <= binder.args[1]))

        return inner.assume(all_of(*[instance(fact, index) for fact in general if covers(fact)]), revisit=False)

    # Learning, while a context is built

    def _extended(self, new: list[Term], revisit: bool) -> Context:
        self.meter.spend(20 + len(self._bounds))
        child = Context.__new__(Context)
        child.__dict__.update(self.__dict__, parent=self, _bounds=dict(self._bounds))
        child._start_caches()
        child.assumed = self.assumed | dict.fromkeys(new)
        child.variables = self.variables.union(*[literal.free for literal in new])
        for literal in new:
            child._learn(literal)
        again = new if len(new) > 1 else []
        if revisit and child.solved is not self.solved:
            again = list(child.assumed)
        elif revisit:
            narrowed = frozenset().union(*[f.free for f in new if len(f.free) == 1])
            again = [f for f in self.assumed if f in self._unsettled or (len(f.free) > 1 and narrowed & f.free)] + again
        for literal in again:
            child._learn(literal)
        return child

    def _learn(self, literal: Term) -> None:
        self.absurd |= literal is FALSE
        before = self._whole, self._nonzero, self.solved, self._tightened
        if literal.op == "whole":
            self._whole |= {literal.args[0], self.canonical(literal.args[0])}
        elif literal.op in RELATIONS:
            self._learn_relation(literal)
        if before != (self._whole, self._nonzero, self.solved, self._tightened):  # most second looks add nothing
            self._ranges.clear()
            self._doubtful.clear()
            self._children.clear()

    def _learn_relation(self, literal: Term) -> None:
        doubts = self._doubts
        p = self.difference(literal)
        self._unsettled = self._unsettled | {literal} if self._doubts > doubts else self._unsettled - {literal}
        c, m = self.split(p) if len(p) > 1 or literal.op in ("<", ">", "!=") else (0, ())
        if literal.op in ("<", ">", "!="):
            self._nonzero = self._nonzero.union([atom for atom, _ in m])
        if literal.op == "!=":
            known = self.range(p)
            self.absurd |= known.shows("=")
            if known.shows(">=") or known.shows("<="):
                self._restrict(p, SIGNS[">" if known.shows(">=") else "<"])
            else:
                self._unsettled |= {literal}
        else:
            self._restrict(p, SIGNS[literal.op])
            if c and len(p) > 1 and len(m) > 1:
                self._restrict({m: c}, SIGNS[literal.op])  # a sign also says something of the numerator
        if literal.op == "=":
            self._solve(p)

    def _restrict(self, p: Poly, bound: Range, depth: int = 0) -> None:
        """Record that p is in `bound`, and what that says of its parts."""
        shift = p.get((), 0)
        p, bound = {m: c for m, c in p.items() if m}, bound.plus(exactly(-shift))
        if p:
            factor = 1 / content(p)
            p, bound = scaled(p, factor), bound.scaled(factor)
            bound = bound.integers() if self._whole_poly(p) else bound
        known = self.range(p)
        tighter = bound.meet(known)
        self.absurd |= tighter.lo > tighter.hi
        if self.absurd or depth > 6 or (depth and tighter == known) or not p:
            return
        others = tuple(entry for entry in self._bounds.get(frozenset(p), ()) if entry[0] != p)
        self._bounds[frozenset(p)] = (*others, (p, tighter))
        if tighter != known:
            self._tightened += 1
            self._ranges.clear()
        if len(p) == 1:
            self._restrict_factors(next(iter(p)), tighter, depth + 1)
        elif len(p) <= 8:
            for m, c in p.items():
                rest = self.range({n: d for n, d in p.items() if n != m})
                if (allowed := tighter.plus(rest.scaled(-1))) != REALS:
                    self._restrict({m: c}, allowed, depth + 1)

    def _restrict_factors(self, m: Monomial, bound: Range, depth: int) -> None:
        (atom, k), *others = m
        if others:
            for power in m:
                rest = self._monomial_range(tuple(other for other in m if other != power))
                if rest.shows("!="):
                    self._restrict({(power,): mpq(1)}, bound.times(rest.inverse()), depth)
        elif k != 1:
            root = ranges.power(bound.magnitude(), 1 / mpq(k))
            if k.denominator != 1 or self._monomial_range(((atom, 1),)).shows(">=") or (k % 2 and bound.shows(">=")):
                self._restrict(single(atom), root.meet(NONNEGATIVE), depth)
            else:
                self._restrict(single(atom), root.join(root.scaled(-1)) if root != REALS else REALS, depth)
        elif atom.op in ("add", "mul"):
            self._restrict(self.poly(atom), bound, depth)
        elif atom.op == "exp" or (atom.op == "ln" and self.range(self.poly(atom.args[0])).shows(">")):
            self._restrict(self.poly(atom.args[0]), ranges.function(INVERSE[atom.op], bound), depth)
        elif atom.op == "abs":
            self._restrict(self.poly(atom.args[0]), bound.join(bound.scaled(-1)), depth)

    def _solve(self, p: Poly) -> None:
        """From p = 0, eliminate a variable that p is linear in, or an atom that p fixes."""
        fixed = [self.limit.variable, *self.limit.parameters] if self.limit else []
        for atom in sorted(atoms(p), key=lambda atom: (atom.op != "real", atom in fixed)):
            slope = {m: c for m, c in p.items() if atom in subterms(monomial_term(m))}
            if len(slope) > 1 or (atom, 1) not in next(iter(slope)) or atom in self.solved:
                continue
            rest = as_term(plus(slope, p, -1))
            divisor = as_term({tuple(power for power in m if power[0] is not atom): c for m, c in slope.items()})
            value = rest / divisor
            simple = atom.op == "real" or (atom.op == "int" and self.whole(value)) or (atom.free and not value.free)
            if simple and atom not in subterms(value) and self.range(self.poly(divisor)).shows("!="):
                self.solved, self.parent = self.solved | {atom: value}, None
                self._settled.clear()
                return

    # The normal form

    def poly(self, term: Term) -> Poly:
        if (p := self._settled.get(term)) is not None:
            return p
        if (p := self._doubtful.get(term)) is not None:
            self._doubts += 1
            return p
        parent = self.parent
        if parent and term.free <= parent.variables:
            p = parent.poly(term)
            if term in parent._settled:
                self._settled[term] = p
                return p
        doubts = self._doubts
        self.meter.spend(3)
        p = self.resolved(self.rewritten(term))
        (self._settled if self._doubts == doubts else self._doubtful)[term] = p
        return p

    def resolved(self, p: Poly) -> Poly:
        if self.solved and len(p) == 1 and (value := self.solved.get(as_term(p))) is not None:
            return self.poly(value)
        return p

    def difference(self, relation: Term) -> Poly:
        return plus(self.poly(relation.args[0]), self.poly(relation.args[1]), -1)

    def identical(self, p: Poly, q: Poly) -> bool:
        return p == q or not self.split(plus(p, q, -1))[0]

    # What is known

    def knows(self, p: Poly, *relations: str) -> str | None:
        known = self.range(p)
        for relation in relations:
            if known.shows(relation) or (relation == "!=" and self._is_nonzero(p)):
                return relation
        self._doubts += 1
        return None

    def _is_nonzero(self, p: Poly) -> bool:
        c, m = self.split(p)
        return bool(c) and all(k < 0 or a in self._nonzero or self._atom_range(a).shows("!=") for a, k in m)

    def shows(self, formula: Term) -> bool:
        if formula in self.assumed:
            return True
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self.shows, formula.args))
        if formula.op == "whole":
            return self.whole(formula.args[0])
        if formula.op in RELATIONS:
            return self.knows(self.difference(formula), formula.op) is not None
        if formula.op == "converges":  # by the terms of the series, and never by its value
            known = [self.binder(fact.args[0]) for fact in self.assumed if fact.op == "converges"]
            if known and self.binder(formula.args[0]) in known:
                return True
        self._doubts += 1
        return False

    def whole(self, term: Term) -> bool:
        doubts = self._doubts
        if self._visibly_whole(term) or self._whole_poly(self.poly(term)):
            self._doubts = doubts
            return True
        return bool(self._whole) and self.canonical(term) in self._whole

    def _visibly_whole(self, term: Term) -> bool:
        if term.op in ALWAYS_WHOLE or term in self._whole:
            return True
        if term.op in KEEP_WHOLE or term.op == "if":
            self.meter.spend(1)
            return all(map(self._visibly_whole, term.args[term.op == "if" :]))
        if term.op == "pow":
            base, exponent = term.args
            return self.whole(base) and self.whole(exponent) and (self.shows(exponent >= 0) or base.value == -1)
        if term.op in ("sum", "prod"):
            inner, index = self.inside(term)
            return inner.whole(instance(term, index))
        if term.op == "at":
            return term.args[0].op == "int[]" and self.whole(term.args[1])
        return term.op == "num" and term.value.denominator == 1

    def _whole_poly(self, p: Poly) -> bool:
        if any(c.denominator != 1 for c in p.values()):
            return False
        return all(k > 0 and k.denominator == 1 and self._whole_atom(atom) for m in p for atom, k in m)

    def _whole_atom(self, atom: Term) -> bool:
        if atom.op == "exp" and atom.args[0].op == "mul":  # a power x^y has the normal form exp(y*ln(x))
            for log in atom.args[0].args:
                if log.op == "ln" and self.whole(log.args[0]) and self.shows(log.args[0] > 0):
                    exponent = apply("mul", *[factor for factor in atom.args[0].args if factor is not log])
                    return atom.args[0].args.count(log) == 1 and self.whole(exponent) and self.shows(exponent >= 0)
        return self._visibly_whole(atom)

    def range(self, p: Poly) -> Range:
        self.meter.spend(len(p))
        total, varying = None, []
        for m, c in p.items():
            part = (self._ranges.get(m) or self._monomial_range(m)).scaled(c)
            total = part if total is None else total.plus(part)
            varying += [m] if m else []
        if total is None:
            return exactly(0)
        for q, bound in self._bounds.get(frozenset(varying), ()) if len(varying) > 1 else ():
            ratio = p[varying[0]] / q[varying[0]]
            if all(p[m] == ratio * c for m, c in q.items()):
                total = _narrowed(total, bound.scaled(ratio).plus(exactly(p.get((), 0))))
        return total

    def _monomial_range(self, m: Monomial) -> Range:
        if (found := self._ranges.get(m)) is None:
            self.meter.spend(3)
            if len(m) != 1:
                found = reduce(Range.times, [self._monomial_range((power,)) for power in m]) if m else exactly(1)
            else:
                found = self._atom_range(m[0][0]) if m[0][1] == 1 else self._power_range(*m[0])
            for _, bound in self._bounds.get(frozenset([m]), ()):
                found = _narrowed(found, bound)
            self._ranges[m] = found
        return found

    def _power_range(self, atom: Term, k: int | mpq) -> Range:
        base = self._monomial_range(((atom, 1),))
        base = _narrowed(base, NONNEGATIVE) if k.denominator != 1 else base.magnitude() if k % 2 == 0 else base
        if base.shows(">=") and (k < 0 or atom in self._nonzero):
            base = _narrowed(base, POSITIVE)
        return ranges.power(base, k)

    def _atom_range(self, atom: Term) -> Range:
        if atom.op in ("real", "int"):
            return REALS
        if atom.op in ("add", "mul"):
            return self.range(self.poly(atom))
        found = self.structural_range(atom, lambda arg: self.range(self.poly(arg)))
        return _narrowed(found, POSITIVE) if atom.op == "abs" and atom.args[0] in self._nonzero else found

    def structural_range(self, term: Term, range_of: Callable[[Term], Range]) -> Range:
        """The range of a term from those of its operands."""
        op, args = term.op, term.args
        if op in ("sum", "prod"):
            inner, index = self.inside(term)
            entry = inner.range(inner.poly(instance(term, index)))
            if op == "prod":
                return NONNEGATIVE if entry.shows(">=") else REALS
            count = apply("floor", args[2]) - apply("ceil", args[1]) + 1
            return entry.times(self.range(self.poly(apply("max", 0, count))))
        if op in _FIXED_RANGES:
            return _FIXED_RANGES[op]
        if op in ("at", "series") or not args:
            return exactly(term.value) if op == "num" else REALS
        operands = [range_of(arg) for arg in args[op == "if" :]]
        require_short([end for reach in operands for end, _ in reach if type(end) is not float])
        if op in ("add", "mul"):
            return reduce(Range.plus if op == "add" else Range.times, operands, exactly(int(op == "mul")))
        if op == "pow":
            return _power(operands[0], operands[1], self.whole(args[1]))
        if op in ("min", "max"):
            pick = min if op == "min" else max
            return Range(pick(r.lo for r in operands), pick(r.hi for r in operands))
        if op == "neg":
            return operands[0].scaled(-1)
        if op in ("div", "if"):
            return operands[0].times(operands[1].inverse()) if op == "div" else operands[0].join(operands[1])
        return ranges.function(op, operands[0]) if len(operands) == 1 else REALS


_FIXED_RANGES = {
    "pi": ranges.PI_RANGE,
    "factorial": POSITIVE.integers(),
    "binomial": NONNEGATIVE,
    "mod": NONNEGATIVE,
    "gcd": NONNEGATIVE,
    "deviation": exactly(0).join(exactly(1)),
}


def _power(base: Range, exponent: Range, whole: bool) -> Range:
    if exponent.lo == exponent.hi:
        return ranges.power(base, exponent.lo[0])
    if base.shows(">"):
        return ranges.function("exp", exponent.times(ranges.function("ln", base)))
    if not (exponent.shows(">") and base.shows(">=")) and not (whole and exponent.shows(">=")):
        return REALS
    size = exactly(0).join(exactly(1)) if base.magnitude().hi <= (1, 0) else NONNEGATIVE
    return size if base.shows(">=") else size.join(size.scaled(-1))


def _narrowed(known: Range, bound: Range) -> Range:
    """Their intersection. If that is empty the context has no points, and any answer is true."""
    both = known.meet(bound)
    return both if both.lo <= both.hi else bound
