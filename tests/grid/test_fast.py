"""The array path against the kernel, and against the same grid run point by point."""

import numpy as np
import pytest
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from checker.grid import GridReport, axes, fast, floats, run_grid, runner
from checker.grid.judge import refutes
from checker.kernel.evaluate import Undecided, Undefined, enclose
from checker.kernel.interval import ends
from checker.kernel.terms import apply
from checker.language import read_text

BINARY = {"add", "mul", "div", "pow", "log", "min", "max", "mod", "gcd"}
numbers = st.one_of(
    st.integers(-70, 70).map(float),
    st.floats(-4, 4),
    st.floats(-800, 800),
    st.floats(allow_nan=False, allow_infinity=False),
)


def check_operation(op, boxes):
    with np.errstate(all="ignore"):
        operands = [floats.Floats(np.float64(lo), np.float64(hi), lo % 1 == hi % 1 == 0 == hi - lo) for lo, hi in boxes]
        lo, hi, _ = floats.OPERATIONS[op](*operands)
    for end in (0, 1):
        for other in (0, 1):
            term = apply(op, *[mpq(box[k]) for box, k in zip(boxes, (end, other), strict=False)])
            try:
                least, most = ends(enclose(term, {}, 1200))
            except Undefined:
                assert not lo <= hi
            except Undecided:
                continue
            else:
                assert not lo <= hi or (float(lo) <= most and least <= float(hi))
    return lo, hi


@pytest.mark.parametrize("op", floats.OPERATIONS)
@given(st.lists(numbers, min_size=4, max_size=4), st.booleans())
def test_float_intervals_hold_the_true_value(op, xs, thin):
    boxes = [(xs[0], xs[0]), (xs[2], xs[2])] if thin else [sorted(xs[:2]), sorted(xs[2:])]
    check_operation(op, boxes if op in BINARY else boxes[:1])


@pytest.mark.parametrize(("op", "lo", "hi"), [("exp", -650, 689), ("ln", 0.01, 3), ("sin", -9e5, 9e5), ("atan", -9, 9)])
def test_series_stay_well_within_their_stated_error(op, lo, hi):
    xs = np.random.default_rng(0).uniform(lo, hi, 1500)
    result = floats.OPERATIONS[op](floats.Floats(xs, xs))
    for x, least, most in zip(xs.tolist(), result.lo.tolist(), result.hi.tolist(), strict=True):
        truth = mpq(ends(enclose(apply(op, mpq(x)), {}, 128))[0])
        scale = 1 if op == "sin" else abs(truth)
        assert abs((mpq(least) + mpq(most)) / 2 - truth) <= scale / 2**49
        assert scale / 2**45 <= mpq(most) - mpq(least) <= scale / 2**43


@pytest.mark.parametrize("op", ["add", "mul", "div"])
@pytest.mark.parametrize("size", [1e-320, 1e-200, 1e-160, 0.1, 1e160, 1e200, 1.7e308])
@pytest.mark.parametrize("sign", [1, -1])
def test_no_end_is_lost_to_underflow_or_overflow(op, size, sign):
    for other in (size, 1 / size if size > 1e-300 else 3.0):
        check_operation(op, [(sign * size, sign * size), (other, other)])


def read(conclusion, given, *grids):
    lines = ["lemma a", "real x, y", "int n, m", f"claim b: {conclusion}", f"given {given}"]
    return read_text("\n".join(lines + [f"grid {grid}" for grid in grids]))[0].claims[0]


X, Y, N, M = "x in -1..2 by 1/6", "y in 0..2 by 1/5", "n in -2..12", "m in 1..6, 10, 10^20"


