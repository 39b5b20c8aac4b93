import json
import os
import signal
import threading
import time
from dataclasses import replace

import pytest
from distributed import LocalCluster

from checker.language import read_text
from checker.run import cluster
from checker.run.batch import Batch
from checker.run.decide import findings
from checker.run.options import Options
from checker.run.sources import claims_of

TEXT = """lemma spread
  real x
  int n
  claim tangent: 1 + x <= exp(x)
  claim cites: 1 - x <= exp(-x)
    using tangent with x = -x
  claim wide: exp(2*x) - 1 <= 3*x
    given 0 <= x <= 1/2
    expect refuted
  claim cubic: n^3 <= 2^n
    for large n
  claim clash: x = 7
    given x^2 < 0
    expect vacuous
  claim vast: x^2 <= x*n
    given 0 <= x <= 1 <= n
    grid x in 0..1 by 1/9999
    grid n in 1..1000
  fact cited: x^2 >= 0
"""


def outcomes(run):
    fields = ("id", "verdict", "counterexample", "threshold", "passed", "grid_points")
    return [[claim[field] for field in fields] for claim in json.loads(run.stdout)["claims"]]


def test_a_worker_that_is_killed_in_mid_run_changes_no_result(cli):
    alone = cli("check", "--no-cache", "--format", "json", text=TEXT)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        killed = []

        def kill_a_busy_worker():
            for _ in range(6000):
                if busy := [name for name, state in dict(local.scheduler.workers).items() if state.processing]:
                    killed.append(next(nanny.pid for nanny in local.workers.values() if nanny.worker_address in busy))
                    return os.kill(killed[0], signal.SIGKILL)
                time.sleep(0.01)
            return None

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        spread = cli("check", "--scheduler", local.scheduler_address, "--format", "json")
        killer.join()
    assert killed and outcomes(spread) == outcomes(alone) and spread.exit_code == 0, spread.stdout
    assert cli("replay").exit_code == 0


@pytest.mark.parametrize("keeps_certificate", [True, False])
def test_what_a_worker_says_is_not_believed(monkeypatch, keeps_certificate):
    true, _, false, *_ = claims_of(read_text(TEXT))
    forged = findings(Options(), true, {}) | ({} if keeps_certificate else {"certificate": None})
    monkeypatch.setattr(cluster, "search", lambda claims, options, tick: [(false, forged)])
    with Batch([false], replace(Options(), scheduler="mock"), jobs=0) as batch:
        (result,) = batch.check([false]).results
    assert result.verdict == ("unknown" if keeps_certificate else "refuted")


def test_an_address_that_is_none_is_bad_input(cli):
    run = cli("check", "--scheduler", "nothing://here", text=TEXT)
    assert run.exit_code == 2 and "No Dask scheduler answers" in run.stderr
