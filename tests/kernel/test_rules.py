"""Each rule with all its side conditions, and then without each of them in turn."""

# ruff: noqa: SIM300 (`ZERO <= x` and `x >= ZERO` are different terms)

import pytest

from checker.kernel.certificate import Rejected
from checker.kernel.rules import RULES
from checker.kernel.statement import Limit, Statement
from checker.kernel.terms import FALSE, ONE, TRUE, ZERO, all_of, apply, equal, num, variable
from tests.kernel.support import (
    K,
    a,
    f,
    formula,
    goal,
    i,
    is_evident,
    j,
    k,
    leaves,
    m,
    n,
    proves,
    term,
    use,
    w,
    x,
    y,
    z,
)

POSITIVE = apply("all", j, 1, n, apply("at", f, j, 1, n) > 0)
LARGE_N = Limit(n, (x,), constant=K)
FACTS = {"root": Statement((x >= 0, n >= 1), x**n >= 7), "late": Statement((), n >= 7, Limit(n))}


def entry(sequence, index):
    return apply("at", sequence, index, 1, n)


def exists(name, text):
    return apply("exists", name, formula(text))


# Steps that the rule itself refuses, with what it says.
REFUSED = [
    ("not known", goal("x > 0 or y > 0"), "bounds"),
    ("ranges do not show", goal("x > 0", "x >= 0"), "bounds"),
    ("ranges do not show", goal("(x - y)^2 > 0"), "bounds"),
    ("evaluation does not", goal("pi < 3"), "evaluate"),
    ("evaluation does not", goal("1/0 = 1/0"), "evaluate"),
    ("evaluation does not", goal("1 > 0 or x > 0"), "evaluate"),
    ("evaluation does not", goal("ln(2) + ln(3) != ln(6)"), "evaluate"),
    ("not a relation", goal("x > 0 and y > 0"), "combine", x),
    ("number as its value", goal("x >= 0"), "combine", x >= 0),
    ("compares a term with 0", goal("x >= 0"), "combine", x, x >= -1),
    ("compares a term with 0", goal("x >= 0"), "combine", x, apply("!=", x, 0)),
    ("not an identity", goal("x >= 0"), "combine", x**2),
    ("not an identity", goal("x^2 <= 0"), "combine", x**2),
    ("signs do not show", goal("x^2 > 0"), "combine", x**2),
    ("signs do not show", goal("x*y > 0"), "combine", x * y, x > 0, y >= 0),
    ("signs do not show", goal("x*y = 0"), "combine", x * y, x >= 0, y >= 0),
    ("inequality is needed", goal("x >= 0"), "monotone", z, z, equal(0, x)),
    ("inequality is needed", goal("x = 0"), "monotone", z, z, x >= 0),
    ("new real", goal("x >= 0", "z > 0"), "monotone", z, z, ZERO <= x),
    ("new real", goal("z >= 0"), "monotone", z, z, ZERO <= x),
    ("new real", goal("x >= 0"), "monotone", z, z, z <= x),
    ("new real", goal("x >= 0"), "monotone", k, k, ZERO <= x),
    ("new real", goal("y >= 0", "", LARGE_N), "monotone", x, x, ZERO <= y),
    ("number as its value", goal("x >= 0"), "monotone", z, z > 0, ZERO <= x),
    ("value of that function", goal("x >= 1"), "monotone", z, z, ZERO <= x),
    ("no derivative", goal("floor(x) <= 0"), "monotone", z, -apply("floor", z), ZERO <= x),
    ("no derivative", goal("sum(j = 1..x, 1) <= 0"), "monotone", z, -apply("sum", j, 1, z, 1), ZERO <= x),
    ("both be", goal("x >= 0"), "concave", z, z, ZERO < x, x <= 1),
    ("both be", goal("x >= 0"), "concave", z, z, apply(">=", 0, x), x >= 1),
    ("one term", goal("x >= 0"), "concave", z, z, ZERO <= x, y <= 1),
    ("new real", goal("x >= 0"), "concave", z, z, ZERO <= x, x <= z),
    ("new real", goal("x >= 0"), "concave", z, z, z <= x, x <= 1),
    ("value of that function", goal("x >= 1"), "concave", z, z, ZERO <= x, x <= 1),
    ("new real", goal("x >= 0", "z = 0"), "taylor", z, z, x, ONE, 1, x),
    ("new real", goal("x >= 0"), "taylor", z, z, z, ONE, 1, x),
    ("new real", goal("x >= 0"), "taylor", z, z, x, z, 1, x),
    ("new real", goal("x >= 0"), "taylor", z, z, x, ONE, 1, z),
    ("number as its value", goal("x >= 0"), "taylor", z, z, x, ONE, 1, x >= 0),
    ("out of range", goal("x >= 0"), "taylor", z, z, x, ONE, 0, x),
    ("out of range", goal("x >= 0"), "taylor", z, z, x, ONE, 1000, x),
    ("new real", goal("x >= 0", "z > 0"), "obtain", z, TRUE, x, z),
    ("new real", goal("x >= 0"), "obtain", z, TRUE, z, ONE),
    ("new int", goal("x >= n"), "obtain", n, TRUE, x, n),
    ("new real", goal("x >= 0"), "obtain", f, TRUE, x, ONE),
    ("formula is needed", goal("x >= 0"), "obtain", z, x, x, z),
    ("number as its value", goal("x >= 0"), "obtain", z, TRUE, x >= 0, z),
    ("formula is needed", goal("x >= 0"), "bisect", x, 0, "."),
    ("numbers as its axes", goal("f[1] >= 0"), "bisect", TRUE, 0, "."),
    ("order is too high", goal("x >= 0", "x >= 0"), "bisect", TRUE, -1, "."),
    ("order is too high", goal("x + y >= 0", "x >= 0, y >= 0"), "bisect", TRUE, 5, "."),
    ("do not describe", goal("x >= 0", "x >= 0"), "bisect", TRUE, 0, ".."),
    ("do not describe", goal("x >= 0", "x >= 0"), "bisect", TRUE, 0, "1.."),
    ("do not cover", goal("x <= 1", "0 <= x <= 2"), "bisect", TRUE, 0, "0."),
    ("do not cover", goal("x <= 1"), "bisect", TRUE, 0, ""),
    ("cannot be halved", goal("n >= 0", "0 <= n <= 1"), "bisect", TRUE, 0, "00..."),
    ("not shown on a cell", goal("x <= 1", "0 <= x <= 2"), "bisect", TRUE, 0, "0.."),
    ("not shown on a cell", goal("x <= 1", "0 <= x <= 2"), "bisect", x <= 3, 0, "0.."),
    ("not shown on a cell", goal("x <= 1", "0 <= x <= 2"), "bisect", 2 * x <= 3, 0, "0.."),
    ("not shown on a cell", goal("1/x != 0", "-1 <= x <= 1"), "bisect", TRUE, 0, "."),
    ("not shown on a cell", goal("x <= 1/2 or x >= 1", "0 <= x <= 1"), "bisect", TRUE, 0, "0.."),
    ("not shown on a cell", goal("n != 2", "0 <= n <= 3"), "bisect", TRUE, 0, "0.."),
    ("not shown on a cell", goal("n != 1", "0 <= n <= 3"), "bisect", TRUE, 0, "0.."),
    ("not shown on a cell", goal("x < 1000", "x >= 0"), "bisect", TRUE, 2, "0.."),
    ("not shown on a cell", goal("x - x > 0", "0 <= x <= 1"), "bisect", TRUE, 2, "."),
    ("not shown on a cell", goal("x^2 <= 99/100", "-1 <= x <= 1"), "bisect", TRUE, 2, "."),
    ("not shown on a cell", goal("x^3 <= 99/100", "-1 <= x <= 1"), "bisect", TRUE, 3, "."),
    ("not shown on a cell", goal("x^3 >= -99/100", "-1 <= x <= 1"), "bisect", TRUE, 2, "."),
    ("not shown on a cell", goal("x >= 1/100", "0 <= x <= 1"), "bisect", TRUE, 1, "."),
    ("not shown on a cell", goal("x <= 99/100", "0 <= x <= 1"), "bisect", TRUE, 1, "."),
    ("not shown on a cell", goal("x*y <= 99/100", "-1 <= x <= 1, -1 <= y <= 1"), "bisect", TRUE, 2, "."),
    ("not an `and`", goal("x > 0 or y > 0"), "each"),
    ("no such alternative", goal("x > 0 and y > 0"), "either", 0),
    ("no such alternative", goal("x > 0 or y > 0"), "either", -1),
    ("no such alternative", goal("x > 0 or y > 0"), "either", 2),
    ("not a `not`", goal("x > 0 and y > 0"), "push_not"),
    ("formula is needed", goal("x > 0"), "have", x),
    ("formula is needed", goal("x > 0"), "split", x),
    ("need an `or`", goal("x > 0"), "cases", TRUE),
    ("number as its value", goal("x > 0"), "rewrite", x > 0, ONE),
    ("number as its value", goal("x > 0"), "rewrite", x, TRUE),
    ("number as its value", goal("f[1] > 0"), "rewrite", f, a),
    ("not about all", goal(exists(k, "k > 0")), "any_index", m),
    ("new int", goal(POSITIVE), "any_index", n),
    ("new int", goal(POSITIVE, "k = 1"), "any_index", k),
    ("new int", goal(POSITIVE), "any_index", z),
    ("not assumed", goal("f[1] > 0", "n >= 1"), "at_index", POSITIVE, ONE),
    ("not assumed", goal("x > 1", "x > 0"), "at_index", x > 0, ONE),
    ("number as its value", goal("x > 0", "f[j] > 0 for all j in 1..n"), "at_index", POSITIVE, TRUE),
    ("not an `exists`", goal(POSITIVE), "witness", ONE),
    ("number as its value", goal(exists(z, "z > 0")), "witness", TRUE),
    ("new int", goal(exists(z, "z > n")), "eventual_witness", n, n),
    ("new int", goal(exists(z, "z > 0"), "m < 0"), "eventual_witness", m, m),
    ("new int", goal("n >= 0", "k = 0"), "induction", k, k >= 0, ZERO, n),
    ("new int", goal("n >= 0"), "induction", k, k >= 0, k, n),
    ("new int", goal("n >= 0"), "induction", z, z >= 0, ZERO, n),
    ("new int", goal("1 >= 0"), "induction", k, ONE >= 0, ZERO, k),
    ("number as its value", goal("n >= 0"), "induction", k, k >= 0, TRUE, n),
    ("at its last index", goal("n >= 1"), "induction", k, k >= 0, ZERO, n),
    ("may not be taken large", goal("n >= 1"), "large", n, ONE),
    ("may not be taken large", goal("x >= 1", "", LARGE_N), "large", x, ONE),
    ("may not be taken large", goal("y >= 1", "", LARGE_N), "large", y, ONE),
    ("number as its value", goal("n >= 1", "", LARGE_N), "large", n, TRUE),
    ("parameters alone", goal("n >= y", "", LARGE_N), "large", n, y),
    ("parameters alone", goal("K >= n", "", LARGE_N), "large", K, n),
    ("parameters alone", goal("n >= K", "", LARGE_N), "large", n, K),
    ("no theorem", goal("x > 0"), "theorem", "riemann"),
    ("not an instance", goal("x > 0"), "theorem", "floor"),
    ("number as its value", goal("x > 0"), "theorem", "floor", f),
    ("sequence is needed", goal("x > 0"), "theorem", "sum_nonnegative", ONE, n, x),
    ("does not cite", goal("x > 0"), "fact", "root", n, x),
    ("not an instance", goal("n >= 7", "", None, FACTS), "fact", "late", n),
    ("formula is needed", goal("x > 0"), "lemma", "l", x, x > 0, x),
    ("formula is needed", goal("x > 0", "", LARGE_N), "eventual_lemma", "l", x, x > 0, x),
    ("not under a limit", goal("n > 5"), "eventual_lemma", "l", TRUE, n > 5, n),
    ("stand for themselves", goal("1 > 5", "", LARGE_N), "eventual_lemma", "l", TRUE, n > 5, ONE),
    ("stand for themselves", goal("n > y", "", LARGE_N), "eventual_lemma", "l", TRUE, n > x, n, y),
    ("stand for themselves", goal("1 > 5", "", LARGE_N), "eventual_lemma", "l", TRUE, K > 5, ONE),
    ("not an instance", goal("n > x", "", LARGE_N), "eventual_lemma", "l", TRUE, n > x, n),
    ("formula is needed", goal("x > 0"), "lemma", "l", x > 0, x, x),
    ("sequence is needed", goal("x > 0"), "lemma", "l", TRUE, apply("whole", entry(a, 1)), f, n),
]


