"""Softmax under perturbed logits."""

from typing import NamedTuple

from attention import attention, softmax

from checker.constructions import Pick, Real, check, every, exp, require, seeded

ETAS = (Real(1), Real(1, 4), Real(1, 1000))


class Row(NamedTuple):
    eta: Real
    logits: tuple[int, ...]
    moved: tuple[Real, ...]
    values: tuple[Real, ...]


def corner(pick: Pick) -> Row:
    n, eta = pick.between(1, 3), pick(ETAS)
    logits = (0, *pick.several(n - 1, (0, 1, -20)))
    moved = tuple(logit + pick((eta, -eta)) for logit in logits)
    return Row(eta, logits, moved, pick.several(n, (Real(1), Real(-1))))


def interior(pick: Pick) -> Row:
    n, eta = pick.between(1, 20), pick(ETAS)
    logits = pick.several(n, range(-9, 10))
    moved = tuple(logit + eta * pick.between(-4, 4) / 4 for logit in logits)
    return Row(eta, logits, moved, tuple(Real(pick.between(-8, 8), 8) for _ in range(n)))


@check(
    "each weight moves by a factor within exp(2*eta), and all weights and the output by at most exp(2*eta) - 1",
    every("up to 3 keys with logits 0, 1 or -20, each moved by all of eta = 1, 1/4 or 1/1000, values 1 or -1", corner),
    seeded("up to 20 keys with logits in -9..9, moved by up to eta, values in [-1, 1]", interior, draws=100),
    source="lem:perturb",
    step="1.1, 1.2, 1.3",
)
def stable(row: Row) -> None:
    factor = exp(2 * row.eta)
    pairs = list(zip(softmax(row.logits), softmax(row.moved), strict=True))
    for before, after in pairs:
        require(after, "<=", factor * before)
        require(after, ">=", before / factor)
    require(sum(abs(after - before) for before, after in pairs), "<=", factor - 1)
    (o,), (moved,) = (attention([[1]], [[x] for x in logits], row.values) for logits in (row.logits, row.moved))
    require(abs(moved - o), "<=", factor - 1)


@check(
    "the worst case, a light key that rises while all others fall, comes within a thousandth of the exponent 2*eta",
    every("2 to 8 keys, eta = 1, 1/4 or 1/1000", lambda pick: (pick.between(2, 8), pick(ETAS))),
    source="lem:perturb",
    step="1.1",
)
def worst_case(instance: tuple[int, Real]) -> None:
    n, eta = instance
    before, after = softmax([-20] + [0] * (n - 1)), softmax([eta - 20] + [-eta] * (n - 1))
    require(after[0] / before[0], "<=", exp(2 * eta))
    require(after[0] / before[0], ">", exp(2 * eta * Real(999, 1000)))
