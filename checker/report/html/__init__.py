"""One page that needs no other file and no network. Its libraries are loaded only when a page is written."""

from checker.run.papers import Papers
from checker.run.result import Run


def of_run(run: Run, papers: Papers) -> str:
    from checker.report.html.page import render_run

    return render_run(run, papers)


def of_error(message: str) -> str:
    """Bad input, so that an earlier green page is not read in its place."""
    from checker.report.html.page import render

    return render(outcome="Failed: bad input.", tone="bad", error=message)
