"""A report as plain text that reads at 80 columns."""

import textwrap
from collections.abc import Iterable, Mapping

from liarlab.report.lines import Line, Lines

WIDTH = 80
INDENT = "    "


def whole(protocol: str, lines: Lines, closing: Iterable[str], *, verbose: bool) -> str:
    rest = {id: line for id, line in lines.items() if verbose and not line.failed}
    parts = [
        [f"Protocol {protocol}"],
        *(entry(id, line) for id, line in (lines.failures | rest).items()),
        grid(lines.headings, lines.grid),
        advice(lines),
        [wrapped(sentence, "", "  ") for sentence in closing],
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)


def wrapped(text: str, first: str, later: str) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
    )


def entry(id: str, line: Line) -> list[str]:
    word = "FAIL" if line.failed else line.verdict
    body = [wrapped(text, INDENT, INDENT + "  ") for text in (line.evidence, *line.details)]
    return [wrapped(f"{word} {id} ({line.rule}): {line.claim}", "", INDENT + "  "), *body]


def mark(line: Line | None) -> str:
    if line is None:
        return ""
    return "FAIL" if line.failed else "pass" if line.verdict == "pass" else "?"


def grid(headings: Mapping[str, str], rows: Mapping[str, Mapping[str, Line]]) -> list[str]:
    if not rows:
        return []
    table = [[name, *(mark(row.get(method)) for method in headings)] for name, row in rows.items()]
    if len(headings) > 1:
        table.insert(0, ["(? is unproven)", *headings.values()])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    widths[0] += 1
    return [" ".join(map(str.ljust, row, widths)).rstrip() for row in table]


def advice(lines: Lines) -> list[str]:
    width = max(map(len, lines.to_prove), default=0) + 4
    rows = [
        wrapped(", ".join(names), f"  {input}".ljust(width), " " * width)
        for input, names in lines.to_prove.items()
    ]
    rows = ["To prove more, pass:", *rows] if rows else []
    if lines.out_of_reach:
        rows.append(
            wrapped(f"Unproven for other reasons: {', '.join(lines.out_of_reach)}.", "", "  ")
        )
    return rows
