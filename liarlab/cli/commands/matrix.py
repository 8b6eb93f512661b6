"""`liarlab matrix`: every clause against every bundled server, or client."""

import json
import sys

import click

from liarlab.bundled.contract import ServerContract
from liarlab.cli import terminal
from liarlab.cli.parsing import Command
from liarlab.clients.contract import ClientContract
from liarlab.display.spinner import working


@click.command(cls=Command)
@click.option("--clients", is_flag=True, help="The client's clauses and the bundled clients.")
@click.option("--fresh", is_flag=True, help="Reuse no process (for servers, takes minutes).")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(clients: bool, fresh: bool, as_json: bool) -> int:
    """Every clause against every bundled server, or client."""
    contract = ClientContract(fresh=fresh) if clients else ServerContract(fresh=fresh)
    with working("Probing", len(contract.mutants) + 1) as step:
        matrix = contract.matrix(step)
    if not as_json:
        return terminal.matrix(matrix)
    print(json.dumps(matrix.to_json(), indent=2))
    for problem in matrix.problems:
        print(f"FAILED: {problem.sentence}", file=sys.stderr)
    return 0 if matrix else 1
