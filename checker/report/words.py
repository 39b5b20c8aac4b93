"""A result in plain words. The outputs share these, and each escapes them in its own way."""

from __future__ import annotations

import os
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, get_args

from checker.grid import Failure, Link, format_value
from checker.grid.numbers import decimal as decimal
from checker.kernel.evaluate import decide
from checker.kernel.interval import Value, rounding
from checker.kernel.terms import Term
from checker.language.claims import Claim, FindingKind
from checker.language.printing import text
from checker.language.wording import hypotheses as hypotheses
from checker.language.wording import limit as limit
from checker.language.wording import variables as variables
from checker.run.gate import NEGATIVE, Status
from checker.run.result import Edge, Result, Run, Threshold

if TYPE_CHECKING:
    from checker.paper.staleness import Staleness


class Detail(NamedTuple):
    label: str
    lines: list[str]


def visible(words: str) -> str:
    """On one line, and without the control characters that a terminal, a CI runner or an XML parser acts on."""
    if words.isprintable():
        return words
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in words)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def rounded(value: Value, digits: int) -> str:
    """Exact only if that is as short as `digits` digits are."""
    shown = format_value(value, digits)
    return format_value(rounding(4 * digits + 64).widen(value), digits) if len(shown) > digits + 4 else shown


def file_name(file: str | os.PathLike[str], base: str = "") -> str:
    """Relative to `base` or the working folder, if the file is inside it."""
    return os.path.abspath(file).removeprefix(os.path.join(os.path.abspath(base), ""))


def place(claim: Claim) -> str:
    return f"{file_name(claim.place.file)}:{claim.place.line}"


def origin(claim: Claim) -> str:
    return " ".join(filter(None, [claim.source, claim.step]))


def verdict(result: Result) -> str:
    if result.claim.draft:
        return "draft"
    if result.skipped:
        return "skipped"
    return "cited" if result.claim.is_fact and result.verdict not in NEGATIVE and not result.bug else result.verdict


def badge(result: Result) -> str:
    """The verdict, unless all that fails the gate is the link to the paper."""
    if result.stale and result.verdict_status is Status.PASSED:
        return "unconfirmed" if result.stale.is_new else "stale"
    return verdict(result)


def headline(result: Result) -> str:
    """`refuted, expected proved`"""
    if result.bug:
        return f"{result.verdict}, because of a bug in the checker"
    if result.claim.draft:
        return "a draft, which is not decided"
    if result.verdict_status is Status.BAD_INPUT:
        return f"{result.verdict}, because its Python failed"
    if result.stale and result.verdict_status is Status.PASSED:
        return f"{verdict(result)}, but {'not yet confirmed against the paper' if result.stale.is_new else 'stale'}"
    if result.status is not Status.PASSED:
        return f"{result.verdict}, {'but cited as a fact' if _is_trusted(result) else f'expected {result.expected}'}"
    if result.verdict in NEGATIVE:
        return f"{result.verdict}, as expected" + (f" of a {it.kind}" if (it := result.claim.finding) else "")
    if result.trial:
        return f"{result.verdict}, resting on its own Python"
    return verdict(result) + (f", resting on {count(len(result.rests_on), 'cited fact')}" if result.rests_on else "")


def _is_trusted(result: Result) -> bool:
    return result.claim.is_fact and result.claim.expect == "proved"


def point(values: Mapping[Term, Term]) -> str:
    return ", ".join(f"{text(x)} = {text(value)}" for x, value in values.items() if value is not x)


def threshold(result: Result) -> str:
    """`n >= 10, with K = 3`"""
    it, judgement = result.claim.statement.limit, result.judgement
    if it is None or judgement is None or judgement.threshold is None:
        return ""
    x, bound = text(it.variable), text(_pruned(judgement.threshold), result.claim.lets)
    words = f"0 < {x} <= {bound}" if it.small else f"{x} >= {bound}"
    if result.threshold:
        words = _certified(x, result.threshold)
    if it.constant is not None and judgement.constant is not None:
        words += f", with the constant {text(judgement.constant, result.claim.lets)}"
    return words if result.threshold else f"{words} (an upper bound on the threshold)"


def _pruned(bound: Term) -> Term:
    """A maximum without the numbers that another of its numbers is known to reach."""
    kept: list[Term] = []
    for part in bound.args if bound.op == "max" else [bound]:
        if part.free or not any(decide(other >= part, {}, (64,)) == "true" for other in kept if not other.free):
            kept = [old for old in kept if part.free or old.free or decide(part >= old, {}, (64,)) != "true"] + [part]
    return Term("max", tuple(kept)) if kept[1:] else kept[0]


def _certified(x: str, found: Threshold) -> str:
    if found.holds is None or found.fails is None:
        return f"every {x}"
    measure = "log2(" * found.logarithms + (f"1/{x}" if found.is_inverse else x) + ")" * found.logarithms
    holds = f"{measure} >= {decimal(found.holds)}"
    return f"{holds} (the least threshold)" if found.is_least else f"{holds} (and fails at {decimal(found.fails)})"


