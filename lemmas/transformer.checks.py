"""One attention unit decides orthogonal vectors, inner products and similarities."""

from collections.abc import Callable
from itertools import combinations_with_replacement
from typing import NamedTuple

from attention import times, transposed
from instances import bit_vectors, shared_ones
from transformer import (
    COSINES,
    LEAST,
    MAX_IP,
    MIN_IP,
    MOST,
    ORTHOGONAL,
    Question,
    brute_force,
    diagonal,
    gap_among,
    row_outputs,
    threshold_or,
)

from checker.constructions import Family, Finding, Number, Pick, Real, assume, check, every, require, seeded

TARGETS = (Real(1), Real(1, 2), Real(49, 100), Real(0))
DISTINCT = "The statements are missing. A pair is taken to be two distinct documents."


def ask(pick: Pick, problem: str, n: int, ell: int, zeros: bool = False) -> Question:
    documents = bit_vectors(pick, n, ell)
    assume(zeros or all(map(any, documents)))
    t: Number = pick(TARGETS) if problem in COSINES else 0 if problem == ORTHOGONAL else pick.between(1, ell)
    return Question(problem, documents, t)


def targets(problem: str) -> str:
    return ", t = 0, 0.49, 1/2 or 1" if problem in COSINES else "" if problem == ORTHOGONAL else ", t from 1 to ell"


def small(problem: str, zeros: bool = False) -> Family[Question]:
    return every(
        f"{problem} on 2 or 3 {'' if zeros else 'nonzero '}documents of up to 3 bits{targets(problem)}",
        lambda pick: ask(pick, problem, pick.between(2, 3), pick.between(1, 3), zeros),
    )


def larger(problem: str) -> Family[Question]:
    def build(pick: Pick) -> Question:
        n, ell = pick.between(4, 8), pick.between(4, 10)
        # Dense documents for the smallest, and sparse ones for the largest, or nearly every answer would be YES.
        bits = (0, 0, 1) if problem in (MAX_IP, MOST) else (1, 1, 1, 0)
        documents = tuple(pick.several(ell, bits) for _ in range(n))
        assume(all(map(any, documents)))
        t: Number = Real(pick.between(1, 10), 10) if problem in COSINES else pick.between(1, 4)
        return Question(problem, documents, 0 if problem == ORTHOGONAL else t)

    return seeded(f"{problem} on 4 to 8 nonzero documents of 4 to 10 bits", build, draws=40)


def decides(question: Question, answer: int, masked: bool = False, Delta: Real | None = None) -> None:
    n = len(question.documents)
    outputs = row_outputs(question, masked, Delta)[:n]
    require(threshold_or(outputs, n), "=", answer, outputs=outputs, cut=Real(1, n + 1))


def no_instances(family: Family[Question]) -> Family[Question]:
    def build(pick: Pick) -> Question:
        question = family.build(pick)
        assume(not brute_force(question))
        return question

    return every(f"NO instances of {family.text}", build)


def shape(pick: Pick) -> tuple[int, int, int]:
    d = pick.between(1, 4)
    return pick((1, -1, 7)), d, d + pick.between(0, 2)


@check("QK^T = lam*I", every("lam = 1, -1 or 7, up to 4 rows and up to 2 more columns", shape), source="Lemma 207")
def diagonal_product(instance: tuple[int, int, int]) -> None:
    lam, d, columns = instance
    product = times(diagonal(lam, d, columns), transposed(diagonal(1, d, columns)))
    require(product, "=", [[lam * (i == j) for j in range(d)] for i in range(d)])


# What holds: two or more documents, the first n rows, and for the two largest-pair problems a masked diagonal.

RIGHT = "the transformer's output is the brute-force answer"
MASKED = f"with the diagonal masked, {RIGHT}"


@check(RIGHT, small(ORTHOGONAL), larger(ORTHOGONAL), source="Theorem 211")
def orthogonal(question: Question) -> None:
    decides(question, brute_force(question))


@check(RIGHT, small(MIN_IP), larger(MIN_IP), source="Lemma 212, Theorem 213")
def min_ip(question: Question) -> None:
    decides(question, brute_force(question))


@check(RIGHT, small(LEAST), larger(LEAST), source="Lemma 217, Theorem 218")
def least_similar(question: Question) -> None:
    decides(question, brute_force(question))


@check(MASKED, small(MAX_IP, zeros=True), larger(MAX_IP), source="Lemma 212, Theorem 213", inferred=DISTINCT)
def max_ip_masked(question: Question) -> None:
    decides(question, brute_force(question), masked=True)


@check(MASKED, small(MOST), larger(MOST), source="Lemma 216, Theorem 218", inferred=DISTINCT)
def most_similar_masked(question: Question) -> None:
    decides(question, brute_force(question), masked=True)


def fails(
    text: str, family: Family[Question], source: str, finding: Finding
) -> Callable[[Callable[[Question], None]], Callable[[Question], None]]:
    return check(text, family, source=source, expect="refuted", finding=finding, inferred=DISTINCT)


# Each row attends to itself.

ITSELF = "Each row attends to itself, so a NO instance over distinct pairs answers YES. Mask the diagonal."


