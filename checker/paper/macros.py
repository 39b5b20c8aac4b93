"""Simple macros: those that only put text in the place of their name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from checker.paper.tokens import Stream, Token, written

MAX_EXPANSION = 300_000  # tokens that macros may add, beyond a few for each token of the files
# The outline is read from these, so a paper's own way of typesetting them is of no interest.
_KEPT = re.compile(
    r"\\(?:qedstep|sref|pf|Let|Assume|Prove|label|[cC]?ref|eqref|autoref|chapter|(?:sub)*section|paragraph|par"
    r"|left|right|input|include|(?:begin|end)(?:\{(?:proof|steps|document|equation\*?|align\*?)\})?)"
)
_PROGRAMS = re.compile(r"@|\\(?:if(?!f$).*|expandafter|csname|futurelet|loop|afterassignment)")


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token]
    arity: int = 0
    default: Sequence[Token] | None = None  # of the first argument, if that is optional
    is_delimiter: bool = False  # a star or a size may come before the argument

    def expand(self, call: Token, stream: Stream) -> list[Token]:
        """The body stands where the call does, so that messages point into the paper's text."""
        if self.is_delimiter:
            stream.take("*")
            stream.optional()
        arguments: list[Sequence[Token]] = []
        if self.default is not None:
            given = stream.optional()
            arguments.append(self.default if given is None else given)
        arguments += [stream.argument() for _ in range(self.arity - len(arguments))]
        slots = {str(number): argument for number, argument in enumerate(arguments, 1)}
        body, tokens = Stream(self.body), list[Token]()
        while body:
            token = body.next()
            if token.text == "#" and body.peek() in slots:
                tokens += slots[body.next().text]
                if len(tokens) > MAX_EXPANSION:
                    break
            else:
                if token.text == "#":
                    body.take("#")
                tokens.append(token._replace(file=call.file, line=call.line, column=call.column))
        if tokens:
            tokens[0] = tokens[0]._replace(spaced=call.spaced)
        return tokens


class Macros(dict[str, Macro]):
    """By name. An environment is two macros: `\\begin{name}` and `\\end{name}`."""

    def __init__(self, known: Macros | None = None) -> None:
        super().__init__(known or {})
        self.programs: dict[str, Sequence[Token]] = {}  # the bodies of the macros that are not simple

    def read_definition(self, token: Token, stream: Stream) -> bool:
        """Takes a definition from the stream, if the token starts one."""
        match token.text[1:]:
            case "newcommand" | "renewcommand" | "providecommand" | "DeclareRobustCommand" as how:
                stream.take("*")
                name, macro = stream.name(), _with_arguments(stream)
                if how != "providecommand" or name not in self:
                    self._define(name, macro)
            case "newenvironment" | "renewenvironment":
                stream.take("*")
                name = stream.name()
                opening, closing = _with_arguments(stream), Macro(stream.argument())
                if _is_simple(opening) and _is_simple(closing) and _wraps_environment(opening):
                    self._define(f"\\begin{{{name}}}", opening)
                    self._define(f"\\end{{{name}}}", closing)
            case "def" | "gdef" | "edef" | "xdef":
                name, parameters = stream.name(), ""
                while stream.peek() not in ("", "{"):
                    parameters += stream.next().text
                macro = Macro(stream.argument(), len(parameters) // 2)
                self._define(name, macro, "#1#2#3#4#5#6#7#8#9".startswith(parameters))
            case "NewDocumentCommand" | "RenewDocumentCommand" | "DeclareDocumentCommand":
                name, kinds = stream.name(), stream.name().replace(" ", "")
                macro = Macro(stream.argument(), len(kinds))
                self._define(name, macro, bool(re.fullmatch("m{0,9}", kinds)))
            case "let":
                name = stream.name()
                stream.take("=")
                for other in [stream.next()] if stream else []:
                    self._define(name, self.get(other.text) or Macro([other._replace(final=True)]))
            case "DeclareMathOperator":
                stream.take("*")
                name = stream.name()
                self._define(
                    name, Macro([*_made(token, r"\operatorname", "{"), *stream.argument(), *_made(token, "}")])
                )
            case "DeclarePairedDelimiter":
                name = stream.name()
                body = [*_made(token, r"\left"), *stream.argument(), *_made(token, "#", "1", r"\right")]
                self._define(name, Macro([*body, *stream.argument()], 1, is_delimiter=True))
            case _:
                return False
        return True

    def _define(self, name: str, macro: Macro, takes_plain_arguments: bool = True) -> None:
        if not name.startswith("\\") or _KEPT.fullmatch(name):
            return
        self.pop(name, None)
        if name == r"\step" and macro.arity == 2:
            return
        if takes_plain_arguments and _is_simple(macro):
            self[name] = macro
        else:
            self.programs[name] = macro.body


def _with_arguments(stream: Stream) -> Macro:
    count = written(stream.optional() or [])
    default = stream.optional()
    return Macro(stream.argument(), int(count) if re.fullmatch("[0-9]", count) else 0, default)


def _is_simple(macro: Macro) -> bool:
    return not any(_PROGRAMS.fullmatch(token.text) for token in macro.body)


def _wraps_environment(macro: Macro) -> bool:
    """Other environments only set type, and keep their names, which may say that they are theorems."""
    return any(token.begins or token.text in ("$", r"\[") for token in macro.body)


def _made(at: Token, *texts: str) -> list[Token]:
    return [at._replace(text=text, spaced=False) for text in texts]
