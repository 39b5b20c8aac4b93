"""Collects `.claims` files. Every pytest run loads this module, so it imports nothing until it meets one."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    import pytest


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() != ".claims" or file_path.name.startswith("."):
        return None
    from checker.python.pytest_items import ClaimsFile

    return ClaimsFile.from_parent(parent, path=file_path)
