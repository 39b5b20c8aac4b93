"""Reads whole files, with those that they include and the standard library."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from checker.language import limits
from checker.language.claims import Claim, Lemma, Place
from checker.language.errors import InputError, Problem, Problems, suggestion
from checker.language.lemmas import WORD, LemmaReader, unknown_statement
from checker.language.passages import KEYWORDS, Passage, statements

LIBRARY = Path(__file__).parent.parent / "library"
_QUOTED = r'["“](.*)["”]'
_TOO_LARGE = f"The file is larger than {limits.FILE_BYTES:,} bytes, which is the limit. Split it."


class Reader:
    """Reads files that do not change meanwhile, and so parses only once what several of them include."""

    def __init__(self) -> None:
        self._faultless: dict[str, _File] = {}

    def read(self, name: str, text: str | None = None) -> list[Lemma]:
        shelf = _Shelf(self._faultless if text is None else {})
        lemmas = (shelf.recall(name) or shelf.read(_contents(name) if text is None else text, name)).lemmas
        shelf.problems.check()
        if not any(lemma.claims for lemma in lemmas):
            message = "The file has no claims. A claim is written `claim NAME: FORMULA`."
            raise InputError([Problem(Place(name, 1), message)])
        shelf.earlier |= {file.name: file for file in shelf.files.values()}
        return lemmas


def read_file(path: str | os.PathLike[str]) -> list[Lemma]:
    return Reader().read(os.fspath(path))


def read_text(text: str, file: str = "<text>") -> list[Lemma]:
    """The lemmas of one file. Included files are looked for beside `file`."""
    if len(text) > limits.FILE_BYTES:
        raise InputError([Problem(Place(file, 1), _TOO_LARGE)])
    return Reader().read(file, text)


def _contents(file: str) -> str:
    try:
        with open(file, "rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError([Problem(Place(file, 1), f"The file cannot be read: {reason}.")]) from None
    if len(data) > limits.FILE_BYTES:
        raise InputError([Problem(Place(file, 1), _TOO_LARGE)])
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        before = bytes(error.object[: error.start])
        place = Place(file, before.count(b"\n") + 1, len(before.rpartition(b"\n")[2].decode()) + 1)
        raise InputError([Problem(place, "The file is not UTF-8 text. Save it as UTF-8.")]) from None


@dataclass
class _Shelf:
    """The files of one reading, each read once."""

    earlier: dict[str, _File]  # from other readings, by the very name, since that says where their includes are
    problems: Problems = field(default_factory=Problems)
    files: dict[str, _File] = field(default_factory=dict)
    open: list[_File] = field(default_factory=list)
    library: dict[str, list[str]] | None = None  # the files that hold a claim of each name

    def read(self, text: str, name: str) -> _File:
        file = _File(name, self)
        self.files |= file.sources
        self.open.append(file)
        file.read(text)
        self.open.pop()
        return file

    def recall(self, name: str) -> _File | None:
        """The file from an earlier reading, if reading it again here would come to the same."""
        file = self.earlier.get(name)
        if file is None or len(self.open) + len(file.sources) > limits.INCLUDE_DEPTH:
            return None
        if any(self.files.get(identity, source) is not source for identity, source in file.sources.items()):
            return None
        self.files |= file.sources
        return file

    def fetch(self, name: str, asker: Passage) -> _File:
        file = self.files.get(_identity(name))
        if file in self.open:
            circle = " -> ".join([*[other.name for other in self.open], name])
            raise asker.error(f"Files cannot rely on each other in a circle: {circle}.")
        if len(self.open) > limits.INCLUDE_DEPTH:
            raise asker.error(f"Files are included more than {limits.INCLUDE_DEPTH} deep, which is the limit.")
        if file is None and not os.path.isfile(name):
            raise asker.error(f"There is no file {name}.")
        file = file or self.recall(name) or self.read(_contents(name), name)
        self.open[-1].sources |= file.sources
        return file

    def standard(self, name: str, asker: Passage) -> Claim:
        """Only the library's file that holds the claim is parsed."""
        if self.library is None:
            self.library = {}
            for path in sorted(LIBRARY.glob("*.claims")):
                for found in re.findall(rf"^[ \t]*(?:claim|fact)\s+({WORD})", _contents(str(path)), re.MULTILINE):
                    self.library.setdefault(found, []).append(str(path))
        homes = self.library.get(name, [])
        if not homes:
            raise asker.error(f"The standard library has no claim named {name}.{suggestion(name, self.library)}")
        if len(homes) > 1:
            raise asker.error(f"The standard library has {len(homes)} claims named {name}.")
        is_here = self.files.get(_identity(homes[0])) is self.open[-1]
        file = self.open[-1] if is_here else self.fetch(homes[0], asker)
        for lemma in file.own:
            if claim := lemma.claims.get(name):
                return claim
        raise asker.error(f"std.{name} must stand earlier in this file, and have no errors.")


