"""Every grid point as CSV. Each worker writes its claim's rows to a file of its own, and the parent joins them."""

from __future__ import annotations

import csv
import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from checker.grid import Reading, format_value
from checker.kernel.interval import Value, rounding
from checker.language.claims import Claim
from checker.language.printing import text

_COLUMNS = ("link", "left", "right", "margin", "holds")


class Points:
    def __init__(self, claims: Sequence[Claim], scratch: Path) -> None:
        self._names = list(dict.fromkeys(x.value for claim in claims for x in claim.statement.variables))
        self._scratch = scratch

    @contextmanager
    def __call__(self, claim: Claim) -> Iterator[Callable[[Reading], None]]:
        def record(reading: Reading) -> None:
            point = {x.value: text(value) for x, value in reading.point.items()}
            head = [claim.id, *[point.get(name, "") for name in self._names]]
            for position, link in enumerate(reading.links, 1):
                holds = {True: "true", False: "false", None: "undecided"}[link.holds]
                numbers = map(_decimal, (link.left, link.right, link.margin))
                rows.writerow([*head, position, *numbers, holds if link.undefined is None else "undefined"])

        with self._part(claim).open("w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            yield record

    def join(self, claims: Sequence[Claim], file: TextIO) -> None:
        names = [f"{name} (variable)" if name in ("claim", *_COLUMNS) else name for name in self._names]
        csv.writer(file).writerow(["claim", *names, *_COLUMNS])
        for part in filter(Path.exists, map(self._part, claims)):
            with part.open(encoding="utf-8", errors="replace", newline="") as lines:
                file.writelines(line for line in lines if line.endswith("\n"))  # a killed worker leaves half a row

    def _part(self, claim: Claim) -> Path:
        return self._scratch / hashlib.sha256(ascii((claim.place.file, claim.id)).encode()).hexdigest()


def _decimal(value: Value | None) -> str:
    """A plain decimal, which a spreadsheet or a plot can use; `[lo, hi]` where its digits are not all certain."""
    return "" if value is None else format_value(rounding(128).widen(value)).removeprefix("~")