@pytest.mark.parametrize(
    "case",
    [
        ("abs(x + y) <= abs(x) + abs(y) <= 4", "x <= 2*y", X, Y),
        ("abs(x + y) < abs(x) + abs(y)", "x != y", X, Y),
        ("(x + y)^2 = x^2 + 2*x*y + y^2", "1 = 1", X, Y),
        ("x/3 + 1e-30 <= x*(1/3)", "x > 0", X),
        ("1 + x <= exp(x)", "1 = 1", X),
        ("ln(x) <= x - 1", "y/x > -5", X, Y),
        ("0*sqrt(x) + 1/(y - 1) < 100", "1 = 1", X, Y),
        ("x^y + x^n >= 0", "not (x > 1 and y > 1)", X, "y in 0, 1/2, 2", "n in -1..2"),
        ("x = 0 or 1/x > 1/2", "x >= 0", X),
        ("if(x > 0, ln(x), 1/x) < 1/2", "integer(3*x)", X),
        ("m*floor(n/m) + mod(n, m) = n and gcd(n, m) < 6", "n >= 0", N, M),
        ("binomial(n, m) <= n^m/factorial(m)", "m <= n", N, M),
        ("(-1)^n*sum(k = 1..n, 1/k) < 3", "1 = 1", N),
        ("exp(-900*n*y) <= (1/2)^(1000*n*y)", "y > 0", N, Y),
        ("exp(-2*n*(1/2 - x)^2) <= exp(-n/18)", "0 <= x <= 1/3, n > 0", X, N),
        ("sin(x) + cos(y) + tan(x) + atan(y) + tanh(x) < cosh(y) + sinh(x) + 1", "1 = 1", X, Y),
        ("x*y < 4", "1 = 1", "x in sqrt(2), pi, 1..3", Y),
        ("ln(2*n) <= ln(2) + ln(n)", "n < 5", N),
        ("n > 0", "ln(2*n) <= ln(2) + ln(n)", "n in 0..3"),
        ("x + y < 5", "x >= 0", X, Y),
        ("x^n <= y^n", "1 = 1", X, Y, "n in -2..3"),
        ("x*exp(y) < exp(x + y)/y", "1 = 1", X, Y),
        ("2*exp(-x*y) >= (1 - x/3)^y", "1 = 1", X, Y),
        ("sqrt(x/3) < sqrt(y/9 + x/6)", "1 = 1", X, Y),
        ("ln(x/3 + y) >= ln(y*3/2)", "1 = 1", X, Y),
        ("exp(x/3) != exp(y*5/9) and 1/(x - 1) < 6", "y < 1/x", X, Y),
        ("(x - 3)/(y + 1) > -4 > -9 - x", "1 = 1", X, Y),
    ],
)
@pytest.mark.parametrize("block", [7, 1000])
def test_blocks_agree_with_single_points(case, block, monkeypatch):
    claim = read(*case)
    plain = run_grid(claim.statement, claim.grid)
    monkeypatch.setattr(runner, "LARGE", 1)
    monkeypatch.setattr(fast, "BLOCK", block)
    monkeypatch.setattr(axes, "PIECE", block)
    swept = run_grid(claim.statement, claim.grid)
    shares = [runner.sweep(claim.statement, claim.grid, share, 3) for share in (2, 0, 1)]
    assert repr(runner.joined(shares[0] | shares[1] | shares[2])) == repr(swept)
    assert (swept.points, swept.failures, swept.undecided) == (plain.points, plain.failures, plain.undecided)
    assert refutes(claim.statement, swept.failure) if plain.failures else swept.failure is None
    assert (swept.undecided_at is None) == (plain.undecided == 0)
    if plain.checked:
        assert float(ends(swept.margin.value)[0]) == pytest.approx(float(ends(plain.margin.value)[0]), rel=1e-9, abs=0)


def test_one_failure_among_a_million_points_is_found():
    claim = read("(n - 617)^2 + (x - 0.389)^2 > 0", "1 = 1", "n in 1..1000", "x in 0.001..1 by 0.001")
    report = run_grid(claim.statement, claim.grid)
    assert (report.points, report.failures) == (10**6, 1)
    assert [term.value for term in report.failure.values()] == [617, mpq(389, 1000)]


def test_a_long_formula_gets_smaller_blocks():
    claim = read(" + ".join(f"(x + {k})^2" for k in range(2000)) + " > 0", "1 = 1", "x in 0..1")
    lines = [axes.Line(axis) for axis in claim.grid]
    assert 6000 * fast.Sweep(claim.statement, lines, {}, GridReport()).block < 1.1 * fast.MOST_VALUES


def test_whole_blocks_make_a_vast_grid_quick():
    claim = read("ln(n) + x >= 0", "n >= 1", "n in -10^15..10^15", "x in 0..1 by 1/999")
    report = run_grid(claim.statement, claim.grid)
    assert (report.points, report.checked, report.margin.value) == (10**18, True, 0)


def test_a_large_grid_gives_values_to_the_variables_it_leaves_out():
    given = "0 < y <= 1, ln(n) <= x*y <= ln(n) + 1/10, n <= m <= 2*n"
    true, false = (read(f"exp(x*y) + m <= {bound}*n", given, "n in 2..5000") for bound in ("3.2", "3.1"))
    assert run_grid(true.statement, true.grid).points == 3 * 4999
    assert refutes(false.statement, run_grid(false.statement, false.grid).failure)


def test_an_integer_that_an_equation_fixes_stays_whole():
    claim = read("mod(n, 2) = 0", "2*m = n", "n in 1..2000")
    report = run_grid(claim.statement, claim.grid)
    assert (report.points, report.checked) == (1000, True)
