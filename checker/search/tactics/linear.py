"""The goal as a positive combination of products of assumptions and squares, found by a linear program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, permutations
from typing import Any, NamedTuple

from gmpy2 import mpfr, mpq

from checker.grid.numbers import simplest_between
from checker.kernel.poly import Monomial, Poly, as_term, atoms, constant, monomial_term, plus, product, raised, scaled
from checker.kernel.rules.goal import positive
from checker.kernel.terms import FALSE, ONE, ZERO, Term, apply, num
from checker.search.algebra import by_power, contains, outer_subterms, quotient, size
from checker.search.plans import BOUNDS, Move, Moves, Node, Premise, combine, have
from checker.search.sampling import Fact
from checker.search.tactics import anchors

MOST_COLUMNS = 900
_HEAVY = ("sum", "prod", "series", "deviation", "factorial", "binomial", "abs")


class Column(NamedTuple):
    """A term that is not negative, and the signs that show it."""

    poly: Poly
    term: Term
    strict: bool
    signs: tuple[tuple[Term, Premise], ...] = ()


def _known(node: Node, subject: Term) -> list[Column]:
    context, found = node.context, []
    for fact in node.scene.facts:
        found.append(Column(fact.poly, fact.term, fact.relation == ">"))
        if fact.relation == "=":
            found.append(Column(scaled(fact.poly, -1), -fact.term, False))
    for atom in outer_subterms(apply("add", subject, *[column.term for column in found])):
        for anchor in anchors.defining(node, atom) if atom.op in ("floor", "ceil", "abs", "min", "max") else ():
            if anchor.proof != 0:
                distance = atom - anchor.value if anchor.side > 0 else anchor.value - atom
                sign = (positive(distance, anchor.strict), anchor.proof)
                found.append(Column(context.poly(distance), distance, anchor.strict, (sign,)))
    return found


def _slack(node: Node, m: Monomial) -> Iterator[Column]:
    reach = node.context.range({m: mpq(1)})
    for (value, is_open), side in ((reach.lo, 1), (reach.hi, -1)):
        if not isinstance(value, float):
            short = anchors.shortened(value, side)
            p = scaled(plus({m: mpq(1)}, constant(short), -1), side)
            if p and abs(short) < 10**9:
                yield Column(p, as_term(p), bool(is_open))


def _times(node: Node, a: Column, b: Column) -> Column:
    return Column(node.context.times(a.poly, b.poly), a.term * b.term, a.strict and b.strict, a.signs + b.signs)


def _multiplier(node: Node, m: Monomial) -> Column | None:
    context = node.context
    if all(k > 0 or context.knows(context.poly(atom), ">") for atom, k in m):
        if sign := context.knows({m: mpq(1)}, ">", ">="):
            return Column(context.reduced({m: mpq(1)}), monomial_term(m), sign == ">")
        if sign := context.knows({m: mpq(1)}, "<", "<="):
            return Column(context.reduced({m: mpq(-1)}), monomial_term(m, mpq(-1)), sign == "<")
    return None


def _multiples(node: Node, known: list[Column], goal: Poly, rounds: int) -> list[Column]:
    """Each fact times the monomials that make one of its terms a term already in play."""
    found: dict[tuple[int, Monomial], Column] = {}
    frontier, seen = list(goal), set(goal)
    for _ in range(rounds):
        fresh_monomials = []
        for m in frontier:
            for i, column in enumerate(known):
                for n in column.poly:
                    factor = product(m, raised(n, -1))
                    divides = n and all(atom in dict(m) for atom, _ in n)
                    if divides and factor and (i, factor) not in found and (extra := _multiplier(node, factor)):
                        found[i, factor] = _times(node, extra, column)
                        fresh_monomials += [k for k in found[i, factor].poly if k not in seen]
                        seen.update(found[i, factor].poly)
                if len(found) > MOST_COLUMNS // 2:
                    return list(found.values())
        frontier = fresh_monomials
    return list(found.values())


def _squares(node: Node, goal: Poly) -> Iterator[Column]:
    """Two terms against their geometric mean: m*(a - b)^2."""
    for (m, c), (n, d) in combinations(list(goal.items())[:40], 2):
        ratio = product(m, raised(n, -1))
        if any(k % 2 for _, k in ratio):
            continue
        a = raised(tuple(power for power in ratio if power[1] > 0), mpq(1, 2))
        b = raised(tuple(power for power in ratio if power[1] < 0), mpq(-1, 2))
        if extra := _multiplier(node, product(m, raised(a, -2))):
            middle = goal.get(product(n, raised(ratio, mpq(1, 2))), 0)
            weights = {mpq(1), mpq(-1), *([-middle / (2 * c), -2 * d / middle] if middle else [])}
            for weight in sorted(weights):
                base = monomial_term(a) - weight * monomial_term(b)
                yield _times(node, extra, Column(node.context.poly(base**2), base**2, False))


def _more_squares(node: Node, goal: Poly) -> Iterator[Column]:
    """(a - b)^2 for each term a*b, and m*(a - b)^2 where one of the two ends is only a mean of the goal's terms."""
    for m in list(goal)[:40]:
        for weight in (1, -1) if len(m) == 2 and all(k > 0 for _, k in m) else ():
            base = monomial_term(m[:1]) - weight * monomial_term(m[1:])
            yield Column(node.context.poly(base**2), base**2, False)
    for (m, c), (n, d) in permutations(list(goal.items())[:12], 2):
        ratio = product(m, raised(n, -1))
        if d > 0 and all(k > 0 for _, k in ratio) and (extra := _multiplier(node, n)):
            base = 1 + c / (2 * d) * monomial_term(ratio)
            yield _times(node, extra, Column(node.context.poly(base**2), base**2, False))


