"""A file of checks as a lemma. Loading one runs it, so only `unloaded` is safe for a file that nobody vouched for."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from types import CodeType, ModuleType

from checker.constructions.checks import Check, Outside, Unmet, collecting, declared
from checker.constructions.trials import explained
from checker.kernel.statement import Statement
from checker.kernel.terms import FALSE
from checker.language.claims import CHECKS_SUFFIX, Claim, Construction, Lemma, Place
from checker.language.errors import InputError, Problem, suggestion

_NO_FORMULA = Statement((), FALSE)  # false, so that no path through the prover can ever call a check proved
_MODULE = "checker_checks_file"


def unloaded(path: Path) -> Lemma:
    """One claim that stands for all the checks in the file, and cannot pass."""
    name, place = _lemma_name(path), Place(str(path), 1)
    text = f"the checks in {path.name}"
    claim = Claim(name, "checks", _NO_FORMULA, place, text, expect="checked", construction=Construction(None))
    return Lemma(name, place, (claim,))


def read(path: Path) -> Lemma:
    with loaded(path) as (title, checks):
        claims = tuple(_claim(path, name, check) for name, check in checks.items())
    holding = [claim.id for claim in claims if claim.expect == "checked"]
    for claim in claims:
        if claim.finding and (repair := claim.finding.repair) and repair not in holding:
            message = f"The repair {repair} is no check of this file that expects checked."
            raise InputError([Problem(claim.place, message + suggestion(repair, holding))])
    sources = ", ".join(dict.fromkeys(label for claim in claims for label in claim.source.split(", ") if label))
    return Lemma(_lemma_name(path), Place(str(path), 1), claims, title, sources)


@contextmanager
def loaded(path: Path) -> Iterator[tuple[str, dict[str, Check]]]:
    """The first line of the file's docstring, and its checks by name. They are to be run inside the block."""

    def refusal(message: str, line: int = 1, column: int = 1) -> InputError:
        return InputError([Problem(Place(str(path), line, column), message)])

    real = path.resolve()
    try:
        source = real.read_bytes()
        code = compile(source, str(real), "exec", dont_inherit=True)
    except SyntaxError as error:
        raise refusal(f"This is not Python: {error.msg}.", error.lineno or 1, max(error.offset or 1, 1)) from None
    except (OSError, ValueError, RecursionError) as error:
        raise refusal(f"The file cannot be read: {getattr(error, 'strerror', error)}.") from None
    for node in ast.walk(ast.parse(source)) if _holds_float(code) else ():
        if isinstance(node, ast.Constant) and isinstance(node.value, float | complex):
            message = f"{node.value!r} is a float, which may not be the number you mean. Write Real(1, 10) for 0.1."
            raise refusal(message, node.lineno, node.col_offset + 1)
    with _as_script(real) as module:
        try:
            with collecting(declared) as found:
                exec(code, vars(module))
        except (Exception, SystemExit, Unmet, Outside) as error:
            raise refusal(f"The file failed while it was loaded: {explained(error)}") from None
        checks: dict[str, Check] = {}
        for check in found:
            name = getattr(check.body, "__name__", "")
            if not name.isidentifier() or checks.setdefault(name, check) is not check:
                raise refusal(f"Each check is a function with a name of its own, and {name} is not.", _line(check))
        if not checks:
            raise refusal('The file has no checks. A check is a function under @check("what holds", FAMILY).')
        yield (module.__doc__ or "").strip().partition("\n")[0].removesuffix("."), checks


def _holds_float(constant: object) -> bool:
    """Far quicker than a walk through the syntax, which is then needed only to find the place."""
    parts = constant.co_consts if isinstance(constant, CodeType) else constant
    return any(map(_holds_float, parts)) if isinstance(parts, tuple | frozenset) else isinstance(parts, float | complex)


@contextmanager
def _as_script(file: Path) -> Iterator[ModuleType]:
    """The file may import its neighbours. They are forgotten afterwards, since another folder may use their names."""
    module, before, folder = ModuleType(_MODULE), set(sys.modules), str(file.parent)
    module.__file__, sys.modules[_MODULE] = str(file), module
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # its date is too coarse for --watch
    sys.path.insert(0, folder)
    try:
        with redirect_stdout(sys.stderr):  # what it prints must not end up inside the JSON
            yield module
    finally:
        sys.path.remove(folder)
        sys.path_importer_cache.pop(folder, None)
        sys.dont_write_bytecode = wrote_bytecode
        for name in set(sys.modules) - before:
            top = name.partition(".")[0]
            if name == _MODULE or (top not in before and any(Path(folder, top + end).exists() for end in ("", ".py"))):
                del sys.modules[name]


def _lemma_name(path: Path) -> str:
    return path.name[: -len(CHECKS_SUFFIX)]


def _line(check: Check) -> int:
    return check.body.__code__.co_firstlineno if hasattr(check.body, "__code__") else 1


def _claim(path: Path, name: str, check: Check) -> Claim:
    lemma, finding = _lemma_name(path), check.finding
    return Claim(
        lemma,
        name,
        _NO_FORMULA,
        Place(str(path), _line(check)),
        check.text,
        expect=check.expect,
        source=check.source,
        step=check.step,
        inferred=(check.inferred,) if check.inferred else (),
        finding=replace(finding, repair=f"{lemma}.{finding.repair}") if finding and finding.repair else finding,
        construction=Construction(tuple(map(str, check.families))),
    )
