import math
import operator
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checker.constructions import Real, exp, ln, maximum, minimum, sqrt
from checker.constructions.numbers import precision
from checker.kernel.interval import Undecided, Undefined

fractions = st.fractions(-50, 50, max_denominator=12)
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv]
COMPARISONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]


@given(fractions, fractions.filter(bool))
def test_rationals_behave_as_fractions_from_either_side(a, b):
    for operation in ARITHMETIC + COMPARISONS:
        for x, y in [(Real(a), b), (a, Real(b)), (Real(a), Real(b))]:
            assert str(operation(x, y)) == str(operation(a, b))
    assert (math.floor(Real(a)), math.ceil(Real(a)), abs(Real(a))) == (math.floor(a), math.ceil(a), abs(a))
    assert (minimum(a, b), maximum(a, b), Real(b) ** -2, 2 ** Real(3)) == (min(a, b), max(a, b), b**-2, 8)
    assert hash(Real(a)) == hash(a)


def test_irrational_numbers_are_enclosed():
    assert Real(2718281828, 10**9) < exp(1) < Real(2718281829, 10**9)
    assert math.floor(10**30 * ln(2)) == 693147180559945309417232121458
    assert sqrt(Fraction(9, 4)) == Real(3, 2)


@pytest.mark.parametrize("comparison", COMPARISONS)
def test_overlapping_intervals_decide_nothing(comparison):
    with pytest.raises(Undecided):
        comparison(exp(ln(3)), 3)


def test_a_close_call_needs_more_precision():
    with precision(64), pytest.raises(Undecided):
        math.ceil(exp(Real(1, 2**100)) - 1 + 5)
    with precision(256):
        assert math.ceil(exp(Real(1, 2**100)) - 1 + 5) == 6


@pytest.mark.parametrize("operation", [*ARITHMETIC, *COMPARISONS, operator.pow, Real, minimum])
def test_floats_are_refused_on_either_side(operation):
    for x, y in [(Real(1), 0.5), (0.5, Real(1))]:
        with pytest.raises(TypeError, match="0.5 is a float"):
            operation(x, y)


def test_a_real_never_becomes_a_float():
    with pytest.raises(TypeError, match="does not become a float"):
        math.exp(Real(1))


@pytest.mark.parametrize("work", [lambda: Real(1, 0), lambda: ln(0), lambda: sqrt(-1)])
def test_undefined_values_raise(work):
    with pytest.raises(Undefined):
        work()
