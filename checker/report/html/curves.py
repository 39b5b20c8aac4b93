"""Both sides of one link of a claim, along one variable. It is a picture: no verdict rests on it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gmpy2 import is_finite, log10, mpfr, mpq

from checker.grid import Point
from checker.grid.judge import conjuncts
from checker.grid.numbers import simplest_between
from checker.kernel.evaluate import Evaluator, Undecided, Undefined, values
from checker.kernel.interval import ends
from checker.kernel.terms import RELATIONS, SEQUENCES, Term, num, ordered, substitute
from checker.run.result import Result

SAMPLES = 80
PRECISION, STEPS = 128, 20_000  # for each sample
MOST_DIGITS = 5_000  # of a coordinate
_NO_VALUE = (Undecided, Undefined, RecursionError)


class Sample(NamedTuple):
    x: mpq
    left: mpfr | None
    right: mpfr | None
    fails: bool
    is_allowed: bool = True  # the hypotheses hold


class Mark(NamedTuple):
    kind: Literal["counterexample", "tightest", "crossing", "threshold"]
    sample: Sample


class Curves(NamedTuple):
    link: Term
    variable: Term
    others: Point  # where the link's other variables are held
    is_log: bool
    samples: list[Sample]
    marks: list[Mark]


@dataclass(frozen=True)
class _Line:
    """A link as a function of one variable. `others` may hold that variable."""

    link: Term
    variable: Term
    others: Point
    hypotheses: tuple[Term, ...]

    def at(self, x: mpq) -> Sample:
        x = mpq(round(x)) if self.variable.op == "int" else x
        here = {self.variable: num(x)}
        point = {name: substitute(value, here) if value.free else value for name, value in self.others.items()}
        try:
            evaluator = Evaluator(values(point | here, PRECISION), PRECISION, STEPS)
            if any(evaluator.holds(hypothesis) is False for hypothesis in self.hypotheses):
                return Sample(x, None, None, False, False)
        except _NO_VALUE:
            return Sample(x, None, None, False, False)
        left, right = [_value(evaluator, side) for side in self.link.args]
        try:
            return Sample(x, left, right, evaluator.holds(self.link) is False)
        except _NO_VALUE as error:
            return Sample(x, left, right, isinstance(error, Undefined))

    def curves(self, low: mpq, high: mpq, is_log: bool, marks: list[Mark]) -> Curves:
        places = {*_spread(low, high, is_log), *[mark.sample.x for mark in marks if low <= mark.sample.x <= high]}
        samples = {sample.x: sample for sample in map(self.at, sorted(places))}
        others = {name: value for name, value in self.others.items() if name in self.link.free}
        return Curves(self.link, self.variable, others, is_log, [*samples.values()], marks)


def curves(result: Result) -> Curves | None:
    found = _near_limit(result) if result.claim.statement.limit else _near_point(result)
    drawn = [sample for sample in found.samples if None not in (sample.left, sample.right)] if found else []
    return found if drawn[1:] else None


def _near_point(result: Result) -> Curves | None:
    """Through the counterexample, or else the grid's tightest point."""
    margin = result.grid.margin if result.grid else None
    anchor = result.failure if result.verdict == "refuted" else margin
    if anchor is None or anchor.link.op not in RELATIONS:
        return None
    hypotheses = tuple(part for whole in result.claim.statement.hypotheses for part in conjuncts(whole))
    for line in _lines(anchor.link, anchor.point, hypotheses):
        if (centre := _number(anchor.point[line.variable])) is not None:
            low, high = _reach(line, centre, -1), _reach(line, centre, 1)
            if high - low > abs(centre) / 10**9:
                mark = Mark("counterexample" if result.verdict == "refuted" else "tightest", line.at(centre))
                return line.curves(low, high, low >= 1 and high > 1000 * low, [mark])
    return None


def _lines(link: Term, point: Point, hypotheses: tuple[Term, ...]) -> Iterator[_Line]:
    """One for each variable, those of both sides first. A variable that an equation defines moves along."""
    defined: Point = {}
    for hypothesis in hypotheses:
        if hypothesis.op == "=" and hypothesis.args[0] in point.keys() - defined.keys():
            name, value = hypothesis.args[0], substitute(hypothesis.args[1], defined)
            if name not in value.free:
                defined = {old: substitute(term, {name: value}) for old, term in defined.items()} | {name: value}
    left, right = [substitute(side, defined).free for side in link.args]
    for x in sorted(ordered(left | right), key=lambda x: (x not in left & right, x.op == "int")):
        if x.op not in SEQUENCES:
            held = {name: value for name, value in point.items() if name is not x and name not in defined}
            numbers = {name: value for name, value in held.items() if name.op not in SEQUENCES}
            yield _Line(link, x, held | {name: substitute(t, numbers) for name, t in defined.items()}, hypotheses)


