"""The sign of a sine or a cosine, which ranges cannot see up to an end such as pi/2."""

from __future__ import annotations

from checker.search.plans import Move, Moves, Node


def signs(node: Node) -> Moves:
    for atom in [term for term in node.subterms if term.op in ("sin", "cos") and term.free][:3]:
        for name, said in ((f"{atom.op}_positive_strict", atom > 0), (f"{atom.op}_positive", atom >= 0)):
            if node.context.shows(said):
                break
            if found := node.lemma(name, then=0, x=atom.args[0]):
                yield Move(0, found[1])
                break
