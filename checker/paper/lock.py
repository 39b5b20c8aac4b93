"""The lock file: the text of the paper against which each claim was confirmed. docs/papers.md gives its format."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checker.language.claims import Place
from checker.language.errors import InputError, Problem

FORMAT = 1


@dataclass(frozen=True)
class Record:
    claim: str  # for people
    meaning: str  # a digest of what the claim says
    paper: Mapping[str, str]  # the passages that it depends on, by name


def _refusal(file: Path, message: str, line: int = 1) -> InputError:
    return InputError([Problem(Place(str(file), line), message)])


def read_lock(file: Path) -> dict[str, Record]:
    """By `FILE:ID`. A file that cannot be understood is an error, so that `confirm` never writes over it."""
    advice = "It was left as it is. Restore it from version control, or delete it and confirm every claim again."
    try:
        document = json.loads(file.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise _refusal(file, f"The lock file cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise _refusal(file, f"The lock file is not JSON. {advice}", getattr(error, "lineno", 1)) from None
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is int and version > FORMAT:
        raise _refusal(file, f"The lock file has format {version}, which needs a newer checker. It was left as it is.")
    claims = document.get("claims") if type(version) is int and version == FORMAT else None
    if not isinstance(claims, dict) or not all(map(_is_record, claims.values())):
        raise _refusal(file, f"The lock file is damaged. {advice}")
    return {key: Record(**fields) for key, fields in claims.items()}


def _is_record(fields: Any) -> bool:
    return (
        isinstance(fields, dict)
        and fields.keys() == {"claim", "meaning", "paper"}
        and isinstance(fields["paper"], dict)
        and all(isinstance(text, str) for text in [fields["claim"], fields["meaning"], *fields["paper"].values()])
    )


@contextmanager
def updating(file: Path) -> Iterator[dict[str, Record]]:
    """The records, to be changed in place. The new file is written beside the old one and then takes its name.

    Only one writer can create that new file, so two runs cannot lose each other's confirmations.
    """
    target = Path(os.path.realpath(file))
    pending = target.with_name(target.name + ".new")
    try:
        stream = pending.open("x", encoding="utf-8", errors="backslashreplace", newline="\n")
    except FileExistsError:
        raise _refusal(file, f"Another run is writing the lock file. If none is, delete {pending}.") from None
    except OSError as error:
        raise _refusal(file, f"The lock file cannot be written: {error.strerror}.") from None
    try:
        with stream:
            records = read_lock(file)
            yield records
            claims = {key: vars(records[key]) for key in sorted(records)}
            stream.write(json.dumps({"format": FORMAT, "claims": claims}, indent=2, ensure_ascii=False) + "\n")
            stream.flush()
            os.fsync(stream.fileno())
        pending.replace(target)
    except BaseException as error:
        with suppress(OSError):
            pending.unlink()
        if isinstance(error, OSError):
            raise _refusal(file, f"The lock file cannot be written: {error.strerror}.") from None
        raise
