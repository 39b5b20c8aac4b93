"""Times large grids against plain loops in Arb and in mpmath.iv.

The checker is timed as a whole command on one worker. Each loop runs straight-line code that computes every distinct
subterm once at a point and stops at the first false hypothesis, and keeps the smallest margin. It is timed on a random
sample of the grid, which is scaled up, and pays nothing for start-up or for ties that it cannot decide. Times are
processor seconds.
"""

import json
import math
import random
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from flint import arb, fmpq
from mpmath import iv

from checker.grid.axes import Line
from checker.grid.judge import conjuncts
from checker.kernel.terms import RELATIONS, Term, subterms
from checker.language import read_file

CLAIMS = Path(__file__).with_suffix(".claims")
ROUNDS = 5  # each times all three, since a shared machine changes its speed; the medians are reported
SYMBOLS = {"add": " + ", "mul": " * ", "div": " / ", "pow": " ** ", "=": " == "} | {
    op: f" {op} " for op in RELATIONS - {"="}
}
ARB = {
    "number": lambda p, q: arb(fmpq(p, q)),
    **{name: getattr(arb, name) for name in ("exp", "sqrt", "sin", "cos", "atan", "floor", "ceil", "min", "max")},
    "ln": arb.log,
}
MPMATH = {
    "number": lambda p, q: iv.mpf(p) / q,
    **{name: getattr(iv, name) for name in ("exp", "ln", "sqrt", "sin", "cos")},
    "floor": lambda x: iv.mpf([math.floor(float(x.a)), math.floor(float(x.b))]),
    "ceil": lambda x: iv.mpf([math.ceil(float(x.a)), math.ceil(float(x.b))]),
    "min": lambda x, y: iv.mpf([min(x.a, y.a), min(x.b, y.b)]),
    "max": lambda x, y: iv.mpf([max(x.a, y.a), max(x.b, y.b)]),
}


def loop_body(claim, library):
    """The function of one point that a careful person would write by hand. Constants are computed beforehand."""
    names = {axis.variable: f"x{k}" for k, axis in enumerate(claim.grid)}
    constants, body = [], [f"def at({', '.join(names.values())}):"]
    hypotheses = conjuncts(Term("and", claim.statement.hypotheses))
    for formula in [*hypotheses, *conjuncts(claim.statement.conclusion)]:
        for term in subterms(formula):
            if term not in names:
                args = [names[arg] for arg in term.args]
                if term.op == "num":
                    code = f"number({term.value.numerator}, {term.value.denominator})"
                elif term.op in SYMBOLS:
                    code = SYMBOLS[term.op].join(args)
                else:
                    code = f"{'-' if term.op == 'neg' else term.op}({', '.join(args)})"
                names[term] = f"t{len(names)}"
                (body if term.free else constants).append(f"{'    ' * bool(term.free)}{names[term]} = {code}")
        if formula in hypotheses:  # a tie goes on, since it may meet the hypothesis
            left, right = (names[side] for side in formula.args)
            body[-1] = f"    if {left} {'>' if formula.op[0] == '<' else '<'} {right}: return"
        elif formula.op != "=":
            left, right = (names[side] for side in formula.args[:: 1 if formula.op[0] == "<" else -1])
            body.append(f"    if (margin := {right} - {left}) < least[0]: least[0] = margin")
    scope = {**library, "least": [library["number"](10**9, 1)]}
    exec("\n".join([*constants, *body]), scope)
    return scope["at"]


def time_loop(claim, library, samples):
    lines, chance = [Line(axis) for axis in claim.grid], random.Random(0)
    exact = [[line[chance.randrange(line.size)].value for line in lines] for _ in range(samples)]
    points = [[library["number"](int(x.numerator), int(x.denominator)) for x in point] for point in exact]
    at, start = loop_body(claim, library), time.process_time()
    for point in points:
        try:  # noqa: SIM105 (a context manager would slow the loop down)
            at(*point)
        except (ArithmeticError, ValueError):
            pass
    return (time.process_time() - start) * math.prod(line.size for line in lines) / samples


def time_command(path, claim):
    options = ["--only", claim.id, "--grid-only", "--no-cache", "--jobs", "1", "--timeout", "600", "--format", "json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([sys.executable, "-m", "checker", "check", path, *options], capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    (result,) = json.loads(done.stdout)["claims"]
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, result


def measure(path=CLAIMS):
    print("| claim | points | met | verdict | checker, s | Arb loop, times | mpmath.iv loop, times |")
    print("| --- " * 7 + "|")
    ratios = []
    for claim in [claim for lemma in read_file(path) for claim in lemma.claims if claim.grid]:
        rounds = []
        for _ in range(ROUNDS):
            seconds, result = time_command(path, claim)
            rounds.append((seconds, time_loop(claim, ARB, 50_000) / seconds, time_loop(claim, MPMATH, 4000) / seconds))
        seconds, *medians = map(statistics.median, zip(*rounds, strict=True))
        ratios.append(medians)
        size = math.prod(Line(axis).size for axis in claim.grid)
        cells = [f"`{claim.id}`", f"{size:,}", f"{result['grid_points']:,}", result["verdict"], f"{seconds:.2f}"]
        print("|", " | ".join([*cells, f"{ratios[-1][0]:.1f}", f"{ratios[-1][1]:.0f}"]), "|", flush=True)
    means = [statistics.geometric_mean(column) for column in zip(*ratios, strict=True)]
    print(f"| geometric mean | | | | | {means[0]:.1f} | {means[1]:.0f} |")
