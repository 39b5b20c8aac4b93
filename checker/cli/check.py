"""The gates: `check`, `all` and `replay`."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from checker.cli import output
from checker.cli.request import Request, takes
from checker.report import terminal, words
from checker.run import library, sources
from checker.run.errors import BadInput
from checker.run.gate import Status
from checker.run.options import Options
from checker.run.papers import Papers
from checker.run.result import Memory
from checker.run.watch import snapshot, wait_for_change

paths_argument = click.argument("paths", nargs=-1, type=click.Path(readable=False, path_type=Path))
watch_option = click.option("--watch", is_flag=True, help="Check again on every save, and only what changed.")


@click.command("check")
@paths_argument
@takes()
@watch_option
def check_command(request: Request, paths: tuple[Path, ...], watch: bool) -> Status:
    """Check the claims in files and folders.

    Without PATHS: those of [tool.checker] in pyproject.toml, or else the working folder.
    """
    return (_watch if watch else _check)(request, or_default(paths, request), request.only, request.options())


@click.command("all")
@click.argument("patterns", nargs=-1)
@takes()
@watch_option
def all_command(request: Request, patterns: tuple[str, ...], watch: bool) -> Status:
    """Check the lemma library that comes with the package, or the part of it that PATTERNS name."""
    return (_watch if watch else _check)(request, library.folders(), patterns + request.only, request.options())


@click.command("replay")
@paths_argument
@click.option("--library", "packaged", is_flag=True, help="Replay what `checker all` has stored.")
@takes("only", "timeout", "jobs", "proofs", "run_python", "format", "junit", "markdown", "html")
def replay_command(request: Request, paths: tuple[Path, ...], packaged: bool) -> Status:
    """Check stored proofs with the kernel alone: nothing is searched for, and nothing is stored.

    A claim without a valid stored proof is `unknown`. Facts, and claims that expect `checked`, run their grids.
    """
    chosen = [*paths, *library.folders()] if packaged else or_default(paths, request)
    return _check(request, chosen, request.only, request.options(replay_only=True, store=request.store))


def or_default(paths: Sequence[Path], request: Request) -> list[Path]:
    return list(paths or request.settings.paths or [Path()])


def _check(
    request: Request, paths: list[Path], patterns: Sequence[str], options: Options, memory: Memory | None = None
) -> Status:
    lemmas = sources.read(paths, request.run_python)
    claims, papers = sources.select(lemmas, patterns), Papers(lemmas)
    run = request.run(claims, options, papers, memory)
    request.write_page(run, papers)
    status = request.report(run, terminal.overview(run, output.width()))
    if memory is not None and not run.unfinished:
        output.echo([f"{words.count(run.decided, 'claim')} checked afresh."], err=True)
    return status


def _watch(request: Request, paths: list[Path], patterns: Sequence[str], options: Options) -> Status:
    if request.points:
        raise BadInput("--points writes every claim's grid and --watch skips unchanged claims. Give one of them.")
    sources.find_files(paths)
    memory: Memory = {}
    with suppress(KeyboardInterrupt):
        while True:
            before = snapshot(paths)  # taken first, so that a save during the run is not missed
            if request.guarded(lambda: _check(request, paths, patterns, options, memory)) is Status.INTERRUPTED:
                break
            output.echo(["Watching for changes. Ctrl-C stops."], err=True)
            wait_for_change(paths, before)
            click.clear()
    return Status.INTERRUPTED
