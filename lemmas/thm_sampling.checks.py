"""The sampling estimator, with its exact probability of failure."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import ceil, comb
from typing import NamedTuple

from attention import attention, dot, softmax

from checker.constructions import Number, Pick, Real, check, every, exp, ln, require

UNITS = "logits in units of ln(2)"


class Row(NamedTuple):
    """One query. Its largest logit is 0, so that its weights are the w of the proof."""

    logits: tuple[int, ...]
    values: tuple[int, ...]
    eps: Real
    m: int


class Sample(NamedTuple):
    ways: int  # of the n'^m equally likely draws
    mu_hat: Real
    nu_hat: Real


def weight(logit: Number) -> Real:
    return Real(2) ** logit


def output(logits: list[int] | tuple[int, ...], values: list[int] | tuple[int, ...]) -> Real:
    return attention([[1]], [[logit] for logit in logits], values, weight)[0]


def splits(m: int, keys: int) -> Iterator[tuple[int, list[int]]]:
    """How often each key may be drawn, with the number of orders in which that happens."""
    if keys == 1:
        yield 1, [m]
        return
    for first in range(m + 1):
        yield from ((comb(m, first) * ways, [first, *rest]) for ways, rest in splits(m - first, keys - 1))


def means(row: Row, counts: list[int]) -> tuple[Real, Real]:
    shares = [count * weight(logit) / sum(counts) for count, logit in zip(counts, row.logits, strict=True)]
    return sum(shares, Real(0)), Real(dot(shares, row.values))


def samples(row: Row) -> list[Sample]:
    return [Sample(ways, *means(row, counts)) for ways, counts in splits(row.m, len(row.logits))]


def chance(row: Row, ways: Iterator[int]) -> Real:
    return Real(sum(ways), len(row.logits) ** row.m)


def deviations(row: Row, drawn: list[Sample], t: Real) -> tuple[Real, Real]:
    """The probabilities of the two events of step 1.3."""
    mu, nu = means(row, [1] * len(row.logits))
    return (
        chance(row, (sample.ways for sample in drawn if abs(sample.mu_hat - mu) > t)),
        chance(row, (sample.ways for sample in drawn if abs(sample.nu_hat - nu) > t)),
    )


def small_row(pick: Pick, keys: int, sizes: tuple[int, ...]) -> Row:
    logits = (0, *pick.several(keys - 1, (0, -3)))
    return Row(logits, (1, *pick.several(keys - 1, (1, -1))), Real(1), pick(sizes))


@check(
    "attention over the drawn keys, taken over all ordered draws, has the distribution of nu_hat/mu_hat",
    every(
        f"2 or 3 keys, {UNITS} 0 or -3, values 1 or -1, up to 4 draws",
        lambda pick: small_row(pick, pick((2, 3)), (1, 2, 3, 4)),
    ),
    source="thm:sampling",
    step="1.1, 1.2",
)
def estimator(row: Row) -> None:
    draws = product(range(len(row.logits)), repeat=row.m)
    brute_force = Counter(output([row.logits[j] for j in js], [row.values[j] for j in js]) for js in draws)
    counted = Counter[Real]()
    for sample in samples(row):
        counted[sample.nu_hat / sample.mu_hat] += sample.ways
    require(sorted(counted.items()), "=", sorted(brute_force.items()))
    mu, nu = means(row, [1] * len(row.logits))
    require(output(row.logits, row.values), "=", nu / mu)


@check(
    "the exact probability that a sample mean is off by more than eta*mu is at most Bernstein's bound",
    every(
        f"2 keys, {UNITS} 0 or -3, values 1 or -1, eps = 1, and 1, 10, 100 or 600 draws",
        lambda pick: small_row(pick, 2, (1, 10, 100, 600)),
    ),
    every("the same with 3 keys, and 1, 8 or 36 draws", lambda pick: small_row(pick, 3, (1, 8, 36))),
    source="thm:sampling",
    step="1.3/2.2",
)
def bernstein(row: Row) -> None:
    eta, (mu, _) = row.eps / 4, means(row, [1] * len(row.logits))
    t = eta * mu
    for probability in deviations(row, samples(row), t):
        require(probability, "<=", 2 * exp(-row.m * t**2 / (2 * mu + 4 * t / 3)))
        require(probability, "<=", 2 * exp(-3 * row.m * eta**2 * mu / 7))


def theorem_row(pick: Pick) -> tuple[Row, Real]:
    logits, values = (0, pick((0, -1, -6))), (1, pick((-1, 0)))
    eps, delta = pick([(Real(1), Real(1)), (Real(1), Real(1, 100)), (Real(1, 2), Real(1, 3))])
    n, dv, F = 1, 1, len(logits) * max(softmax(logits, weight))
    return Row(logits, values, eps, ceil(40 * F * ln(2 * n * (1 + dv) / delta) / eps**2)), delta


@check(
    "with the theorem's m, each event has probability at most delta/2, and outside both the error is at most 2*eps/3",
    every(f"2 keys, {UNITS} 0, -1 or -6, (eps, delta) = (1, 1), (1, 1/100) or (1/2, 1/3)", theorem_row),
    source="thm:sampling",
    step="1.3, 1.4, 1.5",
)
def guarantee(instance: tuple[Row, Real]) -> None:
    row, delta = instance
    o, drawn, (mu, nu) = output(row.logits, row.values), samples(row), means(row, [1, 1])
    t = row.eps / 4 * mu
    for probability in deviations(row, drawn, t):
        require(probability, "<=", delta / 2)
    missed = [sample for sample in drawn if abs(sample.nu_hat / sample.mu_hat - o) > 2 * row.eps / 3]
    require(chance(row, (sample.ways for sample in missed)), "<=", delta)
    require(sum(abs(sample.mu_hat - mu) <= t and abs(sample.nu_hat - nu) <= t for sample in missed), "=", 0)
