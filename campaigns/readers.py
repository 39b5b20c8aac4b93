"""Damaged claims, LaTeX and stored proofs. Each reader gives a result or its own error, and never another exception."""

import json
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from campaigns.source_mutants import ROOT
from checker.kernel.certificate import Rejected
from checker.kernel.replay import replay
from checker.language import InputError, read_file, read_text
from checker.paper.drafting import draft
from checker.paper.outline import read_paper
from checker.paper.pasted import read_pasted
from checker.run.sources import claims_of
from checker.run.store import Store, Unavailable

SIZE = 100_000
_STORED = ROOT / "tests/run/format-1"
_PAPER = ROOT / "docs/tutorial/hashing.tex"
_TEXTS = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "checker/library").glob("*.claims"))]
_JUNK = [
    *"()[]{}^_$%#\\\"',.=<>!&~-+*/|\n\t\0\r",
    "≤",
    "\ufeff",
    "\U0001f600",
    "9" * 400,
    "1e999999999",
    "9^9^9^9",
    "(" * 300,
]
_JUNK += [
    "{" * 300,
    "inf",
    "null",
    "true",
    "-1",
    "[]",
    "\\def\\a{\\a\\a}\\a",
    "\\input{paper}",
    "\\frac",
    "\\end{proof}",
]


def damaged(random, text):
    tokens = re.findall(r"\\?\w+|\s+|.", text, re.DOTALL)
    for _ in range(random.choice((1, 1, 2, 5))):
        start = random.randrange(len(tokens) + 1)
        new = random.choice([[], [random.choice(_JUNK)], random.choices(tokens or _JUNK, k=random.choice((1, 1, 3)))])
        tokens[start : start + random.choice((0, 1, 1, 4))] = new
    return "".join(tokens)


def _claims(random, folder):
    read_text(damaged(random, "\nlemma " + random.choice(random.choice(_TEXTS).split("\nlemma ")[1:])))


def _latex(random, folder):
    (folder / "paper.tex").write_text(damaged(random, _PAPER.read_text(encoding="utf-8")), encoding="utf-8")
    drafts = draft(read_paper([folder / "paper.tex"]))
    if drafts.claims:
        try:
            read_text(drafts.text)
        except InputError as error:
            raise AssertionError(f"the drafts cannot be read: {error}") from None


def _pasted(random, folder):
    read_pasted(damaged(random, r"\sum_{k=1}^{n} \frac{1}{k^2} \le 2\sqrt{\ln(n + e)} - \left|x\right|^{-1}"))


def _certificate(random, folder):
    claim = random.choice(claims_of(read_file(_STORED / "sample.claims")))
    text, target = Store(_STORED / "proofs").path(claim).read_text(encoding="utf-8"), Store(folder).path(claim)
    if random.random() < 0.7:  # damage that leaves it JSON gets further
        numbers = list(re.finditer(r"\d+", text))
        old = random.choice(numbers)
        text = text[: old.start()] + json.dumps(random.choice([0, 1, 2, 5, 9, 20, -1, 10**30])) + text[old.end() :]
    else:
        text = damaged(random, text)
    target.parent.mkdir()
    target.write_text(text, encoding="utf-8")
    assert replay(claim.statement, Store(folder).load(claim).certificate).verdict == claim.expect


def case(random):
    reader = random.choice([_claims, _latex, _pasted, _certificate])
    with tempfile.TemporaryDirectory() as folder, suppress(InputError, Unavailable, Rejected):
        reader(random, Path(folder))
        return [f"{reader.__name__[1:]}: read"]
    return [f"{reader.__name__[1:]}: refused"]
