"""How tight is a constant: the value at which the claim goes from proved to refuted, with both sides certified."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gmpy2 import mpq

from checker.grid.numbers import rounded, simplest_between
from checker.kernel.statement import Statement
from checker.kernel.terms import Term, num, subterms
from checker.language.claims import Claim
from checker.run import variants
from checker.run.result import Edge

CLOSE = mpq(1, 10**7)  # how near, as a share of their size, the two sides are brought
FACTORS = (mpq(101, 100), mpq(5, 4), mpq(2), mpq(8), mpq(1000))


def _is_fixed(term: Term, position: int) -> bool:
    """The base of a logarithm, a square or the range of an index is no constant that an author tunes."""
    return position > 0 and (term.op in ("log", "at") or term.op == "pow" and term.args[1].op == "num")


def constants_of(statement: Statement) -> list[mpq]:
    """The rounder a number, the later it comes."""
    terms = subterms(statement.conclusion, *statement.hypotheses)
    found = [arg.value for t in terms for i, arg in enumerate(t.args) if arg.op == "num" and not _is_fixed(t, i)]
    return sorted(
        dict.fromkeys([value for value in found if value]), key=lambda value: -max(value.numerator, value.denominator)
    )


def with_constant(statement: Statement, old: mpq, new: mpq) -> Statement:
    done = {num(old): num(new)}
    for term in subterms(statement.conclusion, *statement.hypotheses):
        args = [arg if arg.op == "num" and _is_fixed(term, i) else done[arg] for i, arg in enumerate(term.args)]
        done.setdefault(term, Term(term.op, tuple(args), term.value))
    hypotheses = tuple([done[hypothesis] for hypothesis in statement.hypotheses])
    return replace(statement, hypotheses=hypotheses, conclusion=done[statement.conclusion])


class Constant:
    """One number of a claim, changed wherever it stands."""

    def __init__(self, claim: Claim, value: mpq) -> None:
        self.claim, self.value = claim, value
        self.failures: dict[mpq, dict[Term, Term] | None] = {}

    def at(self, value: mpq) -> Statement:
        return with_constant(self.claim.statement, self.value, value)

    def fails(self, value: mpq) -> bool:
        if value not in self.failures:
            if self.claim.statement.limit is None:
                self.failures[value] = variants.counterexample(self.at(value))
            else:
                found = variants.judged(self.claim, self.at(value), variants.STEPS // 2)
                self.failures[value] = found[1] if found and found[0].verdict == "refuted" else None
        return self.failures[value] is not None

    def holds(self, value: mpq) -> bool:
        return variants.is_proved(self.claim, self.at(value))

    def crossings(self, is_refuted: bool) -> Iterator[tuple[mpq, mpq]]:
        """On each side that has them, the nearest values of which the first seems to hold and the second fails."""
        for power in (1, -1):
            near = self.value
            for far in [self.value * factor**power for factor in FACTORS]:
                if self.fails(far) != is_refuted:
                    yield (far, near) if is_refuted else (near, far)
                    break
                near = far

    def narrowed(self, good: mpq, bad: mpq, close: mpq) -> tuple[mpq, mpq]:
        """Simple fractions are tried first, since the best value often is one."""
        while abs(good - bad) > close:
            middle = simplest_between(*sorted([(2 * good + bad) / 3, (good + 2 * bad) / 3]))
            good, bad = (good, middle) if self.fails(middle) else (middle, bad)
        return good, bad

    def edges(self, is_refuted: bool) -> Iterator[Edge]:
        for safe, bad in self.crossings(is_refuted):
            good, bad = self.narrowed(safe, bad, CLOSE * abs(self.value))
            gap = good - bad
            # The search for counterexamples may give out a little before the edge.
            simple = simplest_between(*sorted([bad + gap / 1000, good + 20 * gap]))
            tries = [simple] * (simple.denominator <= 30)
            tries += [rounded(good + gap * 10**k, 7 - k) for k in range(6)]
            within = [value for value in tries if 0 < (value - bad) / gap <= (safe - bad) / gap]
            best = next((value for value in [*within, safe] if value == self.value or self.holds(value)), None)
            if best is not None and self.fails(bad):
                beyond = [rounded(bad - gap * 10**k, 7 - k) for k in (0, 1)]
                bad = next((value for value in beyond[::-1] if (bad - value) / gap >= 0 and self.fails(value)), bad)
                yield Edge(self.value, best, bad, self.failures[bad] or {})
