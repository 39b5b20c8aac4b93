"""The rules of proof. Each takes a goal and its arguments, and returns goals that together imply it, or rejects."""

from collections.abc import Callable

from checker.kernel.rules import algebra, boxes, calculus, logic
from checker.kernel.rules.goal import Goal

_ALL: tuple[Callable[..., list[Goal]], ...] = (
    algebra.bounds,
    algebra.evaluate,
    algebra.combine,
    calculus.monotone,
    calculus.concave,
    calculus.taylor,
    boxes.bisect,
    logic.each,
    logic.either,
    logic.push_not,
    logic.have,
    logic.split,
    logic.cases,
    logic.rewrite,
    logic.obtain,
    logic.any_index,
    logic.at_index,
    logic.witness,
    logic.eventual_witness,
    logic.induction,
    logic.large,
    logic.theorem,
    logic.fact,
    logic.lemma,
    logic.eventual_lemma,
)
RULES = {rule.__name__: rule for rule in _ALL}
