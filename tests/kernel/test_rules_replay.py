"""What `replay` asks of a whole certificate, for each verdict."""

from dataclasses import replace

import pytest

from checker.kernel.certificate import Certificate, Rejected, Step
from checker.kernel.context import Context
from checker.kernel.normal import Meter
from checker.kernel.replay import check, replay
from checker.kernel.rules.goal import Goal
from checker.kernel.rules.logic import has_sort
from checker.kernel.statement import Limit, Statement
from checker.kernel.terms import ONE, TRUE, ZERO, Term, apply, num
from tests.kernel.support import K, a, f, formula, k, m, n, term, x, y

BOUNDS = Step("bounds")


def claim(text, *given, limit=None):
    return Statement(tuple(map(formula, given)), formula(text), limit)


def point(**values):
    names = {name.value: name for name in (x, y, n, m, K, f, a)}
    return tuple((names[name], term(value) if isinstance(value, str) else value) for name, value in values.items())


def proved(proof=BOUNDS, point_proof=None, **values):
    return Certificate("proved", point(**values), point_proof, proof)


def refuted(point_proof=None, **values):
    return Certificate("refuted", point(**values), point_proof)


def large(name, bound, then=BOUNDS):
    return Step("large", (name, term(bound)), (BOUNDS, then))


def entries(*values):
    return apply("list", *map(term, values))


