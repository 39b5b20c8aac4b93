"""A claim while its lines are read."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import get_args

from checker.kernel.statement import Limit, Statement
from checker.kernel.terms import SEQUENCES, TRUE, Term, all_of, fresh, variable
from checker.language import asymptotics, values
from checker.language.claims import Axis, Citation, Claim, Finding, FindingKind, Verdict
from checker.language.errors import InputError, Problems, suggestion
from checker.language.formulas import Builder
from checker.language.grammar import NAME, kind
from checker.language.passages import Passage
from checker.language.scope import Scope

Written = tuple[Term, str]  # a formula and its text


def formulas(passage: Passage, scope: Scope, allows_landau: bool = False) -> list[Written]:
    """The formulas between top-level commas."""
    builder = Builder(passage, scope, allows_landau)
    found, errors = [], []
    for node in builder.items:
        try:
            found.append((builder.formula(node), builder.at(node).words))
        except InputError as error:
            errors.append(error)
    if errors:
        raise InputError(problem for error in errors for problem in error.problems)
    return found


def names(passage: Passage, scope: Scope) -> list[Passage]:
    builder = Builder(passage, scope)
    for node in builder.items:
        if kind(node) != "NAME":
            raise builder.error(node, "Write names here, with commas between them.")
    return [builder.at(node) for node in builder.items]


@dataclass
class Draft:
    lemma: str
    name: str
    keyword: Passage  # claim, fact or choose
    body: Passage
    scope: Scope
    hypotheses: list[Written] = field(default_factory=list)
    source: str = ""
    inferred: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    lets: tuple[tuple[str, Term], ...] = ()
    conclusion: Term = TRUE
    limit: Limit | None = None
    axes: list[tuple[Axis, Passage]] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    splits: list[Term] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    expected: Verdict | None = None
    finding: Finding | None = None
    is_sound: bool = True  # no line had an error, so checks of the whole raise no false alarm

    def conclude(self) -> None:
        self.conclusion = all_of(*[term for term, _ in formulas(self.body, self.scope, allows_landau=True)])

    def read_given(self, rest: Passage) -> None:
        self._refuse_under_choose(rest, "given")
        self.hypotheses += formulas(rest, self.scope)

    def read_for(self, rest: Passage) -> None:
        self._refuse_under_choose(rest, "for large")
        form = "for large N`, `for small X` or `for large N depending on A, B"
        size, word, others = rest.match(rf"(large|small)\s+({NAME})(?:(?:\s*+,)?\s+depending\s+on\s+(.+))?", form)
        self.set_limit(word, names(others, self.scope) if others.text else [], small=size.text == "small")

    def set_limit(self, word: Passage, others: list[Passage], small: bool) -> None:
        if self.limit:
            raise word.error("A claim takes one `for large` or `for small`.")
        moving = self.scope.variable(word)
        if moving.op in SEQUENCES or (small and moving.op == "int"):
            what = "a sequence" if moving.op in SEQUENCES else "an integer"
            raise word.error(f"{moving.value} is {what}, so it cannot tend to {'0' if small else 'infinity'}.")
        parameters: list[Term] = []
        for other in others:
            parameter = self.scope.variable(other)
            if parameter is moving:
                raise other.error(f"The threshold on {moving.value} cannot depend on {moving.value} itself.")
            if parameter in parameters:
                raise other.error(f"{parameter.value} is listed twice.")
            parameters.append(parameter)
        self.limit = Limit(moving, tuple(parameters), small)

    def read_grid(self, rest: Passage) -> None:
        axis = values.axis(rest, self.scope)
        if any(axis.variable is other.variable for other, _ in self.axes):
            raise rest.error(f"{axis.variable.value} already has a grid. List all its values on one line.")
        self.axes.append((axis, rest))

    def read_step(self, rest: Passage) -> None:
        self.steps.append(rest.match("(.+)", "step TEXT")[0].words)

    def read_draft(self, rest: Passage) -> None:
        self.notes.append(rest.words or "compare it with the source")

    def read_expect(self, rest: Passage) -> None:
        verdicts: dict[str, Verdict] = {verdict: verdict for verdict in get_args(Verdict)}
        if rest.text not in verdicts:
            raise rest.error(f"The verdicts are {', '.join(verdicts)}.{suggestion(rest.text, verdicts)}")
        if self.expected:
            raise rest.error(f"This claim already expects {self.expected}.")
        self.expected = verdicts[rest.text]

    def read_finding(self, rest: Passage) -> None:
        word, text = rest.match(r"(\w+)\s*+:\s*+(.+)", "finding KIND: what happens")
        kinds: dict[str, FindingKind] = {name: name for name in get_args(FindingKind)}
        if word.text not in kinds:
            raise word.error(f"The kinds of finding are {', '.join(kinds)}.{suggestion(word.text, kinds)}")
        if self.finding:
            raise rest.error("This claim is already a finding.")
        self.finding = Finding(kinds[word.text], text.words)

    def set_repair(self, rest: Passage, repair: Claim) -> None:
        if self.finding is None or self.finding.repair:
            raise rest.error("Put one `repair ID` after the line `finding KIND: what happens`.")
        if repair.is_fact or repair.expect not in ("proved", "checked"):
            raise rest.error(f"A repair is a claim that expects proved or checked, and {repair.id} is not.")
        self.finding = replace(self.finding, repair=repair.id)

    def read_cases(self, rest: Passage) -> None:
        self.splits += [term for term, _ in formulas(rest, self.scope)]

    def _refuse_under_choose(self, rest: Passage, what: str) -> None:
        if self.keyword.text == "choose":
            raise rest.error(f"`choose` takes no `{what}`: the claims below rely on it wherever the assumptions hold.")

    def finish(self) -> Claim:
        if not self.is_sound:
            raise InputError
        if self.finding and self.expected != "refuted":
            raise self.keyword.error("A finding is shown by a counterexample. Add the line `expect refuted`.")
        hypotheses, conclusion, limit, constant = list(self.hypotheses), self.conclusion, self.limit, None
        if symbols := asymptotics.symbols(conclusion):
            if limit is None:
                how = "`--for-large n`" if self.scope.is_open else "a line `for large n` or `for small eps`"
                raise self.body.error(f"{symbols[0].value}(...) needs to know what tends to a limit. Add {how}.")
            constant = fresh("K", "real", map(variable, [*self.scope.meanings, *self.scope.indices]))
            try:
                conclusion, for_every = asymptotics.unfold(conclusion, constant, limit)
            except asymptotics.Unreadable as error:
                raise self.body.error(str(error)) from None
            if excess := self.scope.gauge.excess(conclusion):
                raise self.body.error(excess)
            if for_every:
                limit = Limit(limit.variable, (*limit.parameters, constant), limit.small)
                hypotheses.append((constant > 0, f"{constant.value} > 0"))
            else:
                limit = Limit(limit.variable, limit.parameters, limit.small, constant)
        statement = Statement(tuple(term for term, _ in hypotheses), conclusion, limit)
        problems = Problems()
        for axis, passage in self.axes:
            if axis.variable not in statement.variables:
                message = f"{axis.variable.value} is in neither this claim nor its hypotheses, so it has no grid."
                problems.found.append(passage.problem(message))
        problems.check()
        return Claim(
            lemma=self.lemma,
            name=self.name,
            statement=statement,
            place=self.keyword.place,
            text=("there is " if self.keyword.text == "choose" else "") + self.body.words,
            hypothesis_texts=tuple(text for _, text in hypotheses),
            lets=self.lets,
            grid=tuple(axis for axis, _ in self.axes),
            expect=self.expected or "proved",
            source=self.source,
            step=", ".join(self.steps),
            is_fact=self.keyword.text == "fact",
            citations=tuple(self.citations),
            cases=tuple(self.splits),
            inferred=self.inferred,
            landau=constant,
            after=self.after,
            draft=tuple(self.notes),
            finding=self.finding,
        )
