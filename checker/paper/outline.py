"""The theorems of a paper, their proofs, and the steps of those."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from checker.language.claims import Place
from checker.paper.expansion import Expander
from checker.paper.macros import Macros
from checker.paper.passages import cited, plain, take_formula
from checker.paper.tokens import PARAGRAPH, Stream, Token, written

STATEMENT, PROOF, TEXT = "statement", "proof", "text"
MAX_NESTING = 50
_THEOREMS = re.compile(
    r"(?:theorem|lemma|proposition|corollary|claim|fact|remark|conjecture|hypothesis|assumption|definition|observation"
    r"|example|thm|lem|prop|cor|rem|defn|restatable)\*?"
)
_PROOFS = re.compile(r"proof.*|pf|IEEEproof|.*proof\*?")
_SECTIONS = re.compile(r"\\(?:chapter|(?:sub){0,2}section)")


@dataclass(eq=False)
class Part:
    """What a `step` names: a statement, a proof's text outside its steps, a step, or a labelled equation."""

    name: str
    place: Place
    tokens: list[Token] = field(default_factory=list)  # of an equation: the paragraph that it stands in
    is_equation: bool = False


@dataclass(eq=False)
class Unit:
    """What a `source` names: a theorem with its proofs, or the running text of a section."""

    label: str  # `lemma@2` for a second lemma that has none
    kind: str
    place: Place
    title: str = ""
    parts: dict[str, Part] = field(default_factory=dict)
    is_labelled: bool = False

    @property
    def is_running_text(self) -> bool:
        return TEXT in self.parts

    @property
    def sets_notation(self) -> bool:
        return self.is_running_text or self.kind.startswith(("def", "assum", "nota"))

    def part(self, name: str, place: Place) -> Part:
        return self.parts.setdefault(name, Part(name, place))


@dataclass(frozen=True)
class Paper:
    units: list[Unit]
    labels: dict[str, list[tuple[Unit, Part | None]]]  # a label has several meanings only by the author's mistake
    macros: Macros
    files: list[Path]
    unbound: list[str]  # for each proof of no known statement, the name by which it can be bound
    unused_bindings: list[str]


def read_paper(files: Sequence[Path], bindings: Mapping[str, str] | None = None) -> Paper:
    """`bindings` gives, for a label, the command before its proof or the label of the section that the proof opens."""
    expander = Expander()
    bodies = [expander.read(file) for file in files]
    outline = _Outline(expander.theorems)
    for file, body in zip(files, bodies, strict=True):
        outline.read(Stream(body), Place(str(file), 1))
    unbound, unused = outline.attach_proofs(bindings or {})
    return Paper(outline.units, outline.labels, expander.macros, expander.files, unbound, unused)


@dataclass
class _Proof:
    unit: Unit  # holds the parts until the statement is known
    cited: list[str]  # the labels in its heading, or else in that of a section that it opens
    command: str  # what stands right before it: perhaps a restated theorem
    section: str  # the label of the section, if this is its first proof
    follows: Unit | None


@dataclass
class _Open:
    start: Token
    unit: Unit
    part: Part
    paragraph: list[Token] = field(default_factory=list)
    steps: list[tuple[int, Part]] = field(default_factory=list)


