"""Reads the statements of one lemma."""

from __future__ import annotations

from collections.abc import Callable

from checker.kernel.terms import SEQUENCES, E, Term, all_of, apply, num
from checker.language import values
from checker.language.claims import Citation, Claim, Lemma, Place, Prose
from checker.language.drafts import Draft, Written, formulas, names
from checker.language.errors import InputError, Problems, shortened, suggestion
from checker.language.formulas import Builder, is_formula
from checker.language.grammar import NAME, Node, items, kind
from checker.language.passages import KEYWORDS, Passage
from checker.language.scope import Function, Scope, Sequence

WORD = r"\w[\w'\u0300-\u036f-]*"  # the name of a lemma or a claim
_ID = rf"{WORD}(?:\.{WORD})?"
_CLAIM_STARTS = ("claim", "fact", "choose")
_UNDER_CLAIM = ("given", "for", "grid", "step", "expect", "cases", "using", "draft", "finding", "repair")
_BASES = {"2": num(2), "10": num(10), "e": E}


class LemmaReader:
    """The method `_read_x` reads the statement that starts with x. `lookup` finds a claim outside the lemma."""

    def __init__(self, name: str, problems: Problems, lookup: Callable[[Passage], Claim]) -> None:
        self.name, self.problems, self.lookup = name, problems, lookup
        self.scope = Scope()
        self.hypotheses: list[Written] = []
        self.inferred: tuple[str, ...] = ()
        self.after: tuple[str, ...] = ()
        self.claims: dict[str, Claim | None] = {}  # None: it had an error
        self._is_sound = True  # every assumption was read
        self._sources: list[str] = []
        self._source = ""
        self._prose: list[Prose] = []
        self._all_names: list[str] = []
        self._draft: Draft | None = None
        self._is_under_claim = False

    def extend(self, other: LemmaReader) -> None:
        self.scope, self.hypotheses = other.scope.copy(), list(other.hypotheses)
        self.inferred, self.after, self._is_sound = other.inferred, other.after, other._is_sound

    def read(self, statements: list[tuple[Passage, Passage]], place: Place, title: str) -> Lemma:
        self._look_ahead(statements)
        for keyword, rest in statements:
            with self.problems.gathering():
                self._read(keyword, rest)
        self._close_claim()
        claims = tuple(claim for claim in self.claims.values() if claim)
        sources = ", ".join(dict.fromkeys(self._sources))
        return Lemma(self.name, place, claims, title, sources, tuple(self._prose))

    def _look_ahead(self, statements: list[tuple[Passage, Passage]]) -> None:
        """The base of `log` and the first source hold for the whole lemma, wherever they stand."""
        for keyword, rest in statements:
            if keyword.text == "source":
                self._source = self._source or rest.words
            elif keyword.text in _CLAIM_STARTS:
                self._all_names += rest.text.replace(":", " ").split()[:1]
            elif keyword.text == "log":
                with self.problems.gathering():
                    base = _BASES[rest.match(r"base\s+(2|10|e)", "log base 2`, `log base e` or `log base 10")[0].text]
                    if self.scope.log_base not in (None, base):
                        raise rest.error("This lemma already has another base for log.")
                    self.scope.log_base = base

    def _read(self, keyword: Passage, rest: Passage) -> None:
        word = keyword.text
        if word not in KEYWORDS:
            raise unknown_statement(keyword, rest)
        if word in _CLAIM_STARTS:
            self._open_claim(keyword, rest)
        elif word in _UNDER_CLAIM:
            self._read_under_claim(keyword, rest)
        elif word == "inferred":
            note = rest.match("(.+)", "inferred TEXT")[0].words
            owner = self._draft if self._draft and self._is_under_claim else self
            owner.inferred = (*owner.inferred, note)
        else:
            self._is_under_claim = False
            if word in ("real", "int"):
                self._declare(rest, word)
            elif word != "log":
                getattr(self, f"_read_{word}")(rest)

    def _declare(self, rest: Passage, sort: str) -> None:
        builder = Builder(rest, self.scope)
        for node in builder.items:
            with self.problems.gathering():
                if kind(node) == "NAME":
                    self.scope.declare(builder.at(node), sort)
                elif kind(node) == "entry":
                    self._declare_sequence(builder, node, sort)
                else:
                    raise builder.error(node, f"Write this as `{sort} x, y, v[1..n]`. Bounds go in `assume`.")

    def _declare_sequence(self, builder: Builder, node: Node, sort: str) -> None:
        word, ranges = builder.at(node.children[0]), items(node.children[2])
        name = self.scope.new_name(word, "a new variable")
        try:
            if len(ranges) != 1 or kind(ranges[0]) != "range" or len(ranges[0].children) != 3:
                raise builder.error(node, f"A sequence has one range: write `{name}[1..n]` or `{name}[0..inf]`.")
            first, _, last = ranges[0].children
            ends = builder.number(first), None if builder.is_infinity(last) else builder.number(last)
        except InputError:
            self.scope.meanings[name] = None
            raise
        self.scope.meanings[name] = Sequence(self.scope.declare(word, sort + "[]"), *ends)

    def _read_assume(self, rest: Passage) -> None:
        was_sound, self._is_sound = self._is_sound, False
        self.hypotheses += formulas(rest, self.scope)
        self._is_sound = was_sound

    def _read_let(self, rest: Passage) -> None:
        form = "let NAME = EXPR`, `let f(x, y) = EXPR` or `let p[j] = EXPR"
        word, plain, indexed, body = rest.match(rf"({NAME})\s*+(?:\(([^()]+)\)|\[([^][]+)\])?\s*:?=(.*)", form)
        name = self.scope.new_name(word, "an abbreviation")
        meaning: Term | Function | None = None
        try:
            listed = indexed if indexed.text else plain
            words = names(listed, self.scope) if listed.text else []
            builder = Builder(body, self.scope)
            if len(builder.items) > 1:
                raise builder.error(builder.items[1], "A `let` defines one name, and a comma starts a second item.")
            with builder.binding(words, "int" if indexed.text else "real", "a parameter") as parameters:
                term = builder.build(builder.items[0])
            meaning = Function(parameters, term, bool(indexed.text)) if parameters else term
        finally:
            self.scope.meanings[name] = meaning
        if not parameters and not is_formula(term):
            self.scope.lets += ((name, term),)

    def _read_source(self, rest: Passage) -> None:
        self._source = rest.match("(.+)", "source TEXT")[0].words
        self._sources.append(self._source)

    def _read_prose(self, rest: Passage) -> None:
        # A step may hold a colon, as labels do; the one before the reason is followed by a space.
        step, reason = rest.match(r"(.+?):\s(.+)", "prose STEP: reason")
        self._prose.append(Prose(step.words, reason.words, self._source, step.place))

    def _open_claim(self, keyword: Passage, rest: Passage) -> None:
        self._close_claim()
        # The draft exists even if this line is faulty, so that the lines under it have an owner.
        draft = Draft(self.name, "", keyword, rest, self.scope, list(self.hypotheses), self._source, self.inferred)
        draft.after, draft.lets, draft.is_sound = self.after, self.scope.lets, False
        self._draft, self._is_under_claim = draft, True
        if keyword.text == "choose":
            word, body = rest.match(rf"({NAME})\s+with\b(.*)", "choose X with P")
        else:
            word, body = rest.match(rf"({WORD})\s*:(.*)", f"{keyword.text} NAME: FORMULA")
        if earlier := word.text in self.claims:
            self.problems.found.append(word.problem(f"This lemma already has a claim named {word.text}."))
        else:
            draft.name, self.claims[word.text] = word.text, None
        if keyword.text == "choose":
            self._choose(draft, word, body)
        else:
            draft.body = body
            draft.conclude()
        draft.is_sound = self._is_sound and not earlier

    def _choose(self, draft: Draft, word: Passage, body: Passage) -> None:
        chosen = self.scope.variable(word)
        if chosen.op in SEQUENCES:
            raise word.error(f"{chosen.value} is a sequence, and `choose` is for single numbers.")
        for hypothesis, text in self.hypotheses:
            if chosen in hypothesis.free:
                raise word.error(f"{chosen.value} cannot be chosen: `{shortened(text)}` already constrains it.")
        conditions = formulas(body, self.scope)
        condition = all_of(*[term for term, _ in conditions])
        if chosen not in condition.free:
            raise body.error(f"This condition does not mention {chosen.value}.")
        draft.conclusion = apply("exists", chosen, condition)
        self.hypotheses += conditions
        self.after += (f"{self.name}.{draft.name}",)

    def _read_under_claim(self, keyword: Passage, rest: Passage) -> None:
        draft = self._draft
        if draft is None:
            advice = " For the whole lemma, write `assume`." if keyword.text == "given" else ""
            raise keyword.error(f"`{keyword.text}` belongs under a claim, and there is none above it.{advice}")
        was_sound, draft.is_sound, draft.lets = draft.is_sound, False, self.scope.lets
        if keyword.text == "using":
            draft.citations.append(self._citation(draft, rest))
        elif keyword.text == "repair":
            (target,) = rest.match(f"({_ID})", "repair ID")
            draft.set_repair(target, self._earlier(draft, target))
        else:
            getattr(draft, f"read_{keyword.text}")(rest)
        draft.is_sound = was_sound

    def _earlier(self, draft: Draft, target: Passage) -> Claim:
        name = target.text.removeprefix(f"{self.name}.")
        if "." in name:
            cited = self.lookup(target)
        elif name == draft.name:
            raise target.error("A claim cannot cite itself.")
        elif name in self.claims:
            found = self.claims[name]
            if found is None:
                raise InputError
            cited = found
        elif name in self._all_names:
            raise target.error(f"{name} comes later, and a claim may only cite earlier ones. Move it up.")
        else:
            advice = suggestion(name, self.claims.keys() - {draft.name}) or " For others, write LEMMA.NAME or std.NAME."
            raise target.error(f"This lemma has no claim named {name}.{advice}")
        return cited

    def _citation(self, draft: Draft, rest: Passage) -> Citation:
        form = "using ID` or `using ID with x = EXPR, v[j] = EXPR"
        target, assignments = rest.match(rf"({_ID})(?:\s+with\s(.*))?", form)
        cited = self._earlier(draft, target)
        if cited.expect != "proved":
            raise target.error(f"{cited.id} expects {cited.expect}, and only a proved claim or a fact can be cited.")
        if not assignments.text:
            return Citation(cited)
        variables = {term.value: term for term in cited.statement.variables if term is not cited.landau}
        return Citation(cited, values.instance(assignments, self.scope, variables, cited.id))

    def _close_claim(self) -> None:
        draft, self._draft = self._draft, None
        if draft:
            with self.problems.gathering():
                self.claims[draft.name] = draft.finish()


def unknown_statement(keyword: Passage, rest: Passage) -> InputError:
    if not keyword.text:
        return rest.error("This line starts no statement, and follows no formula that it could continue.")
    advice = suggestion(keyword.text, KEYWORDS) or " A comment starts with #, and a continued line with an operator."
    return keyword.error(f"No statement starts with `{shortened(keyword.text)}`.{advice}")
