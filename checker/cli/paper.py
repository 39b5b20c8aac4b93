"""Claims and their LaTeX source: `init`, `coverage`, `confirm` and `latex`."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from checker.cli import output
from checker.cli.check import or_default, paths_argument
from checker.cli.request import Request, takes, takes_none
from checker.cli.show import find, is_path
from checker.language.claims import Claim
from checker.paper.drafting import draft
from checker.paper.staleness import Staleness
from checker.report import as_json, coverage, terminal, typeset, words
from checker.run import sources
from checker.run.errors import BadInput
from checker.run.gate import Status
from checker.run.options import Settings
from checker.run.papers import Papers
from checker.run.project import paper_of

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
_NO_PAPER = 'No paper is linked. Put `paper = "paper.tex"` under [tool.checker] in pyproject.toml'


@click.command("init")
@click.argument("files", nargs=-1, required=True, type=_FILE, metavar="PAPER.tex...")
@click.option("--output", "-o", "target", type=_FILE, metavar="FILE", help="- prints it.  [default: PAPER.claims]")
@takes_none
def init_command(request: Request, files: tuple[Path, ...], target: Path | None) -> Status:
    """Draft claims from a paper's relations, and link the paper in a new pyproject.toml. Nothing is overwritten."""
    settings, target = request.settings, target or Path(files[0].stem + sources.SUFFIX)
    is_linked = {file.resolve() for file in files} <= {file.resolve() for file in settings.paper}
    if str(target) != "-" and not sources.is_claims_file(target.name):
        raise BadInput(f"The name of the new file must end in {sources.SUFFIX}, and not start with a dot.")
    whole = settings if is_linked else Settings(paper=files)
    drafts = draft(paper_of(whole), files if is_linked and len(files) < len(settings.paper) else ())
    if not drafts.claims:
        found = f" {words.count(drafts.left_out, 'relation')} could not be read." if drafts.left_out else ""
        raise BadInput(f"No theorem, proof or labelled equation in {files[0]} has a relation to draft.{found}")
    if str(target) == "-":
        output.echo([drafts.text.rstrip()])
        return Status.PASSED
    output.create(target, drafts.text, "Name another with --output.")
    lines = [f"Wrote {target}: {words.count(drafts.claims, 'draft')}."]
    lines += [f"Left as comments, with the reason: {words.count(drafts.left_out, 'relation')}."] * bool(drafts.left_out)
    lines += [] if is_linked else _link(files, settings)
    lines += ["Next: compare each draft with the paper, delete its `draft` lines, and run:", "  checker confirm"]
    output.echo(map(words.visible, [*lines, "  checker check"]))
    return Status.PASSED


def _link(files: Sequence[Path], settings: Settings) -> list[str]:
    file = settings.folder / "pyproject.toml"
    names = [Path(os.path.relpath(paper, settings.folder)).as_posix() for paper in [*settings.paper, *files]]
    table = ["[tool.checker]", f"paper = {json.dumps(list(dict.fromkeys(names)), ensure_ascii=False)}"]
    if os.path.lexists(file):
        return [f"The paper is not linked yet. Put this in {words.file_name(file)}:", *[f"  {line}" for line in table]]
    output.create(file, "\n".join(table) + "\n")
    return [f"Wrote {file}, which links the paper."]


@click.command("coverage")
@paths_argument
@click.option("--paper", multiple=True, type=_FILE, metavar="FILE", help="In place of the linked paper, with no lock.")
@takes("timeout", "jobs", "no_cache", "proofs", "grid_only", "run_python", "format", "html")
def coverage_command(request: Request, paths: tuple[Path, ...], paper: tuple[Path, ...]) -> Status:
    """Show, for each theorem and step of the paper, what is proved, checked, cited, prose or untouched."""
    lemmas = sources.read(or_default(paths, request), request.run_python)
    papers = Papers(lemmas, paper, request.settings)
    if not papers.projects:
        raise BadInput(f"{_NO_PAPER}, or give --paper.")
    run = request.run(sources.select(lemmas), request.options(), papers)
    sections = papers.coverage(run)
    request.write_page(run, papers)
    if request.format == "json":
        output.echo_json(as_json.of_run(run) | coverage.as_json(sections))
    else:
        output.echo([*coverage.lines(sections, output.width()), *terminal.closing(run, output.width())])
    return run.status


@click.command("confirm")
@click.argument("names", nargs=-1, metavar="[PATTERN]... [PATH]...")
@takes("only", "run_python")
def confirm_command(request: Request, names: tuple[str, ...]) -> Status:
    """Record in checker.lock that claims say what the paper now says.

    Without a PATTERN, only the claims that were never confirmed. One that has gone stale must be named; '*' names all.
    """
    patterns = [name for name in names if not is_path(name)] + list(request.only)
    lemmas = sources.read(or_default([Path(name) for name in names if is_path(name)], request), request.run_python)
    papers, claims = Papers(lemmas), sources.select(lemmas, patterns)
    if not papers.projects:
        raise BadInput(f"{_NO_PAPER}.")
    pending = [(claim, stale) for claim in claims if (stale := papers.staleness(claim))]
    chosen = [(claim, stale) for claim, stale in pending if patterns or stale.is_new]
    left = [(claim, stale) for claim, stale in pending if not (patterns or stale.is_new)]
    for project in papers.projects.values():
        own = [claim for claim, _ in chosen if papers.project(claim) is project]
        project.confirm(own, sources.claims_of(lemmas))
    drafts = sum(bool(claim.draft) for claim in claims)
    unlinked = sum(not claim.draft and papers.project(claim) is None for claim in claims)
    counts = [f"Confirmed {words.count(len(chosen), 'claim')}."]
    counts += [f"Stale, and to be confirmed by name: {words.count(len(left), 'claim')}."] * bool(left)
    counts += [f"Left out: {words.count(drafts, 'draft')}."] * bool(drafts)
    counts += [f"With no source in the paper: {words.count(unlinked, 'claim')}."] * bool(unlinked)
    output.echo([*_listed(chosen, "confirmed"), *_listed(left, "not confirmed"), " ".join(counts)])
    return Status.SHORT if left or (drafts and patterns) else Status.PASSED


def _listed(claims: Sequence[tuple[Claim, Staleness]], outcome: str) -> Iterator[str]:
    for claim, stale in claims:
        yield f"{click.style(claim.id, bold=True)}: {outcome} against {words.visible(words.origin(claim))}"
        if not stale.is_new:
            yield from (*terminal.details([*words.statement(claim), *words.changes(stale)], output.width()), "")


@click.command("latex")
@click.argument("names", nargs=-1, metavar="[PATTERN]... [PATH]...")
@takes("only")
def latex_command(request: Request, names: tuple[str, ...]) -> Status:
    """Print claims as LaTeX, with their hypotheses. They are found as by `list`, and not checked."""
    output.echo(["\n\n".join("\n".join(typeset.paragraph(claim)) for claim in find(request, names)[1])])
    return Status.PASSED
