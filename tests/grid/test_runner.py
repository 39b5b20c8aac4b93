import pickle
import tracemalloc

import pytest
from gmpy2 import mpq

from checker.grid import explain_failure, format_value, run_grid, sides, value_at
from checker.grid.judge import refutes
from checker.kernel.evaluate import decide
from checker.kernel.interval import interval
from checker.language import read_point, read_text
from checker.language.printing import text

SCALARS = "real x, y, z\nint n, m"


def claim(conclusion, given="1 = 1", *grids, names=SCALARS):
    lines = ["lemma a", names, f"claim b: {conclusion}", f"given {given}", *[f"grid {grid}" for grid in grids]]
    return read_text("\n".join(lines))[0].claims[0]


def run(*args, names=SCALARS, **options):
    c = claim(*args, names=names)
    return run_grid(c.statement, c.grid, **options)


def shown(point):
    return ", ".join(f"{x.value}={text(value)}" for x, value in point.items())


@pytest.mark.parametrize(
    "given",
    [
        "n >= 2, m >= 2, y > 0, ln(n) + 1/10 <= x*y*(1 - 1/m) <= ln(n) + 1/5",
        "n >= 50, ln(2) - 10^(-n) <= x <= ln(2)",
        "0 < x < 1, 0 < y < 1, m >= 40*ln(2/y)/x^2",
        "x > 0, 1000*x <= y <= 1/1000",
        "5 <= x*exp(x) <= 5.0001",
        "x^3 + x = 10/27",
        "n >= 2, x = ln(n)/3",
        "x^2 + y^2 = 1, y < 0, x > 1/10",
        "2*n = m, m >= 7",
        "mod(n, 7) = 3, n >= 100",
        "floor(3*x) = 100",
        "abs(x - 1000) < 1e-9 or x^2 < 0",
        "n >= 10^100, exp(-x*n) <= 1/n, x < 1e-90",
        "n >= 1, y > 0, exp(-y*(x + 1)) <= z <= n*exp(-y*(x + 1))",
    ],
)
def test_a_brief_pass_lands_inside_narrow_hypotheses(given):
    statement = claim("x*x + n*n >= 0", given).statement
    report = run_grid(statement, brief=True)
    assert report.checked and set(report.witness) == set(statement.variables)
    assert all(decide(hypothesis, report.witness) == "true" for hypothesis in statement.hypotheses)


@pytest.mark.parametrize(
    ("conclusion", "given", "where"),
    [
        ("exp(x) <= 2.718281828", "0 <= x <= 1", "x=1"),
        ("2^n >= n^2", "n >= 0", "n=3"),
        ("(3*x - 1)/(3*x - 1) = 1", "-1 <= x <= 1", "x=1/3"),
        ("ln(ln(n)) <= 5", "n >= 3", "n=10^100"),
        ("ln(1/x)*(1 + ln(1/x)) <= 400000", "0 < x < 1", "x=1/10^300"),
        ("x - y < 1/7", "0 <= y <= 1, y <= x <= y + 1/7", "x=1/7, y=0"),
    ],
)
def test_the_automatic_grid_holds_ends_poles_and_extremes(conclusion, given, where):
    assert shown(run(conclusion, given).failure) == where


def test_the_smallest_margin_comes_with_its_place_and_link():
    report = run("n + n = 2*n <= (n - 5)^2 + 2*n + 1/2", "1 <= n <= 9")
    assert (report.points, report.margin.value, shown(report.margin.point)) == (9, mpq(1, 2), "n=5")
    assert report.margin.link.op == "<="


def test_a_grid_that_misses_the_hypotheses_is_not_checked():
    for report in (run("n > 0", "1/3 <= n <= 2/3"), run("n > 0", "n >= 10", "n in 1..9")):
        assert (report.points, report.witness, report.checked) == (0, None, False)


def test_overlapping_intervals_never_show_equality():
    report = run("ln(2*n) = ln(2) + ln(n)", "n >= 2")
    assert report.undecided and not report.checked and "told apart" in report.undecided_why


def test_only_points_of_our_own_choosing_are_left_out_for_their_size():
    automatic, written = run("1 - exp(-n) < 1", "n >= 1"), run("1 - exp(-n) < 1", "n >= 1", "n in 1, 10^12")
    assert automatic.checked and automatic.out_of_reach
    assert (written.points, written.undecided, shown(written.undecided_at)) == (2, 1, "n=10^12")


def test_an_undecided_hypothesis_at_a_written_point_spoils_the_grid():
    report = run("n > 0", "ln(2*n) >= ln(2) + ln(n)", "n in 1, 3")
    assert (report.points, report.undecided, report.checked) == (1, 1, False)


