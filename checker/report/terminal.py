"""Results as lines for a terminal or a CI log. Click drops the colours when the output is no terminal.

A row is never cut or wrapped, so that a log can be searched; a narrow terminal gets fewer columns.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from click import style

from checker.language import wording
from checker.language.claims import Claim, Lemma
from checker.report import words
from checker.report.words import Detail, visible
from checker.run.gate import NEGATIVE, Status
from checker.run.result import Result, Run

_LABEL = 14  # the indent of a detail's text
_RIGHT_ALIGNED = ("points", "margin", "time")
_LEAST_NEEDED_FIRST = ("source", "margin", "points", "time")


def _colour(result: Result) -> str:
    if result.status is not Status.PASSED:
        return "yellow" if result.status is Status.SHORT else "red"
    if result.verdict in NEGATIVE:
        return "magenta"
    return "green" if result.verdict == "proved" and not result.rests_on else "cyan"


def wrapped(line: str, first: str, rest: str, width: int | None) -> list[str]:
    """Breaks at spaces alone, so that a number or a name can be copied whole."""
    if width is None or len(first) + len(line) <= width:
        return [first + line]
    wrapper = textwrap.TextWrapper(width, first, rest, break_long_words=False, break_on_hyphens=False)
    glued = re.sub(r"((?:at|with|,) [\w']+) = ", "\\1\0=\0", line)  # a variable stays with its value
    return [part.replace("\0", " ") for part in wrapper.wrap(glued)]


def details(items: Iterable[Detail], width: int | None) -> Iterator[str]:
    for label, lines in items:
        for position, line in enumerate(lines):
            hanging = " " * (_LABEL + 2 + len(line) - len(line.lstrip()))
            first, *others = wrapped(line, " " * _LABEL, hanging, width)
            yield style(f"  {'' if position else label:<{_LABEL - 2}}", dim=True) + first[_LABEL:]
            yield from others


def _cells(result: Result) -> dict[str, str]:
    grid = result.grid
    return {
        "verdict": words.badge(result) + " !" * (result.status is not Status.PASSED),
        "claim": result.claim.id,
        "source": visible(words.origin(result.claim)),
        "points": f"{grid.points:,}" if grid else f"{result.trial.instances:,}" if result.trial else "",
        "margin": _margin(result),
        "time": "" if result.claim.draft else words.duration(result.seconds),
    }


def _margin(result: Result) -> str:
    if not (result.grid and result.grid.margin) or result.verdict == "refuted":
        return ""
    shown = words.rounded(result.grid.margin.value, 3)
    return shown if len(shown) <= 14 else ""


def table(results: Sequence[Result], width: int | None) -> Iterator[str]:
    rows = [_cells(result) for result in results]
    if not rows:
        return
    sizes = {name: max(len(name), size) for name in rows[0] if (size := max(len(row[name]) for row in rows))}
    for name in _LEAST_NEEDED_FIRST:
        if width is not None and sum(sizes.values()) + 2 * (len(sizes) - 1) > width:
            sizes.pop(name, None)

    def padded(row: dict[str, str]) -> list[str]:
        return [row[name].rjust(n) if name in _RIGHT_ALIGNED else row[name].ljust(n) for name, n in sizes.items()]

    yield style("  ".join(padded({name: name for name in sizes})).rstrip(), dim=True)
    indent = " " * (sizes["verdict"] + 4)
    for result, row in zip(results, rows, strict=True):
        verdict, *others = padded(row)
        yield f"{style(verdict, fg=_colour(result))}  {'  '.join(others).rstrip()}"
        if result.status is Status.PASSED and (note := words.note(result)):
            note = note.replace("fails", "fails, as expected,", 1).rstrip(",") if result.verdict == "refuted" else note
            yield from (style(line, dim=True) for line in wrapped(note, indent, indent + "  ", width))


def heading(result: Result) -> str:
    return f"{style(result.claim.id, bold=True)}: {style(words.headline(result), fg=_colour(result), bold=True)}"


def overview(run: Run, width: int | None) -> Iterator[str]:
    """The table, then each failure in full, then the counts."""
    yield from table(run.results, width)
    waiting: set[str] = set()  # there may be hundreds of these, and one of each kind says what to do
    for result in run.results:
        if result.status is not Status.PASSED and (badge := words.badge(result)) not in waiting:
            waiting |= {badge} & {"draft", "unconfirmed"}
            yield from ("", heading(result))
            where = Detail("file", [visible(words.place(result.claim))])
            yield from details([where, *words.statement(result.claim), *words.findings(result)], width)
    yield ""
    yield from closing(run, width)


def closing(run: Run, width: int | None) -> Iterator[str]:
    yield from wrapped(f"{words.summary(run)}, in {words.duration(run.seconds)}.", "", "  ", width)
    colour = {Status.PASSED: "green", Status.SHORT: "yellow"}.get(run.status, "red")
    yield from (style(line, fg=colour, bold=True) for line in wrapped(words.outcome(run), "", "  ", width))


def in_full(result: Result, width: int | None) -> Iterator[str]:
    claim = result.claim
    where = [words.origin(claim), words.place(claim)]
    around = [
        Detail("let", wording.lets(claim)),
        Detail("inferred", list(claim.inferred)),
        Detail("using", [citation.claim.id for citation in claim.citations]),
        Detail("source", [", ".join(filter(None, where))]),
    ]
    time = Detail("time", [words.duration(result.seconds) + ", from the stored proof" * result.is_stored])
    yield heading(result)
    around = [Detail(label, list(map(visible, lines))) for label, lines in around]
    yield from details(
        [*words.statement(claim), *around, *words.findings(result), *words.evidence(result), time], width
    )


def lemma_heading(lemma: Lemma) -> str:
    about = " ".join(filter(None, [lemma.title, lemma.source and f"({lemma.source})"]))
    return f"{style(f'lemma {lemma.name}', bold=True)}  {visible(about)}".rstrip()


def lemmas_in_full(lemmas: Sequence[Lemma], run: Run, width: int | None) -> Iterator[str]:
    homes = {claim.place: lemma for lemma in lemmas for claim in lemma.claims}
    for _, group in groupby(run.results, lambda result: homes[result.claim.place].place):
        results = list(group)
        lemma = homes[results[0].claim.place]
        yield from (lemma_heading(lemma), "")
        for result in results:
            yield from (*in_full(result, width), "")
        if lemma.prose and len(results) == len(lemma.claims):
            yield from details([Detail("prose", [visible(f"{step}: {why}") for step, why, *_ in lemma.prose])], width)
            yield ""
    if len(run.results) > 1:
        yield from (*table(run.results, width), "")
    if len(run.results) > 1 or run.unfinished:
        yield from closing(run, width)


def answer(result: Result, width: int | None) -> Iterator[str]:
    """For a claim that has no file, no name and no expectation."""
    yield style(result.verdict, fg=_colour(result), bold=True)
    lines = [*words.statement(result.claim), *words.findings(result)]
    yield from details(lines if result.verdict == "refuted" else [*lines, *words.evidence(result)], width)


def listing(lemmas: Sequence[Lemma], claims: Sequence[Claim], width: int | None) -> Iterator[str]:
    chosen = {id(claim) for claim in claims}
    for lemma in lemmas:
        if listed := [claim for claim in lemma.claims if id(claim) in chosen]:
            yield lemma_heading(lemma)
            size = max(len(claim.id) for claim in listed)
            for claim in listed:
                marks = [
                    words.limit(claim),
                    "fact" * claim.is_fact,
                    "Python" * bool(claim.construction),
                    claim.finding.kind if claim.finding else "",
                    f"expect {claim.expect}" * (claim.expect != "proved"),
                ]
                line = visible("  ".join([claim.text, *[f"[{mark}]" for mark in marks if mark]]))
                yield from wrapped(line, f"  {claim.id:<{size}}  ", " " * min(size + 6, (width or 0) // 3), width)
