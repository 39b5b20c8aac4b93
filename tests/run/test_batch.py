import pytest

from checker.kernel.certificate import Judgement
from checker.language import read_text
from checker.run.batch import Batch
from checker.run.decide import decide
from checker.run.gate import Status
from checker.run.options import Options
from checker.run.result import Result
from checker.run.sources import claims_of

CITING = """
lemma a
  int n
  assume 0 <= n <= 3
  fact known: {}
  claim first: n >= 0
    using known
  claim second: n >= 0
    using first
"""
CHOOSING = """
lemma a
  real x
  choose x with x > 1
  claim later: x > 0
"""


def check(text, last_only=False, memory=None):
    claims = claims_of(read_text(text))
    return Batch(claims, Options(), 0, memory).check(claims[-1:] if last_only else claims)


@pytest.fixture
def verdicts(monkeypatch):
    """Fixes the outcome of the named claims: a judgement, None for unknown, or an exception to raise."""

    def fix(**outcomes):
        def fixed(claim, options):
            if claim.name not in outcomes:
                return decide(claim, options)
            if isinstance(outcome := outcomes[claim.name], BaseException):
                raise outcome
            found = {"verdict": outcome.verdict, "rests_on": outcome.rests_on} if outcome else {}
            return Result(claim, claim.expect, **found)

        monkeypatch.setattr("checker.run.decide.decide", fixed)

    return fix


ON_THE_FACT = Judgement("proved", rests_on=("a.known",))


@pytest.mark.parametrize(
    ("fact", "verdict", "status"),
    [
        ("n <= 3", "checked", 0),
        ("ln(2) + ln(3) = ln(6)", "unknown", 0),
        ("n <= 2", "refuted", 1),
        ("n <= 3\ngiven n >= 4", "vacuous", 1),
    ],
)
def test_a_fact_is_tested_and_never_proved(fact, verdict, status):
    result = check(CITING.format(fact)).results[0]
    assert (result.verdict, result.status) == (verdict, status)


@pytest.mark.parametrize(("fact", "verdict"), [("n <= 3", "proved"), ("n <= 2", "unknown")])
def test_a_claim_stands_or_falls_with_its_facts_even_when_selected_alone(verdicts, fact, verdict):
    verdicts(second=ON_THE_FACT)
    (result,) = check(CITING.format(fact), last_only=True).results
    assert (result.verdict, result.rests_on) == (verdict, ("a.known",))


def test_a_crash_on_a_fact_does_not_let_its_users_pass(verdicts):
    verdicts(second=ON_THE_FACT, known=ZeroDivisionError())
    assert check(CITING.format("n <= 3"), last_only=True).status is Status.BUG


@pytest.mark.parametrize(("choice", "verdict"), [(Judgement("proved"), "proved"), (None, "unknown")])
def test_a_claim_after_a_choice_is_proved_only_if_the_choice_is(verdicts, choice, verdict):
    verdicts(x=choice)
    assert [result.verdict for result in check(CHOOSING, last_only=True).results] == [verdict]


def test_a_crash_costs_the_others_nothing_and_never_passes(verdicts):
    verdicts(bad=ZeroDivisionError("oops"))
    run = check("lemma a\nclaim bad: 1 < 2\nexpect unknown\nclaim good: 1 < 2")
    assert [result.verdict for result in run.results] == ["unknown", "proved"]
    assert run.status is Status.BUG and "oops" in run.results[0].reason


def test_an_interrupted_run_keeps_what_is_done_and_does_not_pass(verdicts):
    verdicts(second=KeyboardInterrupt())
    run = check("lemma a\nclaim first: 1 < 2\nclaim second: 1 < 2\nclaim third: 1 < 2")
    assert (len(run.results), run.unfinished, run.status) == (1, 2, Status.INTERRUPTED)


def test_with_a_memory_only_what_changed_is_decided_again():
    memory, text = {}, "lemma a\nclaim one: 1 < 2\nclaim two: 2 < 3\n"
    assert check(text, memory=memory).decided == 2
    moved = check(f"# a comment\n{text}expect refuted", memory=memory)
    assert (moved.decided, moved.results[0].claim.place.line, moved.status) == (0, 3, Status.CONTRARY)
    edited = check(text.replace("3", "1"), memory=memory)
    assert (edited.decided, edited.results[1].verdict) == (1, "refuted")


def test_an_edited_fact_brings_back_the_claims_that_cite_it():
    memory = {}
    check(CITING.format("n <= 3"), memory=memory)
    assert check(CITING.format("n <= 4"), memory=memory).decided == 3
