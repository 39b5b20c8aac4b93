"""The kernel's exact and interval numbers, with Python's operators."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import reduce
from numbers import Rational
from typing import NoReturn, TypeAlias

from gmpy2 import mpq

from checker.grid import format_value
from checker.kernel import functions, interval
from checker.kernel.interval import Interval, Rounding, Undecided, Value, rounding

Number: TypeAlias = "Real | int | Fraction"

PRECISIONS = (64, 256, 2048)  # an instance is tried at each in turn, until its comparisons are decided
_working = ContextVar[Rounding]("rounding")


@contextmanager
def precision(bits: int) -> Iterator[None]:
    token = _working.set(rounding(bits))
    try:
        yield
    finally:
        _working.reset(token)


def _rounding() -> Rounding:
    return _working.get(None) or rounding(PRECISIONS[-1])  # a file's constants are computed once, so at the finest


def refuse(thing: object) -> NoReturn:
    if isinstance(thing, float):
        raise TypeError(
            f"{thing!r} is a float, which may not be the number you mean. Write Real(1, 3) for 1/3, and take exp, ln "
            "and sqrt from checker.constructions."
        )
    raise TypeError(f"A number is a Real, an int or a Fraction, and this is of type {type(thing).__name__}.")


def _value(x: object) -> Value:
    if type(x) is Real:
        return x._value
    if isinstance(x, int):
        return mpq(x)
    if isinstance(x, Rational):
        return mpq(int(x.numerator), int(x.denominator))
    refuse(x)


def _real(value: Value) -> Real:
    x = object.__new__(Real)
    x._value = value
    return x


class Real:
    """A real number: an exact rational, or an interval that holds it. `Real(1, 3)` is one third.

    A comparison gives the truth, or else ends the attempt at this precision. It never guesses.
    """

    __slots__ = ("_value",)
    _value: Value

    def __init__(self, numerator: Number, denominator: Number = 1) -> None:
        self._value = interval.div(_rounding(), _value(numerator), _value(denominator))

    def __add__(self, other: Number) -> Real:
        return _real(interval.add(_rounding(), self._value, _value(other)))

    def __sub__(self, other: Number) -> Real:
        return _real(interval.sub(_rounding(), self._value, _value(other)))

    def __mul__(self, other: Number) -> Real:
        return _real(interval.mul(_rounding(), self._value, _value(other)))

    def __truediv__(self, other: Number) -> Real:
        return Real(self, other)

    def __pow__(self, other: Number) -> Real:
        return _real(functions.power(_rounding(), self._value, _value(other)))

    def __radd__(self, other: Number) -> Real:
        return self + other

    def __rsub__(self, other: Number) -> Real:
        return -self + other

    def __rmul__(self, other: Number) -> Real:
        return self * other

    def __rtruediv__(self, other: Number) -> Real:
        return Real(other, self)

    def __rpow__(self, other: Number) -> Real:
        return Real(other) ** self

    def __neg__(self) -> Real:
        return _real(interval.neg(_rounding(), self._value))

    def __abs__(self) -> Real:
        return _real(interval.absolute(_rounding(), self._value))

    def __floor__(self) -> int:
        whole = interval.floor(_rounding(), self._value)
        if isinstance(whole, Interval):
            raise Undecided(f"{self} is too close to a whole number to be rounded")
        return int(whole.numerator)

    def __ceil__(self) -> int:
        return -(-self).__floor__()

    def _is(self, other: object, *wanted: bool) -> bool:
        """`wanted` says which of less, equal and greater count as true."""
        possible = interval.orders(self._value, _value(other))
        answers = {answer for answer, may in zip(wanted, possible, strict=True) if may}
        if len(answers) != 1:
            raise Undecided(f"{self} and {other} are too close to be compared")
        return answers.pop()

    def __lt__(self, other: Number) -> bool:
        return self._is(other, True, False, False)

    def __le__(self, other: Number) -> bool:
        return self._is(other, True, True, False)

    def __eq__(self, other: object) -> bool:
        return self._is(other, False, True, False)

    def __ge__(self, other: Number) -> bool:
        return self._is(other, False, True, True)

    def __gt__(self, other: Number) -> bool:
        return self._is(other, False, False, True)

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> int:
        if isinstance(self._value, Interval):
            raise TypeError(f"{self} is not known exactly, so it cannot be a key or a member of a set.")
        return hash(self._value)

    def __float__(self) -> NoReturn:
        raise TypeError("A Real does not become a float. Take exp, ln and sqrt from checker.constructions.")

    def __repr__(self) -> str:
        """In full if it is exact, so that a failing instance can be typed in again."""
        return format_value(self._value) if isinstance(self._value, Interval) else str(self._value)

    def rounded(self, digits: int) -> str:
        return format_value(self._value, digits)


def exp(x: Number) -> Real:
    return _real(functions.exp(_rounding(), _value(x)))


def ln(x: Number) -> Real:
    return _real(functions.ln(_rounding(), _value(x)))


def sqrt(x: Number) -> Real:
    return Real(x) ** Real(1, 2)


def maximum(first: Number, *others: Number) -> Real:
    """Unlike `max`, it need not tell which is the largest, so ties do no harm."""
    return _real(reduce(lambda x, y: interval.maximum(_rounding(), x, y), map(_value, others), _value(first)))


def minimum(first: Number, *others: Number) -> Real:
    return -maximum(-Real(first), *[-Real(x) for x in others])
