"""A sympy expression, node by node, as a formula of the claim language. No text is ever handed to sympy."""

import re
from typing import Any

import sympy
from gmpy2 import mpz

from checker.language.grammar import NAME, name_of
from checker.language.scope import CONNECTIVES, CONSTANTS, CORE_FUNCTIONS
from checker.python.refusals import already_decided, float_refused
from checker.run.errors import BadInput

_CALLS = {
    sympy.log: "ln",
    sympy.Abs: "abs",
    sympy.ceiling: "ceil",
    sympy.Min: "min",
    sympy.Max: "max",
    sympy.Mod: "mod",
    **{getattr(sympy, name): name for name in ("exp", "floor", "factorial", "binomial")},
    **{getattr(sympy, name): name for name in ("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")},
}
_RELATIONS = {sympy.Lt: "<", sympy.Le: "<=", sympy.Eq: "=", sympy.Ne: "!=", sympy.Ge: ">=", sympy.Gt: ">"}
# What a symbol may be declared as. Each entry follows from none above it, so the first that hold say it all.
_ASSUMPTIONS = {
    "positive": "{} > 0",
    "negative": "{} < 0",
    "zero": "{} = 0",
    "even": "mod({}, 2) = 0",
    "odd": "mod({}, 2) = 1",
    "nonnegative": "{} >= 0",
    "nonpositive": "{} <= 0",
    "nonzero": "{} != 0",
}
_RESERVED = {*CONSTANTS, *CONNECTIVES, *CORE_FUNCTIONS, "inf"}
_OR, _AND, _RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(7)


class Translation:
    """Gathers the symbols of several expressions, whose assumptions become declarations and hypotheses."""

    def __init__(self) -> None:
        self._symbols: dict[str, Any] = {}
        self._free: set[str] = set()

    def formula(self, expression: Any) -> str:
        try:
            text = self._text(expression, _OR)
        except RecursionError:
            raise BadInput("The expression nests too deeply.") from None
        self._free |= {symbol.name for symbol in expression.free_symbols}
        return text

    @property
    def integers(self) -> list[str]:
        return [name for name in sorted(self._free) if self._symbols[name].is_integer]

    @property
    def hypotheses(self) -> list[str]:
        return [text for name in sorted(self._free) for text in _hypotheses(self._symbols[name])]

    def _text(self, node: Any, at_least: int) -> str:
        text, level = self._node(node)
        return text if level >= at_least else f"({text})"

    def _node(self, node: Any) -> tuple[str, int]:
        kind = type(node)
        if node.is_Symbol:
            return self._name(node), _ATOM
        if node.is_Rational:
            text = str(mpz(node.p)) if node.q == 1 else f"{mpz(node.p)}/{mpz(node.q)}"
            return text, _SUM if node.p < 0 else _ATOM if node.q == 1 else _PRODUCT
        if node is sympy.E or node is sympy.pi:
            return "e" if node is sympy.E else "pi", _ATOM
        if kind is sympy.Add:
            return " + ".join(self._text(arg, _SUM) for arg in node.args).replace(" + -", " - "), _SUM
        if kind is sympy.Mul:
            if node.args[0] is sympy.S.NegativeOne:
                return "-" + "*".join(self._text(arg, _POWER) for arg in node.args[1:]), _SUM
            return "*".join(self._text(arg, _POWER) for arg in node.args), _PRODUCT
        if kind is sympy.Pow:
            if node.exp is sympy.S.Half:
                return f"sqrt({self._text(node.base, _SUM)})", _ATOM
            return f"{self._text(node.base, _ATOM)}^{self._text(node.exp, _ATOM)}", _POWER
        if kind in _CALLS:
            name = "log" if kind is sympy.log and len(node.args) == 2 else _CALLS[kind]
            return f"{name}({', '.join(self._text(arg, _SUM) for arg in node.args)})", _ATOM
        if kind in _RELATIONS:
            return f"{self._text(node.lhs, _SUM)} {_RELATIONS[kind]} {self._text(node.rhs, _SUM)}", _RELATION
        if kind in (sympy.And, sympy.Or):
            word, level = (" and ", _AND) if kind is sympy.And else (" or ", _OR)
            return word.join(self._text(arg, level) for arg in node.args), level
        if kind is sympy.Not:
            return f"not {self._text(node.args[0], _ATOM)}", _AND
        if kind is sympy.Implies:
            return f"not {self._text(node.args[0], _ATOM)} or {self._text(node.args[1], _OR)}", _OR
        if kind in (sympy.Sum, sympy.Product):
            text, name = self._text(node.function, _SUM), "sum" if kind is sympy.Sum else "prod"
            for index, first, last in node.limits:
                text = f"{name}({self._name(index)} = {self._text(first, _SUM)}..{self._text(last, _SUM)}, {text})"
            return text, _ATOM
        if node.is_Float:
            raise float_refused(float(node))
        if node is sympy.true or node is sympy.false:
            raise already_decided(bool(node))
        raise BadInput(f"The claim language has nothing for sympy's {kind.__name__}.")

    def _name(self, symbol: Any) -> str:
        name = str(getattr(symbol, "name", ""))
        if not re.fullmatch(NAME, name) or name_of(name) != name or name in _RESERVED:
            raise BadInput(f"{name!r} cannot name a variable. Give the symbol another name.")
        if self._symbols.setdefault(name, symbol) != symbol:
            raise BadInput(f"Two different symbols are both named {name}.")
        return name


def _hypotheses(symbol: Any) -> list[str]:
    stated = {"integer": True} if symbol.is_integer else {"real": True}
    texts = []
    for assumption, text in _ASSUMPTIONS.items():
        if symbol.assumptions0.get(assumption) and not sympy.Dummy(**stated).assumptions0.get(assumption):
            stated[assumption] = True
            texts.append(text.format(symbol.name))
    # An assumption that was dropped in silence could let a true claim be refuted.
    known = sympy.Dummy(**stated).assumptions0
    if lost := sorted(key for key, value in symbol.assumptions0.items() if known.get(key) != value):
        raise BadInput(
            f"The assumptions on {symbol.name} ({', '.join(lost)}) have no counterpart here. "
            "Declare it real or integer, and state the rest in `given`."
        )
    return texts