POSITIVE, N, SMALL = claim("x > 0", "x > 1"), Limit(n), Limit(x, small=True)
ACCEPTED = [
    (POSITIVE, proved(x="2")),
    (POSITIVE, proved(point_proof=BOUNDS, x="2")),
    (claim("x > 0", "y > 1", "x > 1"), replace(proved(x="2", y="2"), hypotheses=(1,))),
    (claim("x > 2", "x > 1"), refuted(x="2")),
    (claim("x > 2", "x > 1"), refuted(BOUNDS, x="2")),
    (claim("1/x = 1/x"), refuted(x="0")),
    (claim("1/x = 1/x"), refuted(BOUNDS, x="0")),
    (claim("a[1] > 0"), refuted(n="1", a=entries("0"))),
    (claim("x > 0", "x > 1", "x < 1"), Certificate("vacuous", proof=BOUNDS)),
    (claim("x > 0", "n < 5", limit=N), Certificate("vacuous", proof=large(n, "5"))),
    (claim("n > 5", limit=N), proved(large(n, "6"), BOUNDS, n="n")),
    (claim("n < 5", limit=N), refuted(large(n, "6"), n="n")),
    (claim("n > y", limit=N), refuted(BOUNDS, n="n", y="n")),
    (claim("x < 1", limit=SMALL), proved(large(x, "2"), BOUNDS, x="x")),
    (claim("x > 1", limit=SMALL), refuted(large(x, "2"), x="x")),
    (claim("n <= K", limit=Limit(n, constant=K)), refuted(large(n, "K + 1"), n="n")),
]
REJECTED = [
    (POSITIVE, replace(proved(x="2"), verdict="true")),
    (POSITIVE, proved(x="1")),
    (POSITIVE, proved(point_proof=BOUNDS, x="1")),
    (POSITIVE, proved()),
    (POSITIVE, proved(None, x="2")),
    (POSITIVE, proved(Step("trust"), x="2")),
    (POSITIVE, proved(Step("have", (x > 0,)), x="2")),
    (POSITIVE, proved(Step("bounds", (), (BOUNDS,)), x="2")),
    (POSITIVE, proved(Step("bounds", (x,)), x="2")),
    (POSITIVE, proved(Step("have", (x > 5,), (BOUNDS, BOUNDS)), x="2")),
    (POSITIVE, replace(proved(x="2"), hypotheses=())),
    (POSITIVE, refuted(x="2")),
    (POSITIVE, refuted(BOUNDS, x="2")),
    (POSITIVE, refuted(x="0")),
    (POSITIVE, refuted(BOUNDS, x="0")),
    (POSITIVE, Certificate("vacuous", proof=BOUNDS)),
    (POSITIVE, Certificate("vacuous")),
    (claim("x > 0", "x > 1", "x < 1"), proved(x="1")),
    (claim("1 > 0 or y > 0"), proved()),
    (claim("x > 0", "1/x = 1/x"), refuted(x="0")),
    (claim("x > 0", "1/x = 1/x"), refuted(BOUNDS, x="0")),
    (claim("1/x = 1/x"), proved(x="1")),
    (claim("ln(2) + ln(3) = ln(6)"), refuted()),
    (claim("x = x"), refuted(x="1/0")),
    (claim("1 < 0 and x = 0"), refuted(BOUNDS, x="1/0")),
    (claim("1 < 0 and x = 0"), refuted(BOUNDS)),
    (claim("1 < 0 and x = 0"), refuted(BOUNDS, x="y")),
    (claim("1 < 0 and x = 0"), refuted(x="y")),
    (claim("x > 0", "y > 1"), refuted(BOUNDS, x="0", y="2", n="0")),
    (claim("2*n != 1"), refuted(n="1/2")),
    (claim("2*n != 1"), refuted(BOUNDS, n="1/2")),
    (claim("2*a[1] != 1", "n = 1"), refuted(n="1", a=entries("1/2"))),
    (claim("f[1] = f[1]", "n = 1"), refuted(n="1", f=entries())),
    (claim("f[1] > 0", "n = 1"), refuted(n="1", f="0")),
    (claim("x > 0"), refuted(x=entries("0"))),
    (claim("n > 5", limit=N), refuted(n="0")),
    (claim("n > 5", limit=N), refuted(BOUNDS, n="0")),
    (claim("n > 5", limit=N), proved(large(n, "6"), n="9")),
    (claim("n > 0", "n < 5", limit=N), proved(large(n, "6"), BOUNDS, n="1")),
    (claim("integer(n)", limit=N), refuted(BOUNDS, n="n + 1/2")),
    (claim("n > y", limit=Limit(n, (y,))), refuted(BOUNDS, n="n", y="n")),
    (claim("n > y", limit=N), proved(large(n, "y + 1"), BOUNDS, n="n", y="0")),
    (claim("n > n", limit=Limit(n, (n,))), proved(large(n, "n + 1"), BOUNDS, n="n")),
    (claim("n > n", limit=Limit(n, (n,))), Certificate("vacuous", proof=large(n, "n + 1"))),
    (claim("K < 0", limit=Limit(n, (K,), constant=K)), Certificate("vacuous", proof=large(K, "K + 1"))),
    (claim("n < 1", limit=Limit(n, small=True)), Certificate("vacuous", proof=BOUNDS)),
    (claim("x > 1", limit=SMALL), proved(large(x, "2"), BOUNDS, x="x")),
    (claim("x < 1", limit=SMALL), refuted(BOUNDS, x="2")),
    (claim("x > 0", limit=SMALL), refuted(BOUNDS, x="0")),
    (claim("2 <= K", limit=Limit(n, constant=K)), refuted(BOUNDS, n="n", K="1")),
    (claim("2 <= K", limit=Limit(n, constant=K)), refuted(BOUNDS, n="n")),
    (claim("2 <= K", limit=Limit(n, constant=K)), refuted(large(K, "1"), n="n")),
]


@pytest.mark.parametrize(("statement", "certificate"), ACCEPTED)
def test_a_certificate_with_all_its_parts_is_accepted(statement, certificate):
    assert replay(statement, certificate).verdict == certificate.verdict


@pytest.mark.parametrize(("statement", "certificate"), REJECTED)
def test_a_certificate_that_lacks_a_part_is_rejected(statement, certificate):
    with pytest.raises(Rejected):
        replay(statement, certificate)


@pytest.mark.parametrize(
    "malformed",
    [Term("cos"), Term("exp", (x, x)), Term("zeta", (x,)), apply("sum", x, 1, 2, x), apply("add", TRUE), apply("min")]
    + [Term("num", (), 0.123456789), Term("real", (), 7), Term("pi", (), "x"), apply("at", x, 1, 1, 1), apply("neg", f)]
    + [apply("if", apply("converges", x), 1, 1), apply("if", x, 1, 1), apply("if", apply("exists", f, TRUE), 1, 1)],
    ids=repr,
)
def test_a_malformed_term_is_rejected_wherever_it_stands(malformed):
    in_step = proved(Step("split", (apply("or", TRUE, malformed > 0),), (BOUNDS, BOUNDS)), x="2")
    for certificate in (in_step, proved(x="2", y=malformed)):
        with pytest.raises(Rejected, match="operation .* is malformed"):
            replay(POSITIVE, certificate)


