"""The options and the output that `audit` and `audit-client` share."""

import json
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from liarlab.cli import junit
from liarlab.errors import LabError
from liarlab.report.report import Report

# A line of the report that starts so is the audit's own, and never a server's text.
COLOURS = {"FAIL": "red", "NOT OK": "red", "No failure seen": "yellow", "OK": "green"}


def reports(audit: Callable[..., Report]) -> Callable[..., int]:
    """Turn a function that returns a report into a command that prints it, with an exit code."""

    @click.option("--verbose", is_flag=True, help="Show the evidence of every clause.")
    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @click.option("--junit", "xml", type=Path, metavar="FILE", help="Also write JUnit XML.")
    @wraps(audit)
    def command(verbose: bool, as_json: bool, xml: Path | None, **options: Any) -> int:
        # An earlier run's green file must not outlive a run that fails, or is stopped.
        write(xml, junit.of_error(LabError("The audit did not finish.")))
        try:
            report = audit(**options)
        except LabError as error:
            write(xml, junit.of_error(error))
            raise
        write(xml, junit.of_report(report))
        if as_json:
            print(json.dumps(report.to_json(), indent=2))
            sys.stderr.writelines(f"{note}\n" for note in report.notes)
        else:
            for line in report.to_text(verbose=verbose).split("\n"):
                colour = next((COLOURS[word] for word in COLOURS if line.startswith(word)), None)
                click.secho(line, fg=colour)
        return 0 if report else 1

    return command


def write(file: Path | None, content: bytes) -> None:
    if file:
        file.expanduser().parent.mkdir(parents=True, exist_ok=True)
        file.expanduser().write_bytes(content)


def joined(values: tuple[str, ...]) -> str | None:
    """A repeatable option of names, as one list with commas. None if it was not given."""
    return ",".join(values) if values else None
