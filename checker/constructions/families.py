"""A family is a function that builds an instance from a series of picks.

Running through all series lists the family, and drawing them samples it. Shrinking simplifies the series and builds the
instance anew, so a shrunk instance is always one of the family's own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, TypeVar

T = TypeVar("T")
Instance = TypeVar("Instance", covariant=True)

LONGEST_CUT = 12  # picks that shrinking removes at once


class Pick:
    """Makes the choices of one instance. Put the simplest option first: shrinking moves towards it."""

    def __init__(self, planned: Sequence[int] = (), random: Random | None = None) -> None:
        self._planned, self._random = planned, random
        self.made: list[int] = []  # the position of each pick among its options
        self.sizes: list[int] = []

    def __call__(self, options: Sequence[T]) -> T:
        if not isinstance(options, Sequence) or not options:
            raise TypeError("Pick from a list, a tuple or a range that is not empty.")
        size, place = len(options), len(self.made)
        if place < len(self._planned):
            position = min(self._planned[place], size - 1)
        else:
            position = self._random.randrange(size) if self._random else 0
        self.made.append(position)
        self.sizes.append(size)
        return options[position]

    def between(self, least: int, most: int) -> int:
        """An integer, ends included."""
        return self(range(least, most + 1))

    def several(self, count: int, options: Sequence[T]) -> tuple[T, ...]:
        return tuple(self(options) for _ in range(count))


@dataclass(frozen=True)
class Family(Generic[Instance]):
    text: str
    build: Callable[[Pick], Instance]
    draws: int | None = None  # None: every instance
    seed: int = 0

    def __str__(self) -> str:
        if self.draws is None:
            return f"all of: {self.text}"
        return f"{self.draws:,} draws with seed {self.seed} from: {self.text}"

    def picks(self) -> Iterator[Pick]:
        """Each must have built its instance before the next is asked for."""
        if self.draws is not None:
            random = Random(self.seed)
            yield from (Pick(random=random) for _ in range(self.draws))
            return
        pick = Pick()
        while True:
            yield pick
            open_places = [place for place, size in enumerate(pick.sizes) if pick.made[place] + 1 < size]
            if not open_places:
                return
            pick = Pick([*pick.made[: open_places[-1]], pick.made[open_places[-1]] + 1])


def every(text: str, build: Callable[[Pick], T]) -> Family[T]:
    """Every instance that `build` can make. `text` says to the reader which those are."""
    return _family(text, build, None, 0)


def seeded(text: str, build: Callable[[Pick], T], *, draws: int, seed: int = 0) -> Family[T]:
    """Instances from uniform picks, the same on every run."""
    if type(draws) is not int or draws < 1 or type(seed) is not int:
        raise ValueError("`draws` is a whole number from 1 on, and `seed` is a whole number.")
    return _family(text, build, draws, seed)


def _family(text: str, build: Callable[[Pick], T], draws: int | None, seed: int) -> Family[T]:
    if not (isinstance(text, str) and text.strip() and callable(build)):
        raise TypeError("A family takes a text that describes it, and then a function from picks to an instance.")
    return Family(text, build, draws, seed)


def simpler(made: Sequence[int]) -> Iterator[list[int]]:
    """Series of picks that may build a simpler instance, the boldest first."""
    for place, position in enumerate(made):
        for lower in sorted({0, position // 2, position - 1} if position else ()):
            yield [*made[:place], lower, *made[place + 1 :]]
    for length in range(min(LONGEST_CUT, len(made)), 0, -1):
        for start in range(len(made) - length + 1):
            rest = [*made[:start], *made[start + length :]]
            yield rest
            # The picks that were cut out may be an item of a list, whose length is among the first picks.
            for place in range(min(start, 3)):
                if rest[place]:
                    yield [*rest[:place], rest[place] - 1, *rest[place + 1 :]]
