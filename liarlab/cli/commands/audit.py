"""`liarlab audit`: every clause against anyone's server."""

from typing import Any

import click

from liarlab.cli.parsing import CommandWithRest
from liarlab.cli.reporting import joined, reports
from liarlab.errors import LabError
from liarlab.probe.audit import audit
from liarlab.report.report import Report

NAMES = ("tools", "other_tools", "only", "require")


@click.command(cls=CommandWithRest, options_metavar="[OPTIONS] (-- CMD ... | --url URL)")
@click.option("--url", help="A Streamable HTTP endpoint.")
@click.option("--tools", multiple=True, metavar="a,b,c", help="The tools it should list, in order.")
@click.option(
    "--cacheable", is_flag=True, help="Require cacheScope public, and a fixed ttlMs above 0."
)
@click.option("--call", multiple=True, metavar="TOOL[=JSON]", help="A harmless tool to call.")
@click.option("--change", multiple=True, metavar='"CMD"', help="A command that changes a list.")
@click.option("--read", multiple=True, metavar="URI", help="A resource to read. Repeatable.")
@click.option(
    "--header",
    "headers",
    multiple=True,
    metavar='"N: V"',
    help="A header to send with each request.",
)
@click.option(
    "--other-header",
    "other_headers",
    multiple=True,
    metavar='"N: V"',
    help="A second caller's header.",
)
@click.option("--other-env", multiple=True, metavar="N=V", help="A second caller's variable.")
@click.option("--other-tools", multiple=True, metavar="a,b", help="The second caller's tools.")
@click.option("--require", multiple=True, metavar="CLAUSE,...", help="Fail if one is unproven.")
@click.option("--only", multiple=True, metavar="CLAUSE,...", help="Judge only these clauses.")
@click.option("--skip", multiple=True, metavar="CLAUSE,...", help="Report these as unproven.")
@click.option("--timeout", default=30.0, metavar="SECONDS", help="Wait per answer. Default: 30.")
@reports
def command(
    call: tuple[str, ...],
    change: tuple[str, ...],
    skip: tuple[str, ...],
    rest: list[str],
    **options: Any,
) -> Report:
    """Check an MCP server against every clause.

    \b
    The clause ttl-valid checks tools/list. For another method, write
    ttl-valid@prompts/list.
    """
    if len(call) > 1 or len(change) > 1:
        raise LabError("Give --call and --change once each.")
    options |= {name: joined(options[name]) for name in NAMES}
    return audit(
        rest or None,
        call=next(iter(call), None),
        change=next(iter(change), None),
        skip=joined(skip) or (),
        **options,
    )
