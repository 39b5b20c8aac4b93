"""What the constructions share: binary vectors, and rationals at the edge of what a proof allows."""

from math import ceil, floor
from typing import TypeAlias

from checker.constructions import Number, Pick, Real

Bits: TypeAlias = tuple[int, ...]

ENDS = ("low", "high")


def bit_vectors(pick: Pick, count: int, length: int) -> tuple[Bits, ...]:
    return tuple(pick.several(length, (0, 1)) for _ in range(count))


def shared_ones(a: Bits, b: Bits) -> int:
    """The inner product for the brute-force answers, which do not go through attention.py."""
    return sum(x & y for x, y in zip(a, b, strict=True))


def rational_at(end: str, low: Number, high: Number) -> Real:
    """A rational in [low, high], within a millionth of the width from that end."""
    grid, width = 1, Real(high) - low
    while grid * width < 10**6:
        grid *= 101  # a prime that no width holds, so that the comparison is never a tie
    return Real(ceil(Real(low) * grid) if end == "low" else floor(Real(high) * grid), grid)
