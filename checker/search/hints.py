"""The author's `using` and `cases` lines as plans. They are tried first and trusted no more than any other move."""

from __future__ import annotations

from collections.abc import Callable

from checker.kernel.certificate import Step
from checker.kernel.domain import holds
from checker.kernel.statement import Limit
from checker.kernel.terms import RELATIONS, ZERO, Term, all_of, apply, negation, substitute
from checker.language.claims import Citation, Claim
from checker.search.plans import BOUNDS, Move, Moves, Node, Plan, Premise, combine, have, split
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
        for chain in _chains(substitute(statement.conclusion, values)):
            after = _end_to_end(chain, after)
        if cited.is_fact:
            return Plan("fact", (cited.id, *values.values()), (0, after))
        args: tuple[Term | str, ...] = (
            cited.id,
            all_of(*statement.hypotheses),
            holds(statement.conclusion),
            *values.values(),
        )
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


def _chains(conclusion: Term) -> list[list[Term]]:
    """The runs of two or more links that lead the same way."""
    runs: list[list[Term]] = [[]]
    for link in conclusion.args if conclusion.op == "and" else ():
        ways = {other.op[0] for other in [*runs[-1], link]} - {"="}
        follows = runs[-1] and link.op in RELATIONS and runs[-1][-1].args[1] is link.args[0] and len(ways) < 2
        runs += [] if follows else [[]]
        runs[-1] += [link] if link.op in RELATIONS - {"!="} else []
    return [run for run in runs if len(run) > 1 and any(link.op != "=" for link in run)]


def _end_to_end(chain: list[Term], then: Premise) -> Plan:
    """What a chain is cited for is as a rule how its first term compares with its last."""
    op = min([link.op for link in chain if link.op != "="], key=len)
    gaps = [link.args[op[0] == "<"] - link.args[op[0] != "<"] for link in chain]
    signs = [(Term(link.op.replace("<", ">"), (gap, ZERO)), BOUNDS) for link, gap in zip(chain, gaps, strict=True)]
    return have(Term(op, (chain[0].args[0], chain[-1].args[1])), combine(apply("add", *gaps), *signs), then)
