"""`liarlab lie`: anyone's server, with lies applied."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import click

from liarlab.cli.parsing import CommandWithRest, ManyWords
from liarlab.errors import LabError
from liarlab.liar.choice import chosen
from liarlab.liar.library import load
from liarlab.liar.serve import serve_foreign
from liarlab.text import printable
from liarlab.transports.listings import LISTINGS

OTHER_METHODS = (
    "A lie is about tools/list. For another method, write ID@METHOD, as in no-ttl@prompts/list. "
    f"The methods are: {', '.join(LISTINGS)}."
)


@click.command(cls=CommandWithRest, options_metavar="--mutant ID ... (-- CMD ... | --url URL)")
@click.option("--mutant", cls=ManyWords, multiple=True, metavar="ID ...", help="Lies to tell.")
@click.option(
    "--mutant-file",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Your own mutants. All of them apply, unless --mutant names some.",
)
@click.option(
    "--change-file",
    type=Path,
    metavar="FILE",
    help="Some mutants, such as changes-early, change a list whenever this file is touched.",
)
@click.option("--url", metavar="URL", help="Your server, if it speaks Streamable HTTP.")
@click.option(
    "--http",
    type=int,
    metavar="PORT",
    help="Serve HTTP on this port of 127.0.0.1. 0 picks a free one.",
)
@click.option(
    "--list", "list_only", is_flag=True, help="List the mutants and twins, or those named."
)
@click.option("--journal", type=Path, hidden=True)
def command(
    mutant: Sequence[str],
    mutant_file: Sequence[Path],
    change_file: Path | None,
    url: str | None,
    http: int | None,
    list_only: bool,
    journal: Path | None,
    rest: list[str],
) -> int:
    """Put lies in the replies of your MCP server.

    Have your client run this in place of the server's command. With --url or --http, it prints
    the URL to use.
    """
    files = [file.expanduser() for file in mutant_file]
    if list_only:
        print(printable("\n".join(listing(mutant, files))))
        return 0
    if bool(rest) == (url is not None):
        raise LabError(
            "Name the server's command after --, as in: lie --mutant no-ttl -- node s.js. "
            "Or give --url URL in its place."
        )
    return serve_foreign(rest if url is None else url, mutant, files, change_file, http, journal)


def listing(named: Sequence[str], files: Sequence[Path]) -> list[str]:
    from liarlab.display.columns import columns  # rich would add a third to each relay's start

    library, ids = chosen(load(), named, files)
    lies = sorted(library.resolve(ids if named else library.lies), key=lambda lie: not lie.breaks)
    rows = [("id", "breaks", "what it does")]
    rows += [(lie.id, lie.breaks or "nothing: a twin", lie.sentence) for lie in lies]
    table = columns(rows)
    return table if named else [*table, "", *textwrap.wrap(OTHER_METHODS, 80)]
