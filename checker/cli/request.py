"""The options that commands share, and the run that they ask for."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property, reduce, wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from checker.cli import output
from checker.kernel.statement import Statement
from checker.kernel.terms import TRUE, Term
from checker.language import InputError, read_axis
from checker.language.claims import Axis, Claim
from checker.report import as_json, github, html, junit, markdown, words
from checker.run.errors import BadInput
from checker.run.gate import Status
from checker.run.options import MAX_JOBS, MAX_TIMEOUT, Options, Settings, find_settings, is_timeout
from checker.run.papers import Papers
from checker.run.result import Memory, Run
from checker.run.sources import claims_of
from checker.run.store import Store


def _seconds(_: click.Context, __: click.Parameter, value: float | None) -> float | None:
    if value is not None and not is_timeout(value):
        raise click.BadParameter(f"give a number of seconds above 0 and at most {MAX_TIMEOUT}.")
    return value


def _report_file(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    # `--junit *.claims` would hand the first file to the option.
    if path is not None and Path(os.path.realpath(path)).suffix.lower() in (
        ".claims",
        ".tex",
        ".sty",
        ".py",
        ".lock",
        ".toml",
    ):
        raise click.BadParameter(f"{path} would be overwritten. Name the report file first.")
    return path


def _file_option(name: str, description: str) -> Any:
    kind = click.Path(dir_okay=False, readable=False, path_type=Path)
    return click.option(name, type=kind, metavar="FILE", callback=_report_file, help=description)


_OPTIONS = {
    "only": click.option(
        "--only", "-k", multiple=True, metavar="PATTERN", help="A lemma, a claim, a source, or a pattern with * and ?."
    ),
    "timeout": click.option(
        "--timeout", type=float, metavar="SECONDS", callback=_seconds, help="For each claim.  [default: 10]"
    ),
    "jobs": click.option(
        "--jobs", "-j", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Workers.  [default: one for each core]"
    ),
    "scheduler": click.option("--scheduler", default="", metavar="ADDRESS", help="Search on this Dask cluster."),
    "no_cache": click.option("--no-cache", is_flag=True, help="Neither read nor write stored proofs."),
    "proofs": click.option(
        "--proofs",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="FOLDER",
        help="Where proofs are stored.  [default: .proofs beside each file]",
    ),
    "grid_only": click.option("--grid-only", is_flag=True, help="Search for no proofs, and expect `checked` instead."),
    "run_python": click.option("--run-python", is_flag=True, help="Run the Python in your .checks.py files."),
    "grid": click.option("--grid", multiple=True, metavar="'n in 2..100'", help="Replace a variable's grid."),
    "points": _file_option("--points", "Write every grid point, with its sides and margin, as CSV."),
    "format": click.option("--format", type=click.Choice(["text", "json"]), default="text", help="What to print."),
    "junit": _file_option("--junit", "Write a JUnit XML report."),
    "markdown": _file_option("--markdown", "Write a Markdown summary."),
    "html": _file_option("--html", "Write a page to read, with proofs, plots and coverage."),
}


@dataclass(frozen=True)
class Request:
    """The shared options as given. What was not given comes from the settings."""

    only: tuple[str, ...] = ()
    timeout: float | None = None
    jobs: int | None = None
    scheduler: str = ""
    no_cache: bool = False
    proofs: Path | None = None
    grid_only: bool = False
    run_python: bool = False
    grid: tuple[str, ...] = ()
    points: Path | None = None
    format: str = "text"
    junit: Path | None = None
    markdown: Path | None = None
    html: Path | None = None

    @cached_property
    def settings(self) -> Settings:
        return find_settings(Path())

    @property
    def store(self) -> Store:
        return Store(self.proofs or self.settings.proofs)

    def options(self, **changes: Any) -> Options:
        store = self.store if self.settings.cache and not self.no_cache else None
        options = Options(self.timeout or self.settings.timeout, store, self.grid_only, explain=bool(self.html))
        return replace(options, scheduler=self.scheduler, **changes)

    def run(
        self, claims: Sequence[Claim], options: Options, papers: Papers | None = None, memory: Memory | None = None
    ) -> Run:
        """Checks `claims`. The lemmas of `papers` hold the `choose` claims that they may come after."""
        from checker.report.points import Points  # not at the top, since `list` runs nothing
        from checker.run.batch import Batch

        if self.points and self.scheduler:
            raise BadInput("--points writes a file here and --scheduler runs the grids elsewhere. Give one of them.")
        for path in filter(None, [self.points, self.junit, self.markdown, self.html]):
            with output.writing(path):  # fails now rather than after the run, and leaves no old report in place
                pass
        claims, papers = with_grids(claims, self.grid), papers or Papers()
        with ExitStack() as stack:
            points = Points(claims, Path(stack.enter_context(TemporaryDirectory()))) if self.points else None
            jobs = self.jobs or self.settings.jobs
            batch = Batch([*claims, *claims_of(papers.lemmas)], replace(options, points=points), jobs, memory)
            with batch, output.progress_bar() as progress:
                run = papers.check(batch, claims, progress)
            if self.points and points:
                with output.writing(self.points) as file:
                    points.join(claims, file)
        return run

    def report(self, run: Run, lines: Iterable[str], gates: bool = True) -> Status:
        """Prints `lines` or the JSON, and writes the other reports. A command that `gates` reports to the CI job."""
        if self.format == "json":
            output.echo_json(as_json.of_run(run))
        else:
            output.echo(lines)
        for problem in dict.fromkeys(result.unsaved for result in run.results if result.unsaved):
            output.echo([f"warning: a proof was not stored in {words.visible(problem)}"], err=True)
        if gates:
            output.annotate(github.of_run(run))
            self._write_reports(lambda: junit.of_run(run), lambda: markdown.of_run(run), to_job=True)
        return run.status

    def write_page(self, run: Run, papers: Papers) -> None:
        if self.html:
            page = html.of_run(run, papers)
            with output.writing(self.html) as file:
                file.write(page)

    def guarded(self, work: Callable[[], Status]) -> Status:
        try:
            return work()
        except (InputError, BadInput) as error:
            message = str(error)
            with suppress(BadInput):
                self._write_reports(lambda: junit.of_error(message), lambda: markdown.of_error(message), to_job=False)
            if self.html:
                with suppress(BadInput), output.writing(self.html) as file:
                    file.write(html.of_error(message))
            return output.refuse(error, self.format == "json")

    def _write_reports(self, xml: Callable[[], str], summary: Callable[[], str], to_job: bool) -> None:
        job = os.environ.get("GITHUB_STEP_SUMMARY") if to_job and output.on_github() else None
        for path, mode, content in [(self.junit, "w", xml), (self.markdown, "w", summary), (job, "a", summary)]:
            if path:
                with output.writing(Path(path), mode) as file:
                    file.write(content())


def takes(*names: str) -> Callable[[Callable[..., Status]], Callable[..., Status]]:
    """Gives a command the named shared options, or all of them, as a `Request` in its first argument."""

    def decorate(command: Callable[..., Status]) -> Callable[..., Status]:
        return reduce(lambda inner, name: _OPTIONS[name](inner), reversed(names or list(_OPTIONS)), takes_none(command))

    return decorate


def takes_none(command: Callable[..., Status]) -> Callable[..., Status]:
    """For a command that needs the settings and the handling of bad input, but no shared option."""

    @wraps(command)
    def invoke(**given: Any) -> Status:
        request = Request(**{field.name: given.pop(field.name) for field in fields(Request) if field.name in given})
        return request.guarded(lambda: command(request, **given))

    return invoke


def merged(claims: Sequence[Claim]) -> Claim:
    """A claim with the variables of all of them, against which an option's names are read."""
    variables = {x.value: x for claim in reversed(claims) for x in claim.statement.variables}
    return replace(claims[0], statement=Statement(tuple(variables.values()), TRUE))


def with_grids(claims: Sequence[Claim], texts: Sequence[str]) -> list[Claim]:
    """Each `--grid` replaces the grid of its variable, in the claims that have one of that name."""
    changed, names = list(claims), set[str]()
    for text in texts:
        name = read_axis(text, merged(claims)).variable.value
        if name in names:
            raise BadInput(f"--grid is given twice for {name}. List all its values in one.")
        names.add(name)
        axes: dict[Term, Axis] = {}  # by variable: one name may be an integer in one lemma and real in the next
        for position, claim in enumerate(changed):
            for x in [x for x in claim.statement.variables if x.value == name]:
                axes[x] = axes.get(x) or read_axis(text, claim)
                changed[position] = replace(
                    claim, grid=(*[old for old in claim.grid if old.variable is not x], axes[x])
                )
    return changed
