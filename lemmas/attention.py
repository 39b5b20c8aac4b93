"""The one implementation of attention, which every construction in this folder runs."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from checker.constructions import Number, Real, exp

Vector: TypeAlias = Sequence[Number]
Matrix: TypeAlias = Sequence[Vector]
Weight: TypeAlias = Callable[[Number], Number]


def dot(u: Vector, v: Vector) -> Number:
    total: Number = 0
    for x, y in zip(u, v, strict=True):
        if not (is_plain_zero(x) or is_plain_zero(y)):
            total = x * y if is_plain_zero(total) else total + x * y
    return total


def is_plain_zero(x: Number) -> bool:
    """Most entries are, and skipping them saves most of the time."""
    return type(x) is int and x == 0


def times(rows: Matrix, matrix: Matrix) -> list[list[Number]]:
    columns = transposed(matrix)
    return [[dot(row, column) for column in columns] for row in rows]


def transposed(matrix: Matrix) -> list[Vector]:
    return list(zip(*matrix, strict=True))


def logits(queries: Matrix, keys: Matrix) -> list[list[Number]]:
    return [[dot(query, key) for key in keys] for query in queries]


def softmax(row: Vector, weight: Weight = exp) -> list[Real]:
    weights = [weight(logit) for logit in row]
    total = sum(weights, Real(0))
    return [Real(w, total) for w in weights]


def attention(
    queries: Matrix, keys: Matrix, values: Vector, weight: Weight = exp, mask_diagonal: bool = False
) -> list[Real]:
    """One output for each query. Value coordinates do not interact, so there is just one.

    `weight` stands in for exp: z^x measures logits in units of ln(z), which keeps the outputs rational.
    """
    outputs = []
    for i, row in enumerate(logits(queries, keys)):
        seen = [j for j in range(len(keys)) if not (mask_diagonal and j == i)]
        outputs.append(Real(dot(softmax([row[j] for j in seen], weight), [values[j] for j in seen])))
    return outputs
