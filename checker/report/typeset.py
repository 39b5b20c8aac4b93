"""A whole claim as LaTeX, and LaTeX as MathML."""

import re
from collections.abc import Iterator

from checker.kernel.terms import RELATIONS, Term, variable
from checker.language import wording
from checker.language.claims import Claim
from checker.language.latex import latex
from checker.report.words import visible

_AROUND_ONE_LINE = re.compile(r"\\left\(((?:(?!\\(?:left|right|frac|binom|sum|prod|begin)).)*)\\right\)")
_LONGEST = 5_000  # characters of LaTeX that are still worth typesetting


def links(formula: Term, claim: Claim) -> list[str]:
    """The formula in pieces, between which a line may break: a chain is cut before each relation."""
    pieces: list[str] = []
    parts = formula.args if formula.op == "and" and formula.args else (formula,)
    for before, part in zip([None, *parts], parts, strict=False):
        whole = latex(part, claim.lets)
        if part.op not in RELATIONS:
            pieces.append(whole if len(parts) == 1 else r"\text{ and }" * bool(pieces) + rf"\left({whole}\right)")
            continue
        left = latex(part.args[0], claim.lets)
        if not whole.startswith(left):
            pieces.append(r"\text{ and }" * bool(pieces) + whole)
            continue
        if not (before is not None and before.op in RELATIONS and before.args[1] is part.args[0]):
            pieces.append(r"\text{ and }" * bool(pieces) + left)
        pieces.append("{}" + whole.removeprefix(left))
    return pieces


def lets(claim: Claim) -> list[str]:
    return [
        f"{latex(variable(claim.lets[k][0]))} = {latex(claim.lets[k][1], claim.lets[:k])}"
        for k in wording.used_lets(claim)
    ]


def quantifier(claim: Claim) -> str:
    """The limit, and the constant that an O or an o has become."""
    if (limit := claim.statement.limit) is None:
        return ""
    words = [] if limit.constant is None else [f"for some ${latex(limit.constant)} > 0$ and"]
    words.append(f"for all {'small' if limit.small else 'large'} ${latex(limit.variable)}$")
    if limit.parameters:
        words.append(f"(depending on ${', '.join(map(latex, limit.parameters))}$)")
    return " ".join(words)


def paragraph(claim: Claim) -> Iterator[str]:
    """Lines to paste into a document that loads amsmath."""
    if claim.construction:
        yield f"% {visible(claim.id)} is a check in Python, and has no formula."
        return
    statement = claim.statement
    integers = [latex(x) for x in statement.variables if x.op.startswith("int")]
    yield f"% {visible(claim.id)}"
    yield from [f"Let ${', '.join(integers)}$ be {'integers' if integers[1:] else 'an integer'}."] * bool(integers)
    yield from (f"Let ${definition}$." for definition in lets(claim))
    given = " and ".join(f"${latex(hypothesis, claim.lets)}$" for hypothesis in statement.hypotheses)
    lead = " ".join(filter(None, [given and f"if {given}, then", quantifier(claim)]))
    yield from [lead[:1].upper() + lead[1:]] * bool(lead)
    yield rf"\[ {latex(statement.conclusion, claim.lets)} \]"


def mathml(source: str) -> str | None:
    """Of what `latex` has printed, in which a user's names are letters and nothing else. None if it is too long."""
    from latex2mathml.converter import convert

    if len(source) > _LONGEST:
        return None
    changes = 1
    while changes:  # browsers set a bracket that may stretch wider than one that may not
        source, changes = _AROUND_ONE_LINE.subn(r"{(\1)}", source)
    try:
        return convert(rf"\displaystyle {source}")
    except RecursionError:
        return None
