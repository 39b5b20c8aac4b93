"""Each check of the kernel, weakened in turn. One of the kernel's tests must fail."""

import ast

from campaigns import source_mutants
from campaigns.harness import expect

_ASKS = {"knows", "shows", "whole", "identical"}


def _name(node):
    return isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", None))


def _conjuncts(test):
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def _weakenings(node):
    if _name(node) == "require":
        yield from ((part, "True") for part in _conjuncts(node.args[0]))
    elif _name(node) in ("require_fresh", "require_numbers", "require_formulas", "require_well_formed"):
        yield node, "None"
    elif _name(node) == "_theorem":
        yield from ((hypothesis, "all_of()") for hypothesis in node.args[2:])
    elif _name(node) == "to":  # a subgoal that asks for nothing
        yield node, "goal.to(goal.formula, goal.formula)"
    elif isinstance(node, ast.If):
        for test in _conjuncts(node.test):
            yield from [(test, "True")] * (_name(test) in _ASKS)


MUTANTS = source_mutants.places(sorted((source_mutants.ROOT / "checker/kernel").rglob("*.py")), _weakenings)
SIZE = len(MUTANTS)
_RULE_TESTS = [f"tests/kernel/test_rules{part}.py" for part in ("", "_replay", "_attacks", "_rewrites", "_theorems")]
_NUMBER_TESTS = ["tests/kernel/test_evaluate.py", "tests/kernel/test_numbers.py"]


def numbered_case(number):
    mutant = MUTANTS[number]
    tests = _NUMBER_TESTS if mutant[0].stem in ("evaluate", "functions", "interval") else _RULE_TESTS
    is_killed = source_mutants.is_noticed(*mutant, ["pytest", "-x", *tests])
    expect(is_killed, f"no test fails with {source_mutants.describe(*mutant)}")
    return ["mutants that a test kills"]
