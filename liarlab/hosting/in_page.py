"""Where the lessons get their servers in a browser, which has no processes and no threads.

Each server is the course's own relay and mutant engine, in front of a replay of the good server.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import liarlab
from liarlab.bundled.role import Role
from liarlab.bundled.source import use
from liarlab.errors import LabError, ProbeError
from liarlab.hosting.replay import Recording, Replay
from liarlab.liar.choice import pickled, unpickled
from liarlab.liar.engine import Engine
from liarlab.liar.link import LyingLink
from liarlab.liar.upstream import Upstream
from liarlab.liar.warm import Engines
from liarlab.transports.frames import Json
from liarlab.transports.link import Link

RECORDING = Path(__file__).with_name("recording.json")  # only the browser's wheel has it


class PageLink(LyingLink):
    def send(self, message: Json) -> None:
        try:
            super().send(message)
        except LabError as crash:  # of a mutant, which would have ended a real process
            raise ProbeError(str(crash)) from None


class InPage:
    where = "in this page"

    def __init__(self, recording: Recording) -> None:
        self.lock = threading.RLock()
        self._good = Replay(recording["good"])
        self._lying = Upstream(Replay(recording["lying"]))
        self._engines = Engines()

    @contextmanager
    def good_server(self) -> Iterator[Link]:
        yield self._good

    @contextmanager
    def playing(
        self, role: Role, *, http: bool = False, clock: float | None = None
    ) -> Iterator[Link]:
        if http:
            self.url(role)
        engine = self._engines.resume(role.name, lambda: engine_for(role), clock)
        yield PageLink(engine, self._lying)

    def url(self, role: Role, clock: float | None = None) -> NoReturn:
        raise LabError("A browser cannot serve HTTP. This needs the installed course.")

    def interrupt(self) -> None:
        """A server in the page runs only inside the call that was interrupted."""


def engine_for(role: Role) -> Engine:
    # As in another process, a learner's mutant gets copies of the names that it uses.
    own = unpickled(pickled(role.own)) if role.own else []
    return Engine([*Role(role.ids).lies, *own], role.launch, role.caller, role.change_file)


def install() -> None:
    """The browser's wheel calls this when `liarlab` is imported."""
    use(InPage(json.loads(RECORDING.read_bytes())))
    names = vars(liarlab)
    load = names["__getattr__"]

    def load_or_explain(name: str) -> object:
        try:
            return load(name)
        except ModuleNotFoundError as error:
            raise LabError(
                f"lab.{name} needs the installed course: a browser has no {error.name}."
            ) from None

    names["__getattr__"] = load_or_explain
