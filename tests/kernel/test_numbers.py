"""Every operation against Arb, which shares no code with the kernel: for containment, tightness and definedness."""

import math
from fractions import Fraction

import gmpy2
import pytest
from flint import arb, ctx, fmpq
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from checker.kernel.evaluate import Undecided, Undefined, enclose
from checker.kernel.functions import OPERATIONS
from checker.kernel.interval import INFINITY, Interval, ends, interval
from checker.kernel.terms import PI, apply, variable

X, Y = variable("x"), variable("y")


def ball(x):
    return arb(fmpq(int(x.numerator), int(x.denominator)))


def whole(*xs):
    return all(x.denominator == 1 for x in xs)


def power(x, y):
    if x == 0:
        return None if y < 0 else Fraction(y == 0)
    if whole(y):
        return ball(x) ** int(y)
    return ball(x) ** ball(y) if x > 0 else None


# The true value as a fraction or a ball, or None where the language leaves it undefined.
UNARY = {
    "neg": lambda x: -x,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "ln": lambda x: ball(x).log() if x > 0 else None,
    "sqrt": lambda x: ball(x).sqrt() if x >= 0 else None,
    "factorial": lambda x: (ball(x) + 1).gamma() if whole(x) and x >= 0 else None,
    **{f: lambda x, f=f: getattr(ball(x), f)() for f in ("exp", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")},
}
BINARY = {
    "add": lambda x, y: x + y,
    "mul": lambda x, y: x * y,
    "div": lambda x, y: x / y if y else None,
    "min": min,
    "max": max,
    "pow": power,
    "log": lambda x, y: ball(x).log() / ball(y).log() if x > 0 < y != 1 else None,
    "mod": lambda x, y: x % y if whole(x, y) and y > 0 else None,
    "gcd": lambda x, y: math.gcd(int(x), int(y)) if whole(x, y) else None,
    "binomial": lambda x, y: math.comb(int(x), int(y)) if whole(x, y) and x >= 0 <= y else None,
}
ORACLE = UNARY | BINARY

integers = st.one_of(st.integers(-4, 6), st.integers(-3000, 3000)).map(Fraction)
numbers = st.one_of(
    integers,
    st.fractions(-8, 8, max_denominator=12),
    st.builds(lambda a, m, k: a + Fraction(m, 10**k), st.integers(-1, 1), st.integers(-99, 99), st.integers(0, 60)),
)


@st.composite
def boxes(draw):
    """A value, and points that it stands for."""
    is_whole = draw(st.booleans())
    points = sorted(draw(st.lists(integers if is_whole else numbers, min_size=1, max_size=4)))
    kind = draw(st.sampled_from(["exact", "closed", "closed", "from", "to", "line"]))
    if kind == "exact":
        return mpq(points[0]), points[:1]
    lo = -INFINITY if kind in ("to", "line") else mpq(points[0])
    hi = INFINITY if kind in ("from", "line") else mpq(points[-1])
    nonzero = lo < hi and draw(st.booleans())
    points += [Fraction(k) for k in (-1, 0, 1) if lo <= k <= hi]
    value = interval(lo, hi, draw(st.sampled_from([24, 64, 200])), is_whole, nonzero)
    return value, [x for x in points if x or not nonzero]


@pytest.fixture(autouse=True)
def hostile_contexts():
    """The oracle works at far higher precision, and gmpy2's ambient context is as unhelpful as it can be."""
    with ctx.workprec(1500), gmpy2.context(precision=3, round=gmpy2.RoundUp, emax=4, emin=-4, trap_inexact=True):
        yield


def assert_contains(value, truth):
    lo, hi = ends(value)
    if isinstance(truth, arb):
        assert lo == -INFINITY or not ball(mpq(lo)) > truth
        assert hi == INFINITY or not ball(mpq(hi)) < truth
    else:
        assert lo <= mpq(truth) <= hi
    if isinstance(value, Interval):
        truth = truth if isinstance(truth, arb) else ball(Fraction(truth))
        assert not (value.nonzero and truth.is_zero())
        assert not value.whole or truth.contains_integer()


def check_box(op, operands, precision):
    names = (X, Y)[: len(operands)]
    points = [(x,) for x in operands[0][1]] if op in UNARY else [(x, y) for x in operands[0][1] for y in operands[1][1]]
    truths = [ORACLE[op](*point) for point in points]
    try:
        value = enclose(apply(op, *names), {x: box for x, (box, _) in zip(names, operands, strict=True)}, precision)
    except Undefined:
        assert all(truth is None for truth in truths)
    except Undecided:
        assert any(isinstance(box, Interval) for box, _ in operands)
    else:
        for truth in truths:
            assert truth is not None
            assert_contains(value, truth)


def test_the_oracle_covers_every_operation():
    assert set(ORACLE) | {"pi"} == set(OPERATIONS)
    assert_contains(enclose(PI, {}, 64), arb.pi())


@pytest.mark.parametrize("op", ORACLE)
@given(x=boxes(), y=boxes(), precision=st.sampled_from([24, 64, 128]))
def test_an_enclosure_holds_every_value_on_the_box(op, x, y, precision):
    check_box(op, [x] if op in UNARY else [x, y], precision)


@pytest.mark.parametrize("op", ORACLE)
def test_enclosures_hold_at_zeros_ones_and_infinite_ends(op):
    edges = [-INFINITY, -2, -1, 0, Fraction(1, 2), 1, 3, INFINITY]
    inside = [Fraction(x) for x in ("-7", "-2", "-3/2", "-1", "-1/3", "0", "1/4", "1/2", "1", "2", "3", "10")]
    values = [(mpq(x), [x]) for x in inside]
    for lo, hi in [(lo, hi) for lo in edges for hi in edges if lo < hi]:
        limits = [mpq(end) if isinstance(end, Fraction) else end for end in (lo, hi)]
        for is_whole, nonzero in ((False, False), (True, False), (False, True)):
            points = [x for x in inside if lo <= x <= hi and (whole(x) or not is_whole) and (x or not nonzero)]
            values.append((interval(*limits, 64, is_whole, nonzero), points[:2] + points[2:][-2:]))
    for k, x in enumerate(values):
        for y in [None] if op in UNARY else values[k % 5 :: 5]:
            check_box(op, [x] if y is None else [x, y], 64)


@pytest.mark.parametrize("op", ORACLE)
@given(x=numbers, y=numbers)
def test_an_enclosure_at_a_point_is_tight(op, x, y):
    point = (x,) if op in UNARY else (x, y)
    term, truth = apply(op, *map(mpq, point)), ORACLE[op](*point)
    if truth is None:
        with pytest.raises(Undefined):
            enclose(term, {}, 512)
        return
    lo, hi = map(mpq, ends(enclose(term, {}, 512)))
    assert hi - lo <= abs(hi) / 2**280
    assert isinstance(truth, arb) or lo == hi == mpq(truth)


@pytest.mark.parametrize(
    ("term", "box", "expected"),
    [
        (apply("exp", -X), (0, INFINITY), (0, 1)),
        (apply("ln", X), (1, INFINITY), (0, INFINITY)),
        (apply("log", X, 2), (2, 8), (1, 3)),
        (X ** mpq(2, 3), (8, 27), (4, 9)),
        (X**2, (-3, 2), (0, 9)),
        (X**3, (-3, 2), (-27, 8)),
        (X**-1, (-4, -2), (-0.5, -0.25)),
        (apply("pow", 2, X), (-INFINITY, 3), (0, 8)),
        (1 / (1 + X), (0, INFINITY), (0, 1)),
        (apply("sin", X), (0, 2), (0, 1)),
        (apply("cos", X), (-INFINITY, 0), (-1, 1)),
        (apply("factorial", apply("floor", X)), (0, INFINITY), (1, INFINITY)),
        (apply("tanh", X), (0, INFINITY), (0, 1)),
    ],
)
def test_wide_boxes_give_the_exact_range(term, box, expected):
    assert ends(enclose(term, {X: interval(*box, 64)}, 64)) == expected


@pytest.mark.parametrize(("n", "k"), [(10**6, 5000), (10**6, 10**6 - 700), (10**40, 900), (30_000, 15_000)])
def test_a_large_binomial_is_enclosed_closely(n, k):
    value = enclose(apply("binomial", n, k), {}, 64)
    assert isinstance(value, Interval) and value.whole
    assert value.lo <= math.comb(n, k) <= value.hi
    assert mpq(value.hi) < mpq(value.lo) * mpq(1001, 1000)


def test_a_rational_is_rounded_once():
    value = enclose(X - mpq(1, 3), {X: interval(1, 1, 53)}, 53)
    assert value.lo < mpq(2, 3) < value.hi


def test_negation_keeps_every_bit():
    x = interval(mpq(1, 3), mpq(1, 3), 200)
    for term in (-(-X), apply("abs", -X)):  # noqa: B002
        assert ends(enclose(term, {X: x}, 200)) == ends(x)


def test_the_floor_of_a_long_rational_is_exact():
    assert enclose(apply("floor", mpq(10**40 + 3, 2)), {}, 64) == 10**40 // 2 + 1


def test_a_zero_from_cancelling_has_no_sign():
    gap = enclose(X - 1, {X: interval(1, 2, 64)}, 64)  # rounded down, 1 - 1 is -0
    positive = Interval(gap.lo, gap.hi, nonzero=True)
    assert ends(enclose(1 / X, {X: positive}, 64)) == ends(enclose(X**-1, {X: positive}, 64)) == (1, INFINITY)


@pytest.mark.parametrize(("lo", "hi"), [(2, 1), (INFINITY, INFINITY), (math.nan, 1)])
def test_an_interval_is_never_empty(lo, hi):
    with pytest.raises(ValueError, match="no number"):
        interval(lo, hi, 64)
