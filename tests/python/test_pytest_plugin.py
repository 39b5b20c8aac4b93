import os
import subprocess
import sys
from pathlib import Path

PAPER = "lemma a\nreal x\nclaim right: 1 < 2\nclaim wrong: x > 0\nclaim known: x < 0\nexpect refuted\n"


def pytest_on(text, *arguments):
    Path("paper.claims").write_text(text)
    command = [sys.executable, "-m", "pytest", "-p", "checker.pytest_plugin", "paper.claims", *arguments]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, capture_output=True, text=True, env=environment).stdout


def test_each_claim_is_a_test_and_a_failure_shows_the_counterexample(folder):
    out = pytest_on(PAPER)
    assert "1 failed, 2 passed" in out and "FAILED paper.claims::a.wrong" in out and "at x = 0" in out
    assert "paper.claims::a.known: refuted, as expected" in out


def test_k_selects_claims(folder):
    assert "1 passed, 2 deselected" in pytest_on(PAPER, "-k", "right")


def test_a_syntax_error_is_a_collection_error_without_a_traceback(folder):
    out = pytest_on(PAPER + "given y > 0")
    assert "1 error" in out and "paper.claims:7:7" in out and ".py" not in out
