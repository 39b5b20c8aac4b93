"""The stated limits on input. They are far above real use, and keep every later stage clear of Python's own."""

from checker.kernel.terms import BINDERS, Term

FILE_BYTES = 2_000_000
DIGITS = 100_000  # of a numeral
EXPANDED_EXPONENT = 1000  # beyond it, 1e5000 is kept as a power, so that a short text never fills memory
WRITTEN_DEPTH = 200  # brackets and operators inside one another, as written
TERM_DEPTH = 100  # operators inside one another, with abbreviations expanded
DISTINCT_TERMS = 100_000  # in one lemma, with functions expanded
BINDER_COPIES = 10_000  # sums and quantifiers in one formula: substitution visits each copy
INCLUDE_DEPTH = 20

TOO_DEEP = f"With abbreviations expanded, this is nested more than {TERM_DEPTH} deep, which is the limit."


class Gauge:
    """Measures terms as shared graphs, each node once."""

    def __init__(self) -> None:
        self._sizes: dict[Term, tuple[int, int]] = {}

    def excess(self, term: Term) -> str:
        """The limit that the term passes, in words; empty if there is none."""
        sizes = self._sizes
        stack = [] if term in sizes else [term]
        while stack:
            node = stack.pop()
            if node in sizes:
                continue
            if unseen := [arg for arg in node.args if arg not in sizes]:
                stack += [node, *unseen]
                continue
            depth, binders = 0, int(node.op in BINDERS)
            for arg in node.args:
                depth, binders = max(depth, sizes[arg][0] + 1), binders + sizes[arg][1]
            sizes[node] = depth, binders
        depth, binders = sizes[term]
        if depth > TERM_DEPTH:
            return TOO_DEEP
        if binders > BINDER_COPIES:
            return f"With abbreviations expanded, this has more than {BINDER_COPIES:,} sums, which is the limit."
        if len(sizes) > DISTINCT_TERMS:
            return f"With functions expanded, the lemma has more than {DISTINCT_TERMS:,} terms, which is the limit."
        return ""
