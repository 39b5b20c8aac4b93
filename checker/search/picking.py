"""One sample value between two ends, with the ends favoured."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random
from typing import Any

import gmpy2
from gmpy2 import is_nan, mpfr

from checker.search.algebra import Root
from checker.search.samples import NAN, Samples

INFINITY = mpfr("inf")
End = tuple[Any, int]  # as in a `Range`, with a floating value


def tighten(
    lows: list[End], highs: list[End], samples: Samples, root: Root, relation: str, rows: Iterable[int]
) -> None:
    """Move the ends of these rows in to the root of a fact `poly relation 0`."""
    values, slopes, is_open = samples.of(root.value), samples.of(root.slope), int(relation == ">")
    for i in rows:
        if not is_nan(values[i]) and (slopes[i] > 0 or relation == "="):
            lows[i] = max(lows[i], (values[i], is_open))
        if not is_nan(values[i]) and (slopes[i] < 0 or relation == "="):
            highs[i] = min(highs[i], (values[i], -is_open))


def pick(
    low: End,
    high: End,
    random: Random,
    whole: bool,
    mild: bool,
    at_ends: float,
    tame: bool = False,
) -> Any:
    (a, a_open), (b, b_open) = low, high
    if whole:
        a, b = (
            gmpy2.rint_floor(a) + 1 if a_open else gmpy2.rint_ceil(a),
            gmpy2.rint_ceil(b) - 1 if b_open else gmpy2.rint_floor(b),
        )
        a_open = b_open = 0
    if not a < b:
        return a if a <= b * (1 + 1e-15 * gmpy2.sign(b)) and not (a_open or b_open) else NAN
    if a == -INFINITY and b == INFINITY:
        a, b, a_open, b_open = (mpfr(0), b, 0, 1) if random.random() < 0.55 else (a, mpfr(0), 1, 0)
    style = random.random()
    if a < 0 < b and style > 0.9:
        return mpfr(0)
    if a == -INFINITY or (b < INFINITY and random.random() < 0.5):
        start, is_open, direction = b, b_open, -1
    else:
        start, is_open, direction = a, a_open, 1
    width = b - a
    if random.random() < at_ends * (0.6 if width == INFINITY else 1) and not (is_open and tame):
        step = min(width, max(abs(start), 1)) * 10 ** -random.uniform(2, 7) if is_open else 0
    elif width < INFINITY:
        step = width * (random.uniform(0.1, 0.9) if mild else random.random() ** (4 if style < 0.6 else 1))
        if width > 100 and style < 0.75:
            step = width ** random.random() / 2
    else:
        power = (
            random.uniform(-0.5, 0.8) if mild else random.uniform(-1.5, 1.2) if style < 0.5 else random.uniform(1, 6)
        )
        step = 10 ** mpfr(abs(power) if whole else power) * (abs(start) if abs(start) > 100 and style < 0.6 else 1)
    x = start + direction * step
    return min(max(gmpy2.rint(x), a), b) if whole else x
