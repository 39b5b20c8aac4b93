"""The findings of a run as a Markdown page: each with its counterexample, and with what holds instead."""

from collections.abc import Iterator, Sequence

from checker.language import wording
from checker.language.claims import FindingKind
from checker.report import words
from checker.report.markdown import block, code
from checker.report.words import Detail
from checker.run.result import Result

_SECTIONS: dict[FindingKind, tuple[str, str, str]] = {
    "fault": ("Faults", "A fault is wrong as printed.", "repaired"),
    "gap": ("Gaps", "A gap is a missing step. It is no error of the text.", "filled"),
    "condition": (
        "Conditions",
        "A condition is needed, and the text assumes it, elsewhere or tacitly. It is no error of the text.",
        "with it",
    ),
    "reading": (
        "Readings",
        "A reading fails under one of two ways to read the text. It is no error of the text.",
        "otherwise",
    ),
}


def page(results: Sequence[Result]) -> Iterator[str]:
    """`results` holds the findings and their repairs."""
    found = [result for result in results if result.claim.finding]
    yield from ("# Findings", "")
    yield "`checker findings` prints this page. Each description is its author's; the verdicts, counterexamples and"
    yield from (f"values are computed. It has {words.kinds(found) or 'no findings'}.", "")
    for kind, (title, meaning, label) in _SECTIONS.items():
        if listed := [result for result in found if result.claim.finding and result.claim.finding.kind == kind]:
            yield from (f"## {title}", "", meaning, "")
            for result in listed:
                yield from _entry(result, label, results)


def _entry(result: Result, label: str, results: Sequence[Result]) -> Iterator[str]:
    claim, finding = result.claim, result.claim.finding
    assert finding is not None
    details = [
        Detail(finding.kind, [finding.text]),
        *[detail for detail in words.statement(claim) if detail.label != "variables"],
        Detail("let", wording.lets(claim)),
        Detail("verdict", [words.verdict(result)]),
        *[detail for detail in words.findings(result) if detail.label in words.COUNTEREXAMPLE],
    ]
    repairs = [other for other in results if other.claim.id == finding.repair]
    for repair in [other for other in repairs if other.claim.place.file == claim.place.file] or repairs:
        given = [f"given {h}" for h in words.hypotheses(repair.claim) if h not in words.hypotheses(claim)]
        lines = [f"{repair.claim.id}: {words.headline(repair)}", repair.claim.text, words.limit(repair.claim), *given]
        details.append(Detail(label, [line for line in lines if line]))
    yield from (f"### {', '.join(filter(None, [code(words.origin(claim)), code(claim.id)]))}", "")
    yield from (block(words.plain(details)), "")
