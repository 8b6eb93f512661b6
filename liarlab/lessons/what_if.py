"""Run a test file under real pytest, with other servers in the place of those that it asks for."""

import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, cast

import pytest

import liarlab
from liarlab.bundled.role import Role, library
from liarlab.bundled.source import Source, source, use
from liarlab.core.endless import unwatched
from liarlab.core.guard import guarded
from liarlab.core.output import capped_output
from liarlab.core.pytest_run import TestRun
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


@dataclass(frozen=True, repr=False)
class ShownRun(TestRun):
    report: str  # what pytest printed

    def __repr__(self) -> str:
        return self.report


class Watching:
    """A plugin. The guard watches only where the file's code runs, which halves a run's time."""

    def __init__(self) -> None:
        self._tracer = sys.gettrace()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def _watched(self) -> Generator[None, Any, Any]:
        outside = sys.gettrace()
        sys.settrace(self._tracer)
        try:
            with capped_output():  # pytest would keep all that a loop prints
                return (yield)
        finally:
            sys.settrace(outside)

    pytest_make_collect_report = pytest_runtest_setup = _watched
    pytest_runtest_call = pytest_runtest_teardown = _watched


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


def run_in(what_if: WhatIf, text: str, *options: str) -> ShownRun:
    def run_watched() -> ShownRun:
        watching = Watching()
        with unwatched():
            run, report = run_file(TEST_FILE, text, [TEST_FILE, *options], watching)
        return ShownRun(run.endings, report)

    with servers_changed(what_if):
        run: ShownRun = guarded(run_watched)
    for problem in run.problems:
        if problem.error == ProbeError.__name__:  # red, and through no merit of the file's
            raise ProbeError(problem.message)
    return run


@interruptible
def pytest_file(text: str, *, instead: Mapping[str, str] | None = None) -> ShownRun:
    """Run this text as a test file. With `instead={"no-ttl": "good"}`, a test that asks for
    no-ttl gets the good server."""
    if not isinstance(text, str):
        raise LabError("Give the file's text, such as a variable that %%source filled.")
    Role.of([*(instead or {}), *(instead or {}).values()])  # refuses an id that does not exist
    return run_in(WhatIf({id: [other] for id, other in (instead or {}).items()}), text)
