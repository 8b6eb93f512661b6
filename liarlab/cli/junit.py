"""An audit as JUnit XML, which CI systems show as a list of tests."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from liarlab.errors import LabError
from liarlab.report.report import Report
from liarlab.text import printable


def of_report(report: Report) -> bytes:
    """An unproven clause is a skipped test."""
    suite = Element("testsuite")
    for id, line in report.lines.items():
        kind = "failure" if line.failed else "skipped" if line.verdict == "unproven" else None
        add_case(suite, id, kind, line.evidence, *line.details)
    if not (report.ok or report.failed):  # CI would show a file of skips as green
        add_case(suite, "audit", "failure", report.summary)
    SubElement(suite, "system-out").text = "\n".join(report.notes)
    return document(suite)


def of_error(error: LabError) -> bytes:
    suite = Element("testsuite")
    add_case(suite, "audit", "error", printable(str(error)))
    return document(suite)


def add_case(suite: Element, name: str, kind: str | None, *text: str) -> None:
    case = SubElement(suite, "testcase", classname="liarlab", name=name)
    if kind:
        SubElement(case, kind, message=text[0]).text = "\n".join(text)


def document(suite: Element) -> bytes:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    suite.set("name", "liarlab")
    for attribute, tag in tags.items():
        suite.set(attribute, str(len(list(suite.iter(tag)))))
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True))
