"""Find the contract that a Python file defines."""

import sys
from pathlib import Path

from liarlab.core.user_file import run_file
from liarlab.errors import LabError
from liarlab.own.contract import Contract
from liarlab.text import listed


def contract_in(place: str) -> Contract:
    """`place` is FILE, or FILE:NAME where the file defines several contracts."""
    file, _, name = place.rpartition(":")
    if not (file and name.isidentifier()):
        file, name = place, ""
    path = Path(file).expanduser().resolve()
    sys.path[:0] = [str(path.parent), str(Path.cwd())]  # where its own imports are
    found = {key: value for key, value in run_file(path).items() if isinstance(value, Contract)}
    if not found:
        raise LabError(f"{file} defines no lab.Contract at its top level.")
    if name not in found and (name or len(found) > 1):
        raise LabError(f"Name one of its contracts, as in {file}:NAME. They are: {listed(found)}.")
    return found[name] if name else found.popitem()[1]
