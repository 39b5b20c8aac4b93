"""The names that a paper's symbols get in the claim language: `\\hat\\mu_c` is `mu_hat_c`."""

from __future__ import annotations

import unicodedata

from checker.language.errors import InputError
from checker.paper.tokens import Stream, Token

_SMALL = "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega"
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = [*_SMALL.split(), *_CAPITAL.split()]
LETTERS = (
    {"\\" + name: name for name in [*GREEK, "ell", "varphi", "vartheta", "varrho", "varsigma", "varkappa"]}
    | dict.fromkeys([r"\varepsilon", r"\epsilon", r"\eps", "ε", "ϵ"], "eps")
    | {
        unicodedata.lookup(f"GREEK {'CAPITAL' if n.istitle() else 'SMALL'} LETTER {n.upper().replace('MB', 'M')}"): n
        for n in GREEK
    }
    | {"ℓ": "ell", "µ": "mu", "ϕ": "phi", "φ": "varphi"}
)
ACCENTS = {
    **dict.fromkeys([r"\hat", r"\widehat"], "hat"),
    **dict.fromkeys([r"\tilde", r"\widetilde"], "tilde"),
    **dict.fromkeys([r"\bar", r"\overline"], "bar"),
    r"\underline": "under",
    r"\mathcal": "cal",
    r"\mathsf": "sf",
    r"\check": "check",
}
WORDS = frozenset({r"\mathrm", r"\mathit", r"\text", r"\textrm", r"\textit", r"\textup", r"\operatorname", r"\mbox"})
_MARKS = {"*": "_star", r"\ast": "_star", r"\star": "_star", r"\dagger": "_dagger"}


def is_letter(text: str) -> bool:
    return text in LETTERS or (len(text) == 1 and text.isalpha())


def subscript(tokens: list[Token]) -> str | None:
    """As part of a name, unless it is a term."""
    word, texts = "", ["", *[token.text for token in tokens], ""]
    for before, token, after in zip(texts, tokens, texts[2:], strict=False):
        if is_letter(token.text) or (token.text.isascii() and token.text.isdigit()):
            word += LETTERS.get(token.text, token.text)
        elif token.text in (r"\max", r"\min"):
            word += token.text[1:]
        elif token.text in (",", "_", "'"):
            word += "p" if token.text == "'" else "_"
        elif token.text in _MARKS and before == "^":
            word += _MARKS[token.text]
        elif token.text not in WORDS and token.text not in "{}" and not (token.text == "^" and after in _MARKS):
            return None
    return word or None


def take_marks(stream: Stream) -> tuple[str, str]:
    """Stars, and primes, which go last in a name."""
    marks = primes = ""
    while True:
        script = stream.peek(2) if stream.peek(1) == "{" and stream.peek(3) == "}" else stream.peek(1)
        if stream.take("'"):
            primes += "'"
        elif stream.peek() == "^" and (script in _MARKS or script == r"\prime"):
            stream.next()
            stream.argument()
            marks, primes = marks + _MARKS.get(script, ""), primes + "'" * (script == r"\prime")
        else:
            return marks, primes


def unreadable(token: Token, what: str = "") -> InputError:
    return token.error(f"{what or token.text} has no counterpart in the claim language.")
