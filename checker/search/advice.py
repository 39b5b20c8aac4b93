"""What to tell an author whose claim was not proved, from the subgoal at which the search stuck."""

from __future__ import annotations

from checker.kernel.terms import all_of
from checker.language.printing import text
from checker.search.algebra import operations
from checker.search.plans import Node


def advice(node: Node) -> str:
    root = node
    while root.origin:
        root = root.origin
    local = [literal for literal in node.context.assumed if literal not in root.context.assumed]
    where = f"The subgoal assumes {text(all_of(*local[-4:]))}. " if local else ""
    return where + _remedy(node, root)


def _remedy(node: Node, root: Node) -> str:
    kinds = operations(node.formula)
    if root.formula.op != "exists" and not root.samples.size:
        return "No point was found that meets the hypotheses: see whether they clash."
    if kinds & {"sum", "prod", "series"}:
        return "State the bound on one term, or a closed form, as an earlier claim, and name it with `using`."
    if kinds & {"factorial", "binomial"}:
        return (
            "Name the estimate of the factorial or binomial that the step relies on, as in `using std.binomial_above`."
        )
    if node.is_inequality and node.samples.denies(node.formula):
        return "It fails at sample points: the claim may be false, or its threshold may depend on more variables."
    if node.is_inequality and 0 in node.samples.signs(node.term):
        return "It is tight somewhere: add `cases` that part the range there, or prove it as an earlier claim."
    return "Prove an intermediate step as an earlier claim and name it with `using`, add `cases`, or raise --timeout."