@pytest.mark.parametrize("row", REFUSED, ids=lambda row: f"{row[2]}: {row[0]}")
def test_a_step_that_does_not_fit_is_refused(row):
    complaint, *step = row
    with pytest.raises(Rejected, match=complaint):
        use(*step)


# A goal, the assumptions under which the step proves it, others under which it must not, and the step.
CONDITIONAL = [
    ("x > 0", "x >= 1", ["x >= 0", "y >= 1"], "bounds"),
    ("(x - y)^2 + z > 0", "z > 0", ["z >= 0"], "bounds"),
    ("1 < 0", "x > 0, x <= 0", ["x >= 0, x <= 0"], "bounds"),
    ("x*y <= x*z", "x >= 0, y <= z", ["x >= 0", "y <= z"], "combine", x * (z - y), x >= 0, z - y >= 0),
    ("x*y < x*z", "x > 0, y < z", ["x >= 0, y < z", "x > 0, y <= z"], "combine", x * (z - y), x > 0, z - y > 0),
    ("x*y = x*z", "y = z", ["y <= z"], "combine", x * (y - z), equal(y - z, 0)),
    ("exp(x) >= 1 + x", "x >= 0", ["x >= -1"], "monotone", z, term("exp(z) - 1 - z"), ZERO <= x),
    ("exp(x) >= 1 + x", "x <= 0", ["x <= 1"], "monotone", z, term("exp(z) - 1 - z"), apply(">=", 0, x)),
    ("exp(x) > 1 + x", "x > 0", ["x >= 0"], "monotone", z, term("exp(z) - 1 - z"), ZERO < x),
    ("x*y >= 0", "x >= 0, y >= 0", ["x >= 0"], "monotone", z, z * y, ZERO <= x),
    ("x*y > 0", "x > 0, y > 0", ["x > 0, y >= 0"], "monotone", z, z * y, ZERO < x),
    ("x + y >= 0", "x >= 0, y >= 0", ["x >= 0"], "monotone", z, z + y, ZERO <= x),
    ("x + y > 0", "x >= 0, y > 0", ["x >= 0, y >= 0"], "monotone", z, z + y, ZERO <= x),
    ("1/y >= 1/x", "0 < y <= x", ["y < 0, x > 0, y <= x"], "monotone", z, 1 / y - 1 / z, y <= x),
    ("x*(1 - x) >= 0", "0 <= x <= 1", ["x >= 0", "x <= 1"], "concave", z, z * (1 - z), ZERO <= x, x <= 1),
    ("y*x*(1 - x) >= 0", "0 <= x <= 1, y >= 0", ["0 <= x <= 1"], "concave", z, y * z * (1 - z), ZERO <= x, x <= 1),
    ("y*x*(1 - x) > 0", "0 < x < 1, y > 0", ["0 < x < 1, y >= 0"], "concave", z, y * z * (1 - z), ZERO < x, x < 1),
    ("x + y > 0", "0 <= x <= 1, y > 0", ["0 <= x <= 1, y >= 0"], "concave", z, z + y, ZERO <= x, x <= 1),
    ("y - x >= 0", "0 <= x <= 1, y >= 1", ["0 <= x <= 1, y >= 0"], "concave", z, y - z, ZERO <= x, x <= 1),
    ("y <= 3", "y = exp(x), -1/2 <= x <= 1/2", ["-1/2 <= x <= 1/2"], "taylor", z, term("exp(z)"), x, ONE, 2, y),
    ("x*(1 - x) <= 1/2", "0 <= x <= 1", ["-1 <= x <= 1"], "bisect", TRUE, 0, "0.."),
    ("x*(1 - x) <= 1/2", "0 <= x <= 1", ["x >= 0"], "bisect", TRUE, 2, "."),
    ("n <= 1 or n >= 2", "0 <= n <= 3", ["0 <= n <= 5"], "bisect", TRUE, 0, "0.."),
    ("x <= 1", "0 <= x <= 2, x*y < 1, y >= 1", ["0 <= x <= 2"], "bisect", x < 1, 0, "0.."),
    ("x > 0 and y > 0", "x > 0, y > 0", ["x > 0", "y > 0"], "each"),
    ("x <= 0 or x > y", "y <= 0", ["y <= 1"], "either", 1),
    ("not x > 0", "x <= 0", ["x >= 0"], "push_not"),
    ("x > 0", "x > 1", [""], "have", x > 1),
    ("x > 0", "x > 1", ["x >= 0"], "have", x >= 0),
    ("abs(x) >= y", "y <= 0", [""], "split", x >= 0),
    ("x != 0", "x < 0 or x > 0", [""], "cases", formula("x < 0 or x > 0")),
    (
        "x != y",
        "y = 0, (x < 0 or x > 0)",
        ["y <= 0, (x < 0 or x > 0)", "y >= 0, (x < 0 or x > 0)"],
        "cases",
        formula("x < 0 or x > 0"),
    ),
    ("x > 0", "x = 1", ["x <= 1"], "rewrite", x, ONE),
    ("j > x for all j in 1..n", "x < 1", ["x <= 1"], "any_index", k),
    ("j < x for all j in 1..3", "x > 3", ["x >= 3"], "any_index", k),
    (
        "f[x] > 0",
        "all(j = 1..n, f[j] > 0), integer(x), 1 <= x <= n",
        [
            f"all(j = 1..n, f[j] > 0), {rest}"
            for rest in ("1 <= x <= n", "integer(x), 0 <= x <= n", "integer(x), x >= 1")
        ],
        "at_index",
        POSITIVE,
        x,
    ),
    (exists(k, "k > 0"), "integer(x), x > 0", ["x > 0", "integer(x)"], "witness", x),
    ("x >= 0", "integer(x), x >= 0", ["x >= 0", "integer(x)"], "induction", k, k >= 0, ZERO, x),
    ("n >= x", "integer(y), y <= n, y = x", ["y <= n, y = x", "integer(y), y <= n"], "induction", k, k >= x, y, n),
    ("n*x <= 0", "n >= 0, x <= 0", ["n >= 0"], "induction", k, k * x <= 0, ZERO, n),
    (
        "mod(x, y) = x - y*floor(x/y)",
        "integer(x), integer(y), y > 0",
        ["integer(y), y > 0", "integer(x), y > 0", "integer(x), integer(y), y >= 0"],
        "theorem",
        "mod",
        x,
        y,
    ),
    ("x^y >= 7", "x >= 0, y >= 1, integer(y)", ["y >= 1, integer(y)", "x >= 0, y >= 1"], "fact", "root", y, x),
    ("y > 0", "y > 1", ["y > -1"], "lemma", "l", x > 1, x > 0, y),
    ("y > 0", "y > 1", ["y = 0"], "lemma", "l", x > y, x > y, y, ZERO),
]


