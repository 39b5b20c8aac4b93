"""Runs a statement on the grid that the user wrote, or on one chosen from its hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from math import prod

from checker.grid import menu
from checker.grid.axes import Line, pieces, points
from checker.grid.companions import completions
from checker.grid.judge import Meter, Reading, conjuncts, judge, sides
from checker.grid.numbers import Point
from checker.grid.ranges import Choice
from checker.grid.report import GridReport
from checker.grid.sequences import size_variables
from checker.grid.space import Space, Spaces
from checker.kernel.evaluate import PRECISIONS
from checker.kernel.interval import Interval
from checker.kernel.statement import Statement
from checker.kernel.terms import TRUE, Term, ordered
from checker.language.claims import Axis

Sink = Callable[[Reading], None]

FULL_STEPS, BRIEF_STEPS, WITNESS_STEPS = 100_000, 1200, 15_000
BRIEF_POINTS = 12
STEPS_EACH = 3000  # for a point of our own choosing
LARGE = 1500  # points, from which arrays repay loading NumPy
COMPANIONS = 2000  # points in all, when a written grid leaves some variables to us


def run_grid(
    statement: Statement, axes: Sequence[Axis] = (), *, brief: bool = False, sink: Sink | None = None
) -> GridReport:
    """Ignores `statement.limit`. `sink` gets a reading, with all its links, of each point that counts."""
    report, lines = GridReport(), _lines(statement, axes)
    written = bool(lines) and not brief
    large = written and sink is None and prod(line.size for line in lines) >= LARGE
    if large and (reports := sweep(statement, axes)):
        return joined(reports)
    for reading in _written(statement, lines) if written else automatic(statement, brief):
        if reading.status == "outside":
            continue
        if not written and (reading.status == "uncertain" or reading.out_of_reach):
            report.out_of_reach += reading.out_of_reach
            if reading.status == "undecided" and report.witness is None:
                report.witness = reading.point
            continue
        report.record(reading)
        if sink is not None:
            complete = len(reading.links) == len(conjuncts(statement.conclusion))
            sink(reading if complete else reading._replace(links=tuple(sides(statement.conclusion, reading.point))))
        elif reading.fails and not written:
            break
    if brief and lines and report.witness is None:  # the author may know where the hypotheses hold
        for reading in islice(_written(statement, lines), 200):
            report.record(reading)
    return _sharpened(report)


def _lines(statement: Statement, axes: Sequence[Axis]) -> list[Line]:
    return [Line(axis) for axis in axes if axis.variable in statement.variables]


def _sharpened(report: GridReport) -> GridReport:
    if report.margin is not None and isinstance(report.margin.value, Interval):
        sharper = sides(report.margin.link, report.margin.point)[0].margin  # cancelling may have cost it its digits
        report.margin = report.margin if sharper is None else report.margin._replace(value=sharper)
    return report


def most_shares(statement: Statement, axes: Sequence[Axis]) -> int:
    """How many workers a written grid can keep busy."""
    return len(pieces(_lines(statement, axes)))


def sweep(statement: Statement, axes: Sequence[Axis], share: int = 0, shares: int = 1) -> dict[int, GridReport]:
    """Runs a share of a written grid in blocks, and reports on each of its pieces by position.

    Nothing, unless the variables that the grid leaves out can be given as terms.
    """
    lines = _lines(statement, axes)
    given = {line.variable: line[0] for line in lines}
    whole = len(lines) == len(statement.variables)
    found: list[Point] | None = [{}] if whole else completions(list(islice(Spaces(statement, given), 8)))
    if not found:
        return {}
    from checker.grid.fast import Sweep  # NumPy takes a tenth of a second to load

    reports, last, parts = {}, GridReport(), pieces(lines)
    for turn, completion in enumerate(found):
        sweeping = Sweep(statement, lines, completion, last)
        for k in range(share, len(parts), shares):
            last = reports[turn * len(parts) + k] = sweeping.run(parts[k])
    return reports


def joined(reports: Mapping[int, GridReport]) -> GridReport:
    """From all the pieces. They are taken in order, so it does not matter how they were shared."""
    report = GridReport()
    for position in sorted(reports):
        report.absorb(reports[position])
    return _sharpened(report)


def automatic(statement: Statement, brief: bool = False) -> Iterator[Reading]:
    meter, met, doubts = Meter(STEPS_EACH), 0, 0
    precisions: Sequence[int] = PRECISIONS[:2] if brief else PRECISIONS[:4]
    seen: set[tuple[Term, ...]] = set()
    spaces = Spaces(statement)
    count = 3 if brief else len(list(spaces))
    for position, space in enumerate(spaces):
        if brief and met and position >= count:
            return
        alone = not space.shape and not any(part.op == "or" for h in statement.hypotheses for part in conjuncts(h))
        start, before = meter.spent, met
        allowed = BRIEF_STEPS // (1 if alone else count) if brief else (FULL_STEPS - start) // (count - position)
        for choices in (menu.brief_choices if brief else menu.choices)(space.stages):
            if meter.spent - start > (allowed if met or not brief else WITNESS_STEPS // (1 if alone else count)):
                break
            if brief and met - before >= BRIEF_POINTS // (1 if alone else count):
                break
            found = space.scalars(choices, meter)
            if found is None or (key := (*space.shape.values(), *found[0].values())) in seen:
                continue
            seen.add(key)
            reading = judge(statement, space.assemble(found[0]), meter, precisions)
            doubts += reading.status == "undecided" and not reading.out_of_reach
            if doubts == 10:  # the grid is not `checked` in any case, and only a failure could still matter
                precisions = PRECISIONS[:2]
            met += reading.status not in ("outside", "uncertain")
            yield reading


def _written(statement: Statement, lines: list[Line]) -> Iterator[Reading]:
    meter = Meter()
    if len(lines) == len(statement.variables):
        for point in points(lines):
            yield judge(statement, {x: point[x] for x in ordered(point)}, meter)
        return
    each = max(3, min(200, COMPANIONS // max(1, prod(line.size for line in lines))))
    sizes, lengths, spaces = size_variables(statement), None, []
    names = {line.variable for line in lines}
    own = Statement(tuple([h for h in conjuncts(Term("and", statement.hypotheses)) if h.free <= names]), TRUE)
    for given in points(lines):
        if judge(own, given, meter).status == "outside":
            continue
        if lengths != (lengths := [given.get(x) for x in sizes]):
            spaces = [
                (space, menu.companions(space.stages, 20 + 3 * each)) for space in islice(Spaces(statement, given), 8)
            ]
        yield from _completed(statement, spaces, given, each, meter)


def _completed(
    statement: Statement, spaces: list[tuple[Space, list[Sequence[Choice]]]], given: Point, each: int, meter: Meter
) -> Iterator[Reading]:
    """Readings at a point of a written grid, with values of our own for the variables that it leaves out."""
    if not spaces:
        yield Reading(given, "uncertain", why="its sequences are too long")
    doubtful, met = None, False
    for space, companions in spaces:
        seen: set[tuple[Term, ...]] = set()
        for choices in companions:
            found = space.scalars(choices, meter, given)
            if found is not None and (key := tuple(found[0].values())) not in seen:
                seen.add(key)
                reading = judge(statement, space.assemble(found[0]), meter)
                if reading.status == "uncertain":
                    doubtful = reading
                elif reading.status != "outside":
                    met = True
                    yield reading
                if met and len(seen) * len(spaces) >= each:
                    break
    if doubtful is not None and not met:
        yield doubtful
