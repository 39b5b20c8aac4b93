import pytest
from hypothesis import given
from hypothesis import strategies as st

from checker.kernel.evaluate import decide
from checker.kernel.terms import num
from checker.language import InputError, read_claim
from checker.language.latex import latex
from checker.paper.pasted import read_pasted


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        (r"$e^{2x}-1\leq 3x$", "exp(2*x) - 1 <= 3*x"),
        (r"\[ \sum_{k=1}^n k + 1 = \frac{n(n+1)}{2}. \]", "sum(k = 1..n, k) + 1 = n*(n + 1)/2"),
        (r"\sum_{k=1}^{\infty} 2^{-k} = 1", "sum(k = 1..inf, 2^(-k)) = 1"),
        (r"\left(1+\tfrac1x\right)^x < \mathrm{e}", "(1 + 1/x)^x < e"),
        (r"\sin^2 x+\cos 2x \ge \ln\ln x", "sin(x)^2 + cos(2*x) >= ln(ln(x))"),
        (r"a/\frac{b}{c} - \frac{b+c}2 \ne a\cdot -b", "a/(b/c) - (b + c)/2 != a*(-b)"),
        (r"\bigl||x|-|y|\bigr|\le\lceil x^2y\rceil", "abs(abs(x) - abs(y)) <= ceil(x^2*y)"),
        (r"\sqrt2x \le \max\{\hat\mu_c, \varepsilon'\}", "sqrt(2)*x <= max(mu_hat_c, eps')"),
        (r"\log_2 x \in (0, 1\,000]", "0 < log2(x) <= 1000"),
        (r"\begin{align*} a &= b \\ &\le c \\ &\quad + d \end{align*}", "a = b <= c + d"),
        (r"\begin{gather} a \le b \\ c \le d \end{gather}", "a <= b, c <= d"),
        (r"a, b > 0", "a > 0, b > 0"),
    ],
)
def test_a_pasted_formula_is_the_claim_that_it_prints(pasted, typed):
    assert read_pasted(f"${pasted}$" if "\\" not in pasted else pasted).statement == read_claim(typed).statement


@pytest.mark.parametrize(
    "pasted",
    [
        r"1/2x \le 1",
        r"x^23 \le 1",
        r"2\frac12 \le 3",
        r"\sin(x)^2 \le 1",
        r"\ln x/2 \le 1",
        r"\ln 2\,n \le 1",
        r"f(x) \le 1",
        r"c-{a+b} \ge 0",
        r"1{,}000x \le 1",
        r"\frac{dy}{dx} \le 1",
        r"a \le b \quad\text{for } b>0",
        r"\begin{align} a &\le b \\ -c &\le d \end{align}",
        r"exp(x) \ge 0",
    ],
)
def test_a_formula_with_two_readings_is_refused(pasted):
    with pytest.raises(InputError, match="two readings"):
        read_pasted(pasted)


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        (r"\log n \le n", "has no base"),
        (r"\epsilon \le \varepsilon", "one variable or two"),
        (r"x \ll y", r"<claim>:1:3: error: \\ll has no counterpart"),
        (r"\input{other} \le 1", "no counterpart"),
        (r"x \le 5% + y", "makes the rest a comment"),
        (r"\frac{1}{", "ends too soon"),
        ("{" * 100 + "x", "nested more than"),
    ],
)
def test_what_cannot_be_read_is_named(pasted, message):
    with pytest.raises(InputError, match=message):
        read_pasted(pasted)


def test_options_may_mix_latex_and_plain_text():
    claim = read_pasted(r"\lambda n \ge \eps", ["eps <= 1", r"\lambda > 0"], ["$n$"], "n", [r"\lambda"])
    assert (
        claim.statement == read_claim("lambda*n >= eps", ["eps <= 1", "lambda > 0"], ["n"], "n", ["lambda"]).statement
    )
    with pytest.raises(InputError, match="epsilon is named eps"):
        read_pasted(r"\epsilon \le 1", ["epsilon < 1"])


TERMS = st.recursive(
    st.sampled_from(["x", "y", "2", "13"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds(str.format, st.sampled_from(["(-{})", "({})^2", "abs({})", "floor({})", "max({}, y)"]), inner)
    ),
    max_leaves=8,
)


@given(TERMS)
def test_a_printed_claim_that_is_pasted_back_has_the_same_value(term):
    statement = read_claim(f"{term} >= x + y").statement
    try:
        again = read_pasted(latex(statement.conclusion)).statement
    except InputError as error:
        assert "two readings" in str(error)
        return
    point = dict(zip(statement.variables, [num(3), num(-7)], strict=True))
    sides = statement.conclusion.args[0], again.conclusion.args[0]
    assert decide(sides[0] - sides[1] >= 0, point) == decide(sides[1] - sides[0] >= 0, point) != "false"


@given(
    st.lists(
        st.sampled_from(
            [
                r"x",
                r"1",
                r"{",
                r"}",
                r"(",
                r")",
                r"^",
                r"_",
                r"-",
                r"/",
                r"|",
                r",",
                r"!",
                r"'",
                r"$",
                r"&",
                r"\\",
                r"\le",
                r"\frac",
                r"\sqrt",
                r"\sum",
                r"\ln",
                r"\in",
                r"\left",
                r"\hat",
            ]
        )
    )
)
def test_any_run_of_symbols_is_read_or_refused(symbols):
    try:
        assert read_pasted(" ".join([*symbols, r"\le 1"])).statement.conclusion.op in ("<=", "and")
    except InputError as error:
        assert error.problems
