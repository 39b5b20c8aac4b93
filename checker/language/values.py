"""Values given to variables: the axis of a grid, a point, and the instance of a cited claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from gmpy2 import mpq

from checker.kernel.terms import SEQUENCES, Term, apply, ordered, subterms
from checker.language import limits
from checker.language.claims import Axis, Progression
from checker.language.errors import suggestion
from checker.language.formulas import Builder
from checker.language.grammar import NAME, Node, items, kind, name_of
from checker.language.passages import Passage
from checker.language.scope import Scope

_BITS = 4 * limits.DIGITS


def axis(passage: Passage, scope: Scope) -> Axis:
    word, rest = passage.match(rf"({NAME})\s+in\b(.*)", "X in A, B, C` or `X in A..B by STEP")
    variable = scope.variable(word)
    if variable.op in SEQUENCES:
        raise word.error(f"{variable.value} is a sequence, and a grid is for single numbers.")
    builder = Builder(rest, scope)
    values: list[Term | Progression] = []
    for node in builder.items:
        if kind(node) == "range":
            values.append(_progression(builder, node, variable))
        else:
            values.append(_value(builder, node, variable))
    return Axis(variable, tuple(values))


def point(passage: Passage, scope: Scope) -> dict[Term, Term]:
    builder = Builder(passage, scope)
    values = {}
    for variable, target, node in _assignments(builder, scope.variables, "this claim"):
        if kind(target) != "NAME" or (variable.op in SEQUENCES) != (kind(node) == "list"):
            form = "[1, 2, 3]" if variable.op in SEQUENCES else "1/2"
            raise builder.error(target, f"Write this as `{variable.value} = {form}`.")
        if kind(node) == "list":
            entries = items(node.children[1]) if len(node.children) == 3 else []
            values[variable] = apply("list", *[_value(builder, entry, variable) for entry in entries])
        else:
            values[variable] = _value(builder, node, variable)
    return values


def instance(passage: Passage, scope: Scope, cited: Mapping[str, Term], owner: str) -> tuple[tuple[Term, Term], ...]:
    """`x = EXPR, v[j] = EXPR`: the cited claim's variables on the left, and the citing claim's on the right."""
    builder = Builder(passage, scope)
    pairs = []
    for variable, target, node in _assignments(builder, cited, owner):
        indices = items(target.children[2]) if kind(target) == "entry" else []
        if [kind(index) for index in indices] != (["NAME"] if variable.op in SEQUENCES else []):
            raise builder.error(target, f"Write this as `{variable.value}{'[j]' * (variable.op in SEQUENCES)} = EXPR`.")
        with builder.binding([builder.at(index) for index in indices], "int", "an index") as bound:
            value = builder.number(node)
        pairs.append((variable, apply("lambda", *bound, value) if bound else value))
    return tuple(pairs)


def _assignments(builder: Builder, variables: Mapping[str, Term], owner: str) -> Iterator[tuple[Term, Node, Node]]:
    seen = set()
    for node in builder.items:
        is_equation = kind(node) == "chain" and len(node.children) == 3 and node.children[1] == "="
        if not is_equation or kind(node.children[0]) not in ("NAME", "entry"):
            raise builder.error(node, "Write this as `NAME = VALUE`.")
        target, _, value = node.children
        name = name_of(target if kind(target) == "NAME" else target.children[0])
        if name not in variables:
            raise builder.error(target, f"{name} is not a variable of {owner}.{suggestion(name, variables)}")
        if name in seen:
            raise builder.error(target, f"{name} is given two values.")
        seen.add(name)
        yield variables[name], target, value


def _value(builder: Builder, node: Node, variable: Term) -> Term:
    term = builder.number(node)
    if term.free:
        raise builder.error(node, f"A value must be a constant, and this one depends on {ordered(term.free)[0].value}.")
    exact = _rational(term)
    if variable.op.startswith("int") and exact is not None and exact.denominator != 1:
        raise builder.error(node, f"{variable.value} is an integer, and {builder.quote(node)} is not.")
    return term


def _progression(builder: Builder, node: Node, variable: Term) -> Progression:
    numbers = []
    for part in node.children[::2]:
        numbers.append(_rational(_value(builder, part, variable)))
        if numbers[-1] is None:
            message = f"A range needs rational numbers of at most {limits.DIGITS:,} digits. List other values singly."
            raise builder.error(part, message)
    first, last, step = [*numbers, mpq(1)][:3]
    progression = Progression(first, last, step)
    if progression.step <= 0:
        raise builder.error(node.children[-1], "The step of a range must be positive.")
    if progression.first > progression.last:
        raise builder.error(node, "This range is empty: write the smaller end first.")
    return progression


def _rational(term: Term) -> mpq | None:
    """The value of plain arithmetic on numerals, if it is defined and of moderate size."""
    values: dict[Term, mpq] = {}
    for node in subterms(term):
        args = [values[arg] for arg in node.args]
        if node.op == "num":
            value = node.value
        elif node.op == "neg":
            value = -args[0]
        elif node.op == "div" and args[1] != 0:
            value = args[0] / args[1]
        elif node.op in ("add", "mul"):
            value = args[0]
            for arg in args[1:]:
                value = value + arg if node.op == "add" else value * arg
                if _bits(value) > _BITS:
                    return None
        elif node.op == "pow" and args[1].denominator == 1 and _bits(args[0]) * abs(args[1]) <= _BITS:
            if args[0] == 0 and args[1] < 0:
                return None
            value = args[0] ** int(args[1])
        else:
            return None
        if _bits(value) > _BITS:
            return None
        values[node] = value
    return values[term]


def _bits(value: mpq) -> int:
    return int(max(value.numerator.bit_length(), value.denominator.bit_length()))
