"""Looking at claims: `show`, `list` and `findings`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from checker.cli import output
from checker.cli.request import Request, merged, takes
from checker.language import read_point
from checker.language.claims import CHECKS_SUFFIX, Claim, Lemma
from checker.report import as_json, findings, terminal
from checker.report.at_point import at_point
from checker.run import library, sources
from checker.run.errors import BadInput
from checker.run.gate import Status
from checker.run.papers import Papers


@click.command("show")
@click.argument("names", nargs=-1, required=True, metavar="ID [PATH]...")
@click.option("--at", multiple=True, metavar="eps=1/6,n=10^6", help="Evaluate at this point instead of checking.")
@takes("timeout", "jobs", "no_cache", "proofs", "grid_only", "run_python", "grid", "points", "format")
def show_command(request: Request, names: tuple[str, ...], at: tuple[str, ...]) -> Status:
    """Show a lemma or a claim in full: statement, hypotheses, source, verdict, proof, margin and time.

    ID may be a pattern. Without a PATH it is looked for in your own files (those of [tool.checker], or else those in
    the working folder), and then in the library.
    """
    lemmas, claims = find(request, names)
    if at:
        return _show_at(request, claims, ", ".join(at))
    run = request.run(claims, request.options(explain=True, narrow=True, sharpen=True), Papers(lemmas))
    return request.report(run, terminal.lemmas_in_full(lemmas, run, output.width()), gates=False)


@click.command("list")
@click.argument("names", nargs=-1, metavar="[PATTERN]... [PATH]...")
@takes("only", "run_python", "format")
def list_command(request: Request, names: tuple[str, ...]) -> Status:
    """List claims without checking them: your own if there are any (see `show`), or else the library's."""
    lemmas, claims = find(request, names)
    if request.format == "json":
        output.echo_json(as_json.of_listing(claims))
    else:
        output.echo(terminal.listing(lemmas, claims, output.width()))
    return Status.PASSED


@click.command("findings")
@click.argument("names", nargs=-1, metavar="[PATTERN]... [PATH]...")
@takes("timeout", "jobs", "no_cache", "proofs", "run_python", "format")
def findings_command(request: Request, names: tuple[str, ...]) -> Status:
    """Check the claims that are marked as findings, and their repairs, and print them as Markdown.

    They are looked for as by `list`.
    """
    lemmas, claims = find(request, names)
    marked = [claim for claim in claims if claim.finding or sources.is_unloaded(claim)]
    repairs = {claim.finding.repair for claim in marked if claim.finding}
    known = sources.claims_of(lemmas)
    if missing := sorted(repairs - {"", *[claim.id for claim in known]}):
        raise BadInput(f"The repair {missing[0]} is in another file. Name that file as well.")
    run = request.run([*marked, *[claim for claim in known if claim.id in repairs]], request.options(), Papers(lemmas))
    status = request.report(run, ["\n".join(findings.page(run.results)).rstrip()], gates=False)
    if status is not Status.PASSED and request.format != "json":
        output.echo(terminal.overview(run, output.width()), err=True)
    return status


def find(request: Request, names: Sequence[str]) -> tuple[list[Lemma], list[Claim]]:
    """The claims that a mix of paths and patterns names, and all the lemmas that were read to find them."""
    paths = [Path(name) for name in names if is_path(name)]
    patterns = [name for name in names if not is_path(name)] + list(request.only)
    own = request.settings.paths or sorted(path for path in Path().glob("*") if sources.is_source(path.name))
    lemmas = sources.read(paths or own, request.run_python)
    claims = sources.claims_of(lemmas)
    if not paths and not (claims and all(sources.matching(claims, pattern) for pattern in patterns)):
        seen = {os.path.realpath(lemma.place.file) for lemma in lemmas}
        lemmas += sources.read(file for file in sources.find_files(library.folders()) if str(file) not in seen)
    return lemmas, sources.select(lemmas, patterns)


def is_path(name: str) -> bool:
    """A folder that holds no claims is more likely to share its name with a lemma than to be meant."""
    if name.lower().endswith((sources.SUFFIX, CHECKS_SUFFIX)) or os.sep in name or "/" in name:
        return True
    return os.path.isdir(name) and any(sources.files_under(Path(name), sources.is_source))


def _show_at(request: Request, claims: Sequence[Claim], text: str) -> Status:
    if not (claims := [claim for claim in claims if not claim.construction]):
        raise BadInput("--at evaluates a formula, and a check in Python has none.")
    values = {x.value: value for x, value in read_point(text, merged(claims)).items()}
    readings = [
        (claim, at_point(claim, {x: values[x.value] for x in claim.statement.variables if x.value in values}))
        for claim in claims
    ]

    def lines() -> Iterator[str]:
        for position, (claim, details) in enumerate(readings):
            yield "\n" * bool(position) + click.style(claim.id, bold=True)
            yield from terminal.details(details, output.width())

    if request.format == "json":
        output.echo_json({"claims": [{"id": claim.id, **dict(details)} for claim, details in readings]})
    else:
        output.echo(lines())
    return Status.PASSED
