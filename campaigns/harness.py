"""Runs numbered cases in workers, under caps on memory and processor time. Any exception in a case is a fault."""

import os
import resource
import signal
import time
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from random import Random

from checker.run.workers import Lost, Workers

MEMORY_BYTES = 3 * 2**30
CASE_SECONDS = 30  # of the processor's time, so that a busy machine causes no fault


class Fault(Exception):
    """The checker did what it must never do."""


@dataclass
class Tally:
    cases: int = 0
    counts: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)


def expect(condition, complaint):
    if not condition:
        raise Fault(complaint)


def _capped(name, seed, number):
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each of its threads would reserve memory under the cap
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY or soft > MEMORY_BYTES:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, hard))
    signal.setitimer(signal.ITIMER_PROF, CASE_SECONDS)  # its signal ends the process, even inside a C call
    campaign = import_module(name)
    if hasattr(campaign, "numbered_case"):
        return Counter(campaign.numbered_case(number))
    return Counter(campaign.case(Random(f"{seed}:{number}")))


def run_cases(campaign, numbers, seed=0, jobs=1, minutes=None, report=lambda fault: None):
    """A case takes its number or its own source of randomness, so it can be run again alone. It returns labels."""
    tally, start = Tally(), time.monotonic()
    with Workers(partial(_capped, campaign.__name__, seed), numbers, size=jobs, seconds=100 * CASE_SECONDS) as workers:
        for position, answer in workers.run(range(len(numbers))):
            tally.cases += 1
            if isinstance(answer, Lost):
                is_found = answer.reason.startswith("the checker crashed (Fault")
                detail = answer.reason.partition("Fault: ")[2][:-1] if is_found else answer.traceback or answer.reason
                tally.faults.append(f"case {numbers[position]}: {detail}")
                report(tally.faults[-1])
            else:
                tally.counts += answer
            if minutes is not None and time.monotonic() - start > 60 * minutes:
                break
    return tally
