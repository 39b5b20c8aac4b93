"""The claim language: reading files and command-line fragments, and printing terms."""

from checker.language.errors import InputError, Problem
from checker.language.files import Reader, read_file, read_text
from checker.language.fragments import read_axis, read_claim, read_point

__all__ = ["InputError", "Problem", "Reader", "read_axis", "read_claim", "read_file", "read_point", "read_text"]
