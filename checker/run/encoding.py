"""Certificates as JSON data and back: the format of docs/stored-proofs.md.

Terms and steps are rows of two tables, and a row points only to rows above it. So what is shared is written once,
and reading needs no recursion and cannot loop.
"""

import hashlib
import json
import re
from typing import Any, TypeVar

from gmpy2 import mpq

from checker.kernel import terms
from checker.kernel.certificate import Certificate, Step
from checker.kernel.sorts import fits
from checker.kernel.statement import Statement
from checker.kernel.terms import Term

T = TypeVar("T")

FORMAT = 1
MAX_DEPTH = 2_000
MAX_STEPS = 5_000_000  # counting a shared step at each use, as the kernel meets it
MAX_DIGITS = 1_000_000

_NUMBER = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


class Damaged(Exception):
    """The data is no certificate."""


def fingerprint(statement: Statement) -> str:
    """A digest of what a statement says. It only tells a stale proof from a current one: nothing trusts it."""
    roots = [*statement.hypotheses, statement.conclusion]
    form: list[Any] = [len(statement.hypotheses)]
    if limit := statement.limit:
        roots += [limit.variable, *limit.parameters, *([] if limit.constant is None else [limit.constant])]
        form += [len(limit.parameters), limit.small]
    index, rows = _term_table(roots)
    return hashlib.sha256(json.dumps([form, [index[root] for root in roots], rows]).encode()).hexdigest()[:16]


def encode(certificate: Certificate) -> dict[str, Any]:
    steps = _steps_in_order([step for step in (certificate.point_proof, certificate.proof) if step is not None])
    roots = [term for pair in certificate.point for term in pair]
    index, term_rows = _term_table(roots + [arg for step in steps for arg in step.args if isinstance(arg, Term)])
    rows: dict[tuple[Any, ...], int] = {}
    row_of: dict[int, int] = {}  # by identity, because hashing a step would walk its whole subtree
    for step in steps:
        row = (step.rule, step.args, tuple([row_of[id(premise)] for premise in step.premises]))
        row_of[id(step)] = rows.setdefault(row, len(rows))

    def argument(arg: Term | str | int) -> Any:
        return {"term": index[arg]} if isinstance(arg, Term) else arg if isinstance(arg, str) else int(arg)

    return {
        "verdict": certificate.verdict,
        "hypotheses": None if certificate.hypotheses is None else list(certificate.hypotheses),
        "point": [[index[name], index[value]] for name, value in certificate.point],
        "point_proof": row_of.get(id(certificate.point_proof)),
        "proof": row_of.get(id(certificate.proof)),
        "terms": term_rows,
        "steps": [[rule, [argument(arg) for arg in args], list(premises)] for rule, args, premises in rows],
    }


def _term_table(roots: list[Term]) -> tuple[dict[Term, int], list[list[Any]]]:
    index = {term: row for row, term in enumerate(terms.subterms(*roots))}
    return index, [
        [term.op, *[index[arg] for arg in term.args]] if term.value is None else [term.op, str(term.value)]
        for term in index
    ]


def _steps_in_order(roots: list[Step]) -> list[Step]:
    """Each step once, premises first."""
    seen: set[int] = set()
    steps, stack = [], [(root, False) for root in reversed(roots)]
    while stack:
        step, visited = stack.pop()
        if visited:
            steps.append(step)
        elif id(step) not in seen:
            seen.add(id(step))
            stack += [(step, True), *[(premise, False) for premise in reversed(step.premises)]]
    return steps


def decode(data: Any) -> Certificate:
    """A well-formed certificate, or `Damaged`. Whether it proves anything is for the kernel to say."""
    match data:
        case {
            "verdict": "proved" | "refuted" | "vacuous" as verdict,
            "hypotheses": None | [*_] as hypotheses,
            "point": [*pairs],
            "point_proof": point_proof,
            "proof": proof,
            "terms": [*term_rows],
            "steps": [*step_rows],
        }:
            table = _decode_terms(term_rows)
            steps = _decode_steps(step_rows, table)
            if not all(type(position) is int and position >= 0 for position in hypotheses or ()):
                raise Damaged("a hypothesis is not given by its position")
            return Certificate(
                verdict,
                tuple([_decode_pair(pair, table) for pair in pairs]),
                None if point_proof is None else _row(steps, point_proof),
                None if proof is None else _row(steps, proof),
                None if hypotheses is None else tuple(hypotheses),
            )
    raise Damaged("a field is missing or has the wrong type")


def _row(table: list[T], index: Any) -> T:
    if type(index) is not int or not 0 <= index < len(table):
        raise Damaged("a reference points to no earlier row")
    return table[index]


def _decode_pair(pair: Any, table: list[Term]) -> tuple[Term, Term]:
    match pair:
        case [name, value] if _row(table, name).op in terms.VARIABLES:
            return table[name], _row(table, value)
    raise Damaged("an entry of the point is not a variable with a value")


def _decode_terms(rows: list[Any]) -> list[Term]:
    table: list[Term] = []
    depths: list[int] = []
    for row in rows:
        depth = 0
        match row:
            case ["num", str(digits)] if len(digits) <= MAX_DIGITS and _NUMBER.fullmatch(digits):
                term = terms.num(mpq(digits))
            case [str(sort), str(name)] if sort in terms.VARIABLES and name and name.isprintable():
                term = terms.variable(name, sort)
            case [str(op), *indices] if op != "num" and op not in terms.VARIABLES:
                args = tuple([_row(table, index) for index in indices])
                if not fits(op, args):
                    raise Damaged(f"term {len(table)} is no operation with its arguments")
                term, depth = Term(op, args), 1 + max([depths[index] for index in indices], default=0)
            case _:
                raise Damaged(f"term {len(table)} is malformed")
        if depth > MAX_DEPTH:
            raise Damaged(f"terms nest more than {MAX_DEPTH} deep")
        table.append(term)
        depths.append(depth)
    return table


def _decode_steps(rows: list[Any], table: list[Term]) -> list[Step]:
    def argument(arg: Any) -> Term | str | int:
        match arg:
            case {"term": index}:
                return _row(table, index)
            case str() | int() if not isinstance(arg, bool):
                return arg
        raise Damaged(f"step {len(steps)} has a malformed argument")

    steps: list[Step] = []
    depths: list[int] = []
    sizes: list[int] = []
    for row in rows:
        match row:
            case [str(rule), [*args], [*premises]]:
                steps.append(Step(rule, tuple(map(argument, args)), tuple([_row(steps, index) for index in premises])))
            case _:
                raise Damaged(f"step {len(steps)} is malformed")
        depths.append(1 + max([depths[index] for index in premises], default=0))
        sizes.append(1 + sum([sizes[index] for index in premises]))
        if depths[-1] > MAX_DEPTH or sizes[-1] > MAX_STEPS:
            raise Damaged(f"the proof has more than {MAX_STEPS} steps, or nests more than {MAX_DEPTH} deep")
    return steps
