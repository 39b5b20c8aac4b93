"""A paper's files as one run of tokens: inputs followed, macros expanded, switched-off text dropped. Nothing is run."""

from __future__ import annotations

import os
from pathlib import Path

from checker.language.claims import Place
from checker.language.errors import InputError, Problem
from checker.paper.macros import MAX_EXPANSION, Macros
from checker.paper.tokens import Stream, Token, tokenize, written

MAX_BYTES = 3_000_000  # of all the files together, each as often as it is put in
MAX_INPUTS = 2_000
_END_OF_FILE = "\\end of file"  # no source can spell these two
_END_OF_PACKAGE = "\\end of package"
_CONDITIONALS = frozenset(
    f"\\if{name}"
    for name in ["", "x", "num", "dim", "odd", "case", "cat", "defined", "csname", "mmode", "hmode", "vmode", "pdf"]
)


class Expander:
    """Reads the files of one paper in turn. Later files have the macros of earlier ones."""

    def __init__(self, macros: Macros | None = None) -> None:
        self.macros = Macros(macros)
        self.theorems: set[str] = set()  # the environments that the paper declares as theorem-like
        self.files: list[Path] = []
        self._switches = {r"\iftrue": True, r"\iffalse": False}
        self._bytes, self._allowance = 0, MAX_EXPANSION

    def read(self, file: Path) -> list[Token]:
        """The body of the document, or all of a file that is only part of one."""
        self._folder = file.parent
        return self._expand(self._load(file, Place(str(file), 1)), [file])

    def expand(self, tokens: list[Token]) -> list[Token]:
        """For a fragment that belongs to no file, and so can put none in."""
        return self._expand(tokens, [])

    def _load(self, file: Path, asker: Place) -> list[Token]:
        def refusal(message: str) -> InputError:
            return InputError([Problem(asker, message)])

        if not os.path.isfile(file):
            raise refusal(f"There is no file {file}.")
        try:
            with file.open("rb") as stream:
                data = stream.read(MAX_BYTES + 1)
        except OSError as error:
            raise refusal(f"{file} cannot be read: {error.strerror}.") from None
        self.files.append(file)
        self._bytes += len(data)
        if self._bytes > MAX_BYTES or len(self.files) > MAX_INPUTS:
            raise refusal(f"The paper has more than {MAX_BYTES:,} bytes or {MAX_INPUTS:,} files, which is the limit.")
        if b"\0" in data:
            raise refusal(f"{file} holds NUL characters, so it is not UTF-8 text. Save it as UTF-8.")
        tokens = tokenize(data.decode("utf-8-sig", errors="replace"), str(file))
        self._allowance += 4 * len(tokens)
        return tokens

    def _expand(self, tokens: list[Token], open_files: list[Path]) -> list[Token]:
        stream, body = Stream(tokens), list[Token]()
        missing: list[Problem] = []
        branches: list[bool] = []  # for each open conditional, whether its \else part is switched off
        packages, has_begun = 0, False
        while stream:
            token = stream.next()
            text = token.text
            if not token.is_command:
                body.append(token)
            elif text in (_END_OF_FILE, _END_OF_PACKAGE):
                del open_files[-1:]
                packages -= text == _END_OF_PACKAGE
            elif text in self.macros and not token.final and not packages and not self._is_theorem(token):
                stream.push(self._expanded(token, stream))
            elif self.macros.read_definition(token, stream) or self._read_switch(token, stream, branches):
                pass
            elif text in (r"\begin", r"\end") and stream.peek() == "{":
                stream.push([token._replace(text=f"{text}{{{stream.name()}}}")])
            elif text in (r"\newtheorem", r"\spnewtheorem", r"\declaretheorem", r"\newtcbtheorem"):
                stream.take("*")
                stream.optional()
                self.theorems.add(stream.name())
            elif text in (r"\input", r"\include", r"\subfile", r"\import", r"\subimport") and open_files:
                missing += self._put_in(token, _file_name(token, stream), stream, open_files)
            elif text in (r"\usepackage", r"\RequirePackage") and open_files:
                stream.optional()
                packages += sum(self._use(token, name.strip(), stream, open_files) for name in stream.name().split(","))
            elif text == r"\endinput":
                while stream.peek() not in ("", _END_OF_FILE, _END_OF_PACKAGE):
                    stream.next()
            elif token.begins == "document":
                if not has_begun:  # a preamble may put in files of the TeX installation
                    body, missing, has_begun = [], [], True
                    self._depth_of_document = len(open_files)
            elif token.ends == "document":
                if has_begun and len(open_files) <= self._depth_of_document:
                    break
            else:
                body.append(token)
        if missing:
            raise InputError(missing)
        return body

    def _is_theorem(self, token: Token) -> bool:
        return (token.begins or token.ends) in self.theorems

    def _expanded(self, call: Token, stream: Stream) -> list[Token]:
        before = len(stream)
        tokens = self.macros[call.text].expand(call, stream)
        self._allowance -= 1 + max(len(tokens), before - len(stream), len(self.macros[call.text].body))
        if self._allowance < 0 or len(tokens) > MAX_EXPANSION:
            raise call.error(f"Expanding {call.text} does not end, or gives too much text. Does it refer to itself?")
        return tokens

    def _read_switch(self, token: Token, stream: Stream, branches: list[bool]) -> bool:
        """`\\iffalse` and the switches of `\\newif` are followed. Of any other conditional both branches are read."""
        text = token.text
        if text == r"\newif":
            self._switches[stream.name()] = False
        elif text in _CONDITIONALS or self._switches.get(text):
            branches.append(text in self._switches)
        elif text in self._switches:
            if self._skip(token, stream) == r"\else":
                branches.append(False)
        elif text == r"\else" and branches and branches[-1]:
            self._skip(token, stream)
            branches.pop()
        elif text == r"\fi":
            del branches[-1:]
        else:
            for value in (True, False):
                name = "\\if" + text[1:].removesuffix(str(value).lower())
                if text.endswith(str(value).lower()) and name in self._switches:
                    self._switches[name] = value
                    return True
            return False
        return True

    def _skip(self, start: Token, stream: Stream) -> str:
        depth = 0
        while stream.peek() not in ("", _END_OF_FILE, _END_OF_PACKAGE):
            text = stream.next().text
            if depth == 0 and text in (r"\else", r"\fi"):
                return text
            depth += (text in _CONDITIONALS or text in self._switches) - (text == r"\fi")
        if start.file.endswith(".sty"):
            return r"\fi"
        raise start.error(f"This {start.text} has no \\fi.")

    def _put_in(self, token: Token, name: str, stream: Stream, open_files: list[Path]) -> list[Problem]:
        """TeX looks beside the main file; the import package, beside the file that asks."""
        files = [
            folder / (name + suffix) for folder in (self._folder, open_files[-1].parent) for suffix in (".tex", "")
        ]
        if not self._is_inside(files[0]) and not self._is_inside(files[2]):
            raise token.error(f"{name} is outside the paper's folder, and only files inside it are read.")
        file = next((file for file in files if os.path.isfile(file) and self._is_inside(file)), None)
        if file is None:
            return [Problem(token.place, f"There is no file {name} in the paper's folder.")]
        if os.path.realpath(file) in map(os.path.realpath, open_files):
            raise token.error(f"{name} is put into itself.")
        open_files.append(file)
        stream.push([*self._load(file, token.place), token._replace(text=_END_OF_FILE)])
        return []

    def _use(self, token: Token, name: str, stream: Stream, open_files: list[Path]) -> bool:
        """A package in the paper's folder is read for its definitions."""
        file = self._folder / f"{name}.sty"
        if file in self.files or not (os.path.isfile(file) and self._is_inside(file)):
            return False
        open_files.append(file)
        stream.push([*self._load(file, token.place), token._replace(text=_END_OF_PACKAGE)])
        return True

    def _is_inside(self, file: Path) -> bool:
        return Path(os.path.realpath(file)).is_relative_to(os.path.realpath(self._folder))


def _file_name(token: Token, stream: Stream) -> str:
    if token.text.endswith("import"):
        return os.path.join(stream.name(), stream.name())
    if stream.peek() == "{" or not stream:
        return stream.name().strip('"')
    letters = [stream.next()]
    while stream and not stream.first().spaced and not stream.first().is_command:
        letters.append(stream.next())
    return written(letters)
