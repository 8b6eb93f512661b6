"""A report as plain text that reads at 80 columns."""

import textwrap
from collections.abc import Iterable

from liarlab.display.columns import columns
from liarlab.report.findings import Finding, Findings

WIDTH = 80
INDENT = "    "


def whole(protocol: str, findings: Findings, closing: Iterable[str], *, verbose: bool) -> str:
    shown = findings.failures | (findings if verbose else {})
    parts = [
        [f"Protocol {protocol}"],
        *(entry(id, finding) for id, finding in shown.items()),
        grid(findings),
        advice(findings),
        [wrapped(sentence, "", "  ") for sentence in closing],
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)


def wrapped(text: str, first: str, later: str) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
    )


def entry(id: str, found: Finding) -> list[str]:
    word = "FAIL" if found.failed else found.verdict
    body = [wrapped(text, INDENT, INDENT + "  ") for text in (found.evidence, *found.details)]
    return [wrapped(f"{word} {id} ({found.rule}): {found.claim}", "", INDENT + "  "), *body]


def mark(found: Finding | None) -> str:
    if found is None:
        return ""
    return "FAIL" if found.failed else "pass" if found.verdict == "pass" else "?"


def grid(findings: Findings) -> list[str]:
    methods = findings.headings
    rows = [[name, *(mark(row.get(x)) for x in methods)] for name, row in findings.grid.items()]
    if rows and len(methods) > 1:
        rows.insert(0, ["(? is unproven)", *methods.values()])
    return columns(rows, gap=1)


def advice(findings: Findings) -> list[str]:
    rows = columns([input, ", ".join(names)] for input, names in findings.to_prove.items())
    lines = ["To prove more, pass:", *(wrapped(row, "  ", INDENT) for row in rows)] if rows else []
    if rest := findings.out_of_reach:
        lines.append(wrapped(f"Unproven for other reasons: {', '.join(rest)}.", "", "  "))
    return lines
