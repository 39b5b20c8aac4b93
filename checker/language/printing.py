"""Terms as text in the claim language. `latex` changes the notation and keeps the layout."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import gmpy2
from gmpy2 import mpq, mpz

from checker.kernel.terms import BINDERS, ONE, RELATIONS, VARIABLES, E, Term, apply, fresh, instance, num, subterms

# How tightly a printed term holds together.
OR, AND, NOT, RELATION, SUM, PRODUCT, SIGNED, POWER, ATOM = range(9)
Printed = tuple[str, int]

_LONGEST = 1_000_000  # shared subterms can make the full text exponentially long
_PLAIN_BELOW = mpz(10) ** 15


def text(term: Term, lets: Iterable[tuple[str, Term]] = ()) -> str:
    """The term as the reader would take it, with the names of `lets` for their terms."""
    return Printer(lets).whole(term)


class Printer:
    conjunction, disjunction, denial, ellipsis = " and ", " or ", "not ", "..."

    def __init__(self, lets: Iterable[tuple[str, Term]] = ()) -> None:
        # A name for a lone number or variable would replace every other use of it too.
        self._names = {term: name for name, term in reversed(list(lets)) if not _is_trivial(term)}
        self._done: dict[Term, Printed] = {}

    def whole(self, term: Term) -> str:
        """Prints from the leaves up, so that depth costs no recursion."""
        stack = [(term, False)]
        while stack:
            node, is_ready = stack.pop()
            if is_ready or node in self._names:
                self.printed(node)
            elif node not in self._done:
                stack += [(node, True), *[(arg, False) for arg in node.args]]
        return self.show(term)

    def show(self, term: Term, level: int = OR) -> str:
        """In brackets, unless it holds together at least as tightly as `level`."""
        printed = self.printed(term)
        return printed[0] if printed[1] >= level else self.bracket(printed[0])

    def printed(self, term: Term) -> Printed:
        if term not in self._done:
            shown, level = (self.name(self._names[term]), ATOM) if term in self._names else self._layout(term)
            self._done[term] = (shown, level) if len(shown) <= _LONGEST or not term.args else (self.ellipsis, ATOM)
        return self._done[term]

    def _layout(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "num":
            spelled = _spelled(term.value)
            return (term.value.numerator.digits(), ATOM) if spelled is None else self._layout(spelled)
        if op in VARIABLES:
            return self.name(term.value), ATOM
        if op == "pi" or term is E:
            return self.constant("e" if args else "pi"), ATOM
        if op in ("add", "mul", "and", "or") and len(args) < 2:
            empty = {"add": num(0), "mul": ONE, "and": apply("=", 0, 0), "or": apply("!=", 0, 0)}
            return self.printed(args[0] if args else empty[op])
        if op == "add":
            return self._sum(args)
        if op == "mul":
            return self._product(args)
        if op == "neg":
            return "-" + self.show(args[0], POWER), SIGNED
        if op == "div":
            return self.quotient(*args)
        if op == "pow":
            return self._power(*args)
        if op in RELATIONS:
            return self.show(args[0], SUM) + self._link(term), RELATION
        if op == "and":
            return self._conjunction(args)
        if op == "or":
            return self.disjunction.join([self.show(arg, AND) for arg in args]), OR
        if op == "not":
            return self.denial + self.show(args[0], NOT), NOT
        return self.binder(self._unshadowed(term)) if op in BINDERS else self.function(term)

    def _sum(self, terms: Sequence[Term]) -> Printed:
        parts = [self.show(terms[0], SUM)]
        for term in terms[1:]:
            size = self._without_sign(term)
            parts.append(" + " + self.summand(term) if size is None else " - " + self.summand(size))
        return "".join(parts), SUM

    def summand(self, term: Term) -> str:
        shown = self.show(term, PRODUCT)
        return self.bracket(shown) if shown.startswith("-") else shown

    def _without_sign(self, term: Term) -> Term | None:
        """t, if the term is -t."""
        if term in self._names:
            return None
        if term.op == "neg":
            return term.args[0]
        if term.op == "num" and term.value < 0:
            return num(-term.value)
        if term.op in ("mul", "div") and term.args and term.args[0].op == "num" and term.args[0].value < 0:
            size, rest = num(-term.args[0].value), term.args[1:]
            return Term(term.op, rest if size is ONE and term.op == "mul" else (size, *rest))
        return None

    def _product(self, factors: Sequence[Term]) -> Printed:
        """The fractional coefficients and negative powers of normal forms become quotients."""
        first = factors[0]
        coefficient = first.value if first.op == "num" and first not in self._names else None
        above = [factor for factor in factors if not self._is_reciprocal(factor)]
        below = [_inverted(factor) for factor in factors if self._is_reciprocal(factor)]
        if coefficient is not None and coefficient.denominator != 1:
            above[0], below = num(coefficient.numerator), [num(coefficient.denominator), *below]
        if below:
            return self.quotient(
                Term("mul", tuple(above[1:] if above and above[0] is ONE else above)), Term("mul", tuple(below))
            )
        if coefficient == -1:
            rest = Term("mul", tuple(factors[1:]))
            return "-" + self.summand(rest), PRODUCT
        return self.product([self.show(first, PRODUCT), *[self.show(factor, POWER) for factor in factors[1:]]]), PRODUCT

    def _is_reciprocal(self, term: Term) -> bool:
        return term.op == "pow" and term.args[1].op == "num" and term.args[1].value < 0 and term not in self._names

    def _power(self, base: Term, exponent: Term) -> Printed:
        if exponent.op == "num" and exponent.value < 0:
            return self.quotient(ONE, _inverted(base**exponent))
        if exponent.op == "num" and exponent.value == mpq(1, 2):
            return self.function(apply("sqrt", base))
        return self.power(base, exponent), POWER

    def _link(self, relation: Term) -> str:
        return f" {self.relation(relation.op)} {self.show(relation.args[1], SUM)}"

    def _conjunction(self, parts: Sequence[Term]) -> Printed:
        pieces, level = [self.show(parts[0], NOT)], RELATION
        for before, part in zip(parts, parts[1:], strict=False):
            if before.op in RELATIONS and part.op in RELATIONS and before.args[1] is part.args[0]:
                pieces.append(self._link(part))
            else:
                pieces.append(self.conjunction + self.show(part, NOT))
                level = AND
        return "".join(pieces), level

    def _unshadowed(self, binder: Term) -> Term:
        """The binder with an index whose name means nothing else in it, since the reader refuses shadowing."""
        index, *outer, body = binder.args
        inside = [term.args[0] for term in subterms(body) if term.op in BINDERS]
        taken = [*binder.free, *inside, *[Term("real", (), name) for name in self._names.values()]]
        taken += [free for named in self._names for free in named.free]
        renamed = fresh(index.value, index.op, taken)
        if renamed is index or binder.op == "exists":
            return binder
        return Term(binder.op, (renamed, *outer, instance(binder, renamed)))

    # Notation

    def bracket(self, inside: str) -> str:
        return f"({inside})"

    def name(self, name: str) -> str:
        return name

    def constant(self, name: str) -> str:
        return name

    def relation(self, op: str) -> str:
        return op

    def product(self, factors: list[str]) -> str:
        return "*".join(factors)

    def quotient(self, top: Term, bottom: Term) -> Printed:
        return f"{self.show(top, PRODUCT)}/{self.show(bottom, POWER)}", PRODUCT

    def power(self, base: Term, exponent: Term) -> str:
        return f"{self.show(base, ATOM)}^{self.show(exponent, POWER)}"

    def function(self, term: Term) -> Printed:
        op, args = term.op, list(term.args)
        if op == "at":
            return f"{self.show(args[0], ATOM)}[{self.show(args[1])}]", ATOM
        if op == "log" and args[1] in (num(2), num(10)):
            op = f"log{args.pop().value}"
        while op == "if" and args[-1].op == "if" and args[-1] not in self._names:
            args[-1:] = args[-1].args
        inside = ", ".join([self.show(arg) for arg in args])
        return f"[{inside}]" if op == "list" else f"{'integer' if op == 'whole' else op}({inside})", ATOM

    def binder(self, term: Term) -> Printed:
        index, *outer, body = [self.show(arg) for arg in term.args]
        if term.op == "exists":
            return f"there is {index} with {body}", OR
        if term.op == "lambda":
            return f"{index} -> {body}", OR
        op, last = {"series": "sum", "onward": "all"}.get(term.op, term.op), [*outer, "inf"][1]
        return f"{op}({', '.join([f'{index} = {outer[0]}..{last}', body, *outer[2:]])})", ATOM


def _is_trivial(term: Term) -> bool:
    return not term.args or term is E


def _inverted(power: Term) -> Term:
    base, size = power.args[0], -power.args[1].value
    return base if size == 1 else base ** num(size)


def _spelled(value: mpq) -> Term | None:
    """A term that shows the number, unless its digits do."""
    if value < 0:
        top = -num(-value.numerator)
        return top if value.denominator == 1 else top / num(value.denominator)
    if value.denominator != 1:
        return num(value.numerator) / num(value.denominator)
    whole = value.numerator
    if whole < _PLAIN_BELOW:
        return None
    for offset in (0, 1, -1):
        for base in (10, 2, 3, 5, 7):
            rest, count = gmpy2.remove(whole - offset, base)
            if count > 1 and (rest == 1 or (rest < 10**6 and count >= 15 and (base == 10 or whole > 10**40))):
                power = num(base) ** count
                multiple: Term = power if rest == 1 else num(rest) * power
                return multiple if offset == 0 else multiple + 1 if offset > 0 else multiple - 1
    return None
