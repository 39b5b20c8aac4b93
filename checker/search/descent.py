"""Local search for a failing point: slides down a link's margin, and tries the special places near a point."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import inf, isinf, log
from typing import Any, NamedTuple, TypeAlias

from gmpy2 import mpq

from checker.grid.judge import Link, Meter, Reading, judge
from checker.grid.numbers import TEN, Point, halfway, rational, rounded, simplest_between, written
from checker.grid.ranges import Choice, Range
from checker.grid.solve import outside_binders
from checker.grid.space import Space
from checker.kernel.evaluate import PRECISIONS, Undecided, Undefined, enclose, values
from checker.kernel.interval import bits, ends, rounding, signs
from checker.kernel.statement import Statement
from checker.kernel.terms import PI, Term, apply, equal, num, substitute, variable

_FLOAT = rounding(64)  # like floats, but with exponents wide enough for 10^700
FARTHEST = 12_000.0  # of a position: about 10^5000


class Sample(NamedTuple):
    """A point that meets the hypotheses, and how it was chosen."""

    space: Space
    choices: tuple[Choice, ...]
    scalars: Point
    ranges: list[Range]
    reading: Reading

    def number(self, k: int) -> mpq:
        return approximate(self.scalars[self.space.stages[k].variable])

    @property
    def movable(self) -> list[int]:
        return [k for k, stage in enumerate(self.space.stages) if stage.matters and not stage.forced]


# A strategy proposes choices, and is sent what came of them: None if they led to no point that meets the hypotheses.
Strategy: TypeAlias = Generator[tuple[Space, Sequence[Choice]], Sample | None, None]


def take_sample(statement: Statement, space: Space, choices: Sequence[Choice], meter: Meter) -> Sample | None:
    found = space.scalars(choices, meter)
    if found is None:
        return None
    # Sides that agree to 256 bits at a plain point are most likely equal, and more bits would be wasted.
    extreme = any(term.op != "num" or bits(term.value) > 60 for term in found[0].values())
    reading = judge(statement, space.assemble(found[0]), meter, PRECISIONS[: 4 if extreme else 2])
    return None if reading.status in ("outside", "uncertain") else Sample(space, tuple(choices), *found, reading)


def approximate(closed: Term) -> mpq:
    if closed.op == "num":
        return closed.value
    try:
        return rational(ends(enclose(closed, {}, 512))[0]) or mpq(0)
    except (Undecided, Undefined):
        return mpq(0)


def changed(choices: Sequence[Choice], k: int, choice: Choice) -> tuple[Choice, ...]:
    return (*choices[:k], choice, *choices[k + 1 :])


def slack(sample: Sample | None, position: int, relative: bool) -> tuple[int, Any]:
    """How far one link is from failing. Relative slack is not drawn to places where both sides merely vanish."""
    links: Sequence[Link] = sample.reading.links if sample is not None else ()
    if position >= len(links) or links[position].margin is None or links[position].holds is None:
        return 2, 0
    _, left, right, margin, *_ = links[position]
    gap, a, b = (_FLOAT.widen(x).hi for x in (margin, left, right))
    if relative and signs(left) == signs(right) and signs(left).count(True) == 1 and a and b:
        return 0, _FLOAT.up.div(gap, min(_FLOAT.up.abs(a), _FLOAT.up.abs(b))) if gap < inf else inf
    return 1, gap


def _ln(x: mpq) -> float:
    return log(int(x.numerator)) - log(int(x.denominator)) if x > 0 else -inf


def _exp(t: float) -> mpq:
    return mpq(0) if t == -inf else rounded(mpq(_FLOAT.up.exp(max(-FARTHEST, min(t, FARTHEST)))), 13)


def position(within: Range, x: mpq) -> float:
    """A coordinate that is logarithmic towards each end of a range, so that equal steps reach 1e-300 and 10^700."""
    pad = mpq(within.whole)
    if within.lo is None and within.hi is None:
        return _ln(1 + abs(x)) * (1 if x > 0 else -1)
    if within.lo == within.hi:
        return 0.0
    below = 0.0 if within.lo is None else _ln(x - within.lo + pad)
    return below - (0.0 if within.hi is None else _ln(within.hi - x + pad))


def choice_at(within: Range, t: float) -> Choice:
    if within.lo is not None and within.hi is not None:
        small = _exp(-abs(t))
        share = rounded(small / (1 + small), 13) if small else small
        if within.whole and within.hi > within.lo:
            share = (share * (within.hi - within.lo + 2) - 1) / (within.hi - within.lo)
        return Choice("share", share if t < 0 else 1 - share)
    if within.lo is not None:
        return Choice("above", _exp(t) - within.whole)
    if within.hi is not None:
        return Choice("below", _exp(-t) - within.whole)
    return Choice("value", (_exp(abs(t)) - 1) * (1 if t > 0 else -1))


def relative_choices(sample: Sample) -> tuple[Choice, ...]:
    """Choices under which each variable keeps its place in its range when earlier ones move."""
    choices = sample.choices
    for k in sample.movable:
        if choices[k].kind in ("simplest", "value") and sample.space.stages[k].dependent:
            choices = changed(choices, k, choice_at(sample.ranges[k], position(sample.ranges[k], sample.number(k))))
    return choices


def _step(sample: Sample, k: int, step: float) -> Choice | None:
    within, x = sample.ranges[k], sample.number(k)
    t = position(within, x)
    if x == (within.hi if step > 0 else within.lo):
        return None
    choice = choice_at(within, log(abs(step) / 4) * (1 if t < 0 else -1) if isinf(t) else t + step)
    if within.whole and within.pick(choice) == x:
        return Choice("value", x + (1 if step > 0 else -1))
    return choice


def descend(start: Sample, link: int, relative: bool, rounds: int) -> Generator[Any, Sample | None, Sample]:
    """Pattern search: a step for each variable, which grows on success and shrinks on failure; then all at once."""
    best, space = start, start.space
    choices, least = relative_choices(start), slack(start, link, relative)
    history: list[tuple[int, Any]] = []
    steps = dict.fromkeys(start.movable, 0.5)

    def attempt(proposal: tuple[Choice, ...]) -> Generator[Any, Sample | None, bool]:
        nonlocal best, choices, least
        trial = yield space, proposal
        if trial is None or not slack(trial, link, relative) < least:
            return False
        best, choices, least = trial, relative_choices(trial), slack(trial, link, relative)
        return True

    for _ in range(rounds):
        before = best
        history.append(least)
        if len(history) > 4 and least[0] == history[-5][0] and 0 < _FLOAT.up.mul(history[-5][1], 0.99) <= least[1]:
            break  # it is settling well above 0
        for k, step in list(steps.items()):
            for signed in (step, -step):
                choice = _step(best, k, signed)
                if choice is not None and (yield from attempt(changed(choices, k, choice))):
                    steps[k] = max(-FARTHEST, min(2.5 * signed, FARTHEST))
                    if abs(signed) > 1 and (best.ranges[k].hi if signed > 0 else best.ranges[k].lo) is not None:
                        yield from attempt(changed(choices, k, Choice("below" if signed > 0 else "above")))
                    break
            else:
                steps[k] = -step / 4
                size = abs(best.number(k)) + 1 if best.ranges[k].whole else 10**7
                if abs(step) * min(size, 10**7) < 0.5 and (best is before or len(steps) == 1):
                    del steps[k]
        if not steps:
            break
        while len(stride := _stride(before, best)) > 1:  # along a valley, no one variable can move far alone
            proposal = choices
            for k, t in stride.items():
                proposal = changed(proposal, k, choice_at(best.ranges[k], t))
            if not (yield from attempt(proposal)):
                break
    return best


def _stride(before: Sample, after: Sample) -> dict[int, float]:
    ends = {k: [position(sample.ranges[k], sample.number(k)) for sample in (before, after)] for k in after.movable}
    return {k: 2 * b - a for k, (a, b) in ends.items() if abs(a - b) > 1e-9 and abs(a) + abs(b) < FARTHEST}


def snap(sample: Sample) -> Strategy:
    """A strict inequality may fail only at its minimum, which is then usually a simple number."""
    for tolerance in (mpq(1, 20), TEN**-3, TEN**-5):
        choices = sample.choices
        for k in sample.movable:
            x = sample.number(k)
            radius = tolerance * max(abs(x), tolerance)
            choices = changed(choices, k, Choice("value", simplest_between(x - radius, x + radius)))
        yield sample.space, choices
    for k in sample.movable:
        x = num(sample.number(k))
        for image, undo in _CONSTANTS if not sample.ranges[k].whole and x.value.denominator > 1000 else ():
            y = approximate(image(x))
            guess = simplest_between(y - abs(y) / 10**5, y + abs(y) / 10**5)
            if guess and guess.denominator <= 24 and abs(guess) <= 1000:
                yield sample.space, changed(choices, k, Choice("exactly", term=undo(num(guess))))


_CONSTANTS: list[tuple[Any, Any]] = [
    (lambda x: x * x, lambda y: apply("sqrt", y)),
    (lambda x: apply("ln", x), lambda y: apply("exp", y)),
    (lambda x: apply("exp", x), lambda y: apply("ln", y)),
    (lambda x: x / PI, lambda y: y * PI),
]
_LEVEL = variable("level of a jump")


def special_places(sample: Sample, meter: Meter) -> Strategy:
    """Moves one variable at a time onto and around each pole, kink, jump and irrational end."""
    space, plan = sample.space, sample.space.plan
    equations: list[tuple[Term, Point]] = [(equation, {}) for equation in plan.turning_points]
    for term in outside_binders(plan.conclusion, *plan.hypotheses):
        if term.op in ("floor", "ceil"):
            level = approximate(substitute(term.args[0], sample.scalars)) // 1
            equations += [(equal(term.args[0], _LEVEL), {_LEVEL: num(level + k)}) for k in (0, 1)]
    relative = relative_choices(sample)
    for k in sample.movable:
        stage = space.stages[k]
        for bound in stage.bounds if not stage.whole else ():
            yield space, changed(relative, k, Choice("exactly", term=bound.term))
        for equation, level in equations:
            if stage.variable not in equation.free:
                continue
            meter.spend(20)
            roots = [bound.term for bound in plan.solver.bounds(equation, stage.variable)]
            known = {**sample.scalars, **level}
            places = [substitute(root, known) for root in roots]
            if not roots:
                places += _roots(substitute(equation, level), sample, k, meter)
            choices = relative
            for other in sample.movable:  # the root holds only while the other variables in it stay where they are
                if other > k and space.stages[other].variable in equation.free:
                    choices = changed(choices, other, Choice("value", sample.number(other)))
            for place in places:
                yield space, changed(choices, k, Choice("landmark" if stage.whole else "exactly", term=place))
                for offset in [mpq(1)] if stage.whole else [TEN**-3, TEN**-14]:
                    for signed in (offset, -offset):
                        yield space, changed(choices, k, Choice("landmark", signed, place))


def _roots(equation: Term, sample: Sample, k: int, meter: Meter) -> Iterator[Term]:
    """Roots of an equation that cannot be solved for the variable: where its sides cross, and where they touch."""
    within, name = sample.ranges[k], sample.space.stages[k].variable
    gap = equation.args[0] - equation.args[1]

    @cache
    def height(x: mpq) -> mpq:
        with meter.evaluator({**values(sample.scalars, 128), name: x}, 128) as at:
            return rational(ends(at.value(gap))[0]) or mpq(0)

    probes = []
    for x in sorted({within.pick(choice_at(within, t)) for t in (-30, -8, -4, -2, -1, -0.4, 0, 0.4, 1, 2, 4, 8, 30)}):
        with suppress(Undecided, Undefined):
            probes += [x] if height(x) else []
    for n, b in enumerate(probes[1:], 1):
        a, c = probes[n - 1], probes[min(n + 1, len(probes) - 1)]
        with suppress(Undecided, Undefined):
            if height(a) * height(b) < 0:
                for _ in range(36):
                    if (x := halfway(a, b, within.whole)) not in (a, b):
                        a, b = (x, b) if height(x) * height(a) > 0 else (a, x)
                yield written(b if within.whole else simplest_between(a, b))
            elif height(a) / height(b) > 1 < height(c) / height(b):
                for _ in range(30):
                    x = halfway(a, b, within.whole) if b - a > c - b else halfway(b, c, within.whole)
                    if abs(height(x)) < abs(height(b)):
                        a, b, c = (a, x, b) if x < b else (b, x, c)
                    elif x != b:
                        a, c = (x, c) if x < b else (a, x)
                yield written(b if within.whole else simplest_between(a, c))
