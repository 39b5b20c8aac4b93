"""The gadgets of thm:ldovlb and thm:curve, and the entries of rem:entries."""

from math import ceil
from typing import NamedTuple

from attention import Matrix, Vector, attention, logits
from instances import ENDS, Bits, bit_vectors, rational_at, shared_ones

from checker.constructions import Pick, Real, assume, check, every, ln, require, seeded, sqrt

EPSILONS = (Real(1, 6), Real(1, 100), Real(499, 1000))
CHEN = "fact:chen is missing. Its instances are taken to be binary vectors whose inner products are at most T."


class Gap(NamedTuple):
    """A YES instance has a pair with inner product T. In a NO instance all are at most T/tau."""

    A: tuple[Bits, ...]
    B: tuple[Bits, ...]
    T: int
    tau: int
    eps: Real
    lam_end: str  # of the window that the proof allows
    xi_end: str

    @property
    def eta(self) -> Real:
        return (1 - 2 * self.eps) / 4

    def scale(self, low: Real, high: Real) -> tuple[Real, Real]:
        """lam with lam*T*(1 - 1/tau) - 2*ln(1/eta) between low and high, and t*."""
        odds = ln((1 - self.eta) / self.eta)
        xi = rational_at(self.xi_end, odds, odds + Real(1, 10))
        product = rational_at(self.lam_end, low + 2 * ln(1 / self.eta), high + 2 * ln(1 / self.eta))
        lam = product / (self.T * (1 - Real(1, self.tau)))
        return lam, lam * self.T - xi


class Instance(NamedTuple):
    queries: Matrix
    keys: Matrix
    values: Vector


def small(pick: Pick) -> Gap:
    """By symmetry the first query's ones come first. The second is zero."""
    ones = pick((4, 2))
    A = ((1,) * ones + (0,) * (4 - ones), (0,) * 4)
    B = bit_vectors(pick, 2, 4)
    assume(B[0] <= B[1] and all(shared_ones(A[0], y) in (0, 1, 4) for y in B))
    return Gap(A, B, 4, 4, pick(EPSILONS[::2]), pick(ENDS), pick(ENDS))


def extreme(pick: Pick, most: int) -> Gap:
    """Each key meets the all-ones query in exactly T/tau places, in none, or for a planted key in all T."""
    n, tau, low = pick.between(2, most), pick((4, 5, 8)), pick((1, 2))
    T = tau * low
    sizes = [low] * n if pick((True, False)) else list(pick.several(n, (0, low)))
    if pick((False, True)):
        sizes[pick(range(n))] = T
    B = tuple(tuple(int(k < size) for k in range(T)) for size in sizes)
    A = ((1,) * T, *bit_vectors(pick, n - 1, T))
    return Gap(A, B, T, tau, pick(EPSILONS), pick(ENDS), pick(ENDS))


SMALL = every("2 keys of 4 bits in the gap, T = tau = 4, eps = 1/6 or 499/1000, lam and xi at either end", small)
PLANTED = "keys at T/tau or 0, with or without one at T, tau = 4, 5 or 8, three eps, lam and xi at either end"


def gadget(gap: Gap, group: tuple[Bits, ...], lam: Real, t_star: Real, copies: int, size: int) -> Instance:
    zero = (0,) * len(group[0])
    queries = [[*(lam if bit else 0 for bit in x), t_star] for x in gap.A]
    keys = [(*y, 0) for y in group] * copies + [(*zero, 1)] * copies
    values = [1] * (len(group) * copies) + [0] * copies
    return Instance([*queries, *[(*zero, 0)] * (size - len(queries))], keys, values)


def above_threshold(gap: Gap) -> tuple[Instance, Real]:
    n = len(gap.A)
    lam, t_star = gap.scale(ln(n) + Real(1, 10), ln(n) + Real(1, 5))
    return gadget(gap, gap.B, lam, t_star, 1, n + 1), lam


