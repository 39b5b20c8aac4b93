"""What the author of a check writes: `@check`, `require` and `assume`."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields, is_dataclass
from numbers import Number, Rational
from typing import Any, Literal, TypeVar, get_args

from checker.constructions.families import Family
from checker.constructions.numbers import refuse
from checker.language.claims import Finding, FindingKind

T = TypeVar("T")
Relation = Literal["<", "<=", "=", "!=", ">=", ">"]

_TESTS = dict(
    zip(get_args(Relation), [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt], strict=True)
)


@dataclass(frozen=True)
class Check:
    text: str
    families: tuple[Family[Any], ...]
    body: Callable[[Any], None]
    source: str
    step: str
    expect: Literal["checked", "refuted"]
    finding: Finding | None
    inferred: str


class Unmet(BaseException):
    """A requirement is false. Not an `Exception`, so that the check's own `except` cannot hide it."""

    def __init__(self, left: object, relation: str, right: object, shown: Mapping[str, object]) -> None:
        self.left, self.relation, self.right, self.shown = left, relation, right, shown


class Outside(BaseException):
    """The instance does not meet an assumption."""


declared = ContextVar[list[Check]]("declared")  # by the file that is being loaded
held = ContextVar[list[Relation]]("held")  # by the instance that is being tried


@contextmanager
def collecting(into: ContextVar[list[T]]) -> Iterator[list[T]]:
    token = into.set([])
    try:
        yield into.get()
    finally:
        into.reset(token)


def check(
    text: str,
    *families: Family[T],
    source: str = "",
    step: str = "",
    expect: Literal["checked", "refuted"] = "checked",
    finding: Finding | None = None,
    inferred: str = "",
) -> Callable[[Callable[[T], None]], Callable[[T], None]]:
    """Declares that the function's requirements hold on each instance of the families. `text` says what they are."""
    if not all(isinstance(words, str) for words in (text, source, step, inferred)):
        raise TypeError('Write @check("what holds", FAMILY). Its source, step and inferred are texts too.')
    if not families or not all(isinstance(family, Family) for family in families):
        raise TypeError("After its text, a check takes one or more families, made with every(...) or seeded(...).")
    if expect not in ("checked", "refuted"):
        raise ValueError('A check expects "checked" or "refuted". It is never proved.')
    if finding is not None and not (isinstance(finding, Finding) and finding.kind in get_args(FindingKind)):
        raise ValueError(f"Write finding=Finding(KIND, TEXT). The kinds are {', '.join(get_args(FindingKind))}.")
    if finding and expect != "refuted":
        raise ValueError('A finding is shown by a counterexample. Add expect="refuted".')

    def declare(body: Callable[[T], None]) -> Callable[[T], None]:
        declared.get([]).append(Check(text, families, body, source, step, expect, finding, inferred))
        return body

    return declare


def require(left: object, relation: Relation, right: object, /, **shown: object) -> None:
    """Refutes the check unless the relation holds. A failure prints both sides, and the values in `shown`."""
    if relation not in _TESTS:
        raise ValueError(f"The relations are {', '.join(_TESTS)}.")
    refuse_floats((left, right))
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        if relation not in ("=", "!="):
            raise TypeError(f"Python orders lists as a dictionary does. Require {relation} of each entry instead.")
        left, right = _tuples(left), _tuples(right)
    if not _TESTS[relation](left, right):
        raise Unmet(left, relation, right, shown)
    held.get([]).append(relation)


def assume(condition: bool) -> None:
    """Leaves the instance out of the family unless the condition holds."""
    if not condition:
        raise Outside


def _tuples(thing: object) -> object:
    """To Python a list never equals a tuple, and that must not pass for a refutation."""
    return tuple(map(_tuples, thing)) if isinstance(thing, list | tuple) else thing


def named_parts(thing: object) -> Mapping[Any, object] | None:
    if is_dataclass(thing):
        return {field.name: getattr(thing, field.name) for field in fields(thing)}
    if isinstance(thing, tuple) and hasattr(thing, "_fields"):
        return dict(zip(thing._fields, thing, strict=True))
    return thing if isinstance(thing, Mapping) else None


def refuse_floats(thing: object) -> None:
    if type(thing) is int:
        return
    if isinstance(thing, list | tuple | set | frozenset):
        for part in thing:
            refuse_floats(part)
    elif isinstance(thing, Number):
        if not isinstance(thing, Rational):
            refuse(thing)
    elif hasattr(thing, "dtype") and hasattr(thing, "tolist"):  # an array
        refuse_floats(thing.tolist())
    elif parts := named_parts(thing):
        refuse_floats(list(parts.items()))
