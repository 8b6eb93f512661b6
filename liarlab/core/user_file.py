"""Run a user's Python file. An error in it names the file and the line."""

import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from traceback import extract_tb
from typing import Any

from liarlab.errors import LabError


def run_file(path: Path) -> dict[str, Any]:
    """The names that it defines."""
    if not path.is_file():
        raise LabError(f"There is no file {path}.")
    try:
        with redirect_stdout(sys.stderr):  # stdout may be the wire, or for JSON
            return runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        lines = [x.lineno for x in extract_tb(error.__traceback__) if x.filename == str(path)]
        where = f", line {lines[-1]}" if lines else ""  # a SyntaxError names its own
        raise LabError(f"Could not load {path}{where}: {type(error).__name__}: {error}") from None
