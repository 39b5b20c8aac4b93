"""What the kernel sees at a glance, against the oracle: the normal form, range and wholeness of random terms.

No search and no grid stands in front of the kernel here, as they do for a whole claim.
"""

from math import inf

from flint import arb, ctx

from campaigns import generator, oracle
from campaigns.harness import expect
from checker.kernel.certificate import Rejected
from checker.kernel.context import Context
from checker.kernel.domain import holds
from checker.kernel.normal import Meter
from checker.kernel.poly import as_term
from checker.kernel.rules.algebra import term_range
from checker.kernel.terms import all_of
from checker.language import InputError

SIZE = 100_000


def _draft(random):
    variables = random.choice(("x", "xy", "xn", "xyn", "nm"))
    text = generator.expression(random, random.choice((2, 3, 3, 4)), variables)
    given = [*generator.bounds(random, generator.names(text))]
    for _ in range(random.choice((0, 0, 1, 2))):
        left, right = generator.expression(random, 2, variables), generator.expression(random, 1, variables)
        given.insert(
            random.randint(0, len(given)), f"{left} {random.choice(('<', '<=', '=', '!=', '>=', '>'))} {right}"
        )
    return generator.Draft(f"{text} <= 0", tuple(given))


def _is_within(value, end, inward):
    try:
        return end[0] in (inf, -inf) or inward * oracle.compare(value, oracle.fraction(end[0])) >= abs(end[1])
    except oracle.Unsure:
        return True


def case(random):
    draft = _draft(random)
    try:
        statement = draft.read().statement
        term, context = statement.conclusion.args[0], Context(Meter(50_000), {})
        context = context.assume(holds(all_of(*statement.hypotheses)))
        normal, reach, is_whole = as_term(context.poly(term)), term_range(context, term, {}), context.whole(term)
    except (InputError, Rejected):
        return
    yield "terms"
    for point in generator.points(random, statement, 12):
        with ctx.workprec(200):
            try:
                if not all(oracle.truth(hypothesis, point) for hypothesis in statement.hypotheses):
                    continue
                expect(not context.absurd, f"{draft}: the hypotheses are met at {point}")
                value = oracle.value(term, point)
                expect(
                    _is_within(value, reach.lo, 1) and _is_within(value, reach.hi, -1),
                    f"{draft}: not in {reach} at {point}",
                )
                may_be_whole = value.contains_integer() if isinstance(value, arb) else value.denominator == 1
                expect(may_be_whole or not is_whole, f"{draft}: not whole at {point}")
                yield "points compared"
                expect(oracle.compare(value, oracle.value(normal, point)) == 0, f"{draft}: not {normal} at {point}")
            except (oracle.NoValue, oracle.Unsure):
                pass
