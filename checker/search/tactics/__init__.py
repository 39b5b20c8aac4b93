"""The tactics, in the order in which they are asked. Each looks at a goal and offers moves; none is trusted."""

from checker.kernel.terms import RELATIONS
from checker.search.engine import Tactic
from checker.search.plans import Node
from checker.search.tactics import binomials, boxes, integers, limits, linear, logic, simplify, substitution, transforms


def _always(node: Node) -> bool:
    return True


def _relation(node: Node) -> bool:
    return node.formula.op in RELATIONS


def _under_limit(node: Node) -> bool:
    return node.context.limit is not None


def _equation(node: Node) -> bool:
    return node.formula.op in ("=", "!=")


TACTICS = (
    Tactic(logic.closed, 0, _always),
    Tactic(logic.connective, 0, _always),
    Tactic(logic.equation, 0, _equation),
    Tactic(binomials.estimates, 1),
    Tactic(simplify.side_conditions, 0, _relation),
    Tactic(simplify.factor),
    Tactic(limits.growth),
    Tactic(linear.clash, 0, _always),
    Tactic(limits.fleeting, 1, _under_limit),
    Tactic(integers.rounding),
    Tactic(transforms.product_logarithms),
    Tactic(simplify.pieces, 0, _relation),
    Tactic(logic.both_sides, 0, _equation),
    Tactic(substitution.eliminate),
    Tactic(logic.unequal_cases, 1, _always),
    Tactic(boxes.quick, 0, _relation),
    Tactic(transforms.sum_logarithms, 1),
    Tactic(transforms.exponentials, 1),
    Tactic(substitution.bound_atoms, 1),
    Tactic(substitution.turning_points, 1),
    Tactic(transforms.squares, 1),
    Tactic(linear.term_by_term, 2),
    Tactic(limits.constant, 2),
    Tactic(logic.assumed_cases, 2, _always),
    Tactic(substitution.estimate_atoms, 3),
    Tactic(integers.induction, 3, _relation),
    Tactic(integers.small_cases, 2, _relation),
    Tactic(linear.products, 5),
    Tactic(substitution.by_polarity, 4),
    Tactic(logic.contradiction, 7, _relation),
    Tactic(boxes.thorough, 7, _relation),
    Tactic(integers.residues, 5, _relation),
    Tactic(boxes.cut_ends, 5),
    Tactic(linear.more_products, 11),
    Tactic(boxes.exhaustive, 20, _relation),
)
