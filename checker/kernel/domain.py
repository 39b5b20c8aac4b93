"""Where a term is defined, continuous and differentiable, as formulas; and its derivative there."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from checker.kernel.certificate import Rejected
from checker.kernel.terms import BINDERS, ONE, TRUE, ZERO, Term, all_of, any_of, apply, negation


def _each(*formulas: Term) -> Term:
    joined = all_of(*formulas)
    return all_of(*dict.fromkeys(joined.args)) if joined.op == "and" else joined


def _unless(excuse: Term, formula: Term) -> Term:
    return TRUE if formula is TRUE else any_of(excuse, formula)


def _throughout(binder: Term, formula: Term) -> Term:
    if formula is TRUE:
        return TRUE
    endless = binder.op in ("series", "onward")
    return apply("onward", *binder.args[:2], formula) if endless else apply("all", *binder.args[:3], formula)


def _natural(x: Term) -> Term:
    return all_of(apply("whole", x), x >= 0)


def _power_domain(x: Term, y: Term) -> Term:
    if y.op != "num":
        return any_of(x > 0, _natural(y), all_of(x >= 0, y > 0), all_of(apply("whole", y), apply("!=", x, 0)))
    if y.value.denominator == 1:
        return TRUE if y.value >= 0 else apply("!=", x, 0)
    return x >= 0 if y.value > 0 else x > 0


def side_condition(term: Term) -> Term:
    """What the outermost operation asks of its operands."""
    match term.op, term.args:
        case "div", (_, y):
            return apply("!=", y, 0)
        case "pow", (x, y):
            return _power_domain(x, y)
        case "sqrt", (x,):
            return x >= 0
        case "ln", (x,):
            return x > 0
        case "log", (x, base):
            return all_of(x > 0, base > 0, apply("!=", base, 1))
        case "tan", (x,):
            return apply("!=", apply("cos", x), 0)
        case (("factorial" | "binomial"), operands):
            return all_of(*map(_natural, operands))
        case (("mod" | "gcd"), (x, y)):
            return all_of(apply("whole", x), apply("whole", y), y > 0 if term.op == "mod" else TRUE)
        case "at", (_, index, first, last):
            return all_of(apply("whole", index), first <= index, index <= last)
        case "deviation", (_, first, last, draws, _, _):
            return all_of(apply("ceil", first) <= last, apply("whole", draws), draws >= 1)
        case "series", _:
            return apply("converges", term)
    return TRUE


@lru_cache(maxsize=1 << 14)
def defined(node: Term) -> Term:
    """Holds exactly where a term or formula is defined. Inner conditions come before those that rely on them."""
    op, args = node.op, node.args
    if op in ("and", "or"):
        result = TRUE
        for arg in reversed(args):
            result = _each(defined(arg), _unless(negation(arg) if op == "and" else arg, result))
        return result
    if op == "if":
        condition, then, otherwise = args
        branches = _unless(negation(condition), defined(then)), _unless(condition, defined(otherwise))
        return _each(defined(condition), *branches)
    if op == "exists":
        raise Rejected("`exists` may only be the whole of a conclusion")
    if op == "converges":
        return _each(defined(args[0].args[1]), _throughout(args[0], defined(args[0].args[2])))
    if op in BINDERS:
        return _each(*map(defined, args[1:-1]), _throughout(node, defined(args[-1])), side_condition(node))
    return _each(*map(defined, args), side_condition(node))


def holds(formula: Term) -> Term:
    """The formula is defined and true."""
    if formula.op == "and":
        return _each(*map(holds, formula.args))
    if formula.op == "exists":
        return apply("exists", formula.args[0], holds(formula.args[1]))
    return _each(defined(formula), formula)


@lru_cache(maxsize=1 << 12)
def regular(term: Term, z: Term, smooth: bool) -> Term:
    """Where this holds on an interval of z the term is continuous on it or, if `smooth`, has every derivative."""
    op, args = term.op, term.args
    if z not in term.free or term is z:
        return TRUE
    if op == "sum" and z not in args[1].free | args[2].free:
        return _throughout(term, regular(args[3], z, smooth))  # z is free in the sum, so it is not its index
    if op not in _DERIVATIVES and op not in ("add", "mul", "neg", "div", "pow", "log"):
        raise Rejected(f"{op} has no derivative here")
    own = side_condition(term)
    if op == "pow" and z in args[1].free:
        own = args[0] > 0
    elif op == "pow" and smooth:
        x, y = args
        whole = y.op == "num" and y.value.denominator == 1
        own = own if whole else any_of(x > 0, _natural(y))
    elif op in ("sqrt", "abs") and smooth:
        own = args[0] > 0 if op == "sqrt" else apply("!=", args[0], 0)
    return _each(*[regular(arg, z, smooth) for arg in args], own)


_DERIVATIVES: dict[str, Callable[[Term], Term]] = {
    "exp": lambda x: apply("exp", x),
    "ln": lambda x: 1 / x,
    "sqrt": lambda x: 1 / (2 * apply("sqrt", x)),
    "abs": lambda x: apply("abs", x) / x,
    "sin": lambda x: apply("cos", x),
    "cos": lambda x: -apply("sin", x),
    "tan": lambda x: 1 + apply("tan", x) ** 2,
    "atan": lambda x: 1 / (1 + x**2),
    "sinh": lambda x: apply("cosh", x),
    "cosh": lambda x: apply("sinh", x),
    "tanh": lambda x: 1 - apply("tanh", x) ** 2,
}


def _times(*factors: Term) -> Term:
    kept = [factor for factor in factors if factor is not ONE]
    return ZERO if ZERO in kept else apply("mul", *kept) if len(kept) > 1 else kept[0] if kept else ONE


def _plus(*parts: Term) -> Term:
    kept = [part for part in parts if part is not ZERO]
    return apply("add", *kept) if len(kept) > 1 else kept[0] if kept else ZERO


@lru_cache(maxsize=1 << 14)
def derivative(term: Term, z: Term) -> Term:
    """Valid where `regular(term, z, smooth=True)` holds."""
    op, args = term.op, term.args
    if z not in term.free or term is z:
        return ONE if term is z else ZERO
    if op == "sum":
        return apply("sum", *args[:3], derivative(args[3], z))
    if op == "log":
        return derivative(apply("ln", args[0]) / apply("ln", args[1]), z)
    if op == "div":
        return derivative(args[0] * args[1] ** -1, z)
    slopes = [derivative(arg, z) for arg in args]
    if op == "add":
        return _plus(*slopes)
    if op == "neg":
        return -slopes[0]
    if op == "mul":
        return _plus(*[_times(*args[:i], slope, *args[i + 1 :]) for i, slope in enumerate(slopes)])
    if op == "pow":
        x, y = args
        lowered = x ** (y.value - 1) if y.op == "num" else x ** (y - 1)
        return _plus(ZERO if y is ZERO else _times(y, lowered, slopes[0]), _times(term, apply("ln", x), slopes[1]))
    if op not in _DERIVATIVES:
        raise Rejected(f"{op} has no derivative here")
    return _times(_DERIVATIVES[op](args[0]), slopes[0])
