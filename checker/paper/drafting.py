"""A claims file drafted from a paper's relations. Every claim in it is marked, and none is decided until unmarked."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from checker.language import InputError, read_claim
from checker.language.grammar import NAME
from checker.language.scope import CONNECTIVES, CORE_FUNCTIONS
from checker.paper.expressions import Translation
from checker.paper.formulas import translate
from checker.paper.outline import STATEMENT, Paper, Part, Unit
from checker.paper.passages import Formula, bare
from checker.paper.sentences import Mention, Sentence, has_relation, sentences
from checker.paper.tokens import written

HEADER = """\
# Each claim here is a draft, and fails the gate until you delete its `draft` lines.
# First compare it with the paper. Its `given` lines, and the lemma's `real` and `int` lines, are guesses.
"""
_MOST_HYPOTHESES, _MOST_REMEMBERED = 12, 200
_SAID_BY_SORTS = re.compile(rf"integer\(({NAME})\)(?: and |$)|^({NAME}) = \2$")


@dataclass
class Drafts:
    text: str = HEADER
    claims: int = 0
    left_out: int = 0  # relations that could not be read, and stand in the text as comments


@dataclass(frozen=True, eq=False)
class _Relation:
    text: str
    read: Translation  # of the formula that it is, or is a clause of

    @property
    def names(self) -> list[str]:
        return [name for name in dict.fromkeys(re.findall(NAME, self.text)) if name in self.read.names]

    @property
    def defines(self) -> str:
        """The name on the left of an equation whose right side does not hold it."""
        found = re.fullmatch(rf"({NAME}) = ([^<>=]+)", self.text)
        return found[1] if found and found[1] in self.read.names and found[1] not in re.findall(NAME, found[2]) else ""

    @property
    def subjects(self) -> list[str]:
        """The variables that it is about: the one it defines, those that stand alone on a side, or else all."""
        alone = [side for side in re.split(" [<>]=? | !?= ", self.text) if side in self.read.names]
        return [self.defines] if self.defines else alone or self.names

    def clauses(self) -> list[_Relation]:
        """As hypotheses, less what the `real` and `int` lines say."""
        texts = [] if self.read.has_landau else [_SAID_BY_SORTS.sub("", clause) for clause in self.read.clauses]
        return [_Relation(text, self.read) for text in texts if text]


@dataclass
class _Conventions:
    """What a paper sets for all that follows: in an assumption, or in a sentence that says "throughout"."""

    relations: list[_Relation] = field(default_factory=list)
    integers: set[str] = field(default_factory=set)


def draft(paper: Paper, only: Sequence[Path] = ()) -> Drafts:
    """`only` keeps the theorems that have a part in one of those files."""
    drafts, taken, wanted = Drafts(), Counter[str](), {os.path.realpath(file) for file in only}
    conventions = _Conventions()
    for unit in paper.units:
        lemma = _Lemma(unit, conventions)
        if wanted and not wanted & {os.path.realpath(part.place.file) for part in unit.parts.values()}:
            continue
        if lemma.lines:
            drafts.text += "".join(f"{line}\n" for line in lemma.text(taken))
        drafts.claims += len(lemma.drafted)
        drafts.left_out += lemma.left_out
    return drafts


class _Lemma:
    def __init__(self, unit: Unit, conventions: _Conventions) -> None:
        self.unit, self.left_out, self.has_bare_log = unit, 0, False
        self.lines: list[str] = []
        self.drafted: set[tuple[str, ...]] = set()
        self._names: dict[str, None] = {}
        self._conventions, self._integers = conventions, set(conventions.integers)
        self._standing = list(conventions.relations)
        self._taken = Counter[str]()
        read = [(part, list(sentences(part.tokens))) for part in unit.parts.values() if not part.is_equation]
        self._found = {m: _read(m.formula) for _, some in read for sentence in some for m in sentence.mentions}
        self._numbers = {name for one in self._found.values() if isinstance(one, Translation) for name in one.numbers}
        for part, some in read:
            for sentence in some:
                self._draft(part, sentence)

    def _relations(self, sentence: Sentence) -> Iterator[tuple[Mention, _Relation]]:
        for mention in sentence.mentions:
            found = self._found[mention]
            if isinstance(found, str):
                self._integers.update(_symbols(mention.formula) if mention.is_whole and not found else [])
                self._leave_out(mention.formula, found)
            elif functions := [name for name in found.applied if name not in self._numbers]:
                self._leave_out(mention.formula, f"{functions[0]} seems to be a function.")
            else:
                relation = _Relation(", ".join(found.clauses), found)
                subjects = [name for text in found.clauses for name in _Relation(text, found).subjects[:1]]
                self._integers |= found.integers.union(subjects if mention.is_whole else [])
                yield mention, relation

    def _draft(self, part: Part, sentence: Sentence) -> None:
        integers, found = set(self._integers), list(self._relations(sentence))
        if (sentence.holds_throughout and self.unit.is_running_text) or self.unit.kind.startswith("assum"):
            settled = [clause for _, one in found for clause in one.clauses()]
            self._conventions.relations += settled
            self._conventions.integers |= self._integers - integers
            self._standing += settled
            return

        def clauses(role: str) -> list[_Relation]:
            return [clause for mention, one in found if mention.role == role for clause in one.clauses()]

        self._standing += clauses("standing")
        asserted = [(m, one) for m, one in found if m.role in ("claim", "reason") and not _is_a_setting(one)]
        for mention, relation in asserted:
            reasons = clauses("reason") if mention.role == "claim" else []
            given = _relevant(relation, [*self._standing, *clauses("local"), *reasons])
            self._claim(part, sentence, mention.formula, relation, given)
        if part.name == STATEMENT and not (found and found[0][0].role == "claim"):  # "for x > 0" holds in the proof too
            self._standing += [one for one in clauses("local") if not _is_a_setting(one)]
        defined = {one.defines for one in self._standing}
        self._standing += [one for _, one in asserted if one.defines not in {"", *defined} and not one.read.has_landau]
        del self._standing[:-_MOST_REMEMBERED]

    def _is_unread(self, mention: Mention) -> bool:
        found = self._found[mention]
        return bool(found if isinstance(found, str) else found.applied.keys() - self._numbers)

    def _is_wanted(self, formula: Formula) -> bool:
        return not self.unit.is_running_text or bool(formula.labels)

    def _leave_out(self, formula: Formula, reason: str) -> None:
        if reason and self._is_wanted(formula):
            self.left_out += 1
            self.lines += ["", f"  # Not drafted, {_where(formula)}: {_comment(reason)}", f"  #   {_quoted(formula)}"]

    def _claim(
        self, part: Part, sentence: Sentence, formula: Formula, claim: _Relation, given: list[_Relation]
    ) -> None:
        used = [claim, *given]
        names = dict.fromkeys(name for one in used for name in one.names)
        large = next(iter(_symbols(sentence.large)), "") if sentence.large else ""
        if not large and (claim.read.has_landau or sentence.is_for_large):
            large = next((name for name in ("n", "N", *claim.names) if name in names), "")
        large = large if large in names else ""
        if problem := _refusal(used, large):
            return self._leave_out(formula, problem)
        if not self._is_wanted(formula) or (key := (large, *[one.text for one in used])) in self.drafted:
            return None
        notes = [doubt.message for one in used for doubt in one.read.doubts]
        if any(m.role in ("local", "standing") and self._is_unread(m) for m in sentence.mentions):
            notes.append("A condition in its sentence could not be read.")
        if large:
            notes.append(f"Say what the threshold depends on: `for large {large} depending on ...`.")
        if any(one.read.has_bare_log for one in used):
            self.has_bare_log = True
            notes.append("The paper's log has no base: see `log base` above.")
        bounded = {name for one in given for name in one.subjects}
        if free := [name for name in names if name not in bounded and name != large]:
            notes.append(f"No range was found for {', '.join(free)}.")
        self.drafted.add(key)
        self._names |= names
        step = ", ".join(label for label in formula.labels if _is_nameable(label)) or part.name
        self.lines += ["", f"  # {_where(formula)}  {_quoted(formula)}"]
        self.lines.append(f"  claim {_fresh(step.split(',')[0], 'step', self._taken)}: {claim.text}")
        self.lines += [f"    given {one.text}" for one in given] + [f"    for large {large}"] * bool(large)
        self.lines += [f"    step {step}"] * _is_nameable(self.unit.label)
        notes = notes or ["Compare it with the paper."]
        self.lines += [f"    draft {_comment(note).replace('#', '')}" for note in dict.fromkeys(notes)]
        return None

    def text(self, taken: Counter[str]) -> Iterator[str]:
        if not self.drafted:
            yield from ["", f"# {_comment(self.unit.label)}", *[line.strip() for line in self.lines if line]]
            return
        name = _fresh(re.sub(r"^[a-z]+:", "", self.unit.label), self.unit.kind, taken)
        title = re.sub(r'["“”#]', "", _comment(self.unit.title))
        yield from ["", f"lemma {name}" + f' "{title}"' * bool(title)]
        hint = "" if self.unit.is_labelled else "  # by position: a \\label in the paper would survive edits"
        yield from [f"  source {self.unit.label}{hint}"] * _is_nameable(self.unit.label)
        for sort in ("real", "int"):
            if names := [name for name in self._names if (name in self._integers) == (sort == "int")]:
                yield f"  {sort} {', '.join(names)}"
        yield from ["  log base 2  # a guess"] * self.has_bare_log
        yield from self.lines


def _relevant(claim: _Relation, known: Iterable[_Relation]) -> list[_Relation]:
    """The hypotheses about the claim's variables, or about those of such a hypothesis. A later definition wins."""
    names, chosen = set(claim.names), list[_Relation]()
    latest = [*{one.defines or one.text: one for one in known if one.text not in claim.read.clauses}.values()]
    while len(chosen) < _MOST_HYPOTHESES:
        one = next((one for one in reversed(latest) if one not in chosen and names.intersection(one.subjects)), None)
        if one is None:
            break
        chosen.append(one)
        names.update(one.names)
    return [one for one in latest if one in chosen]


