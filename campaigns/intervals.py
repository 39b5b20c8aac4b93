"""Interval operations against the oracle, at extreme exponents, zeros and infinities. A case is 100 operations."""

from fractions import Fraction
from math import inf

from flint import arb, ctx
from gmpy2 import mpfr, mpq

from campaigns import oracle
from campaigns.harness import Fault
from checker.kernel.functions import OPERATIONS
from checker.kernel.interval import Interval, Undecided, Undefined, ends, interval, rounding
from checker.kernel.terms import BINARY

OPERATIONS_A_CASE = 100
SIZE = 10_000
_TWO_OPERANDS = BINARY | {"add", "mul", "div", "pow", "min", "max"}
_ON_INTEGERS = {"factorial", "binomial", "mod", "gcd"}


def _number(random, is_whole):
    """A fraction, or a ball of radius 0 where the exponent is too large for one."""
    kind, side = random.randrange(10), random.choice((1, 1, -1))
    if kind < 3 or (is_whole and kind < 6):
        return Fraction(random.randint(-3, 6) if kind < 2 else random.randint(-50, 3000))
    if kind == 3:
        return Fraction(random.randint(-40, 60), random.randint(1, 12))
    if kind == 4:
        return random.randint(-1, 2) + Fraction(side, 10 ** random.randint(1, 120))
    if kind == 5:  # next to a peak, a zero or a pole of the trigonometric functions
        return Fraction(884279719003555, 2**49) * random.randint(-9, 9) + Fraction(side, 2 ** random.randint(20, 70))
    exponent = random.choice((30, 53, 64, 130, 1024, 1075, 5000, 10**5, 2**29, 2**30 - 30)) - random.randrange(9)
    exponent *= 1 if is_whole else random.choice((1, -1))
    mantissa = side * random.choice((1, 3, random.randrange(1, 2**20)))
    return mantissa * Fraction(2) ** exponent if abs(exponent) < 9000 else arb((mantissa, exponent))


def _for_kernel(x):
    if not isinstance(x, arb):
        return mpq(x)
    mantissa, exponent = map(int, x.man_exp())
    return (
        rounding(64).up.mul_2exp(mpfr(mantissa), exponent)
        if exponent > 0
        else rounding(64).up.div_2exp(mpfr(mantissa), -exponent)
    )


def _for_oracle(end):
    return oracle.fraction(end) if isinstance(end, mpq) else arb(tuple(map(int, end.as_mantissa_exp())))


def _operand(random, precision, is_whole):
    """A value, and points that it stands for."""
    points = sorted([_number(random, is_whole) for _ in range(random.choice((1, 1, 2, 3)))], key=_for_kernel)
    lo, hi = _for_kernel(points[0]), _for_kernel(points[-1])
    if len(points) == 1 and isinstance(lo, mpq) and random.random() < 0.7:
        return lo, points
    lo, hi = -inf if random.random() < 0.15 else lo, inf if random.random() < 0.15 else hi
    points += [Fraction(k) for k in (0, random.choice((-1, 1, 2))) if lo <= k <= hi]
    is_nonzero = lo < hi and random.random() < 0.3
    return interval(lo, hi, precision, is_whole, is_nonzero), [x for x in points if not (is_nonzero and x == 0)]


def _is_beyond(truth, end, direction):
    try:
        return end not in (inf, -inf) and oracle.compare(truth, _for_oracle(end)) == direction
    except oracle.Unsure:
        return False


def _check(op, result, point):
    """A label to count, which ends in ! if the result is wrong."""
    try:
        truth = oracle.operate(op, *point)
    except oracle.NoValue:
        return "points where it is undefined" + "!" * (result is not Undefined)
    except oracle.Unsure:
        return "points beyond the oracle"
    if result is Undefined:
        return "it is defined!"
    lo, hi = ends(result)
    if _is_beyond(truth, lo, -1) or _is_beyond(truth, hi, 1) or not (lo <= hi and lo < inf and hi > -inf):
        return "the value is outside!"
    is_whole = truth.contains_integer() if isinstance(truth, arb) else truth.denominator == 1
    if isinstance(result, Interval) and ((result.nonzero and truth == 0) or (result.whole and not is_whole)):
        return "the value is 0, or is not whole!"
    return "points inside the result"


def case(random):
    for _ in range(OPERATIONS_A_CASE):
        op, precision = random.choice(sorted(OPERATIONS.keys() - {"pi"})), random.choice((24, 53, 64, 256))
        chance = 0.8 if op in _ON_INTEGERS else 0.25
        operands = [_operand(random, precision, random.random() < chance) for _ in range(1 + (op in _TWO_OPERANDS))]
        yield "operations"
        try:
            result = OPERATIONS[op](rounding(precision), *[value for value, _ in operands])
        except Undefined:
            result = Undefined
        except Undecided:
            yield "operations left undecided"
            continue
        with ctx.workprec(600):
            for _ in range(3 if all(points for _, points in operands) else 0):
                point = [random.choice(points) for _, points in operands]
                if (label := _check(op, result, point)).endswith("!"):
                    raise Fault(f"{op}{[value for value, _ in operands]} gave {result}, and at {point}: {label}")
                yield label
