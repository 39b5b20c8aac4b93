"""The `console` examples of the docs are run, and each line shown must be a line of the output."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from checker.kernel.theorems import THEOREMS

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXTS = {name: page.read_text(encoding="utf-8") for name, page in PAGES.items()}


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if "```console" in text])
def test_the_examples_print_what_is_shown(name, folder):
    shutil.copy(ROOT / "docs/tutorial/hashing.tex", folder)
    session = "".join(re.findall(r"```console\n(.*?)```", TEXTS[name], re.DOTALL))
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, re.MULTILINE):
        script = f'checker() {{ "$PYTHON" -m checker "$@"; }}; {command}'
        run = subprocess.run(
            ["bash", "-c", script], capture_output=True, text=True, env=os.environ | {"PYTHON": sys.executable}
        )
        assert set(shown.splitlines()) <= set(run.stdout.splitlines()) and not run.stderr, command


@pytest.mark.parametrize("name", TEXTS)
def test_every_link_leads_somewhere(name):
    for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", TEXTS[name]):
        text = (PAGES[name].parent / (target or name)).read_text(encoding="utf-8")
        assert not anchor or anchor in [title.lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)]


def test_every_trusted_theorem_is_listed():
    assert [name for name in THEOREMS if f"`{name}`" not in TEXTS["trust.md"]] == []
