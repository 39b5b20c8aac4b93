from fractions import Fraction
from math import prod

import pytest
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from checker.kernel import terms
from checker.kernel.terms import FALSE, TRUE, Term, all_of, apply, num, variable
from checker.language import read_text
from checker.language.latex import latex
from checker.language.printing import text

x, y, j = variable("x"), variable("y"), variable("j", "int")


def read(formula):
    return read_text(f"lemma t\nreal x, y, v[1..3]\nclaim c: {formula}")[0].claims[0].statement.conclusion


@pytest.mark.parametrize(
    "formula",
    [
        "0 < x <= y = 1 and x < 2",
        "x - (y - 1) + (x + y) > -(x*y) - x/(2*y)",
        "-x^2 < (-x)^2 < x^y^2 < (x^y)^2 < 2^(-x)",
        "x*y/2*(x/y) > x + (-2*y)",
        "not (x < 1 or y < 1) and (x != 2 or not y < 2)",
        "log2(x) + log(x, 3) + e^pi >= v[x + 1]",
        "sum(j = 1..inf, prod(k = 1..j, 1/k)) > if(x < 0, 1, x < 1, 2, 3)",
        "all(j = 1..3, integer(v[j])) and converges(sum(j = 0..inf, x^j))",
        "deviation(j = 1..3, v[j], 2, 1/2) < 1",
    ],
)
def test_a_plainly_written_formula_prints_as_itself(formula):
    assert text(read(formula)) == formula


@pytest.mark.parametrize(
    ("term", "shown"),
    [
        (y + -2 * x, "y - 2*x"),
        (apply("add", -1 * x, -1 * y, -3), "-x - y - 3"),
        (y + num(mpq(-2, 3)) * x, "y - 2*x/3"),
        (apply("mul", mpq(1, 2), x, y**-2), "x/(2*y^2)"),
        (x ** mpq(1, 2), "sqrt(x)"),
        (x ** mpq(-1, 2), "1/sqrt(x)"),
        (num(mpq(-1, 2)) ** mpq(2, 3), "(-1/2)^(2/3)"),
        (num(10**700), "10^700"),
        (num(mpq(1, 2**40000)), "1/2^40000"),
        (num(2**521 - 1) * x, "(2^521 - 1)*x"),
        (num(mpq(-3, 10**300)), "-3/10^300"),
        (num(1000000), "1000000"),
        (apply("list", 1, x), "[1, x]"),
        (apply("exists", x, x > y), "there is x with x > y"),
        (apply("sum", j, 1, j, j), "sum(j' = 1..j, j')"),
        (TRUE, "0 = 0"),
        (FALSE, "0 != 0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_computed_terms_print_as_a_person_would_write_them(term, shown):
    assert text(term) == shown


def test_a_number_past_pythons_digit_limit_is_printed_in_full():
    big = num(11**9000 + 5)
    assert read(f"{text(big)} > 0") is (big > 0)


def test_abbreviations_are_used_but_never_for_a_lone_number_or_variable():
    assert text(all_of(x / 2 < 2, x < y), [("h", x / 2), ("two", num(2)), ("z", y)]) == "h < 2 and x < y"


def value(term):
    if term.op in ("num", "real"):
        return {"x": Fraction(3, 7), "y": Fraction(-5, 2)}.get(term.value) or Fraction(str(term.value))
    args = [value(arg) for arg in term.args]
    if term.op in ("add", "mul"):
        return (sum if term.op == "add" else prod)(args, start=Fraction(term.op == "mul"))
    return -args[0] if term.op == "neg" else args[0] / args[1] if term.op == "div" else args[0] ** args[1]


def outcome(term):
    try:
        return value(term)
    except ZeroDivisionError:
        return "undefined"


arithmetic = st.recursive(
    st.sampled_from([x, y, *map(num, [0, 1, -1, 2, -3, mpq(1, 2), mpq(-1, 3), mpq(-5, 3), 10**20, 1 - 2**70])]),
    lambda inner: st.one_of(
        st.builds(Term, st.sampled_from(["add", "mul"]), st.lists(inner, max_size=3).map(tuple)),
        st.builds(apply, st.just("neg"), inner),
        st.builds(apply, st.just("div"), inner, inner),
        st.builds(apply, st.just("pow"), inner, st.sampled_from([num(0), num(2), num(-1), num(-2), -num(1)])),
    ),
    max_leaves=8,
)


@given(arithmetic)
def test_printing_and_reading_keep_value_and_definedness(term):
    assert outcome(read(text(term) + " > 0").args[0]) == outcome(term)


def written(templates, inner):
    return st.builds(str.format, st.sampled_from(templates), inner, inner)


numbers = st.recursive(
    st.sampled_from(["x", "y", "2", "e", "pi"]),
    lambda inner: written(
        ["x + ({}) - ({})", "x*({})/({})", "({})^({})", "-({})", "min({}, {})", "log({}, {})", "v[{}]"], inner
    ).map("abs({0}) - ({0})".format),
    max_leaves=4,
)
formulas = st.recursive(
    written(["{} < {}", "{} != 1 >= {}", "integer({})"], numbers),
    lambda inner: written(["({}) and ({})", "({}) or ({})", "not ({})", "if({}, 1, 2) = 1"], inner),
    max_leaves=4,
)


@given(formulas)
def test_what_was_read_prints_and_reads_back_as_the_same_term(formula):
    term = read(formula)
    assert read(text(term)) is term


@pytest.mark.parametrize("op", sorted(terms.FUNCTIONS | terms.RELATIONS))
def test_every_function_and_relation_has_both_notations(op):
    term = apply(op, x) if op in terms.UNARY else apply(op, x, y)
    formula = term if op in terms.RELATIONS else term > 0
    assert read(text(formula)) is formula
    shown = latex(formula)
    assert "x" in shown and shown.count("{") == shown.count("}") and shown.count(r"\left") == shown.count(r"\right")


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("(x/2)^2 <= 2*3*sqrt(y)", r"\left(\frac{x}{2}\right)^{2} \le 2 \cdot 3\,\sqrt{y}"),
        ("sum(j = 1..inf, v[j] + 1)*x != pi", r"\left(\sum_{j = 1}^{\infty} \left(v_{j} + 1\right)\right)\,x \ne \pi"),
        ("(x + 1)! > log2(x)", r"\left(x + 1\right)! > \log_{2}\left(x\right)"),
    ],
)
def test_latex_brackets_what_print_needs(formula, shown):
    assert latex(read(formula)) == shown


@pytest.mark.parametrize(
    ("name", "shown"),
    [("gamma0", r"\gamma_{0}"), ("d'", "d'"), ("input", r"\mathit{input}"), ("a_b_c", r"\mathit{a\_b\_c}")],
)
def test_a_name_never_becomes_a_latex_command_of_its_choosing(name, shown):
    assert latex(variable(name)) == shown
