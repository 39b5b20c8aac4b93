"""Guesses from sympy: antidifferences and antiderivatives. The kernel checks whatever is made of them."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from gmpy2 import mpq

from checker.kernel.terms import PI, E, Term, apply, num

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


def _guess(body: Term, k: Term, operation: Any) -> Term | None:
    import sympy

    symbols: dict[Term, Any] = {}

    def there(term: Term) -> Any:
        if term.op == "num":
            return sympy.Rational(int(term.value.numerator), int(term.value.denominator))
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
        return back(operation(there(body), there(k)))
    except Exception:  # no closed form, or one that the language lacks; sympy has no one error for either
        return None