def _columns(node: Node, goal: Poly, level: int) -> list[Column]:
    known = _known(node, as_term(goal))
    columns = list(known)
    if level > 0:
        columns += _multiples(node, known, goal, level + 1) + list(_squares(node, goal))
    if level > 1:
        columns += _more_squares(node, goal)
        small = [column for column in known if len(column.poly) <= 4][:14]
        pairs = [_times(node, a, b) for a, b in combinations_with_replacement(small, 2)]
        columns += pairs + _multiples(node, pairs[:40], goal, 1)
        if len(small) <= 8:
            columns += [_times(node, _times(node, a, b), c) for a, b, c in combinations_with_replacement(small, 3)]
    in_play = dict.fromkeys([*goal, *[m for column in columns for m in column.poly]])
    slack = [column for m in in_play if m for column in _slack(node, m)]
    return [Column(constant(1), ONE, True), *[column for column in columns[:MOST_COLUMNS] if column.poly], *slack]


def _weights(node: Node, goal: Poly, columns: list[Column], strict: bool) -> list[tuple[Column, mpq]] | None:
    """Floating point finds which columns to use, and exact arithmetic their weights."""
    import highspy
    from flint import fmpq, fmpq_mat

    rows = {m: i for i, m in enumerate(dict.fromkeys([*goal, *[m for column in columns for m in column.poly]]))}
    sizes = [abs(c) for column in [goal, *[column.poly for column in columns]] for c in column.values()]
    if max(sizes) > 10**14:
        return None
    node.context.meter.spend(400 + len(sizes))
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(columns), len(rows)
    program.col_cost_ = [-1.0 if strict and column.strict else 1e-4 * len(column.poly) for column in columns]
    program.col_lower_, program.col_upper_ = [0.0] * len(columns), [1e9] * len(columns)
    program.row_lower_ = program.row_upper_ = [float(goal.get(m, 0)) for m in rows]
    starts = [0]
    for column in columns:
        starts.append(starts[-1] + len(column.poly))
    program.a_matrix_.start_ = starts
    program.a_matrix_.index_ = [rows[m] for column in columns for m in column.poly]
    program.a_matrix_.value_ = [float(c) for column in columns for c in column.poly.values()]
    solver = highspy.Highs()
    for option, value in (("output_flag", False), ("threads", 1), ("simplex_iteration_limit", 3000)):
        solver.setOptionValue(option, value)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    values = list(solver.getSolution().col_value)
    used = [columns[i] for i in sorted(range(len(columns)), key=values.__getitem__, reverse=True) if values[i] > 1e-11]
    needed = dict.fromkeys([*goal, *[m for column in used for m in column.poly]])
    entries = [p.get(m, mpq(0)) for m in needed for p in [*[column.poly for column in used], goal]]
    matrix = fmpq_mat(len(needed), len(used) + 1, [fmpq(int(c.numerator), int(c.denominator)) for c in entries])
    reduced, rank = matrix.rref()
    weights = []
    for row in reduced.tolist()[:rank]:
        pivot = next(i for i, entry in enumerate(row) if entry)
        if pivot == len(used) or row[-1] < 0:
            return None
        weights.append((used[pivot], mpq(int(row[-1].p), int(row[-1].q))))
    return [(column, weight) for column, weight in weights if weight]


