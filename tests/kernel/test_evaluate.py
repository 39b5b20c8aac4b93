from fractions import Fraction
from itertools import product

import pytest
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from checker.kernel.evaluate import Evaluator, Undecided, Undefined, decide, enclose, truth
from checker.kernel.interval import INFINITY, Interval, ends, interval
from checker.kernel.terms import Term, apply, equal, num, variable
from checker.language import read_claim

X, N, K, V = variable("x"), variable("n", "int"), variable("k", "int"), variable("v", "real[]")


def formula(text, ints=()):
    return read_claim(text, ints=ints).statement.conclusion


def listed(*entries):
    return Term("list", tuple(map(num, entries)))


@pytest.mark.parametrize(
    "text",
    [
        "log2(8) = 3 and log(27, 9) = 3/2 and log(1/8, 4) = -3/2 and floor(log10(1000)) = 3",
        "sqrt(9/4) = 3/2 and 8^(2/3) = 4 and (-2)^3 = -8 and 0^0 = 1 and 0^pi = 0",
        "exp(0) = 1 and ln(1) = 0 and ln(e^3) = 3 and ln(1/sqrt(e)) = -1/2 and exp(ln(5)) = 5",
        "ceil(sqrt(2)^2) = 2 and (-sqrt(3))^4 = 9",
        "sin(pi) = 0 and cos(pi/3) = 1/2 and sin(-pi/2) = -1 and cos(3*pi) = -1 and tan(3*pi/4) = -1",
        "sin(pi + pi/6) = -1/2 and sin(2*pi/5) > 0.95",
        "ln(7) = ln(7) and exp(1/2 + 1/2) = e and 1*ln(3) + 0 = ln(3) and exp(-1) = 1/e and pi - pi = 0",
        "floor(log2(2^31 - 1) + 1) = 31",
        "exp(2^-40) > 1 + 2^-40 and ln(1 + 1e-10) > 1e-10/2",
        "1e-300 - sin(1e-300) > 0",
        "exp(-exp(50)) > 0 and 1/exp(exp(50)) > 0 and -exp(-exp(50))^2 < 0",
        "exp(exp(exp(5))) > 10^100 and 9^9^9^9 > 1",
        "factorial(10^12) > 10^100 and binomial(10^30, 10^15) > 10^100 and binomial(3, 5) = 0",
        "sin(10^(10^6)) <= 1 and integer(2^(10^30)) and integer(floor(exp(10^6)))",
        "(-1)^(10^40 + 1) = -1 and (-2)^(10^40 + 1) < 0",
        "sum(k = 1..10^12, 1/k) > 0",
        "sum(k = 1/2..7/2, k) = 6 and sum(k = 1..0, 1/0) = 0 and prod(k = 1..0, 1/0) = 1 and prod(k = 1..4, k) = 24",
        "mod(-7, 3) = 2 and gcd(-4, 6) = 2 and gcd(0, 0) = 0",
        "1 = 1 or 1/0 = 1",
        "not (1 = 2 and 1/0 = 1)",
        "if(1 > 2, 1/0, 3) = 3",
    ],
)
def test_true_formulas_are_decided(text):
    assert decide(formula(text), {}) == "true"


@pytest.mark.parametrize(
    "text",
    ["(1/2)^1075 <= 0", "ln(7) < ln(7)", "exp(1/3) = exp(1/3 + 10^-60)", "sqrt(2)^2 != 2", "1 = 2 and 1/0 = 1"],
)
def test_false_formulas_are_decided(text):
    assert decide(formula(text), {}) == "false"


@pytest.mark.parametrize(
    "term",
    ["1/0", "0*ln(0)", "ln(0) - ln(0)", "(1/0)^0", "0^-1", "(-8)^(1/3)", "(-1)^pi", "sqrt(-1)^2", "exp(ln(-1))"]
    + ["log(2, 1)", "log(2, -2)", "tan(pi/2)", "1/sin(pi)", "factorial(1/2)", "factorial(-1)", "binomial(-1, 0)"]
    + ["mod(1, 0)", "mod(1/2, 2)", "gcd(pi, 2)", "sum(k = -1..1, 1/k)", "deviation(j = 1..0, j, 1, 1)"]
    + ["deviation(j = 1..2, j, 0, 1)", "deviation(j = 1..2, j, 3/2, 1)"],
)
def test_no_simplification_hides_an_undefined_term(term):
    assert decide(formula(f"{term} = {term}"), {}) == "undefined"
    assert decide(formula(f"not ({term} > 0)"), {}) == "undefined"


