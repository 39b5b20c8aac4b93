"""Generated claims on small grids, run in blocks and arrays as a large one is, against the oracle at every point."""

from collections import Counter
from fractions import Fraction
from itertools import product
from unittest.mock import patch

from gmpy2 import mpq

from campaigns import generator, oracle
from campaigns.harness import expect
from checker.grid import runner
from checker.language import InputError
from checker.language.claims import Axis, Progression

SIZE = 20_000


def _progression(random, is_whole):
    step = mpq(random.choice((1, 1, 1, 7, 300) if is_whole else ("1/2", "1/3", "1/10", "1/7", "1e-9", "1e-170", 90)))
    first = random.choice((0, 0, 1)) + step * random.randint(-3, 1)
    return Progression(first, first + step * random.randint(0, 6), step)


def case(random):
    draft = generator.generate(random)
    try:
        statement = draft.read().statement
    except InputError:
        return ["refused by the reader"]
    if statement.limit or not 0 < len(statement.variables) <= 3:
        return ["without a grid"]
    parts = {x: _progression(random, x.op == "int") for x in statement.variables}
    with patch("checker.grid.fast.BLOCK", random.choice((3, 20, 1000))):
        report = runner.joined(runner.sweep(statement, [Axis(x, (part,)) for x, part in parts.items()]))
    lines = [[p.first + k * p.step for k in range(int((p.last - p.first) / p.step) + 1)] for p in parts.values()]
    found = Counter(
        oracle.standing(statement, {x.value: Fraction(str(v)) for x, v in zip(parts, values, strict=True)}.copy)
        for values in product(*lines)
    )
    for counted, sure in ((report.failures, found["fails"]), (report.points, found["holds"] + found["fails"])):
        expect(sure - report.undecided <= counted <= sure + found["unsure"], f"{draft} on {parts}: {report}, {found}")
    return ["grids", *["points that the oracle confirms"] * (found["holds"] + found["fails"])]
