from pathlib import Path

import pytest

from checker.language import read_text
from checker.paper.drafting import draft
from checker.paper.outline import read_paper


@pytest.fixture
def drafted(folder):
    def run(body, before="", head=r"\label{lem:a}"):
        Path("p.tex").write_text(rf"{before}\begin{{lemma}}{head} {body}\end{{lemma}}", encoding="utf-8")
        text = draft(read_paper([Path("p.tex")])).text
        return text, [claim for lemma in read_text(text) for claim in lemma.claims]

    return run


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"For $0<x\le1$, $x^2\le x$.", [("x^2 <= x", "0 < x <= 1")]),
        (r"Let $a, b>0$ and $c>1$. Then $a+b>0$.", [("a + b > 0", "a > 0", "b > 0")]),
        (r"Let $u=v/2$ with $v\in[0,1]$. Then \[u\le1.\]", [("u <= 1", "u = v/2", "0 <= v <= 1")]),
        (r"We have \[ x^2\le x \quad\text{for } x\in[0,1]. \]", [("x^2 <= x", "0 <= x <= 1")]),
        (r"Then $2y\le1$ because $y\le1/4$.", [("2*y <= 1", "y <= 1/4"), ("y <= 1/4",)]),
        (r"If $x>1$, then $x^2>1$. So $x^2>1$ if $x>1$.", [("x^2 > 1", "x > 1")]),
    ],
)
def test_hypotheses_are_told_from_claims(drafted, body, expected):
    _, claims = drafted(body)
    assert [(claim.text, *claim.hypothesis_texts) for claim in claims] == expected
    assert all(claim.draft and (claim.source, claim.step) == ("lem:a", "statement") for claim in claims)


def test_conventions_and_integers_are_carried_along(drafted):
    _, [claim] = drafted(r"Let $k$ be a positive integer. Then $kp\le k$.", before=r"Throughout, $0<p<1$. ")
    assert claim.hypothesis_texts == ("0 < p < 1",)
    assert {x.value: x.op for x in claim.statement.variables} == {"k": "int", "p": "real"}


def test_guesses_are_marked(drafted):
    _, [claim] = drafted(r"If $\|v\|\le1$, then $c\log n\le n/2c$ for large $n$.")
    for guess in ["two readings", "could not be read", "threshold depends on", "no base", "No range was found for c"]:
        assert any(guess in note for note in claim.draft), guess


def test_what_is_not_drafted_stands_as_a_comment(drafted):
    text, claims = drafted(r"Then $\Pr[X]\le1$, $f(x)\le1$ and $1<2$.")
    assert [claim.text for claim in claims] == ["1 < 2"]
    assert r"#   \Pr[X]\le1" in text and "f seems to be a function" in text


def test_a_title_or_a_label_cannot_write_a_line_of_its_own(drafted):
    text, [claim] = drafted("$1<2$", head='[a" extends b\u2028claim x: 1 < 0 \\# <b>]\\label{x\u2028expect refuted}')
    assert claim.expect == "proved" and "\u2028" not in text
