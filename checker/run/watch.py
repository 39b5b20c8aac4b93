"""Waiting for claims files, or their papers, to be saved."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from checker.run.errors import BadInput
from checker.run.options import settings_for
from checker.run.sources import SUFFIX, files_under, find_files, is_claims_file

POLL_SECONDS = 0.2

Snapshot = dict[str, tuple[int, int, int]]


def snapshot(paths: Iterable[Path]) -> Snapshot:
    """The state of the files that the paths name, and of the claims files near them, which they may include.

    With them go the settings, the lock file and the LaTeX files of a linked paper.
    """
    files = []
    for path in paths:
        with suppress(BadInput):
            files += find_files([path])
    for folder in {file.parent for file in files}:
        files += [file for file in folder.glob("*") if is_claims_file(file.name) or file.suffix == ".py"]
        with suppress(BadInput):
            files += _linked(folder)
    states = {}
    for file in files:
        with suppress(OSError):
            state = file.stat()
            states[os.path.abspath(file)] = state.st_mtime_ns, state.st_size, state.st_ino
    return states


def _linked(folder: Path) -> Iterator[Path]:
    yield from (above / "pyproject.toml" for above in [folder.absolute(), *folder.absolute().parents])
    settings = settings_for(folder / SUFFIX)
    yield from [settings.lock, *settings.paper] if settings.paper else []
    for top in {file.parent for file in settings.paper}:
        yield from files_under(top, lambda name: name.endswith((".tex", ".sty")) and not name.startswith("."))


def wait_for_change(paths: list[Path], before: Snapshot) -> None:
    """Returns when the files have changed and then kept still, since an editor saves in several steps."""
    previous = before
    while (now := snapshot(paths)) == before or now != previous:
        previous = now
        time.sleep(POLL_SECONDS)
