"""What a statement comes to at one point: the verdict, each link's sides and margin, and the reason for a failure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from gmpy2 import get_exp, is_finite, mpq

from checker.grid.numbers import Point
from checker.kernel.evaluate import (
    PRECISIONS,
    STEPS,
    Env,
    Evaluator,
    Exhausted,
    Undecided,
    Undefined,
    Value,
    decide,
    values,
)
from checker.kernel.interval import Interval, absolute, bits, ends, neg, signs, sub
from checker.kernel.statement import Statement
from checker.kernel.terms import RELATIONS, SEQUENCES, Term, apply, negation, num, substitute, subterms

Status = Literal["outside", "true", "false", "undefined", "undecided", "uncertain"]


class Meter:
    """Counts work in the evaluator's steps, so that a budget ends at the same place on every machine."""

    def __init__(self, steps_each: int = STEPS) -> None:
        self.spent, self.steps_each = 0, steps_each

    def spend(self, steps: int) -> None:
        self.spent += steps

    def evaluator(self, env: Env, precision: int) -> _Metered:
        at = _Metered(env, precision, self.steps_each)
        at.meter = self
        return at


class _Metered(Evaluator):
    """Charges its steps at the end of a `with` block."""

    meter: Meter

    def __enter__(self) -> Evaluator:
        return self

    def __exit__(self, *_: object) -> None:
        self.meter.spent += 3 + self.meter.steps_each - self.steps[0]


class Link(NamedTuple):
    """A relation at a point. `margin` is how far it is from failing: negative if it fails, 0 if it is tight."""

    link: Term
    left: Value | None = None
    right: Value | None = None
    margin: Value | None = None
    holds: bool | None = None
    undefined: Term | None = None


class Reading(NamedTuple):
    """`status` is the conclusion's, or `outside` if a hypothesis fails, or `uncertain` if one is undecided."""

    point: Point
    status: Status
    links: tuple[Link, ...] = ()  # one for each conjunct of the conclusion, up to the first that fails
    why: str = ""
    out_of_reach: bool = False  # undecided, and some number or sum is too large for the arithmetic

    @property
    def fails(self) -> bool:
        return self.status in ("false", "undefined")


class Failure(NamedTuple):
    """The link that fails, with both sides if it is a relation, or else with the subterm that is undefined."""

    point: Point
    link: Term
    left: Value | None = None
    right: Value | None = None
    undefined: Term | None = None


def conjuncts(formula: Term) -> list[Term]:
    return [link for part in formula.args for link in conjuncts(part)] if formula.op == "and" else [formula]


def measure(formula: Term, at: Evaluator) -> Link:
    """The relation inside a formula on which its truth most nearly turns. `holds` is that of the whole formula."""
    holds = at.holds(formula)
    if formula.op in RELATIONS:
        left, right = at.value(formula.args[0]), at.value(formula.args[1])
        gap = sub(at.r, right, left)
        if holds is not None and all(signs(gap)):  # decided though the sides overlap: they are equal by their form
            gap = mpq(0)
        gap = absolute(at.r, gap) if formula.op in ("=", "!=") else gap
        return Link(formula, left, right, gap if formula.op[0] in "<!" else neg(at.r, gap), holds)
    parts, indices = [], []
    with suppress(Undefined, Undecided):
        if formula.op == "all":
            first, last = at.value(apply("ceil", formula.args[1])), at.value(apply("floor", formula.args[2]))
            if not isinstance(first, Interval) and not isinstance(last, Interval) and last - first < 10_000:
                for k in range(int(first), int(last) + 1):
                    parts.append(measure(formula.args[3], at.bind(formula.args[0], mpq(k))))
                    indices.append(k)
        elif formula.op in ("and", "or"):
            parts.extend(measure(part, at) for part in formula.args)
        elif formula.op == "not" and formula.args[0].op in RELATIONS | {"and", "or", "not"}:
            parts.append(measure(negation(formula.args[0]), at))
    ranks = [
        (part.holds is not False, ends(part.margin)[0], k) for k, part in enumerate(parts) if part.margin is not None
    ]
    ranks = [rank for rank in ranks if rank[0] == (holds is not False)]
    if not ranks:
        return Link(formula, holds=holds)
    k = (max if formula.op == "or" else min)(ranks)[2]
    link = substitute(parts[k].link, {formula.args[0]: num(indices[k])}) if indices else parts[k].link
    return parts[k]._replace(link=link, holds=holds)


def _written_out(formula: Term, point: Mapping[Term, Term]) -> Term:
    return substitute(formula, {x: term for x, term in point.items() if x.op not in SEQUENCES})


def _settle(formula: Term, point: Point, at: Evaluator) -> bool | None:
    """As in `decide`, a second try writes the values out, since the two sides may then be the same term."""
    with suppress(Undecided):
        if (holds := at.holds(formula)) is not None:
            return holds
    return at.holds(_written_out(formula, point))


