"""Where an experiment gets its connections. launched.py has the kind that starts processes."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

from liarlab.text import Scrub
from liarlab.transports.link import Link
from liarlab.transports.relay_notes import front_stderr


class Target(Protocol):
    @property
    def stdio(self) -> bool:
        """Whether each connection is a process of its own."""

    @property
    def has_other(self) -> bool:
        """Whether there is a second caller."""

    def open(self, launch: int, *, other: bool = False) -> AbstractContextManager[Link]:
        """A connection on which nothing has been said yet."""


@contextmanager
def closing(link: Link) -> Iterator[Link]:
    try:
        yield link
    except BaseException:
        link.close()
        raise
    link.close(gracefully=True)


@dataclass(frozen=True)
class Remote:
    stdio: ClassVar[bool] = False
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    other_headers: Mapping[str, str] = field(default_factory=dict)
    timeout: float = 30
    scrub: Scrub = str

    @property
    def has_other(self) -> bool:
        return bool(self.other_headers)

    @property
    def stderr(self) -> str:
        """Empty, unless the URL is that of a lying front which this process started."""
        return front_stderr(self.url)

    def open(self, launch: int, *, other: bool = False) -> AbstractContextManager[Link]:
        from liarlab.transports.http import HttpLink  # stdio does without its imports

        given = [*self.headers.items(), *(self.other_headers.items() if other else ())]
        headers = {name.lower(): value for name, value in given}
        return closing(HttpLink(self.url, headers, self.timeout, self.scrub))
