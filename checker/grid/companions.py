"""Values for the variables that a large written grid leaves out, as terms in those that it gives."""

from __future__ import annotations

from collections.abc import Sequence

from gmpy2 import mpq

from checker.grid.judge import Meter
from checker.grid.numbers import Point, written
from checker.grid.plan import Stage
from checker.grid.ranges import NEAR, Choice, TooCoarse, solved_range
from checker.grid.space import SIMPLEST, Space
from checker.kernel.terms import Term, apply, substitute


def completions(spaces: Sequence[Space]) -> list[Point] | None:
    """In each space: every variable at its lower end, at its upper end, and in between.

    None if a hypothesis could not be solved, or a variable is a sequence, so that each point needs a search.
    """
    found: list[Point] = []
    for space in spaces:
        if space.shape or any(
            stage.unsolved or any(b.flip is not None for b in stage.bounds) for stage in space.stages
        ):
            return None
        for share in (mpq(0), mpq(1), mpq(1, 2)):
            completion: Point = {}
            for stage in space.stages:
                term = _dependent(stage, share) if stage.dependent or stage.forced else _independent(stage, share)
                if term is None:
                    return None
                completion[stage.variable] = substitute(term, completion)
            found += [] if completion in found else [completion]
    return found


def _independent(stage: Stage, share: mpq) -> Term | None:
    try:
        with Meter().evaluator({}, 256) as at:
            within = solved_range(stage, at)
    except TooCoarse:
        return None
    if within is None:
        return None
    if not stage.matters:
        return written(within.pick(SIMPLEST))
    if within.lo is not None and within.hi is not None:
        return written(within.pick(Choice("share", share)))
    return written(within.pick(Choice("above" if within.hi is None else "below", _distance(share))))


def _distance(share: mpq) -> mpq:
    """From the only end of a range: 0, 1 or 10."""
    return mpq(10) if share == 1 else 2 * share


def _dependent(stage: Stage, share: mpq) -> Term:
    if stage.forced:
        return stage.forced[0]
    lows, highs = ([b for b in stage.bounds if b.op[0] == side] for side in "><")
    if stage.whole:
        least = [apply("floor", b.term) + 1 if b.op == ">" else apply("ceil", b.term) for b in lows]
        most = [apply("ceil", b.term) - 1 if b.op == "<" else apply("floor", b.term) for b in highs]
    else:
        least, most = [b.term for b in lows], [b.term for b in highs]
    lo, hi = (
        apply(op, *ends) if len(ends) > 1 else ends[0] if ends else None for op, ends in (("max", least), ("min", most))
    )
    # A real stays a little inside its ends, where floats can confirm the hypotheses.
    if lo is not None and hi is not None:
        share = share if stage.whole else min(max(share, NEAR), 1 - NEAR)
        return lo + (apply("floor", (hi - lo) * share) if stage.whole else (hi - lo) * share)
    distance = _distance(share) if stage.whole else max(_distance(share), NEAR)
    return lo + distance if lo is not None else hi - distance if hi is not None else written(distance)
