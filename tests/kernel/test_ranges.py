from itertools import combinations_with_replacement, product
from math import inf

from gmpy2 import mpq

from checker.kernel.ranges import Range

ENDS = [-inf, mpq(-2), mpq(0), mpq(1, 3), mpq(2), inf]
POINTS = [mpq(x) for x in (-100, -2, -1, 0, "1/1000", "1/3", 1, 2, 100)]
RANGES = [
    Range((a, a_open), (b, -b_open))
    for a, b in combinations_with_replacement(ENDS, 2)
    for a_open, b_open in product((0, 1), repeat=2)
    if (a, a_open) <= (b, -b_open) and (a_open or abs(a) < inf) and (b_open or abs(b) < inf)
]


def members(reach, points=POINTS):
    return [x for x in points if reach.lo <= (x, 0) <= reach.hi]


def test_sums_and_products_hold_every_value_at_open_closed_zero_and_infinite_ends():
    for first, second in product(RANGES, repeat=2):
        for x, y in product(members(first), members(second)):
            assert members(first.times(second), [x * y]) and members(first.plus(second), [x + y]), (first, second)


def test_a_product_keeps_its_open_ends_whichever_the_signs():
    for first, second in product(RANGES, repeat=2):
        assert first.times(second) == first.scaled(-1).times(second.scaled(-1)), (first, second)
