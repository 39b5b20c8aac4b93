import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import checker
from checker.run.watch import snapshot

pytest_plugins = ["pytester"]

TEX = r"""\newcommand{\slope}{3}
\newcommand{\odd}{\ifmmode 5\else five\fi}
Throughout, $c = 1/4$. \begin{equation}\label{eq:def} y = 2x \end{equation}

Remarks have $z \le 9$.
\begin{theorem}[<b>Main</b>]\label{thm:main} For positive $x \le c$, the bound holds. \end{theorem}
\begin{proof}\begin{steps}
\step{1}{1} Let $h = x/2$ and $w = 7$.
\step{1}{2} By \eqref{eq:def} we see that $x^2 + h \le \slope x$ % first try
and so on, up to $\odd$.
\step{1}{3} $x \le 8$.
\step{1}{4} Counting.
\step{1}{5} $x \ge 0$.
\end{steps}\end{proof}
"""
CLAIMS = """lemma main
  source thm:main
  real x
  assume 0 < x <= 1/4
  claim bound: x^2 + x/2 <= 3*x
    step 1.2
  prose 1.4: a count
"""
SETTINGS = '[tool.checker]\npaper = "paper.tex"\njobs = 1\n'


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


@pytest.fixture
def linked(cli):
    for name, text in {"paper.tex": TEX, "paper.claims": CLAIMS, "pyproject.toml": SETTINGS}.items():
        Path(name).write_text(text)
    assert cli("confirm").exit_code == 0
    return cli


def test_a_claim_passes_only_while_it_is_confirmed(linked):
    assert linked("check").exit_code == 0
    Path("checker.lock").unlink()
    run = linked("check")
    assert run.exit_code == 3 and "run: checker confirm\n" in run.stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x^2 + h", "x^3 + h"),
        (r"\slope}{3}", r"\slope}{4}"),
        ("ifmmode 5", "ifmmode 6"),
        ("positive", "negative"),
        (r"$x \le c$", "$x < c$"),
        ("h = x/2", "h = x/3"),
        ("c = 1/4", "c = 1/2"),
        ("y = 2x", "y = 3x"),
        ("so on", "so on, 12 times"),
        ("and so on", "or so on"),
    ],
)
def test_a_change_to_the_mathematics_fails_the_gate(linked, old, new):
    edit("paper.tex", old, new)
    run = linked("check")
    assert run.exit_code == 3 and "main.bound: proved, but stale" in run.stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" we see that $x^2 + h", "\n   we see\nthat $x^2+\n h"),
        ("first try", "second try, $x = 5$"),
        ("we see", "one finds"),
        (r"$x^2 + h \le \slope x$", r"\[ x^{2} + h \leq 3\,x, \]"),
        (r"x \le 8", r"x \le 7"),
        ("w = 7", "w = 6"),
        (r"z \le 9", r"z \le 1"),
        ("\n", "\r\n"),
    ],
)
def test_layout_wording_and_other_steps_do_not_count(linked, old, new):
    edit("paper.tex", old, new)
    assert linked("check").exit_code == 0


def test_a_stale_claim_shows_both_texts_and_must_be_confirmed_by_name(linked):
    edit("paper.tex", r"\slope}{3}", r"\slope}{2}")
    run = linked("check", "--junit", "r.xml", "--markdown", "r.md")
    for report in [run.stdout, ElementTree.parse("r.xml").find(".//failure").text, Path("r.md").read_text()]:
        assert r"\le 3 x" in report and r"\le 2 x" in report and "x^2 + h <= 2*x" in report
    assert linked("confirm").exit_code == linked("check").exit_code == 3
    assert linked("confirm", "bound").exit_code == linked("check").exit_code == 0


def test_a_claim_that_is_changed_without_the_paper_is_stale(linked):
    edit("paper.claims", "3*x", "4*x")
    [claim] = json.loads(linked("check", "--format", "json").stdout)["claims"]
    [change] = claim["stale"]["changes"]
    assert not claim["passed"] and (change["old"], change["new"]) == (["x^2 + x/2 <= 3*x"], ["x^2 + x/2 <= 4*x"])


def test_every_gate_sees_a_stale_claim_from_any_folder(linked, folder, request):
    edit("paper.tex", "h = x/2", "h = x/3")
    assert not checker.check()
    assert [linked(*command).exit_code for command in [["replay"], ["check", "--grid-only"], ["coverage"]]] == [3] * 3
    pytester = request.getfixturevalue("pytester")  # which moves to a folder of its own
    assert linked("check", str(folder)).exit_code == 3
    result = pytester.runpytest_subprocess(folder / "paper.claims")
    result.assert_outcomes(failed=1)
    assert "h = x/3" in result.stdout.str()


def test_watching_covers_the_paper_its_inputs_and_the_lock(linked):
    Path("part").mkdir()
    Path("part/one.tex").touch()
    watched = {Path(name).name for name in snapshot([Path("paper.claims")])}
    assert watched == {"paper.claims", "paper.tex", "one.tex", "checker.lock", "pyproject.toml"}


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("paper.claims", "thm:main", "thm:mian", "paper.claims:1:1: error: The source thm:mian names nothing"),
        ("paper.claims", "step 1.2", "step 1.9", "paper.claims:5:3: error: The step 1.9 names nothing in thm:main"),
        ("paper.claims", "prose 1.4", "prose 2.4", "paper.claims:7:9: error: The step 2.4 names nothing"),
        ("paper.claims", "  source thm:main\n", "", "belongs to no source"),
        ("paper.tex", "Remarks", r"\section{More}\label{thm:main}", "is used twice"),
        ("pyproject.toml", "paper.tex", "gone.tex", "which is named as the paper"),
        ("pyproject.toml", "jobs = 1", 'bind = {"lem:a" = "lema"}', "gives lem:a to no proof"),
        ("pyproject.toml", "jobs = 1", "bind = 3", "must be a table"),
    ],
)
def test_a_link_to_nothing_is_bad_input(linked, name, old, new, message):
    edit(name, old, new)
    run = linked("check")
    assert run.exit_code == 2 and message in run.stderr


