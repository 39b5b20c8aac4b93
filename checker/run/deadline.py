"""A soft deadline: cut off one stage of the work, and keep what the stages before it found."""

import signal
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import NoReturn, TypeVar

from checker.kernel.terms import forget

T = TypeVar("T")

RETRY_SECONDS = 0.05

interruptions = 0  # how often a deadline has cut off work in this process


class _OutOfTime(BaseException):
    """Not an `Exception`, so that code which shrugs off its own failures lets it through."""


def give_up() -> NoReturn:
    """Ends the work under `until` as if its time had run out."""
    raise _OutOfTime


def until(moment: float, work: Callable[[], T]) -> T | None:
    """What `work` returns, or None if `time.monotonic()` reaches `moment` first.

    Without a timer signal (on Windows, or off the main thread), work that has begun runs to its end.
    """
    start = time.monotonic()
    if start >= moment:
        return None
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        with suppress(_OutOfTime):
            return work()
        return None

    def guarded() -> T:
        return work()

    def interrupt(_: int, frame: FrameType | None) -> None:
        global interruptions
        # Only inside `work`, and never inside an import: a half-loaded extension module cannot be loaded again.
        # A weak reference's callback would print the exception and drop it.
        while frame is not None and not frame.f_code.co_filename.startswith(("<frozen importlib", weakref.__file__)):
            if frame.f_code is forget.__code__:
                return
            if frame.f_code is guarded.__code__:
                interruptions += 1
                raise _OutOfTime
            frame = frame.f_back

    handler = signal.signal(signal.SIGALRM, interrupt)
    delay, interval = signal.setitimer(signal.ITIMER_REAL, moment - start, RETRY_SECONDS)
    try:
        return guarded()
    except _OutOfTime:
        return None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL if handler is None else handler)
        if delay:  # the host program's own timer
            signal.setitimer(signal.ITIMER_REAL, max(delay - (time.monotonic() - start), 1e-6), interval)
