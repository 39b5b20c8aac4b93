import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

PAPER = """
lemma spread "A title"
  source thm:main
  real eps
  int n
  assume 0 < eps <= 1, n >= 2
  let eta = eps/4

  claim denominator: 2 + 4*eta/3 <= 7/3
    step 1.3
  claim too_strong: 3/n^2 + 4/n^3 <= 1
    expect refuted
  claim eventually: n >= 10
    for large n
"""
WRONG = PAPER.replace("7/3", "9/4")
WATCHING = "Watching for changes. Ctrl-C stops.\n"


def answers(run):
    return {answer["id"]: answer for answer in json.loads(run.stdout)["claims"]}


def test_json_holds_the_fixed_fields(cli):
    run = cli("check", "paper.claims", "--format", "json", "--no-cache", "--timeout", "5", "--jobs", "2", text=PAPER)
    proved, refuted, large = answers(run).values()
    assert run.exit_code == 0 and not Path(".proofs").exists()
    assert (proved["verdict"], proved["counterexample"], proved["threshold"], proved["rests_on"]) == (
        "proved",
        None,
        None,
        [],
    )
    assert proved["grid_points"] > 0 and proved["seconds"] > 0
    assert (refuted["verdict"], refuted["counterexample"]) == ("refuted", {"eps": "1", "n": "2"})
    assert large["verdict"] == "proved" and large["threshold"]


def test_the_summary_counts_expected_refutations_apart(cli):
    assert "3 claims: 2 proved, 1 refuted as expected" in cli("check", text=PAPER).stdout


def test_a_wrong_constant_shows_its_place_its_counterexample_and_both_sides(cli):
    run = cli("check", "paper.claims", text=WRONG)
    assert run.exit_code == 1
    for part in ("spread.denominator: refuted, expected proved", "paper.claims:9", "at eps = 1, n = 2", "left   7/3"):
        assert part in run.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.claims"], "no file or folder missing.claims"),
        (["-k", "sprad"], "Did you mean spread?"),
        (["--timeout", "nan"], "--timeout"),
        (["--timeout", "0"], "--timeout"),
        (["--jobs", "0"], "--jobs"),
        (["--grid", "m in 1..3"], "m is not a variable"),
        (["--grid", "n in 2", "--grid", "n in 3"], "twice"),
        (["--junit", "paper.claims"], "would be overwritten"),
        (["--junit", "paper.claims/report.xml"], "cannot be written"),
    ],
)
def test_bad_input_is_status_2_and_loses_nothing(cli, arguments, message):
    run = cli("check", *arguments, text=PAPER)
    assert run.exit_code == 2 and message in run.stderr
    assert Path("paper.claims").read_text() == PAPER


def test_a_file_with_errors_turns_every_report_red(cli):
    cli("check", "--junit", "report.xml", text=PAPER)
    run = cli(
        "check", "--junit", "report.xml", "--markdown", "report.md", "--format", "json", text=PAPER + "given epz > 0"
    )
    assert run.exit_code == 2 and "Did you mean eps?" in run.stderr
    assert json.loads(run.stdout)["errors"][0]["line"] == 15
    assert ElementTree.parse("report.xml").getroot().get("errors") == "1"
    assert "Failed" in Path("report.md").read_text()


def test_a_crash_of_the_command_itself_is_status_4(cli, monkeypatch):
    monkeypatch.setattr("checker.run.sources.read", lambda _: 1 / 0)
    assert cli("check").exit_code == 4


def test_a_grid_can_be_replaced_and_its_points_written(cli):
    grids = ["--grid", "n in 2..4", "--grid", "eps in 1/2"]
    run = cli("check", "-k", "too_strong", *grids, "--points", "out/points.csv", "--format", "json", text=PAPER)
    assert answers(run)["spread.too_strong"]["grid_points"] == 3
    rows = list(csv.DictReader(Path("out/points.csv").read_text().splitlines()))
    assert [(row["n"], row["holds"]) for row in rows] == [("2", "false"), ("3", "true"), ("4", "true")]
    assert [float(rows[0][name]) for name in ("left", "right", "margin")] == [1.25, 1, -0.25]


def test_grid_only_lists_limits_as_skipped(cli):
    run = cli("check", "--grid-only", "--grid", "n in 2..3", "--grid", "eps in 1", text=PAPER)
    assert run.exit_code == 0 and "1 checked, 1 refuted as expected, 1 skipped" in run.stdout


def test_replay_passes_with_stored_proofs_and_not_without(cli):
    before = cli("replay", text=PAPER)
    assert before.exit_code == 3 and "no proof is stored" in before.stdout
    assert cli("check").exit_code == cli("replay").exit_code == 0
    edited = cli("replay", text=WRONG)
    assert edited.exit_code == 3 and "has changed" in edited.stdout


def test_settings_give_the_defaults_and_options_override_them(cli):
    Path("broken.claims").write_text("nonsense")
    Path("pyproject.toml").write_text('[tool.checker]\npaths = ["paper.claims"]\nproofs = "kept"')
    assert cli("check", text=PAPER).exit_code == cli("check", "--proofs", "other").exit_code == 0
    assert len(os.listdir("kept/paper")) == len(os.listdir("other/paper")) == 3


def test_all_ignores_the_users_own_lemmas_folder(cli):
    Path("lemmas").mkdir()
    Path("lemmas/mine.claims").write_text(PAPER)
    assert "No lemma or claim matches spread.too_strong" in cli("all", "spread.too_strong").stderr


def test_on_github_failures_are_annotated_and_summarised(cli, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", os.getcwd())
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "job.md")
    Path("job.md").write_text("earlier step\n")
    run = cli("check", "--format", "json", text=WRONG)
    assert run.stderr.startswith("::error file=paper.claims,line=9,") and len(answers(run)) == 3
    assert Path("job.md").read_text().startswith("earlier step\n## Failed")
    quoted = cli("check", text=PAPER + "::stop-commands::x\n").stderr
    assert all(line.startswith("::error ") for line in quoted.splitlines() if line.strip().startswith("::"))


def start(*arguments):
    command = [sys.executable, "-m", "checker", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes)


@pytest.mark.skipif(sys.platform == "win32", reason="uses process groups")
def test_ctrl_c_prints_what_is_done_and_leaves_no_process(folder):

    slow = "claim slow: sin(n) < 2\ngrid n in 1..10^15\n"
    Path("paper.claims").write_text(f"lemma a\nint n\nclaim first: 1 < 2\nclaim second: 1 < 2\n{slow}")
    with start("check", "--jobs", "1", "--timeout", "60") as process:
        while not Path(".proofs/paper/a.second.json").exists() and process.poll() is None:
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert (process.returncode, err) == (130, "") and "a.first" in out and "Interrupted" in out
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_watch_checks_what_changed_and_survives_an_error(folder):
    def next_round():
        return "".join(iter(lambda: process.stderr.readline() or pytest.fail("it ended"), WATCHING))

    Path("paper.claims").write_text(PAPER)
    with start("check", "--watch") as process:
        try:
            assert "3 claims checked" in next_round()
            Path("paper.claims").write_text(PAPER + "nonsense")
            assert "error" in next_round()
            Path("paper.claims").write_text(WRONG + "# saved again")
            assert "1 claim checked" in next_round()
        finally:
            process.send_signal(signal.SIGINT)
        assert "refuted, expected proved" in process.stdout.read()
