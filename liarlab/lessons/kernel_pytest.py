"""Run pytest inside the kernel, since a browser has no other process to run it in."""

import io
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from liarlab.paths import new_path

# None of the machine's plugins, and none of pytest's that need threads or file descriptors.
SETTINGS = """[pytest]
addopts = -q -rN --tb=short --color=yes --code-highlight=no --capture=sys --disable-plugin-autoload
  -p no:cacheprovider -p no:faulthandler -p no:threadexception -p no:unraisableexception
verbosity_test_cases = 1
console_output_style = classic
"""
OUTSIDE_SETTINGS = ("PYTEST_ADDOPTS", "PYTEST_PLUGINS", "CI", "BUILD_NUMBER")
DIFFERS_BY_RUN = re.compile(r" in \d+\.\d\ds( \([\d:]+\))?| at 0x[0-9a-fA-F]+")


def run_file(name: str, text: str, arguments: Sequence[str], plugin: object) -> tuple[bool, str]:
    """Whether a test file with this text is green, and what pytest prints, less the time."""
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
            status = pytest.main([*arguments], [plugin])
        finally:
            sys.modules.pop(Path(name).stem, None)
    report = DIFFERS_BY_RUN.sub("", output.getvalue())
    return status == pytest.ExitCode.OK, report.strip()
