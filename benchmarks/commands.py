"""Whole commands by the wall clock: start-up, the library, workers, and inputs ten times as large."""

import os
import statistics
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

from checker.run import library, sources

EASY = "lemma easy\n  real x\n  claim tangent: 1 + x <= exp(x)\n"
VAST = """lemma vast
  real x, y
  claim entropy: x*y <= exp(x) + y*ln(y) - y + 1e-9
    given y > 0
    grid x in 1e-4..1 by 1e-4
    grid y in 3e-4..3 by 3e-4
"""


def run(*arguments):
    """The time in seconds, and the most memory of one process in MiB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments[:5]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def checker(*arguments):
    return run("-m", "checker", *arguments)


def _unit(runs):
    return statistics.mean(run("-c", "import sympy")[0] for _ in range(runs))


def _table(rows, unit_runs):
    """The unit is timed before and after each run, since a shared machine changes its speed. Prints medians."""
    print("| command | runs | seconds | times `import sympy` |\n| --- | --- | --- | --- |")
    for name, runs, arguments in rows:
        units, times = [_unit(unit_runs)], []
        for _ in range(runs):
            times.append(run(*arguments)[0])
            units.append(_unit(unit_runs))
        ratios = [seconds / statistics.mean(around) for seconds, around in zip(times, pairwise(units), strict=True)]
        print(f"| {name} | {runs} | {statistics.median(times):.2f} | {statistics.median(ratios):.2f} |", flush=True)


def start_up():
    Path("easy").mkdir()
    Path("easy/easy.claims").write_text(EASY, encoding="utf-8")
    rows = [
        ("`--help`", ["-m", "checker", "--help"]),
        ("`list` of the library", ["-m", "checker", "list"]),
        ("`prove` of an easy claim", ["-m", "checker", "prove", "1 + x <= exp(x)"]),
        ("the same from Python", ["-c", "import checker; checker.prove('1 + x <= exp(x)')"]),
        ("the same under pytest", ["-m", "pytest", "easy/easy.claims"]),
    ]
    _table([(name, 21, arguments) for name, arguments in rows], unit_runs=1)


def whole_library():
    files = sources.find_files(library.folders())
    claims = [str(file) for file in files if file.suffix == ".claims"]
    check = ["-m", "checker", "check"]
    Path("vast.claims").write_text(VAST, encoding="utf-8")
    sweep = [*check, "vast.claims", "--grid-only", "--timeout", 100, "--jobs"]
    rows = [
        ("the claims of `all`, one worker", 1, [*check, *claims, "--no-cache", "--jobs", 1]),
        ("the same, two workers", 1, [*check, *claims, "--jobs", 2]),
        ("the same, with stored proofs", 5, [*check, *claims, "--jobs", 2]),
        ("the same, by `replay`", 5, ["-m", "checker", "replay", *claims, "--jobs", 2]),
        ("with stored proofs, from Python", 1, ["-c", f"import checker; checker.check(*{claims})"]),
        ("with stored proofs, under pytest", 1, ["-m", "pytest", "-c", os.devnull, "-p", "no:cacheprovider", *claims]),
        ("its constructions", 1, [*check, *[file for file in files if file.suffix == ".py"], "--jobs", 2]),
        ("one grid of 10^8 points, one worker", 3, [*sweep, 1]),
        ("the same, two workers", 3, [*sweep, 2]),
    ]
    _table(rows, unit_runs=5)


def _claims(size):
    return "lemma many\nreal x\n" + "".join(f"claim c{k}: {k}*x <= exp({k}*x)\n" for k in range(1, 30 * size + 1))


def _chain(size):
    return "lemma chain\nreal x\nclaim c: " + " <= ".join(f"{k}*x^2" for k in range(1, 50 * size + 1))


def _grid(size):
    return f"lemma grid\nreal x\nclaim c: 1 + x <= exp(x)\ngrid x in 0..1 by 1/{10**6 * size}"


def _paper(size):
    return "".join(
        rf"\begin{{lemma}}\label{{l{k}}} If $x \ge 0$, then $x \le e^{{{k}x}}$. \end{{lemma}}" "\n"
        for k in range(100 * size)
    )


def scaling():
    print("| ten times the | time | memory |\n| --- | --- | --- |")
    for make in (_claims, _chain, _grid, _paper):
        file, figures = Path("paper.tex" if make is _paper else "scaled.claims"), []
        command = ["init", file, "-o", "-"] if make is _paper else ["check", file, "--no-cache", "--timeout", 100]
        for size in (1, 10):
            file.write_text(make(size), encoding="utf-8")
            figures.append(checker(*command, *["--grid-only"] * (make is _grid)))
        print(f"| {make.__name__[1:]} | {figures[1][0] / figures[0][0]:.1f} | {figures[1][1] / figures[0][1]:.1f} |")
