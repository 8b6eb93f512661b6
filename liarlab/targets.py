"""Where an experiment gets its connections: a command to launch, or a URL."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

from liarlab.liar.liar import NOTE
from liarlab.liar.serve import LAUNCH
from liarlab.text import Scrub
from liarlab.wire.link import Link
from liarlab.wire.stdio import StdioLink


class Target(Protocol):
    stdio: ClassVar[bool]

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
    link.close(politely=True)


@dataclass(frozen=True)
class Launched:
    """A new process for every connection."""

    stdio: ClassVar[bool] = True
    argv: Sequence[str]
    other_env: Mapping[str, str] = field(default_factory=dict)
    timeout: float = 30
    scrub: Scrub = str
    notes: list[str] = field(default_factory=list)  # from a relay whose lie could not apply

    @property
    def has_other(self) -> bool:
        return bool(self.other_env)

    @contextmanager
    def open(self, launch: int, *, other: bool = False) -> Iterator[Link]:
        env = {LAUNCH: str(launch), **(self.other_env if other else {})}
        link = StdioLink(self.argv, env, self.timeout, self.scrub)
        with closing(link):
            yield link
        if launch == 0:
            self.notes.extend(x for x in link.process.stderr.splitlines() if x.startswith(NOTE))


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

    def open(self, launch: int, *, other: bool = False) -> AbstractContextManager[Link]:
        from liarlab.wire.http import HttpLink  # stdio does without its imports

        given = [*self.headers.items(), *(self.other_headers.items() if other else ())]
        headers = {name.lower(): value for name, value in given}
        return closing(HttpLink(self.url, headers, self.timeout, self.scrub))
