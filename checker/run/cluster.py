"""Jobs on a Dask cluster. It only proposes: each certificate that comes back is replayed at home."""

from __future__ import annotations

import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from checker.kernel.certificate import Step
from checker.language.claims import Claim
from checker.run.decide import findings, usable_proof
from checker.run.errors import BadInput
from checker.run.options import Options, Swept
from checker.run.store import Unavailable
from checker.run.workers import START_UP_SECONDS, TICK_SECONDS, Answer, Job, Lost, attempt

if TYPE_CHECKING:
    from distributed import Client, Future

CONNECT_SECONDS = 10


@contextmanager
def connected(address: str) -> Iterator[Client]:
    try:
        from distributed import Client
    except ImportError:
        raise BadInput("--scheduler needs Dask. Install it: pip install distributed") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        with suppress(TimeoutError):
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        if not client.nthreads():
            raise BadInput(f"The Dask scheduler at {address} has no workers.")
        yield client


def run(
    client: Client, function: Callable[[Job], Answer], jobs: Sequence[Job], seconds: float, tick: Callable[[], None]
) -> Iterator[tuple[int, Answer | Lost]]:
    """As `Workers.run`."""
    return _as_done({_submit(client, partial(function, job), seconds): k for k, job in enumerate(jobs)}, tick)


def search(
    claims: Sequence[tuple[Claim, Swept | None]], options: Options, tick: Callable[[], None]
) -> Iterator[tuple[Claim, dict[str, Any] | Lost]]:
    """The findings on each claim that has no stored proof. A claim comes after those that it cites."""
    with connected(options.scheduler) as client:
        plain = replace(options, store=None, scheduler="", explain=False)
        answers: dict[tuple[str, str], Any] = {}  # pickled findings, or their futures
        pending = {}
        for claim, swept in claims:
            answers[claim.place.file, claim.id] = _stored(claim, options)
            if answers[claim.place.file, claim.id] is None and not claim.construction:
                cited = {c.claim.id: answers.get((c.claim.place.file, c.claim.id)) for c in claim.citations}
                future = _submit(client, partial(_answer, plain, claim, swept), options.timeout, cited)
                answers[claim.place.file, claim.id], pending[future] = future, claim
        yield from _as_done(pending, tick)


def _submit(client: Client, job: Callable[..., Any], seconds: float, *arguments: Any) -> Future:
    """Dask puts their results in the place of futures among the `arguments`."""
    return client.submit(_in_a_process, _dumps(job), seconds, *arguments, pure=False)


def _as_done(pending: dict[Future, Job], tick: Callable[[], None]) -> Iterator[tuple[Job, Any]]:
    while pending:
        time.sleep(TICK_SECONDS)
        for future in [future for future in pending if future.done()]:
            yield pending.pop(future), attempt(lambda done: pickle.loads(done.result()), future)
        tick()


def _dumps(value: Any) -> bytes:
    """Proofs nest deeper than Dask's own pickling allows."""
    data = attempt(pickle.dumps, value)
    return pickle.dumps(data) if isinstance(data, Lost) else data


def _stored(claim: Claim, options: Options) -> bytes | None:
    with suppress(Unavailable):
        if options.store and not options.grid_only and not (stored := options.store.load(claim)).stale:
            return _dumps({"certificate": stored.certificate})
    return None


def _in_a_process(job: bytes, seconds: float, *arguments: Any) -> bytes:
    """Dask runs tasks in threads, which have no timer signal and cannot be killed."""
    try:
        command, given = [sys.executable, "-m", __name__], pickle.dumps((job, arguments))
        done = subprocess.run(command, input=given, capture_output=True, timeout=seconds + START_UP_SECONDS)
    except subprocess.TimeoutExpired:
        return pickle.dumps(Lost("ran out of time", False, seconds))
    if done.returncode:
        return pickle.dumps(Lost("the cluster's worker process died", True, 0, done.stderr.decode(errors="replace")))
    return done.stdout


def _answer(options: Options, claim: Claim, swept: Swept | None, cited: Mapping[str, bytes | None]) -> dict[str, Any]:
    proofs: dict[str, Step] = {}
    for name, data in cited.items():
        found = data and pickle.loads(data)
        if isinstance(found, dict) and (proof := usable_proof(found["certificate"])):
            proofs[name] = proof
    return findings(options, claim, proofs, swept=swept)


if __name__ == "__main__":
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    pickled, given = pickle.loads(sys.stdin.buffer.read())
    output.write(_dumps(attempt(lambda: pickle.loads(pickled)(*given))))
