from dataclasses import replace
from xml.etree import ElementTree

import pytest
from click import unstyle
from markdown_it import MarkdownIt

from checker.language import read_text
from checker.language.claims import Place
from checker.report import as_json, github, junit, markdown, terminal, words
from checker.run.decide import decide
from checker.run.options import Options
from checker.run.result import Result, Run

HOSTILE = "<b>&amp; `a` | [x](y) **z** \x1b[31m\x00\n::error::%0A"
(LEMMA,) = read_text("lemma a\nreal x\nfact known: x^2 >= 0\nclaim user: x^2 > -1\nclaim wrong: x > 0")
FACT, USER, WRONG = LEMMA.claims
OUTPUTS = {
    "table": lambda run: unstyle("\n".join(terminal.overview(run, None))),
    "narrow table": lambda run: unstyle("\n".join(terminal.overview(run, 34))),
    "show": lambda run: unstyle("\n".join(terminal.lemmas_in_full([LEMMA], run, None))),
    "json": lambda run: str(as_json.of_run(run)),
    "junit": junit.of_run,
    "markdown": markdown.of_run,
    "github": lambda run: "\n".join(github.of_run(run)),
}


@pytest.fixture(scope="module")
def run():
    results = [Result(FACT, "unknown", "checked"), Result(USER, "proved", "proved", rests_on=("a.known",))]
    return Run([*results, decide(WRONG, Options())], 1.0)


@pytest.fixture
def hostile(run):
    claim = replace(WRONG, source=HOSTILE, text=HOSTILE, place=Place(HOSTILE + ",line=1", 5))
    return Run([replace(run.results[2], claim=claim)], 1.0)


@pytest.mark.parametrize("output", OUTPUTS)
def test_every_output_names_the_facts_that_a_claim_rests_on(run, output):
    assert "a.known" in OUTPUTS[output](Run([run.results[1]], 1.0))


def test_a_fact_is_cited_and_counted_apart(run):
    assert words.summary(run) == "3 claims: 1 proved from cited facts, 1 refuted, 1 cited"
    assert OUTPUTS["table"](run).splitlines()[1].split()[:2] == ["cited", "a.known"]
    assert [as_json.of_result(run.results[0])[name] for name in ("verdict", "fact")] == ["checked", True]


def test_a_narrow_terminal_gets_fewer_columns_and_wrapped_text(run):
    assert max(map(len, OUTPUTS["narrow table"](run).splitlines())) <= 34


def test_junit_tells_failures_from_bugs_and_skips(run):
    others = [Result(USER, "unknown", bug="oops", reason="oops"), Result(USER, "checked", skipped=True)]
    root = ElementTree.fromstring(junit.of_run(Run([*run.results, *others], 1.0)))
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["5", "1", "1", "1"]
    assert "at x = 0" in root.find(".//failure").text


def test_an_interrupted_run_is_red_in_junit(run):
    assert ElementTree.fromstring(junit.of_run(Run(run.results[:1], 1.0, unfinished=2))).get("errors") == "1"


def test_markup_stays_text_in_junit(hostile):
    assert words.visible(HOSTILE) in ElementTree.fromstring(junit.of_run(hostile)).find(".//failure").text


def test_markup_stays_text_in_markdown(hostile):
    html = MarkdownIt("commonmark").enable("table").render(markdown.of_run(hostile))
    assert "<b>" not in html and "<a " not in html and "<strong>z" not in html
    assert "<td><code>&lt;b&gt;&amp;amp; `a` | [x](y) **z**" in html


def test_markup_stays_text_in_an_annotation(hostile):
    (annotation,) = github.of_run(hostile)
    _, properties, message = annotation.split("::", 2)
    assert "\n" not in annotation and "%250A" in message
    assert [part.split("=")[0] for part in properties.split(",")] == ["error file", "line", "col", "title"]


def test_control_characters_never_reach_the_terminal(hostile):
    shown = "\n".join(terminal.overview(hostile, None))
    assert "\x00" not in shown and "\ufffd[31m" in shown
