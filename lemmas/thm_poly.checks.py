"""The polynomial method: feature maps, and the algorithms of thm:poly and prop:polyhigh."""

from collections.abc import Iterator
from math import ceil, comb, factorial, floor
from typing import NamedTuple

from attention import Matrix, Vector, attention, dot, logits, transposed

from checker.constructions import Number, Pick, Real, check, every, exp, ln, minimum, require, seeded


def taylor(g: int, x: Number) -> Real:
    return sum((Real(x) ** t / factorial(t) for t in range(g)), Real(0))


def monomials(x: Vector, g: int) -> Iterator[tuple[Real, int]]:
    """x^alpha and alpha! for each multi-index alpha with |alpha| < g."""
    if not x:
        yield Real(1), 1
        return
    for first in range(g):
        power = Real(x[0]) ** first
        yield from ((power * rest, factorial(first) * divisor) for rest, divisor in monomials(x[1:], g - first))


def query_features(q: Vector, g: int) -> list[Real]:
    return [monomial / divisor for monomial, divisor in monomials(q, g)]


def key_features(k: Vector, g: int) -> list[Real]:
    return [monomial for monomial, _ in monomials(k, g)]


class Pair(NamedTuple):
    q: Vector
    k: Vector
    g: int


def small_pair(pick: Pick) -> Pair:
    d = pick.between(1, 2)
    return Pair(pick.several(d, (0, 1, -2)), pick.several(d, (0, 1, Real(-1, 3))), pick.between(1, 5))


def larger_pair(pick: Pick) -> Pair:
    d = pick.between(1, 5)
    q, k = ([Real(pick.between(-20, 20), 7) for _ in range(d)] for _ in range(2))
    return Pair(q, k, pick.between(1, 7))


@check(
    "P_g(<q, k>) = <Phi_q(q), Phi_k(k)>, and both vectors have r_g = binomial(d' + g - 1, d') coordinates",
    every("up to 2 coordinates with 3 values each, g <= 5", small_pair),
    seeded("up to 5 coordinates in sevenths, g <= 7", larger_pair, draws=60),
    source="thm:poly",
    step="1.5",
)
def features(pair: Pair) -> None:
    q, k, g = pair
    left, right = query_features(q, g), key_features(k, g)
    require(dot(left, right), "=", taylor(g, dot(q, k)))
    require([len(left), len(right)], "=", [comb(len(q) + g - 1, len(q))] * 2)


class Problem(NamedTuple):
    queries: Matrix
    keys: Matrix
    values: Vector


def shifted(problem: Problem) -> Problem:
    queries, keys, values = problem
    return Problem([[*q, -dot(q, keys[0])] for q in queries], [[*k, 1] for k in keys], values)


def rounded(problem: Problem, L: int) -> Problem:
    def nearest(row: Vector) -> list[Real]:
        return [Real(floor(Real(x) * 2**L + Real(1, 2)), 2**L) for x in row]

    return Problem([*map(nearest, problem.queries)], [*map(nearest, problem.keys)], nearest(problem.values))


def low_rank(problem: Problem, g: int) -> list[Real]:
    """The algorithm of step 1.7, which never forms a logit."""
    columns = transposed([key_features(k, g) for k in problem.keys])
    U, u = [dot(column, problem.values) for column in columns], [sum(column, Real(0)) for column in columns]
    return [Real(dot(U, row), dot(u, row)) for row in (query_features(q, g) for q in problem.queries)]


def with_spread(pick: Pick, n: int, d: int, spread: Real) -> Problem:
    """Queries scaled so that each row's spread is all but `spread`. Entries are at most n, so that K2 = 1."""
    keys = [[Real(pick.between(-6, 6), 3) for _ in range(d)] for _ in range(n)]
    queries = []
    for _ in range(n):
        q = pick.several(d, (1, -1, 0))
        row = [Real(dot(q, k)) for k in keys]
        width = max(max(row) - min(row), Real(1))
        queries.append([x * Real(floor(spread * 3**12), 3**12) / width for x in q])
    return Problem(queries, keys, pick.several(n, (1, -1, Real(1, 3))))