class _Outline:
    def __init__(self, theorems: set[str]) -> None:
        self.units: list[Unit] = []
        self.labels: dict[str, list[tuple[Unit, Part | None]]] = {}
        self._theorems = theorems
        self._counts = Counter[str]()
        self._proofs: list[_Proof] = []
        self._restated: dict[str, Unit] = {}
        self._open: list[_Open] = []
        self._unproved: Unit | None = None  # the statement that a proof here would follow
        self._since: list[Token] = []  # the text after the last theorem, proof or heading
        self._heading: list[str] | None = None  # the labels in the section's heading, until its first proof

    def read(self, stream: Stream, place: Place) -> None:
        self._start_section(Token("{", place.file, place.line, 1), "document", [])
        while stream:
            token = stream.next()
            here = self._open[-1]
            if not token.is_command and token.text != "$":
                self._add([token])
            elif formula := take_formula(token, stream):
                self._add([token, *formula[1]])
                for label in formula[0].labels:
                    here.unit.parts[label] = part = Part(label, token.place, here.paragraph, is_equation=True)
                    self.labels.setdefault(label, []).append((here.unit, part))
            elif _THEOREMS.fullmatch(token.begins) or self._theorems & {token.begins, token.begins.removesuffix("*")}:
                self._start_theorem(token, stream)
            elif _PROOFS.fullmatch(token.begins):
                self._start_proof(token, stream)
            elif token.ends and token.ends == here.start.begins:
                self._open.pop()
                self._since = []
                self._unproved = here.unit if here.part.name == STATEMENT else None
            elif _SECTIONS.fullmatch(token.text) and len(self._open) == 1:
                stream.take("*")
                stream.optional()
                self._start_section(token, "section", stream.argument())
            elif token.text == r"\label":
                stream.optional()
                self._label(stream.name())
            elif token.text in (r"\step", r"\qedstep") and here.unit.kind == PROOF:
                self._start_step(token, stream)
            elif token.text == PARAGRAPH:
                here.part.tokens.append(token)
                here.paragraph = []
            elif (token.begins or token.ends) != "steps":
                self._add([token])
        if self._open[1:]:
            raise self._open[-1].start.error(f"{self._open[-1].start.text} is never closed.")

    def _add(self, tokens: list[Token]) -> None:
        self._open[-1].part.tokens += tokens
        self._open[-1].paragraph += tokens
        self._since += tokens

    def _unit(self, kind: str, token: Token, title: Sequence[Token]) -> Unit:
        self._counts[kind] += 1
        self.units.append(Unit(f"{kind}@{self._counts[kind]}", kind, token.place, plain(title)))
        return self.units[-1]

    def _enter(self, token: Token, unit: Unit, part: str) -> None:
        if len(self._open) > MAX_NESTING:
            raise token.error(f"Theorems and proofs are nested more than {MAX_NESTING} deep, which is the limit.")
        self._open.append(_Open(token, unit, unit.part(part, token.place)))
        self._since = []

    def _start_section(self, token: Token, kind: str, title: list[Token]) -> None:
        self._open, self._unproved = [], None
        self._enter(token, self._unit(kind, token, title), TEXT)
        self._heading = cited(title) if "proof of" in written(title).lower() else []

    def _start_theorem(self, token: Token, stream: Stream) -> None:
        title, kind = stream.optional() or [], token.begins.removesuffix("*")
        command = ""
        if kind == "restatable":
            kind, command = stream.name(), stream.name()
        unit = self._unit(kind, token, title)
        if command:
            self._restated["\\" + command] = unit
        self._enter(token, unit, STATEMENT)

    def _start_proof(self, token: Token, stream: Stream) -> None:
        title = stream.optional() or (stream.argument() if token.begins.startswith("proofof") else [])
        names_theorem = re.search(r"\bof\b|^\\", written(title)) or token.begins.startswith("proofof")
        labels = cited(title) if names_theorem else []
        restatement = re.search(r"(\\[A-Za-z]+)(\*?)(?:\{\})?$", written(self._since[-5:]))
        command = restatement[1] if restatement else ""
        section = "" if self._heading is None else self._open[0].unit.label
        unit = self._unit(PROOF, token, [])
        inside = self._open[-1].unit if self._open[-1].part.name == STATEMENT else None
        follows = None if restatement and restatement[2] else inside or self._unproved
        self._proofs.append(_Proof(unit, labels or ([] if follows else self._heading or []), command, section, follows))
        self._heading = self._heading if follows else None
        self._enter(token, unit, PROOF)

    def _start_step(self, token: Token, stream: Stream) -> None:
        here, level = self._open[-1], stream.argument()
        if not re.fullmatch("[0-9]{1,2}", written(level)):
            stream.push(level)
            return
        depth, number = int(written(level)), stream.name()
        here.steps = [step for step in here.steps if step[0] < depth]
        name = "/".join([*[part.name for _, part in here.steps[-1:]], f"{depth}.{number}"])
        here.part, here.paragraph = here.unit.part(name, token.place), []
        here.steps.append((depth, here.part))

    def _label(self, label: str) -> None:
        """The first label of a theorem or a section is its name. A later one names the part that it stands in."""
        here = self._open[-1]
        at_start = not any(token.text.isalnum() for token in here.part.tokens[:50])
        is_name = not here.unit.is_labelled and (here.part.name == STATEMENT or (here.part.name == TEXT and at_start))
        if is_name:
            here.unit.label, here.unit.is_labelled = label, True
        self.labels.setdefault(label, []).append((here.unit, None if is_name else here.part))

    def attach_proofs(self, bindings: Mapping[str, str]) -> tuple[list[str], list[str]]:
        """Done last, since a theorem may be restated in an earlier file than the one that states it."""
        wanted = {anchor.lstrip("\\").rstrip("*"): label for label, anchor in bindings.items()}
        unbound, used, homes = [], set(), dict[Unit, Unit]()
        for proof in self._proofs:
            anchors = [anchor for anchor in (proof.command[1:], proof.section, proof.unit.label) if anchor]
            anchor = next((anchor for anchor in anchors if anchor in wanted), None)
            if anchor is not None:
                used.add(anchor)
                home = self._named(wanted[anchor], proof.unit)
            elif proof.cited:
                home = self._named(proof.cited[0], proof.unit)
            else:
                home = self._restated.get(proof.command) or proof.follows or proof.unit
            if home is not proof.unit:
                homes[proof.unit] = home
                for part in proof.unit.parts.values():
                    if home.parts.setdefault(part.name, part) is not part:
                        home.parts[part.name].tokens += part.tokens
            elif not home.is_labelled:
                unbound.append(anchors[0])
        self.units[:] = [unit for unit in self.units if unit not in homes]
        for meanings in self.labels.values():
            meanings[:] = [(homes.get(u, u), part and homes.get(u, u).parts[part.name]) for u, part in meanings]
        for unit in self.units:
            self.labels.setdefault(unit.label, [(unit, None)])
        return unbound, [label for anchor, label in wanted.items() if anchor not in used]

    def _named(self, label: str, proof: Unit) -> Unit:
        """The unit of that label. If the paper has none, the proof becomes it."""
        for unit, _ in self.labels.get(label, []):
            return unit if unit.kind != PROOF or unit.is_labelled else proof
        proof.label, proof.is_labelled = label, True
        self.labels[label] = [(proof, None)]
        return proof
