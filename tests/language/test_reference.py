import re
from pathlib import Path

from checker.language import limits, read_text

REFERENCE = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")


def test_the_examples_of_the_reference_are_read():
    examples = re.findall(r"```\n(lemma .*?)```", REFERENCE, re.DOTALL)
    assert examples
    for example in examples:
        assert [lemma.name for lemma in read_text(example)] == re.findall(r"^lemma (\w+)", example, re.MULTILINE)


def test_the_reference_states_the_limits_in_force():
    table = REFERENCE.partition("## Size limits")[2]
    stated = [int(figure.replace(",", "")) for figure in re.findall(r"\| ([\d,]+)", table)]
    names = ["FILE_BYTES", "DIGITS", "WRITTEN_DEPTH", "TERM_DEPTH", "DISTINCT_TERMS", "BINDER_COPIES", "INCLUDE_DEPTH"]
    assert stated == [getattr(limits, name) for name in names]
