import json

import pytest

PAPER = """
lemma spread "A title"
  source thm:main
  real eps
  int n
  assume 0 < eps <= 1, n >= 2
  inferred the range of n
  let eta = eps/4
  claim chain: 0 < eta <= 1/4
    step 1.3
  claim pole: 1/(n - 3) <= 1
    expect refuted
"""


def test_show_gives_statement_source_verdict_proof_margin_and_time(cli):
    run = cli("show", "spread", text=PAPER)
    shown = " ".join(run.stdout.split())
    assert run.exit_code == 0
    for part in (
        "lemma spread A title (thm:main)",
        "spread.chain: proved claim 0 < eta <= 1/4 given 0 < eps <= 1 n >= 2",
        "let eta = eps/4 inferred the range of n source thm:main 1.3, paper.claims:9 proof",
        "not needed n >= 2",
        "margin 0 at eps = 1",
        "n = 3 undefined 1/(n - 3)",
        " ms",
    ):
        assert part in shown


@pytest.mark.parametrize(
    ("claim", "point", "parts"),
    [
        ("chain", "eps=1/6,n=10^6", ["eta = 1/24", "true eta <= 1/4 left 1/24 right 1/4 margin 5/24", "holds"]),
        ("chain", "eps=pi/4,n=2", ["eta = ~0.196349540849"]),
        ("chain", "eps=2,n=2", ["false 0 < eps <= 1", "does not meet the hypotheses"]),
        ("chain", "eps=1", ["open n >= 2", "true 0 < eta", "needs a value for n"]),
        ("pole", "eps=1,n=3", ["1/(n - 3) has no value", "is a counterexample"]),
    ],
)
def test_at_a_point_each_let_hypothesis_and_link_is_evaluated(cli, claim, point, parts):
    shown = " ".join(cli("show", claim, "paper.claims", "--at", point, text=PAPER).stdout.split())
    assert all(part in shown for part in parts), shown


@pytest.mark.parametrize(("point", "message"), [("epz=1", "Did you mean eps?"), ("n=1/2", "n is an integer")])
def test_a_bad_point_is_status_2(cli, point, message):
    run = cli("show", "spread", "--at", point, text=PAPER)
    assert run.exit_code == 2 and message in run.stderr


def test_list_shows_the_users_claims_if_there_are_any_and_else_the_library(cli):
    library = json.loads(cli("list", "--format", "json").stdout)["claims"]
    assert "spread.pole   1/(n - 3) <= 1  [expect refuted]" in cli("list", text=PAPER).stdout
    assert library[0]["id"] not in cli("list").stdout and library[0]["id"] in cli("list", library[0]["id"]).stdout
