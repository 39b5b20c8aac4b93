import pytest

from checker.run.gate import Status, judge, worst

VERDICTS = ["proved", "checked", "unknown", "refuted", "vacuous"]


@pytest.mark.parametrize(
    ("expected", "statuses"),
    [
        ("proved", [0, 3, 3, 1, 1]),
        ("checked", [0, 0, 3, 1, 1]),
        ("unknown", [0, 0, 0, 1, 1]),
        ("refuted", [1, 3, 3, 0, 1]),
        ("vacuous", [1, 3, 3, 1, 0]),
    ],
)
def test_each_verdict_against_each_expectation(expected, statuses):
    assert [judge(verdict, expected) for verdict in VERDICTS] == statuses


def test_the_first_status_that_applies_wins():
    order = [Status(code) for code in (2, 4, 1, 3, 0)]
    assert [worst(reversed(order[start:])) for start in range(5)] == order
