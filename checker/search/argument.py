"""A certificate as an argument in words. Steps that a mathematician would not write down are left out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from checker.kernel.certificate import Certificate, Step
from checker.kernel.context import literals
from checker.kernel.normal import Meter
from checker.kernel.replay import MOST_WORK, main_goal, point_goal
from checker.kernel.rules import RULES
from checker.kernel.rules.goal import Goal
from checker.kernel.terms import FALSE, Term, ordered, substitute
from checker.kernel.theorems import THEOREMS
from checker.language.claims import Claim
from checker.language.printing import text
from checker.search.hints import facts_of

MOST_LINES = 120
_FINAL = ("theorem", "lemma", "eventual_lemma", "fact", "have", "concave")  # their sentence may end an argument
Lines = Iterator[tuple[int, str]]  # each with its indentation


def argument(claim: Claim, certificate: Certificate) -> list[str]:
    statement, meter = claim.statement, Meter(MOST_WORK)
    facts = {name: fact.statement for name, fact in facts_of(claim).items()}
    writer, step = _Writer(claim), certificate.proof
    if certificate.verdict == "refuted":
        goal, step = point_goal(statement, dict(certificate.point), True, meter, facts), certificate.point_proof
    else:
        goal = main_goal(statement, certificate.verdict == "vacuous", meter, facts, certificate.hypotheses)
    if step is None:
        return []
    lines = []
    if statement.limit and statement.limit.small:
        name = statement.limit.variable.value
        lines.append(f"Write 1/{name} for {name}, so that {name} is large.")
    for depth, line in writer.proof(goal, step, 0):
        if len(lines) == MOST_LINES:
            return [*lines, "(The stored certificate has the rest.)"]
        lines.append("  " * depth + line)
    return lines


class _Writer:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.shown: set[tuple[Term, Step]] = set()
        self.links = set(literals(claim.statement.conclusion))

    def text(self, term: Any) -> str:
        return "a contradiction" if term is FALSE else text(term, self.claim.lets)

    def side(self, goal: Goal, step: Step, depth: int) -> Lines:
        """A subgoal that is not the rest of the argument."""
        if _is_routine(step):
            return
        if step.rule == "each":
            for part, proof in zip(RULES["each"](goal), step.premises, strict=True):
                yield from self.side(part, proof, depth)
        elif (goal.formula, step) not in self.shown:
            self.shown.add((goal.formula, step))
            yield depth, f"To see that {self.text(goal.formula)}:"
            yield from self.proof(goal, step, depth + 1)

    def proof(self, goal: Goal, step: Step, depth: int) -> Lines:
        rule, args = step.rule, step.args
        parts = list(zip(RULES[rule](goal, *args), step.premises, strict=True))
        if rule == "each":
            yield from self.conjunction(parts, depth)
            return
        if rule in ("split", "cases"):
            yield from self.side(*parts[0], depth) if rule == "cases" else ()
            for case, proof in parts[rule == "cases" :]:
                yield depth, f"Case {self.text(case.assumption)}:"
                yield from self.proof(case, proof, depth + 1)
            return
        sentence = self.sentence(goal, step, [part for part, _ in parts])
        if sentence:
            yield depth, sentence
        if rule == "lemma" and not args[0]:
            yield from self.proof(*parts[0], depth)
            return
        continues = parts and (rule != "combine" or not _is_routine(parts[-1][1])) and rule != "bisect"
        for part, proof in parts["lemma" in rule : len(parts) - bool(continues)]:
            yield from self.side(part, proof, depth + 1)
        if continues and not (_is_routine(parts[-1][1]) and rule in _FINAL):
            yield from self.proof(*parts[-1], depth)

    def conjunction(self, parts: list[tuple[Goal, Step]], depth: int) -> Lines:
        main = [(part, proof) for part, proof in parts if part.formula in self.links]
        for part, proof in parts:
            if part.formula not in self.links:
                yield from self.side(part, proof, depth)
        for part, proof in main:
            if len(main) > 1:
                yield depth, f"For {self.text(part.formula)}:"
            yield from self.proof(part, proof, depth + (len(main) > 1))
        if not main and all(_is_routine(proof) for _, proof in parts):
            yield depth, "Each part follows from the ranges of its terms."

    def sentence(self, goal: Goal, step: Step, parts: list[Goal]) -> str:
        t, args = self.text, step.args
        left = t(parts[-1].formula) if parts else ""
        match step.rule:
            case "bounds":
                clash = goal.context.absurd
                return (
                    "The assumptions clash."
                    if clash
                    else f"{t(goal.formula)} by the assumptions and the ranges they give."
                )
            case "evaluate":
                return f"{t(goal.formula)} by interval evaluation."
            case "combine":
                return self.rearrangement(goal, step)
            case "monotone":
                z, function, move = args
                way = "rises" if move.op[0] == "<" else "falls"  # type: ignore[union-attr]
                change = f"As a function of {t(z)}, {t(function)} {way} by its derivative, and {t(move)}."
                return f"{change} It is enough that {left}."
            case "concave":
                ends = f"{t(parts[-2].formula)} and {left}"
                return (
                    f"{t(args[1])} is concave in {t(args[0])}, and {t(args[2])} and {t(args[3])}. At the ends, {ends}."
                )
            case "bisect":
                form = f", with Taylor's form of order {args[1]}" if args[1] else ""
                return f"{t(goal.formula)} by interval evaluation on {str(args[2]).count('.')} cells{form}."
            case "lemma" if not args[0]:
                return self.naming(step)
            case "theorem" | "fact" | "lemma" | "eventual_lemma":
                name = THEOREMS[str(args[0])].title if step.rule == "theorem" else args[0]
                said = literals(parts[-1].assumption)[-1] if "lemma" in step.rule else parts[-1].assumption
                return f"By {'the cited fact ' * (step.rule == 'fact')}{name}, {t(said)}."
            case "taylor":
                return (
                    f"Expand {t(args[-1])} to order {args[4]} by Taylor's formula, with the remainder at {t(args[0])}."
                )
            case "obtain":
                what = t(args[3]) if args[3] is args[0] else f"{t(args[3])}, for some {t(args[0])}"
                return f"Write {t(args[2])} as {what}, where {t(args[1])}."
            case "have":
                return f"We have {t(args[0])}."
            case "either":
                return f"Suppose {t(parts[0].assumption)}. We show {left}."
            case "rewrite":
                return f"Since {t(parts[0].formula)}, it is enough that {left}."
            case "any_index":
                return f"Take any {t(args[0])} in the range. We show {left}."
            case "at_index":
                return f"In particular, {t(parts[-1].assumption)}."
            case "witness" | "eventual_witness":
                large = f", for a large whole {t(args[0])}" if len(args) > 1 else ""
                return f"Take {t(goal.formula.args[0])} = {t(args[-1])}{large}."
            case "induction":
                index, statement, first, _ = args
                assert isinstance(statement, Term) and isinstance(index, Term) and isinstance(first, Term)
                start = t(substitute(statement, {index: first}))
                base = f"By induction on {t(index)} from {t(first)}, where {start}."
                return f"{base} Suppose {t(statement)}; we show {left}."
            case "large":
                return f"We may take {t(parts[-1].assumption)}."
        return ""

    def naming(self, step: Step) -> str:
        """A lemma without a name is the goal itself, with variables for its long terms."""
        _, hypothesis, conclusion, *values = step.args
        assert isinstance(hypothesis, Term) and isinstance(conclusion, Term)
        pairs = zip(ordered(hypothesis.free | conclusion.free), values, strict=True)
        names = ", ".join(
            f"{text(x)} = {self.text(value)}" for x, value in pairs if x is not value and x in conclusion.free
        )
        return f"Put {names}. We show {text(conclusion)}."

    def rearrangement(self, goal: Goal, step: Step) -> str:
        rearranged, *signs = step.args
        if goal.formula.op == "=" and not signs:
            return "The two sides have the same normal form."
        is_product = isinstance(rearranged, Term) and rearranged.op == "mul"
        if len(signs) == 1 and not _is_routine(step.premises[0]) and is_product:
            return f"Up to a positive factor, this says {self.text(signs[0])}."
        pending = [self.text(sign) for sign, proof in zip(signs, step.premises, strict=True) if not _is_routine(proof)]
        end = (
            f"so it is enough that {' and '.join(pending)}"
            if pending
            else "whose sign follows from the signs of its parts"
        )
        return f"The difference of the sides is {self.text(rearranged)}, {end}."


def _is_routine(step: Step) -> bool:
    plain = step.rule in ("bounds", "evaluate", "each") or (step.rule == "combine" and len(step.premises) <= 1)
    return plain and all(map(_is_routine, step.premises))
