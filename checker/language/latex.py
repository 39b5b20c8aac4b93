"""Terms as LaTeX, for math mode with amsmath."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from checker.kernel.terms import Term
from checker.language.printing import ATOM, OR, POWER, RELATION, SUM, Printed, Printer

_SMALL = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon phi chi psi omega"
)
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_GREEK = [*_SMALL.split(), *_CAPITAL.split()]
# Spelled-out names become letters only where a name stands for exactly that letter.
_SPELLED = {name: "\\" + name for name in [*_GREEK, "ell"]} | {"eps": r"\varepsilon"}
_LETTERS = {
    unicodedata.lookup(
        f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {name.upper().replace('MB', 'M')}"
    ): name
    for name in _GREEK
} | {"ε": "varepsilon", "ϵ": "epsilon", "φ": "varphi", "ϕ": "phi", "ϑ": "vartheta", "π": "pi", "ℓ": "ell"}
_RELATIONS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_OPERATORS = {
    name: "\\" + name for name in ["exp", "ln", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max", "gcd"]
} | {"atan": r"\arctan"}
_FENCES = {"abs": (r"\lvert", r"\rvert"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}


def latex(term: Term, lets: Iterable[tuple[str, Term]] = ()) -> str:
    """The term without enclosing dollars, with the names of `lets` for their terms."""
    return _Latex(lets).whole(term)


def _word(word: str) -> str:
    """Whatever a name holds, it is set as letters and never as a command."""
    if word in _SPELLED:
        return _SPELLED[word]
    letters = "".join(map(_letter, word))
    return letters if len(word) == 1 or word.isdigit() else rf"\mathit{{{letters}}}"


def _letter(letter: str) -> str:
    if letter in _LETTERS:
        return f"{{\\{_LETTERS[letter]}}}"
    if letter.isalnum():
        return letter if letter.isascii() else rf"\text{{{letter}}}"
    return {"_": r"\_", "'": "'"}.get(letter, rf"\text{{U+{ord(letter):04X}}}")


class _Latex(Printer):
    conjunction, disjunction, denial, ellipsis = r" \text{ and } ", r" \text{ or } ", r"\text{not } ", r"\dots"

    def bracket(self, inside: str) -> str:
        return rf"\left({inside}\right)"

    def name(self, name: str) -> str:
        stem = name.rstrip("'")
        primes = name[len(stem) :]
        stem = re.sub("[₀-₉]", lambda digit: str(unicodedata.digit(digit[0])), stem)
        if parts := re.fullmatch(r"([^\W_]+)_([^\W_]+)|([^\W\d_]+)([0-9]+)", stem):
            return f"{_word(parts[1] or parts[3])}{primes}_{{{_word(parts[2] or parts[4])}}}"
        return _word(stem) + primes

    def constant(self, name: str) -> str:
        return r"\pi" if name == "pi" else name

    def relation(self, op: str) -> str:
        return _RELATIONS.get(op, op)

    def product(self, factors: list[str]) -> str:
        # Side by side, two numerals would be one, and 2 before a fraction a mixed number.
        signs = [r" \cdot " if f[0].isdigit() or f.startswith(r"\frac") else r"\," for f in factors[1:]]
        return "".join(sign + factor for sign, factor in zip(["", *signs], factors, strict=True))

    def quotient(self, top: Term, bottom: Term) -> Printed:
        return rf"\frac{{{self.show(top)}}}{{{self.show(bottom)}}}", POWER

    def power(self, base: Term, exponent: Term) -> str:
        shown = self.show(base, ATOM)
        return (f"{{{shown}}}" if "'" in shown else shown) + f"^{{{self.show(exponent)}}}"

    def function(self, term: Term) -> Printed:
        op, args = term.op, [self.show(arg) for arg in term.args]
        if op in _FENCES:
            return rf"\left{_FENCES[op][0]} {args[0]} \right{_FENCES[op][1]}", ATOM
        if op == "sqrt":
            return rf"\sqrt{{{args[0]}}}", POWER
        if op == "factorial":
            return self.show(term.args[0], ATOM) + "!", POWER
        if op == "binomial":
            return rf"\binom{{{args[0]}}}{{{args[1]}}}", ATOM
        if op == "mod":
            return self.bracket(rf"{self.show(term.args[0], POWER)} \bmod {self.show(term.args[1], POWER)}"), ATOM
        if op == "log":
            return rf"\log_{{{args[1]}}}{self.bracket(args[0])}", POWER
        if op == "at":
            sequence = self.show(term.args[0], ATOM)
            return (f"{{{sequence}}}" if "_" in sequence else sequence) + f"_{{{args[1]}}}", ATOM
        if op == "if":
            rows = rf"{args[1]} & \text{{if }} {args[0]} \\ {{{args[2]}}} & \text{{otherwise}}"
            return rf"\begin{{cases}} {rows} \end{{cases}}", SUM
        if op == "whole":
            return rf"{args[0]} \in \mathbf{{Z}}", RELATION
        if op == "converges":
            return rf"{args[0]} \text{{ converges}}", RELATION
        if op == "list":
            return rf"\left[{', '.join(args)}\right]", ATOM
        return _OPERATORS.get(op, rf"\operatorname{{{op}}}") + self.bracket(", ".join(args)), POWER

    def binder(self, term: Term) -> Printed:
        index, *outer, body = [self.show(arg) for arg in term.args]
        if term.op == "exists":
            return rf"\exists {index} \colon {body}", OR
        if term.op == "lambda":
            return rf"{index} \mapsto {body}", OR
        last = [*outer, r"\infty"][1]
        if term.op in ("all", "onward"):
            return rf"\forall {index} \in \{{{outer[0]}, \dots, {last}\}} \colon {body}", OR
        ends = f"_{{{index} = {outer[0]}}}^{{{last}}}"
        if term.op == "deviation":
            return rf"\operatorname{{deviation}}{ends}" + self.bracket(", ".join([body, *outer[2:]])), POWER
        operator = r"\prod" if term.op == "prod" else r"\sum"
        return f"{operator}{ends} {self.summand(term.args[-1])}", SUM
