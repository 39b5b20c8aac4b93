"""Proves, refutes or checks the inequalities of theory papers, in exact and interval arithmetic.

The names below load on first use, so that the kernel can be imported alone and the pytest plugin costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checker.language import InputError
    from checker.python.interface import Report, Result, check, prove
    from checker.run.errors import BadInput

__all__ = ["BadInput", "InputError", "Report", "Result", "check", "prove"]

_HOMES = {"BadInput": "run.errors", "InputError": "language"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'checker' has no attribute {name!r}")
    return getattr(import_module(f"checker.{_HOMES.get(name, 'python.interface')}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
