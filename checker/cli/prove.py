"""`prove`: one formula, with no file."""

import click

from checker.cli import output
from checker.cli.request import Request, takes
from checker.paper.pasted import is_latex, read_pasted
from checker.report import terminal
from checker.run.gate import Status
from checker.run.papers import Papers
from checker.run.project import paper_of


# A formula may start with a minus sign, so this command has no short options and reads what is unknown as text.
@click.command("prove", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", nargs=-1, required=True, metavar="FORMULA")
@click.option("--given", multiple=True, metavar="FORMULA", help="Hypotheses, with commas between them.")
@click.option("--int", "ints", multiple=True, metavar="NAMES", help="The integer variables. The others are real.")
@click.option("--for-large", metavar="NAME", help="Claim it from some threshold on.")
@click.option("--for-small", metavar="NAME", help="Claim it for all small enough positive values.")
@click.option("--depending-on", multiple=True, metavar="NAMES", help="What the threshold may depend on.")
@takes("timeout", "grid_only", "grid", "points", "format", "html")
def prove_command(
    request: Request,
    words: tuple[str, ...],
    given: tuple[str, ...],
    ints: tuple[str, ...],
    for_large: str | None,
    for_small: str | None,
    depending_on: tuple[str, ...],
) -> Status:
    """Decide one formula, for all values of its variables that meet the hypotheses.

    The formula and the hypotheses may be LaTeX, in single quotes, with the macros of a linked paper.

    \b
    checker prove "exp(2*x) - 1 <= 3*x" --given "0 <= x <= 1/4"
    checker prove "n^3 <= 2^n" --int n --for-large n
    """
    formula, settings = _one_formula(words), request.settings
    macros = paper_of(settings).macros if settings.paper and any(map(is_latex, [formula, *given])) else None
    claim = read_pasted(formula, given, ints, for_large, depending_on, for_small, macros)
    run = request.run([claim], request.options(store=None, explain=True, sharpen=True))
    request.write_page(run, Papers())
    lines = terminal.answer(run.results[0], output.width()) if run.results else ["Interrupted."]
    return request.report(run, lines, gates=False)


def _one_formula(words: tuple[str, ...]) -> str:
    known = [name for option in prove_command.params for name in option.opts]
    for word in words:
        if word.startswith("--") and word[2:3].isalpha():
            raise click.NoSuchOption(word.partition("=")[0], possibilities=known)
    if words[1:]:
        raise click.UsageError("Give one formula, in quotes. Quote each option's value as well.")
    return words[0]