def test_a_written_grid_is_run_whole_and_every_point_reaches_the_sink():
    readings = []
    report = run("x < n < 9", "x > 0", "n in 1..3, 10", "x in 0..2 by 1/2", sink=readings.append)
    assert (report.points, report.failures, len(readings)) == (16, 8, 16)
    assert shown(report.failure) == "n=1, x=1"
    assert all(len(reading.links) == 2 for reading in readings)
    assert [(link.left, link.right, link.margin) for link in readings[0].links] == [(0.5, 1, 0.5), (1, 9, 8)]


def test_variables_without_a_grid_line_follow_the_hypotheses():
    readings = []
    run("x > 0", "ln(n) <= x <= ln(n) + 1/1000", "n in 2..20", sink=readings.append)
    assert {shown(reading.point).split(",")[0] for reading in readings} == {f"n={k}" for k in range(2, 21)}
    assert {reading.status for reading in readings} == {"true"}


def test_memory_does_not_grow_with_a_written_grid():
    def peak(size):
        tracemalloc.start()
        assert run("n < n + 1/n", "n >= 1", f"n in 1..{size}").points == size
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2000)  # loads NumPy
    assert peak(2**20) < 1.5 * peak(2**17)


def test_a_report_is_the_same_on_every_run_and_survives_pickling():
    first, second = (run("ln(1 + x) <= x + y", "x > 0, y >= 0", brief=True) for _ in range(2))
    assert repr(pickle.loads(pickle.dumps(first))) == repr(second)


DISTRIBUTION = "int n\nreal p[1..n]", "n >= 1, (p[j] > 0 for all j in 1..n), sum(j = 1..n, p[j]) = 1"


def test_sequences_meet_their_hypotheses_at_several_lengths():
    readings = []
    assert run("sum(j = 1..n, p[j]^2) <= 1", DISTRIBUTION[1], names=DISTRIBUTION[0], sink=readings.append).checked
    sequences = [[value_at(x, {}) for x in list(reading.point.values())[1].args] for reading in readings]
    assert {1, 2, 3, 4, 20} <= set(map(len, sequences))
    assert all(sum(entries) == 1 and min(entries) > 0 for entries in sequences)


def test_a_false_claim_about_sequences_gets_a_short_one():
    statement = claim("p[j] >= 1/2 for all j in 1..n", DISTRIBUTION[1], names=DISTRIBUTION[0]).statement
    point = run_grid(statement).failure
    assert refutes(statement, point) and shown(point).startswith("n=2")
    failure = explain_failure(statement, point)
    assert failure.left < failure.right == mpq(1, 2) and text(failure.link) in ("p[1] >= 1/2", "p[2] >= 1/2")


def test_a_written_length_sets_the_length_of_a_sequence():
    report = run("p[1] > 1/5", DISTRIBUTION[1], "n in 5", names=DISTRIBUTION[0])
    assert len(list(report.failure.values())[1].args) == 5


def test_a_failure_names_its_link_and_both_sides():
    c = claim("0 <= x^2 <= x <= 5")
    failure = explain_failure(c.statement, read_point("x=3", c))
    assert (text(failure.link), failure.left, failure.right) == ("x^2 <= x", 9, 3)


@pytest.mark.parametrize(("at", "fault"), [("x=1", "ln(x - 1)"), ("x=pi/2", "tan(x)")])
def test_an_undefined_claim_names_the_subterm(at, fault):
    c = claim("tan(x) + ln(x - 1) < 5")
    assert text(explain_failure(c.statement, read_point(at, c)).undefined) == fault


def test_sides_go_on_past_a_link_that_fails():
    c = claim("x < 0 < 1/(x - 1) and x <= 1")
    links = sides(c.statement.conclusion, read_point("x=1", c))
    assert [(link.holds, link.undefined is None) for link in links] == [(False, True), (False, False), (True, True)]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (mpq(-3, 4), "-3/4"),
        (mpq(10**700, 3), "~3.33333333333e699"),
        (interval(mpq(2, 3), mpq(2, 3), 64), "~0.666666666667"),
        (interval(mpq(1, 3), mpq(2, 3), 64), "[0.333333333333, 0.666666666667]"),
        (interval(0, float("inf"), 64), "[0, inf]"),
    ],
)
def test_a_value_shows_only_digits_that_are_known(value, expected):
    assert format_value(value) == expected


def test_a_hypothesis_that_changes_at_a_pole_is_probed_with_short_numbers():
    assert run("x > 1", "1/x > 0, x != 0, -1/2 <= x <= 0", brief=True).witness is None
