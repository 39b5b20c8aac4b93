"""Unfolds O, o, Omega, omega and Theta into inequalities with one constant K.

Each symbol on the right of a relation stands for an unnamed quantity q, and the claim is that some such quantities
make the relation true: |q| <= K|G| for O(G) and o(G); q >= |G|/K for Omega(G) and omega(G); both for Theta(G).
An equation is solved for q. In an inequality, each q takes the end of its range that favours the claim.
One K serves all symbols, because each range only widens as K grows.
"""

from __future__ import annotations

from checker.kernel.statement import Limit
from checker.kernel.terms import ONE, PI, RELATIONS, E, Term, all_of, apply, subterms

LANDAU = ("O", "o", "Omega", "omega", "Theta")
_ERROR_TERMS = frozenset({"O", "o"})  # these have no sign
_FOR_EVERY_CONSTANT = frozenset({"o", "omega"})
_WHERE = "It can be added, multiplied by a term, or stand in an exponent. Otherwise write out a constant."


class Unreadable(Exception):
    """The meaning would be a guess. The message says what to write."""


def landau(name: str, size: Term) -> Term:
    """A placeholder that never leaves the reader."""
    return Term("landau", (size,), name)


def symbols(formula: Term) -> list[Term]:
    return [term for term in subterms(formula) if term.op == "landau"]


def unfold(formula: Term, constant: Term, limit: Limit) -> tuple[Term, bool]:
    """The formula with K for its symbols, and whether it is claimed for every K > 0 rather than for some."""
    found = symbols(formula)
    shown = f"{found[0].value}(...)"
    if formula.op not in RELATIONS or formula.op == "!=":
        raise Unreadable(f"A claim with {shown} must be one equation or inequality. Make each link its own claim.")
    unfolding = _Unfolding(formula, constant, limit)
    left, right = formula.args
    if left in unfolding.holders:
        raise Unreadable(f"{shown} can only stand on the right of the relation: write `F = A + O(G)`.")
    if any(symbol.args[0] in unfolding.holders for symbol in found):
        raise Unreadable("These symbols cannot be nested. For F = O(n^(1 + o(1))), write `abs(F) <= n^(1 + o(1))`.")
    for_every = {symbol.value in _FOR_EVERY_CONSTANT for symbol in found}
    if len(for_every) > 1:
        raise Unreadable("o and omega cannot share a claim with O, Omega or Theta. Keep the larger term, or split it.")
    if formula.op != "=":
        return unfolding.inequality(left, formula.op, right), for_every.pop()
    if right.op == "landau":
        return unfolding.bounds(_size(left), right), for_every.pop()
    return unfolding.equation(left, right), for_every.pop()


