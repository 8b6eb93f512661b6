"""One client and the marking server, for an experiment that is run a step at a time."""

import math
from collections.abc import Callable

from liarlab.clients.honest import Transport
from liarlab.clients.in_memory import InMemory
from liarlab.clients.server import Page
from liarlab.clients.stage import ClientUnderTest
from liarlab.contracts.client.observation import PUBLIC_LIST
from liarlab.probe.connection import Misuse


class LaunchedClient:
    def __init__(self, make: Callable[[Transport], ClientUnderTest], ttl_ms: int) -> None:
        if type(ttl_ms) is not int:
            raise Misuse("ttl_ms is a whole number of ms, as in ttl_ms=1000.")
        self.ttl_ms = ttl_ms
        self._run = InMemory().stage(make).prepare("by hand", PUBLIC_LIST, [Page(ttl_ms)])

    def __repr__(self) -> str:
        return f"A client of a server that stamps ttlMs: {self.ttl_ms}."

    def ask(self) -> str:
        """Ask for the tools, as its user would. Returns the mark on what the client hands over."""
        ask = self._run.ask()
        return f"answer-{ask.handed[0].mark}" if ask.handed else f"error: {ask.error}"

    def wait(self, ms: float) -> None:
        """Wind the clock forward."""
        if not (isinstance(ms, int | float) and 0 <= ms < math.inf):
            raise Misuse("wait() takes a number of ms, 0 or more.")
        self._run.clock.wait(ms)
