from dataclasses import dataclass
from itertools import count, product

import numpy
import pytest

from checker.constructions import Real, assume, check, every, exp, ln, require, seeded
from checker.constructions.checks import collecting, declared
from checker.constructions.trials import Trial, run

DIGITS = every("digits", lambda pick: pick.between(0, 9))


def trial_of(body, *families):
    with collecting(declared) as found:
        check("it holds", *families)(body)
    run(found[0], trial := Trial())
    return trial


def bit_list(pick):
    return pick.several(pick.between(0, 3), (0, 1))


def test_every_meets_each_instance_once():
    seen = []
    trial = trial_of(lambda bits: (seen.append(bits), require(0, "=", 0))[1], every("lists", bit_list))
    assert seen == [bits for n in range(4) for bits in product((0, 1), repeat=n)]
    assert trial == Trial(instances=15, is_finished=True)


def test_a_seed_fixes_the_draws_and_repeats_count_once():
    def drawn(seed):
        seen = []
        family = seeded("lists", bit_list, draws=40, seed=seed)
        assert trial_of(lambda bits: (seen.append(bits), require(0, "=", 0))[1], family).instances == len(set(seen))
        return seen

    assert drawn(1) == drawn(1) != drawn(2)


@pytest.mark.parametrize("seed", range(5))
def test_a_failure_is_shrunk_within_its_family(seed):
    def odd_numbers(pick):
        return pick.several(pick.between(2, 12), range(1, 100, 2))

    trial = trial_of(lambda xs: require(max(xs), "<", 50), seeded("odd numbers", odd_numbers, draws=20, seed=seed))
    assert trial.counterexample.instance["instance"] in ("[1, 51]", "[51, 1]")
    assert (trial.counterexample.left, trial.counterexample.right) == ("51", "50")


def test_the_instance_is_printed_by_name_and_as_it_was_built():
    @dataclass
    class Point:
        xs: list
        y: Real

    def body(point):
        point.xs.clear()
        require(point.y, "<", 0, root=exp(1))

    found = trial_of(body, every("one", lambda pick: Point([1], Real(1, 3)))).counterexample
    assert (found.instance, found.shown) == ({"xs": "[1]", "y": "1/3"}, {"root": "~2.71828"})


def test_a_close_call_is_decided_at_a_higher_precision():
    tiny = Real(1, 2**200)
    assert trial_of(lambda k: require(exp(tiny), ">", 1 + tiny), DIGITS) == Trial(instances=10, is_finished=True)
    found = trial_of(lambda k: require(exp(tiny), "<=", 1 + tiny), DIGITS).counterexample
    assert found.left != found.right


def test_a_tie_is_no_pass_and_hides_no_later_failure():
    assert "too close" in trial_of(lambda k: require(exp(ln(3)), "=", 3), DIGITS).doubt
    assert trial_of(lambda k: require(exp(ln(3)) + k, "<=", 3), DIGITS).counterexample.instance == {"instance": "1"}


@pytest.mark.parametrize("body", [lambda k: None, lambda k: assume(False)])
def test_a_check_that_requires_nothing_is_in_doubt(body):
    assert "nothing was required" in trial_of(body, DIGITS).doubt


def test_one_empty_family_is_enough_for_doubt():
    empty = every("none", lambda pick: assume(False))
    assert trial_of(lambda k: require(k, "=", k), DIGITS, empty).doubt.endswith("none")


def test_the_checks_own_except_hides_no_failure():
    def body(k):
        try:
            require(k, "<", 5)
        except Exception:
            require(0, "=", 0)

    assert trial_of(body, DIGITS).counterexample.instance == {"instance": "5"}


def test_lists_equal_tuples():
    assert trial_of(lambda k: require([[k]], "=", ((Real(k),),)), DIGITS).instances == 10


calls = count()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda k: k > 3, "returns nothing"),
        (lambda k: require(k / 3, "<", 9), "is a float"),
        (lambda k: require([[k / 3]], "=", [[0]]), "is a float"),
        (lambda k: require(numpy.float32(1), "<", 9), "of type float32"),
        (lambda k: require([1, 9], "<=", [2, 0]), "of each entry"),
        (lambda k: require(k, "==", k), "The relations are"),
        (lambda k: require(Real(1, k), ">", 0), "undefined"),
        (lambda k: exit(0), "SystemExit"),
        (lambda k: require(next(calls), "!=", 3), "failed once and not again"),
    ],
)
def test_a_fault_in_the_python_is_an_error_and_no_verdict(body, message):
    trial = trial_of(body, DIGITS)
    assert message in trial.error and not trial.counterexample and not trial.is_finished


@pytest.mark.parametrize("instance", [{"x": [0.5]}, numpy.ones(2)])
def test_a_float_in_an_instance_is_refused(instance):
    assert "is a float" in trial_of(lambda _: require(0, "=", 0), every("one", lambda pick: instance)).error
