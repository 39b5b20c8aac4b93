"""The built-in functions: what a call of each one means."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checker.kernel.terms import BINARY, ONE, UNARY, E, Term, apply
from checker.language.asymptotics import LANDAU, landau
from checker.language.errors import suggestion
from checker.language.grammar import Node, kind, name_of

if TYPE_CHECKING:
    from checker.language.formulas import Builder

_COUNTS = dict.fromkeys([*UNARY, *LANDAU, "log2", "log10", "integer", "converges"], 1) | dict.fromkeys(BINARY, 2)
_RANGED = {
    "sum": "sum(k = A..B, EXPR)",
    "prod": "prod(k = A..B, EXPR)",
    "all": "all(j = A..B, P)",
    "mean": "mean(j = A..B, X)",
    "variance": "variance(j = A..B, X)",
    "deviation": "deviation(j = A..B, X, m, t)",
}
_OF_INTEGERS = frozenset({"factorial", "binomial", "mod", "gcd"})
_ALIASES = {"lg": "log2", "arctan": "atan", "binom": "binomial", "choose": "binomial", "product": "prod"}
_GREEK = {"Ω": "Omega", "ω": "omega", "Θ": "Theta", "𝒪": "O"}


def arguments(count: int) -> str:
    return f"{count} argument{'' if count == 1 else 's'}"


def call(builder: Builder, token: Node, nodes: list[Node]) -> Term:
    name = _GREEK.get(name_of(token), name_of(token))
    if name in _RANGED:
        return _ranged(builder, token, nodes)
    if name == "if":
        return _piecewise(builder, token, nodes)
    if name == "log" and len(nodes) == 1:
        return _bare_logarithm(builder, token, nodes[0])
    if name in ("min", "max"):
        if len(nodes) < 2:
            raise builder.error(token, f"{name} takes 2 or more arguments.")
    elif name not in _COUNTS:
        known = [*_COUNTS, *_RANGED, "min", "max", "if", *builder.scope.meanings]
        advice = f" Did you mean {_ALIASES[name]}?" if name in _ALIASES else suggestion(name, known)
        if len(name) == 1 or not advice:
            advice = f" For a product, write `{name}*(...)`."
        raise builder.error(token, f"{name} is not a function.{advice}")
    elif len(nodes) != _COUNTS[name]:
        raise builder.error(token, f"{name} takes {arguments(_COUNTS[name])}, not {len(nodes)}.")
    if name in LANDAU and not builder.allows_landau:
        raise builder.error(token, f"{name}(...) can only stand in a claim itself. Here, write out a constant.")
    if name in _OF_INTEGERS or name in ("floor", "ceil"):
        return apply(name, *[builder.integer(node, name in _OF_INTEGERS) for node in nodes])
    values = [builder.build(node, False) for node in nodes]
    if name in LANDAU:
        return landau(name, values[0])
    if name in ("log2", "log10"):
        return apply("log", values[0], int(name[3:]))
    if name == "converges" and values[0].op != "series":
        raise builder.error(token, "Write this as `converges(sum(k = A..inf, EXPR))`.")
    return apply("whole" if name == "integer" else name, *values)


def _bare_logarithm(builder: Builder, token: Node, node: Node) -> Term:
    base = builder.scope.log_base
    if base is None:
        inside = builder.quote(node)
        setting = "" if builder.scope.is_open else ", or say `log base 2` (or e, or 10) in the lemma"
        raise builder.error(token, f"log has no base. Write `ln({inside})` or `log2({inside})`{setting}.")
    return apply("ln", builder.number(node)) if base is E else apply("log", builder.number(node), base)


def _piecewise(builder: Builder, token: Node, nodes: list[Node]) -> Term:
    if len(nodes) < 3 or len(nodes) % 2 == 0:
        raise builder.error(token, "Write this as `if(P, A, B)` or `if(P, A, Q, B, C)`: the last value is `otherwise`.")
    pieces = [
        (builder.formula(test), builder.number(value)) for test, value in zip(nodes[::2], nodes[1::2], strict=False)
    ]
    term = builder.number(nodes[-1])
    for test, value in reversed(pieces):
        term = apply("if", test, value, term)
    return term


def _ranged(builder: Builder, token: Node, nodes: list[Node]) -> Term:
    name, head = str(token), nodes[0]
    start = head.children[0] if kind(head) == "range" and len(head.children) == 3 else None
    if (
        len(nodes) != (4 if name == "deviation" else 2)
        or start is None
        or kind(start) != "chain"
        or len(start.children) != 3
        or kind(start.children[0]) != "NAME"
        or start.children[1] != "="
    ):
        raise builder.error(token, f"Write this as `{_RANGED[name]}`.")
    is_series = name == "sum" and builder.is_infinity(head.children[2])
    outer = [start.children[2], *([] if is_series else [head.children[2]]), *nodes[2:]]
    ends = [builder.integer(node, needed=False) for node in outer]
    with builder.binding([builder.at(start.children[0])], "int", "an index") as (index,):
        body = builder.build(nodes[1], formula=name == "all")
    if name not in ("mean", "variance"):
        return apply("series" if is_series else name, index, *ends, body)

    def mean(value: Term) -> Term:
        return apply("sum", index, *ends, value) / apply("sum", index, *ends, ONE)

    return mean(body) if name == "mean" else mean((body - mean(body)) ** 2)