def edge(found: Edge) -> Detail:
    where = f", at {point(found.point)}" if point(found.point) else ""
    lines = [f"proved with {decimal(found.proved)}", f"refuted with {decimal(found.refuted)}{where}"]
    return Detail(decimal(found.constant), lines)


def sides(link: Link | Failure) -> list[str]:
    """Both sides of a link, with digits enough to tell them apart."""
    if link.left is None or link.right is None:
        return []
    for digits in (12, 24, 60):
        left, right = format_value(link.left, digits), format_value(link.right, digits)
        if left != right:
            break
    else:
        left, right = format_value(link.left), format_value(link.right)
    return [f"left   {left}", f"right  {right}"]


def refutation(result: Result) -> str:
    """`at x = 1/2`"""
    if result.trial and (found := result.trial.counterexample):
        return "at " + ", ".join(f"{name} = {part}" for name, part in found.instance.items())
    values, it = point(result.counterexample or {}), result.claim.statement.limit
    if it is None:
        return f"at {values}" if values else ""
    return f"at arbitrarily {'small' if it.small else 'large'} {text(it.variable)}" + (
        f", with {values}" * bool(values)
    )


def statement(claim: Claim) -> list[Detail]:
    return _present(
        [
            Detail("fact" if claim.is_fact else "claim", [claim.text, limit(claim)]),
            Detail("given", hypotheses(claim)),
            Detail("variables", [variables(claim)]),
            Detail("family", list(claim.construction.families or ()) if claim.construction else []),
        ]
    )


COUNTEREXAMPLE = ("fails", "undefined", "false link", "with")  # the labels of the details that show one


def findings(result: Result) -> list[Detail]:
    """What a reader needs to see why the verdict is what it is."""
    claim, failure, certificate = result.claim, result.failure, result.certificate
    if claim.draft:
        return _present([Detail("to do", [*claim.draft, "once it says what the paper says, delete its `draft` lines"])])
    details = []
    if result.verdict == "refuted":
        details.append(Detail("fails", [refutation(result)]))
    if failure and failure.undefined is not None:
        details.append(Detail("undefined", [text(failure.undefined, claim.lets)]))
    elif failure:
        details.append(Detail("false link", [text(failure.link, claim.lets), *sides(failure)]))
    if result.trial and (found := result.trial.counterexample):
        details.append(Detail("false link", [found.requirement, f"left   {found.left}", f"right  {found.right}"]))
        details.append(Detail("with", [f"{name} = {value}" for name, value in found.shown.items()]))
    if claim.finding and result.verdict == "refuted":
        repair = claim.finding.repair and f"{claim.finding.repair} is to hold instead."
        details.append(Detail(claim.finding.kind, [claim.finding.text, repair]))
    if result.verdict == "vacuous" and certificate:
        clashing = _split(claim, certificate.hypotheses)[0]
        details.append(Detail("clash", [*clashing, limit(claim)]))
    return _present(
        [
            *details,
            Detail("holds for", [threshold(result)]),
            Detail("repair", list(result.repairs)),
            Detail("to do", [_to_repair(result)]),
            Detail("reason", [result.reason]),
            Detail("stuck at", [] if result.stuck is None else [text(result.stuck, claim.lets)]),
            Detail("advice", [result.advice]),
            Detail("rests on", [f"the cited fact {name}" for name in result.rests_on]),
            Detail("rests on", [_own_python(result)]),
            Detail("cut off", [f"{stage} ran out of time" for stage in result.cut_off] if certificate else []),
            Detail("traceback", result.bug.splitlines() if "\n" in result.bug else []),
            *_staleness(result),
        ]
    )


def _to_repair(result: Result) -> str:
    claim = result.claim
    is_news = result.verdict == "refuted" and claim.expect != "refuted" and not (result.repairs or result.trial)
    if is_news and os.path.isfile(claim.place.file):
        return f"for a range or a constant with which it holds, run: {shlex.join(['checker', 'show', claim.id])}"
    return ""


def _own_python(result: Result) -> str:
    if result.trial is None or result.verdict == "unknown":
        return ""
    return f"its own Python, run on {count(result.trial.instances, 'instance')}"


def _staleness(result: Result) -> list[Detail]:
    if result.stale is None:
        return []
    command = shlex.join(["checker", "confirm", *[result.claim.id] * (not result.stale.is_new)])
    return [*changes(result.stale), Detail("to do", [f"once it says what the paper says, run: {command}"])]


def changes(stale: Staleness) -> list[Detail]:
    """The old and the new text. Of a claim that was never confirmed there is nothing to compare."""
    details = []
    for change in [] if stale.is_new else stale.changes:
        details.append(Detail("changed", [f"the paper, at {change.passage}" if change.passage else "the claim"]))
        details += [Detail("  was", change.old), Detail("  now", change.new), Detail("  reads as", change.readings)]
    return _present(details)


