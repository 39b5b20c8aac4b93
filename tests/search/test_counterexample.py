import pytest

from checker.grid.judge import refutes
from checker.language import read_point, read_text
from checker.language.printing import text
from checker.search.counterexample import find_counterexample, simplify_point

POSITIVE = "a > 0, b > 0, c > 0"
UNIT = "n >= 1, (0 <= v[j] <= 1 for all j in 1..n)"


def claim(conclusion, given):
    source = f"lemma a\nreal a, b, c, x, y\nint m, n\nreal v[1..n]\nclaim b: {conclusion}\ngiven {given}"
    return read_text(source)[0].claims[0]


def shown(point):
    return ", ".join(f"{x.value}={text(value)}" for x, value in point.items())


@pytest.mark.parametrize(
    ("conclusion", "given"),
    [
        pytest.param("x^x >= 0.69221", "x > 0", id="an inner minimum"),
        pytest.param("(2*a + 3*b + 7*c)/3 >= 1.00001*(42*a*b*c)^(1/3)", POSITIVE, id="a thin ray"),
        pytest.param("100*(y - x^2)^2 + (1.7 - x)^2 >= 1e-6", "1 = 1", id="a curved valley"),
        pytest.param("3*x + 4*y <= 4.9999", "x^2 + y^2 <= 1", id="a curved edge"),
        pytest.param("x + 2*y >= -2.236", "x^2 + y^2 = 1", id="an equation"),
        pytest.param("x + y <= 2.65", "x*exp(x) + y*exp(y) <= 10, x >= 0, y >= 0", id="an unsolved hypothesis"),
        pytest.param("1/(x^3 - 2*x^2 + 3*x - 7) <= 10^9", "x > 0", id="a pole"),
        pytest.param("0/(49*x^2 - 42*x + 9) = 0", "1 = 1", id="a double root"),
        pytest.param("floor(7*x) + floor(11*y) >= 7*x + 11*y - 1.99999", "x >= 0, y >= 0", id="two jumps"),
        pytest.param("n^(1/100) <= 1000*ln(n)", "n >= 3", id="a huge integer"),
        pytest.param("x^(1/500)*ln(1/x) <= 183", "0 < x < 1", id="a tiny real"),
        pytest.param("gcd(n^2 + 101, (n + 1)^2 + 101) < 405", "n >= 1", id="one integer in a long run"),
        pytest.param("n^2 != 13*m^2 - 1", "n >= 1, m >= 1", id="a pair of integers"),
        pytest.param("deviation(j = 1..n, v[j], m, x) <= 2*exp(-3*m*x^2)", f"{UNIT}, m >= 1, x > 0", id="a tail"),
    ],
)
def test_the_search_goes_past_the_grid(conclusion, given):
    statement = claim(conclusion, given).statement
    assert refutes(statement, find_counterexample(statement, 100))


@pytest.mark.parametrize(
    ("conclusion", "given", "simplest"),
    [
        ("x^2 >= x", "1 = 1", "x=1/2"),
        ("n^3 <= 50000", "n >= 1", "n=37"),
        ("a*b^2*c^3 < 1/432", f"{POSITIVE}, a + b + c = 1", "a=1/6, b=1/3, c=1/2"),
        ("ln(x)/x < 1/e", "x > 0", "x=e"),
        ("cos(x) > 0", "0 <= x <= pi/2", "x=pi/2"),
        ("0/(x^2 - 2) = 0", "x > 0", "x=sqrt(2)"),
        ("sum(j = 1..n, v[j]) < 7", UNIT, "n=7, v=[1, 1, 1, 1, 1, 1, 1]"),
    ],
)
def test_the_counterexample_is_the_simplest(conclusion, given, simplest):
    assert shown(find_counterexample(claim(conclusion, given).statement, 100)) == simplest


@pytest.mark.parametrize(
    ("conclusion", "given", "start", "simplest"),
    [
        ("x + y <= 1", "x >= 0, y >= 0", "x=12345/678, y=9876/543", ("x=0, y=2", "x=2, y=0", "x=1, y=1")),
        ("y < 10", "x > 0, x <= y <= x + 1/1000", "x=7654321/1000, y=76543215/10000", ("x=10, y=10",)),
        ("v[j] < 1 for all j in 1..n", UNIT, "n=4, v=[1/7, 2/7, 1, 3/7]", ("n=1, v=[1]",)),
        ("n < 0", "n = 123457", "n=123457", ("n=123457",)),
    ],
)
def test_a_given_point_is_simplified(conclusion, given, start, simplest):
    c = claim(conclusion, given)
    assert shown(simplify_point(c.statement, read_point(start, c))) in simplest


@pytest.mark.parametrize(
    ("conclusion", "given"),
    [
        ("1 + x <= exp(x)", "1 = 1"),
        ("ln(x*y) = ln(x) + ln(y)", "x > 0, y > 0"),
        ("n < ceil(n + 1/2)", "1 = 1"),
        ("n > 7", "1/3 <= n <= 2/3"),
        ("m/2 = floor(m/2)", "m = 2*n"),
        ("pi > 3", "1 = 1"),
        ("sum(j = 1..n, v[j]^2) <= sum(j = 1..n, v[j])", UNIT),
    ],
)
def test_a_true_claim_has_no_counterexample(conclusion, given):
    assert find_counterexample(claim(conclusion, given).statement, 3) is None


def test_more_effort_finds_the_same_point():
    statement = claim("x^x >= 0.69221", "x > 0").statement
    assert find_counterexample(statement, 5) == find_counterexample(statement, 50) is not None