def answers(gap: Gap, group: tuple[Bits, ...], instance: Instance, lam: Real) -> tuple[bool, bool]:
    """Checks each row. Returns the decision when every output is too low by eps, and when too high."""
    require(len(instance.queries), "=", len(instance.keys))
    everything = [logit for row in logits(instance.queries, instance.keys) for logit in row]
    require(min(everything), ">=", 0)
    require(max(everything), "<=", lam * gap.T)
    outputs = attention(*instance)[: len(gap.A)]
    for x, o in zip(gap.A, outputs, strict=True):
        best = max(shared_ones(x, y) for y in group)
        if best == gap.T:
            require(o, ">=", 1 - gap.eta)
        elif best * gap.tau <= gap.T:
            require(o, "<=", gap.eta)
    return any(o - gap.eps > Real(1, 2) for o in outputs), any(o + gap.eps > Real(1, 2) for o in outputs)


def is_yes(gap: Gap) -> bool:
    return any(shared_ones(x, y) == gap.T for x in gap.A for y in gap.B)


@check(
    "logits lie in [0, lam*T], YES rows reach 1 - eta, NO rows stay below eta, and errors of eps keep the answer",
    SMALL,
    seeded(f"up to 12 {PLANTED}", lambda pick: extreme(pick, 12), draws=60),
    source="thm:ldovlb",
    step="1.3, 1.4/2.2, 1.5, 1.6/2.1",
    inferred=CHEN,
)
def above(gap: Gap) -> None:
    require(answers(gap, gap.B, *above_threshold(gap)), "=", [is_yes(gap)] * 2)


@check(
    "the same for each group of keys with its copies, there are n to 2n keys, and some group finds the planted pair",
    every("the small gap instances with alpha = 1/2", lambda pick: (small(pick), Real(1, 2))),
    seeded(
        f"up to 8 {PLANTED}, alpha = 1, 1/2 or 1/5",
        lambda pick: (extreme(pick, 8), pick((Real(1), Real(1, 2), Real(1, 5)))),
        draws=40,
    ),
    source="thm:curve",
    step="1.3, 1.4, 1.5/2.2, 1.6, 1.7/2.1",
    inferred=CHEN,
)
def below(instance: tuple[Gap, Real]) -> None:
    gap, alpha = instance
    n = len(gap.A)
    size = ceil(n**alpha)
    groups = [gap.B[start : start + size] for start in range(0, n, size)]
    require(len(groups), "<=", 2 * n ** (1 - alpha))
    lam, t_star = gap.scale(alpha * ln(n) + 1, alpha * ln(n) + Real(11, 10))
    decisions = []
    for group in groups:
        copies = ceil(Real(n, len(group) + 1))
        keys = copies * (len(group) + 1)
        require(keys, ">=", n)
        require(keys, "<=", 2 * n)
        decisions.append(answers(gap, group, gadget(gap, group, lam, t_star, copies, keys), lam))
    require([any(side) for side in zip(*decisions, strict=True)], "=", [is_yes(gap)] * 2)


@check(
    "with a block for the last coordinate, and rescaled, Q'K'^T/d' has the same logits and entries of at most B",
    seeded(f"up to 4 {PLANTED}, s too", lambda pick: (extreme(pick, 4), pick(ENDS)), draws=30),
    source="rem:entries",
    step="1.1, 1.2",
    inferred=CHEN,
)
def entries(instance: tuple[Gap, str]) -> None:
    gap, s_end = instance
    (queries, keys, _), lam = above_threshold(gap)
    Q = [[*query[:-1], *[Real(query[-1], gap.T + 1)] * (gap.T + 1)] for query in queries]
    K = [[*key[:-1], *[key[-1]] * (gap.T + 1)] for key in keys]
    require(max(x for query in Q for x in query), "<=", lam)
    d = len(Q[0])
    s = rational_at(s_end, sqrt(d / lam), 2 * sqrt(d / lam))
    Q, K = [[s * x for x in query] for query in Q], [[d / s * x for x in key] for key in K]
    require([[Real(x, d) for x in row] for row in logits(Q, K)], "=", logits(queries, keys))
    require(max(x * x for row in Q + K for x in row), "<=", 4 * d * lam)
