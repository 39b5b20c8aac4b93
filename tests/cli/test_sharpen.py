"""Thresholds, best constants and repairs, with those of the paper on attention among them."""

import json
from fractions import Fraction

import pytest


def answer(cli, *args, **kwargs):
    data = json.loads(cli(*args, "--timeout", "40", "--format", "json", **kwargs).stdout)
    return data["claims"][0] if "claims" in data else data


@pytest.mark.parametrize(
    ("name", "values", "least"),
    [
        ("ldovlb_spread.absorbs", "theta=1,eps=1/6", 85_013),
        ("additive_spread.bound", "eps=1/6", 320_703),
        ("taylor_remainder.high_growth", "a=1/2", 11_415),
    ],
)
def test_the_least_threshold_of_a_step(cli, name, values, least):
    found = answer(cli, "threshold", name, "--at", values)
    assert found["threshold"] == str(least)
    assert found["threshold_bounds"] == {
        "fails_at": str(least - 1),
        "holds_from": str(least),
        "logarithms": 0,
        "least": True,
    }


def test_a_threshold_too_long_to_print_has_bounds_on_its_logarithm(cli):
    run = cli("threshold", "taylor_remainder.high_growth", "--at", "a=1/10")
    assert "log2(n) >= 40027.5 (and fails at 40027.49)" in run.stdout


def test_with_parameters_the_threshold_is_a_formula_and_an_upper_bound(cli):
    assert "/a" in answer(cli, "threshold", "taylor_remainder.high_growth")["threshold_formula"]
    assert "an upper bound" in cli("threshold", "taylor_remainder.high_growth").stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["n^3 <= 2^n", "--int", "n", "--for-large", "n"], "n >= 10 (the least threshold)"),
        (["n < 2^n", "--int", "n", "--given", "n >= 0", "--for-large", "n"], "every n"),
        (["x^2 >= 2", "--for-large", "x"], "x >= 1.414214 (and fails at 1.414213)"),
        (["x^2 <= 1/5", "--for-small", "x"], "1/x >= 2.236068 (and fails at 2.236067)"),
        (["ln(ln(ln(n))) >= 3", "--int", "n", "--for-large", "n"], "log2(log2(n)) >="),
        (["3/n^2 + 4/n^3 <= 1", "--int", "n", "--given", "n >= 2"], "holds for n >= 3"),
        (["exp(x) - 1 <= 1700*x/1000", "--given", "0 <= x <= 1"], "holds with 1719 for 1700"),
        (["ln(n) <= eps*n", "--given", "eps > 0", "--for-large", "n"], "holds if the threshold may depend on eps"),
    ],
)
def test_prove_says_how_large_and_what_would_repair(cli, arguments, said):
    assert said in cli("prove", *arguments, "--timeout", "40").stdout


def test_a_threshold_that_no_variable_would_mend_has_no_repair(cli):
    assert answer(cli, "prove", "n <= eps*ln(n)", "--given", "eps > 0", "--for-large", "n")["repairs"] == []


@pytest.mark.parametrize(
    ("name", "constant", "low", "high"),
    [
        ("bernstein.sample_size", "40", "112/3", "112/3"),
        ("sampling_precision.weight_error", "90", "90.8223", "90.8224"),
        ("sampling_precision.average_moves", "40", "89/2", "89/2"),
    ],
)
def test_the_best_constant_of_a_step(cli, name, constant, low, high):
    (edge,) = answer(cli, "tighten", name, "--constant", constant)["constants"]
    proved, refuted = Fraction(edge["proved"]), Fraction(edge["refuted"])
    assert Fraction(low) <= proved <= Fraction(high) and edge["counterexample"]
    assert 0 < (refuted - proved) / (proved - int(constant)) < Fraction(1, 1000)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["threshold", "bernstein.sample_size"], "no `for large`"),
        (["threshold", "bernstein"], "Name one"),
        (["threshold", "taylor_remainder.high_growth", "--at", "a=2"], "do not meet the hypothesis 0 < a <= 1"),
        (["threshold", "taylor_remainder.high_growth", "--at", "n=2"], "n is none"),
        (["tighten", "bernstein.sample_size", "--constant", "41"], "no constant 41"),
        (["tighten", "bernstein.inequality"], "a cited fact"),
    ],
)
def test_bad_input_is_named(cli, arguments, message):
    run = cli(*arguments)
    assert run.exit_code == 2 and message in run.stderr
