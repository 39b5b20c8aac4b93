"""Terms and formulas: one immutable, shared tree type. Equal trees are the same object, so `is` compares them.

| op                                   | args                         | value    |
| ------------------------------------ | ---------------------------- | -------- |
| num                                  |                              | rational |
| real, int                            |                              | name     |
| pi                                   |                              |          |
| add, mul                             | any number                   |          |
| neg, div, pow, and `FUNCTIONS`       | operands; `log` is (x, base) |          |
| if                                   | formula, then, else          |          |
| real[], int[] (a sequence variable)  |                              | name     |
| at (an entry; defined in the range)  | sequence, index, first, last |          |
| sum, prod                            | k, first, last, body         |          |
| series (the sum from `first` on)     | k, first, body               |          |
| deviation                            | k, first, last, m, t, body   |          |
| `RELATIONS`                          | left, right                  |          |
| and, or, not                         | formulas                     |          |
| whole                                | term                         |          |
| converges                            | series                       |          |
| all                                  | k, first, last, formula      |          |
| onward (`all` from `first` on)       | k, first, formula            |          |
| exists                               | x, formula                   |          |
| list, lambda (values of a sequence)  | entries from `first`; k, body|          |

A binder's variable is its first argument and is bound in its last argument alone. A range holds the integers between
its ends, which need not be whole. `deviation` is the probability that the mean of m independent uniform draws of the
body differs from the mean over the range by more than t.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NoReturn, TypeAlias
from weakref import ref
from zlib import crc32

from gmpy2 import mpq, mpz

UNARY = frozenset(
    {"exp", "ln", "sqrt", "abs", "floor", "ceil", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "factorial"}
)
BINARY = frozenset({"log", "binomial", "mod", "gcd"})
FUNCTIONS = UNARY | BINARY | {"min", "max"}
SEQUENCES = frozenset({"real[]", "int[]"})
VARIABLES = SEQUENCES | {"real", "int"}
BINDERS = frozenset({"sum", "prod", "series", "deviation", "all", "onward", "exists", "lambda"})
OPPOSITE = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}
RELATIONS = frozenset(OPPOSITE)
FORMULAS = RELATIONS | {"and", "or", "not", "whole", "converges", "all", "onward", "exists"}

Operand: TypeAlias = "Term | int | mpq"


class _Entry(ref["Term"]):
    """Of the table of all terms. A `WeakValueDictionary` would put Python calls into every lookup."""

    __slots__ = ("place",)
    place: tuple[Any, ...]


_shared: dict[tuple[Any, ...], _Entry] = {}
_CLOSED: frozenset[Term] = frozenset()


def forget(entry: _Entry, table: dict[tuple[Any, ...], _Entry] = _shared) -> None:
    if table.get(entry.place) is entry:
        del table[entry.place]


class Term:
    """Operators build terms without simplifying: `x + 1`, `x <= y`. `==` is identity; `equal` builds an equation."""

    __slots__ = ("__weakref__", "args", "free", "key", "op", "value")
    op: str
    args: tuple[Term, ...]
    value: Any
    free: frozenset[Term]  # iterate over it through `ordered`, or the order differs from run to run
    key: int  # a hash of the structure that is the same in every process

    def __new__(cls, op: str, args: tuple[Term, ...] = (), value: Any = None) -> Term:
        entry = _shared.get(place := (op, args, value))
        if entry is not None and (term := entry()) is not None:
            return term
        term = object.__new__(cls)
        term.op, term.args, term.value = place
        keys = [crc32(op.encode()), crc32(value.encode()) if isinstance(value, str) else 2 * (value or 0)]
        free = _CLOSED
        for arg in args:
            keys.append(arg.key)
            if not arg.free <= free:
                free = free | arg.free if free else arg.free
        if op in BINDERS:
            free = (args[-1].free - args[0].free).union(*[arg.free for arg in args[1:-1]])
        term.key, term.free = hash(tuple(keys)), frozenset([term]) if op in VARIABLES else free
        entry = _Entry(term, forget)
        entry.place, _shared[place] = place, entry
        return term

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.value)

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(map(repr, self.args))})" if self.value is None else str(self.value)

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value: evaluate it, or compare it with `is`")

    def __add__(self, other: Operand) -> Term:
        return apply("add", self, other)

    def __radd__(self, other: Operand) -> Term:
        return apply("add", other, self)

    def __sub__(self, other: Operand) -> Term:
        return apply("add", self, apply("neg", other))

    def __rsub__(self, other: Operand) -> Term:
        return apply("add", other, -self)

    def __mul__(self, other: Operand) -> Term:
        return apply("mul", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return apply("mul", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return apply("div", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return apply("div", other, self)

    def __pow__(self, other: Operand) -> Term:
        return apply("pow", self, other)

    def __neg__(self) -> Term:
        return apply("neg", self)

    def __lt__(self, other: Operand) -> Term:
        return apply("<", self, other)

    def __le__(self, other: Operand) -> Term:
        return apply("<=", self, other)

    def __gt__(self, other: Operand) -> Term:
        return apply(">", self, other)

    def __ge__(self, other: Operand) -> Term:
        return apply(">=", self, other)


def num(value: int | mpq) -> Term:
    if not isinstance(value, (int, mpq, mpz)):
        raise TypeError(f"{value!r} is not an exact number")
    return Term("num", (), mpq(value))


_numeral = lru_cache(maxsize=256, typed=True)(num)  # it takes long to hash a rational


def apply(op: str, *args: Operand) -> Term:
    return Term(op, tuple([arg if isinstance(arg, Term) else _numeral(arg) for arg in args]))


def variable(name: str, sort: str = "real") -> Term:
    return Term(sort, (), name)


def equal(left: Operand, right: Operand) -> Term:
    return apply("=", left, right)


def all_of(*formulas: Term) -> Term:
    parts = [part for formula in formulas for part in (formula.args if formula.op == "and" else [formula])]
    return parts[0] if len(parts) == 1 else Term("and", tuple(parts))


def any_of(*formulas: Term) -> Term:
    parts = [part for formula in formulas for part in (formula.args if formula.op == "or" else [formula])]
    return parts[0] if len(parts) == 1 else Term("or", tuple(parts))


def negation(formula: Term) -> Term:
    if formula.op in RELATIONS:
        return Term(OPPOSITE[formula.op], formula.args)
    if formula.op in ("and", "or"):
        return (any_of if formula.op == "and" else all_of)(*map(negation, formula.args))
    return formula.args[0] if formula.op == "not" else apply("not", formula)


ZERO, ONE, PI = num(0), num(1), Term("pi")
E = apply("exp", 1)
TRUE, FALSE = all_of(), any_of()


def ordered(variables: Iterable[Term]) -> list[Term]:
    return sorted(variables, key=lambda term: (term.value, term.op))


def fresh(name: str, sort: str, taken: Iterable[Term]) -> Term:
    """A variable whose name is none of the taken ones."""
    names = {term.value for term in taken}
    while name in names:
        name += "'"
    return variable(name, sort)


def subterms(*roots: Term) -> Iterator[Term]:
    """Each distinct subterm once, children before parents. Bodies of binders are included."""
    seen: set[Term] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        term, visited = stack.pop()
        if visited:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            stack.extend((arg, False) for arg in reversed(term.args))


def substitute(term: Term, mapping: Mapping[Term, Term]) -> Term:
    """Replace subterms, all at once and without capture. A sequence may be replaced by a `lambda`."""
    done = dict(mapping)
    marks = _CLOSED.union(*[old.free for old in mapping]) if all(old.free for old in mapping) else None

    def visit(node: Term) -> Term:
        if node not in done:
            untouched = not node.args or (marks is not None and marks.isdisjoint(node.free))
            done[node] = node if untouched else rebuild(node)
        return done[node]

    def rebuild(node: Term) -> Term:
        if node.op in BINDERS:
            index, *outer, body = node.args
            inner = {old: new for old, new in mapping.items() if index not in old.free and old.free <= body.free}
            incoming = frozenset[Term]().union(*[new.free for new in inner.values()])
            renamed = fresh(index.value, index.op, incoming | body.free) if index in incoming else index
            return Term(node.op, (renamed, *map(visit, outer), substitute(body, {**inner, index: renamed})))
        if node.op == "converges":  # it speaks of the series' terms: another series of equal value is no substitute
            return Term(node.op, (rebuild(node.args[0]),))
        args = tuple([visit(arg) for arg in node.args])
        if node.op == "at" and args[0].op == "lambda":
            return instance(args[0], args[1])
        return Term(node.op, args)

    return visit(term)


@lru_cache(maxsize=1 << 12)
def instance(binder: Term, value: Term) -> Term:
    """The body of a binder at one value of its variable."""
    return substitute(binder.args[-1], {binder.args[0]: value})
