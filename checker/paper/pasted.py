"""Formulas that are pasted from a paper onto the command line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from checker.language import read_claim
from checker.language.claims import Claim, Place
from checker.language.errors import InputError, Problem
from checker.language.grammar import NAME
from checker.paper.expansion import Expander
from checker.paper.expressions import Translation
from checker.paper.formulas import translate
from checker.paper.macros import Macros
from checker.paper.passages import take_formula
from checker.paper.symbols import LETTERS
from checker.paper.tokens import Stream, Token, tokenize

MAX_CHARACTERS = 50_000
_EPSILONS = (r"\epsilon", r"\varepsilon")


def is_latex(text: str) -> bool:
    """None of these characters has a meaning in the claim language."""
    return any(character in text for character in "\\{$")


def read_pasted(
    formula: str,
    given: Sequence[str] = (),
    ints: Sequence[str] = (),
    large: str | None = None,
    depending_on: Sequence[str] = (),
    small: str | None = None,
    macros: Macros | None = None,
) -> Claim:
    """As `read_claim`, but any of the texts may be LaTeX."""
    formula, *given = _as_claim_texts([(formula, "<claim>"), *[(text, "--given") for text in given]], macros)
    ints, depending_on = [_as_names(text) for text in ints], [_as_names(text) for text in depending_on]
    return read_claim(formula, given, ints, large and _as_names(large), depending_on, small and _as_names(small))


def _as_claim_texts(texts: Sequence[tuple[str, str]], macros: Macros | None) -> list[str]:
    """Each (text, where it came from) in the claim language. Those that are not LaTeX stay as they are."""
    if not any(is_latex(text) for text, _ in texts):
        return [text for text, _ in texts]
    try:
        return _translated(texts, macros)
    except InputError as error:
        lines = {origin: text.splitlines() for text, origin in texts}
        raise InputError(
            replace(p, line="".join(lines.get(p.place.file, [])[p.place.line - 1 : p.place.line]))
            for p in error.problems
        ) from None


def _as_names(text: str) -> str:
    """`\\eps, n` as `eps, n`."""
    return re.sub(r"\\[A-Za-z]+", lambda found: LETTERS.get(found[0], found[0]), text.replace("$", ""))


def _translated(texts: Sequence[tuple[str, str]], macros: Macros | None) -> list[str]:
    read: dict[int, Translation] = {}
    epsilons: dict[str, Token] = {}
    for position, (text, origin) in enumerate(texts):
        if is_latex(text):
            start = Token("$", origin, 1, 1)
            if len(text) > MAX_CHARACTERS:
                raise start.error(f"The formula has more than {MAX_CHARACTERS:,} characters, which is the limit.")
            if percent := re.search(r"(?<!\\)%.*\S.*$", text.rstrip()):
                raise start._replace(column=percent.start() + 1).error("This % makes the rest a comment. Remove it.")
            tokens = _without_delimiters(Expander(macros).expand(tokenize(text, origin)))
            epsilons |= {token.text: token for token in tokens if token.text in _EPSILONS}
            read[position] = translate(tokens, start)
    if len(epsilons) > 1:
        raise epsilons[_EPSILONS[0]].error(r"\epsilon and \varepsilon may be one variable or two. Write one of them.")
    typed = {
        name: origin for text, origin in texts if not is_latex(text) for name in re.findall(rf"({NAME})(?![\w(])", text)
    }
    names = {name for found in read.values() for name in found.names}
    numbers = {name for found in read.values() for name in found.numbers} | typed.keys()
    problems = list(_misspelt(typed, names))
    for position, found in read.items():
        problems += found.doubts
        problems += [
            Problem(token.place, rf"This has two readings: a function {name}, or a product. Write \cdot for a product.")
            for name, token in found.applied.items()
            if name not in numbers
        ]
        if found.has_bare_log:
            problems.append(Problem(Place(texts[position][1], 1), r"\log has no base. Write \ln, \log_2 or \log_{10}."))
    if problems:
        raise InputError(problems)
    return [", ".join(read[k].clauses) if k in read else text for k, (text, _) in enumerate(texts)]


def _without_delimiters(tokens: list[Token]) -> list[Token]:
    stream = Stream(tokens)
    taken = take_formula(stream.next(), stream) if stream else None
    if taken is None:
        return tokens
    while stream.take(".", ",", r"\par"):
        pass
    if stream:
        raise stream.first().error("Paste one formula, without the text around it.")
    return list(taken[0].tokens)


def _misspelt(typed: dict[str, str], names: set[str]) -> Iterable[Problem]:
    """A hypothesis about `epsilon` or `xy` would say nothing about the `eps`, `x` and `y` of a pasted formula."""
    for name, origin in typed.items():
        meant = LETTERS.get(name) or LETTERS.get("\\" + name)
        if name in names or name in ("and", "or", "not"):
            continue
        if meant in names:
            yield Problem(Place(origin, 1), f"In the LaTeX, {name} is named {meant}. Write {meant} here too.")
        elif name[1:] and (set(name) <= names or f"{name[0]}_{name[1:]}" in names):
            meant = "*".join(name) if set(name) <= names else f"{name[0]}_{name[1:]}"
            yield Problem(Place(origin, 1), f"{name} would be a new variable. Did you mean {meant}?")
