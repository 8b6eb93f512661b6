"""`liarlab matrix`: every clause of a contract against every mutant and twin."""

import json
import sys
from contextlib import redirect_stdout

import click

from liarlab.bundled.contract import ServerContract
from liarlab.cli import terminal
from liarlab.cli.parsing import LabCommand
from liarlab.clients.contract import ClientContract
from liarlab.core.contract import BaseContract
from liarlab.display.spinner import working
from liarlab.own.from_file import contract_in
from liarlab.text import one_line


@click.command(cls=LabCommand)
@click.argument("file", required=False, metavar="[FILE[:NAME]]")
@click.option("--clients", is_flag=True, help="With no FILE: judge the course's MCP clients.")
@click.option("--fresh", is_flag=True, help="With no FILE: reuse no process (slow).")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(file: str | None, clients: bool, fresh: bool, as_json: bool) -> int:
    """Run each clause of a contract against each mutant and twin.

    FILE is a Python file that defines a lab.Contract. Without it, the course's own MCP servers
    are judged. Exit 0: each clause has a mutant that breaks it alone, and the real subject and
    its twins break none. 1: that is not so. 2: the contract could not run.
    """
    if file and (clients or fresh):
        raise click.UsageError("--clients and --fresh are for the bundled contracts, not a file.")
    bundled = ClientContract if clients else ServerContract
    contract: BaseContract = contract_in(file) if file else bundled(fresh=fresh)
    # What a user's check prints must not end up in the JSON.
    with working("Probing", len(contract.mutants) + 1) as step, redirect_stdout(sys.stderr):
        matrix = contract.matrix(step)
    if not as_json:
        return terminal.matrix(matrix, limits=bool(file))
    print(json.dumps(matrix.to_json(), indent=2))
    for problem in matrix.problems:
        print(f"FAILED: {one_line(problem.sentence)}", file=sys.stderr)
    return 0 if matrix else 1