def evidence(result: Result) -> list[Detail]:
    """The proof and the grid, for a reader who wants everything."""
    claim, grid, certificate = result.claim, result.grid, result.certificate
    details = [Detail("proof", list(result.argument))]
    if result.judgement and certificate:
        details.append(Detail("theorems", [", ".join(result.judgement.theorems)]))
        if result.verdict == "proved":
            details.append(Detail("not needed", _split(claim, certificate.hypotheses)[1]))
    if grid and grid.points:
        failing = f", of which {grid.failures:,} {'fails' if grid.failures == 1 else 'fail'}" if grid.failures else ""
        details.append(Detail("grid", [f"{count(grid.points, 'point')} met the hypotheses{failing}"]))
    if grid and (margin := grid.margin):
        at = f" at {point(margin.point)}" if margin.point else ""
        link = "" if margin.link is claim.statement.conclusion else f"in {text(margin.link, claim.lets)}"
        details.append(Detail("margin", [rounded(margin.value, 6) + at, link]))
    return _present(details)


def _split(claim: Claim, used: tuple[int, ...] | None) -> tuple[list[str], list[str]]:
    """The hypotheses that a certificate uses, and the others."""
    texts = list(enumerate(hypotheses(claim)))
    return [h for k, h in texts if used is None or k in used], [h for k, h in texts if not (used is None or k in used)]


def _present(details: Iterable[Detail]) -> list[Detail]:
    return [Detail(label, kept) for label, lines in details if (kept := [visible(line) for line in lines if line])]


def plain(details: Iterable[Detail]) -> str:
    return "\n".join(f"{'' if k else label:<11} {line}" for label, lines in details for k, line in enumerate(lines))


def explanation(result: Result) -> str:
    """A failure in full, for outputs that hold one block of text."""
    return plain([*statement(result.claim), *findings(result)])


def note(result: Result) -> str:
    """The one line that a table has room for."""
    claim = result.claim
    notes = [
        "stale" if result.stale and not result.stale.is_new and badge(result) != "stale" else "",
        f"fails {refutation(result)}".strip() if result.verdict == "refuted" else "",
        f"a {it.kind}: {it.text.removesuffix('.')}" if result.verdict == "refuted" and (it := claim.finding) else "",
        "; ".join(claim.construction.families or ()) if claim.construction and result.verdict == "checked" else "",
        f"rests on {_own_python(result)}" if _own_python(result) else "",
        f"holds for {threshold(result)}" if threshold(result) else "",
        *result.repairs,
        f"rests on the cited {'facts' if result.rests_on[1:] else 'fact'} {', '.join(result.rests_on)}"
        if result.rests_on
        else "",
        result.reason if verdict(result) == "unknown" else "",
        f"{result.cut_off[0]} ran out of time" if result.cut_off and verdict(result) != "unknown" else "",
    ]
    return visible("; ".join(filter(None, notes)))


_KINDS = (
    "proved",
    "proved from cited facts",
    "checked",
    "checked in Python",
    "unknown",
    "refuted",
    "vacuous",
    "refuted as expected",
    "vacuous as expected",
    "cited",
    "skipped",
    "draft",
)


def _kind(result: Result) -> str:
    if result.verdict in NEGATIVE and result.verdict_status is Status.PASSED:
        return f"{result.verdict} as expected"
    if result.trial and result.verdict == "checked":
        return "checked in Python"
    return "proved from cited facts" if result.verdict == "proved" and result.rests_on else verdict(result)


def tally(run: Run) -> dict[str, int]:
    """Expected refutations and facts are counted apart, so that a green run never reads as "the paper is right"."""
    counts = Counter(map(_kind, run.results))
    return {kind: counts[kind] for kind in _KINDS}


def summary(run: Run) -> str:
    counts = ", ".join(f"{number:,} {kind}" for kind, number in tally(run).items() if number)
    return count(len(run.results), "claim") + (f": {counts}" if counts else "")


def kinds(results: Iterable[Result]) -> str:
    """`1 fault, 2 conditions`: the findings that were reproduced."""
    found = Counter(r.claim.finding.kind for r in results if r.claim.finding and r.verdict == "refuted")
    return ", ".join(count(found[kind], kind) for kind in get_args(FindingKind) if found[kind])


def outcome(run: Run) -> str:
    if run.unfinished:
        return f"Interrupted: {count(run.unfinished, 'claim')} not finished."
    failed = Counter(result.verdict_status for result in run.results if not result.claim.draft)
    parts = [
        f"{count(failed[status], 'claim')} {what}"
        for status, what in [
            (Status.BAD_INPUT, "hit an error in a check's Python"),
            (Status.BUG, "hit a bug in the checker"),
            (Status.CONTRARY, "went against what was expected"),
            (Status.SHORT, "fell short of what was expected"),
        ]
        if failed[status]
    ]
    stale = [result.stale for result in run.results if result.stale]
    waiting = {
        "stale claim": sum(not one.is_new for one in stale),
        "unconfirmed claim": sum(one.is_new for one in stale),
        "draft": sum(bool(result.claim.draft) for result in run.results),
    }
    parts += [count(number, noun) for noun, number in waiting.items() if number]
    gate = f"Failed: {', '.join(parts)}." if parts else "Passed: every verdict is as expected."
    return f"{gate} Findings in the source: {found}." if (found := kinds(run.results)) else gate
