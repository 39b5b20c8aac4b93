"""Whole commands by the wall clock: start-up, the library, workers, and inputs ten times as large."""

import os
import subprocess
import sys
import time
from pathlib import Path

from checker.run import library, sources

EASY = "lemma easy\n  real x\n  claim tangent: 1 + x <= exp(x)\n"


def run(*arguments, repeats=1):
    """The least time of the runs in seconds, and the most memory of one process in MiB."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - start)
        if status:
            raise RuntimeError(f"{arguments[:5]} failed")
    return min(times), usage.ru_maxrss / 1024


def checker(*arguments, repeats=1):
    return run("-m", "checker", *arguments, repeats=repeats)


def _table(rows, repeats):
    """The unit is timed before and after each row, since a shared machine changes its speed."""
    print("| command | seconds | times `import sympy` |\n| --- | --- | --- |")
    for name, arguments in rows:
        before = run("-c", "import sympy", repeats=3)[0]
        seconds = run(*arguments, repeats=repeats)[0]
        unit = (before + run("-c", "import sympy", repeats=3)[0]) / 2
        print(f"| {name} | {seconds:.2f} | {seconds / unit:.1f} |", flush=True)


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
    _table(rows, repeats=3)


def whole_library():
    files = sources.find_files(library.folders())
    claims = [str(file) for file in files if file.suffix == ".claims"]
    check = ["-m", "checker", "check"]
    rows = [
        ("the claims of `all`, one worker", [*check, *claims, "--no-cache", "--jobs", 1]),
        ("the same, two workers", [*check, *claims, "--jobs", 2]),
        ("the same, with stored proofs", [*check, *claims, "--jobs", 2]),
        ("the same, by `replay`", ["-m", "checker", "replay", *claims, "--jobs", 2]),
        ("with stored proofs, from Python", ["-c", f"import checker; checker.check(*{claims})"]),
        ("with stored proofs, under pytest", ["-m", "pytest", "-c", os.devnull, "-p", "no:cacheprovider", *claims]),
        ("its constructions", [*check, *[file for file in files if file.suffix == ".py"], "--jobs", 2]),
    ]
    _table(rows, repeats=1)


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
