"""What the page shows of a run. The template escapes every value but the MathML and its own two files."""

from __future__ import annotations

import time
from base64 import b64encode
from collections import Counter
from functools import cache
from hashlib import sha256
from importlib.resources import files
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from checker.kernel.terms import Term
from checker.kernel.theorems import THEOREMS
from checker.language import wording
from checker.language.claims import Claim, Place
from checker.language.printing import text
from checker.paper.coverage import tally
from checker.report import coverage, typeset, words
from checker.report.html import plot
from checker.report.html.curves import curves
from checker.run.deadline import until
from checker.run.gate import NEGATIVE, Status
from checker.run.papers import Papers
from checker.run.result import Result, Run, cited
from checker.run.sources import claims_of

PLOT_SECONDS = 2.0
_MARKS = {
    "counterexample": "counterexample at {}",
    "tightest": "tightest grid point at {}",
    "crossing": "the last crossing found is at {}",
    "threshold": "the proved threshold is at {}",
}


def render(**content: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["visible"] = words.visible
    style, script = [files(__package__).joinpath(name).read_text(encoding="utf-8") for name in ("page.css", "page.js")]
    digest = b64encode(sha256(script.encode()).digest()).decode()
    return environment.get_template("page.html").render(
        content, style=Markup(style), script=Markup(script), digest=digest, frame=plot
    )


def render_run(run: Run, papers: Papers) -> str:
    anchors = {result.claim.place: f"claim-{number}" for number, result in enumerate(run.results, 1)}
    homes = {claim.place: lemma for lemma in papers.lemmas for claim in lemma.claims}
    groups = [list(group) for _, group in groupby(run.results, lambda r: (r.claim.place.file, r.claim.lemma))]
    is_whole = len(run.results) == len(claims_of(papers.lemmas))  # or else a step might seem untouched that is not
    sections = papers.coverage(run) if is_whole else []
    return render(
        outcome=words.outcome(run),
        tone={Status.PASSED: "good", Status.SHORT: "short"}.get(run.status, "bad"),
        summary=words.summary(run),
        verdicts=Counter(map(words.badge, run.results)),
        failing=sum(result.status is not Status.PASSED for result in run.results),
        lemmas=[(homes.get(group[0].claim.place), [_card(r, anchors) for r in group]) for group in groups],
        sections=sections,
        covered=coverage.summary(sections),
        shares=tally(sections),
        is_linked=bool(papers.projects),
        anchors=anchors,
    )


def _card(result: Result, anchors: dict[Place, str]) -> dict[str, Any]:
    claim, is_passed = result.claim, result.status is Status.PASSED
    details = [
        *[d for d in words.statement(claim) if d.label == "family"],
        *words.findings(result),
        *words.evidence(result),
    ]
    facts = {fact.id: fact for fact in cited(claim)}
    theorems = result.judgement.theorems if result.judgement else ()
    searched = [claim.id, claim.text, words.origin(claim), words.headline(result), *wording.hypotheses(claim)]
    return {
        "claim": claim,
        "anchor": anchors[claim.place],
        "badge": words.badge(result),
        "tone": _tone(result),
        "is_passed": is_passed,
        "is_open": not (is_passed or claim.draft) or len(anchors) == 1,
        "headline": words.headline(result),
        "origin": words.origin(claim),
        "place": words.place(claim),
        "searched": " ".join([*searched, *result.rests_on]),
        "formula": [claim.text] if claim.construction else _formula(claim.statement.conclusion, claim),
        "limit": _limit(claim),
        "given": [_formula(hypothesis, claim) for hypothesis in claim.statement.hypotheses],
        "lets": [_math(source) or line for source, line in zip(typeset.lets(claim), wording.lets(claim), strict=True)],
        "variables": wording.variables(claim),
        "details": [detail for detail in details if detail.label not in ("proof", "theorems", "rests on")],
        "proof": [((len(line) - len(line.lstrip())) // 2, line.strip()) for line in result.argument],
        "theorems": [THEOREMS[name].title if name in THEOREMS else name for name in theorems],
        "facts": [(name, facts.get(name)) for name in result.rests_on],
        "is_decided": result.judgement is not None,
        "figure": until(time.monotonic() + PLOT_SECONDS, lambda: _figure(result)),
    }


def _tone(result: Result) -> str:
    if result.status is not Status.PASSED:
        return "short" if result.status is Status.SHORT else "bad"
    if result.verdict in NEGATIVE:
        return "expected"
    return "good" if result.verdict == "proved" and not result.rests_on else "partial"


def _limit(claim: Claim) -> str:
    """An O or an o is typeset as the bound that was decided, so its constant is named."""
    limit = claim.statement.limit
    if limit is None or claim.landau is None:
        return wording.limit(claim)
    return f"for {'every' if limit.constant is None else 'some'} {claim.landau.value} > 0, {wording.limit(claim)}"


@cache
def _math(source: str) -> Markup | None:
    return None if (mathml := typeset.mathml(source)) is None else Markup(mathml)


def _formula(formula: Term, claim: Claim) -> list[str]:
    pieces = [_math(source) for source in typeset.links(formula, claim)]
    return [text(formula, claim.lets)] if None in pieces else [piece for piece in pieces if piece]


def _figure(result: Result) -> dict[str, Any] | None:
    if (found := curves(result)) is None:
        return None
    name, lets = text(found.variable), result.claim.lets
    marks = []
    for kind, sample in found.marks:
        is_exact = sample.x.denominator <= 1000 and abs(sample.x.numerator) < 10**12
        place = f"{name} = {sample.x}" if is_exact else f"{name} ≈ {plot.decimal(sample.x)}"
        marks.append((kind, _MARKS[kind].format(place) + ", outside the plot" * (sample not in found.samples)))
    return {
        "plot": plot.plot(found),
        "variable": name,
        "sides": {side: text(term, lets) for side, term in zip(("left", "right"), found.link.args, strict=True)},
        "marks": marks,
        "others": words.point(found.others),
    }
