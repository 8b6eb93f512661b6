"""The servers that a learner talks to from a cell."""

import itertools
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from liarlab.errors import LabError, interruptible
from liarlab.liar.library import load
from liarlab.pool import POOL, Choice, Pool, Role
from liarlab.targets import Launched, Remote
from liarlab.text import as_json, clip, printable, scrubber
from liarlab.wire.frames import Json
from liarlab.wire.greeting import greet
from liarlab.wire.link import Link, Unauthorized
from liarlab.wire.process import Command, argv_of


class Misuse(LabError):
    """The server is fine: it was asked for something that it does not have."""


class Connection:
    """Sends requests to one server, and returns what came back, untouched."""

    def __init__(self, link: Link | None = None) -> None:
        self._own_link = link
        self.last_request: Json = {}
        self.last_reply: Json = {}

    def _link(self) -> AbstractContextManager[Link]:
        assert self._own_link
        return nullcontext(self._own_link)

    @interruptible
    def request(self, method: str, params: Json | None = None) -> Json:
        """The `result` of any request. An error reply raises LabError."""
        with self._link() as link:
            exchange = link.request(method, params)
        self.last_request, self.last_reply = exchange.request, exchange.reply
        result = exchange.reply.get("result")
        if not isinstance(result, dict):
            error = link.scrub(as_json(exchange.reply.get("error")))
            raise Misuse(f"The server refused {method}: {printable(clip(error, 400))}")
        return result

    def list_tools(self, cursor: str | None = None) -> Json:
        """One page of tools/list."""
        return self.request("tools/list", {} if cursor is None else {"cursor": cursor})

    def call(self, tool: str, /, **arguments: Any) -> Json:
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def look(self) -> Json:
        """A list, with the times in ms at which it was asked for and came."""
        sent = time.monotonic() * 1000
        result = self.list_tools()
        return {"sent": sent, "received": time.monotonic() * 1000, "result": result}


class Server(Connection):
    """One of the bundled servers. It borrows a warm process, so there is nothing to close."""

    def __init__(self, role: Role, *, http: bool = False, token: str | None = None) -> None:
        super().__init__()
        self._role, self._http, self._token = role, http, token
        self._launches = itertools.count(role.launch + 1)

    def __repr__(self) -> str:
        return f"<live server: {self._role.label}, over {'HTTP' if self._http else 'stdio'}>"

    @contextmanager
    def _link(self) -> Iterator[Link]:
        if self._http:
            headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
            try:
                with POOL.lock, Remote(self.url, headers).open(0) as link:
                    yield link
            except Unauthorized:
                raise Misuse(
                    "HTTP 401: the token is missing or wrong. "
                    'Ask through server.as_caller("guest-token") or "admin-token".'
                ) from None
        else:
            as_shipped = self._role.ids == ("good",) and not (self._role.own or self._role.launch)
            with POOL.good() if as_shipped else POOL.playing(self._role) as link:
                yield link

    @property
    def url(self) -> str:
        if not self._http:
            raise Misuse("This server is on stdio. Launch it with http=True.")
        return POOL.url(self._role)

    def as_caller(self, token: str) -> "Server":
        """The same HTTP server, asked with this bearer token."""
        if not self._http:
            raise Misuse("Tokens travel over HTTP. Launch the server with http=True.")
        return Server(self._role, http=True, token=token)

    def change(self) -> None:
        """Trigger the server's change, from outside the connection. A static one ignores it."""
        self._role.change_file.touch()

    def restart(self) -> "Server":
        """The same server in another process, with no memory of this one, which runs on."""
        if self._http:
            raise Misuse("Only a stdio server can be restarted. Launch it without http=True.")
        return started(Role(self._role.ids, self._role.own, next(self._launches)))


def started(role: Role, http: bool = False) -> Server:
    server = Server(role, http=http)
    if http:
        POOL.url(role)  # its token is not known yet, so it is not greeted
    else:
        server.request("server/discover")
    return server


@interruptible
def launch(*server: Choice, http: bool = False) -> Server:
    """A live server: "good", "worse", or the good one with these twins and mutants applied."""
    return started(Role.of(server or ["good"]), http)


@interruptible
def ask(*server: Choice) -> Json:
    """The `result` of one tools/list, from a live server that has just been greeted."""
    return first_page(POOL, Role.of(server))


def first_page(pool: Pool, role: Role) -> Json:
    with pool.playing(role) as link:
        greet(link)
        return Connection(link).list_tools()


@contextmanager
def connect(command: Command, *, timeout: float = 30) -> Iterator[Connection]:
    """Start any stdio server for the length of a `with` block."""
    with Launched(argv_of(command), timeout=timeout, scrub=scrubber([])).open(0) as link:
        interruptible(greet)(link)
        yield Connection(link)


def advertised() -> list[str]:
    """The tools that the good server advertises, in order."""
    return list(load().advertised.tools)
