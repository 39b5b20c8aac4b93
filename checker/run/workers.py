"""Worker processes that are reused, killed when a job overruns, and never left behind.

The pools of the standard library cannot end one job, and lose every job when one worker dies.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Generic, Self, TypeVar

from checker.run import GC_THRESHOLDS, deadline

Job = TypeVar("Job")
Answer = TypeVar("Answer")
# What a job takes from the answers of those before it, as further arguments, or None while they are not all there.
Inputs = Callable[[int], tuple[Any, ...] | None]

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
START_UP_SECONDS = 60.0
RECURSION_LIMIT = 10_000  # proofs nest deeper than Python's default allows; this much still fits the C stack
GRACE_SECONDS = 1.0  # from the last soft deadline to the kill
TICK_SECONDS = 0.1
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Lost:
    """Why a job has no answer."""

    reason: str
    crashed: bool
    seconds: float
    traceback: str = ""


@dataclass
class _Worker:
    process: BaseProcess
    pipe: Connection
    ready: bool = False  # it has started up, so that the time from here on is the job's own
    position: int = -1
    since: float = 0.0


class Workers(Generic[Job, Answer]):
    """Applies `function` to jobs. A worker gets all the jobs when it starts, so that only positions cross the pipe."""

    def __init__(self, function: Callable[..., Answer], jobs: Sequence[Job], *, size: int, seconds: float) -> None:
        self._function, self._jobs, self._size, self._seconds = function, jobs, size, seconds
        self._idle: list[_Worker] = []
        self._busy: dict[Connection, _Worker] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with _interrupts_held():
            for worker in [*self._idle, *self._busy.values()]:
                _stop(worker)
            self._idle.clear()
            self._busy.clear()

    def run(
        self,
        positions: Iterable[int],
        tick: Callable[[], None] = lambda: None,
        inputs: Inputs = lambda position: (),
        group: Callable[[int], Hashable] = lambda position: None,
    ) -> Iterator[tuple[int, Answer | Lost]]:
        """Each job's answer as soon as it is there. `tick` is called at least every `TICK_SECONDS`.

        The jobs of a `group` gain from one another's caches, so they stay with one worker while others have work.
        """
        waiting: dict[Hashable, dict[int, None]] = {}
        for position in positions:
            waiting.setdefault(group(position), {})[position] = None
        while waiting or self._busy:
            while len(self._busy) < self._size and (job := self._next(waiting, inputs, group)):
                self._assign(*job)
            heard = wait(list(self._busy), TICK_SECONDS)
            for worker in list(self._busy.values()):
                yield from self._hear(worker) if worker.pipe in heard else self._watch(worker)
            tick()

    def _next(
        self, waiting: dict[Hashable, dict[int, None]], inputs: Inputs, group: Callable[[int], Hashable]
    ) -> tuple[int, tuple[Any, ...]] | None:
        own = [group(worker.position) for worker in self._idle[-1:]]
        taken = {group(worker.position) for worker in self._busy.values()}
        for key in chain(own, (key for key in waiting if key not in taken), waiting):
            if job := next_ready(waiting.get(key, {}), inputs):
                if not waiting[key]:
                    del waiting[key]
                return job
        return None

    def _assign(self, position: int, arguments: tuple[Any, ...]) -> None:
        with _interrupts_held():  # or Ctrl-C could come between starting a process and noting it down
            while self._idle and not self._idle[-1].process.is_alive():
                _stop(self._idle.pop())
            worker = self._idle.pop() if self._idle else self._start()
            worker.position, worker.since = position, time.monotonic()
            self._busy[worker.pipe] = worker
        # A worker that has just died is reported when its pipe is read.
        attempt(worker.pipe.send, (position, arguments))

    def _start(self) -> _Worker:
        context: Any = multiprocessing.get_context(START_METHOD)
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._function, self._jobs), daemon=True)
        process.start()
        theirs.close()
        return _Worker(process, ours)

    def _hear(self, worker: _Worker) -> Iterator[tuple[int, Answer | Lost]]:
        try:
            message = worker.pipe.recv()
        except (EOFError, OSError):
            worker.process.join(1)
            code = worker.process.exitcode or 0
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            yield self._lose(worker, f"the worker process died ({cause})", crashed=True)
            return
        if not worker.ready:
            worker.ready, worker.since = True, time.monotonic()
            return
        answer, reusable = message
        if reusable:
            self._idle.append(worker)
        else:
            _stop(worker)
        del self._busy[worker.pipe]
        yield worker.position, answer

    def _watch(self, worker: _Worker) -> Iterator[tuple[int, Lost]]:
        allowed = self._seconds if worker.ready else START_UP_SECONDS
        if time.monotonic() - worker.since > allowed and not worker.pipe.poll():
            reason = "ran out of time" if worker.ready else "the worker process did not start"
            yield self._lose(worker, reason, crashed=not worker.ready)

    def _lose(self, worker: _Worker, reason: str, *, crashed: bool) -> tuple[int, Lost]:
        _stop(worker)
        del self._busy[worker.pipe]
        return worker.position, Lost(reason, crashed, time.monotonic() - worker.since)


def next_ready(waiting: dict[int, None], inputs: Inputs) -> tuple[int, tuple[Any, ...]] | None:
    """Takes out the first job that waits for no other."""
    for position in waiting:
        if (arguments := inputs(position)) is not None:
            del waiting[position]
            return position, arguments
    return None


def _stop(worker: _Worker) -> None:
    worker.process.kill()
    worker.process.join()
    worker.pipe.close()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, function: Callable[..., Answer], jobs: Sequence[Job]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole process group; the parent acts on it
    _die_with_parent()
    os.dup2(2, 1)  # what a library prints must not end up inside the JSON
    with suppress(EOFError, OSError):
        pipe.send("ready")
        while True:
            interruptions = deadline.interruptions
            position, arguments = pipe.recv()
            answer = attempt(function, jobs[position], *arguments)
            # Code that was cut off may have left its caches half written, and no other job should inherit those.
            reusable = deadline.interruptions == interruptions and not isinstance(answer, Lost)
            if unsent := attempt(pipe.send, (answer, reusable)):
                pipe.send((unsent, False))


def attempt(function: Callable[..., Answer], *arguments: Any) -> Answer | Lost:
    """Runs a job with the interpreter set up for it, and then gives the host program its own settings back."""
    start, limit, thresholds = time.monotonic(), sys.getrecursionlimit(), gc.get_threshold()
    sys.setrecursionlimit(max(RECURSION_LIMIT, limit))
    gc.set_threshold(*GC_THRESHOLDS)
    try:
        return function(*arguments)
    except Exception as error:
        reason = f"the checker crashed ({type(error).__name__}: {error})"
        return Lost(reason, True, time.monotonic() - start, traceback.format_exc(-20))
    finally:
        sys.setrecursionlimit(limit)
        gc.set_threshold(*thresholds)


def _die_with_parent() -> None:
    def wait_for_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    if sys.platform == "linux":  # this works even inside a C call, which would keep the thread below from running
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    threading.Thread(target=wait_for_parent, daemon=True).start()
