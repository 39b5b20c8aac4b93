import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("arguments", "status", "parts"),
    [
        (["exp(2*x) - 1 <= 3*x", "--given", "0 <= x <= 1/4"], 0, ["proved", "real x"]),
        (["n^3 <= 2^n", "--int", "n", "--for-large", "n"], 0, ["proved", "int n", "holds for n >="]),
        (["n >= c", "--for-large", "n", "--depending-on", "c"], 0, ["for large n depending on c"]),
        (["-h^2 < 0"], 1, ["refuted", "at h = 0"]),
        (["x > 5", "--given", "x < 0, x > 1, y > 0"], 1, ["vacuous", "clash x < 0 x > 1"]),
    ],
)
def test_prove_gives_the_verdict_and_says_which_names_are_integers(cli, arguments, status, parts):
    run = cli("prove", *arguments)
    assert run.exit_code == status and all(part in " ".join(run.stdout.split()) for part in parts), run.output
    assert not os.listdir()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["n! >= 1"], "--int"), (["x", ">", "0"], "in quotes"), (["x > 0", "--givn", "x > 1"], "--given")],
)
def test_bad_input_says_what_to_write(cli, arguments, message):
    run = cli("prove", *arguments)
    assert run.exit_code == 2 and message in run.stderr


def test_the_status_survives_the_quick_exit_and_a_closed_output():
    command = [sys.executable, "-m", "checker", "prove", "x < 0"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[0], done.stderr) == (1, "refuted", "")
    closed = subprocess.run(command, stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))
    assert (closed.returncode, closed.stderr) == (1, b"")
