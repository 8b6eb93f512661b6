"""The one place that the lessons get their servers from. It can be swapped.

An installed course uses warm processes. A kernel that has none calls `use` with its own source.
"""

import atexit
import threading
from contextlib import AbstractContextManager
from typing import Protocol

from liarlab.bundled.role import Role
from liarlab.transports.link import Link


class Source(Protocol):
    where: str  # how a server that is not on HTTP is reached, in words for a learner

    @property
    def lock(self) -> AbstractContextManager[object]:
        """Hold it to keep other threads, such as a widget's, off the servers."""

    def good_server(self) -> AbstractContextManager[Link]:
        """A connection to the good server itself, with no relay in front."""

    def playing(
        self, role: Role, *, http: bool = False, clock: float | None = None
    ) -> AbstractContextManager[Link]:
        """A connection to the server that `role` describes, which remembers earlier ones."""

    def url(self, role: Role, clock: float | None = None) -> str:
        """The address of an HTTP server that plays `role`, and no other."""

    def interrupt(self) -> None:
        """The stop button was pressed: end any server that is stuck."""


_choosing = threading.Lock()
_source: Source | None = None


def use(chosen: Source) -> None:
    global _source
    _source = chosen


def source() -> Source:
    global _source
    with _choosing:
        if _source is None:
            from liarlab.bundled.pool import Pool  # needs processes, which a browser lacks

            _source = pool = Pool()
            atexit.register(pool.close)
        return _source
