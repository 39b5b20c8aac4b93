import contextlib
import os
import tempfile
from pathlib import Path

import click

from benchmarks import commands, grids, peers
from checker.run import library
from checker.run.options import processors

PARTS = ["start-up", "library", "scaling", "grids", "peers"]


@click.command()
@click.argument("folder", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Measure this part alone.")
@click.option("--timeout", type=float, default=5, show_default=True, help="For each claim of the folder.")
def main(folder, only, timeout):
    """Measure the checker, and compare it with Z3 and cvc5 on the claims in FOLDER. Prints Markdown tables."""
    measures = [commands.start_up, commands.whole_library, commands.scaling, grids.measure]
    measures.append(lambda: peers.measure(folder, timeout, processors()))
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        # An installed package has its byte code compiled. The first run of each command sees to the rest.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=os.path.join(scratch, "bytes"))
        commands.run("-m", "compileall", "-q", library.LEMMAS)
        os.environ["XDG_CACHE_HOME"] = os.path.join(scratch, "cache")
        for part, measure in zip(PARTS, measures, strict=True):
            if part in (only or PARTS):
                print(f"\n## {part}\n", flush=True)
                measure()


main(prog_name="python -m benchmarks")