def _reach(line: _Line, centre: mpq, direction: int) -> mpq:
    """How far to draw: to where the hypotheses end, if that is near."""
    size = max(abs(centre), mpq(4 if line.variable.op == "int" else 1))
    if line.at(far := centre + 10 * direction * size).is_allowed:
        return centre + 2 * direction * size
    edge = _bisected(lambda x: line.at(x).is_allowed, centre, far, line.variable.op == "int")
    # An end that is left out may be a pole, which would flatten the rest of the picture.
    slack = abs(edge - centre) / 10**9
    plain = simplest_between(edge - slack, edge + slack)
    return plain if line.at(plain).is_allowed else edge - (edge - centre) / SAMPLES


def _near_limit(result: Result) -> Curves | None:
    """Around the last place where the claim fails, at the values that the certificate gives the other variables."""
    statement, judgement = result.claim.statement, result.judgement
    limit = statement.limit
    assert limit is not None
    others = (
        {x: value for x, value in result.certificate.point if x is not limit.variable} if result.certificate else {}
    )
    if limit.constant is not None and judgement and judgement.constant is not None:
        others[limit.constant] = substitute(judgement.constant, others)
    links = [link for link in conjuncts(statement.conclusion) if link.op in RELATIONS]
    if not links or set(statement.variables) - {limit.variable, *others}:
        return None
    threshold = None
    if judgement and judgement.threshold is not None:
        threshold = _number(substitute(judgement.threshold, others))
    power = -1 if limit.small else 1  # x**power grows towards the limit
    end = max(4 * threshold**power, mpq(20)) if threshold and threshold > 0 else mpq(10) ** 60
    scan = [x**power for x in sorted({*_spread(mpq(1), end, True), *map(mpq, range(1, 21))})]
    lines = [_Line(link, limit.variable, others, statement.hypotheses) for link in links]
    crossings = [(x, line) for line in lines if (x := _crossing(line, scan)) is not None]
    marks = []
    if crossings and result.verdict != "refuted":
        crossing, line = max(crossings, key=lambda pair: pair[0] ** power)
        marks.append(Mark("crossing", line.at(crossing)))
        far = crossing**power
        near, end = (far / 4, 2 * far) if far < 10**4 else (_power_of_ten(log10(far) * k / 4) for k in (3, 5))
    else:
        line = next((line for line in lines if line.at(scan[-1]).fails), lines[0])
        near, end = mpq(1), end if threshold else mpq(10**6)
    if threshold is not None:
        marks.append(Mark("threshold", line.at(mpq(math.ceil(threshold)) if line.variable.op == "int" else threshold)))
    low, high = sorted([near**power, end**power])
    return line.curves(low, high, high > 50 * low, marks)


def _crossing(line: _Line, scan: list[mpq]) -> mpq | None:
    """Just beyond the last place of the scan at which the link fails, if it holds after that."""
    after = None
    for sample in map(line.at, reversed(scan)):
        if sample.fails:
            is_whole = line.variable.op == "int"
            return None if after is None else _bisected(lambda x: not line.at(x).fails, after, sample.x, is_whole)
        after = sample.x if sample.is_allowed else after
    return None


def _bisected(is_good: Callable[[mpq], bool], good: mpq, bad: mpq, is_whole: bool) -> mpq:
    for _ in range(60):
        is_wide = min(good, bad) > 0 and max(good / bad, bad / good) > 100
        middle = _power_of_ten(log10(good * bad) / 2) if is_wide else (good + bad) / 2
        middle = mpq(round(middle)) if is_whole else middle
        if middle in (good, bad):
            break
        good, bad = (middle, bad) if is_good(middle) else (good, middle)
    return good


def _spread(low: mpq, high: mpq, is_log: bool) -> list[mpq]:
    if is_log:
        inner = [_power_of_ten(log10(low) + log10(high / low) * k / SAMPLES) for k in range(1, SAMPLES)]
    else:
        inner = [low + (high - low) * k / SAMPLES for k in range(1, SAMPLES)]
    return [low, *inner, high]


def _power_of_ten(exponent: mpfr) -> mpq:
    return mpq(mpfr(10) ** exponent)


def _value(evaluator: Evaluator, term: Term) -> mpfr | None:
    """Unless it is too uncertain to draw."""
    with suppress(*_NO_VALUE):
        low, high = map(mpfr, ends(evaluator.value(term)))
        if is_finite(low) and is_finite(high) and high - low <= max(abs(low) / 1000, 1e-25):
            return mpfr(0) if low <= 0 <= high else low
    return None


def _number(term: Term) -> mpq | None:
    if term.free:
        return None
    value = _value(Evaluator({}, PRECISION, STEPS), term)
    if value is None or (value and abs(log10(abs(value))) > MOST_DIGITS):
        return None
    return term.value if term.op == "num" else mpq(value)
