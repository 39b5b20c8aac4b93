"""A vast written grid, shared among the workers or a cluster before its claim is decided."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from checker.grid import GridReport
from checker.grid.runner import joined, most_shares, sweep
from checker.language.claims import Claim
from checker.run.deadline import until
from checker.run.decide import runs_written_grid
from checker.run.options import Options, Swept
from checker.run.workers import GRACE_SECONDS, Lost, Workers

Pieces = dict[int, GridReport]


class Share(NamedTuple):
    claim: Claim
    position: int  # of the claim
    number: int
    among: int


def sweep_together(
    claims: Mapping[int, Claim], options: Options, jobs: int, tick: Callable[[], None]
) -> dict[int, Swept]:
    """By position, for the claims whose grids are worth sharing. Each share has the claim's timeout."""
    if options.points or not (options.scheduler or jobs > 1):
        return {}
    most = {k: most_shares(c.statement, c.grid) for k, c in claims.items() if c.grid and runs_written_grid(c, options)}
    vast = [k for k in most if most[k] > 1]
    if not vast:
        return {}

    def dealt(workers: int) -> list[Share]:
        return [Share(claims[k], k, n, among) for k in vast for among in [min(most[k], workers)] for n in range(among)]

    work = partial(_run, options.timeout)
    if options.scheduler:
        from checker.run import cluster

        with cluster.connected(options.scheduler) as client:
            shares = dealt(sum(client.nthreads().values()))
            return _gathered(shares, cluster.run(client, work, shares, options.timeout, tick))
    shares = dealt(jobs)
    with Workers(work, shares, size=jobs, seconds=options.timeout + GRACE_SECONDS) as workers:
        return _gathered(shares, workers.run(range(len(shares)), tick))


def _run(seconds: float, share: Share) -> tuple[Pieces, float] | Lost:
    claim, start = share.claim, time.monotonic()
    pieces = until(start + seconds, lambda: sweep(claim.statement, claim.grid, share.number, share.among))
    return Lost("ran out of time", False, seconds) if pieces is None else (pieces, time.monotonic() - start)


def _gathered(shares: list[Share], answers: Iterable[tuple[int, tuple[Pieces, float] | Lost]]) -> dict[int, Swept]:
    pieces: dict[int, Pieces] = {share.position: {} for share in shares}
    longest, cut_off, unshared = dict.fromkeys(pieces, 0.0), set[int](), set[int]()
    for number, answer in answers:
        k = shares[number].position
        found, seconds = ({}, answer.seconds) if isinstance(answer, Lost) else answer
        pieces[k] |= found
        longest[k] = max(longest[k], seconds)
        if isinstance(answer, Lost) and not answer.crashed:
            cut_off.add(k)
        elif not found:  # the claim's own job will meet the crash, or go point by point
            unshared.add(k)
    return {k: Swept(joined(pieces[k]), k not in cut_off, longest[k]) for k in pieces if k not in unshared}