@pytest.mark.parametrize("row", CONDITIONAL, ids=lambda row: f"{row[3]}: {row[0]}")
def test_a_step_needs_each_of_its_conditions(row):
    text, enough, too_little, *step = row
    assert proves(goal(text, enough, None, FACTS), *step)
    assert [given for given in too_little if proves(goal(text, given, None, FACTS), *step)] == []


def test_every_rule_is_tested():
    assert {row[2] for row in REFUSED} >= set(RULES)


def test_a_closed_formula_is_evaluated():
    assert proves(goal("3 < pi < 4"), "evaluate")


def test_the_mean_value_theorem_asks_for_continuity_at_the_ends_and_smoothness_between():
    root = apply("sqrt", z)
    closed, inside = all_of(y <= z, z <= x), all_of(y < z, z < x)
    along = [(z >= 0, closed), (z > 0, inside)]
    assert leaves(goal("sqrt(x) >= 0"), "monotone", z, root, y <= x)[1:3] == along
    assert leaves(goal("sqrt(w) >= 0"), "concave", z, root, y <= w, w <= x)[2:4] == along
    assert leaves(goal("sqrt(y) >= 0"), "monotone", z, root, x >= y)[1:3] == along


def test_taylors_formula_keeps_its_remainder_anywhere_within_the_radius():
    near, old = all_of(-w <= z, z <= w), term("ln(1 + x)")
    at_point, smooth, rest = use(goal("y = ln(1 + x)"), "taylor", z, term("ln(1 + z)"), x, w, 3, old)
    assert at_point.formula is all_of(-w <= x, x <= w, equal(old, old))
    assert (smooth.formula, smooth.assumption, rest.assumption) == (formula("1 + z > 0"), near, near)
    expansion = equal(rest.formula.args[1], term("x - x^2/2 + x^3/(3*(1 + z)^3)"))
    assert proves(goal(expansion, "z > -1"), "combine", ZERO)


