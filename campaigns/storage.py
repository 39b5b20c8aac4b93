"""Runs that are killed, run side by side or cannot write. No stored proof is lost, and no false claim passes."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from campaigns.harness import expect
from campaigns.source_mutants import ROOT
from checker.kernel.replay import replay
from checker.language import read_file
from checker.run.sources import claims_of
from checker.run.store import Store

SIZE = 100
_FALSE = "  claim wrong: x^2 > 0\n"  # it is not expected to fail, so no run may exit 0


def _start(folder, limit=None):
    def prepare():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    command = [sys.executable, "-B", "-m", "checker", "check", "sample.claims", "--proofs", "proofs"]
    return subprocess.Popen(
        command,
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=limit and prepare,
    )


def _killed(random, folder):
    run, before = _start(folder), len(list(folder.rglob("*.json")))
    while run.poll() is None and len(list(folder.rglob("*.json"))) == before:  # until it writes
        time.sleep(0.001)
    time.sleep(random.random() / 20)
    if run.poll() is None:
        os.killpg(run.pid, signal.SIGKILL)
    return [run]


def _side_by_side(random, folder):
    return [_start(folder), _start(folder)]


def _disk_full(random, folder):
    """A cap on the size of files makes a write fail part of the way through, as a full disk does."""
    return [_start(folder, random.randrange(1, 1500))]


def _read_only(random, folder):
    (folder / "proofs/sample").chmod(0o555)
    return [_start(folder)]


def _permissions_bind():
    """They do not bind root, unless it runs under `setpriv --bounding-set=-dac_override`."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o555)
        return not os.access(name, os.W_OK)


def case(random):
    event = random.choice([_killed, _killed, _side_by_side, _disk_full] + [_read_only] * _permissions_bind())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(ROOT / "tests/run/format-1", name, dirs_exist_ok=True))
        with (folder / "sample.claims").open("a", encoding="utf-8") as file:
            file.write(_FALSE)
        for path in random.sample(sorted(folder.rglob("*.json")), 4):
            path.unlink()
        kept = {path: path.read_bytes() for path in folder.rglob("*.json")}
        for run in event(random, folder):
            errors = run.communicate()[1]
            expect(run.returncode in (1, -signal.SIGKILL) and b"Traceback" not in errors, f"{run.returncode}: {errors}")
        expect(all(path.read_bytes() == content for path, content in kept.items()), "a stored proof was changed")
        store = Store(folder / "proofs")
        for claim in claims_of(read_file(folder / "sample.claims")):
            if store.path(claim).exists():
                replay(claim.statement, store.load(claim).certificate)
        (folder / "proofs/sample").chmod(0o755)
    return [f"runs: {event.__name__[1:].replace('_', ' ')}"]
