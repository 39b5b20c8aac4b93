import doctest
from pathlib import Path

import pytest
import sympy
from sympy import Eq, Le, Rational, Symbol

import checker
from checker.language import read_claim
from checker.python.from_sympy import Translation

x, y = sympy.symbols("x y")
n, k = sympy.symbols("n k", integer=True)


def test_a_result_is_true_only_if_proved_and_carries_its_proof():
    proved, refuted = checker.prove("x + 1 > 0", "x >= 0"), checker.prove("n^2 > n", ["n >= 1"], ints="n")
    assert proved and proved.proof and proved.counterexample is None
    assert proved.as_dict()["proof"] == list(proved.proof) and proved.proof[-1].strip() in repr(proved)
    assert not refuted and (refuted.verdict, refuted.counterexample) == ("refuted", {"n": "1"})


def test_a_limit_gives_its_threshold():
    assert "y" in checker.prove(x >= y, for_large=x, depending_on=y).threshold


def test_the_assumptions_of_symbols_are_declarations_and_hypotheses():
    m, p = Symbol("m", odd=True, positive=True), Symbol("p", nonnegative=True)
    fields = checker.prove(m > p).as_dict()
    assert fields["variables"] == {"m": "int", "p": "real"}
    assert fields["hypotheses"] == ["m > 0", "mod(m, 2) = 1", "p >= 0"]


@pytest.mark.parametrize(
    "expression",
    [
        -(x**2) + (-x) ** 3 - x * y / 2 + 1 / (x - y) - Rational(2, 3),
        x ** Rational(-1, 3) * 2 ** (-y) * Rational(1, 2) ** x + (x**y) ** x + x**y**x + (-2) ** n,
        sympy.sqrt(x + y) * sympy.log(x, 2) - sympy.exp(-x) * sympy.E / sympy.pi - y * (1 - x),
        sympy.Max(x, -y) + sympy.ceiling(x) * sympy.floor(-y) + sympy.Abs(x - y) + sympy.atan(x),
        sympy.Mod(n, 3) + sympy.binomial(n, 2) * sympy.factorial(n),
        sympy.Sum(k * x, (k, 1, n)) - sympy.Product(k - y, (k, -1, n - 1)),
    ],
)
def test_a_translated_expression_has_the_same_value(expression):
    point = {x: Rational(3, 2), y: Rational(5, 7), n: 4}
    value = sympy.floor(expression.subs(point).doit().evalf(40) * 10**12)
    near = f"{value} <= 10^12*({Translation().formula(expression)}) <= {value + 1}"
    assert checker.prove(near, [f"{name} = {at}" for name, at in point.items()], ints="n", timeout=3).verdict in (
        "proved",
        "checked",
    )


def test_connectives_keep_their_grouping():
    formula = sympy.And(sympy.Or(x > 0, y > 0), sympy.Not(sympy.And(x > 1, y > 1)))
    conclusion = read_claim(Translation().formula(formula)).statement.conclusion
    assert conclusion.op == "and" and sorted(part.op for part in conclusion.args) == ["not", "or"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (x <= 0.1, r"sympy.Rational\(1, 10\)"),
        (x <= 1 / 3, r"sympy.Rational\(1, 3\)"),
        (0.5, "float"),
        (x == 1, "sympy.Eq"),
        (sympy.log(2) < 1, "decided it first"),
        (Le(x, sympy.oo, evaluate=False), "Infinity"),
        (Eq(sympy.zeta(x), 0), "zeta"),
        (Eq(sympy.Function("exp")(x), 0), "nothing for"),
        (Symbol("e") > 2, "cannot name a variable"),
        (Symbol("x or 1") > 2, "cannot name a variable"),
        (Symbol("x", positive=True) > x, "Two different symbols"),
        (Symbol("p", prime=True) > x, "no counterpart"),
        (None, "NoneType"),
    ],
)
def test_what_would_be_a_guess_is_refused_with_advice(formula, message):
    with pytest.raises(checker.BadInput, match=message):
        checker.prove(formula)


def test_a_syntax_error_is_an_input_error():
    with pytest.raises(checker.InputError, match="two readings"):
        checker.prove("1/2n > 0")


@pytest.mark.parametrize("jobs", [0, 2])
def test_check_gives_results_by_position_and_by_id(folder, jobs):
    Path("paper.claims").write_text("lemma a\nclaim right: 1 < 2\nclaim wrong: 2 < 1")
    report = checker.check("paper.claims", jobs=jobs)
    assert (report[0].verdict, report["a.wrong"].verdict, report.status, bool(report)) == (
        "proved",
        "refuted",
        1,
        False,
    )
    assert checker.check(folder, only="right").passed
    assert "a.wrong: refuted, expected proved" in repr(report) and "<table>" in report._repr_html_()


def test_a_notebook_gets_escaped_html():
    html = checker.prove("a<b")._repr_html_()
    assert "refuted" in html and "a&lt;b" in html


def test_the_examples_of_the_manual_hold():
    page = Path(__file__).parents[2] / "docs/python.md"
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed
