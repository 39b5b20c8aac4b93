"""The command line: one module for each command or family of commands."""

import atexit
import gc
import io
import os
import sys
import traceback
from importlib import import_module
from typing import Any

import click

from checker.run import GC_THRESHOLDS

# Each command's module and its line in --help. A module is loaded only when its command is run.
COMMANDS = {
    "check": ("check", "Check the claims in files and folders."),
    "all": ("check", "Check the lemma library that comes with the package."),
    "prove": ("prove", "Decide one formula."),
    "show": ("show", "Show a lemma or a claim in full, or at one point."),
    "list": ("show", "List claims without checking them."),
    "findings": ("show", "Print what is wrong or unsaid in a text, with counterexamples."),
    "threshold": ("sharpen", "Say how large the N of a `for large` claim must be."),
    "tighten": ("sharpen", "Find the best value of a constant of a claim."),
    "replay": ("check", "Check stored proofs with the kernel alone."),
    "init": ("paper", "Draft claims from a LaTeX paper."),
    "confirm": ("paper", "Record that claims say what the paper now says."),
    "coverage": ("paper", "Show which of the paper's steps the claims cover."),
    "latex": ("paper", "Print claims as LaTeX."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"checker.cli.{COMMANDS[cmd_name][0]}"), f"{cmd_name}_command")
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from checker.language.errors import suggestion

            advice = f" Did you mean check {args[0]}?" if args[0].endswith(".claims") else suggestion(args[0], COMMANDS)
            ctx.fail(f"There is no command {args[0]!r}.{advice}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, line) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> None:
        """A command returns its exit status. Python's own for an exception is 1, which here means a refuted claim."""
        from checker.run.gate import Status

        try:
            status = super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            status = Status.INTERRUPTED
        except Exception:
            click.echo(f"{traceback.format_exc(-20)}The checker crashed. That is a bug in the checker.", err=True)
            status = Status.BUG
        ctx.exit(int(status))


@click.group(cls=_Commands, context_settings={"max_content_width": 100, "help_option_names": ["-h", "--help"]})
@click.version_option(package_name="checker", message="checker %(version)s")
def commands() -> None:
    """Proves, refutes or checks the inequalities of theory papers, in exact and interval arithmetic.

    \b
    checker prove "exp(2*x) - 1 <= 3*x" --given "0 <= x <= 1/4"
    checker check paper.claims

    \b
    Exit status: 0 all as expected, 1 a verdict against expectation,
    2 bad input, 3 a verdict short of it, 4 a bug in the checker.
    """


def main() -> None:
    gc.set_threshold(*GC_THRESHOLDS)
    statuses: list[int] = []
    atexit.register(_leave, statuses)  # first, so that it runs last
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start threads that nothing here uses
    sys.stdout, sys.stderr = (stream or io.StringIO() for stream in (sys.stdout, sys.stderr))  # None if it is closed
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Greek name in an ASCII log
    try:
        commands(prog_name="checker")
    except SystemExit as done:
        statuses += [done.code] if isinstance(done.code, int) else []
        raise


def _leave(statuses: list[int]) -> None:
    """Freeing every object one by one would take a tenth of a short run."""
    for status in statuses:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
