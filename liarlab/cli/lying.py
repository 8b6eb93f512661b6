"""The command line of servers/lying.py."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from liarlab.cli.main import run
from liarlab.cli.parsing import LabCommand, ManyWords
from liarlab.liar.account import Account
from liarlab.liar.choice import chosen
from liarlab.liar.library import load
from liarlab.liar.lifetime import remark_on_stderr
from liarlab.liar.mutant import Lie
from liarlab.liar.serve import engine_for, serve_command


def serve_lies(folder: Path, *, always: Lie) -> int:
    """The body of lying.py: relay `folder`/good.py, with the lies that the command line names."""

    @click.command(cls=LabCommand, context_settings={"help_option_names": ["-h", "--help"]})
    @click.option("--twin", multiple=True, metavar="ID", help="An honest twin to be. Repeatable.")
    @click.option("--mutant", cls=ManyWords, multiple=True, metavar="ID ...", help="Lies to tell.")
    @click.option("--mutant-file", type=Path, multiple=True, metavar="FILE", help="Your own lies.")
    @click.option("--change-file", type=Path, metavar="FILE", help="Touch it to change the list.")
    @click.option("--http", type=int, metavar="PORT", help="Serve HTTP on loopback, not stdio.")
    @click.option("--warm", is_flag=True, hidden=True)
    def command(
        twin: Sequence[str],
        mutant: Sequence[str],
        mutant_file: Sequence[Path],
        change_file: Path | None,
        http: int | None,
        warm: bool,
    ) -> int:
        """The lying server. By default it is the `worse` server, which tells four lies."""
        if warm:  # its file holds the lessons' own lies, some of which no clause covers
            library, ids = load(folder).with_file(*mutant_file), list[str]()
        else:
            library, ids = chosen(load(folder), mutant, mutant_file)
        lies = [always, *library.resolve([*twin, *ids] or ["worse"])]
        engine = engine_for(lies, change_file, Account(remark_on_stderr), http=http is not None)
        good = [sys.executable, str(folder / "good.py")]
        return serve_command(good, engine, http, bundled=True, warm=library if warm else None)

    return run(command, "lying.py")