def _combination(weights: list[tuple[Column, mpq]]) -> tuple[Term, list[tuple[Term, Premise]]]:
    total = apply("add", *[column.term if weight == 1 else weight * column.term for column, weight in weights])
    return total, list({sign[0]: sign for column, _ in weights for sign in column.signs}.values())


def _attempt(node: Node, level: int) -> Moves:
    if len(node.poly) > 120:
        return
    columns = _columns(node, node.poly, level)
    tight = [i for i, value in enumerate(node.samples.of(node.term)) if value == 0]
    if tight and level:  # what is used must vanish wherever the goal does
        there = node.samples.select(tight[:6])
        columns = [column for column in columns if 1 not in there.signs(column.term)]
    if columns and (weights := _weights(node, node.poly, columns, node.strict)):
        total, signs = _combination(weights)
        yield Move(0, combine(total, *signs))


def _ratios(node: Node, fact: Poly) -> Iterator[Term]:
    """Multiples of a fact that would cancel several terms of the goal, or all those with some large atom."""
    pairs = Counter([(product(m, raised(n, -1)), c / d) for m, c in node.poly.items() for n, d in fact.items()])
    yield from (monomial_term(*pair) for pair, count in pairs.most_common(2) if count > 1)
    for target in dict.fromkeys([max(atoms(fact), key=size), *[atom for atom in atoms(fact) if atom.op in _HEAVY]]):
        own, given = by_power(node.poly, target), by_power(fact, target)
        if (k := max(given, key=abs)) in own:
            yield quotient(own[k], given[k])


def _cleared(node: Node, fact: Fact) -> Fact:
    """Without its denominators, as the goal is by now."""
    c, m = node.context.split(fact.poly)
    if any(k < 0 for _, k in m) and len(tops := [atom for atom, k in m if atom.op == "add" and k == 1]) == 1:
        for top in (tops[0], -tops[0]):
            if node.context.knows(p := node.context.poly(top), fact.relation):
                return Fact(p, fact.relation, as_term(p), as_term(p))
    return fact


