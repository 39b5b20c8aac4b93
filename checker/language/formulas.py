"""Turns parse trees into terms, exactly as written."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise

from gmpy2 import mpq, mpz

from checker.kernel.terms import FORMULAS, ONE, ZERO, Term, all_of, any_of, apply, equal, num, substitute, variable
from checker.language import functions, limits
from checker.language.errors import InputError, Problem, shortened, suggestion
from checker.language.grammar import SUPERSCRIPTS, Node, items, kind, name_of, parse, span
from checker.language.passages import Passage
from checker.language.scope import CONNECTIVES, CONSTANTS, CORE_FUNCTIONS, Function, Scope, Sequence

_RELATIONS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "="}
_CONGRUENCES = {"≡": "=", "≢": "!="}
_LOWERED = str.maketrans(SUPERSCRIPTS, "0123456789")


def is_formula(term: Term) -> bool:
    return term.op in FORMULAS


class Builder:
    """Reads the items of one passage. The method `_x` builds the node that the grammar calls x."""

    def __init__(self, passage: Passage, scope: Scope, allows_landau: bool = False) -> None:
        self.passage, self.scope, self.allows_landau = passage, scope, allows_landau
        self.items = parse(passage)
        self.needs_integers = False  # inside factorial, binomial, mod or gcd
        self._depth = 0
        self._undeclared: dict[str, Problem] = {}

    def at(self, node: Node) -> Passage:
        return self.passage.part(*span(node))

    def quote(self, node: Node) -> str:
        return shortened(self.at(node).words)

    def error(self, node: Node, message: str) -> InputError:
        return self.at(node).error(message)

    def number(self, node: Node) -> Term:
        return self.build(node, formula=False)

    def formula(self, node: Node) -> Term:
        return self.build(node, formula=True)

    def build(self, node: Node, formula: bool | None = None) -> Term:
        """The node's term, which must be a formula, or a number, if `formula` says so."""
        self._depth += 1
        try:
            if self._depth > limits.WRITTEN_DEPTH:
                raise self.error(node, f"This is nested more than {limits.WRITTEN_DEPTH} deep, which is the limit.")
            term: Term = getattr(self, "_" + kind(node).lower())(node if isinstance(node, str) else node.children)
            if term.args and (excess := self.scope.gauge.excess(term)):
                raise self.error(node, excess)
            if formula is not None and formula != is_formula(term):
                raise self._wrong_sort(node, formula)
        except (InputError, RecursionError) as error:
            if self._depth > 1:
                raise
            found = error if isinstance(error, InputError) else self.error(node, limits.TOO_DEEP)
            raise InputError([*self._undeclared.values(), *found.problems]) from None
        finally:
            self._depth -= 1
        if self._undeclared and not self._depth:
            raise InputError(self._undeclared.values())
        return term

    def _wrong_sort(self, node: Node, formula: bool) -> InputError:
        if not formula:
            return self.error(node, f"`{self.quote(node)}` is a formula, and a number is needed here.")
        advice = "It needs a relation such as <=."
        if self.passage.text[: span(node)[0]].endswith(",") and kind(node) == "NUMBER":
            advice = "A comma separates formulas: write numbers as 1500 or 0.5."
        return self.error(node, f"`{self.quote(node)}` is a number, and a formula is needed here. {advice}")

    @contextmanager
    def binding(self, words: list[Passage], sort: str, role: str) -> Iterator[tuple[Term, ...]]:
        """New names that last for the block."""
        bound: list[Term] = []
        try:
            for word in words:
                name = self.scope.new_name(word, role)
                bound.append(variable(name, sort))
                self.scope.meanings[name] = bound[-1]
                self.scope.indices.add(name)
            yield tuple(bound)
        finally:
            for term in bound:
                del self.scope.meanings[term.value]

    def is_infinity(self, node: Node) -> bool:
        return kind(node) == "INFINITY" or (kind(node) == "NAME" and node == "inf" and node not in self.scope.meanings)

    def integer(self, node: Node, needed: bool = True) -> Term:
        """A number that must be whole, or, as under `floor`, need not be."""
        before, self.needs_integers = self.needs_integers, needed
        try:
            return self.number(node)
        finally:
            self.needs_integers = before

    # Formulas

    def _quantified(self, parts: list[Node]) -> Term:
        if len(parts) == 1:
            return self.formula(parts[0])
        _, _, index, _, first, _, last = parts[1:8]
        ends = self.number(first), self.number(last)
        with self.binding([self.at(index)], "int", "an index") as (bound,):
            return apply("all", bound, *ends, self._quantified([parts[0], *parts[8:]]))

    def _disjunction(self, parts: list[Node]) -> Term:
        return any_of(*[self.build(part, True) for part in parts[::2]])

    def _conjunction(self, parts: list[Node]) -> Term:
        return all_of(*[self.build(part, True) for part in parts[::2]])

    def _denial(self, parts: list[Node]) -> Term:
        return apply("not", self.build(parts[1], True))

    def _chain(self, parts: list[Node]) -> Term:
        links = []
        for sign, sides in zip(parts[1::2], pairwise([self.build(part, False) for part in parts[::2]]), strict=True):
            if sign in _CONGRUENCES:
                raise self.error(sign, f"A congruence needs its modulus: write `a {sign} b (mod m)`.")
            links.append(Term(_RELATIONS.get(sign, str(sign)), sides))
        return all_of(*links)

    def _congruence(self, parts: list[Node]) -> Term:
        signs, modulus = parts[1:-3:2], self.integer(parts[-2])
        sides = [self.integer(part) for part in parts[:-3:2]]
        marked = any(sign in _CONGRUENCES for sign in signs)  # then a plain = beside it is an equation
        links = []
        for sign, pair in zip(signs, pairwise(sides), strict=True):
            op = (_RELATIONS | _CONGRUENCES).get(sign, str(sign))
            if op not in ("=", "!="):
                raise self.error(sign, f"`{sign}` cannot be taken modulo a number. Join the two parts with `and`.")
            exact = marked and sign not in _CONGRUENCES
            links.append(apply(op, *[side if exact else apply("mod", side, modulus) for side in pair]))
        return all_of(*links)

    def _divides(self, parts: list[Node]) -> Term:
        divisor, multiple = self.integer(parts[0]), self.integer(parts[2])
        return equal(apply("mod", multiple, divisor), ZERO)

    # Arithmetic

    def _sum(self, parts: list[Node]) -> Term:
        terms = [self.build(part, False) for part in parts[::2]]
        return apply("add", *[-t if sign == "-" else t for sign, t in zip(["+", *parts[1::2]], terms, strict=True)])

    def _product(self, parts: list[Node]) -> Term:
        factors: list[Term] = []
        for position in range(0, len(parts), 2):
            part = parts[position]
            if position and parts[position - 1] == "/":
                self._refuse_loose_divisor(parts[position - 2], part)
                factors = [_product_of(factors) / self.build(part, False)]
            else:
                factor = self.build(part, False)
                factors += factor.args if kind(part) == "adjacent" else [factor]
        return _product_of(factors)

    def _refuse_loose_divisor(self, dividend: Node, divisor: Node) -> None:
        bare = divisor
        while kind(bare) == "signed":
            bare = bare.children[1]
        if kind(bare) == "adjacent":
            top, sign = self.quote(dividend), "" if bare is divisor else divisor.children[0]
            first, rest = sign + self.quote(bare.children[0]), "*".join(map(self.quote, bare.children[1:]))
            raise self._two_readings(divisor, f"{top}/({first}*{rest})", f"({top}/{first})*{rest}")

    def _two_readings(self, node: Node, one: str, other: str) -> InputError:
        return self.error(node, f"This has two readings. Write `{one}` or `{other}`.")

    def _adjacent(self, parts: list[Node]) -> Term:
        """`2n`, `3(x + 1)`: a product with no sign, where that has one reading."""
        for left, right in pairwise(parts):
            before, after = self.quote(left), self.quote(right)
            if "mod" in (before, after):
                raise self.error(left, "Write `mod(a, m)` for a remainder, or `a = b (mod m)` for a congruence.")
            if kind(left) == "NAME" and left in CORE_FUNCTIONS:
                raise self.error(left, f"{left} needs brackets: write `{left}({after})`.")
            apart = span(left)[1] < span(right)[0]
            is_word = after[0].isalpha() and "(" not in after and after not in CONSTANTS
            # On the command line a stray word would become a factor.
            if after[0] in "0123456789." or (apart and is_word and self.scope.is_open):
                raise self.error(right, f"An operator is missing before `{after}`. For a product, write `*`.")
            if kind(left) == "power":
                base, exponent = self.quote(left.children[0]), self.quote(left.children[2])
                raise self._two_readings(left, f"{base}^({exponent}*{after})", f"{before}*{after}")
            if kind(right) == "factorial" and kind(left) == "NUMBER":
                raise self._two_readings(left, f"({before}*{after[:-1]})!", f"{before}*{after}")
        return apply("mul", *[self.build(part, False) for part in parts])

    def _signed(self, parts: list[Node]) -> Term:
        operand = self.build(parts[1], False)
        return -operand if parts[0] == "-" else operand

    def _power(self, parts: list[Node]) -> Term:
        if kind(parts[2]) == "factorial":
            base, exponent = self.quote(parts[0]), self.quote(parts[2])
            raise self._two_readings(parts[2], f"{base}^({exponent})", f"({base}^{exponent[:-1]})!")
        if kind(parts[0]) == "superscript":
            base, exponent = self.quote(parts[0]), self.quote(parts[2])
            raise self.error(parts[1], f"Two exponents need brackets: write `({base})^{exponent}`.")
        return self.build(parts[0], False) ** self.build(parts[2], False)

    def _superscript(self, parts: list[Node]) -> Term:
        size = num(mpz(parts[1].lstrip("⁻").translate(_LOWERED), 10))
        return self.build(parts[0], False) ** (-size if parts[1].startswith("⁻") else size)

    def _factorial(self, parts: list[Node]) -> Term:
        if kind(parts[0]) == "factorial":
            inner = self.quote(parts[0])
            raise self.error(parts[1], f"This has two readings. Write `({inner})!`, or a double factorial with prod.")
        return apply("factorial", self.integer(parts[0]))

    def _floor(self, parts: list[Node]) -> Term:
        return apply("floor", self.integer(parts[1], needed=False))

    def _ceil(self, parts: list[Node]) -> Term:
        return apply("ceil", self.integer(parts[1], needed=False))

    def _group(self, parts: list[Node]) -> Term:
        return self.build(parts[1])

    def _number(self, token: Node) -> Term:
        if len(token) > limits.DIGITS:
            raise self.error(token, f"A numeral may have {limits.DIGITS:,} digits at most. Write a power: 10^(10^6).")
        return _numeral(token.lower())

    def _range(self, parts: list[Node]) -> Term:
        raise self.error(parts[1], "A range cannot stand here. For bounds on x, write `A <= x <= B`.")

    def _list(self, parts: list[Node]) -> Term:
        raise self.error(parts[0], "Square brackets are for sequences. Group with round brackets.")

    def _infinity(self, token: Node) -> Term:
        raise self.error(token, "Infinity can only end the range of a sum or of a sequence.")

    # Names

    def _name(self, token: Node) -> Term:
        name, scope = name_of(token), self.scope
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name not in scope.meanings:
            if name in CORE_FUNCTIONS:
                raise self.error(token, f"{name} is a function: write `{name}(x)`, and `{name}(x)^2` for its square.")
            if name in CONNECTIVES:
                raise self.error(token, f"Unexpected `{name}`.")
            if name == "inf":
                return self._infinity(token)
            if not scope.is_open:
                return self._not_declared(token, name)
            if name in scope.indices:
                raise self.error(token, f"{name} is also an index. Give one of the two another name.")
            scope.declare(self.at(token), "real")
        meaning = scope.meanings[name]
        if meaning is None:
            raise InputError
        if not isinstance(meaning, Term):
            use = f"{name}(...)" if isinstance(meaning, Function) and not meaning.is_indexed else f"{name}[j]"
            raise self.error(token, f"{name} is not a single number: write `{use}`.")
        if scope.is_open and self.needs_integers and meaning.op == "real":
            raise self.error(token, f"{name} is real, and a whole number is needed here. Add `--int {name}`.")
        return meaning

    def _not_declared(self, token: Node, name: str) -> Term:
        """Reading goes on, to find the formula's other errors."""
        if name not in self._undeclared:
            known = self.scope.meanings
            advice = suggestion(name, [*known, "pi"]) if len(self._undeclared) < 20 else ""
            if 1 < len(name) < 5 and all(letter in known for letter in name):
                advice = f" Did you mean {'*'.join(name)}?"
            advice = advice or f" Declare it with `real {name}` or `int {name}`."
            self._undeclared[name] = self.at(token).problem(f"{name} is not declared.{advice}")
        return ONE

    def _call(self, parts: list[Node]) -> Term:
        name = name_of(parts[0])
        if name in self.scope.meanings or name in CONSTANTS:
            return self._use(parts, is_indexed=False)
        return functions.call(self, parts[0], items(parts[2]))

    def _entry(self, parts: list[Node]) -> Term:
        name = name_of(parts[0])
        if name not in self.scope.meanings:
            advice = suggestion(name, self.scope.meanings) or f" In a file, declare it as `real {name}[1..n]`."
            raise self.error(parts[0], f"{name} is not a declared sequence.{advice}")
        return self._use(parts, is_indexed=True)

    def _use(self, parts: list[Node], is_indexed: bool) -> Term:
        """A name of the author's, with arguments."""
        name, nodes = name_of(parts[0]), items(parts[2])
        meaning = CONSTANTS[name] if name in CONSTANTS else self.scope.meanings[name]
        if meaning is None:
            raise InputError
        if isinstance(meaning, Term):
            what = "a sequence" if is_indexed else "a function"
            raise self.error(parts[0], f"{name} is not {what}. For a product, write `{name}*({self.quote(parts[2])})`.")
        if is_indexed != (isinstance(meaning, Sequence) or meaning.is_indexed):
            raise self.error(parts[1], f"{name} takes {'round' if is_indexed else 'square'} brackets.")
        count = 1 if isinstance(meaning, Sequence) else len(meaning.parameters)
        if len(nodes) != count:
            raise self.error(parts[0], f"{name} takes {functions.arguments(count)}, not {len(nodes)}.")
        allowed, self.allows_landau = self.allows_landau, False  # expansion could copy an O, or drop it
        values = [self.build(node, False) for node in nodes]
        self.allows_landau = allowed
        if isinstance(meaning, Function):
            return substitute(meaning.body, dict(zip(meaning.parameters, values, strict=True)))
        last = values[0] if meaning.last is None else meaning.last
        return apply("at", meaning.variable, values[0], meaning.first, last)


def _product_of(factors: list[Term]) -> Term:
    return factors[0] if len(factors) == 1 else apply("mul", *factors)


@lru_cache(maxsize=256)
def _numeral(text: str) -> Term:
    digits, _, exponent = text.partition("e")
    whole, _, fraction = digits.partition(".")
    mantissa, power = mpq(mpz(whole + fraction, 10), mpz(10) ** len(fraction)), mpz(exponent or "0", 10)
    if abs(power) > limits.EXPANDED_EXPONENT:
        return num(mantissa) * num(10) ** num(power)
    return num(mantissa * mpq(10) ** int(power))
