"""The terms of a LaTeX formula, as text in the claim language. `formulas.py` reads the relations between them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from checker.language.errors import Problem
from checker.paper.symbols import ACCENTS, GREEK, LETTERS, WORDS, is_letter, subscript, take_marks, unreadable
from checker.paper.tokens import Stream, Token, written

T = TypeVar("T")
MAX_DEPTH = 40
SUM, PRODUCT, POWER, ATOM = range(4)
RELATIONS = {"<": "<", ">": ">", "=": "=", r"\le": "<=", r"\ge": ">=", r"\ne": "!=", r"\coloneqq": "="}
CONGRUENCES = {r"\equiv": "≡", r"\nequiv": "≢"}
FUNCTIONS = {"\\" + name: name for name in ["exp", "ln", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh"]}
FUNCTIONS |= {r"\arctan": "atan", r"\lg": "log"}
OF_SEVERAL = {r"\min": "min", r"\max": "max", r"\gcd": "gcd"}
_BRACKETS = {"(": ")", "[": "]", r"\{": r"\}"}
_FENCES = {
    "|": ("|", "abs"),
    r"\lvert": (r"\rvert", "abs"),
    r"\lfloor": (r"\rfloor", "floor"),
    r"\lceil": (r"\rceil", "ceil"),
    "⌊": ("⌋", "floor"),
    "⌈": ("⌉", "ceil"),
}
_LANDAU = {"O": "O", "O_cal": "O", "o": "o", "Omega": "Omega", "omega": "omega", "Theta": "Theta"}
_SPELLED_OUT = re.compile(
    "|".join([*[g for g in GREEK if len(g) > 2], "eps|exp|ln|log|sqrt|sin|cos|tan|min|max|abs|pi"])
)
SEPARATORS = (",", ";", "\\\\", r"\quad", r"\qquad")
NO_FACTOR = {"", "+", "-", "/", "*", r"\cdot", r"\div", "}", "^", "_", "!", ":", r"\in", r"\mid", r"\over"}
NO_FACTOR |= {
    *RELATIONS,
    *CONGRUENCES,
    *SEPARATORS,
    *_BRACKETS.values(),
    r"\bmod",
    r"\pmod",
    r"\choose",
    r"\and",
    r"\or",
}
NO_FACTOR |= {closing for closing, _ in _FENCES.values()} - {"|"}


class Text(NamedTuple):
    text: str
    level: int = ATOM

    def at(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


@dataclass
class Translation:
    clauses: list[str] = field(default_factory=list)  # all of them hold
    names: dict[str, None] = field(default_factory=dict)  # the variables, in order
    integers: set[str] = field(default_factory=set)  # those that the formula can only mean as integers
    numbers: set[str] = field(default_factory=set)  # those that are seen to be no functions
    applied: dict[str, Token] = field(default_factory=dict)  # those that a bracket follows: factors, or functions
    doubts: list[Problem] = field(default_factory=list)
    has_bare_log: bool = False
    has_landau: bool = False


class TermReader:
    def __init__(self, tokens: list[Token], start: Token) -> None:
        self.stream, self.start, self.found = Stream(tokens), start, Translation()
        self._depth, self._in_bars = 0, False
        self._indices: list[str] = []

    @property
    def here(self) -> Token:
        return self.stream.first() if self.stream else self.start

    def doubt(self, token: Token, usual: str, other: str) -> None:
        self.found.doubts.append(Problem(token.place, f"This has two readings: {usual} or {other}."))

    def expect(self, *texts: str) -> str:
        if self.stream.peek() not in texts:
            found = f"not {self.stream.peek()}" if self.stream else "but the formula ends"
            raise self.here.error(f"Expected {' or '.join(texts)}, {found}.")
        return self.stream.next().text

    def _inner(self, read: Callable[[], T], in_bars: bool = False) -> T:
        if self._depth >= MAX_DEPTH:
            raise self.here.error(f"The formula is nested more than {MAX_DEPTH} deep, which is the limit.")
        before, self._in_bars, self._depth = self._in_bars, in_bars, self._depth + 1
        value = read()
        self._in_bars, self._depth = before, self._depth - 1
        return value

    def _sum(self) -> Text:
        is_negative = self.stream.peek() == "-"
        self.stream.take("+", "-")
        term = self._product()
        term = Text("-" + term.at(PRODUCT), SUM) if is_negative else term
        while self.stream.peek() in ("+", "-"):
            term = Text(f"{term.text} {self.stream.next().text} {self._product().at(PRODUCT)}", SUM)
        return term

    def _starts_factor(self) -> bool:
        return self.stream.peek() not in NO_FACTOR and not (self._in_bars and self.stream.peek() == "|")

    def _product(self) -> Text:
        stream, bars = self.stream, self.stream.peek() == "|"
        term, last = self._factor(), ""
        while True:
            token = self.here
            if stream.take("/", r"\div"):
                below = self._factor()
                if self._starts_factor():
                    self.doubt(token, f"(…/{below.at(POWER)})*…", f"…/({below.at(POWER)}*…)")
                term = Text(f"{term.at(PRODUCT)}/{below.at(POWER)}", PRODUCT)
            elif stream.take(r"\bmod"):
                term = Text(f"mod({term.text}, {self._factor().text})")
                if stream.peek() in ("+", "-", "/", r"\cdot") or self._starts_factor():
                    self.doubt(token, "the modulus is one factor", "it takes in what follows")
            elif stream.take(r"\cdot", "*") or self._starts_factor():
                if token.text == "|" and bars and not last.startswith("abs("):
                    self.doubt(token, "|a|*b*|c|", "|a*|b|*c|")
                bars |= token.text == "|"
                last = self._factor().at(POWER)
                if token.text == r"\frac" and term.text.isdigit() and re.fullmatch(r"\(\d+/\d+\)", last):
                    self.doubt(token, f"{term.text}*{last}", f"{term.text} + {last}")
                if token.text.isdigit() and term.text[-1].isdigit():
                    self.doubt(token, f"{term.text}*{last}", "one numeral, which needs braces around it")
                if token.text not in (r"\cdot", "*") and last.startswith("factorial(") and term.text.isdigit():
                    self.doubt(token, f"{term.text}*(…!)", f"({term.text}…)!")
                term = Text(f"{term.at(PRODUCT)}*{last}", PRODUCT)
            else:
                return term

    def _factor(self) -> Text:
        first = self.here
        if self.stream.take("-"):
            return Text("-" + self._inner(self._factor, self._in_bars).at(POWER), SUM)
        term = self._inner(self._primary, self._in_bars)
        if first.text == "{" and (term.level == SUM or (term.level < ATOM and self.stream.peek() in ("^", "!"))):
            self.doubt(first, f"({term.text})", "what is printed, which has no brackets")
        if self.stream.take("^"):
            if self.stream.peek(1) == "(" and self.stream.peek(3) == ")" and self.stream.peek(4) == "}":
                self.doubt(self.here, "a power", "an index")
            exponent = self._argument()
            term = Text(f"exp({exponent.text})") if term.text == "e" else _power(term, exponent)
        if self.stream.take("!"):
            self._is_whole(term)
            term = Text(f"factorial({term.text})")
        if self.stream.peek() in ("^", "_", "!"):
            raise unreadable(self.here, f"A {self.stream.peek()} in this place")
        return term

    def _is_whole(self, *terms: Text) -> None:
        for term in terms:
            if not re.search(r"floor|ceil|/", term.text):
                self.found.integers.update(set(re.findall(r"[\w']+", term.text)) & self.found.names.keys())

    def _argument(self) -> Text:
        """As TeX takes it: a group, or one token."""
        if self.stream.peek() in ("{", r"\frac", r"\sqrt", *ACCENTS):
            return self._inner(self._primary)
        if not self.stream:
            raise self.start.error("The formula ends too soon.")
        outer, self.stream = self.stream, Stream([self.stream.next()])
        term, self.stream = self._inner(self._primary), outer
        return term

    def _primary(self) -> Text:
        stream = self.stream
        if not stream:
            raise self.start.error("The formula ends too soon.")
        token = stream.next()
        text = token.text
        if text in "0123456789" or (text == "." and stream.peek().isdigit()):
            return self._numeral(token)
        if text == "{":
            return self._group()
        if text in _BRACKETS:
            term = self._inner(self._sum)
            if stream.peek() == ",":
                raise unreadable(token, "A tuple, a set or a function of several arguments")
            self.expect(_BRACKETS[text])
            return term
        if text in _FENCES:
            term = self._inner(self._sum, in_bars=text == "|")
            self.expect(_FENCES[text][0])
            return Text(f"{_FENCES[text][1]}({term.text})")
        if text == r"\frac":
            top, bottom = self._argument(), self._argument()
            if re.match(r"d\b", top.text) and bottom.text.startswith("d*"):
                self.doubt(token, "a quotient with a variable d", "a derivative")
            return _quotient(top, bottom)
        if text == r"\binom":
            return self._binomial(self._argument(), self._argument())
        if text == r"\sqrt":
            degree = self._primary() if stream.peek() == "[" else None
            term = self._argument()
            if degree and not re.fullmatch(r"[0-9]*[02468]", degree.text) and not term.text.isdigit():
                self.doubt(token, "a root of non-negative numbers only", "of all; write a power")
            return _power(term, _quotient(Text("1"), degree)) if degree else Text(f"sqrt({term.text})")
        if text in FUNCTIONS:
            return self._function(token)
        if text in OF_SEVERAL:
            return self._function_of_several(token)
        if text in (r"\sum", r"\prod"):
            return self._big_operator(token)
        return self._symbol(token)

    def _numeral(self, first: Token) -> Text:
        stream, digits = self.stream, first.text
        while stream.peek().isascii():
            is_thousands = all(stream.peek(k).isdigit() for k in range(3)) and not stream.peek(3).isdigit()
            is_digit = stream.peek().isdigit() and (is_thousands or not stream.first().spaced)
            if not (is_digit or (stream.peek() == "." and "." not in digits and stream.peek(1).isdigit())):
                break
            digits += stream.next().text
        if (stream.peek(), stream.peek(1)) == ("{", ",") or (
            stream.peek(),
            stream.peek(1),
            stream.peek(2),
        ) == _THOUSANDS:
            raise first.error("A comma in a number has two readings. Write 1000 or 1.5.")
        if stream.peek() == "e" and (stream.peek(1).isdigit() or (stream.peek(1) == "-" and stream.peek(2).isdigit())):
            self.doubt(first, f"{digits}*e", rf"{digits}\cdot10^{{…}}")
        return Text(digits)

    def _group(self) -> Text:
        term = self._inner(self._sum)
        if self.stream.take(r"\over"):
            term = _quotient(term, self._inner(self._sum))
        elif self.stream.take(r"\choose"):
            term = self._binomial(term, self._inner(self._sum))
        self.expect("}")
        return term

    def _binomial(self, top: Text, bottom: Text) -> Text:
        self._is_whole(top, bottom)
        return Text(f"binomial({top.text}, {bottom.text})")

    def _scripts(self, lower: Callable[[], T], upper: Callable[[], Text]) -> tuple[T | None, Text | None]:
        above = upper() if self.stream.take("^") else None
        below = lower() if self.stream.take("_") else None
        return below, upper() if above is None and self.stream.take("^") else above

    def _function(self, token: Token) -> Text:
        stream, name = self.stream, FUNCTIONS[token.text]
        base, power = self._scripts(self._argument, self._argument)
        if (base and name != "log") or (power and power.text.startswith("-")):
            raise unreadable(token, f"{token.text} with this script")
        if stream.peek() in _BRACKETS:
            inside = self._primary()
            if stream.peek() in ("^", "!"):
                self.doubt(
                    token, f"({name}({inside.text})){stream.peek()}…", f"{name}(({inside.text}){stream.peek()}…)"
                )
        else:
            is_braced, inside = stream.peek() == "{", self._factor()
            while self._starts_factor() and stream.peek() not in (*FUNCTIONS, *OF_SEVERAL, *_BRACKETS, r"\sum"):
                if not inside.text.isdigit() or is_braced or self.here.spaced:
                    self.doubt(token, f"{name}({inside.text}*…)", f"{name}({inside.text})*…")
                inside = Text(f"{inside.at(PRODUCT)}*{self._factor().at(POWER)}", PRODUCT)
            if stream.peek() in ("/", *_BRACKETS) and not is_braced:
                sign = "/" if stream.peek() == "/" else "*"
                self.doubt(token, f"{name}({inside.text}){sign}…", f"{name}({inside.text}{sign}…)")
        self.found.has_bare_log |= name == "log" and base is None
        if base and base.text in ("2", "10"):
            name, base = name + base.text, None
        term = Text(f"{name}({inside.text}{f', {base.text}' if base else ''})")
        return _power(term, power) if power else term

    def _function_of_several(self, token: Token) -> Text:
        if self.stream.peek() not in _BRACKETS:
            raise unreadable(token, f"{token.text} over a set")
        closing, terms = _BRACKETS[self.stream.next().text], list[Text]()
        while not terms or self.stream.take(","):
            terms.append(self._inner(self._sum))
        self.expect(closing)
        if token.text == r"\gcd":
            self._is_whole(*terms)
        return Text(f"{OF_SEVERAL[token.text]}({', '.join(term.text for term in terms)})")

    def _big_operator(self, token: Token) -> Text:
        stream = self.stream

        def start() -> tuple[str, Text]:
            if (stream.peek(), stream.peek(2)) != ("{", "=") or not is_letter(stream.peek(1)):
                raise unreadable(token, f"{token.text} without both ends")
            _, index, _ = stream.next(), stream.next(), stream.next()
            return LETTERS.get(index.text, index.text), self._group()

        def end() -> Text:
            is_endless = stream.peek(stream.peek() == "{") == r"\infty"
            return Text("inf") if is_endless and stream.argument() else self._argument()

        below, last = self._scripts(start, end)
        if below is None or last is None:
            raise unreadable(token, f"{token.text} without both ends")
        index, first = below
        self._is_whole(first, last)
        self._indices.append(index)
        body = self._product()
        self._indices.pop()
        if token.text == r"\prod" and re.search(r"/[^()]*$", body.text):
            self.doubt(token, "each factor is divided", "the product is")
        return Text(f"{token.text[1:]}({index} = {first.text}..{last.text}, {body.text})")

    def _symbol(self, token: Token) -> Text:
        stream = self.stream
        name = self._stem(token)
        marks, primes = take_marks(stream)
        if stream.take("_"):
            script = stream.argument()
            if (word := subscript(script)) is None or {LETTERS.get(t.text, t.text) for t in script} & {*self._indices}:
                raise unreadable(token, f"The entry {name}_{{{written(script)}}} of an undeclared sequence")
            name += "_" + word
        more_marks, more_primes = take_marks(stream)
        name += marks + more_marks + primes + more_primes
        if name[:2] in ("O_", "o_") and name != "O_cal" and stream.peek() == "(":
            self.doubt(token, f"{name[0]}(…), depending on its subscript", f"a function {name}")
            name = name[0]
        if name in _LANDAU and stream.peek() == "(" and name not in self.found.numbers:
            self.found.has_landau = True
            return Text(f"{_LANDAU[name]}({self._primary().text})")
        if name not in ("e", "pi", *self._indices):
            self.found.names[name] = None
            if stream.peek() in ("(", "["):
                self.found.applied.setdefault(name, token)
            else:
                self.found.numbers.add(name)
        elif name == "pi" and stream.peek() == "(":
            self.doubt(token, "pi*(…)", "a function named pi")
        return Text(name)

    def _stem(self, token: Token) -> str:
        stream, text = self.stream, token.text
        if text in ACCENTS:
            inside = stream.argument()
            if len(inside) == 1 and is_letter(inside[0].text):
                return f"{LETTERS.get(inside[0].text, inside[0].text)}_{ACCENTS[text]}"
        elif text in WORDS:
            word = stream.name()
            if word.isalnum() and word[0].isalpha() and (text != r"\operatorname") and word != "d":
                if not text.startswith(r"\math") and word != "e":
                    self.doubt(token, f"a variable named {word}", "a word; conditions are given apart")
                return word
            raise unreadable(token, f"{text}{{{word}}}")
        elif is_letter(text):
            run = text
            while len(run) < 6 and stream.peek(len(run) - 1).isalpha():
                run += stream.peek(len(run) - 1)
            if spelled := _SPELLED_OUT.match(run):
                self.doubt(token, "*".join(spelled[0]), "\\" + spelled[0])
            return LETTERS.get(text, text)
        elif re.fullmatch(r"\\[A-Z][a-z]+", text) and stream.peek() in NO_FACTOR and text not in _NO_SYMBOLS:
            self.doubt(token, f"{text} is a variable", "a macro that is not defined here")
            return text[1:]
        raise unreadable(token)


_THOUSANDS = (",", "0", "0")
_NO_SYMBOLS = (r"\Pr", r"\Re", r"\Im", r"\Vert", r"\Rightarrow", r"\Leftarrow", r"\Leftrightarrow", r"\Longrightarrow")


def _power(base: Text, exponent: Text) -> Text:
    return Text(f"{base.at(ATOM)}^{exponent.at(ATOM)}", POWER)


def _quotient(top: Text, bottom: Text) -> Text:
    return Text(f"{top.at(PRODUCT)}/{bottom.at(POWER)}", PRODUCT)
