"""How large is large: the last value at which a claim is refuted, and a proof that it holds from the next one on."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache

from gmpy2 import ceil, exp2, is_finite, log2, mpfr, mpq

from checker.grid.numbers import written
from checker.kernel.certificate import Judgement
from checker.kernel.evaluate import Undecided, Undefined, enclose
from checker.kernel.interval import ends
from checker.kernel.statement import Statement
from checker.kernel.terms import Term, all_of, apply, fresh, negation, num
from checker.language.claims import Claim
from checker.run import variants
from checker.run.result import Threshold

PRINTED_BITS = 100  # a longer threshold is given by its logarithm
LOGARITHM_BITS = 24  # and one whose logarithm is longer than this, by the logarithm of that
DIGITS = 7
ROUNDED_UP = 1 + 2.0**-44  # more than the error of a power in floating point
QUICK_STEPS = 60  # for each proof, where nobody asked for the threshold


def least_threshold(claim: Claim, judgement: Judgement, is_thorough: bool) -> Threshold | None:
    """Of a proved statement under a limit with no parameters. None if nothing better than the proof's is certified."""
    statement, limit = claim.statement, claim.statement.limit
    assert limit is not None and judgement.threshold is not None
    n, above = limit.variable, judgement.threshold
    plain = variants.finite(statement)
    if limit.constant is not None and judgement.constant is not None:
        plain = variants.with_values(plain, {limit.constant: judgement.constant})
    if limit.small:
        plain, above = variants.with_values(plain, {n: 1 / n}), 1 / above
    found = _Search(claim, plain, n, above, is_thorough).threshold()
    return found and found._replace(is_inverse=limit.small)


def _raised(x: Term, logarithms: int) -> Term:
    return num(2) ** _raised(x, logarithms - 1) if logarithms else x


class _Search:
    """`above` is the threshold of the proof under the limit. Beyond it nothing is left to show."""

    def __init__(self, claim: Claim, statement: Statement, n: Term, above: Term, is_thorough: bool) -> None:
        self.steps = variants.STEPS if is_thorough else QUICK_STEPS
        self.slacks = [0, 1, 100, 10_000] if is_thorough else [0]
        self.claim, self.statement, self.n, self.above = claim, statement, n, above
        self.fails = cache(self._fails)

    def _value(self, x: mpq, logarithms: int) -> Term:
        """A value of N whose logarithm is x or, if N is whole, a little more."""
        if self.n.op == "real" or not logarithms:
            return _raised(written(x), logarithms)
        if logarithms == 2:
            return num(2) ** num(mpq(ceil(exp2(mpfr(x, 200)) * ROUNDED_UP)))
        leading, rest = written(mpq(ceil(exp2(mpfr(x % 1, 200) + 40) * ROUNDED_UP))), num(x // 1 - 40)
        return leading * num(2) ** rest

    def _fails(self, x: mpq, logarithms: int) -> bool:
        there = variants.with_values(self.statement, {self.n: self._value(x, logarithms)})
        if logarithms < 2:
            return variants.counterexample(there) is not None
        # No interval reaches this far, but the normal form takes the logarithms of such powers.
        failure = Statement((), all_of(*there.hypotheses, negation(there.conclusion)))
        return not there.variables and variants.is_proved(self.claim, failure, QUICK_STEPS // 3)

    def _ladder(self) -> list[tuple[mpq, int]]:
        """Values from the proof's threshold down, each as a number and how many logarithms of N it is."""
        top = mpfr("inf")
        with suppress(Undecided, Undefined):
            top = log2(mpfr(ends(enclose(self.above, {}, 64))[1]))
        steps = [(mpq(x), 0) for x in (*range(-1, 12), 14, 16, 20, 24, 32, 48)]
        steps += [(mpq(2**bits), 0) for bits in (*range(6, 24), *range(24, PRINTED_BITS + 1, 4))]
        steps += [(mpq(2**bits), 1) for bits in range(7, LOGARITHM_BITS + 1)]
        steps += [(mpq(bits), 2) for bits in (LOGARITHM_BITS + 1, *[2**k for k in range(5, 12)])]
        sizes = [log2(max(x, 1)) if logs == 0 else x if logs == 1 else 2**x for x, logs in steps]
        reach = sum(size <= top for size in sizes) + 1 if is_finite(top) else len(steps)
        return steps[:reach][::-1]

    def threshold(self) -> Threshold | None:
        ladder = self._ladder()
        place = next((i for i, step in enumerate(ladder) if self.fails(*step)), None)
        if place is None:
            return Threshold(None, None) if self._holds(None, 0) else None
        if place == 0:
            return None
        (high, logarithms), (low, fewer) = ladder[place - 1 : place + 1]
        low = low if fewer == logarithms else mpq(int(log2(low)))
        is_exact = self.n.op == "int" and not logarithms
        unit = mpq(1) if is_exact else mpq(10) ** (len(str(int(abs(high)))) - DIGITS)
        low, high = _bisected(low, high, unit, lambda x: self.fails(x, logarithms))
        for slack in self.slacks:  # right at the crossing, the proof may not get through
            if self._holds(high + slack * unit, logarithms):
                return Threshold(low, high + slack * unit, logarithms, is_exact and not slack)
        return None

    def _holds(self, start: mpq | None, logarithms: int) -> bool:
        """From there on. Far out that is shown in t, for N = 2^t, which takes in every N."""
        n, t = self.n, fresh("t", "real", self.statement.variables)
        scales = [(n, self.statement, () if start is None else (n >= written(start),), self.above)] * (not logarithms)
        if start is not None and start > 0:
            depth = max(1, logarithms)
            first = written(start) if logarithms else apply("log", written(start), 2)
            last = apply("log", self.above if depth == 1 else apply("log", self.above, 2), 2)
            scales.append((t, variants.with_values(self.statement, {n: _raised(t, depth)}), (t >= first,), last))
        for x, statement, beyond, last in scales:
            for bounds in (beyond, (*beyond, x <= last)):
                found = variants.judged(self.claim, variants.finite(statement, *bounds), self.steps)
                if found and found[0].verdict == "refuted":
                    break
                if found:  # vacuous too: then the proof's own threshold is no greater
                    return True
        return False


def _bisected(low: mpq, high: mpq, unit: mpq, fails: Callable[[mpq], bool]) -> tuple[mpq, mpq]:
    while high - low > unit:
        middle = max((low + high) / 2 // unit, low // unit + 1) * unit
        low, high = (middle, high) if fails(middle) else (low, middle)
    return low, high
