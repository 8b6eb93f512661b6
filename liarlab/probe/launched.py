"""A server that is started from its command, in a new process for every connection."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import ClassVar

from liarlab.probe.targets import closing
from liarlab.text import Scrub
from liarlab.transports.link import Link
from liarlab.transports.relay_notes import LAUNCH
from liarlab.transports.stdio import StdioLink


@dataclass(frozen=True)
class Launched:
    stdio: ClassVar[bool] = True
    argv: Sequence[str]
    other_env: Mapping[str, str] = field(default_factory=dict)
    timeout: float = 30
    scrub: Scrub = str
    _stderr: list[str] = field(default_factory=list)

    @property
    def has_other(self) -> bool:
        return bool(self.other_env)

    @property
    def stderr(self) -> str:
        """Of its main processes, once they have ended."""
        return "\n".join(self._stderr)

    @contextmanager
    def open(self, launch: int, *, other: bool = False) -> Iterator[Link]:
        env = {LAUNCH: str(launch), **(self.other_env if other else {})}
        link = StdioLink(self.argv, env, self.timeout, self.scrub)
        with closing(link):
            yield link
        if launch == 0:
            self._stderr.append(link.process.stderr)
