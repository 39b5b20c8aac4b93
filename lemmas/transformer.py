"""The transformers of the second text, and the five problems by brute force."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import floor, prod
from typing import NamedTuple

from attention import Matrix, Vector, attention, times
from instances import Bits, shared_ones

from checker.constructions import Number, Real, ln, maximum, minimum, sqrt

ORTHOGONAL, MAX_IP, MIN_IP, MOST, LEAST = "OV", "Max-IP", "Min-IP", "most-similar", "least-similar"
MAXIMISING, COSINES = (MAX_IP, MOST), (MOST, LEAST)


class Question(NamedTuple):
    """Is there a pair of documents that reaches the target t? For OV, t is 0."""

    problem: str
    documents: tuple[Bits, ...]
    t: Number


def accepts(problem: str, t: Number, shared: int, sizes: int) -> bool:
    """For a pair that shares so many ones, and whose numbers of ones have the product `sizes`."""
    measure, target = (shared**2, t * t * sizes) if problem in COSINES else (shared, t)
    return measure >= target if problem in MAXIMISING else measure <= target


def brute_force(question: Question, with_itself: bool = False) -> int:
    pairs = (combinations_with_replacement if with_itself else combinations)(question.documents, 2)
    return int(any(accepts(question.problem, question.t, shared_ones(v, w), sum(v) * sum(w)) for v, w in pairs))


def gap_among(problem: str, t: Number, pairs: Iterable[tuple[int, int]]) -> Real:
    """Lemma 214: the distance from t to the nearest rejecting cosine of those pairs."""
    rejected = [shared / sqrt(sizes) for shared, sizes in pairs if not accepts(problem, t, shared, sizes)]
    return minimum(1, *[abs(cosine - t) for cosine in rejected])


@cache
def gap(problem: str, t: Number, ell: int) -> Real:
    if problem not in COSINES:
        return Real(1)
    sizes = combinations_with_replacement(range(1, ell + 1), 2)
    return gap_among(problem, t, {(shared, a * b) for a, b in sizes for shared in range(max(0, a + b - ell), a + 1)})


def scale(question: Question, Delta: Real) -> int:
    """The least whole lam with n*largest*exp(-lam*Delta) < 1/(2*(n + 1))."""
    n, ell = len(question.documents), len(question.documents[0])
    largest = sqrt(ell) if question.problem in COSINES else ell
    return floor(ln(2 * (n + 1) * n * largest) / Delta) + 1


def embedded(question: Question) -> Matrix:
    """The documents and the sentinel after the input MLP of Lemma 205 or 206, which sees nothing but a row."""
    problem, documents, t = question
    ell = len(documents[0])
    if problem == ORTHOGONAL:
        return [*documents, (0,) * ell]
    sentinel = (*[0] * (ell - 1), t + (2 if problem in COSINES else 1))

    def image(row: Vector) -> Vector:
        if row == sentinel:
            return [*[0] * ell, t + 1]
        entry = 1 / sqrt(sum(row, Real(0))) if problem in COSINES else 1
        return [*(entry if bit else 0 for bit in row), 1]

    return [image(row) for row in [*documents, sentinel]]


def diagonal(entry: int, rows: int, columns: int) -> Matrix:
    """The Q and K of Lemma 207."""
    return [[entry if i == j else 0 for j in range(columns)] for i in range(rows)]


def row_outputs(question: Question, masked: bool = False, Delta: Real | None = None) -> list[Real]:
    """One for each document, and last the sentinel's own."""
    problem, documents, t = question
    ell, X = len(documents[0]), embedded(question)
    lam, d = scale(question, gap(problem, t, ell) if Delta is None else Delta), len(X[0])
    Q, K = diagonal(lam if problem in MAXIMISING else -lam, d, d), diagonal(1, d, d)
    values = [value for (value,) in times(X, [[int(k < ell)] for k in range(d)])]
    return attention(times(X, Q), times(X, K), values, mask_diagonal=masked)


def threshold_or(outputs: Iterable[Real], n: int) -> Real:
    """Lemma 203: 1 if an output reaches 1/(n + 1), and 0 if all are below half of that."""
    a, b = Real(1, 2 * (n + 1)), Real(1, n + 1)
    return 1 - Real(prod(1 - minimum(1, maximum(0, (x - a) / (b - a))) for x in outputs))
