"""A claim evaluated at one point: each abbreviation, each hypothesis, and both sides of each link."""

from checker.grid import Link, Point, format_value, sides, value_at
from checker.kernel.evaluate import Undecided, Undefined, decide
from checker.kernel.terms import Term
from checker.language.claims import Claim
from checker.language.printing import text
from checker.report import words
from checker.report.words import Detail, visible


def at_point(claim: Claim, point: Point) -> list[Detail]:
    """The point may leave variables out; what needs them says so."""
    statement, lets = claim.statement, claim.lets
    hypotheses = [
        f"{_truth(hypothesis, point):<10} {visible(written)}"
        for hypothesis, written in zip(statement.hypotheses, words.hypotheses(claim), strict=True)
    ]
    links = []
    for link in sides(statement.conclusion, point):
        links.append(f"{_link_truth(link, point):<10} {text(link.link, lets)}")
        links += [" " * 11 + line for line in _numbers(link, claim)]
    details = [
        Detail("at", [words.point(point)]),
        Detail("let", [f"{name} = {_value(term, point)}" for name, term in lets if term.free <= point.keys()]),
        Detail("given", hypotheses),
        Detail("claim", links),
        Detail("so", [_upshot(claim, point)]),
    ]
    return [detail for detail in details if any(detail.lines)]


def _missing(term: Term, point: Point) -> bool:
    return not term.free <= point.keys()


def _value(term: Term, point: Point) -> str:
    try:
        return format_value(value_at(term, point))
    except Undefined:
        return "undefined"
    except Undecided:
        return "undecided"


def _truth(formula: Term, point: Point) -> str:
    return "open" if _missing(formula, point) else decide(formula, point)


def _link_truth(link: Link, point: Point) -> str:
    if link.undefined is not None:
        return "undefined"
    if link.holds is None:
        return "open" if _missing(link.link, point) else "undecided"
    return "true" if link.holds else "false"


def _numbers(link: Link, claim: Claim) -> list[str]:
    if link.undefined is not None:
        return [f"{text(link.undefined, claim.lets)} has no value"]
    return [*words.sides(link), *([] if link.margin is None else [f"margin {format_value(link.margin)}"])]


def _upshot(claim: Claim, point: Point) -> str:
    statement = claim.statement
    truths = {_truth(hypothesis, point) for hypothesis in statement.hypotheses}
    if truths & {"false", "undefined"}:
        return "the point does not meet the hypotheses, and says nothing about the claim"
    if missing := [text(x) for x in statement.variables if x not in point]:
        return f"what is open needs a value for {', '.join(missing)}"
    truth = decide(statement.conclusion, point)
    if "undecided" in truths | {truth}:
        return "the arithmetic cannot decide it at this point"
    if truth == "true":
        return "the claim holds at this point"
    if statement.limit:
        return f"the claim fails at this point, which does not refute it {words.limit(claim)}"
    return "this point is a counterexample"
