"""The servers that a learner talks to from a cell."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from liarlab.bundled.role import IdOrLie, Role
from liarlab.bundled.source import Source, source
from liarlab.errors import interruptible
from liarlab.liar.library import load
from liarlab.probe.connection import Connection, Misuse
from liarlab.probe.targets import Remote
from liarlab.transports.frames import Json
from liarlab.transports.greeting import greet
from liarlab.transports.link import Link, Unauthorized


@contextmanager
def link_with_token(url: str, token: str | None) -> Iterator[Link]:
    try:
        with Remote(url, {"Authorization": f"Bearer {token}"} if token else {}).open(0) as link:
            yield link
    except Unauthorized:
        raise Misuse(
            "HTTP 401: the token is missing or wrong. "
            'Ask through server.as_caller("guest-token") or "admin-token".'
        ) from None


class Server(Connection):
    """One of the bundled servers. It borrows a warm process, so there is nothing to close."""

    def __init__(self, role: Role, *, http: bool = False, token: str | None = None) -> None:
        super().__init__()
        self._role, self._http, self._token = role, http, token
        self._launches = itertools.count(role.launch + 1)

    def __repr__(self) -> str:
        return f"<live server: {self._role.label}, {'over HTTP' if self._http else source().where}>"

    @contextmanager
    def _link(self) -> Iterator[Link]:
        if self._http:
            try:
                with source().lock, link_with_token(self.url, self._token) as link:
                    yield link
            except KeyboardInterrupt:
                source().interrupt()
                raise
        else:
            as_shipped = self._role.ids == ("good",) and not (self._role.own or self._role.launch)
            with source().good_server() if as_shipped else source().playing(self._role) as link:
                yield link

    @property
    def url(self) -> str:
        if not self._http:
            raise Misuse("This server is on stdio. Launch it with http=True.")
        return source().url(self._role)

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
        role = Role(self._role.ids, self._role.own)
        later = (replace(role, launch=number) for number in self._launches)
        restarted = started(next(each for each in later if each.process != self._role.process))
        restarted._launches = self._launches  # so that no two restarts are the same launch
        return restarted


def started(role: Role, http: bool = False) -> Server:
    server = Server(role, http=http)
    if http:
        source().url(role)  # its token is not known yet, so it is not greeted
    else:
        server.request("server/discover")
    return server


@interruptible
def launch(*server: IdOrLie, http: bool = False) -> Server:
    """A live server: "good", "worse", or the good one with these twins and mutants applied."""
    return started(Role.of(server or ["good"]), http)


@interruptible
def ask(*server: IdOrLie) -> Json:
    """The `result` of one tools/list, from a live server that has just been greeted."""
    return first_page(source(), Role.of(server))


def first_page(servers: Source, role: Role) -> Json:
    with servers.playing(role) as link:
        greet(link)
        return Connection(link).list_tools()


def advertised() -> list[str]:
    """The tools that the good server advertises, in order."""
    return list(load().advertised.tools)
