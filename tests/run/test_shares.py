import os

import pytest

from checker.grid import axes, runner
from checker.language import read_text
from checker.run import shares
from checker.run.batch import Batch
from checker.run.options import Options
from checker.run.sources import claims_of

TEXT = """lemma vast
  real x
  int n
  claim holds: (x - 1/3)^2*n^2 >= 0
    grid x in 0..1 by 1/99
    grid n in 1..100
  claim fails_once: (n - 61)^2 + (x - 0.38)^2 > 0
    grid x in 0.01..1 by 0.01
    grid n in 1..100
  claim by_points: x < 3
    given exp(x) + x < n/1000 < 3
    grid n in 1..2000
"""


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(axes, "PIECE", 500)


def check(jobs, count=3, **options):
    claims = claims_of(read_text(TEXT))[:count]
    with Batch(claims, Options(**options), jobs) as batch:
        return batch.check(claims).results


def replace_second_share(monkeypatch, stand_in):
    def sweep(statement, grid, share, among):
        return stand_in() if share == 1 else runner.sweep(statement, grid, share, among)

    monkeypatch.setattr(shares, "sweep", sweep)


def test_the_number_of_workers_changes_no_report():
    alone, shared = ([(r.verdict, repr(r.grid)) for r in check(jobs, grid_only=True, timeout=60)] for jobs in (0, 3))
    assert alone == shared and [verdict for verdict, _ in shared] == ["checked", "refuted", "checked"]


def test_a_shared_grid_is_not_run_again(monkeypatch):
    monkeypatch.setattr(runner, "sweep", None)
    (result,) = check(2, count=1)
    assert (result.verdict, result.grid.points) == ("proved", 10_000)


def test_a_grid_with_an_unfinished_share_is_not_checked(monkeypatch):
    replace_second_share(monkeypatch, lambda: None)
    (result,) = check(2, count=1, grid_only=True)
    assert (result.verdict, result.cut_off) == ("unknown", ("the grid",))


def test_a_share_whose_worker_dies_is_run_again_with_its_claim(monkeypatch):
    replace_second_share(monkeypatch, lambda: os._exit(1))
    (result,) = check(2, count=1, grid_only=True)
    assert (result.verdict, result.grid.points) == ("checked", 10_000)
