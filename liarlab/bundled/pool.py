"""Warm server processes. A launch takes a second; telling a warm one to lie takes milliseconds."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from liarlab.bundled.role import UNSEEN, Role, script_command
from liarlab.errors import ProbeError
from liarlab.liar.choice import pickled
from liarlab.liar.launch import url_of
from liarlab.liar.warm import CONTROL
from liarlab.paths import SERVERS
from liarlab.transports.stdio import StdioLink

SIGN_OF_LIFE_S = 0.5


class Pool:
    where = "over stdio"

    def __init__(self, folder: Path = SERVERS) -> None:
        self._folder = folder
        self._links: dict[str, StdioLink] = {}
        self.lock = threading.RLock()  # a widget's callback may run while a cell does

    @contextmanager
    def good_server(self) -> Iterator[StdioLink]:
        """good.py itself, with no relay in front."""
        with self._slot("good", script_command("good.py", folder=self._folder)) as link:
            yield link

    @contextmanager
    def playing(
        self, role: Role, *, http: bool = False, clock: float | None = None
    ) -> Iterator[StdioLink]:
        flags = ["--warm", "--mutant-file", str(UNSEEN), *(["--http", "0"] if http else [])]
        slot = "http" if http else f"stdio-{role.process}"
        order = {
            "name": role.name,
            "ids": role.ids,
            "own": pickled(role.own),
            "launch": role.launch,
            "caller": role.caller,
            "change_file": str(role.change_file),
            "clock": clock,
            "http": http,
        }
        with self._slot(slot, script_command("lying.py", *flags, folder=self._folder)) as link:
            link.request(CONTROL, order)
            link.noise = []
            link.heard.clear()
            link.catalogs.clear()
            yield link

    def url(self, role: Role, clock: float | None = None) -> str:
        """Where the HTTP process plays `role`, and no other."""
        with self.playing(role, http=True, clock=clock) as link:
            return url_of(link).replace("/mcp", f"/{role.name}/mcp")

    def interrupt(self) -> None:
        """End each process that is stuck, as in a mutant's loop. The others keep their memory."""
        stuck, deadline = dict(self._links), time.monotonic() + SIGN_OF_LIFE_S
        try:
            for slot, asked in [(slot, link.begin(CONTROL)) for slot, link in stuck.items()]:
                with suppress(ProbeError):
                    if stuck[slot].wait(partial(stuck[slot].answered, asked), deadline):
                        del stuck[slot]
        finally:  # also after a second Stop
            for slot, link in stuck.items():
                self._links.pop(slot, None)
                link.close()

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
            except KeyboardInterrupt:
                self.interrupt()
                raise
            except ProbeError as error:
                # Whatever ended this one may have ended others too: say it once.
                for each, link in list(self._links.items()):
                    if each == slot or not link.process.running:
                        self._links.pop(each).close()
                raise ProbeError(f"{error}\nThe next try starts a new server.") from None