def test_a_source_may_be_bound_or_lie_elsewhere(linked):
    Path("paper.tex").write_text(TEX + r"\lemfar* \begin{proof} \step{1}{1} $1 < 2$ \end{proof}")
    far = "lemma far\n source lem:far\n claim a: 1 < 2\n step 1.1\nlemma book\n source Feller, p. 3\n claim a: 1 < 2\n"
    assert "lemfar" in linked("confirm", text=far).stderr
    Path("pyproject.toml").write_text(SETTINGS + 'elsewhere = ["Feller*"]\nbind = {"lem:far" = "lemfar"}')
    assert linked("confirm").exit_code == linked("check").exit_code == 0
    assert list(json.loads(Path("checker.lock").read_text())["claims"]) == ["paper.claims:far.a"]


def test_confirming_one_file_keeps_the_records_of_another(linked):
    Path("other.claims").write_text(CLAIMS)
    linked("confirm", "other.claims")
    assert len(json.loads(Path("checker.lock").read_text())["claims"]) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<<<<<<< HEAD", "is not JSON"),
        ('{"format": 2, "claims": {}}', "needs a newer checker"),
        ('{"format": 1, "claims": {"a": 1}}', "is damaged"),
    ],
)
def test_a_lock_file_that_is_not_understood_is_never_replaced(linked, content, message):
    Path("checker.lock").write_text(content)
    for run in [linked("check"), linked("confirm", "*")]:
        assert run.exit_code == 2 and message in run.stderr
    assert Path("checker.lock").read_text() == content and not Path("checker.lock.new").exists()


def test_coverage_gives_each_part_its_weakest_verdict(linked):
    more = "claim no: x > 1\n step 1.3\n expect refuted\nclaim yes: x <= 8\n step 1.3\nfact f: x >= 0\n step 1.5\n"
    linked("confirm", text=CLAIMS + more + "claim loose: x < 1\n")
    found = json.loads(linked("coverage", "--format", "json").stdout)["coverage"]
    assert {part["step"]: part["state"] for part in found} == {
        "eq:def": "untouched",
        "statement": "untouched",
        "1.1": "untouched",
        "1.2": "proved",
        "1.3": "refuted",
        "1.4": "prose",
        "1.5": "cited",
        "(no step)": "proved",
    }
    edit("paper.tex", "h = x/2", "h = x/3")
    assert "1.2        stale      main.bound" in linked("coverage").stdout
    assert "1.2        proved     main.bound" in linked("coverage", "--paper", "paper.tex").stdout


@pytest.mark.parametrize("expect", ["proved", "unknown", "refuted"])
def test_a_draft_is_never_a_result(linked, expect):
    edit("paper.claims", "step 1.2", f"step 1.2\n draft look\n expect {expect}")
    assert linked("confirm", "*").exit_code == 3
    for options in [[], ["--grid-only"]]:
        run = linked("check", "--format", "json", *options)
        [claim] = json.loads(run.stdout)["claims"]
        assert (run.exit_code, claim["verdict"], claim["passed"], claim["draft"]) == (3, "unknown", False, ["look"])
    assert not checker.check()


def test_init_links_the_paper_and_overwrites_nothing(cli):
    Path("paper.tex").write_text(TEX)
    assert cli("init", "paper.tex").exit_code == 0 and cli("check").exit_code == 3
    Path("paper.claims").write_text("mine")
    assert "is there already" in cli("init", "paper.tex").stderr
    assert cli("init", "paper.tex", "-o", "paper.tex").exit_code == 2
    assert "claim step_1_3: x <= 8" in cli("init", "paper.tex", "-o", "-").stdout
    Path("pyproject.toml").write_text("[project]\n")
    assert 'paper = ["paper.tex"]' in cli("init", "paper.tex", "-o", "new.claims").stdout
    kept = [Path(name).read_text() for name in ["paper.claims", "paper.tex", "pyproject.toml"]]
    assert kept == ["mine", TEX, "[project]\n"]


def test_prove_takes_latex_with_the_macros_of_the_paper(linked):
    run = linked("prove", r"$x^2 \le \slope x$", "--given", r"x \in [0, 4]", "--format", "json")
    [claim] = json.loads(run.stdout)["claims"]
    assert (claim["claim"], claim["verdict"]) == ("x^2 <= 3*x", "refuted")
    assert checker.prove(r"\frac{x}{2} \le x", given=r"x \ge 0").latex.endswith(r"\[ \frac{x}{2} \le x \]")


def test_claims_print_as_latex(cli):
    text = "lemma a\n int n\n real eps\n let h_1 = eps/2\n claim c: h_1 = O(n)\n"
    text += "given eps > 0\n for large n depending on eps"
    assert cli("latex", text=text).stdout.splitlines() == [
        "% a.c",
        "Let $n$ be an integer.",
        r"Let $h_{1} = \frac{\varepsilon}{2}$.",
        r"If $\varepsilon > 0$, then for some $K > 0$ and for all large $n$ (depending on $\varepsilon$)",
        r"\[ \left\lvert h_{1} \right\rvert \le K\,\left\lvert n \right\rvert \]",
    ]
