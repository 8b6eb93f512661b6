"""Find the contract that a Python file defines."""

import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path

from liarlab.errors import LabError, line_in
from liarlab.own.contract import Contract
from liarlab.text import listed


def contract_in(place: str) -> Contract:
    """`place` is FILE, or FILE:NAME where the file defines several contracts."""
    file, _, name = place.rpartition(":")
    if not (file and name.isidentifier()):
        file, name = place, ""
    path = Path(file).expanduser().resolve()
    if not path.is_file():
        raise LabError(f"There is no file {file}.")
    sys.path[:0] = [str(path.parent), str(Path.cwd())]  # where its own imports are
    try:
        with redirect_stdout(sys.stderr):  # stdout may be for JSON
            defined = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        line = error.lineno if isinstance(error, SyntaxError) else line_in(str(path), error)
        raise LabError(f"{file}, line {line}: {type(error).__name__}: {error}") from None
    found = {key: value for key, value in defined.items() if isinstance(value, Contract)}
    if not found:
        raise LabError(f"{file} defines no lab.Contract at its top level.")
    if name not in found and (name or len(found) > 1):
        raise LabError(f"Name one of its contracts, as in {file}:NAME. They are: {listed(found)}.")
    return found[name] if name else found.popitem()[1]
