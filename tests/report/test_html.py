"""The page in a real browser. CI installs Chromium; where there is none, those tests are skipped."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from gmpy2 import mpq

from checker.cli import commands
from checker.language import read_claim
from checker.report.html.curves import curves
from checker.report.html.plot import plot
from checker.run.decide import decide
from checker.run.options import Options

MARKUP = "</script><img src=x onerror=alert(1)>'><b>{{7*7}}&amp;"
CLAIMS = f"""lemma demo "{MARKUP} title"
  source thm:<i>a</i>
  real x
  int n
  claim tight: exp(2*x) - 1 <= 3*x
    given 0 <= x <= 1/4
    step 1.1
  claim wrong: n^2 <= 2^n
    given n >= 1
  claim eventually: n^3 <= 2^n
    for large n
  claim long: {" + ".join(f"x^{2 * k}" for k in range(1, 30))} >= 0
  claim unready: x = x
    draft {MARKUP}
  prose 1.2: {MARKUP}
lemma other
  real x
  fact trusted: sin(x) <= x
    given x >= 0
"""
TEX = r"""\begin{theorem}[<img src=x>]\label{thm:<i>a</i>}\end{theorem}
\begin{proof}\step{1}{1} $x$ \step{1}{2} \step{1}{<b>3}\end{proof}"""


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("page"))
        Path("a.claims").write_text(CLAIMS)
        Path("a.tex").write_text(TEX)
        Path("pyproject.toml").write_text('[tool.checker]\npaper = "a.tex"')
        for command, status in [(["confirm"], 0), (["check", "--html", "a.html"], 1)]:
            assert CliRunner().invoke(commands, command, catch_exceptions=False).exit_code == status
        return Path("a.html").absolute()


@pytest.fixture
def page(report, browser):
    """Offline, and failing the test if the page asks for anything else or reports any error."""
    page, events = browser.new_page(offline=True), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: events.append(what))
    page.on("request", lambda request: request.url == report.as_uri() or events.append(request))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert not events


def shown(page):
    return page.locator(".claim:visible .head b").all_inner_texts()


def test_search_and_filter_combine(page):
    assert len(shown(page)) == 6
    page.fill("#search", "2^N title")
    assert shown(page) == ["demo.wrong", "demo.eventually"] and page.locator(".lemma:visible").count() == 1
    page.select_option("#verdict", "failing")
    assert shown(page) == ["demo.wrong"] and page.inner_text("#shown") == "1 of 6"


def test_a_link_from_the_coverage_opens_a_claim_that_was_filtered_out(page):
    page.select_option("#verdict", "cited")
    assert shown(page) == ["other.trusted"]
    page.click("#coverage a:text('demo.tight')")
    assert page.is_visible("#claim-1 .proof p") and "the kernel's rules" in page.inner_text("#claim-1")


def test_markup_stays_text(page):
    assert page.inner_text("h2 >> nth=0") == f"demo {MARKUP} title"
    assert all(text in page.inner_text("#coverage") for text in [MARKUP, "thm:<i>a</i>", "<img src=x>", "1.<b>3"])
    assert page.locator("img").count() == 0 and page.locator("script").count() == 1


def test_claims_are_typeset_and_plotted(page):
    page.click("#claim-1 summary")
    top, bottom = [part.bounding_box() for part in page.locator("#claim-1 mfrac > *").all()]
    assert top["y"] + top["height"] <= bottom["y"]
    for number, mark, words in [(1, "tightest", "x = 0"), (2, "counterexample", "n = 3"), (3, "crossing", "n = 10")]:
        assert page.locator(f"#claim-{number} svg .{mark} circle").count() == 2
        assert words in page.text_content(f"#claim-{number} figcaption")


@pytest.mark.parametrize("width", [320, 1280])
def test_the_page_is_never_wider_than_the_window(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach((claim) => claim.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_bad_input_replaces_an_earlier_page(cli):
    cli("check", "--html", "a.html", text="lemma a\nclaim c: 1 < 2")
    assert "Passed" in Path("a.html").read_text()
    assert cli("check", "--html", "a.html", text="lemma a\nclaim c: 1 <b> 2").exit_code == 2
    page = Path("a.html").read_text()
    assert "Passed" not in page and "1 &lt;b&gt; 2" in page


def curves_of(*args, **options):
    return curves(decide(read_claim(*args, **options), Options()))


def test_the_curves_span_the_hypotheses_and_show_where_the_claim_fails():
    found = curves_of("y^2 <= x", ["y = 2*x", "0 <= x <= 1"])
    assert (found.variable.value, found.samples[0].x, found.samples[-1].x) == ("x", 0, 1)
    for sample in found.samples:
        assert sample.fails == (sample.x > mpq(1, 4)) and abs(sample.left - 4 * sample.x**2) < 1e-12


@pytest.mark.parametrize(
    ("formula", "options", "crossing"),
    [("1000*n <= n^2", {"large": "n"}, 1000), ("10^400*n <= n^2", {"large": "n"}, 10**400)]
    + [("100*x^2 <= x", {"small": "x"}, mpq(1, 100))],
    ids=["large", "beyond floats", "small"],
)
def test_the_crossing_is_where_the_sides_meet(formula, options, crossing):
    found = curves_of(formula, **options)
    assert abs(dict(found.marks)["crossing"].x / crossing - 1) < 1e-6
    assert "n" not in plot(found).paths["left"]  # no nan and no inf
