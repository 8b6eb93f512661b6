"""The guard round a learner's code, as a pytest plugin."""

from collections.abc import Generator
from contextlib import chdir
from pathlib import Path
from typing import Any

import pytest

from liarlab.core.endless import Endless, Limits
from liarlab.core.learner_code import blame
from liarlab.core.output import capped_output
from liarlab.errors import LabError


class GuardPlugin:
    """It watches only where the file's own code runs, since tracing pytest would double a run."""

    def __init__(self, patience: float) -> None:
        self._patience, self._callers_folder = patience, Path.cwd()
        self.stop_button: BaseException | None = None

    @pytest.hookimpl(wrapper=True, trylast=True)
    def _within_limits(self) -> Generator[None, Any, Any]:
        with Limits(self._patience).applied(), capped_output():
            return (yield)

    pytest_make_collect_report = pytest_runtest_setup = pytest_runtest_teardown = _within_limits

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        with chdir(self._callers_folder):
            return (yield from self._within_limits())

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, Any]:
        report = yield
        if call.excinfo and isinstance(error := call.excinfo.value, Endless | LabError):
            report.longrepr = blame(error)  # one message, in place of a traceback through our code
            if isinstance(error, Endless):
                item.session.shouldfail = "a test had to be stopped"
        return report

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        if not excinfo.errisinstance((pytest.Session.Interrupted, pytest.exit.Exception)):
            self.stop_button = excinfo.value
