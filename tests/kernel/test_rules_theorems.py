"""The theorem table is taken on trust, so each entry is attacked like a user's claim."""

import pytest

from checker.grid import run_grid
from checker.kernel.statement import Statement
from checker.kernel.terms import Term, all_of, apply, num, substitute, subterms, variable
from checker.kernel.theorems import THEOREMS
from checker.search.counterexample import find_counterexample
from tests.kernel.support import goal, use

INDEX, SIZE = variable("index", "int"), 9
p, q = variable("p"), variable("q")
# Sequences with no pattern of signs, positive ones, and ones that end, whose series are finite sums.
SEQUENCES = [p * INDEX**2 + q * INDEX - 1, p**2 + apply("mod", INDEX, 3)]
ENDING = [apply("if", apply("abs", INDEX) <= 2, body, 0) for body in SEQUENCES]


def finite(term):
    """With every series and `onward` stopped at `SIZE`, and so convergent."""
    args = tuple(map(finite, term.args))
    if term.op in ("series", "onward"):
        return apply("sum" if term.op == "series" else "all", *args[:2], SIZE, args[2])
    return all_of() if term.op == "converges" else Term(term.op, args, term.value)


def instances(statement):
    """Statements that the search can evaluate, and that the theorem implies."""
    parts = [*statement.hypotheses, statement.conclusion]
    endless = any(term.op == "series" for term in subterms(*parts))
    sequences = [name for name in statement.variables if name.op.endswith("[]")]
    if not sequences and not endless:
        yield statement
    near = [apply("abs", name) <= 3 for name in statement.variables if name.op == "int"]
    for turn in range(2) if sequences else ():
        bodies = ENDING if endless else SEQUENCES
        values = {name: apply("lambda", INDEX, bodies[(turn + i) % 2]) for i, name in enumerate(sequences)}
        *hypotheses, conclusion = [finite(substitute(part, values)) for part in parts]
        yield Statement((*near, *hypotheses), conclusion)
    if endless and not sequences:  # a power series, near 0, against its first terms
        series, value = next(term.args for term in subterms(statement.conclusion) if term.op == "=")
        small = [apply("abs", name) <= num(1) / 2 for name in statement.variables]
        tail = 0 if small else num(2) / (2 * SIZE + 1)  # of the inverse squares, by the midpoint rule
        error = apply("abs", finite(series) + tail - value)
        yield Statement((*small, *statement.hypotheses), error <= num(1) / (100 if small else 10_000))


@pytest.mark.parametrize("name", THEOREMS)
def test_no_counterexample_to_a_theorem_is_found(name):
    statements = list(instances(THEOREMS[name].statement))
    assert statements
    for statement in statements:
        grid = run_grid(statement, brief=True)
        assert grid.points > grid.undecided or grid.witness is not None
        assert grid.failure is None
        assert find_counterexample(statement, 1) is None


@pytest.mark.parametrize("name", [name for name, theorem in THEOREMS.items() if theorem.statement.hypotheses])
def test_a_use_of_a_theorem_leaves_each_of_its_hypotheses_to_prove(name):
    statement = THEOREMS[name].statement
    conditions = use(goal("1 < 0"), "theorem", name, *statement.variables)[0].formula
    assert set(all_of(*statement.hypotheses, conditions).args) == set(all_of(conditions, conditions).args)


@pytest.mark.parametrize("name", ["floor", "mod", "ln_monotone", "robbins", "sum_split", "series_above", "exp_series"])
def test_the_attack_finds_a_theorem_that_is_misprinted(name):
    statement = THEOREMS[name].statement
    link = [term for term in subterms(statement.conclusion) if term.op in ("<", "<=", "=")][-1]
    wrong = substitute(statement.conclusion, {link: apply(link.op, link.args[0] + num(1) / 10, link.args[1])})
    assert any(find_counterexample(s, 1) for s in instances(Statement(statement.hypotheses, wrong)))


@pytest.mark.parametrize(
    ("name", "values", "needed"),
    [
        ("geometric_series", [p], p < 1),
        ("geometric_series", [p], p > -1),
        ("series_bounded", [num(0), apply("lambda", INDEX, q), p], "onward"),
        ("series_above", [num(0), num(1), apply("lambda", INDEX, q)], "converges"),
        ("series_affine", [num(0), num(0), num(0), apply("lambda", INDEX, q), p], "converges"),
    ],
)
def test_a_theorem_on_series_asks_for_what_a_finite_attack_cannot_test(name, values, needed):
    asked = use(goal("x > 0"), "theorem", name, *values)[0].formula.args
    if isinstance(needed, Term):
        assert needed in asked
    else:
        assert any(part.op == needed and (needed == "converges" or part.args[-1] is (q >= 0)) for part in asked)
