"""Has the lemma library teeth? Each constant and each relation of a proved claim's conclusion is changed in turn.

A mutant that survives is no fault. It is slack in the text, or a claim that says too little, and is listed as such.
"""

from dataclasses import replace
from functools import partial

from gmpy2 import mpq

from campaigns.source_mutants import ROOT
from checker.grid.judge import conjuncts
from checker.kernel.statement import Statement
from checker.kernel.terms import OPPOSITE, Term, substitute
from checker.run import sources, variants
from checker.run.constants import constants_of, with_constant

_READ = sources.claims_of(sources.read(sorted((ROOT / "lemmas").glob("*.claims"))))
CLAIMS = [
    claim
    for claim in _READ
    if claim.expect == "proved" and not claim.is_fact and claim.statement.conclusion.op != "exists"
]
SIZE = len(CLAIMS)


def _is_refuted(claim, conclusion):
    statement = replace(claim.statement, conclusion=conclusion)
    if statement.limit is None:
        return variants.counterexample(statement) is not None
    found = variants.judged(replace(claim, citations=()), statement, 120)
    return found is not None and found[0].verdict == "refuted"


def _scaled(conclusion, value, factor):
    return with_constant(Statement((), conclusion), value, value * factor).conclusion


def numbered_case(number):
    claim = CLAIMS[number]
    conclusion, kind = claim.statement.conclusion, "under a limit" if claim.statement.limit else "finite"
    refuted = partial(_is_refuted, claim)
    body = conclusion.args[-1] if conclusion.op == "all" else conclusion
    for link in [link for link in conjuncts(body) if link.op in OPPOSITE]:
        turned = substitute(conclusion, {link: Term(OPPOSITE[link.op], link.args)})
        yield f"relations, {kind}: refuted" if refuted(turned) else f"survives: a relation of {claim.id}"
    for value in constants_of(Statement((), conclusion))[:2]:
        for factor, outcome in ((mpq(5, 4), "refuted when moved by 5/4"), (mpq(16), "refuted only when moved by 16")):
            if any(refuted(_scaled(conclusion, value, factor**way)) for way in (1, -1)):
                yield f"constants, {kind}: {outcome}"
                break
        else:
            yield f"constants, {kind}: survive"
            yield f"survives: the {value} of {claim.id}"