def judge(statement: Statement, point: Point, meter: Meter, precisions: Sequence[int] = PRECISIONS) -> Reading:
    hypotheses, parts = [part for h in statement.hypotheses for part in conjuncts(h)], conjuncts(statement.conclusion)
    settled: dict[Term, Link] = {}
    links: list[Link] = []
    why = ""
    for precision in precisions:
        with meter.evaluator({}, precision) as at:
            try:
                at.known.update(values(point, precision))
                if (pending := _unsettled(hypotheses, point, at)) is None:
                    return Reading(point, "outside")
                hypotheses, links, why = pending, [], "a hypothesis is too close to tell"
                for part in () if hypotheses else parts:
                    links.append(settled.get(part) or _link(part, point, at))
                    if links[-1].holds is False:
                        status: Status = "false" if links[-1].undefined is None else "undefined"
                        return Reading(point, status, tuple(links))
                    if links[-1].holds:
                        settled[part] = links[-1]
                    elif links[-1].margin is None or part.op not in RELATIONS:
                        break  # whether the links after it are reached is not known
                if not hypotheses and all(link.holds for link in links):
                    return Reading(point, "true", tuple(links))
                why = why if hypotheses else f"the two sides cannot be told apart at {precision} bits"
            except (Exhausted, RecursionError):
                why = "it takes too many steps to evaluate"
                return Reading(point, "uncertain" if hypotheses else "undecided", tuple(links), why, True)
            except Undecided as error:
                why = str(error)
            if meter.steps_each < STEPS and _is_beyond(at, 1 << 16):
                break  # a point of our own choosing is not worth more precision
    return Reading(point, "uncertain" if hypotheses else "undecided", tuple(links), why, _is_beyond(at, 256))


def _unsettled(hypotheses: list[Term], point: Point, at: Evaluator) -> list[Term] | None:
    """The hypotheses still open, or None if one is not met."""
    pending = []
    for hypothesis in hypotheses:
        try:
            holds = _settle(hypothesis, point, at)
        except Undefined:
            return None
        except Exhausted:
            raise
        except Undecided:
            holds = None
        if holds is False:
            return None
        if holds is None:
            pending.append(hypothesis)
    return pending


def _link(formula: Term, point: Point, at: Evaluator) -> Link:
    try:
        with suppress(Undecided):
            link = measure(formula, at)
            if link.holds is not None or all(term.op == "num" for term in point.values()):
                return link
        link = measure(_written_out(formula, point), at)
        return link._replace(link=formula) if formula.op in RELATIONS else link
    except Undefined as error:
        written = (term for term in subterms(formula) if _written_out(term, point) is error.term)
        fault = error.term if error.term is None or error.term.free else next(written, error.term)
        return Link(formula, holds=False, undefined=fault)


def _is_beyond(at: Evaluator, exponent: int) -> bool:
    """Whether some subterm is beyond 2^exponent or its reciprocal, or is a sum that was too long to add up."""
    for term, x in at.known.items():
        if isinstance(x, Interval):
            if any(not is_finite(end) or abs(get_exp(end)) > exponent for end in ends(x) if x.nonzero or x.lo < -1):
                return True
            if term.op in ("sum", "prod", "deviation") and at.r.up.sub(x.hi, x.lo) > 1e-9:
                return True
        elif isinstance(x, mpq) and abs(2 * x.numerator.bit_length() - bits(x)) > exponent:
            return True
    return False


def refutes(statement: Statement, point: Point) -> bool:
    """The kernel's own word on a counterexample."""
    meets = all(decide(hypothesis, point) == "true" for hypothesis in statement.hypotheses)
    return meets and decide(statement.conclusion, point) in ("false", "undefined")


def sides(formula: Term, point: Point) -> list[Link]:
    """Each link of a formula at a point, whether or not those before it hold."""
    return [_sharpest(part, point) for part in conjuncts(formula)]


def _sharpest(formula: Term, point: Point) -> Link:
    link = Link(formula)
    for precision in PRECISIONS[1:]:
        try:
            link = _link(formula, point, Evaluator(values(point, precision), precision))
        except (Exhausted, RecursionError):
            break
        except Undecided:
            continue
        if link.holds is not None:
            break
    return link


def value_at(term: Term, point: Point) -> Value:
    """A term's value at a point, exact or as narrow as it will come. Raises `Undefined` or `Undecided`."""
    for precision in PRECISIONS[1:-1]:
        with suppress(Undecided):
            at = Evaluator(values(point, precision), precision)
            x = at.value(term)
            if not isinstance(x, Interval) or at.r.up.sub(x.hi, x.lo) <= at.r.down.mul(at.r.down.abs(x.lo), 1e-15):
                return x
    return Evaluator(values(point, PRECISIONS[-1]), PRECISIONS[-1]).value(term)


def explain_failure(statement: Statement, point: Point) -> Failure:
    """Why the conclusion fails at a counterexample."""
    for part in conjuncts(statement.conclusion):
        link = _sharpest(part, point)
        if link.holds is False:
            return Failure(point, link.link, link.left, link.right, link.undefined)
    return Failure(point, statement.conclusion)
