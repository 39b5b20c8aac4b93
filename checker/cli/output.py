"""Where the command line writes: the terminal, a CI job, and the report files that were asked for."""

import json
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

import click

from checker.language import InputError
from checker.report import github
from checker.report.words import visible
from checker.run.errors import BadInput
from checker.run.gate import Status

PROGRESS_AFTER_SECONDS = 0.5


def width() -> int | None:
    return max(30, shutil.get_terminal_size().columns) if sys.stdout.isatty() else None


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def echo(lines: Iterable[str], err: bool = False) -> None:
    text = "\n".join(lines)
    if on_github():  # the runner obeys these wherever they come from, a quoted line of a claims file included
        text = re.sub(r"(?m)^(\s*:):", r"\1 :", text).replace("##[", "## [")
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def echo_json(data: dict[str, Any]) -> None:
    click.echo(json.dumps(data, indent=2 if sys.stdout.isatty() else None))


def annotate(annotations: Iterable[str]) -> None:
    for annotation in annotations if on_github() else ():
        click.echo(annotation, err=True)


def refuse(error: InputError | BadInput, as_json: bool) -> Status:
    errors: list[dict[str, Any]]
    if isinstance(error, InputError):
        echo([str(error)], err=True)
        annotate(github.of_problems(error.problems))
        errors = [{**vars(problem.place), "message": problem.message} for problem in error.problems]
    else:
        echo([f"error: {visible(line)}" for line in str(error).splitlines()], err=True)
        errors = [{"message": str(error)}]
    if as_json:
        echo_json({"errors": errors, "status": int(Status.BAD_INPUT)})
    return Status.BAD_INPUT


@contextmanager
def writing(path: Path, mode: str = "w") -> Iterator[TextIO]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a" if mode == "a" else "w", encoding="utf-8", errors="replace", newline="") as file:
            yield file
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None


def create(path: Path, text: str, advice: str = "") -> None:
    """Never in the place of a file that is there."""
    try:
        with path.open("x", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except FileExistsError:
        raise BadInput(f"{path} is there already, and was left as it is. {advice}".strip()) from None
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Appears on a terminal once a run turns out to be long. It has no thread, since workers may yet be forked."""
    due, is_terminal = time.monotonic() + PROGRESS_AFTER_SECONDS, sys.stderr.isatty()
    bars: list[Any] = []

    def update(done: int, total: int) -> None:
        nonlocal due
        if not is_terminal or time.monotonic() < due:
            return
        if not bars:
            from rich import progress
            from rich.console import Console

            columns = progress.BarColumn(), progress.MofNCompleteColumn(), "claims", progress.TimeElapsedColumn()
            bar = progress.Progress(
                *columns,
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            bars.append((stack.enter_context(bar), bar.add_task("", total=total)))
        bar, task = bars[0]
        bar.update(task, completed=done, refresh=True)
        due = time.monotonic() + 0.08

    with ExitStack() as stack:
        yield update
