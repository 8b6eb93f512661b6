"""Find out which era of MCP a server speaks, and open the connection in that era."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from liarlab.errors import ProbeError
from liarlab.text import as_json, quoted
from liarlab.transports import frames
from liarlab.transports.frames import Json, dig
from liarlab.transports.link import Link, NotMcp, Unauthorized

HELLO = {"protocolVersion": frames.LEGACY_PROTOCOL, "capabilities": {}, "clientInfo": frames.CLIENT}
# Some old servers ignore a method that they do not know. So does a new one while it starts.
PATIENCE = 0.7
MODERN_ERRORS = (-32020, -32021, -32022)  # only a server of 2026-07-28 or later sends these


@dataclass(frozen=True)
class Greeting:
    result: Json  # of server/discover, or of initialize
    sent: float
    received: float


@contextmanager
def open_and_greet(
    open_link: Callable[[], AbstractContextManager[Link]], stdio: bool, legacy: bool | None = None
) -> Iterator[tuple[Link, Greeting]]:
    """A connection in the server's own era. `legacy` is None if that is not known yet."""
    start = time.monotonic()
    with open_link() as link:
        try:
            greeting = greet(link, legacy=bool(legacy))
        except NotMcp as error:
            if legacy is not None or not stdio:
                raise
            stopped = error
        else:
            yield link, greeting
            return
    with open_link() as link:  # some old servers exit when the first message is not `initialize`
        try:
            greeting = greet(link, legacy=True, start=start)
        except ProbeError:
            raise stopped from None
        yield link, greeting


def greet(link: Link, *, legacy: bool = False, start: float | None = None) -> Greeting:
    """Send server/discover, and then `initialize` if the answer is that of a pre-2026 server."""
    start = start or time.monotonic()
    deadline = start + link.timeout
    discover = {} if legacy else link.begin("server/discover")
    denial = None
    if discover:
        link.wait(lambda: link.answered(discover), start + link.timeout * PATIENCE)
        if link.was_busy:
            link.wait(lambda: link.answered(discover), deadline)
        try:
            if result := _discovered(link, discover):
                return Greeting(result, start, time.monotonic())
        except Unauthorized as error:  # a gateway may refuse every method that it does not know
            denial = error
    hello = link.begin("initialize", HELLO)
    try:
        while link.wait(lambda: link.answered(discover) or link.answered(hello), deadline):
            if result := _discovered(link, discover):
                return Greeting(result, start, time.monotonic())
            if link.answered(hello):
                return Greeting(_initialized(link, link.take(hello)[0]), start, time.monotonic())
        raise link.silence("server/discover or initialize")
    except ProbeError as error:
        raise denial or error from None


def _discovered(link: Link, request: Json) -> Json | None:
    """The result. None if nothing has come yet, or if what came is an old server's refusal."""
    if not link.answered(request):
        return None
    try:
        reply = link.take(request)[0]
    except NotMcp:
        return None
    if "error" in reply and dig(reply, "error", "code") not in MODERN_ERRORS:
        return None
    versions = dig(reply, "result", "supportedVersions") or dig(reply, "error", "data", "supported")
    if "result" in reply and isinstance(versions, list) and frames.PROTOCOL in versions:
        return dict(reply["result"])
    problem = "refuses server/discover with an error that only a 2026 server sends"
    if "result" in reply:
        problem = f"answers server/discover with no {frames.PROTOCOL} in a list supportedVersions"
    supports = f" It supports {_quoted(link, versions)}." if versions else ""
    raise link.error(f"The server {problem}.{supports} It sent: {_quoted(link, reply)}")


def _initialized(link: Link, reply: Json) -> Json:
    version = dig(reply, "result", "protocolVersion")
    if not (isinstance(version, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", version, re.ASCII)):
        said = _quoted(link, reply)
        raise link.error(f"The server accepts neither server/discover nor initialize: {said}")
    link.protocol = version
    link.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
    return dict(reply["result"])


def _quoted(link: Link, value: object) -> str:
    return quoted(as_json(value), link.scrub)