def test_the_judgement_names_every_theorem_and_fact_of_either_proof():
    cite = Step("fact", ("known", x), (BOUNDS, BOUNDS))
    floor = Step("theorem", ("floor", ONE), (BOUNDS, BOUNDS))
    for proof, point_proof in [
        (cite, floor),
        (floor, cite),
        (Step("lemma", ("l", TRUE, TRUE), (cite, floor, floor)), None),
    ]:
        judgement = replay(POSITIVE, proved(proof, point_proof, x="2"), {"known": claim("x^2 >= 0")})
        assert (judgement.theorems, judgement.rests_on) == (("floor",), ("known",))


def test_the_threshold_and_the_constant_are_the_greatest_that_the_proof_takes():
    proof = large(n, "3", large(K, "2", large(n, "6")))
    judgement = replay(claim("n*K > 11", limit=Limit(n, constant=K)), proved(proof, BOUNDS, n="n"))
    assert set(judgement.threshold.args) == {ONE, num(3), num(6)} and judgement.threshold.op == "max"
    assert judgement.constant is apply("max", 1, 2)
    small = replay(claim("x < 1", limit=SMALL), proved(large(x, "2"), BOUNDS, x="x"))
    assert small.threshold is 1 / apply("max", 1, 2)


def test_a_proof_that_takes_too_much_work_is_rejected(monkeypatch):
    monkeypatch.setattr("checker.kernel.replay.MOST_WORK", 10_000)
    proof = BOUNDS
    for _ in range(60):
        proof = Step("have", (TRUE,), (proof, proof))
    with pytest.raises(Rejected, match="too much work"):
        replay(POSITIVE, proved(proof, x="2"))


def test_a_sequence_may_be_given_by_its_general_entry():
    certificate = refuted(BOUNDS, n="1", f=apply("lambda", k, ZERO))
    assert replay(claim("f[1] > 0"), certificate).verdict == "refuted"


@pytest.mark.parametrize(
    ("statement", "certificate", "complaint"),
    [
        (claim("x > 0 and x > 1"), proved(Step("each", (), (BOUNDS,)), x="2"), "wrong number of premises"),
        (claim("n > 0", limit=Limit(n, small=True)), proved(BOUNDS, BOUNDS, n="n"), "only a real variable"),
    ],
)
def test_a_rejection_names_its_cause(statement, certificate, complaint):
    with pytest.raises(Rejected, match=complaint):
        replay(statement, certificate)


def test_a_lemma_that_was_accepted_once_vouches_for_nothing_else():
    cite = Step("fact", ("known", x), (BOUNDS, BOUNDS))

    def using(hypothesis, proof):
        return proved(Step("lemma", ("l", hypothesis, x**3 > x, x), (proof, BOUNDS, BOUNDS)), x="2")

    statement, facts = claim("x^3 > x", "x > 1"), {"known": claim("x^3 > x", "x > 1")}
    for _ in range(2):
        assert replay(statement, using(x > 1, cite), facts).rests_on == ("known",)
    for certificate, cited in [
        (using(x > 0, cite), facts),
        (using(x > 1, BOUNDS), facts),
        (using(x > 1, cite), {}),
        (using(x > 1, cite), {"known": claim("x^3 > x", "x > 5")}),
    ]:
        with pytest.raises(Rejected):
            replay(statement, certificate, cited)


def test_a_proof_for_large_n_that_was_accepted_once_does_not_serve_for_all_n():
    for _ in range(2):
        judgement = replay(claim("n > 5", limit=Limit(n)), proved(large(n, "6"), BOUNDS, n="n"))
        assert judgement.threshold is apply("max", 1, 6)
    with pytest.raises(Rejected):
        replay(claim("n > 5"), proved(large(n, "6"), n="6"))


def test_only_a_variable_takes_a_value():
    with pytest.raises(Rejected, match="only a variable"):
        has_sort(x + 1, ONE)


def test_a_goal_with_assumptions_in_its_base_is_never_remembered():
    with pytest.raises(Rejected, match="starts from nothing"):
        check(Goal(Context(Meter(10_000), {}).assume(x > 7), x > 7), BOUNDS)
