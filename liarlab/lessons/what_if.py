"""Run a test file under real pytest, with other servers in the place of those that it asks for."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, cast

import pytest

import liarlab
from liarlab.bundled.role import Role, library
from liarlab.bundled.source import Source, source, use
from liarlab.core.guard import guarded
from liarlab.core.output import capped_output
from liarlab.errors import LabError, ProbeError, interruptible
from liarlab.lessons.kernel_pytest import run_file
from liarlab.transports.link import Link

TEST_FILE = "test_contract.py"


@dataclass(frozen=True)
class WhatIf:
    instead: Mapping[str, Sequence[str]] = field(default_factory=dict)  # what an id now stands for
    everywhere: Sequence[str] = ()  # twins that every server is built on
    advertised: Sequence[str] = ()  # tools that the contract gains


class ChangedServers:
    """The kernel's source of servers, but for the ids that stand for something else."""

    def __init__(self, real: Source, what_if: WhatIf) -> None:
        self._real, self._what_if = real, what_if

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def good_server(self) -> AbstractContextManager[Link]:
        return self.playing(Role())

    def playing(self, role: Role, **how: Any) -> AbstractContextManager[Link]:
        return self._real.playing(self._changed(role), **how)

    def url(self, role: Role, clock: float | None = None) -> str:
        return self._real.url(self._changed(role), clock)

    def _changed(self, role: Role) -> Role:
        asked = library().expand(role.ids) or ["good"]
        ids = [each for id in asked for each in self._what_if.instead.get(id, [id])]
        return replace(role, ids=(*ids, *self._what_if.everywhere))


@dataclass(repr=False)
class PytestRun:
    """One run of pytest, true if it was green. It is also the plugin that finds that out."""

    passed: int = 0
    errors: list[tuple[str, BaseException]] = field(default_factory=list)  # each with its test
    exited_ok: bool = False
    report: str = ""

    def __bool__(self) -> bool:
        return self.exited_ok and self.passed > 0

    def __repr__(self) -> str:
        return self.report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.passed += report.passed and report.when == "call"

    def pytest_exception_interact(self, node: pytest.Item, call: pytest.CallInfo[Any]) -> None:
        assert call.excinfo
        self.errors.append((node.name, call.excinfo.value))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        with capped_output():  # pytest would keep all that a loop prints
            yield


@contextmanager
def servers_changed(what_if: WhatIf) -> Iterator[None]:
    real, tools = source(), liarlab.advertised()
    with real.lock, pytest.MonkeyPatch.context() as patch:
        patch.setattr(liarlab, "advertised", lambda: [*tools, *what_if.advertised])
        use(cast(Source, ChangedServers(real, what_if)))
        try:
            yield
        finally:
            use(real)


def run_in(what_if: WhatIf, text: str, *options: str) -> PytestRun:
    run = PytestRun()
    with servers_changed(what_if):
        ended, run.report = guarded(run_file, TEST_FILE, text, [TEST_FILE, *options], run)
    run.exited_ok = ended.green
    for _, error in run.errors:
        if isinstance(error, ProbeError):  # red, and through no merit of the file's
            raise error
    return run


@interruptible
def pytest_file(text: str, *, instead: Mapping[str, str] | None = None) -> PytestRun:
    """Run this text as a test file. With `instead={"no-ttl": "good"}`, a test that asks for
    no-ttl gets the good server."""
    if not isinstance(text, str):
        raise LabError("Give the file's text, such as a variable that %%source filled.")
    Role.of([*(instead or {}), *(instead or {}).values()])  # refuses an id that does not exist
    return run_in(WhatIf({id: [other] for id, other in (instead or {}).items()}), text)
