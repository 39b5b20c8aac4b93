"""LaTeX formulas as text in the claim language. Where print has two readings, the usual one is taken and the doubt is
recorded: `prove` makes it an error, and a draft shows it to the author."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count, takewhile

from checker.paper.expressions import (
    ATOM,
    CONGRUENCES,
    FUNCTIONS,
    NO_FACTOR,
    OF_SEVERAL,
    RELATIONS,
    SEPARATORS,
    TermReader,
    Text,
    Translation,
)
from checker.paper.passages import bare
from checker.paper.symbols import WORDS, is_letter, unreadable
from checker.paper.tokens import Stream, Token, written

MAX_TOKENS = 5_000
_WHOLE_SETS = ("Z", "N")


def translate(tokens: Sequence[Token], start: Token) -> Translation:
    """Raises `InputError` for what has no reading at all."""
    if len(tokens) > MAX_TOKENS:
        raise start.error(f"The formula has more than {MAX_TOKENS:,} symbols, which is the limit.")
    reader = _Reader(_joined(bare(tokens)), start)
    reader.read()
    return reader.found


def _joined(tokens: list[Token]) -> list[Token]:
    """Rows that continue a formula are joined, and signs of several tokens become one."""
    stream, kept = Stream(tokens), list[Token]()
    while stream:
        token = stream.next()
        if (
            token.text == "\\\\"
            and stream.peek() in ("+", "-")
            and any(t.text in RELATIONS for t in kept)
            and _row_has_relation(stream)
        ):
            raise token.error("This has two readings: the next row goes on with this formula, or starts another.")
        if token.text in SEPARATORS[2:] and (stream.peek() in NO_FACTOR or not kept or kept[-1].text in RELATIONS):
            continue
        if token.text in WORDS and stream.peek() == "{":
            inside = stream.argument()
            word = written(inside)
            if word in ("and", "or") or "\\" + word in FUNCTIONS | OF_SEVERAL:
                kept.append(token._replace(text="\\" + word))
            else:
                kept += [token, token._replace(text="{"), *inside, token._replace(text="}")]
        elif token.text in "<>:" and stream.take("="):
            kept.append(token._replace(text={"<": r"\le", ">": r"\ge", ":": "="}[token.text]))
        elif token.text == r"\not" and stream.peek() in ("=", r"\equiv"):
            kept.append(token._replace(text=r"\ne" if stream.next().text == "=" else r"\nequiv"))
        else:
            twins = {r"\land": r"\and", r"\wedge": r"\and", r"\lor": r"\or", r"\vee": r"\or", "∈": r"\in"}
            kept.append(token._replace(text=twins.get(token.text, token.text)))
    return kept


def _row_has_relation(stream: Stream) -> bool:
    row = takewhile(lambda text: text not in ("", "\\\\"), map(stream.peek, count()))
    depth = 0
    for text in row:
        depth += (text == "{") - (text == "}")
        if depth == 0 and text in RELATIONS:
            return True
    return False


class _Reader(TermReader):
    def read(self) -> None:
        waiting: list[Text] = []  # the a of `a, b > 0`
        while True:
            first, term = self.here, self._sum()
            if self.stream.peek() == ",":
                self.stream.next()
                waiting.append(term)
                continue
            clause = self._clause([*waiting, term], first)
            while self.stream.take(r"\or"):
                clause[-1] += " or " + " and ".join(self._clause([self._sum()], first))
            self.found.clauses += clause
            waiting = []
            if not self.stream:
                break
            separator = self.stream.next()
            if separator.text not in (*SEPARATORS, r"\and"):
                raise unreadable(separator)
            while self.stream.take(*SEPARATORS, r"\and"):
                pass
            if separator.text == "," and re.search(r"<=? [^\W\d][\w']*$", clause[-1]) and self._continues_range():
                self.doubt(separator, "two separate bounds", "both bounds on each of the variables")
        if self.found.clauses[1:] and any(" or " in clause for clause in self.found.clauses):
            self.doubt(self.start, "`or` binds first", "`and` does")

    def _continues_range(self) -> bool:
        """After `0 < x,` comes `y < 1`."""
        return is_letter(self.stream.peek()) and self.stream.peek(1) in ("<", r"\le", ",")

    def _clause(self, subjects: list[Text], first: Token) -> list[str]:
        stream, rest = self.stream, ""
        if stream.take(r"\mid"):
            rest = f" divides {self._sum().text}"
        is_congruence, last = False, None
        while stream.peek() in RELATIONS or stream.peek() in CONGRUENCES:
            is_congruence |= stream.peek() in CONGRUENCES
            relation, last = (RELATIONS | CONGRUENCES)[stream.next().text], self._sum()
            rest += f" {relation} {last.text}"
        if rest and stream.take(r"\pmod"):
            rest += f" (mod {self._argument().text})"
        elif is_congruence:
            raise first.error(r"A congruence needs its \pmod.")
        if rest.startswith(" = O(") and subjects[0].level == ATOM and subjects[0].text.startswith("O("):
            subjects[0] = Text(subjects[0].text[2:-1])  # O(F) = O(G) says no more than F = O(G)
        clauses = [subject.text + rest for subject in subjects if rest]
        if stream.take(r"\in"):
            return clauses + self._membership([last] if last else subjects)
        if not rest:
            raise unreadable(self.here) if stream else first.error("This is a term, and a claim needs a relation.")
        return clauses

    def _membership(self, subjects: list[Text]) -> list[str]:
        stream, token = self.stream, self.here
        if stream.take(r"\mathbb", r"\mathbf"):
            name = stream.name()
            if name not in (*_WHOLE_SETS, "R") or stream.peek() in ("^", "_"):
                raise unreadable(token, "This set")
            if name == "N":
                self.doubt(token, r"\mathbb{N} starts at 0", "at 1")
            self.found.integers.update(subject.text for subject in subjects if name != "R")
            forms = {"Z": "integer({0})", "N": "integer({0}) and {0} >= 0", "R": "{0} = {0}"}
            return [forms[name].format(subject.text) for subject in subjects]
        opening, ends = self.expect("(", "[", r"\{"), list[str | None]()
        while not ends or stream.take(","):
            is_endless = stream.peek(stream.peek() in "+-") == r"\infty" and opening != r"\{"
            while is_endless and stream.next().text != r"\infty":
                pass
            ends.append(None if is_endless else self._inner(self._sum).text)
        closing = self.expect(*([r"\}"] if opening == r"\{" else [")", "]"]))
        if opening == r"\{":
            return [f"({' or '.join(f'{subject.text} = {end}' for end in ends)})" for subject in subjects]
        if len(ends) != 2 or ends == [None, None] or stream.peek() == "^":
            raise unreadable(token, "This set")
        low = f"{ends[0]} {'<' if opening == '(' else '<='} " if ends[0] else ""
        high = f" {'<' if closing == ')' else '<='} {ends[1]}" if ends[1] else ""
        return [low + subject.text + high for subject in subjects]
