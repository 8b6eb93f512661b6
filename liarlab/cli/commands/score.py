"""`liarlab score`: which lies do your own tests notice?"""

import json
import sys
from pathlib import Path
from typing import Any

import click

from liarlab.cli import terminal
from liarlab.cli.parsing import CommandWithRest, ManyWords
from liarlab.errors import LabError
from liarlab.scoring.accepted import DEFAULT_FILE
from liarlab.scoring.score import score

COLOURS = {
    "✓": "green",
    "✗": "bold red",
    "⚠": "bold yellow",
    "?": "yellow",
    "OK": "green",
    "FAILED": "bold red",
}


@click.command(
    cls=CommandWithRest,
    options_metavar="[OPTIONS] -- TEST ...",
    epilog="Tests in Python need no edits. With --server or --url, the tests must find their "
    "server in LIARLAB_SERVER, a JSON array of the command's words, or in LIARLAB_URL. Exit 0: "
    "every lie was caught or is accepted. 1: a new miss, or an error. 2: there is no score.",
)
@click.option("--html", type=Path, metavar="FILE", help="Also write a page with every reply.")
@click.option("--accept", is_flag=True, help="Accept today's misses, so that only new ones fail.")
@click.option(
    "--accept-file", default=DEFAULT_FILE, metavar="FILE", help=f"Default: {DEFAULT_FILE}."
)
@click.option("--server", metavar='"CMD"', help="Put the lies in front of this stdio MCP server.")
@click.option(
    "--url", metavar="URL", help="Put the lies in front of a running HTTP API or MCP server."
)
@click.option(
    "--mutant",
    "mutants",
    cls=ManyWords,
    multiple=True,
    metavar="ID ...",
    help='Only the lies whose ids start so, such as "GET /books". --json shows the ids.',
)
@click.option(
    "--mutant-file",
    type=Path,
    metavar="FILE",
    help="Your own mutants, or a lab.Contract. Just those are tried, unless --mutant names others.",
)
@click.option(
    "--allow-host",
    "allow_hosts",
    multiple=True,
    metavar="HOST",
    help="Let the tests reach this other machine, on every run.",
)
@click.option("--jobs", default=1, metavar="N", help="Runs of the tests at a time. Default: 1.")
@click.option(
    "--timeout",
    type=float,
    metavar="SECONDS",
    help="For each run of the tests. Default: five times the first run, plus 20.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(as_json: bool, rest: list[str], **options: Any) -> int:
    """Which lies do your own tests notice?"""
    if not rest:
        raise LabError("Name your tests after --, as in: liarlab score -- pytest")
    result = score(rest, **options)
    if as_json:
        print(json.dumps(result.to_json(), indent=2))
        print(f"{result.note}\n{result.summary}".strip(), file=sys.stderr)
    else:
        for line in result.lines():
            terminal.say(line, next((COLOURS[x] for x in COLOURS if line.startswith(x)), ""))
    return result.exit_code