def by_one_fact(node: Node) -> Moves:
    """A cited step is as a rule used whole: a multiple of it takes a part out of the goal, and leaves less."""
    context, found = node.context, {}
    root = node.scene
    while root.parent:
        root = root.parent
    for fact in reversed(node.scene.facts):
        if context.limit and fact in root.facts:
            continue  # far out, a hypothesis may be so loose that the samples cannot tell
        shared = [atom for atom in atoms(fact.poly) if atom.args and atom.free and atom in node.atoms]
        if fact.relation == "=" or not shared or len(fact.poly) * len(node.poly) > 2000:
            continue
        fact = fact if any(k < 0 for m in node.poly for _, k in m) else _cleared(node, fact)
        for ratio in dict.fromkeys(_ratios(node, fact.poly)):
            if context.limit and context.limit.constant in ratio.free:
                continue  # the samples allow any step that is paid for with the K of an O
            if node.samples.signs(ratio) == {1} and node.hopeful(node.term - ratio * fact.term >= 0):
                c, m = context.split(context.poly(node.term - ratio * fact.term))
                rest = monomial_term(m, c) if c else ZERO
                strictly = node.strict and fact.relation == ">" and 0 in node.samples.signs(rest)
                left = positive(rest, node.strict and not strictly)
                frees = any(atom.op in _HEAVY and not contains(rest, atom) for atom in shared)
                core = monomial_term(tuple(power for power in m if not context.shows(power[0] > 0)))
                simpler = size(core) * (1 if core.free <= node.term.free else 2) < size(node.term)
                if (simpler or frees) and node.hopeful(left):
                    signs = positive(ratio, strictly), (positive(fact.term, strictly), BOUNDS), left
                    found[rest] = combine(ratio * fact.term + rest, *signs)
    for rank, rest in enumerate(sorted(found, key=size)[:2]):
        yield Move(2 * rank + (size(rest) >= size(node.term)), found[rest])


def linear_facts(node: Node) -> Moves:
    """The goal as a plain sum of the facts, where they hold all its terms between them."""
    known = {m for fact in node.scene.facts if len(fact.poly) > 1 for m in fact.poly}
    if len(node.poly) > 1 and all(m in known or not m for m in node.poly):
        yield from _attempt(node, 0)


def products(node: Node) -> Moves:
    yield from _attempt(node, 1)


def more_products(node: Node) -> Moves:
    yield from _attempt(node, 2)


def clash(node: Node) -> Moves:
    """Where no sample was found the assumptions may clash: a positive combination of them may be 0."""
    if node.formula is not FALSE and node.samples.size:
        return
    for level in (0, 2):
        columns = _columns(node, {}, level)
        # A mark on the strict columns makes the program use one.
        mark: Monomial = ((num(0), 1),)
        marked = [c._replace(poly={**c.poly, mark: mpq(1)}) if c.strict else c for c in columns]
        if weights := _weights(node, {mark: mpq(1)}, marked, strict=False):
            total, signs = _combination(weights)
            yield Move(0, have(num(0) > 0, combine(total, *signs), BOUNDS))
            return


def term_by_term(node: Node) -> Moves:
    """Each negative term is outweighed by its share of one positive term, and the other terms are not needed."""
    samples = node.samples
    terms = [monomial_term(m, c) for m, c in node.poly.items()]
    signs = {term: samples.sign(term) for term in terms}
    negative, positives = [t for t in terms if signs[t] < 0], [t for t in terms if signs[t] > 0]
    if not 2 < len(terms) <= 24 or not negative or len(negative) + len(positives) < len(terms):
        return
    needs: dict[Term, list[tuple[Term, Any]]] = {}
    room = dict.fromkeys(positives, mpfr(1))

    def shares(low: Term) -> list[tuple[Any, Term]]:
        return [(max(samples.telling(samples.of(-low / high)), default=2), high) for high in positives]

    for low in sorted(negative, key=lambda low: -min([share for share, _ in shares(low)], default=2)):
        fitting = [(share, high) for share, high in shares(low) if share <= room[high] + 1e-20]
        if not fitting:
            return
        share, high = min(fitting, key=lambda pair: (size(as_term(node.context.poly(low / pair[1]))), pair[0]))
        room[high] -= share
        needs.setdefault(high, []).append((low, share))
    parts = [high for high in positives if high not in needs]
    for high, lows in needs.items():
        spare, left = room[high] / len(lows), mpq(1)
        for low, share in lows:
            weight = (
                left
                if low is lows[-1][0]
                else simplest_between(mpq(share + spare * 0.7 - 1e-30), mpq(share + spare + 1e-30))
            )
            parts.append(weight * high + low)
            left -= weight
    first = next((part for part in parts if samples.signs(part) == {1}), parts[-1])
    yield Move(2, combine(apply("add", *parts), *[positive(part, node.strict and part is first) for part in parts]))
