"""A paper's coverage, for the terminal and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from click import style

from checker.paper.coverage import Row, Section, tally
from checker.report import terminal, words
from checker.report.words import visible

_COLOURS = {"proved": "green", "checked": "cyan", "cited": "cyan", "refuted": "red", "vacuous": "red"}
_COLOURS |= dict.fromkeys(["draft", "stale", "unknown"], "yellow")


def summary(sections: Sequence[Section]) -> str:
    counts = tally(sections)
    listed = ", ".join(f"{number:,} {state}" for state, number in counts.items())
    return words.count(sum(counts.values()), "part") + f": {listed}" * bool(listed)


def lines(sections: Sequence[Section], width: int | None) -> Iterator[str]:
    for section in sections:
        yield f"{style(visible(section.label), bold=True)}  {visible(section.about)}".rstrip()
        size = max(len(row.step) for row in section.rows)
        for row in section.rows:
            head = f"  {visible(row.step):<{size}}  "
            first, *others = terminal.wrapped(_entries(row), " " * (size + 15), " " * (size + 15), width)
            state = style(row.state, fg=_COLOURS.get(row.state), dim=row.state == "untouched")
            yield (head + state + first[size + 4 + len(row.state) :]).rstrip()
            yield from others
        yield ""
    yield from terminal.wrapped(f"{summary(sections)}.", "", "  ", width)


def _entries(row: Row) -> str:
    return visible(", ".join(entry.name + f" ({entry.state})" * (entry.state != row.state) for entry in row.entries))


def as_json(sections: Sequence[Section]) -> dict[str, Any]:
    parts = [
        {
            "source": section.label,
            "step": row.step,
            "state": row.state,
            "file": row.place and row.place.file,
            "line": row.place and row.place.line,
            "claims": [entry.name for entry in row.entries if entry.claim],
            "prose": [entry.name for entry in row.entries if not entry.claim],
        }
        for section in sections
        for row in section.rows
    ]
    return {"coverage": parts, "coverage_summary": tally(sections)}
