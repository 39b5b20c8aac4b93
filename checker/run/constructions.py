"""One check in Python to one result: `checked` or `refuted` at best, and on the word of that Python."""

import time
from pathlib import Path

from checker.constructions import files, trials
from checker.language import InputError
from checker.run.deadline import until
from checker.run.result import Result
from checker.run.sources import is_unloaded

NOT_RUN = "its Python was not run: if you trust the file, add --run-python"


def try_out(result: Result, moment: float) -> None:
    """Runs the result's check until `time.monotonic()` reaches `moment`."""
    claim, start = result.claim, time.monotonic()
    if is_unloaded(claim):
        result.reason = NOT_RUN
        return
    trial = result.trial = trials.Trial()

    def work() -> None:
        with files.loaded(Path(claim.place.file)) as (_, checks):
            if claim.name in checks:
                trials.run(checks[claim.name], trial)
            else:
                trial.error = "the check has left its file"

    try:
        until(moment, work)
    except InputError as error:
        trial.error = str(error)
    result.seconds = time.monotonic() - start
    if trial.counterexample:
        result.verdict = "refuted"
    elif trial.error or trial.doubt:
        result.reason = trial.error or trial.doubt
    elif trial.is_finished:
        result.verdict = "checked"
    else:
        result.reason = f"it ran out of time after {trial.instances:,} instances"
