"""The meaning of the language, written a second time: in Python's fractions and Arb's balls.

It reads a term's `op`, `args` and `value`, and calls nothing of the checker.
"""

import math
from fractions import Fraction
from functools import reduce

from flint import arb, ctx, fmpq

MOST_BITS = 40_000
MOST_TERMS = 400
_ORDERS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


class NoValue(Exception):
    """The language leaves it undefined."""


class Unsure(Exception):
    """The balls are too wide, or the work too long."""


def fraction(x):
    return Fraction(int(x.numerator), int(x.denominator))


def ball(x):
    return x if isinstance(x, arb) else arb(fmpq(x.numerator, x.denominator))


def sign(x):
    if x > 0 or x < 0:
        return 1 if x > 0 else -1
    if x == 0:
        return 0
    raise Unsure


def _length(x):
    return x.numerator.bit_length() + x.denominator.bit_length()


def _alike(x, y):
    is_exact = not isinstance(x, arb) and not isinstance(y, arb) and _length(x) + _length(y) < MOST_BITS
    return (x, y) if is_exact else (ball(x), ball(y))


def compare(x, y):
    if not isinstance(x, arb) and not isinstance(y, arb):
        return (x > y) - (x < y)
    return sign(ball(x) - ball(y))


def _need(condition):
    if not condition:
        raise NoValue


def floor(x):
    if not isinstance(x, arb):
        return Fraction(math.floor(x))
    whole = x.floor().unique_fmpz() if abs(x) < arb(2) ** MOST_BITS else None
    if whole is None:
        raise Unsure
    return Fraction(int(whole))


def is_whole(x):
    return compare(x, floor(x)) == 0


def _integer(x, least=-math.inf):
    _need(is_whole(x) and floor(x) >= least)
    return int(floor(x))


def _divide(x, y):
    _need(sign(y))
    x, y = _alike(x, y)
    return x / y


def _ln(x):
    _need(sign(x) > 0)
    return ball(x).log()


def _power(x, y):
    if sign(x) == 0:
        _need(sign(y) >= 0)
        return Fraction(sign(y) == 0)
    if not isinstance(x, arb) and not isinstance(y, arb) and _length(x) * abs(y) < MOST_BITS:
        if y.denominator == 1:
            return x ** int(y)
        if y.denominator == 2 and x > 0 and (root := Fraction(*map(math.isqrt, x.as_integer_ratio()))) ** 2 == x:
            return root**y.numerator
    if sign(x) > 0:
        return (ball(y) * ball(x).log()).exp()
    return (-1) ** (_integer(y) % 2) * _power(-x, y)


def _factorial(x):
    n = _integer(x, 0)
    return Fraction(math.factorial(n)) if n < 2000 else arb(n + 1).gamma()


def _binomial(x, y):
    n, k = _integer(x, 0), _integer(y, 0)
    if k > n or min(k, n - k) * n.bit_length() < MOST_BITS:
        return Fraction(math.comb(n, k) if k <= n else 0)
    return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()


def _plus(x, y):
    x, y = _alike(x, y)
    return x + y


def _times(x, y):
    x, y = _alike(x, y)
    return x * y


def _extreme(direction, *xs):
    def pick(x, y):
        try:
            return x if compare(x, y) == direction else y
        except Unsure:
            return ball(x).union(ball(y))

    return reduce(pick, xs)


def _tan(x):
    _need(sign(ball(x).cos()))
    return ball(x).tan()


OPERATIONS = {
    "add": lambda *xs: reduce(_plus, xs) if xs else Fraction(0),
    "mul": lambda *xs: reduce(_times, xs) if xs else Fraction(1),
    "neg": lambda x: -x,
    "div": _divide,
    "pow": _power,
    "sqrt": lambda x: _power(x, Fraction(1, 2)),
    "abs": abs,
    "min": lambda *xs: _extreme(-1, *xs),
    "max": lambda *xs: _extreme(1, *xs),
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "ln": _ln,
    "log": lambda x, base: _divide(_ln(x), _ln(base)),
    "tan": _tan,
    **{f: lambda x, f=f: getattr(ball(x), f)() for f in ("exp", "sin", "cos", "atan", "sinh", "cosh", "tanh")},
    "factorial": _factorial,
    "binomial": _binomial,
    "mod": lambda a, b: Fraction(_integer(a) % _integer(b, 1)),
    "gcd": lambda a, b: Fraction(math.gcd(_integer(a), _integer(b))),
    "pi": arb.pi,
}


def operate(op, *operands):
    result = OPERATIONS[op](*operands)
    if isinstance(result, arb) and not result.is_finite():
        raise Unsure
    return result


def _scopes(binder, point):
    first, last = -floor(-value(binder.args[1], point)), floor(value(binder.args[2], point))
    if last - first > MOST_TERMS:
        raise Unsure
    return [{**point, binder.args[0].value: Fraction(k)} for k in range(int(first), int(last) + 1)]


def value(term, point):
    """`point` gives each name a number, or a list of them."""
    op, args = term.op, term.args
    if op == "num":
        return fraction(term.value)
    if op in ("real", "int"):
        return point[term.value]
    if op in OPERATIONS:
        return operate(op, *[value(arg, point) for arg in args])
    if op == "if":
        return value(args[1 if truth(args[0], point) else 2], point)
    if op in ("sum", "prod"):
        return operate("add" if op == "sum" else "mul", *[value(args[3], scope) for scope in _scopes(term, point)])
    if op == "list":
        return [value(arg, point) for arg in args]
    if op == "at":
        index, first, last = (value(arg, point) for arg in args[1:])
        _need(is_whole(index) and compare(first, index) <= 0 <= compare(last, index))
        return point[args[0].value][int(floor(index) + floor(-first))]
    raise Unsure


def truth(formula, point):
    op, args = formula.op, formula.args
    if op in _ORDERS:
        return compare(value(args[0], point), value(args[1], point)) in _ORDERS[op]
    if op in ("and", "or"):
        return (all if op == "and" else any)(truth(arg, point) for arg in args)
    if op == "not":
        return not truth(args[0], point)
    if op == "whole":
        return is_whole(value(args[0], point))
    if op == "all":
        return False not in [truth(args[3], scope) for scope in _scopes(formula, point)]
    raise Unsure


def standing(statement, point_at):
    """`outside` the hypotheses, `holds`, `fails` or `unsure`. `point_at()` is called at each precision."""
    for precision in (200, 3000):
        with ctx.workprec(precision):
            met = False
            try:
                point = point_at()
                met = all(truth(hypothesis, point) for hypothesis in statement.hypotheses)
                return "outside" if not met else "holds" if truth(statement.conclusion, point) else "fails"
            except NoValue:
                return "fails" if met else "outside"
            except Unsure:
                pass
    return "unsure"
