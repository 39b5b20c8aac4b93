"""A few dozen points of a context, in floating point. They say which subgoals are worth trying, and never more."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, reduce
from typing import Any

import gmpy2
from gmpy2 import fsum, is_finite, is_integer, is_nan, mpfr

from checker.kernel.normal import Meter
from checker.kernel.terms import RELATIONS, SEQUENCES, Term

PRECISION = 384
NOISE = mpfr(2) ** -190  # a sum this small beside its terms is taken for 0
ABSORBED = mpfr(2) ** -140  # unless a term this small was lost in it
NAN, NIL = mpfr("nan"), mpfr(0)
LONGEST_SUM = 48
WINDOW = 9  # a sequence has entries at the indices from 0 to below this

Column = list[Any]  # a value for each point; NaN where it is undefined or out of reach; a dict for a sequence
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def floating() -> Any:
    """The gmpy2 context in which all of this runs."""
    return gmpy2.context(precision=PRECISION)


def has_sequence(term: Term) -> bool:
    return any(name.op in SEQUENCES for name in term.free)


class Samples:
    """`source` and `rows` say which points of an older set these extend, so that its columns are reused."""

    def __init__(
        self,
        meter: Meter,
        size: int,
        columns: dict[Term, Column],
        source: Samples | None = None,
        rows: Sequence[int] = (),
    ) -> None:
        self.meter, self.size, self.columns, self.source, self.rows = meter, size, columns, source, rows
        self.own = frozenset(columns)
        # Under a limit, the points lie on paths: for each its path, and how far out on it.
        self.places: list[tuple[int, int]] = [source.places[i] for i in rows] if source and source.places else []

    def select(self, rows: Sequence[int], columns: dict[Term, Column] | None = None) -> Samples:
        return Samples(self.meter, len(rows), columns or {}, self, rows)

    def where(self, formula: Term) -> Samples:
        rows = [i for i, truth in enumerate(self.truths(formula)) if truth]
        return self if len(rows) == self.size else self.select(rows)

    def near(self) -> Samples:
        """Without the far points of a path, at which one term of a sum is lost beside the others."""
        return self.select([i for i, (_, out) in enumerate(self.places) if out < 2]) if self.places else self

    def with_column(self, name: Term, column: Column) -> Samples:
        return self.select(range(self.size), {name: column})

    def of(self, term: Term) -> Column:
        column = self.columns.get(term)
        if column is None:
            if term.op == "num":
                column = [mpfr(term.value)] * self.size
            elif self.source and self.own.isdisjoint(term.free):
                older = self.source.of(term)
                column = [older[i] for i in self.rows]
            else:
                self.meter.spend(1 + self.size * len(term.args) // 24)
                column = self._computed(term)
            self.columns[term] = column
        return column

    def _computed(self, term: Term) -> Column:
        op, args = term.op, term.args
        if op == "at":
            places = zip(self.of(args[0]), self.of(args[1]), strict=True)
            return [entries.get(index, NAN) if isinstance(entries, dict) else NAN for entries, index in places]
        if op in ("deviation", "series"):
            return [NAN] * self.size
        if op in ("sum", "prod"):
            return self._accumulated(term)
        if op == "if":
            choices = zip(self.truths(args[0]), self.of(args[1]), self.of(args[2]), strict=True)
            return [NAN if truth is None else a if truth else b for truth, a, b in choices]
        if not args:
            return [gmpy2.const_pi() if op == "pi" else NAN] * self.size
        columns = [self.of(arg) for arg in args]
        if op == "add":
            return list(map(_total, zip(*columns, strict=True)))
        if op == "mul":
            return reduce(lambda left, right: list(map(operator.mul, left, right)), columns)
        if op == "pow" and args[1].op == "num" and args[1].value.denominator == 1 and 0 <= args[1].value < 100:
            exponent = int(args[1].value)
            return [x**exponent for x in columns[0]]
        return list(map(_OPERATIONS[op], *columns))

    def spread(self, binder: Term, some: int = 0) -> tuple[Samples, list[slice | None]]:
        """A point for each index of the binder at each point, and where each point's indices lie.

        Of a range too long for that, only `some` indices at its start are taken.
        """
        rows: list[int] = []
        indices: Column = []
        spans: list[slice | None] = []
        lasts = [mpfr("inf")] * self.size if binder.op in ("onward", "series") else self.of(binder.args[2])
        for row, (a, b) in enumerate(zip(self.of(binder.args[1]), lasts, strict=True)):
            first, last, start = _ceil(a), _floor(b), len(rows)
            short = last - first < (some or LONGEST_SUM)
            for step in range(int(max(last - first + 1, 0)) if short else some if last > first else 0):
                rows.append(row)
                indices.append(first + step)
            spans.append(slice(start, len(rows)) if short or len(rows) > start else None)
        return self.select(rows, {binder.args[0]: indices}), spans

    def _accumulated(self, term: Term) -> Column:
        inner, spans = self.spread(term)
        entries = inner.of(term.args[3])
        gather = _total if term.op == "sum" else lambda row: reduce(operator.mul, row)
        return [NAN if span is None else gather([mpfr(term.op == "prod"), *entries[span]]) for span in spans]

    def truths(self, formula: Term) -> list[bool | None]:
        op, args = formula.op, formula.args
        if op in RELATIONS:
            compare = _COMPARE[op]
            return [None if is_nan(x) else compare(x, 0) for x in self.of(args[0] - args[1])]
        if op == "whole":
            return [None if is_nan(x) else _floor(x) == _ceil(x) for x in self.of(args[0])]
        if op in ("all", "onward"):
            inner, spans = self.spread(formula, some=WINDOW)
            each = inner.truths(args[-1])
            return [None if span is None else False not in each[span] for span in spans]
        if op == "not":
            return [None if truth is None else not truth for truth in self.truths(args[0])]
        if op in ("and", "or") and args:
            decisive, rows = op == "or", zip(*map(self.truths, args), strict=True)
            return [decisive if decisive in row else None if None in row else not decisive for row in rows]
        return [{"and": True, "or": False}.get(op)] * self.size

    def telling(self, column: list[Any]) -> list[Any]:
        """The entries that count: the known ones, and on a path only the farthest."""
        if not self.places:
            return [x for x in column if x is not None and x == x]
        return list({path: x for path, i in self._outward if (x := column[i]) is not None and x == x}.values())

    @cached_property
    def _outward(self) -> list[tuple[int, int]]:
        """Each point's path and row, from the nearest point of a path to its farthest."""
        return [(path, i) for (path, _), i in sorted((place, i) for i, place in enumerate(self.places))]

    def signs(self, term: Term) -> set[int]:
        return set(map(gmpy2.sign, self.telling(self.of(term))))

    def sign(self, term: Term) -> int:
        """1 or -1 if the term has that sign wherever it is not 0, and otherwise 0."""
        return sum(self.signs(term))

    def denies(self, formula: Term) -> bool:
        return False in self.telling(self.truths(formula))

    def affirms(self, formula: Term) -> bool:
        return set(self.telling(self.truths(formula))) == {True}