def test_a_new_name_keeps_its_condition_and_nothing_else():
    there_is = apply("exists", z, all_of(z > 0, equal(x, 2 * z)))
    assert leaves(goal("x > y"), "obtain", z, z > 0, x, 2 * z) == [(there_is, TRUE), (2 * z > y, z > 0)]


def test_taylors_form_needs_a_smooth_function():
    assert not proves(goal("abs(x) >= 1/2", "-1 <= x <= 3"), "bisect", TRUE, 2, ".")
    assert not proves(goal("sqrt(x) - sqrt(x) + x - x >= 0", "0 <= x <= 1"), "bisect", TRUE, 1, ".")


def test_connectives_leave_exactly_their_cases():
    p, q, r = x > 0, y > 0, z > 0
    assert leaves(goal(apply("or", p, q, r)), "either", 1) == [(q, all_of(x <= 0, z <= 0))]
    assert leaves(goal(p), "have", q) == [(q, TRUE), (p, q)]
    assert leaves(goal(p), "split", q) == [(p, q), (p, y <= 0)]
    assert leaves(goal(p), "cases", apply("or", q, r)) == [(apply("or", q, r), TRUE), (p, q), (p, r)]
    assert leaves(goal(p), "cases", FALSE) == [(FALSE, TRUE)]
    assert leaves(goal(p), "rewrite", x, y) == [(equal(x, y), TRUE), (q, TRUE)]


