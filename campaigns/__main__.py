import sys
from importlib import import_module

import click

from campaigns.harness import run_cases

NAMES = ["claims", "certificates", "rewrites", "intervals", "grids", "readers", "storage"]
NAMES += ["kernel_mutants", "lemma_mutants", "construction_mutants"]


@click.command()
@click.argument("name", type=click.Choice(NAMES))
@click.option("--size", type=click.IntRange(1), help="Cases.  [default: the full campaign]")
@click.option("--start", type=click.IntRange(0), default=0, help="The first case. With --size 1, repeats a fault.")
@click.option("--seed", type=int, default=0)
@click.option("--jobs", type=click.IntRange(1), default=1)
@click.option("--minutes", type=float, help="Stop after this long, with the figures so far.")
def main(name, size, start, seed, jobs, minutes):
    """Try to make the checker lie. Prints each fault and then the counts; the exit status is 1 if there is a fault."""
    campaign = import_module(f"campaigns.{name}")
    tally = run_cases(campaign, range(start, start + size if size else campaign.SIZE), seed, jobs, minutes, click.echo)
    for label, count in [("cases", tally.cases), *sorted(tally.counts.items()), ("faults", len(tally.faults))]:
        click.echo(f"{count:>10,}  {label}")
    sys.exit(bool(tally.faults))


main(prog_name="python -m campaigns")
