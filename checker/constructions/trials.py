"""Runs one check over its families, and shrinks the first instance that fails."""

from __future__ import annotations

import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checker.constructions.checks import Check, Outside, Unmet, collecting, held, named_parts, refuse_floats
from checker.constructions.families import Family, Pick, simpler
from checker.constructions.numbers import PRECISIONS, Real, precision
from checker.kernel.interval import Undecided, Undefined

SHRINK_ATTEMPTS = 400
_PACKAGE = Path(__file__).parent.parent


@dataclass(frozen=True)
class Counterexample:
    instance: dict[str, str]
    requirement: str  # the line that failed
    left: str
    right: str
    shown: dict[str, str]


@dataclass
class Trial:
    """Filled in as the run goes, so that a deadline keeps what was found."""

    instances: int = 0  # distinct ones that met the assumptions, and on which something was required
    counterexample: Counterexample | None = None
    doubt: str = ""  # why the check is not `checked`, although nothing failed
    error: str = ""  # where and how its Python went wrong
    is_finished: bool = False


def run(check: Check, trial: Trial) -> None:
    for family in check.families:
        before = trial.instances
        _run_family(check, family, trial)
        if trial.counterexample or trial.error:
            return
        if trial.instances == before:
            trial.doubt = trial.doubt or f"nothing was required of any instance of: {family.text}"
    trial.is_finished = True


def _run_family(check: Check, family: Family[Any], trial: Trial) -> None:
    seen = set[tuple[int, ...]]()
    for pick in family.picks():
        try:
            if _attempt(check, family, pick) and tuple(pick.made) not in seen:
                trial.instances += 1
                if family.draws is not None:
                    seen.add(tuple(pick.made))
        except Unmet:
            trial.instances += 1
            _shrink(check, family, pick.made, trial)
            return
        except Undecided as why:
            trial.doubt = trial.doubt or f"at {_written(family, pick)}, {why}"
        except (Exception, SystemExit) as error:
            trial.error = f"{explained(error)} (at {_written(family, pick)})"
            return


def _attempt(check: Check, family: Family[Any], pick: Pick) -> bool:
    """Whether anything was required of the instance. Raises `Unmet` if that fails."""
    try:
        with precision(PRECISIONS[-1]):
            instance = family.build(pick)
        refuse_floats(instance)
        for bits in PRECISIONS:
            try:
                with precision(bits), collecting(held) as requirements:
                    answer: object = check.body(instance)  # type: ignore[func-returns-value]
            except Undecided:
                if bits == PRECISIONS[-1]:
                    raise
                instance = family.build(Pick(pick.made))  # the check may have changed it
                continue
            if answer is not None:
                raise TypeError("A check returns nothing. State what must hold with require(left, relation, right).")
            break
    except Outside:
        return False
    return bool(requirements)


def _shrink(check: Check, family: Family[Any], made: Sequence[int], trial: Trial) -> None:
    def fails(planned: Sequence[int]) -> Sequence[int] | None:
        pick = Pick(planned)
        try:
            _attempt(check, family, pick)
        except Unmet as unmet:
            if trial.counterexample is None or (len(pick.made), pick.made) < (len(made), list(made)):
                trial.counterexample = _counterexample(family.build(Pick(pick.made)), unmet)
                return pick.made
        except (Exception, SystemExit):
            pass  # an instance that is undecided, or that breaks the check, refutes nothing
        return None

    if fails(made) is None:
        trial.error = "an instance failed once and not again. A check may depend on nothing but its picks"
        return
    candidates = simpler(made)
    for _ in range(SHRINK_ATTEMPTS):
        if (candidate := next(candidates, None)) is None:
            return
        if (found := fails(candidate)) is not None:
            made, candidates = found, simpler(found)


def _counterexample(instance: object, unmet: Unmet) -> Counterexample:
    for digits in (12, 60, 600):
        left, right = _text(unmet.left, digits), _text(unmet.right, digits)
        if left != right:
            break
    frame = _authors_frame(unmet)
    line = frame.line if frame and frame.line and frame.line.endswith(")") else f"left {unmet.relation} right"
    shown = {name: _text(value, 6) for name, value in unmet.shown.items()}
    return Counterexample(_parts(instance), line, left, right, shown)


def _parts(instance: object) -> dict[str, str]:
    return {str(name): _text(part) for name, part in (named_parts(instance) or {"instance": instance}).items()}


def _written(family: Family[Any], pick: Pick) -> str:
    try:
        return ", ".join(f"{name} = {part}" for name, part in _parts(family.build(Pick(pick.made))).items())
    except (Exception, SystemExit):
        return f"the picks {pick.made}"


def _text(thing: object, digits: int | None = None) -> str:
    if parts := named_parts(thing):
        return f"({', '.join(f'{name} = {_text(part, digits)}' for name, part in parts.items())})"
    if isinstance(thing, list | tuple):
        return f"[{', '.join(_text(part, digits) for part in thing)}]"
    return thing.rounded(digits) if isinstance(thing, Real) and digits else str(thing)


def _authors_frame(error: BaseException) -> traceback.FrameSummary | None:
    """The innermost frame in the folder of the outermost one that is not the checker's: a library's is no help."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<")
        and not any(Path(frame.filename).is_relative_to(_PACKAGE / part) for part in ("constructions", "kernel"))
    ]
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(Path(frames[0].filename).parent)]
    return own[-1] if own else None


def explained(error: BaseException) -> str:
    """`attention.py:12: TypeError: ...`"""
    frame = _authors_frame(error)
    where = f"{Path(frame.filename).name}:{frame.lineno}: " if frame else ""
    if isinstance(error, Undefined):
        return f"{where}a value is undefined, as a quotient by 0 or the logarithm of a negative number is"
    return f"{where}{type(error).__name__}: {error}".removesuffix(": ")
