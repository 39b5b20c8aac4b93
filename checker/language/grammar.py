"""The grammar of formulas. It is generous: what a tree may mean is settled, with better messages, in `formulas`."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from lark import Lark, UnexpectedInput, UnexpectedToken
from platformdirs import user_cache_path

from checker.language.errors import shortened
from checker.language.passages import Passage, plain

Node = Any  # a Lark tree, which has `data` and `children`, or a token, which is a string with a `type`

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NOT_LETTERS = SUPERSCRIPTS + "¼-¾⅐-⅟"  # Python counts these as word characters
NAME = rf"[^\W\d_{_NOT_LETTERS}](?:[^\W{_NOT_LETTERS}]|[\u0300-\u036f'])*"

# What may stand in each place. A place lists all the tighter forms, since to pass every operand up through a chain of
# rules would be most of the time that reading takes.
_FACTOR = "postfix | power"
_OPERAND = f"{_FACTOR} | adjacent | signed"
_NUMBER = f"{_OPERAND} | product | sum"
_CONJUNCT = f"{_NUMBER} | chain | congruence | divides | denial"
_FORMULA = f"{_CONJUNCT} | conjunction | disjunction"

# The lexer is contextual: `by`, `in`, `for` and `divides` are keywords only where no name could stand.
_GRAMMAR = rf"""
start: item ("," item)*
?item: {_FORMULA} | range | quantified
?formula: {_FORMULA}
?alternative: {_CONJUNCT} | conjunction
?conjunct: {_CONJUNCT}
?number: {_NUMBER}
?summand: {_OPERAND} | product
?operand: {_OPERAND}
?factor: {_FACTOR}

range: formula _DOTS number ("by" number)?
quantified: formula ("for" "all" NAME "in" number _DOTS number)+
disjunction: alternative ("or" alternative)+
conjunction: conjunct ("and" conjunct)+
denial: "not" conjunct
chain: number (RELATION number)+
congruence: number (RELATION number)+ MODULO number ")"
divides: number "divides" number
sum: summand (SIGN summand)+
product: operand (TIMES operand)+
signed: SIGN operand
adjacent: factor factor+
power: postfix POWER exponent
?exponent: {_FACTOR}
     | SIGN exponent                                        -> signed
?postfix: NUMBER | NAME | INFINITY
     | postfix BANG                                         -> factorial
     | postfix SUPERSCRIPT                                  -> superscript
     | NAME "(" start ")"                                   -> call
     | NAME "[" start "]"                                   -> entry
     | "(" item ")"                                         -> group
     | "[" start? "]"                                       -> list
     | "⌊" number "⌋"                                          -> floor
     | "⌈" number "⌉"                                          -> ceil

RELATION: /<=|>=|==|!=|[<>=≤≥≠≡≢]/
SIGN: /[-+]/
TIMES: /\*(?!\*)|\//
POWER: /\^|\*\*/
BANG: /!(?!=)/
_DOTS: /\.\.(?!\.)|…/
MODULO.2: /\(\s*mod\s/
INFINITY: "∞"
SUPERSCRIPT: /⁻?[{SUPERSCRIPTS}]+/
NUMBER: /([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?/
NAME: /{NAME}/
%ignore /\s+/
"""

_ADVICE = {
    "|": "Write abs(x) for |x|, `a divides b` for a | b, and `or` between formulas.",
    "\\": "LaTeX commands are not read: write a/b, ln(x), eps, <=.",
    "{": "Group with round brackets.",
    "&": "Write `and`.",
    "∧": "Write `and`.",
    "∨": "Write `or`.",
    "¬": "Write `not`.",
    "%": "Write mod(a, b). A comment starts with #.",
    "√": "Write sqrt(x).",
    ";": "Separate with a comma.",
    ".": "Write a number as 1.5 and a range as 1..5.",
    "=": "The relations are <, <=, =, !=, >= and >.",
    ">": "The relations are <, <=, =, !=, >= and >. For `P implies Q`, write `not P or Q`.",
    "<": "The relations are <, <=, =, !=, >= and >.",
}


@cache
def _parser() -> Lark:
    # Building the tables takes a tenth of a short run. Lark's own place for them is a folder that all users share.
    tables: str | bool = False
    with suppress(OSError):
        tables = str(user_cache_path("checker", appauthor=False, ensure_exists=True) / "grammar")
    return Lark(_GRAMMAR, parser="lalr", keep_all_tokens=True, maybe_placeholders=False, cache=tables)


@lru_cache(maxsize=1 << 10)
def _tree(text: str) -> Node:
    return _parser().parse(text)


def parse(passage: Passage) -> list[Node]:
    """The items between the top-level commas."""
    text = plain(passage.text)
    if tight := re.search(r"!=(?<=[\w')\]]!=)", text):
        left, right = shortened(text[: tight.start()].strip()), shortened(text[tight.end() :].lstrip("= \n"))
        message = f"`!=` has two readings here. Write `{left} != {right}` or `{left}! = {right}`."
        raise passage.error(message, tight.start())
    if grouped := re.search(r",0(?<=[0-9],0)[0-9]", text):
        raise passage.error("A comma separates items. Write numbers as 1000 or 1.05.", grouped.start())
    try:
        return items(_tree(text))
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise passage.error(*_unfinished(text)) from None
        at = error.pos_in_stream or 0
        found = str(error.token) if isinstance(error, UnexpectedToken) else text[at]
        shown = f"`{shortened(found)}`" if found.isprintable() else f"character U+{ord(found[0]):04X}"
        raise passage.error(f"Unexpected {shown}. {_ADVICE.get(found, '')}".strip(), at) from None


def _unfinished(text: str) -> tuple[str, int]:
    opened = []
    for bracket in re.finditer(r"[][()⌊⌋⌈⌉]", text):
        if bracket[0] in "([⌊⌈":
            opened.append(bracket.start())
        else:
            del opened[-1:]
    if opened:
        return "This bracket is never closed.", opened[-1]
    if not text.strip():
        return "Something is missing here.", 0
    return "The formula ends too soon. To continue it, start the next line with the operator.", len(text)


def items(start: Node) -> list[Node]:
    return list(start.children[::2])


def kind(node: Node) -> str:
    return str(getattr(node, "data", None) or node.type)


def span(node: Node) -> tuple[int, int]:
    first = last = node
    while not isinstance(first, str):
        first = first.children[0]
    while not isinstance(last, str):
        last = last.children[-1]
    ends: Node = first, last
    return ends[0].start_pos, ends[1].end_pos


def name_of(token: str) -> str:
    """One spelling for letters that can be typed in two ways."""
    return str(token) if token.isascii() else unicodedata.normalize("NFC", plain(str(token)))
