import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from checker.run.deadline import until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a timer signal")


def soon(seconds=0.02):
    return time.monotonic() + seconds


def test_work_that_ends_in_time_gives_its_answer():
    assert until(soon(60), lambda: 42) == 42


def test_work_is_not_begun_after_the_deadline():
    assert until(soon(-1), pytest.fail) is None


def test_work_that_swallows_exceptions_is_still_cut_off():
    def stubborn():
        with suppress(BaseException):
            time.sleep(60)
        while True:
            with suppress(Exception):
                time.sleep(60)

    assert until(soon(), stubborn) is None


def test_an_import_is_never_cut_off(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("import time\ntime.sleep(0.3)\nloaded = True")
    monkeypatch.syspath_prepend(tmp_path)
    assert until(soon(0.1), lambda: (__import__("slow_to_import"), time.sleep(60))) is None
    assert sys.modules.pop("slow_to_import").loaded


def test_the_hosts_own_timer_survives():
    def handler(*_):
        pass

    before = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 1000)
    try:
        until(soon(), lambda: time.sleep(60))
        assert signal.getsignal(signal.SIGALRM) is handler
        assert signal.getitimer(signal.ITIMER_REAL)[0] > 900
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_off_the_main_thread_work_runs_to_its_end():
    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(until, soon(60), lambda: 42).result() == 42
