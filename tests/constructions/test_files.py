import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import checker

EXAMPLE = re.search(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/constructions.md").read_text(), re.S)[1]
HEAD = 'from checker.constructions import *\ndigits = every("digits", lambda pick: pick.between(0, 9))\n'
PASSING = HEAD + '@check("small", digits)\ndef small(k):\n    print(k)\n    require(k, "<", 10)\n'
CLAIMS = "lemma a\nreal x\nclaim square: x^2 >= 0\n"


def test_the_documented_example(cli, folder):
    (folder / "rounding.checks.py").write_text(EXAMPLE)
    run = cli("check", "--run-python", "--format", "json")
    held, failed = json.loads(run.stdout)["claims"]
    assert run.exit_code == 0 and (held["id"], held["verdict"]) == ("rounding.per_term", "checked")
    assert held["python"]["families"][1] == "200 draws with seed 0 from: up to 20 sixths in [0, 1]"
    assert held["trial"]["instances"] > 7 + 7**2 + 7**3
    assert failed["verdict"] == "refuted" and failed["counterexample"]["instance"].count(",") == 1


def test_every_output_names_the_family_and_the_python(cli, folder):
    (folder / "rounding.checks.py").write_text(EXAMPLE)
    run = cli("check", "--run-python", "--junit", "j.xml", "--markdown", "m.md", "--html", "p.html")
    assert "1 checked in Python, 1 refuted as expected" in run.stdout and "in the source: 1 fault." in run.stdout
    shown = cli("show", "rounding", "--run-python").stdout
    for text in [run.stdout, shown, *[(folder / name).read_text() for name in ("j.xml", "m.md", "p.html")]]:
        assert "up to 3 sixths" in text and "its own Python" in text


@pytest.mark.parametrize(
    "arguments",
    [["check"], ["check", "--grid-only"], ["check", "-k", "lem:x"], ["replay"], ["show", "mine"], ["findings"]],
)
def test_python_that_nobody_asked_for_neither_runs_nor_passes(cli, folder, arguments):
    (folder / "mine.checks.py").write_text("open('ran', 'w')\n" + PASSING)
    run = cli(*arguments, text=CLAIMS)
    assert run.exit_code == 3 and "--run-python" in run.output
    assert cli("list").exit_code == cli("latex").exit_code == 0
    assert not (folder / "ran").exists()


def test_naming_another_lemma_leaves_the_python_out(cli, folder):
    (folder / "mine.checks.py").write_text(PASSING)
    assert cli("check", "-k", "a", text=CLAIMS).exit_code == 0


def test_from_python_and_from_pytest(folder):
    (folder / "mine.checks.py").write_text(PASSING)
    assert checker.check().status == 3
    report = checker.check(run_python=True)
    assert report.passed and report["mine.small"].verdict == "checked" and not report["mine.small"]
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "1 passed" in run.stdout and "its own Python" in run.stdout


def test_folders_do_not_share_their_helpers(cli, folder):
    for name, bound in [("one", 10), ("two", 5)]:
        (folder / name).mkdir()
        (folder / name / "helper.py").write_text(f"BOUND = {bound}")
        (folder / name / "a.checks.py").write_text("from helper import BOUND\n" + PASSING.replace("10", "BOUND"))
    run = cli("check", "--run-python", "--format", "json", "-j1")
    assert [claim["verdict"] for claim in json.loads(run.stdout)["claims"]] == ["checked", "refuted"]
    assert run.exit_code == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def (", "mine.checks.py:1:5: error: This is not Python"),
        (PASSING.replace("10", "9.5"), "mine.checks.py:6:21: error: 9.5 is a float"),
        (HEAD, "has no checks"),
        ("import sys\nsys.exit(0)", "mine.checks.py:2: SystemExit"),
        (PASSING + PASSING, "a name of its own"),
        (PASSING.replace("digits)", 'digits, expect="proved")'), "never proved"),
        (PASSING.replace("digits)", "range(3))"), "one or more families"),
        (PASSING.replace("digits)", 'digits, finding=Finding("fault", "x"))'), 'Add expect="refuted"'),
        (PASSING.replace("digits)", 'digits, expect="refuted", finding=Finding("gap", "x", "y"))'), "repair mine.y"),
        (PASSING.replace("digits)", 'digits, expect="refuted")').replace("print(k)", "assert k"), "py:5: Assertion"),
    ],
)
def test_bad_python_is_bad_input(cli, folder, text, message):
    (folder / "mine.checks.py").write_text(text)
    run = cli("check", "--run-python")
    assert run.exit_code == 2 and message in run.output
    assert "Traceback" not in run.output and "Passed" not in run.output


def test_a_family_that_is_not_finished_is_unknown(cli, folder):
    (folder / "mine.checks.py").write_text(PASSING.replace("0, 9", "-10**12, 9").replace("print(k)", "pass"))
    run = cli("check", "--run-python", "--timeout", "0.3")
    assert run.exit_code == 3 and "ran out of time" in run.stdout
