"""The value of a term and the truth of a formula, on a box or at a point, under the contract of `interval`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from math import comb
from typing import Any, Literal, TypeAlias

from gmpy2 import mpq

from checker.kernel.coincidence import COINCIDING, are_equal, exact_tangent, exact_value
from checker.kernel.functions import OPERATIONS, power
from checker.kernel.interval import (
    Interval,
    Rounding,
    Undecided,
    Undefined,
    Value,
    absolute,
    add,
    ceil,
    div,
    floor,
    hull,
    is_at_most,
    is_nonnegative,
    is_positive,
    is_whole,
    maximum,
    mul,
    neg,
    orders,
    require,
    rounding,
    sub,
    surely,
)
from checker.kernel.terms import RELATIONS, SEQUENCES, Term, substitute

__all__ = ["Env", "Evaluator", "Outcome", "Undecided", "Undefined", "Value", "decide", "enclose", "truth", "values"]

Env: TypeAlias = "Mapping[Term, Value | tuple[Value, ...]]"
Outcome = Literal["true", "false", "undefined", "undecided"]

PRECISIONS = (64, 256, 1024, 4096, 16384)
STEPS = 300_000  # operations in one evaluation; one at high precision counts as several
_0, _1 = mpq(0), mpq(1)
_EMPTY = {"add": _0, "sum": _0, "mul": _1, "prod": _1}


class Exhausted(Undecided):
    """The steps are spent, so more precision will not help."""


class Evaluator:
    """Evaluates on one box, each subterm once. The box holds the points at which every entry of `env` is defined and
    lies in its value, and every `int` variable is whole.
    """

    def __init__(self, env: Env, precision: int, steps: int = STEPS) -> None:
        self.known: dict[Term, Any] = dict(env)
        self.r: Rounding = rounding(precision)
        self.cost = 1 + precision // 256 + (precision // 1024) ** 2
        self.steps = [steps]  # shared with the evaluators of binders' bodies
        self.outer: Evaluator | None = None
        self.index: Term | None = None
        for term, x in env.items():
            if term.op == "int" and isinstance(x, Interval):
                self.known[term] = Interval(x.lo, x.hi, True, x.nonzero)

    def spend(self, operations: int = 1) -> None:
        self.steps[0] -= operations * self.cost
        if self.steps[0] < 0:
            raise Exhausted("it takes too many steps to evaluate")

    def bind(self, index: Term, x: Value) -> Evaluator:
        self.spend()
        inner = Evaluator({index: x}, self.r.precision)
        inner.steps, inner.outer, inner.index = self.steps, self, index
        return inner

    def value(self, term: Term) -> Value:
        result = self.known.get(term)
        if result is None:
            if term.op == "num":
                return term.value
            if self.outer is not None and self.index not in term.free:
                return self.outer.value(term)
            self.spend()
            try:
                result = self.known[term] = self._compute(term)
            except Undefined as error:
                error.term = term if error.term is None else error.term
                raise
        return result

    def _compute(self, term: Term) -> Value:
        op, r = term.op, self.r
        if op in OPERATIONS:
            operands = [self.value(arg) for arg in term.args]
            if op == "tan" and (exact := self._by_form(exact_tangent, *term.args)) is not None:
                return exact
            if len(operands) != 2 and op in ("add", "mul", "min", "max"):
                return reduce(partial(OPERATIONS[op], r), operands) if operands else _EMPTY[op]
            result = OPERATIONS[op](r, *operands)
            exact = self._by_form(exact_value, term) if op in COINCIDING and isinstance(result, Interval) else None
            return result if exact is None else r.bounded(exact)
        if op == "if":
            holds = self.holds(term.args[0])
            if holds is None:
                return hull(r, *[_perhaps(self.value, branch) for branch in term.args[1:]])
            return self.value(term.args[1 if holds else 2])
        if op == "at":
            return self._entry(*term.args)
        if op in ("sum", "prod"):
            return self._accumulate(term)
        if op == "deviation":
            return self._deviation(term)
        raise Undecided(f"{term.value or op} has no value to compute with")

    def _by_form(self, rule: Callable[..., Any], *terms: Term) -> Any:
        """What a rule of `coincidence` finds. It finds nothing where `env` holds a subterm but not its parts."""

        def value(term: Term) -> Value:
            self.spend()
            return _perhaps(self.value, term)

        try:
            return rule(*terms, value)
        except Undecided:
            return None

    def _entry(self, sequence: Term, *positions: Term) -> Value:
        r, root = self.r, self
        index, first, last = map(self.value, positions)
        require(is_whole(r, index), is_at_most(first, index), is_at_most(index, last))
        if sequence.op == "lambda":
            return self.bind(sequence.args[0], index).value(sequence.args[1])
        while root.outer is not None:
            root = root.outer
        entries = sequence.args if sequence.op == "list" else root.known.get(sequence, ())
        offset = sub(r, index, ceil(r, first))
        if isinstance(offset, Interval) or not 0 <= offset < len(entries):
            raise Undecided("an entry of a sequence is not known")
        entry = entries[int(offset)]
        return self.value(entry) if isinstance(entry, Term) else entry

    def _range(self, binder: Term) -> tuple[Value, Iterator[Evaluator] | None, Value]:
        """The number of indices; an evaluator for each, unless they are too many or not known; and their hull."""
        r, index = self.r, binder.args[0]
        first, last = ceil(r, self.value(binder.args[1])), floor(r, self.value(binder.args[2]))
        count = maximum(r, add(r, sub(r, last, first), _1), _0)
        if isinstance(count, Interval) or 2 * count * self.cost > self.steps[0]:
            return count, None, hull(r, first, last)
        return count, (self.bind(index, add(r, first, mpq(k))) for k in range(int(count))), first

    def _accumulate(self, term: Term) -> Value:
        r, index, body = self.r, term.args[0], term.args[-1]
        count, scopes, indices = self._range(term)
        if scopes is not None:
            combine = partial(add if term.op == "sum" else mul, r)
            return reduce(combine, (scope.value(body) for scope in scopes), _EMPTY[term.op])
        each = _perhaps(self.bind(index, indices).value, body)
        if term.op == "sum":  # the mean of the terms lies between their ends, but may be 0 or a fraction
            total = mul(r, count, each)
            if isinstance(each, Interval) and isinstance(total, Interval) and each.lo < 0 < each.hi:
                return Interval(total.lo, total.hi, total.whole)
            return total
        if is_nonnegative(each):
            return power(r, each, count)
        size = power(r, absolute(r, each), count)
        return hull(r, neg(r, size), size)

    def _deviation(self, term: Term) -> Value:
        r, (count, scopes, _) = self.r, self._range(term)
        draws, allowed = self.value(term.args[3]), self.value(term.args[4])
        require(is_positive(count), is_whole(r, draws), is_positive(draws))
        if scopes is None:
            raise Undecided("the range of a distribution is too long")
        entries = [scope.value(term.args[5]) for scope in scopes]
        mean = div(r, reduce(partial(add, r), entries), count)
        errors = [sub(r, entry, mean) for entry in entries]
        if not any(orders(absolute(r, error), allowed)[2] for error in errors):
            return _0
        if isinstance(draws, Interval) or draws * count > 20_000:
            return r.between(0, 1)
        m = int(draws)
        if comb(m + len(errors) - 1, m) * (4 + m // 256) * self.cost > self.steps[0] and m * len(errors) > 100:
            return r.between(0, 1)
        ways: dict[tuple[int, Value], int] = {(m, _0): 1}  # by the draws left to make and the sum of errors so far
        for position, error in enumerate(errors, 1):
            before, ways = ways, {}
            for (left, total), number in before.items():
                for taken in range(left if position == len(errors) else 0, left + 1):
                    self.spend(2)
                    state = left - taken, add(r, total, mul(r, error, mpq(taken)))
                    ways[state] = ways.get(state, 0) + number * comb(left, taken)
        limit, sure, possible = mul(r, allowed, draws), _0, _0
        for (_, total), number in ways.items():
            less, same, greater = orders(absolute(r, total), limit)
            sure, possible = sure + number * (not (less or same)), possible + number * greater
        outcomes = len(entries) ** m
        return sure / outcomes if sure == possible else r.between(sure / outcomes, possible / outcomes)

    def holds(self, formula: Term) -> bool | None:
        """Returns only if the formula is defined on the whole box; None if it may be either true or false there."""
        op, args = formula.op, formula.args
        self.spend()
        if op in RELATIONS:
            left, right = self.value(args[0]), self.value(args[1])
            less, same, greater = orders(left, right)
            if same and (less or greater) and (args[0] is args[1] or self._by_form(are_equal, *args)):
                less = greater = False
            if op in ("=", "!="):
                return surely(same, less or greater) if op == "=" else surely(less or greater, same)
            right_way, wrong_way = (less, greater) if op[0] == "<" else (greater, less)
            return surely(right_way or same, wrong_way) if "=" in op else surely(right_way, wrong_way or same)
        if op in ("and", "or"):
            result: bool | None = op == "and"
            for part in args:
                holds = self.holds(part) if result is not None else _perhaps(self.holds, part)
                if holds == (op == "or"):
                    return holds
                result = None if holds is None else result
            return result
        if op == "not":
            holds = self.holds(args[0])
            return None if holds is None else not holds
        if op == "whole":
            return is_whole(self.r, self.value(args[0]))
        if op == "all":
            _, scopes, indices = self._range(formula)
            if scopes is None:
                return _perhaps(self.bind(args[0], indices).holds, args[3]) or None
            results = {scope.holds(args[3]) for scope in scopes}
            return False if False in results else None if None in results else True
        raise Undecided(f"'{op}' cannot be evaluated")


def _perhaps(evaluate: Callable[[Term], Any], term: Term) -> Any:
    """Evaluates a part that some points of the box may never reach, so that it is never surely undefined."""
    try:
        return evaluate(term)
    except Undefined:
        raise Undecided("a part may be undefined") from None


def enclose(term: Term, env: Env, precision: int) -> Value:
    """`env` maps variables, or any subterms, to values, and sequences to tuples of them."""
    return Evaluator(env, precision).value(term)


def truth(formula: Term, env: Env, precision: int) -> bool:
    holds = Evaluator(env, precision).holds(formula)
    if holds is None:
        raise Undecided("the two sides overlap")
    return holds


def values(point: Mapping[Term, Term], precision: int) -> Env:
    """Raises `Undecided` unless each variable has a defined value of its sort."""
    closed, env = Evaluator({}, precision), {}
    for name, term in point.items():
        if term.op == "num" and (name.op == "real" or (name.op == "int" and term.value.denominator == 1)):
            env[name] = term.value
            continue
        is_sequence = name.op in SEQUENCES
        if term.free or is_sequence != (term.op == "list"):
            raise Undecided(f"{name} has no closed value")
        entries = tuple([_perhaps(closed.value, entry) for entry in (term.args if is_sequence else [term])])
        if name.op.startswith("int") and not all(is_whole(closed.r, entry) for entry in entries):
            raise Undecided(f"{name} is not known to be whole")
        env[name] = entries if is_sequence else entries[0]
    return env


def decide(
    formula: Term, point: Mapping[Term, Term], precisions: Sequence[int] = PRECISIONS, steps: int = STEPS
) -> Outcome:
    """The truth of a formula at a point, with rising precision. A point that is not a valid one decides nothing."""
    for precision in precisions:
        try:
            holds = Evaluator(values(point, precision), precision, steps).holds(formula)
            if holds is not None:
                return "true" if holds else "false"
        except Undefined:
            return "undefined"
        except (Exhausted, RecursionError):
            break
        except Undecided:
            pass
        if precision == precisions[0] and all(not x.free for x in point.values()):
            # Written out in full, the two sides of a link may be the same term.
            formula = substitute(formula, {name: x for name, x in point.items() if name.op not in SEQUENCES})
    return "undecided"
