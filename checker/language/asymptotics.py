"""Unfolds O, o, Omega, omega and Theta into inequalities with one constant K."""

from checker.kernel.terms import Term, all_of, apply, subterms

LANDAU = ("O", "o", "Omega", "omega", "Theta")


class Unreadable(Exception):
    """The meaning would be a guess. The message says what to write."""


def landau(name: str, size: Term) -> Term:
    """A placeholder that never leaves the reader."""
    return Term("landau", (size,), name)


def symbols(formula: Term) -> list[Term]:
    return [term for term in subterms(formula) if term.op == "landau"]


def unfold(formula: Term, constant: Term) -> tuple[Term, bool]:
    """The formula with K for its symbols, and whether it is claimed for every K > 0 rather than for some."""
    if formula.op != "=" or formula.args[1].op != "landau" or len(symbols(formula)) > 1:
        raise Unreadable("Write this as `F = O(G)`.")
    name = formula.args[1].value
    left, right = apply("abs", formula.args[0]), apply("abs", formula.args[1].args[0])
    upper, lower = left <= constant * right, right <= constant * left
    return {"O": upper, "o": upper, "Theta": all_of(upper, lower)}.get(name, lower), name in ("o", "omega")