def _read(formula: Formula) -> Translation | str:
    """The translation, or why there is none. A formula that is no relation needs no reason."""
    if not has_relation(formula):
        return ""
    try:
        found = translate(formula.tokens, formula.start)
    except InputError as error:
        return error.problems[0].message
    for name in found.names.keys() & {*CORE_FUNCTIONS, *CONNECTIVES}:
        return f"{name} cannot be a variable."
    return found if found.has_landau else _refusal([_Relation(", ".join(found.clauses), found)], "") or found


def _refusal(used: Sequence[_Relation], large: str) -> str:
    """Why the claim language would not take a claim and its hypotheses, so that a drafted file always reads."""
    texts = [re.sub(r"\blog\(", "max(0, ", one.text) for one in used]  # stands in for a log with or without base
    try:
        read_claim(texts[0], texts[1:], [name for one in used for name in one.names], large or None)
    except InputError as error:
        return error.problems[0].message
    return ""


def _is_a_setting(relation: _Relation) -> bool:
    """`d = 1` describes a case or an object, and is never a claim about numbers."""
    return bool(relation.defines) and len(relation.names) == 1


def _symbols(formula: Formula) -> list[str]:
    """The variables of a formula that is no relation, such as `n` or `a, b`."""
    tail = [formula.start._replace(text=text) for text in "=0"]
    try:
        return list(translate([*bare(formula.tokens), *tail], formula.start).names)
    except InputError:
        return []


def _is_nameable(label: str) -> bool:
    return label.isprintable() and not re.search("[#,]| of ", label) and bool(label)


def _fresh(text: str, kind: str, taken: Counter[str]) -> str:
    """`step_1_3`, then `step_1_3-2`. No other name holds a hyphen, so none can clash."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", text if re.match("[A-Za-z]", text) else f"{kind} {text}").strip("_") or "part"
    taken[name] += 1
    return name if taken[name] == 1 and name != "std" else f"{name}-{taken[name]}"


def _comment(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _where(formula: Formula) -> str:
    return f"{_comment(os.path.basename(formula.start.file))}:{formula.start.line}"


def _quoted(formula: Formula) -> str:
    return _comment(written(formula.tokens)[:600])
