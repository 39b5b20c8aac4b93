"""The lemma library that comes with the package. `python -m checker all` checks the whole of it."""

import json
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_findings_page_is_what_the_command_prints(cli):
    run = cli("findings", "--timeout", "40")
    assert run.exit_code == 0 and run.stdout == (ROOT / "docs/findings.md").read_text(encoding="utf-8")


def test_too_small_a_sample_is_refuted(cli):
    text = (ROOT / "lemmas/bernstein.claims").read_text(encoding="utf-8").replace("m >= 40*F", "m >= 37*F")
    run = cli("check", "-k", "sample_size", "--format", "json", text=text)
    assert run.exit_code == 1 and set(json.loads(run.stdout)["claims"][0]["counterexample"]) >= {"m", "F", "eps"}