def test_induction_assumes_the_statement_at_one_index_only():
    assert leaves(goal("f[n] > 0"), "induction", k, entry(f, k) > 0, m, n) == [
        (all_of(apply("whole", m), apply("whole", n), m <= n), TRUE),
        (entry(f, m) > 0, TRUE),
        (entry(f, k + 1) > 0, all_of(m <= k, k + 1 <= n, entry(f, k) > 0)),
    ]


def test_denying_a_quantifier_turns_it_round():
    ((some, _),) = leaves(goal(apply("not", POSITIVE)), "push_not")
    assert some is apply("exists", j, all_of(ONE <= j, j <= n, entry(f, j) <= 0))
    assert not proves(goal(apply("not", exists(x, "x < 0")), "x > 0"), "push_not")
    assert proves(goal(apply("not", exists(x, "x^2 < 0")), "x > 0"), "push_not")
    ((some, _),) = leaves(goal(apply("not", apply("all", i, 1, 2, equal(i, j)))), "push_not")
    assert j in some.free


def test_rewriting_leaves_bound_variables_alone_and_captures_none():
    total = apply("sum", k, 1, 3, k * x)
    assert leaves(goal(total > 0), "rewrite", k, ZERO)[1][0] is (total > 0)
    assert leaves(goal(total > 0), "rewrite", k * x, ZERO)[1][0] is (total > 0)
    other = variable("k'", "int")
    assert leaves(goal(total > 0), "rewrite", x, k)[1][0] is (apply("sum", other, 1, 3, other * k) > 0)


