"""JUnit XML: a suite for each file, a case for each claim."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from checker.report import words
from checker.report.words import visible
from checker.run.gate import Status
from checker.run.result import Result, Run


def of_run(run: Run) -> str:
    files: dict[str, list[Result]] = {}
    for result in run.results:
        files.setdefault(visible(words.file_name(result.claim.place.file)), []).append(result)
    suites = [_suite(name, results) for name, results in files.items()]
    return _document([*suites, _error_suite(words.outcome(run))] if run.unfinished else suites, run.seconds)


def of_error(message: str) -> str:
    """Bad input, as a report that is red, so that an earlier green one is not shown in its place."""
    return _document([_error_suite(message)], 0)


def _document(suites: Sequence[Element], seconds: float) -> str:
    root = Element("testsuites", name="checker", time=f"{seconds:.3f}")
    root.extend(suites)
    for element in [root, *suites]:
        for name, tag in [("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")]:
            element.set(name, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _error_suite(message: str) -> Element:
    lines, suite = [visible(line) for line in message.splitlines()], Element("testsuite", name="checker")
    case = SubElement(suite, "testcase", classname="checker", name="run")
    SubElement(case, "error", message=lines[0]).text = "\n".join(lines)
    return suite


def _suite(file: str, results: Sequence[Result]) -> Element:
    suite = Element("testsuite", name=file, time=f"{sum(result.seconds for result in results):.3f}")
    for result in results:
        claim = result.claim
        case = SubElement(suite, "testcase", classname=claim.lemma, name=claim.id, time=f"{result.seconds:.3f}")
        case.attrib |= {"file": file, "line": str(claim.place.line)}
        properties = SubElement(case, "properties")
        for name, value in [("verdict", words.verdict(result)), *[("rests_on", fact) for fact in result.rests_on]]:
            SubElement(properties, "property", name=name, value=value)
        if result.skipped and result.status is Status.PASSED:
            SubElement(case, "skipped", message=visible(result.reason))
        elif result.status is Status.PASSED:
            SubElement(case, "system-out").text = f"{words.headline(result)}\n{words.explanation(result)}"
        else:
            problem = SubElement(case, "error" if result.bug else "failure", message=words.headline(result))
            problem.text = words.explanation(result)
    return suite
