"""Run a test file under real pytest, with other servers in the place of those that it asks for."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, cast

import pytest

import liarlab
from liarlab.bundled.role import Role, library
from liarlab.bundled.source import Source, source, use
from liarlab.core.pytest_run import TestRun, run_pytest
from liarlab.errors import LabError, ProbeError, interruptible
from liarlab.transports.link import Link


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


class ShownRun(TestRun):
    def __repr__(self) -> str:
        return self.coloured_report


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
    with servers_changed(what_if):
        run = run_pytest("test_contract.py", text, *options)
    for problem in run.problems:
        if problem.error == ProbeError.__name__:  # red, and through no merit of the file's
            raise ProbeError(problem.message)
    return ShownRun(**vars(run))


@interruptible
def pytest_file(text: str, *, instead: Mapping[str, str] | None = None) -> ShownRun:
    """Run this text as a test file. With `instead={"no-ttl": "good"}`, a test that asks for
    no-ttl gets the good server."""
    if not isinstance(text, str):
        raise LabError("Give the file's text, such as a variable that %%source filled.")
    Role.of([*(instead or {}), *(instead or {}).values()])  # refuses an id that does not exist
    return run_in(WhatIf({id: [other] for id, other in (instead or {}).items()}), text)
