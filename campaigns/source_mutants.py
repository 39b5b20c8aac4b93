"""One change to a Python file at a time, in a copy of the project, with a command that ought to notice it."""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def places(files, changes):
    """`changes` gives, for a node of a file's tree, the nodes at or below it to replace, each with its new text."""
    found = []
    for file in files:
        nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        found += [(file, old, new) for node in nodes for old, new in changes(node)]
    return found


def describe(file, old, new):
    return f"{file.relative_to(ROOT)}:{old.lineno}: `{ast.unparse(old)[:90]}` as `{new[:40]}`"


def is_noticed(file, old, new, arguments, seconds=600):
    lines = file.read_bytes().splitlines(keepends=True)
    start = sum(map(len, lines[: old.lineno - 1])) + old.col_offset
    end = sum(map(len, lines[: old.end_lineno - 1])) + old.end_col_offset
    with tempfile.TemporaryDirectory() as folder:
        for part in ("checker", "lemmas", "tests", "campaigns"):
            shutil.copytree(ROOT / part, Path(folder, part))
        shutil.copy(ROOT / "pyproject.toml", folder)
        text = b"".join(lines)
        Path(folder, file.relative_to(ROOT)).write_bytes(text[:start] + f"({new})".encode() + text[end:])
        environment = os.environ | {"PYTHONPATH": folder}
        try:
            run = subprocess.run(
                [sys.executable, "-m", *arguments], cwd=folder, env=environment, capture_output=True, timeout=seconds
            )
        except subprocess.TimeoutExpired:
            return True
    return run.returncode != 0
