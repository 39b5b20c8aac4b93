import json
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from checker.kernel.certificate import Certificate, Judgement, Step
from checker.kernel.terms import num, variable
from checker.language import read_file, read_text
from checker.run.decide import decide
from checker.run.gate import Status
from checker.run.options import Options
from checker.run.sources import claims_of
from checker.run.store import Store

TRUE = "x + 1 > 0\ngiven x >= 0"


def claim_of(text):
    return read_text(f"lemma a\nreal x\nint n\nclaim b: {text}", "paper.claims")[0].claims[-1]


@pytest.fixture
def prover(monkeypatch):
    """Replaces the proof search by a function that gives a certificate or None."""

    def use(search):
        def find_certificate(*_):
            return SimpleNamespace(certificate=search(), stuck=variable("x") > 0, advice="Try harder.")

        monkeypatch.setattr("checker.search.prover.find_certificate", find_certificate)

    return use


@pytest.fixture
def lying_kernel(monkeypatch, prover):
    def use(judgement):
        prover(lambda: Certificate(judgement.verdict))
        monkeypatch.setattr("checker.kernel.replay.replay", lambda *_: judgement)

    return use


@pytest.fixture
def storing(folder):
    return Options(store=Store())


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (TRUE, "proved"),
        ("x > 0", "refuted"),
        ("x/x = 1", "refuted"),
        ("x > 0\ngiven x < 0, x > 1", "vacuous"),
        ("n > 10\nfor large n", "proved"),
    ],
)
def test_a_decisive_verdict_comes_with_the_kernels_judgement(text, verdict):
    result = decide(claim_of(text), Options())
    assert result.verdict == result.judgement.verdict == result.certificate.verdict == verdict


def test_a_counterexample_is_simplified_and_explained():
    result = decide(claim_of("-2 < x^3 < 100\ngiven -2 < x < 1"), Options())
    x = result.counterexample[variable("x")].value
    assert x.denominator <= 4 < result.grid.failure[variable("x")].value.denominator
    assert (result.failure.left, result.failure.right) == (-2, x**3)


def test_without_a_proof_the_grid_checks_and_the_stuck_subgoal_is_kept(prover):
    prover(lambda: None)
    result = decide(claim_of("n >= 0\ngiven 0 <= n <= 3"), Options())
    assert (result.verdict, result.grid.points, result.advice, result.status) == ("checked", 4, "Try harder.", 3)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("n >= 0\ngiven n >= 5\ngrid n in 1..3", "no grid point meets"),
        ("ln(2) + ln(3) = ln(6)", "undecided"),
        ("n > 10\nfor large n", "no proof"),
    ],
)
def test_what_the_grid_cannot_vouch_for_is_never_checked(prover, text, reason):
    prover(lambda: None)
    result = decide(claim_of(text), Options())
    assert result.verdict == "unknown" and reason in result.reason


@pytest.mark.parametrize("formula", ["n >= 0", "n >= 50"])
def test_a_written_grid_runs_whole_whatever_the_verdict(formula):
    result = decide(claim_of(f"{formula}\ngiven n >= 0\ngrid n in 1..500"), Options())
    assert result.certificate and result.grid.points == 500


def test_a_proof_search_that_is_too_slow_leaves_time_for_the_grid(prover):
    prover(lambda: time.sleep(60))
    result = decide(claim_of("n >= 0\ngiven 0 <= n <= 3"), Options(timeout=1.5))
    assert result.verdict == "checked" and "proof search ran out of time" in result.reason


def test_a_certificate_that_the_kernel_rejects_is_a_bug_and_is_not_stored(prover, storing):
    prover(lambda: Certificate("proved", ((variable("x"), num(1)),), proof=Step("wishful")))
    result = decide(claim_of(TRUE + "\nexpect unknown"), storing)
    assert (result.verdict, result.status) == ("unknown", Status.BUG)
    assert not Path(".proofs").exists()


@pytest.mark.parametrize(
    ("text", "judgement"),
    [
        ("n != 7777\ngrid n in 7770..7780", Judgement("proved")),
        (TRUE, Judgement("vacuous")),
        ("n > 10\nfor large n", Judgement("proved", threshold=num(10))),
        ("x < 1/10\nfor small x", Judgement("proved", threshold=num(1))),
        ("3*n = O(n)\nfor large n", Judgement("proved", threshold=num(1), constant=num(2))),
    ],
)
def test_a_grid_that_disagrees_with_the_kernel_is_a_bug(lying_kernel, monkeypatch, text, judgement):
    monkeypatch.setattr("checker.search.counterexample.find_counterexample", lambda *_: None)
    lying_kernel(judgement)
    result = decide(claim_of(text), Options())
    assert (result.verdict, result.status) == ("unknown", Status.BUG) and "grid disagrees" in result.reason


def test_under_a_limit_the_cross_check_starts_at_the_threshold(lying_kernel):
    lying_kernel(Judgement("proved", threshold=num(11)))
    result = decide(claim_of("n > 10\nfor large n\ngrid n in 1..20"), Options())
    assert (result.verdict, result.grid.points) == ("proved", 10)


def test_grid_only_searches_for_no_proof_and_ignores_stored_ones(prover, storing):
    decide(claim_of("n >= 0\ngiven 0 <= n <= 3"), storing)
    prover(pytest.fail)
    options = replace(storing, grid_only=True)
    finite, large = (decide(claim_of(text), options) for text in ("n >= 0\ngiven 0 <= n <= 3", "n < 0\nfor large n"))
    assert (finite.verdict, finite.status, large.skipped, large.status) == ("checked", 0, True, 0)


def test_a_second_run_only_replays(prover, storing):
    first = decide(claim_of(TRUE), storing)
    prover(pytest.fail)
    second = decide(claim_of(TRUE), storing)
    assert second.is_stored and (second.certificate, second.grid.points) == (first.certificate, first.grid.points)


@pytest.mark.parametrize("replay_only", [False, True])
def test_a_stored_proof_of_another_claim_is_not_believed(storing, replay_only):
    false = claim_of("x - 1 > 0\ngiven x >= 0")
    storing.store.save(false, decide(claim_of(TRUE), Options()).certificate)
    result = decide(false, replace(storing, replay_only=replay_only))
    assert (result.verdict, result.bug) == ("unknown" if replay_only else "refuted", "")


@pytest.mark.parametrize("damage", [{"proof": None}, {"steps": 7}, {"statement": "other"}, {"verdict": "refuted"}])
def test_a_damaged_or_stale_proof_is_searched_for_again(storing, damage):
    claim = claim_of(TRUE)
    decide(claim, storing)
    path = storing.store.path(claim)
    sound = path.read_text()
    path.write_text(json.dumps(json.loads(sound) | damage))
    result = decide(claim, storing)
    assert (result.verdict, result.is_stored, path.read_text()) == ("proved", False, sound)


def test_a_store_that_cannot_be_written_changes_no_verdict(storing):
    Path(".proofs").touch()
    result = decide(claim_of(TRUE), storing)
    assert result.verdict == "proved" and ".proofs" in result.unsaved


def test_proofs_of_format_1_replay_without_loading_the_search(folder):
    shutil.copytree(Path(__file__).parent / "format-1", folder, dirs_exist_ok=True)
    claims = claims_of(read_file("sample.claims"))
    program = (
        "import sys; sys.modules['checker.search'] = None; from checker.cli import main\n"
        "if __name__ == '__main__': main()"
    )
    arguments = ["replay", "sample.claims", "--proofs", "proofs", "--format", "json"]
    run = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    assert [answer["verdict"] for answer in json.loads(run.stdout)["claims"]] == [claim.expect for claim in claims]
