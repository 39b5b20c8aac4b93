import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from checker.run import workers
from checker.run.workers import Lost, Workers

# Jobs are Python expressions, because a spawned worker can import `eval` but not this module.
PID = "__import__('os').getpid()"
STUCK_IN_C = "sum(range(10**15))"
CUT_OFF = (
    "__import__('checker.run.deadline', fromlist=['until'])"
    ".until(__import__('time').monotonic() + 0.01, lambda: __import__('time').sleep(60)) or " + PID
)


@pytest.fixture(params=["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
def start_method(request, monkeypatch):
    monkeypatch.setattr(workers, "START_METHOD", request.param)
    return request.param


def run(jobs, size=1, seconds=60):
    with Workers(eval, jobs, size=size, seconds=seconds) as pool:
        answers = dict(pool.run(range(len(jobs))))
    return [answers[position] for position in range(len(jobs))]


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_workers_are_reused_and_gone_afterwards(start_method):
    pids = set(run([PID] * 20, size=2))
    assert len(pids) == 2 and os.getpid() not in pids
    assert not any(map(alive, pids))


def test_an_exception_a_death_and_an_answer_that_cannot_be_sent_cost_the_others_nothing(start_method):
    raised, killed, unsendable, fine = run(["1/0", f"__import__('os').kill({PID}, 9)", "lambda: 0", "6*7"])
    assert raised.crashed and "ZeroDivisionError" in raised.reason and "Traceback" in raised.traceback
    assert killed.crashed and "died" in killed.reason
    assert unsendable.crashed
    assert fine == 42


def test_a_job_stuck_in_c_is_killed_and_is_no_crash(start_method):
    stuck, fine = run([STUCK_IN_C, "6*7"], seconds=0.5)
    assert isinstance(stuck, Lost) and not stuck.crashed
    assert fine == 42


def test_a_worker_whose_work_was_cut_off_is_not_used_again():
    before, cut_off, after = run([PID, CUT_OFF, PID])
    assert before == cut_off != after


def test_what_a_job_prints_stays_out_of_standard_output(capfd):
    run(["__import__('os').write(1, b'noise')"])
    assert capfd.readouterr() == ("", "noise")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_workers_die_with_a_parent_that_is_killed(start_method):
    job = f"print({PID}, flush=True) or {STUCK_IN_C}"
    program = (
        f"from checker.run import workers; workers.START_METHOD = {start_method!r}\n"
        f"list(workers.Workers(eval, [{job!r}], size=1, seconds=60).run([0]))"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as parent:
        pid = int(parent.stderr.readline())
        parent.kill()
    give_up = time.monotonic() + 10
    while alive(pid) and time.monotonic() < give_up:
        time.sleep(0.01)
    if alive(pid):
        os.kill(pid, signal.SIGKILL)
        pytest.fail("the worker outlived its parent")


def test_the_jobs_of_a_group_stay_with_one_worker():
    jobs = [f"__import__('time').sleep(0.05) or {PID}"] * 8
    with Workers(eval, jobs, size=2, seconds=60) as pool:
        answers = dict(pool.run(range(8), group=lambda position: position // 4))
    assert answers[0] == answers[1] != answers[4] == answers[5]
