"""Exact values and equalities that the form of a term shows, and that no precision would: ln(e^3), sin(pi).

Each function takes terms that are defined on the box, and `value`, which encloses their parts there.
"""

from __future__ import annotations

from collections.abc import Callable

from gmpy2 import mpq

from checker.kernel.functions import OPERATIONS
from checker.kernel.interval import Interval, Undefined, Value
from checker.kernel.terms import PI, Term

Valuer = Callable[[Term], Value]

COINCIDING = frozenset({"ln", "div", "add", "exp", "sin", "cos"})  # the operations that `exact_value` looks at
_SINES = {mpq(k, 6): mpq(twice, 2) for k, twice in ((0, 0), (1, 1), (3, 2), (5, 1), (6, 0), (7, -1), (9, -2), (11, -1))}


def exact_value(term: Term, value: Valuer) -> mpq | None:
    op, args = term.op, term.args
    if op == "ln":
        return _exponent(args[0], value)
    if op == "div" and args[0] is args[1]:
        return mpq(1)
    if op == "add" and len(args) == 2 and args[1].op == "neg" and args[1].args[0] is args[0]:
        return mpq(0)
    if op == "exp" and args[0].op == "ln":
        return _exact(value(args[0].args[0]))
    if op in ("sin", "cos") and (turn := _over_pi(args[0], value)) is not None:
        return _SINES.get((turn + mpq(op == "cos", 2)) % 2)
    return None


def exact_tangent(angle: Term, value: Valuer) -> mpq | None:
    """Raises `Undefined` at a pole."""
    turn = _over_pi(angle, value)
    if turn is not None and turn % 1 == mpq(1, 2):
        raise Undefined
    return None if turn is None else {0: mpq(0), 1: mpq(1), 3: mpq(-1)}.get(4 * turn % 4)


def are_equal(a: Term, b: Term, value: Valuer) -> bool:
    """True only if both apply the same operations to equal numbers, or are the same power of e."""
    x, y = value(a), value(b)
    if a is b or not isinstance(x, Interval) or not isinstance(y, Interval):
        return a is b or x == y
    if x.hi < y.lo or y.hi < x.lo:
        return False
    (f, left), (g, right) = _stripped(a, value), _stripped(b, value)
    if f == g and f in OPERATIONS and len(left) == len(right):
        return all(are_equal(p, q, value) for p, q in zip(left, right, strict=True))
    if f == "same" or g == "same":
        return are_equal(left[0] if f == "same" else a, right[0] if g == "same" else b, value)
    exponent = _exponent(a, value)
    return exponent is not None and exponent == _exponent(b, value)


def _stripped(term: Term, value: Valuer) -> tuple[str, tuple[Term, ...]]:
    """The operation and its operands without those that change nothing; `same` if one operand is all that is left."""
    if term.op in ("add", "mul"):
        args = tuple([arg for arg in term.args if value(arg) != (0 if term.op == "add" else 1)])
        return "same" if len(args) == 1 else term.op, args
    return ("same", term.args[:1]) if term.op in ("pow", "div") and value(term.args[1]) == 1 else (term.op, term.args)


def _exact(x: Value) -> mpq | None:
    return None if isinstance(x, Interval) else x


def _exponent(term: Term, value: Valuer) -> mpq | None:
    """The rational y for which the term is e^y."""
    op, args = term.op, term.args
    if not isinstance(value(term), Interval):
        return mpq(0) if value(term) == 1 else None
    if op == "exp":
        return _exact(value(args[0]))
    if op not in ("mul", "div", "pow", "sqrt") or len(args) > 2 or (first := _exponent(args[0], value)) is None:
        return None
    if len(args) == 1:
        return first / 2 if op == "sqrt" else first
    second = _exact(value(args[1])) if op == "pow" else _exponent(args[1], value)
    if second is None:
        return None
    return first * second if op == "pow" else first + second if op == "mul" else first - second


def _over_pi(term: Term, value: Valuer) -> mpq | None:
    """The rational q for which the term is q*pi."""
    op, args = term.op, term.args
    if term is PI or value(term) == 0:
        return mpq(term is PI)
    if op in ("add", "neg"):
        parts = [part for arg in args if (part := _over_pi(arg, value)) is not None]
        return None if len(parts) < len(args) else mpq(sum(parts) if op == "add" else -parts[0])
    if op in ("mul", "div") and len(args) == 2:
        angle, other = args[::-1] if op == "mul" and isinstance(value(args[1]), Interval) else args
        if (factor := _exact(value(other))) is not None and (part := _over_pi(angle, value)) is not None:
            return part * factor if op == "mul" else part / factor
    return None
