"""What the adapters share: how to wrap a method, and the form of an HTTP message."""

import gzip
import re
import sys
import traceback
from collections.abc import Callable, Iterable
from functools import wraps
from inspect import iscoroutinefunction
from typing import Any

from .link import HANDLING, Json

Method = Callable[..., Any]
TEXT = re.compile(r"(?i)application/([\w.-]+\+)?(json|xml)\s*(;|$)|text/(?!event-stream)")
FRAMING = ("content-length", "content-encoding", "transfer-encoding")


def around(owner: Any, name: str, when: Callable[[], bool] = lambda: True) -> Method:
    """Make the decorated function stand for a method. It gets the real one as first argument."""
    real = getattr(owner, name)

    def install(wrapper: Method) -> None:
        def call(*args: Any, **kwargs: Any) -> Any:
            return wrapper(real, *args, **kwargs) if when() else real(*args, **kwargs)

        async def call_async(*args: Any, **kwargs: Any) -> Any:
            return await call(*args, **kwargs)

        setattr(owner, name, wraps(real)(call_async if iscoroutinefunction(real) else call))

    return install


def from_a_test() -> bool:
    """Not so for a request that the service itself makes, or that carries an MCP message."""
    frames = traceback.walk_stack(sys._getframe())
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in frames)
    return HANDLING.get() is None and not any(name.startswith("mcp.") for name in modules)


def note_route(parameters: Iterable[object]) -> None:
    """A framework has matched a route, so these parts of the path are ids."""
    if (route := HANDLING.get()) is not None:
        route.setdefault("parameters", [str(value) for value in parameters])


def is_text(headers: Any) -> bool:
    """Any other body is left unread, since it may be huge or never end."""
    return bool(TEXT.match(headers.get("content-type", "")))


def message(headers: Iterable[tuple[str, str]], body: object, **rest: Any) -> Json:
    """A request has `client`, `method` and `url` too, and a reply has `status`."""
    body = body.encode() if isinstance(body, str) else body
    text = body.decode("latin-1") if isinstance(body, bytes) else None  # JSON holds no bytes
    return {"headers": [[name.lower(), value] for name, value in headers], "body": text, **rest}


def body_of(told: Json) -> bytes:
    return str(told["body"] or "").encode("latin-1")


def headers_of(told: Json) -> list[tuple[str, str]]:
    """With framing that fits the body, which is not compressed."""
    headers = [(name, value) for name, value in told["headers"]]
    if told["body"] is None:
        return headers
    headers = [(name, value) for name, value in headers if name not in FRAMING]
    return [*headers, ("content-length", str(len(told["body"])))]


def as_sent(told: Json) -> tuple[list[tuple[str, str]], bytes]:
    """The headers and the body, which is compressed again if the headers say gzip."""
    if ["content-encoding", "gzip"] not in told["headers"] or told["body"] is None:
        return headers_of(told), body_of(told)
    body = gzip.compress(body_of(told))
    headers = headers_of({**told, "body": body.decode("latin-1")})
    return [*headers, ("content-encoding", "gzip")], body
