import pytest
from gmpy2 import mpq

from checker.kernel.terms import PI, E, all_of, any_of, apply, equal, num, variable
from checker.language import InputError, read_text

x, y, z = map(variable, "xyz")
n, m, j = (variable(name, "int") for name in "nmj")
v, a = variable("v", "real[]"), variable("a", "int[]")
HEAD = "lemma t\nreal x, y, z\nint n, m\nreal v[1..n]\nint a[0..inf]\n"


def formula(text, head=HEAD):
    return read_text(f"{head}claim c: {text}")[0].claims[0].statement.conclusion


def mean(body):
    return apply("sum", j, 1, n, body) / apply("sum", j, 1, n, 1)


NUMBERS = {
    "x - y + z": apply("add", x, -y, z),
    "x - (y - z)": x - (y - z),
    "x*y*z": apply("mul", x, y, z),
    "x*y/z*x": x * y / z * x,
    "x/y/z": x / y / z,
    "x/x + 0*y": x / x + 0 * y,
    "-x^2": -(x**2),
    "2^-x": num(2) ** -x,
    "2^-x*y": num(2) ** -x * y,
    "x^y^z": x ** (y**z),
    "x**2": x**2,
    "x⁻¹ + x²": x ** -num(1) + x**2,
    "0.1": num(mpq(1, 10)),
    ".5": num(mpq(1, 2)),
    "010": num(10),
    "1e-3": num(mpq(1, 1000)),
    "2.5E+02": num(250),
    "3e999999999999": 3 * num(10) ** 999999999999,
    "2e - 3": 2 * E - 3,
    "e^π": E**PI,
    "2n^2": 2 * n**2,
    "3(x + 1)": 3 * (x + 1),
    "(x + 1)(x - 1)": (x + 1) * (x - 1),
    "n ln(n)": n * apply("ln", n),
    "x·y × z − 1": apply("mul", x, y, z) - 1,
    "(n + 1)!/n!": apply("factorial", n + 1) / apply("factorial", n),
    "⌊x⌋ + ⌈y⌉": apply("floor", x) + apply("ceil", y),
    "log2(x) + log10(x)": apply("log", x, 2) + apply("log", x, 10),
    "max(x, y, 1)": apply("max", x, y, 1),
    "sum(j = 1..n - 1, v[j])": apply("sum", j, 1, n - 1, apply("at", v, j, 1, n)),
    "sum(j = 0..inf, a[j + 1])": apply("series", j, 0, apply("at", a, j + 1, 0, j + 1)),
    "if(x < 0, 1, x < 1, 2, 3)": apply("if", x < 0, 1, apply("if", x < 1, 2, 3)),
    "mean(j = 1..n, j)": mean(j),
    "variance(j = 1..n, j)": mean((j - mean(j)) ** 2),
    "deviation(j = 1..n, j, m, x)": apply("deviation", j, 1, n, m, x, j),
}
FORMULAS = {
    "x ≤ y == z < 1": all_of(x <= y, equal(y, z), z < 1),
    "x ≥ y, x ≠ y": all_of(x >= y, apply("!=", x, y)),
    "n != m": apply("!=", n, m),
    "n! = m": equal(apply("factorial", n), m),
    "not x < 1 and y < 1 or z < 1": any_of(all_of(apply("not", x < 1), y < 1), z < 1),
    "x < 1 and (y < 1 or z < 1)": all_of(x < 1, any_of(y < 1, z < 1)),
    "2 divides n": equal(apply("mod", n, 2), 0),
    "n = 1 (mod m)": equal(apply("mod", n, m), apply("mod", 1, m)),
    "n ≢ 1 (mod m + 1)": apply("!=", apply("mod", n, m + 1), apply("mod", 1, m + 1)),
    "x = n ≡ 1 (mod m)": all_of(equal(x, n), equal(apply("mod", n, m), apply("mod", 1, m))),
    "integer(x)": apply("whole", x),
    "all(j = 1..n, j > x)": apply("all", j, 1, n, j > x),
    "j > x or j < y for all j in 1..n": apply("all", j, 1, n, any_of(j > x, j < y)),
    "i <= j for all j in 1..n for all i in 1..j": apply(
        "all", j, 1, n, apply("all", variable("i", "int"), 1, j, variable("i", "int") <= j)
    ),
}


