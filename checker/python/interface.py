"""`prove`, `check`, and the results they return."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias, overload

from checker.language.claims import Claim, Verdict
from checker.paper.pasted import read_pasted
from checker.python.refusals import already_decided, float_refused
from checker.report import as_json, typeset, words
from checker.run import result, sources, stages
from checker.run.batch import Batch
from checker.run.errors import BadInput
from checker.run.gate import Status
from checker.run.options import DEFAULT_TIMEOUT, MAX_JOBS, MAX_TIMEOUT, Options, find_settings, is_timeout
from checker.run.papers import Papers
from checker.run.result import Run
from checker.run.store import Store
from checker.run.workers import Lost, attempt

if TYPE_CHECKING:
    from sympy import Basic

    from checker.python.from_sympy import Translation

Formula: TypeAlias = "str | Basic"


class Result:
    """The verdict on one claim. Values are text in the claim language, as in the JSON of the command line."""

    def __init__(self, inner: result.Result, has_expectation: bool = True) -> None:
        fields, self._inner = as_json.of_result(inner), inner
        self.id: str = inner.claim.id
        self.verdict: Verdict = inner.verdict
        self.passed: bool = inner.status is Status.PASSED  # the verdict is the expected one: for `prove`, `proved`
        self.counterexample: dict[str, str] | None = fields["counterexample"]
        self.threshold: str | None = fields["threshold_formula"]
        self.theorems: tuple[str, ...] = tuple(fields["theorems"])
        self.rests_on: tuple[str, ...] = inner.rests_on
        self.grid_points: int = fields["grid_points"]
        self.reason: str = inner.reason
        self.seconds: float = inner.seconds
        self._heading = f"{self.id}: {words.headline(inner)}" if has_expectation else inner.verdict

    @cached_property
    def _explained(self) -> result.Result:
        """To put a proof into words takes about as long as to replay it, so it waits until someone asks."""
        inner = self._inner
        lines = attempt(stages.argument, inner.claim, inner.certificate) if inner.certificate else ()
        return replace(inner, argument=(lines.reason,) if isinstance(lines, Lost) else lines)

    @property
    def proof(self) -> tuple[str, ...]:
        return self._explained.argument

    @property
    def latex(self) -> str:
        """The claim with its hypotheses, as a paragraph."""
        return "\n".join(typeset.paragraph(self._inner.claim))

    def as_dict(self) -> dict[str, Any]:
        return as_json.of_result(self._explained)

    def __bool__(self) -> bool:
        """True for `proved` alone, so that `assert prove(...)` means what it says."""
        return self.verdict == "proved"

    def _details(self) -> list[words.Detail]:
        return [*words.statement(self._inner.claim), *words.findings(self._inner), *words.evidence(self._explained)]

    def __repr__(self) -> str:
        return f"{self._heading}\n{words.plain(self._details())}"

    def _repr_html_(self) -> str:
        rows = [[label, "\n".join(lines)] for label, lines in self._details()]
        return _html(self._heading, rows)


class Report(tuple[Result, ...]):
    """The results of `check`, in the order of the files."""

    _run: Run

    @property
    def status(self) -> int:
        """The exit status of the same run on the command line."""
        return int(self._run.status)

    @property
    def passed(self) -> bool:
        return self._run.status is Status.PASSED

    def __bool__(self) -> bool:
        return self.passed

    @overload
    def __getitem__(self, key: SupportsIndex | str) -> Result: ...
    @overload
    def __getitem__(self, key: slice) -> tuple[Result, ...]: ...
    def __getitem__(self, key: SupportsIndex | str | slice) -> Result | tuple[Result, ...]:
        """By position, or by a claim's id."""
        if not isinstance(key, str):
            return super().__getitem__(key)
        found = [item for item in self if item.id == key]
        if len(found) != 1:
            raise KeyError(f"{len(found)} claims have the id {key}")
        return found[0]

    def _rows(self) -> list[list[str]]:
        return [[inner.claim.id, words.headline(inner), words.note(inner)] for inner in self._run.results]

    def _heading(self) -> str:
        return f"{words.summary(self._run)}. {words.outcome(self._run)}"

    def __repr__(self) -> str:
        lines = [f"{name}: {headline}" + f" ({note})" * bool(note) for name, headline, note in self._rows()]
        return "\n".join([*lines, self._heading()])

    def _repr_html_(self) -> str:
        return _html(self._heading(), self._rows())


