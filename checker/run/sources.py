"""From paths and patterns to the claims that they name."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from checker.language import InputError, Problem, Reader
from checker.language.claims import CHECKS_SUFFIX, Claim, Lemma
from checker.language.errors import suggestion
from checker.run import library
from checker.run.errors import BadInput

SUFFIX = ".claims"

# What a pattern is held against. The first of these that matches anything decides.
_NAMES: tuple[Callable[[Claim], tuple[str, ...]], ...] = (
    lambda claim: (claim.id, claim.lemma),
    lambda claim: (claim.name,),
    lambda claim: (claim.source, *claim.source.split(", "), Path(claim.place.file).stem.removesuffix(".checks")),
)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Each file once, in a fixed order. A path that yields none is an error, so that a typo never passes."""
    files: dict[str, Path] = {}
    for path in paths:
        if not os.path.exists(path):
            siblings = map(str, path.parent.glob(f"*{SUFFIX}")) if os.path.isdir(path.parent) else ()
            raise BadInput(f"There is no file or folder {path}.{suggestion(str(path), siblings)}")
        found = list(files_under(path, is_source)) if path.is_dir() else [path]
        if not found:
            raise BadInput(f"There is no {SUFFIX} file in {path}.")
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def is_claims_file(name: str) -> bool:
    """Hidden files are left out: editors and file managers keep their own notes in them."""
    return name.lower().endswith(SUFFIX) and not name.startswith(".")


def is_checks_file(name: str) -> bool:
    return name.lower().endswith(CHECKS_SUFFIX) and not name.startswith(".")


def is_source(name: str) -> bool:
    return is_claims_file(name) or is_checks_file(name)


def files_under(top: Path, is_wanted: Callable[[str], bool]) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise BadInput(f"The folder {error.filename} cannot be read: {error.strerror}.")

    seen = {os.path.realpath(top)}
    for folder, inner, names in os.walk(top, onerror=refuse, followlinks=True):
        yield from (Path(folder, name) for name in sorted(names) if is_wanted(name))
        candidates, inner[:] = sorted(inner), []
        for name in candidates:
            real = os.path.realpath(Path(folder, name))
            if not (name.startswith(".") or real in seen or os.path.exists(Path(real, "pyvenv.cfg"))):
                seen.add(real)
                inner.append(name)


def read(paths: Iterable[Path], run_python: bool = False) -> list[Lemma]:
    """The errors of all the files come at once. The package's own checks need no leave to run."""
    lemmas: list[Lemma] = []
    problems: list[Problem] = []
    reader = Reader()
    for file in find_files(paths):
        try:
            lemmas += [_checks(file, run_python)] if is_checks_file(file.name) else reader.read(str(file))
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(problems)
    return lemmas


def _checks(file: Path, run_python: bool) -> Lemma:
    from checker.constructions import files

    return files.read(file) if run_python or library.holds(file) else files.unloaded(file)


def is_unloaded(claim: Claim) -> bool:
    """It stands for a file of checks that nobody asked to run."""
    return claim.construction is not None and claim.construction.families is None


def claims_of(lemmas: Iterable[Lemma]) -> list[Claim]:
    return [claim for lemma in lemmas for claim in lemma.claims]


def matching(claims: Sequence[Claim], pattern: str) -> list[Claim]:
    for names in _NAMES:
        if found := [claim for claim in claims if any(fnmatchcase(name, pattern) for name in names(claim) if name)]:
            return found
    return []


def select(lemmas: Sequence[Lemma], patterns: Sequence[str] = ()) -> list[Claim]:
    """The claims that match any pattern, in the order of their files. Every pattern must match."""
    claims, chosen = claims_of(lemmas), set[int]()
    if not claims:
        raise BadInput("No claims found.")
    unloaded = [claim for claim in claims if is_unloaded(claim)]
    exact = {name for claim in claims for name in _NAMES[0](claim)}
    for pattern in patterns:
        # Any pattern but the name of a lemma or a claim may mean checks in a file that was not loaded.
        found = matching(claims, pattern) + ([] if pattern in exact else unloaded)
        if not found:
            known = {name for claim in claims for names in _NAMES for name in names(claim)}
            raise BadInput(f"No lemma or claim matches {pattern}.{suggestion(pattern, known)}")
        chosen.update(map(id, found))
    return [claim for claim in claims if id(claim) in chosen] if patterns else claims
