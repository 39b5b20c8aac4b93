"""The textbook theorems that proofs may take on trust. What the rules can derive belongs in the standard library."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from gmpy2 import mpq

from checker.kernel.statement import Statement
from checker.kernel.terms import PI, E, Operand, Term, all_of, apply, equal, variable


class Theorem(NamedTuple):
    title: str
    statement: Statement


x, y = variable("x"), variable("y")
a, b, c, k, m, n = (variable(name, "int") for name in "abckmn")
exp, ln, sin, cos, floor, ceil, factorial, binomial, gcd, mod, size = (
    partial(apply, op)
    for op in ("exp", "ln", "sin", "cos", "floor", "ceil", "factorial", "binomial", "gcd", "mod", "abs")
)


def f(index: Term, name: str = "f") -> Term:
    return apply("at", variable(name, "real[]"), index, index, index)


def total(first: Operand, last: Operand, body: Term, op: str = "sum") -> Term:
    return apply(op, k, first, last, body)


def series(first: Operand, body: Term) -> Term:
    return apply("series", k, first, body)


def sums_to(infinite_sum: Term, value: Term) -> Term:
    return all_of(apply("converges", infinite_sum), equal(infinite_sum, value))


def _theorem(title: str, conclusion: Term, *hypotheses: Term) -> Theorem:
    return Theorem(title, Statement(hypotheses, conclusion))


_STIRLING = apply("sqrt", 2 * PI * n) * (n / E) ** n
_TAIL = exp(x) - total(0, n - 1, x**k / factorial(k))

THEOREMS = {
    "floor": _theorem("the definition of floor", all_of(x - 1 < floor(x), floor(x) <= x)),
    "ceil": _theorem("the definition of ceil", all_of(x <= ceil(x), ceil(x) < x + 1)),
    "mod": _theorem("the definition of mod", equal(mod(a, b), a - b * floor(a / b)), b > 0),
    "exp_monotone": _theorem("the monotonicity of exp", exp(x) <= exp(y), x <= y),
    "exp_increasing": _theorem("the strict monotonicity of exp", exp(x) < exp(y), x < y),
    "ln_monotone": _theorem("the monotonicity of ln", ln(x) <= ln(y), x > 0, x <= y),
    "ln_increasing": _theorem("the strict monotonicity of ln", ln(x) < ln(y), x > 0, x < y),
    "sin_addition": _theorem("the addition formula for sin", equal(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y))),
    "cos_addition": _theorem("the addition formula for cos", equal(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y))),
    "abs_power": _theorem("the multiplicativity of abs", equal(size(x**n), size(x) ** n), n >= 0),
    "taylor_exp": _theorem(
        "Taylor's theorem for exp, with Lagrange's remainder",
        size(_TAIL) <= apply("max", 1, exp(x)) * size(x) ** n / factorial(n),
        n >= 0,
    ),
    "robbins": _theorem(
        "Robbins' bounds on n!",
        all_of(_STIRLING * exp(1 / (12 * n + 1)) < factorial(n), factorial(n) < _STIRLING * exp(mpq(1, 12) / n)),
        n >= 1,
    ),
    "binomial": _theorem(
        "the binomial theorem", equal(total(0, n, binomial(n, k) * x**k * y ** (n - k)), (x + y) ** n), n >= 0
    ),
    "euclid": _theorem("Euclid's step", equal(gcd(a, b), gcd(b, a - c * b))),
    "gcd_zero": _theorem("the gcd with 0", equal(gcd(a, 0), size(a))),
    "gcd_divides": _theorem(
        "that a gcd is a divisor", all_of(gcd(a, b) >= 1, equal(mod(b, gcd(a, b)), 0)), apply("!=", b, 0)
    ),
    "coprime_product": _theorem("Euclid's lemma", equal(gcd(a * c, b), gcd(c, b)), equal(gcd(a, b), 1)),
    "sum_nonnegative": _theorem("termwise comparison of sums", total(a, b, f(k)) >= 0, total(a, b, f(k) >= 0, "all")),
    "sum_positive": _theorem(
        "strict termwise comparison of sums", total(a, b, f(k)) > 0, a <= b, total(a, b, f(k) > 0, "all")
    ),
    "telescoping": _theorem(
        "comparison with a telescoping sum",
        total(a, b, f(k)) <= f(b + 1, "g") - f(a, "g"),
        a - 1 <= b,
        total(a, b, f(k) <= f(k + 1, "g") - f(k, "g"), "all"),
    ),
    "sum_split": _theorem(
        "splitting a sum", equal(total(a, c, f(k)), total(a, b, f(k)) + total(b + 1, c, f(k))), a - 1 <= b, b <= c
    ),
    "sum_shift": _theorem("shifting the index of a sum", equal(total(a, b, f(k)), total(a - c, b - c, f(k + c)))),
    "sum_reverse": _theorem("reversing a sum", equal(total(a, b, f(k)), total(c - b, c - a, f(c - k)))),
    "prod_split": _theorem(
        "splitting a product",
        equal(total(a, c, f(k), "prod"), total(a, b, f(k), "prod") * total(b + 1, c, f(k), "prod")),
        a - 1 <= b,
        b <= c,
    ),
    "series_bounded": _theorem(
        "monotone convergence",
        all_of(apply("converges", series(a, f(k))), series(a, f(k)) <= x),
        apply("onward", k, a, f(k) >= 0),
        apply("onward", m, a, total(a, m, f(k)) <= x),
    ),
    "series_above": _theorem(
        "comparing a series with a partial sum",
        total(a, b, f(k)) <= series(a, f(k)),
        apply("converges", series(a, f(k))),
        apply("onward", k, a, f(k) >= 0),
    ),
    "series_affine": _theorem(
        "scaling and shifting a series",
        sums_to(series(b - c, x * f(k + c)), x * (series(a, f(k)) - total(a, b - 1, f(k)))),
        apply("converges", series(a, f(k))),
        a <= b,
    ),
    "geometric_series": _theorem("the geometric series", sums_to(series(0, x**k), 1 / (1 - x)), x > -1, x < 1),
    "basel": _theorem("Euler's sum of the inverse squares", sums_to(series(1, 1 / k**2), PI**2 / 6)),
    "exp_series": _theorem("the series of exp", sums_to(series(0, x**k / factorial(k)), exp(x))),
}
