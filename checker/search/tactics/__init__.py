"""The tactics, in the order in which they are asked. Each looks at a goal and offers moves; none is trusted."""

from collections.abc import Callable

from checker.kernel.terms import RELATIONS
from checker.search.algebra import operations, parts
from checker.search.engine import Tactic
from checker.search.plans import Node
from checker.search.samples import has_sequence
from checker.search.tactics import (
    binomials,
    boxes,
    closed_forms,
    cones,
    divisibility,
    equations,
    existence,
    expansions,
    generalise,
    integers,
    limits,
    linear,
    logic,
    means,
    products,
    reindexing,
    series,
    simplify,
    substitution,
    summands,
    sums,
    transforms,
    waves,
)


def _always(node: Node) -> bool:
    return True


def _relation(node: Node) -> bool:
    return node.formula.op in RELATIONS


def _under_limit(node: Node) -> bool:
    return node.context.limit is not None


def _equation(node: Node) -> bool:
    return node.formula.op in ("=", "!=")


def _is(op: str) -> Callable[[Node], bool]:
    return lambda node: node.formula.op == op


def _arithmetic(node: Node) -> bool:
    return _relation(node) or node.formula.op == "whole"


def _holding(*ops: str, among: Callable[[Node], bool] = _relation) -> Callable[[Node], bool]:
    return lambda node: among(node) and not operations(node.formula).isdisjoint(ops)


def _has_plain_product(node: Node) -> bool:
    """Of terms that depend on the index alone. Its logarithms are seldom easier than induction."""
    products = [term for term in parts(node.formula) if term.op == "prod"] if node.is_inequality else []
    return any(term.args[-1].free == {term.args[0]} for term in products)


def _bounds(op: str) -> Callable[[Node], bool]:
    return _holding(op, among=lambda node: node.is_inequality)


def _sums_sequence(node: Node) -> bool:
    return _bounds("sum")(node) and has_sequence(node.formula)


_SUMS = ("sum", "prod", "series")

TACTICS = (
    Tactic(logic.closed, 0, _always),
    Tactic(logic.connective, 0, _always),
    Tactic(logic.equation, 0, _equation),
    Tactic(existence.witnesses, 0, _is("exists")),
    Tactic(series.convergence, 0, _is("converges")),
    Tactic(sums.instances, 0, _holding("at", among=_arithmetic)),
    Tactic(divisibility.whole, 0, _is("whole")),
    Tactic(divisibility.remainders, 0, _holding("mod", among=_arithmetic)),
    Tactic(divisibility.divisors, 0, _holding("gcd")),
    Tactic(integers.rounded_logarithms, 0, _holding("log")),
    Tactic(integers.bits, 1, _holding("at", among=lambda node: node.formula.op == "=")),
    Tactic(products.factorials, 0, _holding("sum", "prod")),
    Tactic(sums.align, 0, _holding(*_SUMS, among=_arithmetic)),
    Tactic(equations.solutions, 0, _arithmetic),
    Tactic(equations.substitutions, 0, _arithmetic),
    Tactic(series.values, 0, _holding("series")),
    Tactic(series.telescoping, 1, _holding("series")),
    Tactic(linear.linear_facts),
    Tactic(linear.by_one_fact),
    Tactic(logic.inversion, 1),
    Tactic(generalise.subterm, 0, _relation),
    Tactic(reindexing.zero_powers, 0, _holding("sum")),
    Tactic(reindexing.moments, 0, _holding("sum")),
    Tactic(expansions.theorems, 1, _holding("sum")),
    Tactic(series.partial_sums, 1, _bounds("sum")),
    Tactic(limits.parameter_cases, 0, lambda node: _under_limit(node) and node.is_inequality),
    Tactic(binomials.estimates, 1),
    Tactic(products.estimates, 1, _bounds("prod")),
    Tactic(summands.binomials, 2, _bounds("sum")),
    Tactic(integers.induction, 3, _holding("sum", "prod", among=_is("="))),
    Tactic(integers.induction, 3, _has_plain_product),
    Tactic(products.first_factors, 3, _bounds("prod")),
    Tactic(simplify.side_conditions, 0, _relation),
    Tactic(waves.signs, 0, lambda node: _holding("sin", "cos")(node) and len(node.poly) == 1),
    Tactic(transforms.written_logarithms),
    Tactic(simplify.factor),
    Tactic(transforms.product_logarithms, 0, lambda node: _under_limit(node) and node.is_inequality),
    Tactic(limits.growth),
    Tactic(linear.clash, 0, _always),
    Tactic(integers.rounding),
    Tactic(sums.termwise, 1, _bounds("sum")),
    Tactic(means.multipliers, 1, _sums_sequence),
    Tactic(means.jensen, 2, _sums_sequence),
    Tactic(simplify.powers_in_sums, 0, _holding(*_SUMS)),
    Tactic(closed_forms.bounds, 1, _holding("sum")),
    Tactic(reindexing.reversal, 1, _holding("sum")),
    Tactic(reindexing.crossings, 1, _holding("sum")),
    Tactic(summands.estimates, 2, _bounds("sum")),
    Tactic(transforms.product_logarithms, 0, lambda node: not _under_limit(node) and node.is_inequality),
    Tactic(simplify.pieces, 0, _relation),
    Tactic(cones.differences, 5, lambda node: node.is_inequality and not _under_limit(node)),
    Tactic(generalise.change_of_variable, 1, lambda node: node.is_inequality and not _under_limit(node)),
    Tactic(logic.both_sides, 0, _equation),
    Tactic(transforms.monomials, 1),
    Tactic(substitution.eliminate),
    Tactic(logic.unequal_cases, 1, _always),
    Tactic(boxes.quick, 0, _relation),
    Tactic(transforms.sum_logarithms, 1),
    Tactic(transforms.exponentials, 1),
    Tactic(substitution.bound_atoms, 1),
    Tactic(substitution.turning_points, 1),
    Tactic(transforms.squares, 1),
    Tactic(linear.term_by_term, 2),
    Tactic(logic.assumed_cases, 2, _always),
    Tactic(substitution.estimate_atoms, 3),
    Tactic(sums.single_terms, 1, lambda node: _relation(node) and has_sequence(node.formula)),
    Tactic(simplify.assumed_pieces, 2, _relation),
    Tactic(sums.any_instance, 3, _relation),
    Tactic(integers.exhaust, 1, _arithmetic),
    Tactic(sums.empty_or_not, 2, _holding(*_SUMS)),
    Tactic(integers.induction, 3, _arithmetic),
    Tactic(sums.estimates, 3, _bounds("sum")),
    Tactic(sums.cauchy_schwarz, 3, _holding("sum")),
    Tactic(integers.small_cases, 2, _relation),
    Tactic(linear.products, 5),
    Tactic(logic.contraposition, 7),
    Tactic(logic.contradiction, 7, _relation),
    Tactic(boxes.thorough, 7, _relation),
    Tactic(integers.residues, 5, _relation),
    Tactic(boxes.cut_ends, 5),
    Tactic(linear.more_products, 11),
    Tactic(boxes.exhaustive, 20, _relation),
)
