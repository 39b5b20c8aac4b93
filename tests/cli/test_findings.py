import pytest

TEXT = """lemma total
  source thm:sum
  int n
  assume n >= 2
  claim from_three: 3/n^2 + 4/n^3 <= 1
    given n >= 3
  claim any_size: 3/n^2 + 4/n^3 <= 1
    expect refuted
    finding condition: It needs n >= 3 (see the proof.
    repair from_three
"""


def test_a_finding_is_counted_by_kind_and_apart_from_passes(cli):
    run = cli("check", text=TEXT)
    assert run.exit_code == 0 and "1 proved, 1 refuted as expected" in run.stdout
    assert run.stdout.endswith("Findings in the source: 1 condition.\n")


def test_the_page_has_the_counterexample_and_the_repair(cli):
    run = cli("findings", text=TEXT)
    assert run.exit_code == 0 and "## Conditions" in run.stdout and "## Faults" not in run.stdout
    for part in ["at n = 2", "left   5/4", "total.from_three: proved", "given n >= 3"]:
        assert part in run.stdout


@pytest.mark.parametrize("change", [("assume n >= 2", "assume n >= 3"), ("given n >= 3", "given n >= 1")])
def test_a_finding_or_a_repair_that_does_not_stand_fails(cli, change):
    assert cli("findings", text=TEXT.replace(*change)).exit_code == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("finding condition", "finding conditon"), "Did you mean condition?"),
        (("finding condition:", "finding"), "finding KIND: what happens"),
        (("    expect refuted\n", ""), "Add the line `expect refuted`"),
        (("repair from_three", "repair from_thre"), "Did you mean from_three?"),
        (("repair from_three", "repair from_three\nrepair from_three"), "Put one `repair ID`"),
        (("given n >= 3", "expect refuted"), "expects proved or checked"),
    ],
)
def test_a_faulty_marker_is_bad_input(cli, change, message):
    run = cli("check", text=TEXT.replace(*change))
    assert run.exit_code == 2 and message in run.stderr
