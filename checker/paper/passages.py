"""A passage of a paper as words and formulas, and the part of it that is mathematics."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checker.paper.tokens import PARAGRAPH, Stream, Token, written

DISPLAYS = frozenset(
    name + star
    for name in ["equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "math"]
    + ["IEEEeqnarray", "dmath"]
    for star in ("", "*")
)
REFERENCES = frozenset({r"\ref", r"\cref", r"\Cref", r"\autoref", r"\eqref", r"\nameref", r"\vref"})
_UNSPOKEN = REFERENCES | {r"\label", r"\cite", r"\citep", r"\citet", r"\vspace", r"\hspace", r"\includegraphics"}
_LAYOUT = re.compile(
    r"[~&]|\\(?:[,;:! >]|q?quad|[bB]igg?[lrm]?|middle|(?:display|text|script)style|(?:no)?limits|nonumber|notag|qedhere"
    r"|allowbreak|xspace|ensuremath|mathopen|mathclose|(?:begin|end)\{(?:split|aligned|gathered|multlined)\})"
)
_TWINS = {
    twin: plain
    for plain, twins in {
        r"\le": r"\leq \leqslant \leqq ≤ ⩽",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾",
        r"\ne": r"\neq ≠",
        "<": r"\lt",
        ">": r"\gt",
        "-": "− –",
        "'": "′ ’",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac",
        r"\binom": r"\dbinom \tbinom",
        r"\cdot": r"\times · × ⋅",
        r"\dots": r"\ldots \cdots",
        "|": r"\vert",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
    }.items()
    for twin in twins.split()
}
# Outside formulas, the words that a claim could depend on.
_QUANTITATIVE = re.compile(
    r"\w*[0-9][\w.]*|[^\w.,;:]|(?:non|in|un|ir)?(?:positive|negative|zero|increasing|decreasing|convex|concave|finite"
    r"|rationals?|bounded|equals?|depend(?:s|ent|ing)|constants?)|non|not?|never|cannot|if|only|unless|except|or"
    r"|most|least|less|more|fewer|greater|larger|smaller|above|below|exceeds?|strictly|large|small|upper|lower"
    r"|maximum|minimum|all|any|each|every|some|exists?|integers?|naturals?|reals?|complex|primes?|even|odd|distinct"
    r"|divides|divisible|multiple|half|third|quarter|twice|two|three|four|five|six|seven|eight|nine|ten|hundred"
)


@dataclass(frozen=True)
class Formula:
    start: Token
    tokens: Sequence[Token]
    is_display: bool = False

    @property
    def labels(self) -> list[str]:
        stream, found = Stream(self.tokens), []
        while stream:
            if stream.next().text == r"\label":
                stream.optional()
                found.append(stream.name())
        return found


Piece = str | Formula  # a word in lower case, a number, a mark of punctuation, or a formula


def take_formula(start: Token, stream: Stream) -> tuple[Formula, list[Token]] | None:
    """The formula that the token opens, if any, and all that was taken from the stream for it."""
    if start.text == r"\ensuremath":
        inside = stream.argument()
        return Formula(start, inside), [start._replace(text="{"), *inside, start._replace(text="}")]
    taken = [stream.next()] if start.text == "$" == stream.peek() else []
    closing = {"$": "$", r"\(": r"\)", r"\[": r"\]"}.get(start.text)
    if start.begins in DISPLAYS:
        closing = f"\\end{{{start.begins}}}"
    if closing is None:
        return None
    doubled, depth = len(taken), 0
    while stream.peek() not in ("", PARAGRAPH):
        token = stream.next()
        taken.append(token)
        depth += (token.text == "{") - (token.text == "}")
        # Below depth 0, the dollar was one of a table's column types: `>{$}c<{$}`.
        if depth < 0 or (depth == 0 and token.text == closing):
            inside = taken[doubled:-1]
            if doubled and stream.peek() == "$":
                taken.append(stream.next())
            if start.begins.startswith(("alignat", "IEEE")):
                rest = Stream(inside)
                rest.argument()
                inside = inside[len(inside) - len(rest) :]
            return Formula(start, inside, bool(doubled) or start.text not in ("$", r"\(")), taken
    raise start.error(f"The formula that {start.text} opens is not closed in its paragraph.")


def pieces(tokens: Sequence[Token]) -> Iterator[Piece]:
    stream = Stream(tokens)
    while stream:
        token = stream.next()
        if formula := take_formula(token, stream):
            yield formula[0]
        elif token.text in _UNSPOKEN:
            stream.take("*")
            stream.optional()
            stream.argument()
        elif token.text in (r"\sref", r"\step", r"\qedstep"):
            stream.argument(), stream.argument()
        elif token.text in (r"\Let", r"\Assume", r"\Prove"):
            yield token.text[1:].lower()
        elif token.text in (PARAGRAPH, r"\pf", r"\item"):
            yield "." if token.text != r"\item" else ";"
        elif token.text.isalnum():
            word = token.text
            while stream and not stream.first().spaced and (stream.peek().isalnum() or _is_decimal_point(word, stream)):
                word += stream.next().text
            yield word.lower()
        elif token.text in ".,;:" or (len(token.text) == 1 and _is_sign(token.text, stream)):
            yield token.text


def formulas(tokens: Sequence[Token]) -> Iterator[Formula]:
    return (piece for piece in pieces(tokens) if isinstance(piece, Formula))


def cited(tokens: Sequence[Token]) -> list[str]:
    """The labels that are referred to."""
    stream, labels = Stream(tokens), []
    while stream:
        if stream.next().text in REFERENCES:
            stream.take("*")
            labels += [label.strip() for label in stream.name().split(",") if label.strip()]
    return labels


def _is_sign(character: str, stream: Stream) -> bool:
    """Mathematics that is typed outside a formula."""
    is_minus = character == "-" and stream.peek().isdigit()
    return is_minus or (unicodedata.category(character) == "Sm" and character != "~")


def _is_decimal_point(word: str, stream: Stream) -> bool:
    return word[-1].isdigit() and stream.peek() == "." and stream.peek(1).isdigit()


def bare(tokens: Sequence[Token]) -> list[Token]:
    """A formula without what only sets its type, and with one spelling for each sign."""
    stream, kept = Stream(tokens), list[Token]()
    while stream:
        token = stream.next()
        if token.text in (r"\label", r"\tag", r"\hspace", r"\phantom", r"\hphantom", r"\vphantom", r"\color"):
            stream.take("*")
            stream.argument()
        elif token.text == r"\textcolor":
            stream.argument()
        elif token.text in (r"\left", r"\right"):
            if stream.take("|", r"\vert"):
                kept.append(token._replace(text=r"\lvert" if token.text == r"\left" else r"\rvert"))
            else:
                stream.take(".")
        elif token.text == "\\\\":
            if stream.peek() == "[" and not stream.first().spaced:
                stream.optional()
            kept.append(token)
        elif token.text == "{" and stream.peek() == "}" and kept and kept[-1].text in ("=", "\\\\", r"\le", r"\ge"):
            stream.next()
        elif token.text in (r"\quad", r"\qquad") or not _LAYOUT.fullmatch(token.text):
            kept.append(token._replace(text=_TWINS.get(token.text, token.text)))
        elif stream:
            stream.push([stream.next()._replace(spaced=True)])
    while kept and kept[-1].text in (".", ",", ";", "\\\\", r"\quad", r"\qquad"):
        kept.pop()
    return kept


def spelling(formula: Formula) -> str:
    """The same for formulas that differ in layout alone."""
    texts = [token.text for token in bare(formula.tokens) if token.text not in ("\\\\", r"\quad", r"\qquad")]
    text = " ".join("|" if text in (r"\lvert", r"\rvert") else text for text in texts)
    return re.sub(r"(?<!\\)\{ (\S+) \}", r"\1", text)


def mathematics(tokens: Sequence[Token]) -> list[str]:
    """The formulas, and the numbers and words of quantity between them."""
    return [
        spelling(piece) if isinstance(piece, Formula) else piece
        for piece in pieces(tokens)
        if isinstance(piece, Formula) or _QUANTITATIVE.fullmatch(piece)
    ]


def plain(tokens: Sequence[Token]) -> str:
    """A title as plain text."""
    from pylatexenc.latex2text import LatexNodes2Text

    source = re.sub(r"\\(?:[cC]|auto|eq)?ref\b", "", written(tokens[:200]))
    if not any(token.is_command or token.text in "${~" for token in tokens):
        return source
    try:
        return " ".join(LatexNodes2Text().latex_to_text(source).split())
    except Exception:  # the library raises several kinds on a command that lacks its arguments
        return source
