"""From paths and patterns to the claims that they name."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from checker.language import InputError, Problem, read_file
from checker.language.claims import Claim, Lemma
from checker.language.errors import suggestion
from checker.run.errors import BadInput

SUFFIX = ".claims"

# What a pattern is held against. The first of these that matches anything decides.
_NAMES: tuple[Callable[[Claim], tuple[str, ...]], ...] = (
    lambda claim: (claim.id, claim.lemma),
    lambda claim: (claim.name,),
    lambda claim: (claim.source, Path(claim.place.file).stem),
)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Each file once, in a fixed order. A path that yields none is an error, so that a typo never passes."""
    files: dict[str, Path] = {}
    for path in paths:
        if not os.path.exists(path):
            siblings = map(str, path.parent.glob(f"*{SUFFIX}")) if os.path.isdir(path.parent) else ()
            raise BadInput(f"There is no file or folder {path}.{suggestion(str(path), siblings)}")
        found = list(files_under(path)) if path.is_dir() else [path]
        if not found:
            raise BadInput(f"There is no {SUFFIX} file in {path}.")
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def is_claims_file(name: str) -> bool:
    """Hidden files are left out: editors and file managers keep their own notes in them."""
    return name.lower().endswith(SUFFIX) and not name.startswith(".")


def files_under(top: Path, is_wanted: Callable[[str], bool] = is_claims_file) -> Iterator[Path]:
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


def read(paths: Iterable[Path]) -> list[Lemma]:
    """The errors of all the files come at once."""
    lemmas: list[Lemma] = []
    problems: list[Problem] = []
    for file in find_files(paths):
        try:
            lemmas += read_file(file)
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(problems)
    return lemmas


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
    for pattern in patterns:
        found = matching(claims, pattern)
        if not found:
            known = {name for claim in claims for names in _NAMES for name in names(claim)}
            raise BadInput(f"No lemma or claim matches {pattern}.{suggestion(pattern, known)}")
        chosen.update(map(id, found))
    return [claim for claim in claims if id(claim) in chosen] if patterns else claims