def test_a_threshold_is_a_defined_term_in_the_parameters():
    assert proves(goal("n*x >= 1", "x >= 1", LARGE_N), "large", n, ONE)
    assert leaves(goal("K > 0", "", LARGE_N), "large", K, 1 / x) == [(apply("!=", x, 0), TRUE), (K > 0, K >= 1 / x)]


def test_a_witness_may_be_large_and_then_nothing_else_may():
    (rest,) = use(goal(exists(z, "z >= y"), "", LARGE_N), "eventual_witness", m, m)
    assert proves(rest, "large", m, y)
    for name, bound in [(n, ONE), (K, ONE), (m, m), (m, w)]:
        with pytest.raises(Rejected):
            use(rest, "large", name, bound)


def test_a_lemma_is_proved_from_nothing():
    own = use(goal("y > 0", "x > 0", LARGE_N), "lemma", "l", TRUE, x > 0, y)[0]
    assert not is_evident(own)
    with pytest.raises(Rejected):
        use(own, "large", n, ONE)


def test_a_lemma_for_large_n_has_the_limit_and_no_assumption():
    own = use(goal("y > 0", "x > 0", LARGE_N), "eventual_lemma", "l", TRUE, x > 0, x)[0]
    assert not is_evident(own)
    assert leaves(own, "large", n, x)[1] == (x > 0, n >= x)
    with pytest.raises(Rejected):
        use(own, "large", n, y)