@pytest.mark.parametrize("text", NUMBERS)
def test_numbers_are_built_as_written(text):
    assert formula(f"{text} > 0") is (NUMBERS[text] > 0)


@pytest.mark.parametrize("text", FORMULAS)
def test_formulas_are_built_as_written(text):
    assert formula(text) is FORMULAS[text]


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("1/2n > 0", "1/(2*n)", "(1/2)*n"),
        ("1/-2n > 0", "1/(-2*n)", "(1/-2)*n"),
        ("x/2(y + 1) > 0", "x/(2*(y + 1))", "(x/2)*(y + 1)"),
        ("e^2x > 0", "e^(2*x)", "e^2*x"),
        ("n!=m", "n != m", "n! = m"),
        ("2n! > 0", "(2*n)!", "2*n!"),
        ("2^n! > 0", "2^(n!)", "(2^n)!"),
        ("log(x) > 0", "ln(x)", "log2(x)"),
    ],
)
def test_two_readings_are_both_shown(text, one, other):
    with pytest.raises(InputError) as caught:
        formula(text)
    assert f"`{one}`" in str(caught.value) and f"`{other}`" in str(caught.value)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("x + 1", "a formula is needed"),
        ("(x < 1) + 1 > 0", "a number is needed"),
        ("n(n + 1) > 0", "n*(n + 1)"),
        ("xy > 0", "Did you mean x*y?"),
        ("sqr(x) > 0", "Did you mean sqrt?"),
        ("sin x > 0", "sin(x)"),
        ("|x| > 0", "abs(x)"),
        ("x > 0,5", "0.5"),
        ("max(1,000, x) > 0", "1000"),
        ("x > 1 000", "operator is missing"),
        ("x > 1_000", "Unexpected"),
        ("sum(j = 1...5, j) > 0", "1..5"),
        ("n!! > 0", "two readings"),
        ("n = m mod 3", "(mod m)"),
        ("n ≡ m", "modulus"),
        ("n <= m (mod 3)", "cannot be taken modulo"),
        ("exp(x, y) > 0", "takes 1 argument, not 2"),
        ("min(x) > 0", "2 or more"),
        ("if(x < 1, 2) > 0", "if(P, A, B)"),
        ("sum(n = 1..3, n) > 0", "already a variable"),
        ("sum(j = 1..3, sum(j = 1..3, j)) > 0", "already defined"),
        ("sum(j = 1..3, j) > j", "j is not declared"),
        ("prod(j = 1..inf, j) > 0", "Infinity"),
        ("v > 0", "v[j]"),
        ("v(1) > 0", "square brackets"),
        ("2*[x + 1] > 0", "round brackets"),
        ("(x > 0", "never closed"),
        ("x >", "ends too soon"),
    ],
)
def test_a_slip_is_told_what_to_write(text, advice):
    with pytest.raises(InputError) as caught:
        formula(text)
    assert advice in caught.value.problems[0].message


@pytest.mark.parametrize(
    "name",
    [
        "gamma",
        "O",
        "o",
        "Omega",
        "omega",
        "Theta",
        "mean",
        "variance",
        "deviation",
        "integer",
        "all",
        "if",
        "inf",
        "by",
        "in",
        "for",
        "with",
        "divides",
        "step",
        "given",
        "claim",
        "lemma",
        "using",
        "cases",
        "fact",
        "choose",
        "notch",
        "order",
        "η",
        "d'",
        "x_1",
    ],
)
def test_other_words_can_be_variables(name):
    term = variable(name)
    assert formula(f"{name} < 2*(1 +\n {name} - 1)", f"lemma t\nreal {name}\n") is (
        term < 2 * apply("add", 1, term, -num(1))
    )


def test_functions_are_expanded_without_capture():
    head = HEAD + "let f(s, t) = s - t\nlet p[i] = sum(j = 1..i, j*i)\nlet g(s, t) = f(t, s)\nlet P = x > 0\n"
    assert formula("P and g(x, y) > 0", head) is all_of(x > 0, y - x > 0)
    inner = variable("j'", "int")
    expected = apply("sum", j, 1, n, apply("sum", inner, 1, j, inner * j))
    assert formula("sum(j = 1..n, p[j]) > 0", head) is (expected > 0)
