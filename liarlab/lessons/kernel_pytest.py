"""Run pytest inside the kernel, since a browser has no other process to run it in."""

import io
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from liarlab.core.pytest_run import TestRun, run_pytest
from liarlab.paths import new_path

# None of the machine's plugins, and none of pytest's that need threads or file descriptors.
SETTINGS = """[pytest]
addopts = -q -rN --tb=short --color=yes --code-highlight=no --capture=sys --disable-plugin-autoload
  -p no:faulthandler -p no:threadexception -p no:unraisableexception
verbosity_test_cases = 1
console_output_style = classic
"""
OUTSIDE_SETTINGS = ("PYTEST_ADDOPTS", "PYTEST_PLUGINS", "CI", "BUILD_NUMBER")
DIFFERS_BY_RUN = re.compile(r" in \d+\.\d\ds( \([\d:]+\))?| at 0x[0-9a-fA-F]+")


def run_file(
    name: str, text: str, arguments: Sequence[str], *plugins: object
) -> tuple[TestRun, str]:
    """How a test file with this text ends, and what pytest prints, less the time."""
    folder = new_path()
    folder.mkdir()
    (folder / "pytest.ini").write_text(SETTINGS, encoding="utf-8")
    (folder / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as output:
        patch.chdir(folder)
        patch.syspath_prepend(folder)
        patch.setenv("COLUMNS", "80")
        for variable in OUTSIDE_SETTINGS:
            patch.delenv(variable, raising=False)
        try:
            run = run_pytest(*arguments, plugins=plugins)
        finally:
            sys.modules.pop(Path(name).stem, None)
    return run, DIFFERS_BY_RUN.sub("", output.getvalue()).strip()
