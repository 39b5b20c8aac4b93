"""The author's `using` and `cases` lines as plans. They are tried first and trusted no more than any other move."""

from __future__ import annotations

from collections.abc import Callable

from checker.kernel.certificate import Step
from checker.kernel.domain import holds
from checker.kernel.statement import Limit
from checker.kernel.terms import Term, all_of, apply, negation, substitute
from checker.language.claims import Citation, Claim
from checker.search.plans import Move, Moves, Node, Plan, Premise, have, split
from checker.search.samples import Samples

ProofOf = Callable[[Claim, Limit | None], Step | None]  # of a cited claim, under the limit of the one that cites it


def facts_of(claim: Claim) -> dict[str, Claim]:
    found: dict[str, Claim] = {}
    seen, stack = {claim.id}, [claim]
    while stack:
        for citation in stack.pop().citations:
            if citation.claim.id not in seen:
                seen.add(citation.claim.id)
                found |= {citation.claim.id: citation.claim} if citation.claim.is_fact else {}
                stack.append(citation.claim)
    return found


def hinted(claim: Claim, proof_of: ProofOf, node: Node) -> Moves:
    def planned(citations: tuple[Citation, ...], cases: tuple[Term, ...], samples: Samples) -> Premise:
        if cases:
            halves = [planned(citations, cases[1:], samples.where(case)) for case in (cases[0], negation(cases[0]))]
            return split(cases[0], *halves)
        plan: Premise = 0
        for citation in reversed(citations):  # each in the cases where its hypotheses hold
            needed = substitute(all_of(*citation.claim.statement.hypotheses), _values(claim, citation))
            if node.context.limit or not samples.denies(needed):
                plan = _using(claim, citation, proof_of, plan)
        return plan

    choices = [claim.citations] + ([(citation,) for citation in claim.citations] if len(claim.citations) > 1 else [])
    for citations in choices:
        if isinstance(plan := planned(citations, claim.cases, node.samples), Plan):
            yield Move(0 if citations is claim.citations else 12, plan)


def _values(claim: Claim, citation: Citation) -> dict[Term, Term]:
    own = {name.value: name for name in claim.statement.variables}
    return {name: own.get(name.value, name) for name in citation.claim.statement.variables} | dict(citation.instance)


def _using(claim: Claim, citation: Citation, proof_of: ProofOf, then: Premise) -> Plan:
    cited, statement = citation.claim, citation.claim.statement
    own, values = {name.value for name in claim.statement.variables}, _values(claim, citation)
    limit = statement.limit and claim.statement.limit
    if statement.limit and (
        statement.limit.constant is not None or statement.limit.small or not limit
    ):  # proved in place
        inner: Premise = 0
        for earlier in reversed(cited.citations):
            inner = _using(claim, earlier, proof_of, inner)
        return have(substitute(statement.conclusion, values), inner, then)
    # An index that the cited claim leaves free, and that this claim does not have, stands for all its values.
    spare = [
        name for name in statement.variables if name.op == "int" and values[name] is name and name.value not in own
    ]
    ends = _ends(statement.hypotheses, spare[0]) if spare else None

    def use(after: Premise) -> Plan:
        if cited.is_fact:
            return Plan("fact", (cited.id, *values.values()), (0, after))
        args = (cited.id, all_of(*statement.hypotheses), holds(statement.conclusion), *values.values())
        return Plan("eventual_lemma" if limit else "lemma", args, (lambda: proof_of(cited, limit), 0, after))

    if ends is None:
        return use(then)
    general = substitute(apply("all", spare[0], *ends, statement.conclusion), values)
    return have(general, Plan("any_index", (spare[0],), (use(0),)), then)


def _ends(hypotheses: tuple[Term, ...], index: Term) -> tuple[Term, Term] | None:
    links = [link for h in hypotheses for link in (h.args if h.op == "and" else [h]) if link.op in ("<=", ">=")]
    pairs = [link.args if link.op == "<=" else link.args[::-1] for link in links]
    lows, highs = [a for a, b in pairs if b is index], [b for a, b in pairs if a is index]
    return (lows[0], highs[0]) if lows and highs else None
