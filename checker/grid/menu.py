"""The choices that make up an automatic grid, simplest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice, product
from math import prod
from random import Random
from typing import Literal

from gmpy2 import mpq

from checker.grid.numbers import TEN
from checker.grid.plan import Stage
from checker.grid.ranges import Choice
from checker.grid.space import SIMPLEST

Menu = list[list[Choice]]  # in tiers: the ends, plain values, far and near values, the astronomical, a dense sweep


def _all(kind: Literal["value", "above", "below", "share"], amounts: str) -> list[Choice]:
    return [Choice(kind, mpq(amount)) for amount in amounts.split()]


def menu(stage: Stage) -> Menu:
    if not stage.matters or stage.forced:
        other_roots = [Choice("exactly", term=bound.term) for bound in stage.bounds if stage.forced and bound.op == "?"]
        return [[SIMPLEST, *other_roots], [], [], [], []]
    ops = {bound.op[0] if bound.flip is None else side for bound in stage.bounds for side in "<>"}
    return _tiers(stage.whole, ">" in ops, "<" in ops)


@cache
def _tiers(whole: bool, has_low: bool, has_high: bool) -> Menu:
    sides: list[Literal["above", "below"]] = ["above", "below"]
    if has_low != has_high:
        sides.remove("below" if has_low else "above")
    tiers: Menu = [[SIMPLEST], [], [], [], []]
    for side in sides:
        if has_low or has_high:
            tiers[0] += _all(side, "0")
        if has_low and has_high:
            tiers[1] += _all(side, "1 2" if whole else "1/10")
            tiers[2] += _all(side, "3 4 10 100" if whole else "1/100 1e-6 1e-12")
        else:
            tiers[0] += _all(side, "1")
            tiers[1] += _all(side, "2 3 10 100" if whole else "1/2 2 1/10 10 100")
            tiers[2] += _all(side, "4 5 6 7 8 16 30 1000 1e6" if whole else "1/4 3 5 1/100 1e-6 30 1000 1e6")
            tiers[3] += [Choice("value", TEN**k if side == "above" else -(TEN**k)) for k in (12, 30, 100, 700)]
        if whole:
            tiers[4] += [Choice(side, mpq(k)) for k in range(5, 130)]
        else:
            tiers[3] += [Choice(side, TEN**-k) for k in (30, 100, 300)]
            tiers[4] += [] if has_low and has_high else [Choice(side, mpq(k, 8)) for k in range(1, 100)]
    if has_low and has_high:
        tiers[1] += _all("share", "1/2 1/4 3/4") + _all("value", "1 -1")
        tiers[2] += _all("share", "1/3 2/3 1/10 9/10") + _all("value", "0 2 1/2 10")
        tiers[4] += [Choice("share", mpq(k, 120)) for k in range(1, 120)]
    return tiers


def _with_landmarks(stage: Stage) -> Menu:
    tiers = [list(tier) for tier in menu(stage)]
    for term in stage.landmarks if tiers[1] else ():
        tiers[1].append(Choice("landmark", mpq(0), term))
        for step in [mpq(1)] if stage.whole else [TEN**-2, TEN**-9]:
            tiers[2] += [Choice("landmark", step, term), Choice("landmark", -step, term)]
    return tiers


def brief_choices(stages: Sequence[Stage]) -> Iterator[Sequence[Choice]]:
    """The simplest point, then ends and plain values at random."""
    yield [SIMPLEST] * len(stages)
    menus, random = [menu(stage) for stage in stages], Random(0)
    for turn in range(120):
        yield [random.choice(tiers[0] + (tiers[1] if turn % 3 else [])) for tiers in menus]


def choices(stages: Sequence[Stage], tame: bool = False, seed: int = 0) -> Iterator[Sequence[Choice]]:
    """Corners first, then whole products while they are small, then a seeded sample. `tame` leaves out extremes."""
    menus = [_with_landmarks(stage)[: 2 if tame else 5] for stage in stages]
    random = Random(seed)
    for depth in range(1, 3 if tame else 6):
        lists = [[choice for tier in tiers[:depth] for choice in tier] for tiers in menus]
        size = prod(map(len, lists))
        if size > (150 if depth == 1 else 700):
            break
        yield from islice(product(*lists), 700)
    else:
        return
    yield [SIMPLEST] * len(stages)
    for turn in range(4000):
        weights = [(1, 0, 0, 0, 0), (3, 2, 0, 0, 0), (4, 3, 2, 0, 1), (4, 3, 2, 1, 1)][turn % 4]
        picked = [random.choices(tiers, weights[: len(tiers)])[0] or tiers[0] for tiers in menus]
        yield [random.choice(tier) for tier in picked]


def companions(stages: Sequence[Stage], count: int) -> list[Sequence[Choice]]:
    """Choices for the variables that a written grid leaves out."""
    ends = [[menu(stage)[0][end] for stage in stages] for end in (0, -1)]
    found = chain(ends, islice(brief_choices(stages), 30), islice(choices(stages, tame=True), 4 * count))
    return list(islice(dict.fromkeys(map(tuple, found)), count))


def at_random(stage: Stage, random: Random, spread: int) -> Choice:
    """An end now and then, and otherwise a number that no grid would hold, within about 10^spread of 1."""
    ends, plain = menu(stage)[:2]
    if not plain or random.random() < 0.25:
        return random.choice(ends)
    kind = random.choice([choice.kind for choice in plain if choice.kind != "value"])
    if kind == "share":
        return Choice(kind, mpq(random.randrange(1, 1009), 1009))
    return Choice(
        kind, mpq(random.randrange(10, 100), 37) * TEN ** random.randint(0 if stage.whole else -spread, spread)
    )