def _identity(name: str) -> str:
    return name if "\0" in name else os.path.realpath(name)


class _File:
    def __init__(self, name: str, shelf: _Shelf) -> None:
        self.name, self.shelf = name, shelf
        self.sources = {_identity(name): self}  # with all the files that it draws on
        self.lemmas: list[Lemma] = []
        self.own: list[LemmaReader] = []
        self.visible: dict[str, LemmaReader] = {}  # earlier lemmas, and those of included files
        self._all_names: set[str] = set()

    def read(self, text: str) -> None:
        problems = self.shelf.problems
        if "\0" in text:
            place = Place(self.name, text.count("\n", 0, text.index("\0")) + 1)
            problems.found.append(Problem(place, "The file holds NUL characters, so it is not UTF-8 text. Save it so."))
            return
        sections: list[tuple[Passage, Passage, list[tuple[Passage, Passage]]]] = []
        for keyword, rest in statements(text, self.name):
            with problems.gathering():
                if keyword.text == "lemma":
                    sections.append((keyword, rest, []))
                    self._all_names.update(rest.text.split()[:1])
                elif keyword.text == "include":
                    self._include(rest)
                elif sections:
                    sections[-1][2].append((keyword, rest))
                elif keyword.text not in KEYWORDS:
                    raise unknown_statement(keyword, rest)
                else:
                    sections.append((keyword, rest, [(keyword, rest)]))
                    raise keyword.error(f"`{keyword.text}` belongs in a lemma. Put `lemma NAME` above it.")
        for keyword, rest, body in sections:
            self._read_lemma(keyword, rest, body)

    def _include(self, rest: Passage) -> None:
        (quoted,) = rest.match(_QUOTED, 'include "file.claims"')
        if os.path.isabs(quoted.text) or not quoted.text.endswith(".claims"):
            raise quoted.error("Give the path of a .claims file, relative to this file.")
        file = self.shelf.fetch(os.path.join(os.path.dirname(self.name), quoted.text), quoted)
        for name, lemma in file.visible.items():
            if self.visible.setdefault(name, lemma) is not lemma:
                raise quoted.error(f"Two included files have a lemma named {name}.")

    def _read_lemma(self, keyword: Passage, rest: Passage, body: list[tuple[Passage, Passage]]) -> None:
        reader, title = LemmaReader("", self.shelf.problems, self._lookup), ""
        with self.shelf.problems.gathering():
            if keyword.text == "lemma":
                form = 'lemma NAME`, `lemma NAME "title"` or `lemma NAME "title" extends OTHER'
                word, quoted, parent = rest.match(rf"({WORD})(?:\s*{_QUOTED})?(?:\s+extends\s+({WORD}))?", form)
                reader.name, title = word.text, quoted.words
                if parent.text:
                    body, pending = [], body  # without the other's names, every line would be an error
                    reader.extend(self._lemma(parent, parent.text))
                    body = pending
                if word.text in self.visible:
                    raise word.error(f"There is already a lemma named {word.text}.")
        self.own.append(reader)
        self.lemmas.append(reader.read(body, keyword.place, title))
        self.visible.setdefault(reader.name, reader)

    def _lemma(self, asker: Passage, name: str) -> LemmaReader:
        if name in self.visible:
            return self.visible[name]
        if name in self._all_names:
            raise asker.error(f"The lemma {name} does not come before this one. Only earlier lemmas can be used.")
        raise asker.error(f"There is no lemma named {name}.{suggestion(name, self.visible)}")

    def _lookup(self, target: Passage) -> Claim:
        lemma, _, name = target.text.partition(".")
        if lemma == "std" and lemma not in self.visible:
            return self.shelf.standard(name, target)
        claims = self._lemma(target, lemma).claims
        if name not in claims:
            raise target.error(f"The lemma {lemma} has no claim named {name}.{suggestion(name, claims)}")
        claim = claims[name]
        if claim is None:
            raise InputError
        return claim
