"""Warm server processes. A launch takes a second; telling a warm one to lie takes milliseconds."""

import atexit
import base64
import re
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from liarlab.errors import LabError, ProbeError
from liarlab.liar.library import Library, load
from liarlab.liar.lies import Lie, define
from liarlab.liar.relay import CONTROL
from liarlab.observation import Contract
from liarlab.paths import PACKAGE, SERVERS
from liarlab.wire.link import Link
from liarlab.wire.stdio import StdioLink

UNSEEN = PACKAGE / "exercises" / "unseen.py"
Choice = str | Callable[..., Any]  # an id, or the learner's own function


@cache
def library() -> Library:
    """The bundled lies, and those that only the exercise checks use."""
    return load().with_file(UNSEEN)


@cache
def temporary() -> Path:
    folder = tempfile.TemporaryDirectory(prefix="liarlab-", ignore_cleanup_errors=True)
    atexit.register(folder.cleanup)
    return Path(folder.name)


def new_path() -> Path:
    return temporary() / uuid.uuid4().hex


def bundled(script: str, *flags: str, folder: Path = SERVERS) -> list[str]:
    return [sys.executable, str(folder / script), *flags]


def url_of(link: StdioLink) -> str:
    """The address that an HTTP server reports on stderr once it listens."""

    def reported() -> list[str]:
        return re.findall(r"running on (http://127\.0\.0\.1:\d+)\D", link.process.stderr)

    if not link.wait(reported, time.monotonic() + link.timeout):
        raise link.error("The HTTP server did not report its address.")
    return reported()[0] + "/mcp"


@dataclass(frozen=True)
class Role:
    """One server for a warm process to play. The process keeps its memory under `name`."""

    ids: tuple[str, ...] = ()
    own: tuple[Lie, ...] = ()
    launch: int = 0
    caller: str = "guest"
    change_file: Path = field(default_factory=new_path)
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    @staticmethod
    def of(choices: Sequence[Choice]) -> "Role":
        ids, own = [], []
        for choice in choices:
            if isinstance(choice, str):
                if choice not in library().lies:
                    load().resolve([choice])  # the error lists only the ids that are no secret
                ids.append(choice)
            elif isinstance(choice, Lie):
                own.append(choice)
                ids += [choice.base] if choice.base else []
            elif callable(choice):
                own.append(define(choice, None, "unnamed", "page"))
            else:
                raise LabError(
                    f'{choice!r} is not a server. Give ids one by one, as in ask("no-ttl", '
                    '"reversed"); put * before a list of them.'
                )
        return Role(tuple(ids), tuple(own))

    @property
    def label(self) -> str:
        return " + ".join([*self.ids, *(lie.id for lie in self.own)]) or "good"

    @property
    def lies(self) -> list[Lie]:
        return [*library().resolve(self.ids), *self.own]

    @property
    def contract(self) -> Contract:
        return library().contract(self.lies)


class Pool:
    def __init__(self, folder: Path = SERVERS) -> None:
        self._folder = folder
        self._links: dict[str, StdioLink] = {}
        self.lock = threading.RLock()  # a widget's callback may run while a cell does

    @contextmanager
    def good(self) -> Iterator[StdioLink]:
        """good.py itself, with no relay in front."""
        with self._slot("good", bundled("good.py", folder=self._folder)) as link:
            yield link

    @contextmanager
    def playing(
        self, role: Role, *, http: bool = False, clock: float | None = None
    ) -> Iterator[StdioLink]:
        flags = ["--warm", "--mutant-file", str(UNSEEN), *(["--http", "0"] if http else [])]
        # A restart is a separate process from the one that it is compared with.
        slot = "http" if http else f"stdio-{role.launch % 2}"
        order = {
            "name": role.name,
            "ids": role.ids,
            "own": _pickled(role.own),
            "launch": role.launch,
            "caller": role.caller,
            "change_file": str(role.change_file),
            "clock": clock,
        }
        with self._slot(slot, bundled("lying.py", *flags, folder=self._folder)) as link:
            link.request(CONTROL, order)
            link.noise = []
            link.heard.clear()
            link.catalogs.clear()
            yield link

    def url(self, role: Role, clock: float | None = None) -> str:
        """Make the HTTP process play `role`. Hold `lock` for as long as it must go on doing so."""
        with self.playing(role, http=True, clock=clock) as link:
            return url_of(link)

    def close(self) -> None:
        while self._links:
            self._links.popitem()[1].close()

    @contextmanager
    def _slot(self, slot: str, argv: list[str]) -> Iterator[StdioLink]:
        with self.lock:
            try:
                if slot not in self._links:
                    self._links[slot] = StdioLink(argv)
                yield self._links[slot]
            except ProbeError as error:
                self.close()  # whatever ended one may have ended the others: say it once
                raise ProbeError(f"{error}\nThe next try starts a new server.") from None


def _pickled(own: tuple[Lie, ...]) -> str:
    import cloudpickle  # carries a function from a notebook cell, with the names that it uses

    try:
        return base64.b64encode(cloudpickle.dumps(own)).decode()
    except Exception as error:
        raise LabError(
            f"Your mutant uses something that cannot be sent to a server process: {error}"
        ) from None


POOL = Pool()
atexit.register(POOL.close)


@dataclass(frozen=True)
class Warm:
    """A target whose every connection is a warm process with an empty memory."""

    stdio: ClassVar[bool] = True
    has_other: ClassVar[bool] = True
    role: Role

    @contextmanager
    def open(self, launch: int, *, other: bool = False) -> Iterator[Link]:
        role = self.role
        caller = "admin" if other else role.caller
        with POOL.playing(
            Role(role.ids, role.own, min(launch, 1), caller, role.change_file)
        ) as link:
            yield link
