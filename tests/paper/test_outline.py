from pathlib import Path

import pytest

from checker.language import InputError
from checker.paper import expansion
from checker.paper.outline import read_paper
from checker.paper.tokens import written

STEPS = r"""
\begin{restatable}[Main]{theorem}{thmmain}\label[theorem]{thm:main} $a \le 1$. \end{restatable}
\section{Proofs}\label{app}
\thmmain*
\begin{proof}\begin{steps}
\step{1}{1} One.
\step{1}{2} Two.
  \begin{steps} \step{2}{1} Inner. \qedstep{2}{2} \end{steps}
\qedstep{1}{3}
\end{steps}\end{proof}
\lemother*
\begin{proof} \step{1}{1} $b \le 2$. \end{proof}
"""


@pytest.fixture
def read(folder):
    def run(text, bindings=None, **files):
        for name, content in {"main.tex": text, **files}.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_paper([Path("main.tex")], bindings)

    return run


def parts(paper, label):
    return {name: written(part.tokens) for name, part in paper.labels[label][0][0].parts.items()}


def lemma(body):
    return rf"\begin{{lemma}}\label{{a}}{body}\end{{lemma}}"


def test_nested_steps_belong_to_the_restated_theorem(read):
    found = parts(read(STEPS), "thm:main")
    assert list(found) == ["statement", "proof", "1.1", "1.2", "1.2/2.1", "1.2/2.2", "1.3"]
    assert (found["statement"], found["1.2/2.1"]) == (r"$a \le 1$.", "Inner.")


def test_a_proof_without_a_statement_is_bound_by_the_command_before_it(read):
    assert read(STEPS).unbound == ["lemother"]
    paper = read(STEPS, {"lem:other": r"\lemother", "lem:none": "nothing"})
    assert parts(paper, "lem:other")["1.1"] == r"$b \le 2$."
    assert (paper.unbound, paper.unused_bindings) == ([], ["lem:none"])


@pytest.mark.parametrize(
    "proof",
    [
        r"\begin{proof}[Proof of Lemma~\ref{a}] $p$ \end{proof}",
        r"\section{Proof of \cref{a}}\begin{proof} $p$ \end{proof}",
    ],
)
def test_a_proof_goes_to_the_theorem_that_its_heading_cites(read, proof):
    paper = read(lemma("$x$") + r"\begin{theorem}\label{b} $y$ \end{theorem}" + proof)
    assert parts(paper, "a")["proof"] == "$p$" and "proof" not in parts(paper, "b")


def test_inputs_packages_and_declared_theorems_are_followed(read):
    main = r"\usepackage{amsmath,own}\input{glyphtounicode}\begin{document}\include{part/one}\end{document}\input{gone}"
    files = {
        "own.sty": r"\newtheorem{satz}{Satz}\newcommand{\half}[1][1]{\frac{#1}{2}}",
        "part/one.tex": r"\input part/two" + "\n",
        "part/two.tex": "\n" + r"\begin{satz}\label{a}$\half\le\half[x]$\end{satz}",
    }
    paper = read(main, **files)
    assert parts(paper, "a") == {"statement": r"$\frac{1}{2}\le\frac{x}{2}$"}
    place = paper.labels["a"][0][0].place
    assert (Path(place.file), place.line) == (Path("part/two.tex"), 2)


@pytest.mark.parametrize(
    "hidden",
    ["% {}\n", r"\iffalse {} \fi", r"\begin{{comment}}{}\end{{comment}}", r"\verb|{}|", r"\newif\ifold\ifold {}\fi"],
)
def test_text_that_is_switched_off_is_not_read(read, hidden):
    paper = read(hidden.format(lemma("$old$")) + lemma("$new$"))
    assert len(paper.labels["a"]) == 1 and parts(paper, "a") == {"statement": "$new$"}


def test_a_macro_may_hold_half_of_an_equation(read):
    paper = read(r"\def\be{\begin{equation}}\def\ee{\end{equation}}" + lemma(r"\be x \le 1 \label{eq} \ee"))
    assert list(parts(paper, "a")) == ["statement", "eq"]


@pytest.mark.parametrize(
    "encode", [lambda s: s.encode("utf-8-sig"), lambda s: s.replace("\n", "\r\n").encode("cp1252")]
)
def test_the_way_a_file_is_saved_does_not_change_its_formulas(read, encode):
    assert parts(read(encode("% Erdös\n" + lemma("$x\n\\le 1$"))), "a") == {"statement": r"$x \le 1$"}


def test_nothing_outside_the_folder_is_read_and_nothing_is_run(folder):
    Path("secret.tex").write_text(lemma("$s$"))
    Path("paper").mkdir()
    Path("paper/link.tex").symlink_to(folder / "secret.tex")
    main = Path("paper/main.tex")
    for name in ["../secret", folder / "secret", "link"]:
        main.write_text(rf"\input{{{name}}}")
        with pytest.raises(InputError, match="outside the paper's folder"):
            read_paper([main])
    main.write_text(r"\immediate\write18{touch ran}\directlua{os.execute('touch ran')}" + lemma("$x$"))
    assert "a" in read_paper([main]).labels and not list(folder.rglob("ran"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n" + r"\input{gone}", "main.tex:2:1: error: There is no file gone"),
        (r"\input{main}", "put into itself"),
        (r"\def\a{\a\a}\a", "does not end"),
        (r"\begin{lemma} x", r"begin.lemma. is never closed"),
        (lemma("$x\n\ny"), "not closed in its paragraph"),
        (r"\iffalse x", r"has no .fi"),
        (r"\begin{proof}" * 60, "nested more than"),
        (lemma("$x$").encode("utf-16"), "Save it as UTF-8"),
        ("x" * (expansion.MAX_BYTES + 1), "which is the limit"),
    ],
    ids=range(9),
)
def test_a_faulty_paper_is_refused_with_the_cause(read, monkeypatch, text, message):
    monkeypatch.setattr(expansion, "MAX_EXPANSION", 1000)
    with pytest.raises(InputError, match=message):
        read(text)