def require_accuracy(problem: Problem, prepared: Problem, g: int, R: Real, beta: int) -> None:
    n = Real(len(problem.keys))
    for row in logits(prepared.queries, prepared.keys):
        for logit in row:
            require(abs(Real(logit)), "<=", R)
            require(abs(taylor(g, logit) / exp(logit) - 1), "<=", n ** (-beta - 2))
    outputs = low_rank(prepared, g)
    require(outputs, "=", attention(*prepared, weight=lambda logit: taylor(g, logit)))
    for o, after_rounding, answer in zip(attention(*problem), attention(*prepared), outputs, strict=True):
        require(abs(after_rounding - o), "<=", 4 * n ** (-beta - 3))
        require(abs(answer - after_rounding), "<=", 3 * n ** (-beta - 2))
        require(abs(answer - o), "<=", n**-beta)


def grid_bits(n: int, beta: int) -> int:
    """L = ceil(K1*log2(n)) for K1 = K2 + beta + 5."""
    return int(n ** (1 + beta + 5) - 1).bit_length()


def kappa(beta: int) -> Real:
    """For gamma0 = 1."""
    return minimum(Real(1, 4), exp(-(beta + 4)) / (2 * exp(1)))


def logarithmic(pick: Pick) -> tuple[Problem, int]:
    n, beta = pick.between(6, 10), pick((1, 2))
    return with_spread(pick, n, pick.between(1, 3), kappa(beta) * ln(n)), beta


@check(
    "shifted, rounded and run on the features, each output is within n^(-beta), by way of the bounds of each step",
    seeded(
        "6 to 10 keys in up to 3 dimensions at spread kappa*ln(n), beta = 1 or 2, gamma0 = 1", logarithmic, draws=12
    ),
    source="thm:poly",
    step="1.2, 1.3, 1.4, 1.7, 1.8",
)
def algorithm(instance: tuple[Problem, int]) -> None:
    problem, beta = instance
    n = len(problem.keys)
    prepared = rounded(shifted(problem), grid_bits(n, beta))
    require_accuracy(problem, prepared, ceil(ln(n)), 2 * kappa(beta) * ln(n), beta)


@check(
    "rounded, shifted and run on the features, each output is within n^(-beta), by way of the same bounds",
    seeded(
        "5 or 6 keys in 1 dimension at spread 1, a = beta = 1",
        lambda pick: with_spread(pick, pick((5, 6)), 1, Real(1)),
        draws=3,
    ),
    source="prop:polyhigh",
    step="1.2, 1.3",
)
def high_precision(problem: Problem) -> None:
    n, a, beta = len(problem.keys), 1, 1
    g = ceil(Real(2 * (beta + 5), a) * ln(n) / ln(ln(n)))
    require_accuracy(problem, shifted(rounded(problem, grid_bits(n, beta))), g, (ln(n) / ln(2)) ** (1 - a) + 1, beta)


def coarse(pick: Pick) -> tuple[Problem, int]:
    return with_spread(pick, pick.between(2, 5), pick.between(1, 2), Real(1, 2)), pick.between(3, 8)


@check(
    "where it is not negligible, the output error is at most (1 + s)/(1 - s) - 1 for s = exp(2*R)*(e*R/g)^g",
    seeded("up to 5 keys in up to 2 dimensions, R = 1/2, g in 3..8", coarse, draws=30),
    source="thm:poly",
    step="1.4, 1.8",
)
def output_error(instance: tuple[Problem, int]) -> None:
    (problem, g), R = instance, Real(1, 2)
    slack = exp(2 * R) * (exp(1) * R / g) ** g
    for o, answer in zip(attention(*problem), low_rank(shifted(problem), g), strict=True):
        require(abs(answer - o), "<=", (1 + slack) / (1 - slack) - 1)
