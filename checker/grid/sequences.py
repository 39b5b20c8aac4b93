"""Sequences of known length become one variable for each entry, so that their hypotheses are solved as any other."""

from __future__ import annotations

from contextlib import suppress
from functools import cache

from gmpy2 import mpq

from checker.grid.numbers import Point
from checker.kernel.evaluate import Undecided, Undefined, enclose
from checker.kernel.interval import Interval
from checker.kernel.statement import Statement
from checker.kernel.terms import ONE, ZERO, Term, apply, instance, num, ordered, substitute, subterms, variable

DISTINCT_ENTRIES = 12  # a longer sequence has a few free entries, and repeats the last
LONGEST = 2000
MOST_UNROLLED = 5000


def _entries(statement: Statement) -> list[Term]:
    return [term for term in subterms(statement.conclusion, *statement.hypotheses) if term.op == "at"]


def size_variables(statement: Statement) -> list[Term]:
    """The variables on which the range of some sequence depends."""
    found = frozenset[Term]().union(*[end.free for term in _entries(statement) for end in term.args[2:]])
    return ordered(found.intersection(statement.variables))


def layout(statement: Statement, sequences: list[Term], sizes: Point, constant: bool = False) -> Point:
    """For each sequence, a list of new variables. Raises `Undecided` if one would be too long."""
    shape = {}
    for sequence in sequences:
        ranges = [term.args[2:] for term in _entries(statement) if term.args[0] is sequence]
        spans = [_indices(substitute(first, sizes), substitute(last, sizes)) for first, last in ranges]
        length = max(map(len, spans), default=0)
        distinct = 1 if constant else length if length <= DISTINCT_ENTRIES else 3
        names = [f"{sequence.value}[{min(k, distinct - 1):02}]" for k in range(length)]
        shape[sequence] = Term("list", tuple([variable(name, sequence.op[:-2]) for name in names]))
    return shape


def _whole(term: Term) -> mpq:
    value = enclose(term, {}, 64)
    if isinstance(value, Interval):
        raise Undecided("an index is not known")
    return value


def _indices(first: Term, last: Term) -> range:
    start, stop = _whole(apply("ceil", first)), _whole(apply("floor", last)) + 1
    if stop - start > LONGEST:
        raise Undecided("a range is too long")
    return range(int(start), int(stop))


def unrolled(formula: Term, shape: Point) -> Term:
    """The formula at one shape, with its sums, products and `all` written out as far as that stays small."""
    room = MOST_UNROLLED

    @cache
    def visit(term: Term) -> Term:
        nonlocal room
        if not term.free or not term.args or term.op == "list":
            return term
        with suppress(Undecided, Undefined):
            if term.op in ("sum", "prod", "all") and len(span := _indices(*term.args[1:3])) <= room:
                room -= len(span)
                parts = [visit(instance(term, num(k))) for k in span]
                if term.op == "all":
                    return Term("and", tuple(dict.fromkeys(parts)))
                op, empty = ("add", ZERO) if term.op == "sum" else ("mul", ONE)
                return Term(op, tuple(parts)) if len(parts) > 1 else parts[0] if parts else empty
            if term.op == "at" and term.args[0].op == "list":
                index, span = _whole(term.args[1]), _indices(*term.args[2:])
                if index.denominator == 1 and int(index) in span:
                    return term.args[0].args[int(index) - span.start]
        return Term(term.op, tuple([visit(arg) for arg in term.args]))

    return visit(substitute(formula, shape))
