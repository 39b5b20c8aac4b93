"""Collects `.claims` and `.checks.py` files. Every pytest run loads this, so it imports nothing until it meets one."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    import pytest


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.lower().endswith((".claims", ".checks.py")) or file_path.name.startswith("."):
        return None
    from checker.python.pytest_items import ClaimsFile

    return ClaimsFile.from_parent(parent, path=file_path)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """A passed test looks like a proof, so the claims that passed as anything less are named."""
    lines = [
        f"{report.nodeid}: {note}"
        for report in terminalreporter.getreports("passed")
        for name, note in getattr(report, "user_properties", ())
        if name == "checker_note"
    ]
    if lines:
        terminalreporter.section("claims that passed without an outright proof")
        terminalreporter.line("\n".join(lines))
