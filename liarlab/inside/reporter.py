"""The pytest plugin that says how each test ended. Every outcome that Liarlab reads is from it."""

import re
import traceback
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import Any, cast

import pytest


@dataclass(frozen=True)
class Ending:
    """How a test ended, or its fixtures, or the import of its file."""

    test: str  # pytest's node id
    state: str  # passed, skipped, failed (by an assert) or crashed (by another exception)
    error: str = ""  # the exception's class
    message: str = ""
    line: int | None = None  # the last one that ran in the test's file

    @property
    def why(self) -> str:
        first_line = self.message.partition("\n")[0]
        return first_line if self.error == "AssertionError" else f"{self.error}: {first_line}"


class Reporter:
    def __init__(self, report: Callable[[Ending], object]) -> None:
        self._report = report
        self._raised: Ending | None = None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        yield  # only now does `call` hold the exception of a unittest.TestCase
        self._raised = call.excinfo and failure(item, call.excinfo.value)

    def pytest_runtest_logreport(self, report: Any) -> None:
        """Only here is it known what other plugins, such as xfail, have made of an exception."""
        if report.failed:
            unraised = Ending(report.nodeid, "failed", "Failed", str(report.longrepr))
            self._report(self._raised or unraised)
        elif report.skipped or (report.passed and report.when == "call"):
            self._report(Ending(report.nodeid, report.outcome))

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            cause = error.__cause__ if isinstance(error, node.CollectError) else None
            self._report(failure(node, cause or error))


def failure(node: Any, error: BaseException) -> Ending:
    while type(error).__name__.endswith("ExceptionGroup"):  # from an SDK's `async with`
        error = cast(Any, error).exceptions[-1]
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == str(node.path)]
    message, line = re.sub(r"\x1b\[[\d;]*m", "", str(error)), lines[-1] if lines else None
    ending = Ending(node.nodeid, "crashed", type(error).__name__, message, line)
    if isinstance(error, AssertionError | pytest.fail.Exception):
        return replace(ending, state="failed")
    if isinstance(error, SyntaxError) and error.filename == str(node.path):
        return replace(ending, message=error.msg, line=error.lineno)
    return ending
