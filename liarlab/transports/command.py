"""A server's command, as a user gives it: one string, or a list of words."""

import os
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from liarlab.errors import LabError

Command = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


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
