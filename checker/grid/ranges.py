"""The range left to one variable once those before it have values, and the ways to choose a number in it."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from operator import itemgetter
from typing import Literal, NamedTuple

from gmpy2 import mpq

from checker.grid.numbers import TEN, halfway, magnitude, rational, rounded, simplest_between
from checker.grid.plan import Stage
from checker.grid.solve import MIRROR
from checker.kernel.evaluate import Evaluator, Undecided, Undefined
from checker.kernel.interval import Interval, bits, ends, signs
from checker.kernel.terms import Term

_0, _1 = mpq(0), mpq(1)
_EDGE = itemgetter(0, 1)
NEAR = mpq(1, 1000)  # how close an open end is approached when nothing closer is asked for


class Choice(NamedTuple):
    """| kind           | the value                                                                  |
    | -------------- | -------------------------------------------------------------------------- |
    | simplest       | the simplest number in the range                                           |
    | value          | `amount`, or the nearest end if that is outside                            |
    | above, below   | `amount` inside the lower or upper end; in a short real range, that share  |
    | share          | that share of the way from the lower end to the upper                      |
    | landmark       | `amount` (relative, for a real) away from `term`                           |
    | exactly        | `term` itself, even if it is irrational                                    |
    """

    kind: Literal["simplest", "value", "above", "below", "share", "landmark", "exactly"]
    amount: mpq = _0
    term: Term | None = None


class TooCoarse(Exception):
    """The ends of a range cannot be told apart at this precision."""


class Range(NamedTuple):
    """Rational ends on or inside the true ones; None is no end."""

    whole: bool
    lo: mpq | None = None
    hi: mpq | None = None
    lo_open: bool = False
    hi_open: bool = False

    @property
    def unit(self) -> mpq:
        return _1 if self.whole or self.lo is None or self.hi is None else min(_1, self.hi - self.lo)

    def __contains__(self, x: mpq) -> bool:
        above = self.lo is None or x > self.lo or (x == self.lo and not self.lo_open)
        return above and (self.hi is None or x < self.hi or (x == self.hi and not self.hi_open))

    def clamp(self, x: mpq) -> mpq:
        x = mpq((x + mpq(1, 2)) // 1) if self.whole else x
        if self.lo is not None and x <= self.lo:
            return self.lo + self.lo_open * NEAR * self.unit
        if self.hi is not None and x >= self.hi:
            return self.hi - self.hi_open * NEAR * self.unit
        return x

    def pick(self, choice: Choice) -> mpq:
        kind, amount, lo, hi = choice.kind, choice.amount, self.lo, self.hi
        if kind == "share" and lo is not None and hi is not None:
            x = lo + amount * (hi - lo)
        elif kind == "above":
            x = (_0 if lo is None else lo) + amount * self.unit
        elif kind == "below":
            x = (_0 if hi is None else hi) - amount * self.unit
        elif kind == "simplest":
            return self._simplest()
        else:
            x = amount
        return self.clamp(x)

    def _simplest(self) -> mpq:
        for x in (_0, _1, -_1):
            if x in self:
                return x
        lo, hi = self.clamp(_0 if self.lo is None else self.lo), self.clamp(_0 if self.hi is None else self.hi)
        return simplest_between(hi - 1 if self.lo is None else lo, lo + 1 if self.hi is None else hi)


def solved_range(stage: Stage, at: Evaluator) -> Range | None:
    """The range that the bounds leave, or None if it is empty or out of reach."""
    lows, highs = [], []  # each end as (its inner edge, whether it is open, its outer edge), the lower ones negated
    for op, term, flip in stage.bounds:
        if op in ("?", "!="):
            continue
        try:
            if flip is not None and signs(at.value(flip))[0]:
                op = MIRROR[op]
            least, most = ends(at.value(term))
        except (Undefined, Undecided):
            continue
        if op[0] != "<":
            lows.append((most, op == ">", least))
        if op[0] != ">":
            highs.append((least, op != "<", most))
    lo = hi = None
    lo_open = hi_open = False
    if lows:
        inner, lo_open, outer = max(lows, key=_EDGE)
        lo, lo_exact = rational(inner), inner == outer
        if lo is None and inner >= 0:
            return None
    if highs:
        inner, closed, outer = min(highs, key=_EDGE)
        hi, hi_open, hi_exact = rational(inner), not closed, inner == outer
        if hi is None and inner <= 0:
            return None
    if lo is not None and hi is not None and (lo > hi or lo == hi and (lo_open or hi_open)):
        if max(end[2] for end in lows) < min(end[2] for end in highs):
            raise TooCoarse
        return None
    if stage.whole:
        lo = None if lo is None else mpq(lo // 1 + 1 if lo_open else -(-lo // 1))
        hi = None if hi is None else mpq(-(-hi // 1) - 1 if hi_open else hi // 1)
        return None if lo is not None and hi is not None and lo > hi else Range(True, lo, hi)
    # An irrational end gives way to a decimal just inside, where interval arithmetic can confirm the hypothesis.
    width = None if lo is None or hi is None else hi - lo
    if lo is not None and (not lo_exact or bits(lo) > 4000) and width != 0:
        lo, lo_open = _just_above(lo, width), False
    if hi is not None and (not hi_exact or bits(hi) > 4000) and width != 0:
        hi, hi_open = -_just_above(-hi, width), False
    return Range(False, lo, hi, lo_open, hi_open)


def _just_above(x: mpq, width: mpq | None) -> mpq:
    unit = TEN ** (min(magnitude(size) for size in (x or width or _1, width or x or _1)) - 12)
    return (x // unit + 2) * unit


_PROBES = [mpq(k) for k in ("1/1000000000", "1/1000", "1/10", "1/2", 1, 2, 4, 10, 100, 10**4, 10**9, 10**30, 10**300)]


def probed_range(within: Range, state: Callable[[mpq], int | None]) -> Range | None:
    """A stretch on which the hypotheses that could not be solved hold; `state` names the first to fail, if any."""
    sides: list[Literal["above", "below"]] = ["above", "below"]
    if (within.lo is None) != (within.hi is None):
        sides.remove("above" if within.lo is None else "below")
    choices = [Choice(side, amount) for side in sides for amount in [_0, *_PROBES]]
    probes = sorted({within.pick(choice) for choice in [*choices, Choice("share", mpq(1, 2))]})
    states = {x: state(x) for x in probes}
    for a, b in pairwise(probes):
        if None in states.values():
            break
        for turn in range(60 if states[a] != states[b] else 0):  # a band may lie between two different failures
            x = simplest_between(a, b) if turn % 4 == 3 and not within.whole else halfway(a, b, within.whole)
            if x in (a, b) and turn % 4 != 3:
                break
            states[x] = state(x)
            if states[x] is None:
                break
            a, b = (x, b) if states[x] == states[a] else (a, x)
    probes = sorted(states)
    good = [k for k, x in enumerate(probes) if states[x] is None]
    if not good:
        return None
    first = last = min(good, key=lambda k: abs(probes[k] - 1))
    while first - 1 in good:
        first -= 1
    while last + 1 in good:
        last += 1
    if first > 0:
        within = within._replace(lo=_edge(probes[first], probes[first - 1], within.whole, state), lo_open=False)
    if last + 1 < len(probes):
        within = within._replace(hi=_edge(probes[last], probes[last + 1], within.whole, state), hi_open=False)
    return within


def _edge(good: mpq, bad: mpq, whole: bool, state: Callable[[mpq], int | None]) -> mpq:
    for _ in range(28):
        x = halfway(good, bad, whole)
        if x in (good, bad):
            break
        good, bad = (x, bad) if state(x) is None else (good, x)
    return good


def near_landmark(choice: Choice, whole: bool, at: Evaluator) -> mpq | None:
    assert choice.term is not None
    try:
        value = at.value(choice.term)
    except (Undefined, Undecided):
        return None
    x = rational(ends(value)[0])
    if x is None:
        return None
    x = rounded(x, 16) if isinstance(value, Interval) and not whole else x
    return x + choice.amount * (1 if whole else abs(x) or 1)