@fails(RIGHT, small(MAX_IP), "Lemma 212", Finding("fault", ITSELF, "max_ip_masked"))
def max_ip(question: Question) -> None:
    decides(question, brute_force(question))


@fails(RIGHT, small(MOST), "Lemma 216", Finding("fault", ITSELF, "most_similar_masked"))
def most_similar(question: Question) -> None:
    decides(question, brute_force(question))


@check(f"if a document may pair with itself, {RIGHT}", small(MAX_IP, zeros=True), source="Lemma 212")
def max_ip_with_itself(question: Question) -> None:
    decides(question, brute_force(question, with_itself=True))


@check(
    "unmasked, the answer is always YES: right only if a document may pair with itself", small(MOST), source="Lemma 216"
)
def most_similar_always_yes(question: Question) -> None:
    require(brute_force(question, with_itself=True), "=", 1)
    decides(question, 1)


# The sentinel's own row.

ALL_ROWS = f"with the OR over all n + 1 rows, {RIGHT}"
SENTINEL = "The final OR must read the first n rows only. The sentinel's own row makes it answer YES."


def reads_all_rows(question: Question, answer: int) -> None:
    outputs = row_outputs(question)
    require(threshold_or(outputs, len(question.documents)), "=", answer, outputs=outputs)


@fails(ALL_ROWS, small(ORTHOGONAL), "Theorem 211", Finding("condition", SENTINEL, "orthogonal"))
def orthogonal_all_rows(question: Question) -> None:
    reads_all_rows(question, brute_force(question))


@fails(ALL_ROWS, small(MIN_IP), "Theorem 213", Finding("condition", SENTINEL, "min_ip"))
def min_ip_all_rows(question: Question) -> None:
    reads_all_rows(question, brute_force(question))


@fails(ALL_ROWS, small(LEAST), "Theorem 218", Finding("condition", SENTINEL, "least_similar"))
def least_similar_all_rows(question: Question) -> None:
    reads_all_rows(question, brute_force(question))


@check(
    "with the OR over all n + 1 rows, every NO instance answers YES",
    *[no_instances(small(problem)) for problem in (ORTHOGONAL, MIN_IP, LEAST)],
    source="Theorem 211, Theorem 213, Theorem 218",
)
def all_rows_always_yes(question: Question) -> None:
    reads_all_rows(question, 1)


# Zero vectors.

ZEROS = "Zero vectors have the value 0, and must be handled first, as the proof for OV mentions."


@check(
    f"if a zero vector is answered YES beforehand, {RIGHT}",
    small(ORTHOGONAL, zeros=True),
    small(MIN_IP, zeros=True),
    source="Lemma 209, Lemma 212",
)
def zeros_handled(question: Question) -> None:
    if all(map(any, question.documents)):
        decides(question, brute_force(question))
    else:
        require(brute_force(question), "=", 1)


@fails(RIGHT, small(ORTHOGONAL, zeros=True), "Lemma 209", Finding("condition", ZEROS, "zeros_handled"))
def orthogonal_zeros(question: Question) -> None:
    decides(question, brute_force(question))


@fails(RIGHT, small(MIN_IP, zeros=True), "Lemma 212", Finding("condition", ZEROS, "zeros_handled"))
def min_ip_zeros(question: Question) -> None:
    decides(question, brute_force(question))


# The ends of the ranges, and the gap.


@fails(
    RIGHT,
    every(
        "Min-IP at t = 0 on the small instances of OV", lambda p: small(ORTHOGONAL).build(p)._replace(problem=MIN_IP)
    ),
    "Lemma 205",
    Finding("condition", "At t = 0 the sentinel equals a binary row. Lemma 205 requires t >= 1.", "min_ip"),
)
def min_ip_target_zero(question: Question) -> None:
    decides(question, brute_force(question))


@fails(
    RIGHT,
    every("Min-IP on one nonzero document of up to 3 bits", lambda pick: ask(pick, MIN_IP, 1, pick.between(1, 3))),
    "Lemma 212",
    Finding("condition", "There must be two documents. A single one has no pair, but attends to itself.", "min_ip"),
)
def min_ip_one_document(question: Question) -> None:
    decides(question, brute_force(question))


class Two(NamedTuple):
    first: Question
    second: Question


def two_instances(pick: Pick) -> Two:
    ell = pick.between(1, 3)
    first = ask(pick, LEAST, 2, ell)
    second = first._replace(documents=bit_vectors(pick, 2, ell))
    assume(all(map(any, second.documents)) and not brute_force(first) and not brute_force(second))
    return Two(first, second)


@check(
    f"with the gap of the first instance's cosines, on the second {RIGHT}",
    every(f"two NO instances of least-similar on 2 documents of up to 3 bits{targets(LEAST)}", two_instances),
    source="Lemma 214",
    expect="refuted",
    finding=Finding(
        "reading", "The gap must be taken over all rejecting cosines, not one instance's.", "least_similar"
    ),
)
def gap_of_one_instance(instances: Two) -> None:
    first, second = instances
    pairs = [(shared_ones(v, w), sum(v) * sum(w)) for v, w in combinations_with_replacement(first.documents, 2)]
    decides(second, brute_force(second), Delta=gap_among(LEAST, first.t, pairs))
