"""A server's command, as a user gives it: one string, or a list of words."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from liarlab.errors import LabError
from liarlab.text import SECRET_NAME, secrets_in

Command = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
NAME_AND_VALUE = r"(?:--header=)?-*([\w-]+)(?:=|: *)(.+)"


def argv_of(command: Command) -> list[str]:
    """A string is split as a shell would split it. No shell ever runs, but ~ is expanded."""
    if isinstance(command, str):
        try:
            words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise LabError(f"Could not split the command into words: {error}.") from None
    else:
        given = list(command) if isinstance(command, Iterable) else [command]
        if not all(isinstance(word, str | os.PathLike) for word in given):
            raise LabError('A command is one string, or a list of strings: ["node", "server.js"].')
        words = [os.fspath(word) for word in given]
    if not words:
        raise LabError("The command is empty.")
    return [str(Path.home()) + word[1:] if word[:2] in ("~", "~/") else word for word in words]


def secrets_of_command(argv: Sequence[str]) -> Iterator[tuple[str, str]]:
    """As in `--token X`, `--key=X`, `env API_KEY=X`, a header, or an address with a password."""
    for before, word in pairwise(["", *argv]):
        flag, named = re.fullmatch(r"-+([\w-]+)", before), re.fullmatch(NAME_AND_VALUE, word)
        if flag and SECRET_NAME.search(flag[1]) and not word.startswith("-"):
            yield flag[1], word
        elif named and SECRET_NAME.search(named[1]):
            yield named[1], named[2]
        elif "://" in word:
            yield from (("password", secret) for secret in secrets_in(word, False))
