"""Stored proofs: one file for each claim, replaced whole, so that runs need no lock. Nothing read here is believed."""

import hashlib
import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from checker.kernel.certificate import Certificate
from checker.language.claims import Claim
from checker.run import library
from checker.run.encoding import FORMAT, Damaged, decode, encode, fingerprint

FOLDER = ".proofs"
MAX_BYTES = 32 * 2**20


class Unavailable(Exception):
    """A proof could not be read or written. The message says why, and names no file."""


class _NewerFormat(Unavailable):
    pass


class Stored(NamedTuple):
    certificate: Certificate
    stale: bool  # it was found for another statement than the claim now makes


@dataclass(frozen=True)
class Store:
    root: Path | None = None  # by default, `FOLDER` beside each claims file

    def path(self, claim: Claim) -> Path:
        source = Path(claim.place.file)
        return (self.root or _default_root(source.absolute())) / source.stem / f"{_file_name(claim.id)}.json"

    def load(self, claim: Claim) -> Stored:
        document = _read(self.path(claim))
        try:
            return Stored(decode(document), document.get("statement") != fingerprint(claim.statement))
        except Damaged as error:
            raise Unavailable(f"the stored proof is damaged: {error}") from None

    def save(self, claim: Claim, certificate: Certificate) -> None:
        path = self.path(claim)
        try:
            _read(path)
        except _NewerFormat:
            raise
        except Unavailable:
            pass
        head = {"format": FORMAT, "claim": claim.id, "statement": fingerprint(claim.statement)}
        content = _layout(head | encode(certificate)).encode()
        if len(content) > MAX_BYTES:
            raise Unavailable(f"the proof takes more than {MAX_BYTES // 2**20} MiB")
        draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content)
            draft.replace(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise Unavailable(error.strerror) from None


@cache
def _default_root(source: Path) -> Path:
    if not library.holds(source):
        return source.parent / FOLDER
    from platformdirs import user_cache_path

    return user_cache_path("checker", appauthor=False) / "proofs" / source.parent.name


def _file_name(claim_id: str) -> str:
    """The id, with a digest where a file system might confuse it with another id (case, accents) or refuse it."""
    plain = re.sub(r"[^a-z0-9_.]", "_", claim_id.lower())[:100]
    return plain if plain == claim_id else f"{plain}-{hashlib.sha256(claim_id.encode()).hexdigest()[:8]}"


def _read(path: Path) -> dict[str, Any]:
    try:
        if not path.is_file():
            raise Unavailable("no proof is stored")
        if path.stat().st_size > MAX_BYTES:
            raise Unavailable(f"the stored proof takes more than {MAX_BYTES // 2**20} MiB")
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise Unavailable(f"the stored proof cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise Unavailable("the stored proof is damaged: it is not JSON") from None
    if not isinstance(document, dict) or type(document.get("format")) is not int or document["format"] < 1:
        raise Unavailable("the stored proof is damaged: it names no format")
    if document["format"] > FORMAT:
        raise _NewerFormat(f"the stored proof has format {document['format']}, which needs a newer checker")
    return document


def _layout(document: dict[str, Any]) -> str:
    """JSON with one table row a line, which keeps diffs readable."""
    fields = [
        f'"{name}": [\n  ' + ",\n  ".join(map(json.dumps, value)) + "]"
        if name in ("terms", "steps") and value
        else f'"{name}": {json.dumps(value)}'
        for name, value in document.items()
    ]
    return "{" + ",\n ".join(fields) + "}\n"
