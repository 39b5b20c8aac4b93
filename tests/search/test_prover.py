"""The search on steps from textbooks. It runs without a clock, so its budget of steps alone decides."""

from pathlib import Path

import pytest

from checker.kernel.replay import replay
from checker.language import read_claim, read_file, read_text
from checker.run.encoding import encode
from checker.run.sources import claims_of
from checker.search.argument import argument
from checker.search.hints import facts_of
from checker.search.prover import Search, find_certificate
from checker.search.samples import floating

TEXTBOOK = claims_of(read_file(Path(__file__).with_name("textbook.claims")))


def judged(claim, steps=2000):
    certificate = find_certificate(claim, steps).certificate
    facts = {name: fact.statement for name, fact in facts_of(claim).items()}
    return certificate and replay(claim.statement, certificate, facts)


@pytest.mark.parametrize("claim", [c for c in TEXTBOOK if c.expect != "unknown"], ids=lambda claim: claim.id)
def test_a_textbook_step_is_decided_and_put_into_words(claim):
    certificate = find_certificate(claim, 2000).certificate
    assert replay(claim.statement, certificate).verdict == claim.expect
    assert argument(claim, certificate)


@pytest.mark.parametrize(
    ("formula", "given"),
    [
        ("sum(k = 1..n, 1/k^2) <= 1.6449", "n >= 1"),
        ("sum(k = 1..n, 1/k^2) <= pi^2/6 - 1e-9", "n >= 1"),
        ("prod(k = 1..n, 1 - 2^-k) >= 0.29", "n >= 1"),
        ("sum(k = 0..n, x^k/factorial(k)) <= exp(x)", "n >= 1"),
        ("sum(k = 0..inf, x^k) = 1/(1 - x)", "-1 <= x < 1"),
        ("sum(k = 1..n, k) = n*(n + 1)/2", "n >= -2"),
        ("converges(sum(k = 1..inf, 1/k))", "x > 0"),
        ("4 divides n^3 - n", "n >= 3"),
        ("gcd(2*n + 1, 3*n + 3) = 1", "n >= 2"),
        ("integer(2^n/4)", "n >= 1"),
        ("sum(k = 1..inf, k/2^k) = 2 + 1e-30", "x > 0"),
        ("sum(k = 1..inf, k*x^k) = x/(1 - x)^2", "0 < x <= 1"),
        ("sum(k = 1..n, (-1)^(k + 1)/k) >= 0.51", "n >= 1"),
        ("sum(k = 1..n, exp(-k^2/n)) <= 0.88*sqrt(n)", "n >= 1"),
        ("floor(log(floor(x), 3/2)) = floor(log(x, 3/2))", "x >= 1"),
    ],
)
def test_a_near_miss_is_not_proved(formula, given):
    judgement = judged(read_claim(formula, [given], ["n"] * ("n >=" in given)), 150)
    assert judgement is None or judgement.verdict == "refuted"


@pytest.mark.parametrize("term", ["1/(k^12 + 1)", "1/(k*(k + 100))", "ln(1 + 1/k^(2 + 1e-9))", "atan(1/k^7)"])
def test_a_sum_that_is_too_hard_for_sympy_ends_within_its_steps(term):
    judgement = judged(read_claim(f"sum(k = 1..n, {term}) <= 50", ["n >= 1"], ["n"]), 100)
    assert judgement is None or judgement.verdict == "proved"


def test_a_choice_is_proved_by_a_witness_near_a_bound():
    text = "lemma l\nreal a, g\nassume a > 0\nchoose g with 0 < g <= 1, g*ln(e/g) <= a"
    assert judged(claims_of(read_text(text))[0]).verdict == "proved"


def test_a_tail_bound_is_cited_with_its_hypotheses_proved():
    text = """lemma coin
      int n, m
      real X[1..n]
      assume n >= 1, m >= 1
      assume 0 <= X[j] <= HIGH for all j in 1..n
      claim tail: deviation(j = 1..n, X[j], m, 1/10) <= 2*exp(-m/50)
        using std.hoeffding with low = 0, high = 1, t = 1/10"""
    assert judged(claims_of(read_text(text.replace("HIGH", "1")))[0]).rests_on == ("std_tails.hoeffding",)
    assert judged(claims_of(read_text(text.replace("HIGH", "2")))[0], 100) is None


def test_the_same_claim_gets_the_same_certificate():
    first, second = (encode(find_certificate(TEXTBOOK[1], 2000).certificate) for _ in range(2))
    assert first == second


def test_a_goal_whose_leading_order_fails_is_given_up():
    search = Search(read_claim("n^2 <= 1000*n*ln(n)", [], ["n"], "n"), 2000)
    with floating():
        assert search.proof("proved") is None
    assert search.meter.spent < search.meter.limit // 20
