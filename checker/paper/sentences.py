"""A guess, from the words around each formula, at whether the paper assumes it or claims it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from checker.paper.passages import Formula, Piece, bare, pieces
from checker.paper.tokens import Stream, Token, written

# A `standing` hypothesis holds for the rest of the proof, and a `local` one for its sentence. A `reason` is a claim
# from which the rest of its sentence follows.
Role = Literal["claim", "reason", "standing", "local"]
_WORDS: dict[Role, str] = {
    "standing": "let assume suppose fix choose take set put define consider write throughout",
    "local": "for if whenever when where with provided given once",
    "reason": "since because as using",
    "claim": "then have has holds so gives give get obtain yields implies thus hence therefore shows follows prove "
    "also finally moreover",
}
_LEADS = {word: role for role, words in _WORDS.items() for word in words.split()}
_SIGNS = ("<", ">", r"\le", r"\ge", r"\in", "=", r"\ne", r"\equiv")


@dataclass(eq=False)
class Mention:
    formula: Formula
    role: Role
    is_whole: bool = False  # it is said to be an integer


@dataclass
class Sentence:
    mentions: list[Mention] = field(default_factory=list)
    is_for_large: bool = False
    holds_throughout: bool = False
    large: Formula | None = None  # the n of "for large n"


def sentences(tokens: Sequence[Token]) -> Iterator[Sentence]:
    run: list[Piece] = []
    for piece in [*[part for whole in pieces(tokens) for part in _split(whole)], "."]:
        if piece not in (".", ";"):
            run.append(piece)
        elif run:
            yield _sentence(run)
            run = []


def _split(piece: Piece) -> Iterator[Piece]:
    """A display may hold words, and the full stop of its sentence."""
    if not isinstance(piece, Formula):
        yield piece
        return
    stream, run, depth = Stream(piece.tokens), list[Token](), 0
    while stream:
        token = stream.next()
        depth += (token.text in ("{", r"\{") or bool(token.begins)) - (token.text in ("}", r"\}") or bool(token.ends))
        if depth == 0 and token.text == r"\forall":
            words = [token._replace(text=letter, spaced=False) for letter in "for"]
        elif depth == 0 and token.text in (r"\text", r"\mbox") and stream.peek() == "{":
            words = stream.argument()
            if re.match(r"(?:\\[ ,;]|[ ,~])*(?:for|if|where|when|whenever|with|and|so)\b", written(words)) is None:
                run += [token, token._replace(text="{"), *words, token._replace(text="}")]
                continue
        else:
            run.append(token)
            continue
        yield from [Formula(piece.start, run, piece.is_display)] * bool(bare(run))
        yield from pieces(words)
        run = []
    yield from [Formula(piece.start, run, piece.is_display)] * bool(bare(run))
    if piece.is_display and re.search(
        r"\.(?:\s*\\(?:qedhere|nonumber|notag|label\{[^{}]*\}|end\{\w+\}))*$", written(run)
    ):
        yield "."


def _sentence(run: list[Piece]) -> Sentence:
    sentence = Sentence(holds_throughout="throughout" in run)
    role: Role = "claim"
    opening: Role | None = None  # the role of a clause that starts the sentence, while that clause lasts
    is_whole = False
    for position, piece in enumerate(run):
        before = run[position - 1] if position else ""
        if isinstance(piece, Formula):
            if before == "large":
                sentence.large = piece
            is_last = not any(isinstance(later, Formula) for later in run[position + 1 : position + 4])
            if opening in ("local", "reason") and sentence.mentions and before != "and" and before not in _LEADS:
                ends_clause = before in (",", ":") and (is_last or not _is_range(piece))
                if ends_clause or (piece.is_display and not _is_range(piece)):
                    role, opening = "claim", None
            sentence.mentions.append(Mention(piece, role, is_whole))
        elif piece in _LEADS:
            role, is_whole = _LEADS[piece], False
            if opening == "standing" and role == "local" and piece in ("with", "where"):
                role = "standing"
            elif role not in ("local", "reason") or not any(mention.role == "claim" for mention in sentence.mentions):
                opening = None if role == "claim" else role
        elif piece in ("integer", "integers", "real", "reals", "natural"):
            is_whole = not piece.startswith("real")
            if sentence.mentions and _follows_a_subject(run[max(position - 5, 0) : position]):
                sentence.mentions[-1].is_whole, is_whole = is_whole, False
        elif piece == "large":
            sentence.is_for_large = True
    relations = [mention for mention in sentence.mentions if has_relation(mention.formula)]
    concludes = isinstance(run[0], str) and _LEADS.get(run[0]) == "claim"
    if concludes and relations and all(mention.role == "local" for mention in relations):
        relations[-1].role = "claim"  # "Then it fails with probability ..." does claim something
    return sentence


def _follows_a_subject(before: list[Piece]) -> bool:
    """`$n$ be a positive` comes before the word "integer"."""
    shape = " ".join(piece if isinstance(piece, str) else "$" for piece in before)
    return re.search(r"\$ (?:be|is|are)(?: \w+){0,3}$", shape) is not None


def has_relation(formula: Formula) -> bool:
    """Outside all braces, so not the `k = 1` under a sum. Membership of a named set says nothing about numbers."""
    depth, tokens = 0, bare(formula.tokens)
    for token, after in zip(tokens, tokens[1:], strict=False):
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0 and token.text in _SIGNS and not (token.text == r"\in" and after.text.isalpha()):
            return True
    return False


def _is_range(formula: Formula) -> bool:
    """Like `0 < x \\le 1` or `n \\ge 2`: the first variable stands alone."""
    texts = [token.text for token in bare(formula.tokens)]
    shape = "".join("r" if text in _SIGNS else "x" if text[-1].isalpha() else text[-1] for text in texts)
    return r"\in" in texts or re.match(r"(?:[-0-9./]+r)?x(?:_.)?(?:,x)*(?:r[-0-9./]+)?$", shape) is not None