def test_a_series_converges_by_its_terms_and_not_by_its_value():
    known = "converges(sum(j = 0..inf, 1/2^j)), sum(j = 0..inf, 1/2^j) = 2, sum(j = 0..inf, 2^j) = 2"
    assert is_evident(goal("converges(sum(i = 0..inf, (1/2)^i))", known))
    assert not is_evident(goal("converges(sum(j = 0..inf, 2^j))", known))
    assert not is_evident(goal("converges(sum(j = -5..inf, 1/2^j))", known))


@pytest.mark.parametrize(
    ("first", "last", "covered"), [("1", "n", True), ("2", "n - 1", True), ("0", "n", False), ("1", "n + 1", False)]
)
def test_what_holds_at_all_indices_is_used_inside_its_range_alone(first, last, covered):
    general = apply("all", j, 1, n, entry(f, j) > 0)
    total = apply("sum", j, term(first), term(last), entry(f, j))
    assert is_evident(goal("x > 0").to(total >= 0, general)) == covered


def test_what_is_gained_from_a_general_statement_is_its_instance_and_no_more():
    start = goal("x > 0").to(x > 0, POSITIVE)
    assert leaves(start, "at_index", POSITIVE, m)[1] == (x > 0, entry(f, m) > 0)
    assert leaves(goal("x > 0"), "lemma", "l", TRUE, y**2 >= 0, x)[2] == (x > 0, x**2 >= 0)


def test_a_general_statement_applies_only_where_its_hypotheses_are_defined():
    facts = {"pole": Statement((1 / x > 0,), x > 0)}
    assert leaves(goal("y > 0", "", None, facts), "fact", "pole", y)[0][0] is all_of(apply("!=", y, 0), 1 / y > 0)


@pytest.mark.parametrize(
    ("body", "is_whole"),
    [(k * k, True), (k / 2, False), (apply("min", k, 0) / 2, False), (apply("max", k, 0) / 2, False)],
)
def test_a_sequence_of_integers_is_whole_at_every_index(body, is_whole):
    step = "l", TRUE, apply("whole", entry(a, num(1))), apply("lambda", k, body), n
    condition = use(goal("x > 0"), "lemma", *step)[1]
    assert proves(use(condition, "each")[0], "any_index", m) == is_whole
