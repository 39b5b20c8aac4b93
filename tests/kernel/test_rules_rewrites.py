"""What the kernel sees at a glance: each rewrite, range and inference with its side conditions, and without each."""

import pytest

from checker.kernel.domain import defined, derivative, holds, regular
from checker.kernel.terms import all_of, apply
from tests.kernel.support import context, formula, goal, is_evident, proves, term, z

# What is evident | under these assumptions | but not under these | nor these | ...   A dash is no assumption.
GLANCES = """
x/x = 1                               | x != 0          | - | x >= 0
x*x^-1 = 1                            | x < 0           | x <= 0
(x + y)/(x + y) = 1                   | x + y != 0      | x != 0, y != 0
(x^2 + x)/(x + 1) = x                 | x > -1          | x >= -1
1/(x*y)*x*y = 1                       | x*y != 0        | x != 0 | y != 0
x*(1/(x*y)) = 1/y                     | x > 0, y > 0    | y > 0
1/(1/x) = x                           | x > 0           | x >= 0
(x^-1)^2*x = 1/x                      | x != 0          | -
ln(x*y) = ln(x) + ln(y)               | x > 0, y > 0    | x > 0, y >= 0 | x >= 0, y > 0 | x*y > 0 | x < 0, y < 0
ln(x*y) = ln(-x) + ln(-y)             | x < 0, y < 0    | x < 0, y <= 0 | x < 0, y > 0
ln(x^2) = 2*ln(x)                     | x > 0           | x != 0 | x >= 0 | x < 0
ln(x^2) = 2*ln(abs(x))                | x != 0          | -
ln(x^3) = 3*ln(abs(x))                | x > 0           | x != 0 | x < 0
ln(-2*x) = ln(2) + ln(abs(x))         | x < 0           | x > 0
ln(x^y) = y*ln(x)                     | x > 0           | x >= 0
exp(ln(x)) = x                        | x > 0           | x >= 0 | x != 0
exp(ln(x)/2) = sqrt(x)                | x > 0           | x >= 0
log(x, x) = 1                         | x > 1           | x >= 1
sqrt(x)^2 = x                         | x >= 0          | - | x <= 0
sqrt(x + y)^2 = x + y                 | x + y >= 0      | x >= 0
sqrt(x^2) = x                         | x >= 0          | - | x <= 0
sqrt(x^2) = -x                        | x <= 0          | x >= 0
sqrt(x*y) = sqrt(x)*sqrt(y)           | x >= 0, y >= 0  | x >= 0 | x*y >= 0 | x <= 0, y <= 0
sqrt(-4*x) = 2*sqrt(abs(x))           | x <= 0          | x >= 0
x^(-1/2)*sqrt(x) = 1                  | x > 0           | x >= 0
x^(-1/2) > 0                          | x > 0           | x >= 0
(x^y)^z = x^(y*z)                     | x > 0           | x >= 0 | x != 0
x^y*x^z = x^(y + z)                   | x > 0           | x >= 0
(x*z)^y = x^y*z^y                     | x > 0, z > 0    | x > 0 | x*z > 0
(-x)^y > 0                            | x < 0           | x > 0 | x <= 0
0^x = 0                               | x > 0           | x >= 0
x^(n + 1) = x*x^n                     | n >= 0          | n >= -1 | -
x^(y + 1) = x*x^y                     | y >= 0, integer(y) | y >= 0
x^(n + 100) = x^100*x^n               | n >= 0          | n >= -30
x^y = (-1)^y*(-x)^y                   | x < 0, integer(y) | x < 0 | integer(y)
((-1)^y)^2 = 1                        | integer(y)      | -
(x^n)^2 = 1                           | x = -1          | -
(-1)^(2*y) = 1                        | integer(y)      | integer(2*y) | -
(-1)^(y + 1) = -(-1)^y                | integer(y)      | -
(-1)^(n/2) = (-1)^n                   | n = 0           | integer(n/2)
abs(x) = x                            | x >= 0          | - | x <= 0
abs(x) = -x                           | x <= 0          | - | x >= 0
abs(x*y) = x*abs(y)                   | x >= 0          | - | x <= 0
abs(-3*x^3*y) = -3*x^3*abs(y)         | x <= 0          | - | x >= 0
abs(x) > 0                            | x != 0          | -
min(x, y) = x                         | x <= y          | - | x >= y
max(x, y) = x                         | x >= y          | - | x <= y
min(x, y) = y                         | x >= y          | - | x <= y
max(x, y, z) = max(x, z)              | y <= z          | y >= z
floor(x) = x                          | integer(x)      | -
ceil(x + y) = x + ceil(y)             | integer(x)      | - | integer(y + 1/2)
floor(n/2 + y) = n/2 + floor(y)       | n = 0           | -
factorial(x + 1) = (x + 1)*factorial(x) | integer(x), x >= 0 | x >= 0 | integer(x), x >= -1
factorial(n - 1)*n = factorial(n)     | n >= 1          | n >= 0
factorial(n + 1) = (n + 1)*n*factorial(n - 1) | n >= 1 | n >= 0
binomial(x, 2) = x*(x - 1)/2          | integer(x), x >= 0 | x >= 0 | integer(x)
binomial(n, y) = 1                    | n >= 0, y = 0   | n >= 0, y = -1 | n >= 0, y = 1/2
binomial(n, k)*factorial(k)*factorial(n - k) = factorial(n) | 0 <= k <= n | k <= n, n >= 0 | k >= 0, n >= 0
binomial(n, k) = 0                    | k > n, n >= 0, k >= 0 | k >= n, n >= 0, k >= 0 | k > n, k >= 0
if(x > 0, y, z) = y                   | x > 0           | x >= 0 | x <= 0
if(x > 0, y, z) = z                   | x <= 0          | x <= 1 | x > 0
if(x > 0, y, z) >= 0                  | y >= 0, z >= 0  | y >= 0 | z >= 0
f[n] = f[m]                           | n = m           | -
sum(j = 1..n, 2*f[j] + 1) = 2 + n     | n >= 0, sum(i = 1..n, f[i]) = 1 | n >= 0, sum(i = 2..n, f[i]) = 1
sum(j = 1..n, 2*f[j] + 0) = 2         | sum(i = 1..n, f[i]) = 1 | sum(i = 1..n, f[i]) >= 1 | sum(i = 1..n, a[i]) = 1
sum(j = 1..y, 2*j) = 2                | sum(i = 1..y, i) = 1 | sum(i = 1..y + 1/2, i) = 1 | y = 0
exp(x) > 1                            | exp(x) >= 1, x >= 0, x > 0 | exp(x) >= 1, x >= 0, 2*x >= 0
abs(x) > 0                            | abs(x) >= 0, x != 0 | abs(x) >= 0, x <= 0, 2*x <= 0
x^y = (-1)^y*(-x)^y                   | x < 0, x^y != 0, integer(y) | x < 0, x^y != 0, 2*x < 0
sum(j = 1..n, x) = n*x                | n >= 0          | n >= -1
sum(j = 1..y, x) = y*x                | y >= 0, integer(y) | y >= 0
sum(j = y..0, x) = (1 - y)*x          | y <= 0, integer(y) | y <= 0
sum(j = 1..n, j) = 6                  | n = 3           | n = 2 | n = 4
prod(j = 2..n, j + x) = (2 + x)*(3 + x) | n = 3         | n = 2
sum(j = m..n, j/j) = sum(j = m..n, 1) | m >= 1          | m >= 0
sum(j = m..n, abs(j)) = sum(j = m..n, -j) | n <= 0      | n <= 1
sum(j = 1..n, x*f[j]) = x*sum(j = 1..n, f[j]) | -
sum(j = 1..n, j/n) = sum(j = 1..n, j)/n | n >= 1
sum(j = 1..n, f[j]) >= 0 | all(j = 1..n, f[j] >= 0) | all(j = 2..n, f[j] >= 0) | all(j = 1..n - 1, f[j] >= 0)
sum(j = 1..n, f[j]) > 0               | n >= 1, all(j = 1..n, f[j] > 0) | n >= 0, all(j = 1..n, f[j] > 0)
sum(j = 1..n, sin(j)) <= 60           | n <= 60         | n <= 61
prod(j = 1..n, x) = x^n               | n >= 0          | n >= -1
prod(j = 1..n, f[j]) >= 0             | all(j = 1..n, f[j] >= 0) | -
prod(j = 1..n, f[j]) > 0              | all(j = 1..n, f[j] > 0) | all(j = 1..n, f[j] >= 0)
integer(x + y)                        | integer(x), integer(y) | integer(x)
integer(x/2)                          | x = 2*n         | x = n
integer(n^m)                          | m >= 0          | - | n > 0
integer(x^m)                          | m >= 0, x > 0, integer(x) | m >= 0, x > 0
integer(2^x)                          | x >= 0, integer(x) | x >= 0 | integer(x)
integer(exp(m*ln(n)))                 | m >= 0, n > 0   | m >= 0, n >= 0 | n > 0
integer(exp(m*ln(x)))                 | m >= 0, x > 0, integer(x) | m >= 0, x > 0
integer(1/n)                          | n = 1           | n >= 1
integer(sqrt(n))                      | n = 4           | n >= 1
integer(a[x])                         | integer(x)      | -
integer(f[n])                         | integer(f[n])   | -
integer(sum(j = 1..n, j*x))           | integer(x)      | -
integer(if(y > 0, x, z))              | integer(x), integer(z) | integer(x) | integer(z)
n >= 1                                | n > 0           | n >= 0
x >= 1                                | x > 0, integer(x) | x > 0
n <= 1                                | n < 2           | n <= 2
n >= 2                                | n >= 3/2        | n >= 1
n <= 1                                | n <= 3/2        | n <= 2
x > 0                                 | x >= 0, x != 0  | x != 0 | x <= 0, x != 0
x < 0                                 | x <= 0, x != 0  | x >= 0, x != 0
x != 0                                | x*y > 0         | x*y >= 0 | x + y > 0
x*y != 0                              | x != 0, y != 0  | x != 0
x >= 1                                | x + y >= 1, y <= 0 | x + y >= 1, y >= 0
x + y <= 1                            | 2*x + 2*y <= 2  | x + 2*y <= 1 | x + y >= 1
x >= 1                                | x*y >= 2, 0 < y <= 2 | x*y >= 2, y <= 2 | x*y >= 2, y > 0
x >= 0                                | x*y >= 0, y > 0 | x*y >= 0, y >= 0
x >= 2                                | x^2 >= 4, x >= 0 | x^2 >= 4
x >= 2                                | x^3 >= 8        | x^3 >= -8 | x^3 <= -8
x <= 2                                | x^2 <= 4        | x^2 <= 5
x >= -2                               | x^2 <= 4        | x^2 <= 5
x >= 0                                | exp(x) >= 1     | exp(x) >= 1/2
x >= 1                                | ln(x) >= 0, x > 0 | ln(x) >= 0
x >= -1                               | abs(x) <= 1     | abs(x) >= 1
x >= 1                                | abs(x) >= 1, x >= 0 | abs(x) >= 1
x = z/y                               | y > 0, x*y = z  | y >= 0, x*y = z
x = 0                                 | y > 0, x*y = 0  | x*y = 0
x = y                                 | x = y           | x^2 = y^2 | x + x^2 = y
x + y > 0                             | x > 0, y >= 0   | x >= 0, y >= 0
x + y < 0                             | x <= 0, y < 0   | x <= 0, y <= 0
x*y > 0                               | x < 0, y < 0    | x <= 0, y < 0 | x < 0, y > 0
x*y < 6                               | 0 <= x < 2, 0 <= y <= 3 | 0 <= x <= 2, 0 <= y <= 3
x*y > -6                              | -2 < x <= 1, 0 <= y <= 3 | -2 <= x <= 1, 0 <= y <= 3
1/x < 1                               | x > 1           | x >= 1
1/x > 1/2                             | 0 < x < 2       | 0 < x <= 2 | 0 <= x < 2 | x < 2, x != 0
1/x >= -1                             | x <= -1         | x < 0
x^2 > 0                               | x != 0          | -
x^3 <= 8                              | x <= 2          | x <= 3
x^3 >= -8                             | x >= -2         | x >= -3
x^2 <= 4                              | -2 <= x <= 1    | -3 <= x <= 1
sqrt(x) >= 0                          | x >= 0          | -
x^y >= 0                              | x >= 0, y > 0   | x >= 0 | y > 0 | y > 0, integer(y)
x^y <= 1                              | 0 <= x <= 1, y > 0 | 0 <= x <= 2, y > 0 | -1 <= x <= 1, y > 0
x^n <= 1                              | -1 <= x <= 1, n >= 0 | -1 <= x <= 1 | -2 <= x <= 1, n >= 0
exp(x) > 1                            | x > 0           | x >= 0
exp(x) < 1                            | x < 0           | x <= 0
exp(x) > 0                            | -
exp(x) < 10^2000                      | x <= 1000       | x <= 5000
exp(x) > 10^-2000                     | x >= -1000      | x >= -5000
ln(x) <= 0                            | 0 < x <= 1      | 0 <= x <= 1 | x <= 1
floor(x) >= 1                         | x >= 1          | x > 0
floor(x) <= 0                         | x < 1           | x <= 1
ceil(x) >= 1                          | x > 0           | x >= 0
ceil(x) <= 1                          | x <= 1          | x < 2
min(x, y) >= 0                        | x >= 0, y >= 0  | x >= 0
max(x, y) <= 0                        | x <= 0, y <= 0  | x <= 0
sin(x) >= 0                           | 0 <= x <= 3     | 0 <= x <= 4
atan(x) < 3/2                         | x <= 10         | -
x > 0 or y > 0                        | y > 0           | -
1 < 0                                 | x != x          | x != y
1 < 0                                 | 0 < n < 1       | 0 < x < 1
1 < 0                                 | not (x > 0 or x <= 0) | not (x > 0 and x <= 0)
"""


