"""The checker, Z3 and cvc5 on the same claims, each in its own worker processes and with no start-up counted."""

import statistics
import time
from functools import partial

from benchmarks import smt
from checker.run import sources
from checker.run.decide import decide
from checker.run.options import Options
from checker.run.workers import Lost, Workers

_MEANS = {"proved": "true", "vacuous": "true", "refuted": "false"}


def _answer(tool, seconds, claim):
    start = time.perf_counter()
    if tool == "checker":
        answer = _MEANS.get(decide(claim, Options(seconds)).verdict, "unknown")
    else:
        answer = smt.solve(claim.statement, tool, seconds)
    return answer, time.perf_counter() - start


def _decided(tool, claims, seconds, jobs):
    """The answer and the time for each claim that the tool decides, by position."""
    _answer(tool, seconds, claims[0])  # so that the workers inherit its imports
    with Workers(partial(_answer, tool, seconds), claims, size=jobs, seconds=seconds + 1) as workers:
        found = dict(workers.run(range(len(claims))))
    return {k: answer for k, answer in found.items() if not isinstance(answer, Lost) and answer[0] != "unknown"}


def measure(folder, seconds, jobs):
    claims = [
        claim for claim in sources.claims_of(sources.read([folder])) if not claim.is_fact and not claim.construction
    ]
    results = {tool: _decided(tool, claims, seconds, jobs) for tool in ("checker", "z3", "cvc5")}
    ours = results["checker"]
    for tool in ("z3", "cvc5"):  # the claims that needed none of the properties that the translation supplies
        results[f"{tool}, unaided"] = {
            k: found for k, found in results[tool].items() if smt.Script(claims[k].statement, tool).is_exact
        }
    print(f"| tool | decided, of {len(claims)} | disputed | seconds a claim | median, ms | the checker's on those |")
    print("| --- " * 6 + "|")
    for tool, found in results.items():
        total = sum(spent for _, spent in found.values()) + 2 * seconds * (len(claims) - len(found))
        shared = [k for k in found if k in ours]
        medians = [1000 * statistics.median([times[k][1] for k in shared] or [0]) for times in (found, ours)]
        against = sum(found[k][0] != ours[k][0] for k in shared)
        print(
            f"| {tool} | {len(found)} | {against} | {total / len(claims):.2f} | {medians[0]:.1f} | {medians[1]:.1f} |"
        )