def _total(row: Sequence[Any]) -> Any:
    total, greatest = row[0] + row[1] if len(row) == 2 else fsum(row), max(row)
    if abs(total) > greatest * NOISE:
        return total
    if not is_finite(total) or any(0 < abs(x) < greatest * ABSORBED for x in row):
        return NAN
    return NIL


def _snapped(x: Any) -> Any:
    nearest = gmpy2.rint(x)
    return nearest if abs(x - nearest) <= abs(x) * NOISE else x


def _floor(x: Any) -> Any:
    return gmpy2.rint_floor(_snapped(x))


def _ceil(x: Any) -> Any:
    return gmpy2.rint_ceil(_snapped(x))


def _in_reach(x: Any) -> Any:
    """An overflow or an underflow says nothing."""
    return x if gmpy2.is_regular(x) else NAN


def _ln(x: Any) -> Any:
    return NAN if not x > 0 else NIL if abs(x - 1) < NOISE else gmpy2.log(x)


def _power(x: Any, y: Any) -> Any:
    if not x or is_nan(x):
        return x**y if y >= 0 else NAN
    return _in_reach(x ** (_snapped(y) if x < 0 else y))


def _wave(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def wave(x: Any) -> Any:
        y = function(x) if abs(x) < 1e30 else NAN
        return NIL if abs(y) < NOISE * abs(x) else y

    return wave


def _factorial(x: Any) -> Any:
    if not 0 <= x < 1e7:
        return NAN
    return mpfr(gmpy2.fac(int(x))) if x < 2000 and is_integer(x) else gmpy2.exp(_ln_factorial(x))


@lru_cache(maxsize=1 << 10)
def _ln_factorial(x: Any) -> Any:
    return gmpy2.lngamma(x + 1)


def _binomial(n: Any, k: Any) -> Any:
    if not (n >= 0 and k >= 0):
        return NAN
    if k > n or n < 500:
        return mpfr(gmpy2.comb(int(n), int(k))) if k <= n else NIL
    return _in_reach(gmpy2.exp(_ln_factorial(n) - _ln_factorial(k) - _ln_factorial(n - k))) if n < 1e40 else NAN


def _on_integers(function: Callable[[int, int], Any]) -> Callable[[Any, Any], Any]:
    def lifted(x: Any, y: Any) -> Any:
        x, y = _snapped(x), _snapped(y)
        usable = is_integer(x) and is_integer(y) and y and max(abs(x), abs(y)) < 1e50
        return mpfr(function(int(x), int(y))) if usable else NAN

    return lifted


def _extreme(pick: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *row: NAN if any(map(is_nan, row)) else pick(row)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "div": lambda x, y: x / y if y else NAN,
    "pow": _power,
    "exp": lambda x: _in_reach(gmpy2.exp(x)),
    "ln": _ln,
    "log": lambda x, base: _ln(x) / _ln(base) if base != 1 else NAN,
    "abs": abs,
    "floor": _floor,
    "ceil": _ceil,
    "min": _extreme(min),
    "max": _extreme(max),
    "factorial": _factorial,
    "binomial": _binomial,
    "mod": _on_integers(operator.mod),
    "gcd": _on_integers(gmpy2.gcd),
    **{name: _wave(getattr(gmpy2, name)) for name in ("sin", "cos", "tan")},
    **{name: getattr(gmpy2, name) for name in ("sqrt", "atan", "sinh", "cosh", "tanh")},
}
