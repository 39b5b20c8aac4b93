"""The parts of a claim around its formula, in words."""

from checker.kernel.terms import subterms
from checker.language.claims import Claim
from checker.language.printing import text


def limit(claim: Claim) -> str:
    """`for large n depending on eps`"""
    if (it := claim.statement.limit) is None:
        return ""
    others = ", ".join(text(x) for x in it.parameters if x is not claim.landau)
    return f"for {'small' if it.small else 'large'} {text(it.variable)}" + (f" depending on {others}" if others else "")


def variables(claim: Claim) -> str:
    """`real x, y; int n`"""
    sorts: dict[str, list[str]] = {}
    for x in claim.statement.variables:
        if x is not claim.landau:
            sorts.setdefault(x.op.removesuffix("[]"), []).append(x.value + "[]" * x.op.endswith("[]"))
    return "; ".join(f"{sort} {', '.join(sorts[sort])}" for sort in sorted(sorts, reverse=True))


def hypotheses(claim: Claim) -> list[str]:
    return list(claim.hypothesis_texts) or [text(term, claim.lets) for term in claim.statement.hypotheses]


def used_lets(claim: Claim) -> list[int]:
    """The positions of the abbreviations that the claim uses."""
    used = set(subterms(claim.statement.conclusion, *claim.statement.hypotheses))
    return [k for k, (_, term) in enumerate(claim.lets) if term in used]


def lets(claim: Claim) -> list[str]:
    """Each in terms of those before it."""
    return [f"{claim.lets[k][0]} = {text(claim.lets[k][1], claim.lets[:k])}" for k in used_lets(claim)]


def in_one_line(claim: Claim) -> str:
    given, abbreviations = [f"given {line}" for line in hypotheses(claim)], [f"let {line}" for line in lets(claim)]
    return "; ".join(filter(None, [claim.text, limit(claim), *given, *abbreviations, variables(claim)]))
