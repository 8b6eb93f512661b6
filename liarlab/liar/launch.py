"""Start `liarlab lie` from Python: as a command for someone else to run, or as an HTTP front."""

import re
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import Any

from liarlab.errors import LabError
from liarlab.liar.choice import chosen, own_lie, pickled
from liarlab.liar.library import load
from liarlab.liar.mutant import Lie
from liarlab.paths import new_path
from liarlab.transports.command import Command, argv_of
from liarlab.transports.relay_notes import FRONTS
from liarlab.transports.stdio import StdioLink
from liarlab.transports.url import is_url

OWN_LIES = """\
from liarlab.liar.choice import unpickled
globals().update({{lie.id: lie for lie in unpickled({!r})}})
"""


def relay_command(server: Command, ids: Sequence[str], files: Sequence[Path]) -> list[str]:
    words = [sys.executable, "-P", "-m", "liarlab", "lie"]
    for id in ids:
        words += ["--mutant", id]
    for file in files:
        words += ["--mutant-file", str(file.resolve())]
    return [*words, *(["--url", str(server)] if is_url(server) else ["--", *argv_of(server)])]


def url_of(link: StdioLink) -> str:
    """The address that an HTTP server reports on stderr once it listens."""

    def reported() -> list[str]:
        return re.findall(r"running on (http://127\.0\.0\.1:\d+)\D", link.process.stderr)

    if not link.wait(reported, time.monotonic() + link.timeout):
        raise link.error("The HTTP server did not report its address.")
    # A server behind the relay shares its stderr, and is started only after this line.
    return reported()[0] + "/mcp"


def lie(
    command: Command, *mutants: str | Callable[..., Any], mutant_file: str | Path | None = None
) -> Command:
    """The same server with these lies applied: a command for a command, and a URL for a URL.

    A mutant is an id or a function of your own. A front for a URL lasts as long as this process.
    """
    library = load()
    ids: list[str] = []
    own: dict[str, Lie] = {}
    for given in mutants:
        if isinstance(given, str):
            ids.append(given)
        elif (mutant := own_lie(given)) in library.lies.values():
            ids.append(mutant.id)
        else:  # two lambdas share a name, and a lesson's own no_ttl shares the library's
            names = chain([mutant.id], (f"{mutant.id}-{n}" for n in count(2)))
            ids.append(next(id for id in names if id not in (*library.lies, *own, "good", "worse")))
            own[ids[-1]] = replace(mutant, id=ids[-1])
    files = [Path(mutant_file).expanduser()] if mutant_file is not None else []
    if files and not any(isinstance(given, str) for given in mutants):
        ids += chosen(library, (), files)[1]  # a function beside a file leaves all of the file on
    files += [file_holding(OWN_LIES.format(pickled([*own.values()])))] if own else []
    chosen(library, ids, files)  # so that a mistake shows here, not in another process
    if not (ids or files):
        raise LabError('Name a lie, as in lie(command, "no-ttl").')
    argv = relay_command(command, ids, files)
    return lasting_front(argv, files) if is_url(command) else argv


def lasting_front(argv: list[str], mutant_files: list[Path]) -> str:
    key = tuple(argv), tuple(file.read_bytes() for file in mutant_files)
    if key not in _fronts or not _fronts[key].process.running:
        _fronts[key] = StdioLink(argv)
    front = _fronts[key]
    FRONTS[url := url_of(front)] = lambda: front.process.stderr
    return url


_fronts: dict[object, StdioLink] = {}  # so that a cell run again starts no more


@cache
def file_holding(source: str) -> Path:
    file = new_path().with_suffix(".py")
    file.write_text(source, encoding="utf-8")
    return file