def _html(heading: str, rows: list[list[str]]) -> str:
    """The cells are `code` elements, which a notebook's MathJax leaves alone."""
    cell = '<td style="text-align: left; vertical-align: top"><code style="white-space: pre-wrap">{}</code></td>'
    body = "".join(f"<tr>{''.join(cell.format(escape(text)) for text in row)}</tr>" for row in rows)
    return f"<div><strong>{escape(heading)}</strong><table>{body}</table></div>"


def prove(
    formula: Formula,
    given: Formula | Iterable[Formula] = (),
    *,
    ints: Formula | Iterable[Formula] = (),
    for_large: Formula | None = None,
    for_small: Formula | None = None,
    depending_on: Formula | Iterable[Formula] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Result:
    """Decides a formula for all values of its variables that meet `given`.

    A name is real unless `ints` lists it. A sympy symbol's assumptions (`integer`, `positive`, ...) count as well.
    """
    texts = _Texts()
    conclusion, hypotheses, integers = texts.one(formula), texts.many(given), texts.many(ints)
    large, small = [None if name is None else texts.one(name) for name in (for_large, for_small)]
    parameters = texts.many(depending_on)
    if texts.sympy:
        hypotheses, integers = texts.sympy.hypotheses + hypotheses, integers + texts.sympy.integers
    claim = read_pasted(conclusion, hypotheses, integers, large, parameters, small)
    return Result(_run([claim], Papers(), Options(_seconds(timeout)), 0).results[0], has_expectation=False)


def check(
    *paths: str | os.PathLike[str],
    only: str | Iterable[str] = (),
    timeout: float | None = None,
    jobs: int = 0,
    cache: bool | None = None,
    grid_only: bool = False,
    run_python: bool = False,
) -> Report:
    """Checks files and folders as `checker check` does: in this process, or with `jobs`, in that many workers."""
    settings = find_settings(Path())
    if type(jobs) is not int or not 0 <= jobs <= MAX_JOBS:
        raise BadInput(f"jobs must be a whole number from 0 to {MAX_JOBS}.")
    store = Store(settings.proofs) if (settings.cache if cache is None else cache) else None
    options = Options(_seconds(settings.timeout if timeout is None else timeout), store, grid_only)
    lemmas = sources.read(map(Path, paths or settings.paths or ["."]), run_python)
    claims = sources.select(lemmas, [only] if isinstance(only, str) else list(only))
    run = _run(claims, Papers(lemmas), options, jobs)
    report = Report(map(Result, run.results))
    report._run = run
    return report


def _seconds(timeout: float) -> float:
    if not is_timeout(timeout):
        raise BadInput(f"timeout must be a number of seconds above 0 and at most {MAX_TIMEOUT}.")
    return timeout


def _run(claims: Sequence[Claim], papers: Papers, options: Options, jobs: int) -> Run:
    with Batch([*claims, *sources.claims_of(papers.lemmas)], options, jobs) as batch:
        run = papers.check(batch, claims)
    if run.unfinished:
        raise KeyboardInterrupt
    return run


class _Texts:
    """Arguments as text. sympy is not imported for a caller who does not use it."""

    def __init__(self) -> None:
        self.sympy: Translation | None = None

    def one(self, formula: object) -> str:
        if isinstance(formula, str):
            return formula
        if isinstance(formula, bool):
            raise already_decided(formula)
        if isinstance(formula, float):
            raise float_refused(formula)
        if "sympy" not in sys.modules or not isinstance(formula, sys.modules["sympy"].Basic):
            raise BadInput(
                f"A formula is a string or a sympy expression, and this is of type {type(formula).__name__}."
            )
        from checker.python.from_sympy import Translation

        self.sympy = self.sympy or Translation()
        return self.sympy.formula(formula)

    def many(self, formulas: object) -> list[str]:
        if isinstance(formulas, Iterable) and not isinstance(formulas, str | bytes):
            return [self.one(formula) for formula in formulas]
        return [self.one(formulas)]
