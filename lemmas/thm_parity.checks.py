"""Counting orthogonal vectors modulo r + 1 from one attention output."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from math import floor, prod
from typing import NamedTuple

from attention import Matrix, Vector, attention, dot
from instances import ENDS, Bits, bit_vectors, rational_at, shared_ones

from checker.constructions import Number, Pick, Real, assume, check, every, ln, maximum, minimum, require, seeded


def blocks(m: int, w: int) -> list[range]:
    return [range(start, min(start + w, m)) for start in range(0, m, w)]


def subsets(m: int, w: int) -> Iterator[Bits]:
    for block in blocks(m, w):
        for size in range(1, len(block) + 1):
            yield from combinations(block, size)


@cache
def phi(a: Bits, w: int) -> Bits:
    return tuple((-1) ** (len(S) + 1) * prod(a[k] for k in S) for S in subsets(len(a), w))


@cache
def psi(b: Bits, w: int) -> Bits:
    return tuple(prod(b[k] for k in S) for S in subsets(len(b), w))


def pair(pick: Pick, least: int, most: int) -> tuple[tuple[Bits, ...], int]:
    m = pick.between(least, most)
    return bit_vectors(pick, 2, m), pick.between(1, min(m, 5))


@check(
    "<phi(a), psi(b)> counts the blocks in which a and b share a one, in at most K0*(2^w - 1) coordinates",
    every("two vectors of up to 4 bits, each block size", lambda pick: pair(pick, 1, 4)),
    seeded("two vectors of 5 to 16 bits, blocks of up to 5", lambda pick: pair(pick, 5, 16), draws=200),
    source="thm:parity",
    step="1.3",
)
def features(instance: tuple[tuple[Bits, ...], int]) -> None:
    (a, b), w = instance
    cut = blocks(len(a), w)
    require(dot(phi(a, w), psi(b, w)), "=", sum(any(a[k] and b[k] for k in block) for block in cut))
    require(len(phi(a, w)), "=", sum(2 ** len(block) - 1 for block in cut))
    require(len(phi(a, w)), "<=", len(cut) * (2**w - 1))
    require(set(phi(a, w)) - {-1, 0, 1} | set(psi(b, w)) - {0, 1}, "=", set())


class Reduction(NamedTuple):
    A: tuple[Bits, ...]
    B: tuple[Bits, ...]
    r: int
    w: int
    lam_end: str  # of the window that the proof allows for lam'


def instance_for(it: Reduction, kept: tuple[bool, ...], scale: Number) -> tuple[Matrix, Matrix, Vector]:
    n, ones = len(it.A), (1,) * len(it.A[0])
    zeros = [(0,) * len(psi(ones, it.w))] * n
    queries = [[scale * x if x else 0 for x in phi(a, it.w)] for a in it.A]
    keys = [psi(b if keep else ones, it.w) for b, keep in zip(it.B, kept, strict=True)]
    return [*queries, *zeros], [*keys, *zeros], [0] * n + [1] * n


def residues(it: Reduction, kept: tuple[bool, ...]) -> list[int]:
    """One round: each rho_a, checked on the way for an answer that is too low and too high by all of eps."""
    n, r, K0 = len(it.A), it.r, len(blocks(len(it.A[0]), it.w))
    z, eps0 = 1 + Real(1, r), Real(r**K0, 32 * n * (r + 1) ** (2 * K0))
    eps = Real(1, 64 * (2 * n) * (r + 1) ** (2 * K0))  # K = K0 allows the largest error
    scale = rational_at(it.lam_end, ln(z) - eps0 / (12 * K0), ln(z))
    ideal = attention(*instance_for(it, kept, 1), weight=lambda logit: z**logit)
    true = attention(*instance_for(it, kept, scale))
    found = []
    for a, o, o_true in zip(it.A, ideal[:n], true[:n], strict=True):
        count = sum(keep and shared_ones(a, b) == 0 for b, keep in zip(it.B, kept, strict=True))
        require(abs(o_true - o), "<=", eps0 / 4)
        for answer in (o_true - eps, o_true + eps):
            o_hat = eps0 / 8 * floor(minimum(1, maximum(eps0, answer)) / (eps0 / 8) + Real(1, 2))
            require(abs(o_hat - o), "<=", eps0)
            X = floor(r**K0 * n * (1 / o_hat - 1) + Real(1, 2))
            require(X, "=", r**K0 * (n / o - n))
            rho = X * pow(r**K0, -1, r + 1) % (r + 1)
            require(rho, "=", count % (r + 1))
        found.append(rho)
    return found


def small(pick: Pick) -> Reduction:
    A, B = bit_vectors(pick, 2, 2), bit_vectors(pick, 2, 2)
    assume(any(A[0]) and A[0] < A[1] and B[0] <= B[1])
    return Reduction(A, B, pick((1, 2)), pick((1, 2)), pick(ENDS))


def larger(pick: Pick, most: int) -> Reduction:
    n, m = pick.between(1, most), pick.between(1, 8)
    A, B = bit_vectors(pick, n, m), bit_vectors(pick, n, m)
    assume(all(map(any, A)))
    return Reduction(A, B, pick.between(1, 2 * n), pick.between(1, 3), pick(ENDS))


@check(
    "for each sublist, outputs off by all of eps round to X_a and give N_a mod r + 1; half or more find a YES pair",
    every("2 distinct nonzero against 2 vectors of 2 bits, r and w in 1..2, lam' at either end", small),
    seeded("up to 3 against 3 vectors of up to 8 bits, r <= 2n, w <= 3", lambda pick: larger(pick, 3), draws=30),
    source="thm:parity",
    step="1.4, 1.6, 1.7, 1.8/2.1, 1.8/2.2, 1.8/2.3",
)
def reduction(it: Reduction) -> None:
    rounds = [any(residues(it, kept)) for kept in product((False, True), repeat=len(it.B))]
    if any(shared_ones(a, b) == 0 for a in it.A for b in it.B):
        require(Real(sum(rounds), len(rounds)), ">=", Real(1, 2))
    else:
        require(sum(rounds), "=", 0)


def one_round(pick: Pick) -> tuple[Reduction, tuple[bool, ...]]:
    it = larger(pick, 10)
    return it, pick.several(len(it.B), (True, False))


@check(
    "outputs off by all of eps round to X_a and give N_a mod r + 1",
    seeded("up to 10 against 10 vectors of up to 8 bits, one sublist, r <= 2n, w <= 3", one_round, draws=80),
    source="thm:parity",
    step="1.6, 1.7, 1.8/2.1",
)
def counting(instance: tuple[Reduction, tuple[bool, ...]]) -> None:
    residues(*instance)
