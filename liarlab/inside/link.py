"""The tests' line to `liarlab score`: JSON, one message and one answer at a time, on loopback.

The adapters hand over each request and reply, and `score` says what the test is to get.
"""

import _socket  # plugins such as pytest-socket and vcr patch `socket`, and leave this alone
import atexit
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from json import dumps, loads
from typing import Any

Json = dict[str, Any]
VARIABLE = "LIARLAB_INSIDE"
SETTINGS: Json = loads(os.environ.get(VARIABLE, "{}"))  # port, token, adapters
# Set while the service handles a test's request, to the values of its route's parameters.
HANDLING: ContextVar[Json | None] = ContextVar("handling", default=None)
# The number of the reply that has just been fetched, if `score` wants to know what is read of it.
WATCHED: ContextVar[int | None] = ContextVar("watched", default=None)
_idle: list[_socket.socket] = []


def _close_idle() -> None:
    while _idle:
        _idle.pop().close()


atexit.register(_close_idle)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_close_idle)


@contextmanager
def conversation() -> Iterator[Callable[[Json], Any]]:
    """A connection that no other thread or task uses meanwhile."""
    try:
        line = _idle.pop()
    except IndexError:
        line = _socket.socket()
        line.settimeout(None)
        line.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        line.connect(("127.0.0.1", SETTINGS["port"]))
        line.sendall(SETTINGS["token"].encode() + b"\n")

    def say(message: Json) -> Any:
        line.sendall(dumps(message, default=str).encode() + b"\n")
        answer = bytearray()
        while not answer.endswith(b"\n"):
            if not (chunk := line.recv(1 << 16)):
                raise ConnectionError("liarlab score has ended.")
            answer += chunk
        return loads(answer)

    try:
        yield say
    except BaseException:
        line.close()
        raise
    _idle.append(line)


def ask(event: str, **details: Any) -> Any:
    with conversation() as say:
        return say({"event": event, **details})


@contextmanager
def exchange() -> Iterator[Callable[[Json], Any]]:
    route: Json = {}
    token = HANDLING.set(route)
    try:
        with conversation() as say:
            yield lambda message: say({**message, **route})
    finally:
        HANDLING.reset(token)


def relayed(request: Json, send: Callable[[Json | None], Json]) -> Any:
    """The reply that the test is to get, or None for the last one that `send` fetched.

    `send` is given the request to make, or None for the test's own.
    """
    with exchange() as say:
        answer = say({"event": "request", "request": request})
        while "send" in answer:
            answer = say({"reply": send(answer["send"])})
        WATCHED.set(answer["watch"])
        return answer["reply"]


async def relayed_async(request: Json, send: Callable[[Json | None], Awaitable[Json]]) -> Any:
    with exchange() as say:
        answer = say({"event": "request", "request": request})
        while "send" in answer:
            answer = say({"reply": await send(answer["send"])})
        WATCHED.set(answer["watch"])
        return answer["reply"]
