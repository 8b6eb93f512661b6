"""`liarlab audit-client`: the client's clauses against anyone's client."""

import click

from liarlab.cli.parsing import CommandWithRest
from liarlab.cli.reporting import joined, reports
from liarlab.clients.audit import audit_client
from liarlab.errors import LabError
from liarlab.report.report import Report


@click.command(cls=CommandWithRest, options_metavar="[OPTIONS] -- DRIVER ...")
@click.option("--caches", is_flag=True, help="It claims to cache: fail if it reuses nothing.")
@click.option("--require", multiple=True, metavar="CLAUSE,...", help="Fail if one is unproven.")
@click.option("--timeout", default=30.0, metavar="SECONDS", help="Wait per answer. Default: 30.")
@reports
def command(caches: bool, require: tuple[str, ...], timeout: float, rest: list[str]) -> Report:
    """Check how an MCP client caches.

    A driver wraps the client. It finds the server in LIARLAB_URL, and answers each line of stdin
    with one line. T is a bearer token.

    \b
    {"token": T, "ask": "tools"}           -> {"names": [every name]}
    {"token": T, "ask": "read", "uri": U}  -> {"text": the first text}
    {"token": T, "ask": "prompts"}         -> {"names": [every name]}
    any of them                            -> {"error": "..."}

    It is asked for prompts only if its answers also hold "can": ["prompts"].
    """
    if not rest:
        raise LabError("Put the driver's command after --, as in: audit-client -- node driver.mjs")
    return audit_client(rest, caches=caches, require=joined(require), timeout=timeout)
