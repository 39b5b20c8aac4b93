"""That a term from a certificate is built as `terms.py` describes. The rest of the kernel relies on it."""

from __future__ import annotations

import re

from gmpy2 import mpq

from checker.kernel.certificate import Rejected
from checker.kernel.terms import BINARY, FORMULAS, RELATIONS, SEQUENCES, UNARY, VARIABLES, Term, subterms

# The arguments of each op, a letter each: k an int variable, x a real one, n another number, f a formula, s a sequence.
_NUMBER = "[kxn]"
_SHAPES = {
    op: re.compile(shape.replace("N", _NUMBER))
    for ops, shape in [
        (VARIABLES | {"num", "pi"}, ""),
        (UNARY | {"neg", "whole", "converges"}, "N"),
        (BINARY | RELATIONS | {"div", "pow"}, "NN"),
        ({"add", "mul", "list"}, "N*"),
        ({"min", "max"}, "N+"),
        ({"and", "or"}, "f*"),
        ({"not"}, "f"),
        ({"if"}, "fNN"),
        ({"at"}, "sNNN"),
        ({"sum", "prod"}, "kNNN"),
        ({"series"}, "kNN"),
        ({"deviation"}, "kNNNNN"),
        ({"all"}, "kNNf"),
        ({"onward"}, "kNf"),
        ({"exists"}, "[kx]f"),
        ({"lambda"}, "kN"),
    ]
    for op in ops
}
_LETTERS = {"int": "k", "real": "x"} | dict.fromkeys(FORMULAS, "f") | dict.fromkeys(SEQUENCES, "s")
_LETTERS |= {"list": "-", "lambda": "-"}  # the value of a sequence is never part of a term
MOST_LINKS = 100_000  # in a formula, counting a shared part at each use, as the rules meet it


def fits(op: str, args: tuple[Term, ...]) -> bool:
    """Whether the operation takes these arguments."""
    kinds = "".join([_LETTERS.get(arg.op, "n") for arg in args])
    return op in _SHAPES and bool(_SHAPES[op].fullmatch(kinds)) and (op != "converges" or args[0].op == "series")


def require_well_formed(*roots: Term) -> None:
    links: dict[Term, int] = {}
    for term in subterms(*roots):
        if term.op in FORMULAS:
            links[term] = 1 + sum([links.get(arg, 0) for arg in term.args])
            if links[term] > MOST_LINKS:
                raise Rejected("a formula is too long")
        label = mpq if term.op == "num" else str if term.op in VARIABLES else type(None)
        if not (fits(term.op, term.args) and isinstance(term.value, label)):
            raise Rejected(f"a term with the operation {term.op!r} is malformed")
