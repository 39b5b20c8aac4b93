"""Goals and terms from text, and a prover with no ideas, which closes only what the kernel sees at a glance."""

from functools import cache

from checker.kernel.certificate import Rejected
from checker.kernel.context import Context
from checker.kernel.normal import Meter
from checker.kernel.rules import RULES
from checker.kernel.rules.goal import Goal
from checker.kernel.terms import TRUE, variable
from checker.language import read_text

DECLARATIONS = "lemma t\nreal x, y, z, w, K\nint n, m, k\nreal f[1..n]\nint a[1..n]\n"  # i and j are for indices
x, y, z, w, K = map(variable, "xyzwK")
n, m, k, i, j = (variable(name, "int") for name in "nmkij")
f, a = variable("f", "real[]"), variable("a", "int[]")


@cache
def formula(text):
    return read_text(f"{DECLARATIONS}claim c: {text}\n")[0].claims[0].statement.conclusion if text else TRUE


def term(text):
    return formula(f"{text} = 0").args[0]


def context(given="", limit=None, facts=None):
    return Context(Meter(10**6), facts or {}, limit).assume(formula(given))


def goal(text, given="", limit=None, facts=None):
    return Goal(context(given, limit, facts), formula(text) if isinstance(text, str) else text)


def use(start, rule, *args):
    return RULES[rule](start, *args)


def is_evident(start):
    if start.formula.op == "and":
        return all(map(is_evident, use(start, "each")))
    for rule in ("bounds", "evaluate"):
        try:
            return use(start, rule) == []
        except Rejected:
            pass
    return False


def proves(start, rule, *args):
    """Whether the step is accepted, and all that it leaves is evident."""
    try:
        return all(map(is_evident, use(start, rule, *args)))
    except Rejected:
        return False


def leaves(start, rule, *args):
    return [(subgoal.formula, subgoal.assumption) for subgoal in use(start, rule, *args)]
