"""Whole certificates for false claims, each aimed at one place where two parts of the kernel must agree."""

import pytest

from checker.kernel.certificate import Certificate, Rejected, Step
from checker.kernel.context import Context
from checker.kernel.normal import Meter
from checker.kernel.replay import replay
from checker.kernel.rules import RULES
from checker.kernel.rules.goal import Goal
from checker.kernel.statement import Limit, Statement
from checker.kernel.terms import ONE, ZERO, apply, equal, negation, num, variable

x, K = variable("x"), variable("K")
k, n = variable("k", "int"), variable("n", "int")
BOUNDS = Step("bounds")


def test_a_point_gives_values_to_variables_and_not_to_subterms():
    true = Statement((), apply("exp", x) > 0)
    with pytest.raises(Rejected):
        replay(true, Certificate("refuted", ((x, ONE), (apply("exp", x), num(-1)))))


def test_the_constant_of_an_o_is_never_a_new_variable():
    """Or -K would rise from K = 0 to K = 1, because a large K is never between them."""
    large = Step("large", (K, num(2)), (BOUNDS, BOUNDS))
    falsehood = Step("monotone", (K, -K, ZERO <= 1), (BOUNDS, BOUNDS, BOUNDS, large, BOUNDS))
    proof = Step("have", (num(-1) >= 0,), (falsehood, BOUNDS))
    with pytest.raises(Rejected, match="new real variable"):
        replay(Statement((), n <= K, Limit(n, constant=K)), Certificate("proved", ((n, n),), BOUNDS, proof))


def test_a_series_converges_by_its_terms_and_not_by_its_value():
    """A divergent series has some value, and a convergent one can be scaled to match it."""
    divergent = apply("series", k, 0, 1)
    goal = Goal(Context(Meter(10**6), {}), apply("converges", divergent))
    convergent = apply("series", k, 0, divergent * ZERO**k)
    assert RULES["rewrite"](goal, divergent, convergent)[1].formula is goal.formula
    assert RULES["obtain"](goal, x, x > 0, divergent, convergent)[1].formula is goal.formula
    assert RULES["rewrite"](goal._replace(formula=divergent > 0), divergent, x)[1].formula is (x > 0)


@pytest.mark.parametrize("sequence", [apply("lambda", k, 1 / k), apply("list", 1, 2)])
def test_only_a_sequence_variable_has_entries_in_a_certificate(sequence):
    entry = apply("at", sequence, 1, 1, 2)
    proof = Step("have", (equal(entry, 1),), (Step("evaluate"), BOUNDS))
    with pytest.raises(Rejected, match="malformed"):
        replay(Statement((), ONE > 0), Certificate("proved", (), None, proof))


@pytest.mark.parametrize(
    "shape", [lambda t: t >= 5, lambda t: 1 / (t + 1) >= 0, lambda t: t**x >= 0, lambda t: apply("whole", t)]
)
@pytest.mark.parametrize("seed", [num(3), x + 3, n])
def test_repeated_squaring_is_refused_before_it_fills_the_memory(monkeypatch, shape, seed):
    monkeypatch.setattr("checker.kernel.replay.MOST_WORK", 200_000)
    huge = seed
    for _ in range(60):
        huge = huge * huge
    proof = Step("split", (shape(huge),), (BOUNDS, BOUNDS))
    false = Statement((x >= 2, x <= 3, n >= 2), x < 0)
    with pytest.raises(Rejected):
        replay(false, Certificate("vacuous", proof=proof))
    with pytest.raises(Rejected):  # the ranges of the parts are a second way to the same numbers
        RULES["bounds"](Goal(Context(Meter(200_000), {}), negation(shape(huge)), x >= 3))


def test_a_formula_that_doubles_at_each_level_is_refused():
    formula = x > 0
    for level in range(60):
        formula = apply("and" if level % 2 else "or", formula, formula)
    with pytest.raises(Rejected, match="too long"):
        replay(Statement((), x < 0), Certificate("vacuous", proof=Step("split", (formula,), (BOUNDS, BOUNDS))))
