"""A summary in Markdown, for a CI job's page or a pull request."""

import re

from checker.report import words
from checker.run.gate import Status
from checker.run.result import Run


def of_run(run: Run) -> str:
    lines = [f"## {words.outcome(run)}", "", f"{words.summary(run)}.", ""]
    for result in run.results:
        if result.status is not Status.PASSED:
            lines += [f"### {code(result.claim.id)}: {words.headline(result)}", ""]
            lines += [code(words.place(result.claim)), "", block(words.explanation(result)), ""]
    lines += ["| verdict | claim | source | note |", "| --- | --- | --- | --- |"]
    for result in run.results:
        verdict = words.headline(result) if result.status is Status.PASSED else f"**{words.headline(result)}**"
        cells = map(code, [result.claim.id, words.origin(result.claim), words.note(result)])
        lines.append("| " + " | ".join([verdict, *[cell.replace("|", "\\|") for cell in cells]]) + " |")
    return "\n".join(lines) + "\n"


def of_error(message: str) -> str:
    return f"## Failed: bad input.\n\n{block(message)}\n"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *[len(run) + 1 for run in re.findall("`+", text)]])


def code(text: str) -> str:
    """What the user wrote goes into a code span, the one place where no markup, link or mention is acted on."""
    fence, padding = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{padding}{words.visible(text)}{padding}{fence}" if text else ""


def block(text: str) -> str:
    return "\n".join([_fence(text, 3) + "text", *map(words.visible, text.splitlines()), _fence(text, 3)])
