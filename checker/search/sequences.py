"""Short concrete sequences for the samples, drawn entry by entry within what the assumptions say of each."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from gmpy2 import is_finite, is_nan, mpfr

from checker.kernel.context import Context, in_range, literals
from checker.kernel.poly import Poly, as_term, atoms, plus, scaled, single
from checker.kernel.terms import RELATIONS, TRUE, Term, fresh, instance, substitute
from checker.search.algebra import Root, outer_subterms, roots
from checker.search.picking import INFINITY, End, pick, tighten
from checker.search.samples import WINDOW, Samples


class _Bound(NamedTuple):
    """Where `scope` holds, the entry is bounded by the root. Both may hold the index of an `all`."""

    entry: Term
    root: Root
    relation: str
    scope: Term


def with_sequences(samples: Samples, context: Context, names: list[Term], random: Random) -> Samples:
    index = fresh("i", "int", context.variables | set(names))
    bounds = list(_bounds(context, names, index))
    tables: dict[Term, list[Any]] = {name: [{} for _ in range(samples.size)] for name in names}
    everywhere = range(samples.size)
    for place in range(WINDOW):
        for name in names:
            lows: list[End] = [(-INFINITY, 1)] * samples.size
            highs: list[End] = [(INFINITY, -1)] * samples.size
            for entry, root, relation, scope in [bound for bound in bounds if bound.entry.args[0] is name]:
                # A new set of points each time, since a set remembers its values and the tables grow.
                here = samples.select(everywhere, {**tables, index: [mpfr(place)] * samples.size})
                active = zip(here.truths(scope), here.of(entry.args[1]), strict=True)
                tighten(
                    lows, highs, here, root, relation, [i for i, (on, at) in enumerate(active) if on and at == place]
                )
            context.meter.spend(samples.size // 4)
            for i, table in enumerate(tables[name]):
                table[place] = pick(
                    lows[i], highs[i], random, name.op == "int[]", mild=True, at_ends=0.6 if i % 2 else 0.2
                )
    _rescale(samples, context, tables)
    # An entry with no value left to it would let every assumption on it pass.
    filled = [i for i in everywhere if not any(is_nan(x) for name in names for x in tables[name][i].values())]
    return samples.select(everywhere, dict(tables)).select(filled)


def _relations(context: Context, formula: Term) -> Iterator[tuple[Poly, str]]:
    """As `poly relation 0`. The normal form hides the equations that it has solved, so those are put back."""
    for literal in literals(formula):
        if literal.op in RELATIONS and literal.op != "!=":
            yield scaled(context.difference(literal), -1 if literal.op[0] == "<" else 1), literal.op.replace("<", ">")
    for atom, value in context.solved.items():
        yield plus(single(atom), context.poly(value), -1), "="


def _bounds(context: Context, names: list[Term], index: Term) -> Iterator[_Bound]:
    """Each fact bounds the last of its entries to be drawn, whose index is then made the plain one."""
    plain = Term("and", tuple(context.assumed))
    scopes = [(TRUE, plain)] + [
        (in_range(index, f), instance(f, index)) for f in plain.args if f.op in ("all", "onward")
    ]
    for scope, formula in scopes:
        inner = context.assume(scope, revisit=False)
        for p, relation in _relations(inner, formula):
            entries = [t for t in outer_subterms(as_term(p)) if t.op == "at" and t.args[0] in names]
            if not entries:
                continue
            offset, _, entry = max(
                [(inner.poly(t.args[1]).get((), 0), names.index(t.args[0]), t) for t in entries],
                key=lambda row: row[:2],
            )
            back = {index: index - offset}
            for root in roots(inner, p, entry):
                moved = Root(substitute(root.value, back), substitute(root.slope, back))
                yield _Bound(substitute(entry, back), moved, relation, substitute(scope, back))


def _rescale(samples: Samples, context: Context, tables: dict[Term, list[Any]]) -> None:
    """Chance never makes weights add up to 1, so a sequence is scaled to meet a bound on the sum of its powers."""
    for p, relation in _relations(context, Term("and", tuple(context.assumed))):
        for total in [atom for atom in atoms(p) if atom.op == "sum"]:
            entry, degree = total.args[3].args if total.args[3].op == "pow" else (total.args[3], None)
            entry = entry.args[0] if entry.op == "abs" else entry
            if entry.op != "at" or entry.args[0].op != "real[]" or entry.args[0] not in tables:
                continue
            for root in roots(context, p, total):
                here = samples.select(range(samples.size), dict(tables))
                ratio = root.value / total if degree is None else (root.value / total) ** (1 / degree)
                for table, factor, margin in zip(
                    tables[entry.args[0]], here.of(ratio), here.of(as_term(p)), strict=True
                ):
                    if (margin < 0 or relation == "=") and is_finite(factor):
                        table.update({place: x * factor for place, x in table.items()})
