"""How to run claims, and the `[tool.checker]` table that gives a project's defaults."""

import os
import tomllib
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from checker.grid import GridReport, Reading
from checker.kernel.certificate import Certificate, Step
from checker.language.claims import Claim
from checker.language.errors import suggestion
from checker.run.errors import BadInput
from checker.run.store import Store

DEFAULT_TIMEOUT = 10.0
MAX_TIMEOUT = 1_000_000
MAX_JOBS = 256


class Swept(NamedTuple):
    """What several workers have found on one claim's grid."""

    report: GridReport
    is_whole: bool
    seconds: float  # of the longest share


@dataclass(frozen=True)
class Options:
    timeout: float = DEFAULT_TIMEOUT  # seconds for each claim
    store: Store | None = None
    grid_only: bool = False
    replay_only: bool = False
    explain: bool = False  # put the proof into words
    proofs: Mapping[str, Step] = field(default_factory=dict)  # of the claims that the one at hand cites, by id
    scheduler: str = ""  # the address of a Dask scheduler that is to do the searching
    offered: Certificate | None = None  # what the cluster found for the claim at hand, to be replayed here
    swept: Swept | None = None  # the grid of the claim at hand, if it has been run already
    sharpen: bool = False  # spend time on repairs, and on least thresholds that take a search at each value
    narrow: bool = False  # spend time on finding the hypotheses that the proof can do without
    points: Callable[[Claim], AbstractContextManager[Callable[[Reading], None]]] | None = None  # gets every grid point


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Settings:
    paths: tuple[Path, ...] = ()
    timeout: float = DEFAULT_TIMEOUT
    jobs: int = field(default_factory=processors)
    cache: bool = True
    proofs: Path | None = None
    paper: tuple[Path, ...] = ()
    bind: tuple[tuple[str, str], ...] = ()  # a label, and the proof that it is given to
    elsewhere: tuple[str, ...] = ()  # patterns for the sources that are not in the paper
    folder: Path = field(default=Path(), compare=False)  # of the pyproject.toml

    @property
    def lock(self) -> Path:
        return self.folder / "checker.lock"


def is_timeout(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value <= MAX_TIMEOUT


def _is_path(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable() and value != ""


def _are_paths(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_path, value))


_KEYS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "paths": ("a list of files and folders", _are_paths),
    "timeout": (f"a number of seconds above 0 and at most {MAX_TIMEOUT}", is_timeout),
    "jobs": (f"a whole number from 1 to {MAX_JOBS}", lambda value: type(value) is int and 1 <= value <= MAX_JOBS),
    "cache": ("true or false", lambda value: isinstance(value, bool)),
    "proofs": ("the name of a folder", _is_path),
    "paper": ("a LaTeX file, or a list of them", lambda value: _is_path(value) or _are_paths(value)),
    "bind": ("a table of labels and proofs", lambda value: isinstance(value, dict) and _are_paths([*value.values()])),
    "elsewhere": ("a list of patterns", _are_paths),
}


def find_settings(start: Path) -> Settings:
    """From the nearest pyproject.toml, in `start` or above it, that has the table. Its paths are relative to it."""
    for folder in [start.absolute(), *start.absolute().parents]:
        file = folder / "pyproject.toml"
        if not os.path.isfile(file):
            continue
        try:
            tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool")
        except (OSError, ValueError, RecursionError) as error:
            raise BadInput(f"{file}: cannot read the settings: {error}") from None
        if isinstance(tools, dict) and "checker" in tools:
            return _settings(tools["checker"], file)
    return Settings()


def settings_for(file: Path) -> Settings:
    """Those that link a file of claims to its paper: the working folder's if they name it, or else the nearest."""
    here = find_settings(Path())
    if here.paper and any(file.resolve().is_relative_to(path.resolve()) for path in here.paths):
        return here
    return find_settings(file.resolve().parent)


def _settings(table: Any, file: Path) -> Settings:
    if not isinstance(table, dict):
        raise BadInput(f"{file}: tool.checker must be a table.")
    problems = [
        f"{file}: [tool.checker] has no setting {key!r}.{suggestion(key, _KEYS)}"
        if key not in _KEYS
        else f"{file}: {key} in [tool.checker] must be {_KEYS[key][0]}."
        for key, value in table.items()
        if key not in _KEYS or not _KEYS[key][1](value)
    ]
    if problems:
        raise BadInput("\n".join(problems))
    paths = tuple(file.parent / path for path in table.get("paths", ()))
    proofs = file.parent / table["proofs"] if "proofs" in table else None
    named = table.get("paper", ())
    paper = tuple(file.parent / name for name in dict.fromkeys([named] if isinstance(named, str) else named))
    bind, elsewhere = tuple(table.get("bind", {}).items()), tuple(table.get("elsewhere", ()))
    read = Settings(**table, folder=file.parent)
    return replace(read, paths=paths, proofs=proofs, paper=paper, bind=bind, elsewhere=elsewhere)
