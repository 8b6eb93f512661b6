"""Open one connection after another to a target, each in the era that the server speaks."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from liarlab.errors import ProbeError
from liarlab.probe.targets import Target
from liarlab.transports.frames import PROTOCOL
from liarlab.transports.greeting import Greeting, greet
from liarlab.transports.link import Link, NotMcp


class Connections:
    def __init__(self, target: Target, step: Callable[[str], None]) -> None:
        self._target, self._step = target, step
        self.count = 0
        self.legacy: bool | None = None  # None until the first greeting
        self.noise: list[str] = []

    @contextmanager
    def greeted(self, launch: int, *, other: bool = False) -> Iterator[tuple[Link, Greeting]]:
        start = time.monotonic()
        with self.ungreeted(launch, other=other) as link:
            try:
                greeting = greet(link, legacy=bool(self.legacy))
            except NotMcp as error:
                if self.legacy is not None or not self._target.stdio:
                    raise
                stopped = error
            else:
                self.legacy = link.protocol != PROTOCOL
                yield link, greeting
                return
        # Some old servers exit when the first message is not `initialize`.
        with self.ungreeted(launch, other=other) as link:
            with suppress(ProbeError):
                greeting = greet(link, legacy=True, start=start)
                self.legacy = True
            if not self.legacy:
                raise stopped
            yield link, greeting

    @contextmanager
    def ungreeted(self, launch: int, *, other: bool = False) -> Iterator[Link]:
        self.count += 1
        self._step(f"connection {self.count}")
        with self._target.open(launch, other=other) as link:
            yield link
        self.noise += link.take_noise()