@pytest.mark.parametrize(
    "text",
    [
        "ln(6) = ln(2) + ln(3)",
        "1/(ln(6) - ln(2) - ln(3)) != 0",
        "9^9^9^9 < 9^9^9^10",
        "sum(k = 1..10^12, 1/k) < 100",
        "sum(i = 1..10^4, sum(j = 1..10^4, 1/(i + j))) < 10^5",
        "sum(k = 1..inf, 2^-k) < 2",
        "ln(6) < ln(2) + ln(3) or 1/0 = 1",
    ],
)
def test_what_cannot_be_told_is_undecided(text):
    assert decide(formula(text), {}, steps=20_000) == "undecided"


def test_the_undefined_subterm_is_named():
    with pytest.raises(Undefined) as caught:
        enclose(apply("exp", 1 + apply("ln", X)), {X: interval(-2, 0, 64)}, 64)
    assert caught.value.term is apply("ln", X)


@pytest.mark.parametrize("text", ["1/x > 0", "x < 0 or 1/0 = 1", "if(x < 0, 1/0, 1) > 0", "sum(k = 1..x, 1/0) = 0"])
def test_a_fault_on_part_of_a_box_is_not_called_undefined(text):
    with pytest.raises(Undecided):
        truth(formula(text), {X: interval(-1, 1, 64)}, 64)


def test_a_box_may_decide_a_formula_whose_first_part_varies():
    box = {X: interval(-1, 1, 64)}
    assert truth(formula("x < 0 or x < 2"), box, 64)
    assert not truth(formula("x < 0 and x > 2"), box, 64)
    assert ends(enclose(apply("if", X < 0, 2, 5), box, 64)) == (2, 5)


def test_all_is_defined_only_if_its_body_is_at_every_index():
    assert decide(formula("all(k = -1..1, 1/k > 0)"), {}) == "undefined"
    assert decide(formula("all(k = 1..3, k < 3)"), {}) == "false"
    assert decide(formula("all(k = 1..0, 1/0 > 0)"), {}) == "true"


def test_a_bound_variable_hides_a_free_one_of_the_same_name():
    assert enclose(K * K + apply("sum", K, 1, K, K * K), {K: mpq(3), K * K: mpq(9)}, 64) == 9 + 14


def test_a_sum_of_unknown_length_is_enclosed():
    box = {N: interval(1, INFINITY, 64)}
    assert truth(apply("sum", K, 1, N, K) >= 1, box, 64)
    assert Evaluator(box, 64).holds(equal(apply("sum", K, 1, N, apply("pow", -1, K)), 0)) is None
    assert Evaluator(box, 64).holds(apply("prod", K, 1, N, -2) > 0) is None


def test_an_entry_is_counted_from_the_first_whole_index():
    def entry(index):
        return apply("at", V, index, mpq(3, 2), 4)

    assert [enclose(entry(k), {V: (mpq(7), mpq(8))}, 64) for k in (2, 3)] == [7, 8]
    assert decide(entry(4) > 0, {V: listed(7, 8)}) == "undecided"
    assert {decide(entry(k) > 0, {V: listed(7, 8, 9)}) for k in (1, 5, mpq(5, 2))} == {"undefined"}


@pytest.mark.parametrize(
    "point", [{N: num(mpq(1, 2))}, {N: apply("sqrt", 2)}, {N: num(1) / 0}, {N: N}, {}, {N: listed(1)}]
)
def test_an_invalid_point_decides_nothing(point):
    assert decide(N * N > N, point) == decide(N * N <= N, point) == "undecided"


def test_a_point_on_an_irrational_end_meets_it():
    end = 3 * apply("ln", 5)
    assert decide(apply(">=", X, end), {X: end}) == "true"
    assert decide(apply(">", X, end), {X: end}) == "false"


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=4), st.integers(1, 4), st.fractions(-1, 3, max_denominator=4))
def test_deviation_counts_the_draws_that_stray(entries, m, t):
    mean = Fraction(sum(entries), len(entries))
    strays = sum(abs(Fraction(sum(draws), m) - mean) > t for draws in product(entries, repeat=m))
    term = apply("deviation", K, 1, len(entries), m, mpq(t), apply("at", V, K, 1, len(entries)))
    assert enclose(term, {V: tuple(map(mpq, entries))}, 64) == mpq(strays, len(entries) ** m)


def test_deviation_of_irrational_values_is_exact_and_of_many_draws_is_enclosed():
    assert enclose(apply("deviation", K, 0, 1, 2, mpq(1, 2), apply("exp", K)), {}, 64) == mpq(1, 2)
    many = enclose(apply("deviation", K, 0, 1, 10**12, mpq(1, 10), K), {}, 64)
    assert isinstance(many, Interval) and ends(many) == (0, 1)
