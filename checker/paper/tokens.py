"""LaTeX text as tokens. Macros are expanded on tokens, because a macro may hold half of an environment."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from checker.language.claims import Place
from checker.language.errors import InputError, Problem

PARAGRAPH = r"\par"
_UNREAD = frozenset({"comment", "verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "filecontents*"})
_ENVIRONMENT = re.compile(r"\s*\{([\w*@ .:-]+)\}")
_LITERAL = {
    "verb": re.compile(r"\*?([^\w\s]).{0,500}?\1"),
    "lstinline": re.compile(r"\{[^}\n]{0,500}\}|([^\w\s\[]).{0,500}?\1"),
    "url": re.compile(r"\{[^}\n]{0,2000}\}"),
    "href": re.compile(r"\{[^}\n]{0,2000}\}"),
}
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))


class Token(NamedTuple):
    text: str  # a character, a `\command`, or a whole `\begin{name}` or `\end{name}`
    file: str
    line: int
    column: int
    spaced: bool = False  # white space comes before it
    final: bool = False  # no macro is expanded in its place

    @property
    def place(self) -> Place:
        return Place(self.file, self.line, self.column)

    @property
    def is_command(self) -> bool:
        return self.text[0] == "\\"

    @property
    def begins(self) -> str:
        return self.text[7:-1] if self.text.startswith("\\begin{") else ""

    @property
    def ends(self) -> str:
        return self.text[5:-1] if self.text.startswith("\\end{") else ""

    def error(self, message: str) -> InputError:
        return InputError([Problem(self.place, message)])


def tokenize(text: str, file: str) -> list[Token]:
    """Without comments and verbatim text."""
    from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
    from pylatexenc.macrospec import LatexContextDb

    text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    text = "\n".join(line.rstrip() for line in re.split(r"\r\n|\r|\n", text)) + "\n"
    walker = LatexWalker(text, latex_context=LatexContextDb())
    state = walker.make_parsing_state()
    tokens: list[Token] = []
    position, counted, line, line_start, spaced = 0, 0, 1, 0, False
    while True:
        try:
            found = walker.get_token(position, environments=False, parsing_state=state)
        except LatexWalkerEndOfStream:
            return tokens
        if breaks := text.count("\n", counted, found.pos):
            line, line_start = line + breaks, text.rfind("\n", counted, found.pos) + 1
        counted, position = found.pos, found.pos + found.len
        spaced = spaced or bool(found.pre_space)
        if found.tok == "comment":
            continue
        word = {"\n\n": PARAGRAPH, "$$": "$"}.get(found.arg, found.arg)
        token = Token(word, file, line, found.pos - line_start + 1, spaced)
        spaced = bool(found.post_space)
        if found.tok == "macro":
            if word in ("begin", "end") and (name := _ENVIRONMENT.match(text, position)):
                word, position, spaced = f"{word}{{{name[1].strip()}}}", name.end(), False
            elif word in _LITERAL and (literal := _LITERAL[word].match(text, position)):
                position, spaced = literal.end(), True
                continue
            token = token._replace(text="\\" + (word if word.strip() else " "))
            if token.begins in _UNREAD:
                closing = f"\\end{{{token.begins}}}"
                if (end := text.find(closing, position)) < 0:
                    raise token.error(f"{token.text} is never closed.")
                position = end + len(closing)
                continue
        elif found.arg == "$$":  # `$a$$b$` is two formulas, which only the reader of formulas can tell
            position -= 1
        tokens.append(token)


def written(tokens: Iterable[Token]) -> str:
    """The tokens as one line of LaTeX."""
    pieces, after_word = [], False
    for token in tokens:
        pieces.append(" " * (token.spaced or (after_word and token.text[0].isalpha())) + token.text)
        after_word = token.is_command and token.text[-1].isalpha()
    return "".join(pieces).strip()


class Stream:
    """Tokens to be read from the front, where more may be put back."""

    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self._rest = list(reversed(tokens))

    def __len__(self) -> int:
        return len(self._rest)

    def peek(self, ahead: int = 0) -> str:
        return self._rest[-1 - ahead].text if ahead < len(self._rest) else ""

    def first(self) -> Token:
        return self._rest[-1]

    def next(self) -> Token:
        return self._rest.pop()

    def take(self, *texts: str) -> bool:
        if self.peek() not in texts:
            return False
        self.next()
        return True

    def push(self, tokens: Sequence[Token]) -> None:
        self._rest += reversed(tokens)

    def argument(self) -> list[Token]:
        """What is in the next braces, or else the next token."""
        if self.peek() in ("", "}"):
            return []
        return self._until("}") if self.peek() == "{" else [self.next()]

    def optional(self) -> list[Token] | None:
        return self._until("]") if self.peek() == "[" else None

    def name(self) -> str:
        return written(self.argument())

    def _until(self, closing: str) -> list[Token]:
        opening, inside, depth = self.next(), list[Token](), 0
        while self._rest:
            token = self.next()
            if depth == 0 and token.text == closing:
                return inside
            depth += (token.text == "{") - (token.text == "}")
            inside.append(token)
        raise opening.error(f"This {opening.text} is never closed.")
