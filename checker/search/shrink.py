"""Makes a counterexample as simple as it will go: short sequences, small integers, few digits."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from gmpy2 import mpq

from checker.grid import menu
from checker.grid.judge import Meter, judge, refutes
from checker.grid.numbers import TEN, Point, complexity, halfway, magnitude, rounded, simplest_between, written
from checker.grid.ranges import Choice
from checker.grid.sequences import layout, size_variables
from checker.grid.space import SIMPLEST, Space, Spaces
from checker.kernel.evaluate import PRECISIONS, Undecided, Undefined
from checker.kernel.statement import Statement
from checker.kernel.terms import SEQUENCES, Term
from checker.search.descent import Sample, approximate, changed, relative_choices, take_sample

STEPS = 15_000  # for each of the ways of simplifying
_PLAIN = [mpq(x) for x in "0 1 -1 2 -2 1/2 -1/2 3 -3 4 1/3 2/3 1/4 3/4 3/2 5 6 7 8 9 10 1/10 9/10 100".split()]  # noqa: SIM905


def simplify_point(statement: Statement, point: Point) -> Point:
    """A counterexample that is no more complex than the given one, which comes back if nothing simpler is found."""
    best = point
    for way in (_plain_points, _shortened, _in_order, _one_by_one):
        found = way(statement, best, Meter(STEPS))
        if found is not best and complexity(found) <= complexity(best) and refutes(statement, found):
            best = found
    return best


def _size(term: Term) -> tuple[tuple[int, int], mpq]:
    return complexity({term: term}), abs(approximate(term))


def _simpler(current: Term, whole: bool) -> list[mpq]:
    """Numbers that are simpler than the given one, simplest first."""
    x = approximate(current)
    found = list(_PLAIN)
    if x:
        sign, size = 1 if x > 0 else -1, magnitude(x)
        found += [sign * TEN**k for k in (size // 2, *range(size - 1, size + 3))]
        found += [sign * TEN ** (k * 10 ** (len(str(abs(size))) - 1)) for k in range(-10, 11) if abs(size) > 9]
        for digits in (0, 1, 2, 3, 4, 6, 8, 11):
            radius = abs(x) / 2 / 10**digits
            found += [rounded(x, digits), simplest_between(x - radius, x), simplest_between(x, x + radius)]
        for anchor in (mpq(x // 1), mpq(x // 1 + 1)):  # 1 - 1/10^9 is simpler than its neighbours
            gap = magnitude(x - anchor) if x != anchor else 0
            found += [anchor + (1 if x > anchor else -1) * TEN**k for k in range(gap - 1, min(gap + 3, 0))]
    limit = _size(current)
    sized = [(_size(written(y)), y) for y in dict.fromkeys(found) if not whole or y.denominator == 1]
    return [y for size, y in sorted(sized) if size < limit]


def _plain_points(statement: Statement, point: Point, meter: Meter) -> Point:
    """The first points of the grid, which may lie in quite another place or have shorter sequences."""
    for space in Spaces(statement):
        if _entries(space) + len(point) - len(_lists(point)) > complexity(point)[0]:
            break
        shorter = _entries(space) < sum(len(term.args) for term in _lists(point))
        for choices in islice(menu.choices(space.stages, tame=True), 150 if shorter else 40):
            if meter.spent > STEPS:
                return point
            sample = take_sample(statement, space, choices, meter)
            if sample is not None and sample.reading.fails and complexity(sample.reading.point) < complexity(point):
                point = sample.reading.point
    return point


def _shortened(statement: Statement, point: Point, meter: Meter) -> Point:
    """Takes entries out of the sequences, one position at a time, for as long as the statement still fails."""
    for size in size_variables(statement):
        position = max([len(term.args) for term in _lists(point)], default=0)
        while position > 0 and meter.spent <= STEPS:
            position -= 1
            trial = {**point, size: written(approximate(point[size]) - 1)}
            with suppress(Undecided, Undefined):
                for name, term in layout(statement, [x for x in point if x.op in SEQUENCES], trial).items():
                    entries = point[name].args
                    if len(term.args) < len(entries):
                        cut = min(position, len(entries) - 1)
                        trial[name] = Term("list", (entries[:cut] + entries[cut + 1 :])[: len(term.args)])
                if judge(statement, trial, meter, PRECISIONS[:2]).fails:
                    point = trial
    return point


def _lists(point: Point) -> list[Term]:
    return [term for term in point.values() if term.op == "list"]


def _entries(space: Space) -> int:
    return sum(len(term.args) for term in _lists(space.shape))


def _located(statement: Statement, point: Point, meter: Meter) -> Sample | None:
    """The point as a sample of one of the statement's spaces."""
    for space in Spaces(statement):
        scalars = dict(point)
        with suppress(ValueError):
            if any(term.op != "list" and point[name] is not term for name, term in space.shape.items()):
                continue
            for name, term in space.shape.items():
                scalars.update(zip(term.args, point[name].args, strict=True) if term.op == "list" else ())
            choices = [Choice("value", approximate(scalars[stage.variable])) for stage in space.stages]
            sample = take_sample(statement, space, choices, meter)
            if sample is not None and sample.reading.fails:
                return sample
    return None


def _in_order(statement: Statement, point: Point, meter: Meter) -> Point:
    """Simplifies each variable while those that hang on it keep their place in their ranges."""
    sample = _located(statement, point, meter)
    if sample is None:
        return point
    for k, stage in enumerate(sample.space.stages):
        followers = relative_choices(sample)
        options = [Choice("value", x) for x in _simpler(sample.scalars[stage.variable], stage.whole)]
        for choice in [] if stage.forced else [SIMPLEST, *[c for c in options if c.amount in sample.ranges[k]]]:
            if meter.spent > STEPS:
                break
            trial = take_sample(statement, sample.space, changed(followers, k, choice), meter)
            if trial is not None and trial.reading.fails:
                sample = trial
                break
    return sample.reading.point


def _one_by_one(statement: Statement, point: Point, meter: Meter) -> Point:
    def fails(trial: Point) -> bool:
        return meter.spent <= STEPS and judge(statement, trial, meter, PRECISIONS[:4]).fails

    sizes = size_variables(statement)
    for _ in range(3):
        before = point
        for name, index in _places(point):
            if name in sizes:
                continue  # a sequence would no longer have its length
            if meter.spent > STEPS:
                return point
            whole = name.op.startswith("int")
            trials = (_with(point, name, index, x) for x in _simpler(_get(point, name, index), whole))
            point = next(filter(fails, trials), point)
            meter.spend(100)
            good, bad = approximate(_get(point, name, index)), mpq(0)
            while whole and abs(good) < 10**9 and (x := halfway(good, bad, True)) not in (good, bad):
                if fails(trial := _with(point, name, index, x)):  # the least integer at which it fails
                    point, good = trial, x
                else:
                    bad = x
        if point == before:
            break
    return point


def _places(point: Point) -> Iterator[tuple[Term, int | None]]:
    for name, term in point.items():
        yield from [(name, k) for k in range(len(term.args))] if term.op == "list" else [(name, None)]


def _get(point: Point, name: Term, index: int | None) -> Term:
    return point[name] if index is None else point[name].args[index]


def _with(point: Point, name: Term, index: int | None, x: mpq) -> Point:
    if index is None:
        return {**point, name: written(x)}
    entries = point[name].args
    return {**point, name: Term("list", (*entries[:index], written(x), *entries[index + 1 :]))}
