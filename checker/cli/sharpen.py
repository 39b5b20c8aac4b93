"""How large and how tight: `threshold` and `tighten`."""

import time
from dataclasses import replace

import click

from checker.cli import output
from checker.cli.request import Request, takes
from checker.cli.show import find
from checker.kernel.evaluate import decide
from checker.kernel.terms import apply
from checker.language import read_point
from checker.language.claims import Claim, Lemma
from checker.language.printing import text
from checker.report import as_json, terminal, words
from checker.run import variants
from checker.run.constants import Constant, constants_of
from checker.run.deadline import until
from checker.run.errors import BadInput
from checker.run.gate import Status
from checker.run.papers import Papers
from checker.run.result import Edge
from checker.run.workers import Lost, attempt

names_argument = click.argument("names", nargs=-1, required=True, metavar="ID [PATH]...")
TIMEOUTS = 3  # of time for the search, for each constant


def _one_claim(request: Request, names: tuple[str, ...]) -> tuple[list[Lemma], Claim]:
    lemmas, claims = find(request, names)
    if len(claims) > 1:
        raise BadInput(f"That names {len(claims)} claims, such as {claims[0].id} and {claims[1].id}. Name one.")
    if claims[0].construction or claims[0].is_fact:
        raise BadInput(
            f"{claims[0].id} is {'a cited fact' if claims[0].is_fact else 'a check in Python'}, which has no proof."
        )
    return lemmas, claims[0]


@click.command("threshold")
@names_argument
@click.option("--at", multiple=True, metavar="eps=1/6,theta=1", help="Values for what the threshold depends on.")
@takes("timeout", "format")
def threshold_command(request: Request, names: tuple[str, ...], at: tuple[str, ...]) -> Status:
    """Say how large the N of a `for large` claim must be, or how small the X of a `for small` claim.

    With a value for each parameter that is the least threshold, and otherwise a formula in the parameters.
    """
    lemmas, claim = _one_claim(request, names)
    if (limit := claim.statement.limit) is None:
        raise BadInput(f"{claim.id} has no `for large` or `for small`, and so no threshold.")
    values = read_point(", ".join(at), claim) if at else {}
    for name, value in values.items():
        if name in (limit.variable, limit.constant) or value.op == "list":
            raise BadInput(f"--at takes numbers that the threshold may depend on, and {name.value} is none.")
        if name.op == "int" and decide(apply("whole", value), {}) != "true":
            raise BadInput(f"{name.value} is a whole number, and {text(value)} is not.")
    statement = variants.with_values(claim.statement, values)
    for hypothesis, written in zip(statement.hypotheses, words.hypotheses(claim), strict=False):
        if not hypothesis.free and decide(hypothesis, {}) in ("false", "undefined"):
            raise BadInput(f"These values do not meet the hypothesis {written}.")
    if values:
        claim = replace(claim, statement=statement, citations=(), cases=(), grid=())
    options = request.options(store=None, sharpen=True)
    run = request.run([claim], replace(options, timeout=TIMEOUTS * options.timeout), Papers(lemmas))
    details = [detail for result in run.results for detail in words.findings(result)]
    at_values = [words.Detail("at", [words.point(values)])] * bool(values)
    lines = [*map(terminal.heading, run.results), *terminal.details([*at_values, *details], output.width())]
    return request.report(run, lines, gates=False)


@click.command("tighten")
@names_argument
@click.option("--constant", "wanted", multiple=True, metavar="NUMBER", help="The number to change, wherever it stands.")
@takes("timeout", "format")
def tighten_command(request: Request, names: tuple[str, ...], wanted: tuple[str, ...]) -> Status:
    """Find the best value of a constant for which the claim is still proved, with a counterexample just beyond it.

    Without --constant, the three least round numbers of the claim and its hypotheses are tried in turn.
    """
    lemmas, claim = _one_claim(request, names)
    known = {
        spelling: value for value in constants_of(claim.statement) for spelling in (str(value), words.decimal(value))
    }
    if missing := [number for number in wanted if number not in known]:
        listed = ", ".join(map(str, dict.fromkeys(known.values()))) or "none"
        raise BadInput(f"{claim.id} has no constant {missing[0]}. It has {listed}.")
    options = request.options()
    run = request.run([claim], options, Papers(lemmas))
    if not run.results or run.results[0].verdict not in ("proved", "refuted"):
        request.report(run, terminal.overview(run, output.width()), gates=False)
        return run.status if run.status is not Status.PASSED else Status.SHORT
    (result,), edges = run.results, list[Edge]()
    chosen = [known[number] for number in wanted] or list(dict.fromkeys(known.values()))[:3]

    def search(constant: Constant) -> None:
        found = constant.edges(result.verdict == "refuted")
        until(time.monotonic() + TIMEOUTS * options.timeout, lambda: edges.extend(found))

    for value in chosen:
        if isinstance(lost := attempt(search, Constant(claim, value)), Lost):
            raise RuntimeError(lost.traceback)
    if request.format == "json":
        output.echo_json(
            {
                "id": claim.id,
                "verdict": result.verdict,
                "rests_on": list(result.rests_on),
                "constants": list(map(as_json.of_edge, edges)),
            }
        )
    else:
        details = [words.edge(edge) for edge in edges]
        details += [
            words.Detail(words.decimal(value), ["no best value was certified"])
            for value in chosen
            if all(edge.constant != value for edge in edges)
        ]
        output.echo([terminal.heading(result), *terminal.details(details, output.width())])
    return Status.PASSED if edges else Status.SHORT
