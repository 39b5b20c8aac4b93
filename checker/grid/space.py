"""The points that meet a statement's hypotheses, as spaces in which one choice for each variable names a point."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, product

from gmpy2 import mpq

from checker.grid.judge import Meter
from checker.grid.numbers import Point, written
from checker.grid.plan import Plan, Stage
from checker.grid.ranges import Choice, Range, TooCoarse, near_landmark, probed_range, solved_range
from checker.grid.sequences import layout, size_variables, unrolled
from checker.kernel.evaluate import Evaluator, Undecided, Undefined, values
from checker.kernel.interval import Interval, bits, is_whole
from checker.kernel.statement import Statement
from checker.kernel.terms import RELATIONS, SEQUENCES, TRUE, Term, apply, negation, ordered, substitute, subterms

MOST_CASES = 8
SIMPLEST = Choice("simplest")


class Space:
    """One case of the hypotheses, with one length for each sequence. `shape` gives the lengths and the entries."""

    def __init__(
        self, hypotheses: Sequence[Term], conclusion: Term, variables: list[Term], fixed: list[Term], shape: Point
    ) -> None:
        self.plan, self.shape = Plan(hypotheses, conclusion, variables, fixed), shape
        self.stages = self.plan.stages
        self.entries = frozenset[Term]().union(*[term.free for term in shape.values()])
        self._probed: dict[tuple[object, ...], Range | None] = {}

    def scalars(
        self, choices: Sequence[Choice], meter: Meter, given: Mapping[Term, Term] | None = None
    ) -> tuple[Point, list[Range]] | None:
        """A value and a range for each stage. They very likely meet the hypotheses, but that is for `judge` to say."""
        for precision in (64, 256, 2048):
            try:
                with meter.evaluator(values(given or {}, precision), precision) as at:
                    point, ranges = dict(given or {}), []
                    for stage, choice in zip(self.stages, choices, strict=True):
                        found = self._choose(stage, choice, point, at, meter)
                        if found is None:
                            return None
                        point[stage.variable] = found[0]
                        ranges.append(found[1])
                    return point, ranges
            except TooCoarse:
                continue
            except (Undecided, Undefined):
                break
        return None

    def assemble(self, scalars: Point) -> Point:
        """The point in the statement's own variables, with entries gathered into sequences."""
        point = {x: term for x, term in scalars.items() if x not in self.entries}
        for x, term in self.shape.items():
            point[x] = Term("list", tuple([scalars[entry] for entry in term.args])) if term.op == "list" else term
        return {x: point[x] for x in ordered(point)}

    def _choose(
        self, stage: Stage, choice: Choice, point: Point, at: Evaluator, meter: Meter
    ) -> tuple[Term, Range] | None:
        meter.spend(4)
        for term in [choice.term] if choice.kind == "exactly" and choice.term is not None else stage.forced:
            with suppress(Undefined):
                value = at.known[stage.variable] = at.value(term)
                meter.spend(15)
                if stage.whole and is_whole(at.r, value) is False:
                    return None
                closed = substitute(term, point) if isinstance(value, Interval) else written(value)
                return closed, Range(stage.whole)
        within = solved_range(stage, at)
        if within is None:
            return None
        if choice.term is not None:
            near = near_landmark(choice, stage.whole, at)
            choice = SIMPLEST if near is None else Choice("value", near)
        x = within.pick(choice)
        if stage.unsolved:
            repaired = self._repair(stage, choice, x, within, point, at, meter)
            if repaired is None:
                return None
            x, within = repaired
        at.known[stage.variable] = x
        meter.spend(bits(x) // 50)  # long numbers make every step slower
        return written(x), within

    def _repair(
        self, stage: Stage, choice: Choice, x: mpq, within: Range, point: Point, at: Evaluator, meter: Meter
    ) -> tuple[mpq, Range] | None:
        """Moves a value to where the hypotheses hold that could not be solved for its variable."""
        checks = [half for check in stage.unsolved for half in _halves(check)]

        def state(x: mpq) -> int | None:
            with meter.evaluator({}, at.r.precision) as trial:
                trial.known = {**at.known, stage.variable: x}
                for position, check in enumerate(checks):
                    try:
                        if trial.holds(check) is False:
                            return position
                    except (Undefined, Undecided):
                        if check not in self.plan.derived:
                            return -1
            return None

        if state(x) is None:
            return x, within
        if any(_is_sporadic(check) for check in stage.unsolved):
            step = 1 if stage.whole else within.unit / 8
            nearby = (x + sign * k * step for k in range(1, 32) for sign in (1, -1))
            found = next((y for y in nearby if y in within and state(y) is None), None)
            if found is not None:
                return found, within
        others = ordered(frozenset[Term]().union(*[check.free for check in checks]) - {stage.variable})
        key = (stage.variable, within, *[point[other] for other in others])
        if key not in self._probed:
            if len(self._probed) > 4096:
                self._probed.clear()
            self._probed[key] = probed_range(within, state)
        narrower = self._probed[key]
        return None if narrower is None else (narrower.pick(choice), narrower)


def _halves(check: Term) -> list[Term]:
    return [apply(op, *check.args) for op in ("<=", ">=")] if check.op == "=" else [check]


def _is_sporadic(check: Term) -> bool:
    """Whether it holds at scattered values, so that a neighbour may pass and bisection is of no use."""
    return any(term.op in ("!=", "whole", "mod", "gcd") for term in subterms(check))


def cases(formula: Term) -> list[list[Term]]:
    """Lists of conjuncts, one of which holds wherever the formula does."""
    if formula.op == "not" and formula.args[0].op in RELATIONS | {"and", "or", "not"}:
        return cases(negation(formula.args[0]))
    if formula.op == "or":
        return [case for part in formula.args for case in cases(part)]
    if formula.op != "and":
        return [[formula]]
    found: list[list[Term]] = [[]]
    for part in formula.args:
        options = cases(part)
        options = options if 0 < len(found) * len(options) <= MOST_CASES else [[part]]
        found = [before + option for before in found for option in options]
    return found


class Spaces:
    """The spaces of a statement, simplest first, each built when it is first needed."""

    def __init__(self, statement: Statement, given: Mapping[Term, Term] | None = None) -> None:
        """`given` names the variables that come from outside. Only the values of sequences' lengths are used."""
        self.statement, self.given = statement, dict(given or {})
        self._built: list[Space] = []

    def __iter__(self) -> Iterator[Space]:
        position = 0
        while True:
            self._built += islice(self._pending, 1 if position == len(self._built) else 0)
            if position == len(self._built):
                return
            yield self._built[position]
            position += 1

    @cached_property
    def _pending(self) -> Iterator[Space]:
        statement = self.statement
        for shape in self._shapes():
            hypotheses, conclusion = Term("and", statement.hypotheses), statement.conclusion
            if shape:
                hypotheses, conclusion = unrolled(hypotheses, shape), unrolled(conclusion, shape)
            entries = [entry for term in shape.values() if term.op == "list" for entry in dict.fromkeys(term.args)]
            variables = [x for x in statement.variables if x not in shape and x not in self.given] + entries
            for case in cases(hypotheses)[:MOST_CASES]:
                yield Space(case, conclusion, variables, [x for x in self.given if x not in shape], shape)

    def _shapes(self) -> Iterator[Point]:
        statement = self.statement
        sequences = [x for x in statement.variables if x.op in SEQUENCES and x not in self.given]
        if not sequences:
            yield {}
            return
        sizes = size_variables(statement)
        scalar = [part for part in cases(Term("and", statement.hypotheses))[0] if not part.free & set(sequences)]
        given = {x: term for x, term in self.given.items() if x in sizes}
        variables = [x for x in statement.variables if x.op not in SEQUENCES and x not in given]
        space = Space(scalar, TRUE, variables, list(given), {})
        free = [stage.variable for stage in space.stages if stage.variable in sizes]
        steps = [(k,) * len(free) for k in (0, 1, 2, 3)]
        steps += [*islice(product((0, 1, 2), repeat=len(free)), 9), *[(k,) * len(free) for k in (5, 9, 19, 99)]]
        seen = []
        for step in steps:
            wanted = {x: Choice("above", mpq(k)) for x, k in zip(free, step, strict=True)}
            found = space.scalars([wanted.get(stage.variable, SIMPLEST) for stage in space.stages], Meter(), given)
            if found is not None and (lengths := {x: found[0][x] for x in sizes}) not in seen:
                seen.append(lengths)
                with suppress(Undecided, Undefined):
                    # A constant sequence is so often the extreme case that it gets a space of its own.
                    constant, general = (layout(statement, sequences, lengths, flag) for flag in (True, False))
                    yield from [{**lengths, **constant}] if constant != general else []
                    yield {**lengths, **general}