class _Unfolding:
    def __init__(self, formula: Term, constant: Term, limit: Limit) -> None:
        self.constant, self.limit = constant, limit
        self.conditions: list[Term] = []
        self.holders: set[Term] = set()  # the subterms that hold a symbol
        for term in subterms(formula):
            if term.op == "landau" or not self.holders.isdisjoint(term.args):
                self.holders.add(term)

    def bounds(self, value: Term, symbol: Term) -> Term:
        size = _size(symbol.args[0])
        upper, lower = value <= self.constant * size, size <= self.constant * value
        return upper if symbol.value in _ERROR_TERMS else all_of(upper, lower) if symbol.value == "Theta" else lower

    def equation(self, left: Term, right: Term) -> Term:
        if linear := self._linear(right):
            main, errors = linear
            return _size(_minus(left, main)) <= self._allowance(errors)
        if right.op == "landau":
            return self.bounds(left, right)
        inner, others = self._split(right)
        if len(inner) > 1:
            raise Unreadable("In an equation, only O or o terms that are added can be combined. Write <= and >= apart.")
        if right.op == "add":
            left = left - _joined("add", others)
        elif right.op == "neg":
            left = -left
        elif right.op == "mul":
            left = left / _joined("mul", others)
        elif right.op == "div":
            # Dividing by 1/B, where multiplying by B would do, keeps the claim undefined at B = 0.
            left = left / (ONE / others[0]) if inner[0] is right.args[0] else others[0] / left
        elif right.op == "exp":
            left = apply("ln", left)
        elif right.op == "pow" and right.args[0] not in self.holders:
            left = apply("ln", left) if others[0] is E else apply("log", left, others[0])
        else:
            raise self._misplaced(right)
        return self.equation(left, inner[0])

    def inequality(self, left: Term, relation: str, right: Term) -> Term:
        up = relation in ("<", "<=")
        if linear := self._linear(right):
            main, errors = linear
            _refuse_reversed(right, main, up)
            excess = _minus(left, main) if up else -left if main is None else main - left
            return apply("<" if relation in ("<", ">") else "<=", excess, self._allowance(errors))
        bound = self._extreme(right, up)
        return all_of(*dict.fromkeys(self.conditions), apply(relation, left, bound))

    def _linear(self, term: Term) -> tuple[Term | None, list[Term]] | None:
        """A and the G's, if the term is A + O(G1) + O(G2) + ... once it is multiplied out."""
        if term not in self.holders:
            return term, []
        if term.op == "landau":
            return (None, [term.args[0]]) if term.value in _ERROR_TERMS else None
        if term.op == "add":
            parts = [part for part in map(self._linear, term.args) if part]
            if len(parts) < len(term.args):
                return None
            mains = [main for main, _ in parts if main is not None]
            return _joined("add", mains) if mains else None, [error for _, errors in parts for error in errors]
        inner, _ = self._split(term)
        is_scaling = term.op in ("neg", "mul") or (term.op == "div" and inner[0] is term.args[0])
        part = self._linear(inner[0]) if is_scaling and len(inner) == 1 else None
        if part is None:
            return None

        def scaled(value: Term) -> Term:
            args = [value if arg is inner[0] else arg for arg in term.args]
            return (
                _joined("mul", [arg for arg in args if arg is not ONE]) if term.op == "mul" else apply(term.op, *args)
            )

        main, errors = part
        return None if main is None else scaled(main), errors if term.op == "neg" else list(map(scaled, errors))

    def _allowance(self, errors: list[Term]) -> Term:
        return self.constant * _joined("add", list(map(_size, errors)))

    def _extreme(self, term: Term, up: bool) -> Term:
        """The largest value that the symbols allow the term, or the smallest."""
        if term not in self.holders:
            return term
        if linear := self._linear(term):
            main, errors = linear
            _refuse_reversed(term, main, up)
            slack = self._allowance(errors) if up else -self._allowance(errors)
            return slack if main is None else main + slack
        if term.op == "landau":
            if up and term.value != "Theta":
                raise Unreadable(
                    f"{term.value}(...) may be as large as one likes, so this says nothing. For an upper bound write O."
                )
            return self.constant * _size(term.args[0]) if up else _size(term.args[0]) / self.constant
        if term.op in ("add", "exp", "neg"):
            return apply(term.op, *[self._extreme(arg, up != (term.op == "neg")) for arg in term.args])
        if term.op in ("mul", "div"):
            return self._extreme_product(term, up)
        if term.op == "pow" and term.args[0] not in self.holders:
            return self._extreme_power(term, up)
        raise self._misplaced(term)

    def _extreme_product(self, term: Term, up: bool) -> Term:
        """The plain factors must have the sign that they are written with, which becomes part of the conclusion."""
        inner, others = self._split(term)
        divides = term.op == "div" and term.args[1] in self.holders
        if (len(inner) > 1 or divides) and any(factor.op not in ("exp", "pow") for factor in inner):
            raise Unreadable(
                "Only powers with such symbols can be multiplied together or divided by. Write `A*(1 + O(G))`."
            )
        sizes = []
        for factor in others:
            size, is_negated = _unsigned(factor)
            up = up != is_negated
            sizes += [] if self._is_plainly_positive(size) else [size]
        if sizes:
            self.conditions.append(_joined("mul", sizes) >= 0)
        if term.op == "div":
            return self._extreme(term.args[0], up) / self._extreme(term.args[1], not up)
        return apply("mul", *[self._extreme(factor, up) for factor in term.args])

    def _extreme_power(self, term: Term, up: bool) -> Term:
        base, exponent = term.args
        if (rises := self._exceeds_one(base)) is not None:
            return base ** self._extreme(exponent, up == rises)
        linear = self._linear(exponent)
        if linear is None:
            raise Unreadable("The meaning depends on whether the base exceeds 1. Write the power as `exp(-Omega(G))`.")
        main, errors = linear
        slack = self._allowance(errors) * _size(apply("ln", base))
        factor = apply("exp", slack if up else -slack)
        return factor if main is None else base**main * factor

    def _exceeds_one(self, base: Term) -> bool | None:
        """Whether the base is above 1 or between 0 and 1, where that is plain near the limit."""
        if base is self.limit.variable:
            return not self.limit.small
        if base is E or base is PI:
            return True
        if base.op == "div" and all(arg.op == "num" and arg.value > 0 for arg in base.args):
            return None if base.args[0] is base.args[1] else bool(base.args[0].value > base.args[1].value)
        return bool(base.value > 1) if base.op == "num" and base.value > 0 and base is not ONE else None

    def _is_plainly_positive(self, term: Term) -> bool:
        return term is self.limit.variable or term is PI or term.op == "exp" or (term.op == "num" and term.value > 0)

    def _split(self, term: Term) -> tuple[list[Term], list[Term]]:
        """The arguments with symbols, and those without."""
        return [arg for arg in term.args if arg in self.holders], [arg for arg in term.args if arg not in self.holders]

    def _misplaced(self, term: Term) -> Unreadable:
        where = "the base of a power" if term.op == "pow" else f"`{term.op}`"
        return Unreadable(f"{symbols(term)[0].value}(...) has no fixed meaning inside {where}. {_WHERE}")


def _refuse_reversed(term: Term, main: Term | None, up: bool) -> None:
    """`F >= O(n)` and `F <= 2^(-O(n))` say next to nothing, and are mostly slips for Omega."""
    if main is None and term.op != "add" and _unsigned(term)[1] == up:
        name = symbols(term)[0].value
        raise Unreadable(
            f"{name}(...) may be 0 or negative, so it gives no bound in this direction. "
            f"Write {'Omega' if name == 'O' else 'omega'} for a lower bound on its size, or change its sign."
        )


def _size(term: Term) -> Term:
    return apply("abs", term)


def _unsigned(term: Term) -> tuple[Term, bool]:
    """The term without its leading minus sign, and whether it had one."""
    if term.op == "neg":
        size, is_negated = _unsigned(term.args[0])
        return size, not is_negated
    if term.op in ("mul", "div"):
        size, is_negated = _unsigned(term.args[0])
        return apply(term.op, size, *term.args[1:]), is_negated
    return term, False


def _minus(left: Term, right: Term | None) -> Term:
    return left if right is None else left - right


def _joined(op: str, terms: list[Term]) -> Term:
    return ONE if not terms else terms[0] if len(terms) == 1 else apply(op, *terms)
