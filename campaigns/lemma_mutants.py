"""Has the lemma library teeth? Each constant and each relation of a proved claim's conclusion is changed in turn.

A mutant that survives is no fault. It is slack in the text, or a claim that says too little, and is listed as such.
"""

from dataclasses import replace

from gmpy2 import mpq

from campaigns.source_mutants import ROOT
from checker.kernel.statement import Statement
from checker.kernel.terms import FORMULAS, OPPOSITE, Term
from checker.run import sources, variants
from checker.run.constants import constants_of, with_constant

_READ = sources.claims_of(sources.read(sorted((ROOT / "lemmas").glob("*.claims"))))
CLAIMS = [
    claim
    for claim in _READ
    if claim.expect == "proved" and not claim.is_fact and claim.statement.conclusion.op != "exists"
]
SIZE = len(CLAIMS)
STEPS, FACTOR = 100, mpq(2)


def _verdict(claim, conclusion):
    """With a short search and no hints, so `undecided` may hide either."""
    statement = replace(claim.statement, conclusion=conclusion)
    if statement.limit is None and variants.counterexample(statement) is not None:
        return "refuted"
    found = variants.judged(replace(claim, citations=()), statement, STEPS)
    return found[0].verdict if found else "undecided"


def _turned(formula):
    """The formula with each of its links in turn denied."""
    if formula.op in OPPOSITE:
        yield Term(OPPOSITE[formula.op], formula.args)
    for k, part in enumerate(formula.args if formula.op in ("and", "all") else ()):
        if part.op in FORMULAS:
            yield from (Term(formula.op, (*formula.args[:k], new, *formula.args[k + 1 :])) for new in _turned(part))


def numbered_case(number):
    claim = CLAIMS[number]
    conclusion, kind = claim.statement.conclusion, "under a limit" if claim.statement.limit else "finite"
    for turned in _turned(conclusion):
        yield f"relations, {kind}: {_verdict(claim, turned)}"
    bare = Statement((), conclusion)
    for value in [value for value in constants_of(bare) if value != 1][:2]:
        verdicts = [_verdict(claim, with_constant(bare, value, value * FACTOR**way).conclusion) for way in (1, -1)]
        outcome = next(verdict for verdict in ("refuted", "undecided", "proved") if verdict in verdicts)
        yield f"constants, {kind}: {outcome}"
        if outcome == "proved":
            yield f"survives: the {value} of {claim.id}"
