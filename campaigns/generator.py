"""Random claims: tight inequalities and identities, bent so that many are false by a hair or only at an edge."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from campaigns import oracle
from checker.language import read_claim

INTEGERS = "nmk"

# True, and tight somewhere. The variables n, m and k are integers.
TIGHT = """
1 + x <= exp(x) |
ln(x) <= x - 1 | x > 0
ln(1 + x) >= x/(1 + x) | x > -1
ln(1 + x) >= x - x^2/2 | x >= 0
exp(x) <= 1 + x + x^2 | x <= 1
exp(x) <= 1/(1 - x) | x < 1
exp(-x) <= 1 - x/2 | x >= 0, x <= 1
exp(x) <= 1 + (e - 1)*x | x >= 0, x <= 1
x*exp(-x) <= 1/e |
x*ln(x) >= -1/e | x > 0
cosh(x) <= exp(x^2/2) |
tanh(x) <= x | x >= 0
sin(x) <= x | x >= 0
sin(x) >= 2*x/pi | x >= 0, x <= pi/2
cos(x) >= 1 - x^2/2 |
tan(x) >= x | x >= 0, x < pi/2
atan(x) < pi/2 |
2*x*y <= x^2 + y^2 |
x*y + y*z + z*x <= x^2 + y^2 + z^2 |
(x + y)^2 <= 2*x^2 + 2*y^2 |
x*(1 - x) <= 1/4 |
x^3 - 3*x + 2 >= 0 | x >= -2
x + 1/x >= 2 | x > 0
x*z <= y*z | x <= y, z >= 0
1/y <= 1/x | x > 0, x <= y
(1 + x)/(1 - x) <= 1 + 4*x | x >= 0, x <= 1/2
x/(x + y) < 1 | x >= 0, y > 0
sqrt(x*y) <= (x + y)/2 | x >= 0, y >= 0
sqrt(x + y) <= sqrt(x) + sqrt(y) | x >= 0, y >= 0
sqrt(1 + x) <= 1 + x/2 | x >= -1
abs(x + y) <= abs(x) + abs(y) |
min(x, y) + max(x, y) = x + y |
x^y <= x | x >= 0, x <= 1, y >= 1
x^y <= x^z | x >= 1, y <= z
(1 + x)^n >= 1 + n*x | x >= -1, n >= 0
(1 + 1/x)^x < e | x > 0
(1 - x)^n <= exp(-n*x) | x <= 1, n >= 0
ceil(x) < x + 1 |
ceil(x) <= 2*x | x >= 1/2
floor(x) + floor(y) <= floor(x + y) |
floor(n/2) + ceil(n/2) = n |
2^ceil(log2(x)) < 2*x | x > 0
n^2 >= n |
n + 1 <= m | n < m
2^n >= n + 1 |
n^2 <= 2^n | n >= 4
factorial(n) >= 2^(n - 1) | n >= 0
factorial(n) >= (n/e)^n | n >= 0
binomial(n, k) <= 2^n | n >= 0, k >= 0
binomial(n, k) <= n^k | n >= 0, k >= 0
mod(n, m) <= m - 1 | m >= 1
mod(n^2, 4) <= 1 |
gcd(n, m) <= m | m >= 1
gcd(n, n + 1) = 1 |
x/x = 1 | x != 0
ln(x*y) = ln(x) + ln(y) | x > 0, y > 0
sqrt(x^2) = x | x >= 0
(x^y)^z = x^(y*z) | x > 0
x^(n + 1) = x*x^n | n >= 0
(-1)^(2*n) = 1 |
exp(-2*z*x^2) <= y | x > 0, y > 0, z >= ln(1/y)/(2*x^2)
sum(j = 1..n, j) = n*(n + 1)/2 | n >= -1
sum(j = 1..n, j^2) <= n^3 | n >= 0
sum(j = 1..n, 1/j^2) <= 2 - 1/n | n >= 1
sum(j = 1..n, 1/j) <= 1 + ln(n) | n >= 1
sum(j = 1..n, 1/j) >= ln(n + 1) | n >= 0
sum(j = 1..n, 1/(j*(j + 1))) = 1 - 1/(n + 1) | n >= 0
sum(j = 0..n, x^j) <= 1/(1 - x) | x >= 0, x < 1
sum(j = 0..n, 2^j) = 2^(n + 1) - 1 | n >= -1
sum(j = 0..n, binomial(n, j)) = 2^n | n >= 0
sum(j = m..n, x) = (n - m + 1)*x | m <= n + 1
sum(j = 1..n, 1/sqrt(j)) <= 2*sqrt(n) | n >= 0
prod(j = 1..n, 1 + 1/j) = n + 1 | n >= 0
prod(j = 1..n, 1 - x/j) <= 1 | x >= 0, x <= 1
prod(j = 1..n, 1 - x/n) >= 1 - x | x >= 0, x <= 1, n >= 1
prod(j = 1..n, 1 + x/j^2) <= exp(2*x) | x >= 0, n >= 0
sum(j = 1..n, 1/j^2) <= pi^2/6 | n >= 0
sum(j = 1..n, j^(-x)) <= x/(x - 1) | x > 1, n >= 1
sum(j = 0..n, x^j/factorial(j)) <= exp(x) | x >= 0, n >= 0
sum(j = 1..n, floor(n/j)) <= n*(1 + ln(n)) | n >= 1
binomial(2*n, k) <= binomial(2*n, n) | k >= 0, k <= 2*n
sum(j = 0..n, j*binomial(n, j)) = n*2^(n - 1) | n >= 0
sum(j = 1..n, (-1)^(j + 1)/j) >= 1/2 | n >= 1
sum(j = 1..n, 2*x/j + 1) = 3*x + n | n >= 0, sum(j = 1..n,1/j) = 3/2
prod(j = 2..n, 1 - 1/j^2) > 1/2 | n >= 1
floor(log2(floor(x))) = floor(log2(x)) | x >= 1
"""

# Under `for large n`, with what the threshold depends on.
EVENTUAL = """
ln(n) <= x*n | x > 0 | x
n^3 <= (1 + x)^n | x > 0 | x
ln(n)^2 <= n^x | x > 0 | x
(1 + 1/n)^n < e | |
(1 - 1/n)^n <= 1/e | |
(n + 1)/(n - 1) <= 1 + x | x > 0 | x
sqrt(n + 1) - sqrt(n) <= 1/(2*sqrt(n)) | |
n*sin(1/n) < 1 | |
y/n <= 1 | y <= 7 |
ceil(ln(n)) <= (1 + x)*ln(n) | x > 0 | x
n^x*ln(n) = O(n^y) | x < y | x, y
n^x = o(n) | x < 1 | x
n^(2 - x) = O(n^2) | x >= 0 |
factorial(n) >= x^n | x > 0 | x
(-1)^n*n <= n | |
sum(j = 1..n, 1/j) = O(ln(n)) | |
"""

_GROWTHS = ["1", "ln(n)", "ln(n)^2", "sqrt(n)", "n", "n*ln(n)", "n^2", "n/ln(n)", "1/n", "n^x", "2^n", "ceil(n/2)"]
_CONSTANTS = ["0", "1", "2", "3", "1/2", "1/3", "3/2", "-1", "-2", "-1/2"]
_FORMS = {
    "polynomial": ["{} + {}", "{} - {}", "{}*{}", "{}^2", "{}^3"],
    "algebraic": ["{}/{}", "sqrt({})", "abs({})", "min({}, {})", "max({}, {})", "{}^-1", "{}^(3/2)"],
    "analytic": ["exp({})", "ln({})", "{}^{}", "sin({})", "cos({})", "atan({})", "tanh({})", "tan({})", "log2({})"],
    "whole": ["floor({})", "ceil({})", "factorial(floor({}))", "binomial(n, floor({}))", "mod(n, 3)", "(-1)^n", "{}^n"],
    "sums": ["sum(j = 1..n, j*{})", "sum(j = m..n, {}/j)", "prod(j = 1..n, {})", "if({} > 0, {}, {})"],
}


@dataclass(frozen=True)
class Draft:
    conclusion: str
    given: tuple = ()
    integers: str = INTEGERS
    is_limit: bool = False
    depending_on: tuple = ()

    def read(self):
        used = names(" ".join([self.conclusion, *self.given])) | ({"n"} if self.is_limit else set())
        integers = [name for name in self.integers if name in used]
        parameters = [name for name in self.depending_on if name in used]
        return read_claim(self.conclusion, self.given, integers, "n" if self.is_limit else None, parameters)


def names(text):
    return set(re.findall(r"\b[xyznmk]\b", text))


def _drafts(table):
    for line in table.strip().splitlines():
        conclusion, given, *limit = [tuple(filter(None, cell.strip().split(", "))) for cell in line.split("|")]
        yield Draft(", ".join(conclusion), given, INTEGERS, bool(limit), limit[0] if limit else ())


_TIGHT, _EVENTUAL = list(_drafts(TIGHT)), list(_drafts(EVENTUAL))


def expression(random, depth, variables="xy", kinds=tuple(_FORMS)):
    if depth == 0 or random.random() < 0.15:
        return random.choice(variables) if random.random() < 0.7 else f"({random.choice(_CONSTANTS)})"
    form = random.choice(_FORMS[random.choice(["polynomial", *kinds])])
    inner = [kind for kind in kinds if kind != "sums" or "j" not in form]
    return f"({form.format(*[expression(random, depth - 1, variables, inner) for _ in range(form.count('{}'))])})"


def bounds(random, variables):
    for name in sorted(variables):
        low, high = sorted(random.sample(_CONSTANTS, 2), key=Fraction)
        low = random.choice((low, "0", "1")) if Fraction(high) > 1 else low
        yield from [f"{name} {random.choice(('>', '>='))} {low}"] * (random.random() < 0.8)
        yield from [f"{name} {random.choice(('<', '<='))} {high}"] * (random.random() < 0.5)


def _hair(random):
    return f"{random.choice('+-')} 1e-{random.choice((1, 3, 9, 17, 30, 80))}"


def _instance(random, draft):
    """As true as the draft, with a term in place of one real variable."""
    if not (reals := sorted(names(draft.conclusion) - set(INTEGERS))):
        return draft
    name = random.choice(reals)
    value = random.choice(
        ["({0} + 1)", "(2*{0})", "(-{0})", "({0}/3 - 1/7)", "({0}^2)", "exp({0})", "(1/{0})", "({0}*z)"]
    )
    texts = [re.sub(rf"\b{name}\b", value.format(name), text) for text in (draft.conclusion, *draft.given)]
    return replace(draft, conclusion=texts[0], given=tuple(texts[1:]) + (f"{name} != 0",) * ("1/{" in value))


def bent(random, draft):
    """With one small change, which often makes a tight claim false."""
    given, place = list(draft.given), random.randrange(len(draft.given) or 1)
    has_symbol = re.search(r"\b[Oo]\(", draft.conclusion)
    match random.choice(["nudge", "scale", "strict", "drop", "loosen", "close", "real", "uniform", "number"]):
        case "nudge" if not has_symbol:
            return replace(draft, conclusion=f"{draft.conclusion} {_hair(random)}")
        case "scale":
            return replace(draft, conclusion=f"(1 {_hair(random)})*{draft.conclusion}")
        case "strict":
            return replace(draft, conclusion=re.sub("([<>])=", r"\1", draft.conclusion).replace("O(", "o("))
        case "drop" if given:
            del given[place]
        case "loosen" if given:
            given[place] += f" {_hair(random)}"
        case "close" if given:
            given[place] = re.sub("([<>]) ", r"\1= ", given[place])
        case "real" if names(draft.conclusion) & set(draft.integers) and not re.search(
            "fact|bino|mod|gcd", draft.conclusion
        ):
            return replace(draft, integers="")
        case "uniform" if draft.depending_on:
            return replace(draft, depending_on=draft.depending_on[1:])
        case "number" if numbers := list(re.finditer(r"(?<![\w.-])\d+(?![\w.])", draft.conclusion)):
            at = random.choice(numbers)
            nudged = f"{draft.conclusion[: at.start()]}({at[0]} {_hair(random)}){draft.conclusion[at.end() :]}"
            return replace(draft, conclusion=nudged)
        case _:
            return bent(random, draft)
    return replace(draft, given=tuple(given))


def _calibrated(random):
    """A random term, and about the greatest value that it was seen to take."""
    kinds = random.choice([(), ("algebraic",), ("algebraic", "analytic"), tuple(_FORMS)])
    text = expression(random, random.choice((2, 2, 3)), random.choice(("x", "xy", "xn")), kinds)
    draft, seen = Draft(f"{text} <= 0", tuple(bounds(random, names(text)))), [Fraction(0)] * (random.random() < 0.1)
    statement = draft.read().statement
    for point in points(random, statement, 25):
        if oracle.standing(statement, point.copy) in ("holds", "fails"):
            try:
                value = oracle.value(statement.conclusion.args[0], point)
                seen.append(-oracle.floor(-value * 10**6) / 10**6 if abs(value) < 10**6 else 10**6)
            except (oracle.NoValue, oracle.Unsure):
                pass
    return replace(draft, conclusion=f"{text} <= {max(seen, default=0)}")


def _race(random):
    def side():
        return " + ".join(
            f"({random.choice(_CONSTANTS[1:])})*{term}" for term in random.sample(_GROWTHS, random.randint(1, 2))
        )

    conclusion = random.choice(["{} <= {}", "{} < {}", "{} = O({})", "{} = o({})"]).format(side(), side())
    return Draft(
        conclusion, tuple(bounds(random, names(conclusion) - {"n"})), INTEGERS, True, ("x",) * random.randrange(2)
    )


def straight(random):
    """A claim that is true, or likely to be."""
    kind = random.random()
    if kind < 0.2:
        return _calibrated(random)
    if kind < 0.4:
        return _race(random) if kind < 0.3 else random.choice(_EVENTUAL)
    draft = random.choice(_TIGHT)
    draft = _instance(random, draft) if random.random() < 0.6 else draft
    return replace(draft, given=(*draft.given, *bounds(random, names(draft.conclusion)))) if kind > 0.8 else draft


def generate(random):
    draft = straight(random)
    for _ in range(random.choice((0, 1, 1, 1, 2))):
        draft = bent(random, draft)
    return draft


def _constants(term):
    if not term.free and term.op not in ("<", "<=", "=", "!=", ">=", ">", "and", "or", "not"):
        try:
            value = oracle.value(term, {})
            yield value if isinstance(value, Fraction) else oracle.floor(value * 10**12) / 10**12
        except (oracle.NoValue, oracle.Unsure):
            pass
    else:
        for arg in term.args:
            yield from _constants(arg)


def points(random, statement, count):
    """At and beside the constants of the hypotheses, on diagonals, far out, and at random."""
    edges = [Fraction(k) for k in (0, 1, -1)] + [c for h in statement.hypotheses for c in _constants(h)] * 2
    for _ in range(count):
        point = {}
        for name in statement.variables:
            near = random.choice(edges + list(point.values()))
            step = Fraction(random.choice((1, -1)), 10 ** random.choice((1, 2, 5, 12, 40, 100)))
            x = random.choice(
                [near, near, near + step, near + step, near + Fraction(random.randint(-24, 36), 12), 1 / step]
            )
            point[name.value] = Fraction(round(x) + random.choice((0, 0, 1, 2, 5))) if name.op == "int" else x
        yield point
