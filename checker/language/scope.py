"""What the names of a lemma mean."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from checker.kernel.terms import FUNCTIONS, PI, E, Term, variable
from checker.language.errors import InputError, suggestion
from checker.language.grammar import name_of
from checker.language.limits import Gauge
from checker.language.passages import Passage

CONSTANTS = {"e": E, "pi": PI, "π": PI}
CORE_FUNCTIONS = FUNCTIONS | {"log2", "log10", "sum", "prod"}
CONNECTIVES = frozenset({"and", "or", "not"})


class Sequence(NamedTuple):
    variable: Term
    first: Term
    last: Term | None  # None if it has no end


class Function(NamedTuple):
    """`let f(x, y) = ...`, or with `is_indexed`, `let p[j] = ...`."""

    parameters: tuple[Term, ...]
    body: Term
    is_indexed: bool


Meaning = Term | Sequence | Function | None  # None: the definition had an error, which is already reported


@dataclass
class Scope:
    meanings: dict[str, Meaning] = field(default_factory=dict)
    variables: dict[str, Term] = field(default_factory=dict)
    lets: tuple[tuple[str, Term], ...] = ()
    log_base: Term | None = None
    is_open: bool = False  # on the command line, a new name is a real variable
    indices: set[str] = field(default_factory=set)  # every name that has been bound
    gauge: Gauge = field(default_factory=Gauge)

    def copy(self) -> Scope:
        return replace(self, meanings=dict(self.meanings), variables=dict(self.variables), gauge=Gauge())

    def new_name(self, word: Passage, role: str) -> str:
        """The word as a name that means nothing yet."""
        name = name_of(word.text)
        if name in CONSTANTS or name in CORE_FUNCTIONS or name in CONNECTIVES:
            what = "a constant" if name in CONSTANTS else "a function" if name in CORE_FUNCTIONS else "a connective"
            raise word.error(f"{name} is {what}, so it cannot be {role}. Choose another name.")
        if name in self.meanings:
            what = "a variable" if name in self.variables else "defined"
            raise word.error(f"{name} is already {what}, so it cannot be {role} here. Choose another name.")
        return name

    def declare(self, word: Passage, sort: str) -> Term:
        name = self.new_name(word, "a new variable")
        self.meanings[name] = self.variables[name] = term = variable(name, sort)
        return term

    def variable(self, word: Passage) -> Term:
        """The variable that the word names."""
        name = name_of(word.text)
        if name in self.variables:
            return self.variables[name]
        if name not in self.meanings:
            raise word.error(f"{name} is not a variable of this claim.{suggestion(name, self.variables)}")
        if self.meanings[name] is None:
            raise InputError
        raise word.error(f"{name} is an abbreviation, and a variable is needed here.")
