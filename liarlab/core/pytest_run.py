"""Run a test file under real pytest, in this process, since a browser has no other."""

import io
import re
import shlex
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pytest

from liarlab.core.guard import interrupted
from liarlab.core.pytest_guard import GuardPlugin
from liarlab.inside.reporter import Ending, Reporter
from liarlab.paths import new_path
from liarlab.text import quoted

# None of the machine's plugins, and none of pytest's that need threads or file descriptors.
SETTINGS = """[pytest]
addopts = -q -rN --tb=short --color=no --capture=sys --disable-plugin-autoload
  -p no:cacheprovider -p no:faulthandler -p no:threadexception -p no:unraisableexception
verbosity_test_cases = 1
console_output_style = classic
"""
OUTSIDE_SETTINGS = ("PYTEST_ADDOPTS", "PYTEST_PLUGINS", "CI", "BUILD_NUMBER")
DIFFERS_BY_RUN = re.compile(r" in \d+\.\d\ds( \([\d:]+\))?| at 0x[0-9a-fA-F]+")
# pytest's own green and red are too faint on a light notebook, and too dim on a dark one.
WHITE_ON = "1;38;2;255;255;255;48;2"
ANSI_STYLES = {
    r"\bPASSED\b|\b\d+ passed\b": f"{WHITE_ON};17;99;41",
    r"\b(FAILED|ERROR)\b|\b\d+ (failed|errors?)\b": f"{WHITE_ON};179;38;30",
    r"(?m)^E  .*": "1",
}


@dataclass(frozen=True, repr=False)
class TestRun:
    endings: list[Ending]
    report: str = ""  # what pytest printed, less the time

    @property
    def coloured_report(self) -> str:
        report = self.report
        for words, style in ANSI_STYLES.items():
            report = re.sub(words, f"\x1b[{style}m\\g<0>\x1b[0m", report)
        return report

    @property
    def problems(self) -> list[Ending]:
        return [each for each in self.endings if each.state in ("failed", "crashed")]

    @property
    def passed(self) -> int:
        passed = {each.test for each in self.endings if each.state == "passed"}
        return len(passed - {each.test for each in self.problems})

    @property
    def failed(self) -> dict[str, str]:
        """Each test that failed an assert, with the first line of its message."""
        return self._messages("failed")

    @property
    def crashed(self) -> dict[str, str]:
        """The same for any other exception, which decides no test."""
        return self._messages("crashed")

    @property
    def green(self) -> bool:
        return self.passed > 0 and not self.problems

    def __bool__(self) -> bool:
        return self.green

    def __repr__(self) -> str:
        tally = f"{self.passed} passed, {len(self.failed) + len(self.crashed)} failed"
        rows = [f"  {test}: {why}" for test, why in (self.crashed | self.failed).items()]
        return "\n".join([f"{'✓ GREEN' if self.green else '✗ RED'}: {tally}", *rows])

    def _messages(self, state: str) -> dict[str, str]:
        names = {each.test: each.test.split("::", 1)[-1] for each in self.problems}
        uses, messages = Counter(names.values()), {}
        for each in self.problems:
            if each.state == state:
                name = names[each.test] if uses[names[each.test]] == 1 else each.test
                at = f" (line {each.line} of the file)" if each.line and state == "crashed" else ""
                messages[quoted(name, str)] = quoted(each.why, str, 200) + at
        return messages


def run_pytest(
    file: str | Path,
    text: str,
    *arguments: str,
    plugins: Sequence[object] = (),
    patience: float | None = 1,
) -> TestRun:
    """Write the file, in a new folder unless its path is absolute, and run it.

    `patience` is the guard's. With None there is no guard, for a file that brings its own.
    """
    path, endings, guard = new_path() / file, list[Ending](), GuardPlugin(patience or 0)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    settings = f"{SETTINGS}testpaths = {shlex.quote(path.name)}\n"
    path.with_name("pytest.ini").write_text(settings, encoding="utf-8")
    plugins = [Reporter(endings.append), *([guard] if patience else []), *plugins]
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as output:
        patch.chdir(path.parent)
        patch.syspath_prepend(path.parent)
        patch.delitem(sys.modules, path.stem, raising=False)
        patch.setenv("COLUMNS", "80")
        for variable in OUTSIDE_SETTINGS:
            patch.delenv(variable, raising=False)
        code = pytest.main(list(arguments), plugins)
        sys.modules.pop(path.stem, None)
    if guard.stop_button:
        raise interrupted(guard.stop_button)
    if code == pytest.ExitCode.USAGE_ERROR:
        endings.append(Ending(path.name, "crashed", "UsageError", "pytest refused its arguments"))
    return TestRun(endings, DIFFERS_BY_RUN.sub("", output.getvalue()).strip())
