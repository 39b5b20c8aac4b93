"""Guesses from sympy: antidifferences and antiderivatives. The kernel checks whatever is made of them."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from typing import Any

from gmpy2 import mpq

from checker.kernel.terms import PI, E, Term, apply, num, subterms

MOST_CALLS = 2_000_000  # of Python functions, for one guess: sympy sets no limit of its own
HIGHEST_DEGREE, LARGEST_NUMBER = 12, 100  # beyond these, a single call of its may run long

_NAMES = {"exp": "exp", "ln": "log", "sin": "sin", "cos": "cos", "atan": "atan", "factorial": "factorial"}
_NAMES |= {"add": "Add", "mul": "Mul", "pow": "Pow"}
_OPS = {name: op for op, name in _NAMES.items()}


@lru_cache(maxsize=256)
def antidifference(body: Term, k: Term) -> Term | None:
    """Some G with G(k + 1) - G(k) = body, by Gosper's algorithm."""
    from sympy.concrete.gosper import gosper_term

    def summed(f: Any, x: Any) -> Any:
        found = f * gosper_term(f, x).factor()
        if not found.is_rational_function(x):
            return found
        top, bottom = found.cancel().as_numer_denom()
        level = top.as_poly(x).quo(bottom.as_poly(x)).as_expr()
        return found if level.has(x) or level == 0 else (found - level).factor()  # a series needs it to tend to 0

    return _guess(body, k, summed)


@lru_cache(maxsize=256)
def antiderivative(body: Term, k: Term) -> Term | None:
    from sympy.integrals.manualintegrate import manualintegrate

    return _guess(body, k, manualintegrate)


class _TooLong(BaseException):
    """Not an `Exception`, which sympy would catch in order to try another way."""


@contextmanager
def _metered() -> Iterator[None]:
    """Counts calls and not time, so that a slow machine makes the same guesses."""
    calls, tracer = count(), sys.gettrace()

    def called(*_: Any) -> None:
        if next(calls) > MOST_CALLS:
            raise _TooLong

    sys.settrace(called)
    try:
        yield
    finally:
        sys.settrace(tracer)


def _height(number: Term) -> int:
    return int(max(abs(number.value.numerator), number.value.denominator))


def _guess(body: Term, k: Term, operation: Any) -> Term | None:
    exponents = [term.args[1] for term in subterms(body) if term.op == "pow" and k in term.free]
    if any(exponent.op == "num" and _height(exponent) > HIGHEST_DEGREE for exponent in exponents):
        return None
    import sympy

    symbols: dict[Term, Any] = {}

    def there(term: Term) -> Any:
        if term.op == "num" and _height(term) <= LARGEST_NUMBER:
            return sympy.Rational(int(term.value.numerator), int(term.value.denominator))
        if term.op == "num" and term.value < 0:
            return -there(num(-term.value))
        if k not in term.free or term is k:
            return symbols.setdefault(term, sympy.Symbol(f"x{len(symbols)}", positive=True))
        return getattr(sympy, _NAMES[term.op])(*map(there, term.args))

    def back(expression: Any) -> Term:
        if expression.is_Rational:
            return num(mpq(expression.p, expression.q))
        if expression.is_Piecewise:  # the general case
            return back(next(value for value, condition in expression.args if not condition.is_Equality))
        if not expression.args:
            return ({symbol: term for term, symbol in symbols.items()} | {sympy.pi: PI, sympy.E: E})[expression]
        return apply(_OPS[type(expression).__name__], *map(back, expression.args))

    try:
        with _metered():
            return back(operation(there(body), there(k)))
    except (Exception, _TooLong):  # no closed form, or one that the language lacks; sympy has no one error for either
        return None
