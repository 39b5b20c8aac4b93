import pytest
from gmpy2 import mpq

from checker.kernel.statement import Limit
from checker.kernel.terms import apply, num, variable
from checker.language import InputError, read_axis, read_claim, read_point, read_text
from checker.language.claims import Axis, Progression

x, n = variable("x"), variable("n", "int")
CLAIM = read_text("lemma t\nreal x\nint n\nreal v[1..n]\nclaim a: v[1] > x")[0].claims[0]


def test_names_are_real_unless_listed():
    claim = read_claim("1/n <= x", ["x > 0, n >= 1"], ["n"], large="n", depending_on=["x"])
    assert (claim.statement.hypotheses, claim.statement.limit) == ((x > 0, n >= 1), Limit(n, (x,)))
    assert claim.statement.conclusion is (1 / n <= x)


@pytest.mark.parametrize("text", ["x! > 0", "binomial(3, x + 1) > 0", "mod(x, 2) = 0", "gcd(2, x) = 1", "2 divides x"])
def test_a_real_name_where_integers_are_needed_suggests_int(text):
    with pytest.raises(InputError, match="--int x"):
        read_claim(text)
    assert read_claim(text.replace("x", "floor(x)")).statement.variables == [x]


@pytest.mark.parametrize(
    ("text", "options", "advice"),
    [
        ("x > 0 implies y > 0", {}, "operator is missing"),
        ("f(x) > 0", {}, "not a function"),
        ("sum(k = 1..3, k) > k", {}, "also an index"),
        ("n > 0", {"ints": ["N"]}, "neither the claim"),
        ("n > 0", {"large": "N"}, "Did you mean n?"),
        ("n > x", {"depending_on": ["x"]}, "needs `--for-large`"),
        ("n = O(n)", {}, "--for-large n"),
        ("", {}, "missing"),
    ],
)
def test_a_faulty_command_line_claim_is_explained(text, options, advice):
    with pytest.raises(InputError) as caught:
        read_claim(text, **options)
    assert advice in str(caught.value)


def test_a_long_range_stays_lazy():
    assert read_axis("n in 2..10^30", CLAIM) == Axis(n, (Progression(mpq(2), mpq(10**30), mpq(1)),))


def test_a_point_holds_closed_terms_and_lists():
    assert read_point("x=1/6,n=10^6,v=[1, sqrt(2)]", CLAIM) == {
        x: num(1) / 6,
        n: num(10) ** 6,
        variable("v", "real[]"): apply("list", 1, apply("sqrt", 2)),
    }


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("y=1", "not a variable"),
        ("x=n", "constant"),
        ("n=0.5", "integer"),
        ("v=1", "[1, 2, 3]"),
        ("x<1", "NAME = VALUE"),
    ],
)
def test_a_faulty_point_is_explained(text, advice):
    with pytest.raises(InputError) as caught:
        read_point(text, CLAIM)
    assert advice in str(caught.value)