def rows(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


@pytest.mark.parametrize("row", rows(GLANCES), ids=lambda row: f"{row[0]} if {row[1]}")
def test_a_rewrite_or_range_needs_each_of_its_conditions(row):
    text, *assumptions = [cell.removeprefix("-") if cell == "-" else cell for cell in row]
    assert [given for given in assumptions if is_evident(goal(text, given))] == assumptions[:1]


# A term | its normal form, whatever is assumed | terms that it must not be taken for
IDENTITIES = """
sin(-x)          | -sin(x)                  | sin(x)
cos(-x)          | cos(x)                   | -cos(x)
sin(x + pi/2)    | cos(x)                   | -cos(x) | sin(x)
sin(x + pi)      | -sin(x)                  | sin(x)
cos(x + pi/2)    | -sin(x)                  | sin(x)
cos(pi - x)      | -cos(x)                  | cos(x)
sin(x + 2*pi)    | sin(x)                   | -sin(x)
sin(pi/3)        | sqrt(3)/2                | 1/2
cos(pi/4)        | sqrt(2)/2                | 1/2
cos(2*pi/3)      | -1/2                     | 1/2 | -sqrt(3)/2
sin(x + pi/6)    | cos(x - pi/3)            | 1/2
cos(x)^2         | 1 - sin(x)^2             | 1 + sin(x)^2
cos(x)^3         | cos(x) - cos(x)*sin(x)^2 | 1 - sin(x)^2
tan(x)           | sin(x)/cos(x)            | cos(x)/sin(x)
atan(-x)         | -atan(x)                 | atan(x)
atan(1)          | pi/4                     | atan(2)
sinh(x)          | (exp(x) - exp(-x))/2     | cosh(x)
cosh(x)          | (exp(x) + exp(-x))/2     | sinh(x)
tanh(x)          | 1 - 2/(exp(2*x) + 1)     | -tanh(x)
abs(x)^2         | x^2                      | abs(x)
abs(-2*x)        | 2*abs(x)                 | -2*abs(x)
sqrt(x^2)        | abs(x)                   | x
ln(exp(x))       | x                        | exp(x)
ln(12)           | 2*ln(2) + ln(3)          | ln(2) + ln(3)
ln(1/37)         | -ln(37)                  | ln(37)
sqrt(8)          | 2*sqrt(2)                | sqrt(2)
x^0              | 1                        | 0
(-2)^200001*x    | -2^200001*x              | 2^200001*x
(-2)^200000*x    | 2^200000*x               | -2^200000*x
floor(pi)        | 3                        | 4
sum(j = 1/2..7/2, j*x) | 6*x                | 10*x
sum(j = 3..1, x) | 0                        | -x
sum(j = 1..n, sum(i = 1..j, i*j)) | sum(i = 1..n, i*sum(j = 1..i, j)) | sum(j = 1..n, sum(i = 1..j, i*i))
"""


@pytest.mark.parametrize("row", rows(IDENTITIES), ids=lambda row: row[0])
def test_a_term_is_rewritten_to_what_it_equals(row):
    here = context()
    first, *others = [here.poly(term(text)) for text in row]
    assert [here.identical(first, other) for other in others] == [True] + [False] * (len(row) - 2)


@pytest.mark.parametrize(
    "text",
    ["factorial(x) > 1", "binomial(n, k) > 0", "mod(n, m) > 0", "gcd(n, m) > 0", "tan(x) <= 1", "log(x, y) >= 0"]
    + ["deviation(j = 1..n, j, m, x) > 0", "deviation(j = 1..n, j, m, x) < 1", "sum(j = 0..inf, x^j) >= 0"]
    + ["1/0 = 0", "0^-1 = 0", "ln(0) < 0", "sqrt(-1) >= 0", "pi < 3.14159", "pi > 3.1416", "integer(1/2)"],
)
def test_nothing_is_known_of_a_value_that_may_be_anything(text):
    assert not is_evident(goal(text))


def test_what_one_branch_assumes_stays_out_of_the_other():
    base = context("y > 0")
    for sign, size in [("x > 0", "x"), ("x < 0", "-x"), ("x = 3", "3")]:
        assert base.assume(formula(sign)).shows(formula(f"abs(x) = {size}"))
        assert not base.shows(formula(f"abs(x) = {size}"))


def test_the_index_of_a_sum_is_not_a_variable_of_the_same_name():
    j = apply("sum", *term("sum(j = 1..n, j)").args).args[0]
    outside = goal("sum(j = -5..n, j) >= 0")._replace(assumption=j > 0)
    assert not is_evident(outside)


DOMAINS = """
x/y = 0                   | y != 0
ln(x) = 0                 | x > 0
sqrt(x) = 0               | x >= 0
log(x, y) = 0             | x > 0, y > 0, y != 1
tan(x) = 0                | cos(x) != 0
x^2 + x^0 = 0             | -
x^y = 0                   | x > 0 or (integer(y) and y >= 0) or (x >= 0 and y > 0) or (integer(y) and x != 0)
factorial(x) = 0          | integer(x), x >= 0
binomial(x, y) = 0        | integer(x), x >= 0, integer(y), y >= 0
mod(x, y) = 0             | integer(x), integer(y), y > 0
gcd(x, y) = 0             | integer(x), integer(y)
f[x] = 0                  | integer(x), 1 <= x, x <= n
ln(1/x) = 0               | x != 0, 1/x > 0
x = 0 or 1/x = 1          | x = 0 or x != 0
x > 0 and ln(y) = 1       | x <= 0 or y > 0
1/x = 1 or y = 0          | x != 0
not 1/x = 1               | x != 0
if(1/x > 0, ln(y), ln(z)) = 0 | x != 0, (1/x <= 0 or y > 0), (1/x > 0 or z > 0)
sum(j = 1/x..1/y, 1/j) = 0    | x != 0, y != 0, all(j = 1/x..1/y, j != 0)
sum(j = 0..inf, j) = 0    | converges(sum(j = 0..inf, j))
deviation(j = x..y, j, z, w) = 0 | ceil(x) <= y, integer(z), z >= 1
"""


@pytest.mark.parametrize(("text", "domain"), rows(DOMAINS))
def test_a_formula_is_defined_exactly_on_its_domain(text, domain):
    expected = formula("" if domain == "-" else domain)
    assert all_of(defined(formula(text))) is all_of(expected)
    assert formula(text).op == "and" or holds(formula(text)) is all_of(expected, formula(text))


@pytest.mark.parametrize(
    ("exponent", "domain"), [(-2, apply("!=", z, 0)), (term("0.5").value, z >= 0), (-term("0.5").value, z > 0)]
)
def test_a_power_with_a_fixed_exponent_has_its_own_domain(exponent, domain):
    assert defined(z**exponent) is domain


def test_the_terms_of_a_series_must_be_defined_for_it_to_converge():
    series = term("sum(j = 1/x..inf, 1/j)")
    j = series.args[0]
    terms = apply("onward", j, series.args[1], apply("!=", j, 0))
    assert defined(apply("converges", series)) is all_of(formula("x != 0"), terms)


# A function of z | where it is continuous | where it is smooth | its derivative
CALCULUS = """
exp(2*z)    | -       | -       | 2*exp(2*z)
ln(z)       | z > 0   | z > 0   | 1/z
sqrt(z)     | z >= 0  | z > 0   | 1/(2*sqrt(z))
abs(z)      | -       | z != 0  | 1
x/z         | z != 0  | z != 0  | -x/z^2
-z^3        | -       | -       | -3*z^2
z^0         | -       | -       | 0
z^0.5       | z >= 0  | z > 0 or (integer(0.5) and 0.5 >= 0) | 1/(2*sqrt(z))
x^z         | x > 0   | x > 0   | x^z*ln(x)
z^z         | z > 0   | z > 0   | z^z*(1 + ln(z))
log(z, x)   | z > 0, x > 0, x != 1 | z > 0, x > 0, x != 1 | 1/(z*ln(x))
z*sin(z)    | -       | -       | sin(z) + z*cos(z)
cos(z)      | -       | -       | -sin(z)
tan(z)      | cos(z) != 0 | cos(z) != 0 | 1 + tan(z)^2
atan(z)     | -       | -       | 1/(1 + z^2)
sinh(z)     | -       | -       | cosh(z)
cosh(z)     | -       | -       | sinh(z)
tanh(z)     | -       | -       | 1 - tanh(z)^2
exp(sqrt(z)) | z >= 0 | z > 0   | exp(sqrt(z))/(2*sqrt(z))
sum(j = 1..n, j*sqrt(z)) | all(j = 1..n, z >= 0) | all(j = 1..n, z > 0) | sum(j = 1..n, j)/(2*sqrt(z))
"""


@pytest.mark.parametrize(("text", "continuous", "smooth", "slope"), rows(CALCULUS))
def test_a_function_has_its_derivative_where_it_is_smooth(text, continuous, smooth, slope):
    for is_smooth, where in [(False, continuous), (True, smooth)]:
        assert all_of(regular(term(text), z, is_smooth)) is all_of(formula("" if where == "-" else where))
    assert proves(goal(apply("=", derivative(term(text), z), term(slope)), "z > 0, x > 1"), "combine", term("0"))
