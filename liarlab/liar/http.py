"""What the relay's two HTTP fronts share: a loopback port, bodies, streams and disconnects.

bridge.py is the front for a stdio server, and proxy.py the front for an HTTP one.
"""

import asyncio
import re
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

import uvicorn
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from liarlab.errors import LabError
from liarlab.liar.engine import Engine
from liarlab.liar.lifetime import Lifetime
from liarlab.transports import frames
from liarlab.transports.process import background

# An endpoint answers by calling its second argument, so it lives for as long as its stream does.
Answer = Callable[[Response], Awaitable[None]]
Endpoint = Callable[[Request, bytes, Answer], Awaitable[None]]

SESSION = "Mcp-Session-Id"
LOCAL = r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?"
TRIGGER_POLL_S = 0.02


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise LabError(
            f"Could not listen on port {port}: {error}. Port 0 picks a free one."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def announce(listener: socket.socket) -> None:
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
    print(f"The lying server is running on {url}", file=sys.__stderr__, flush=True)


def serve(endpoint: Endpoint, listener: socket.socket, lifetime: Lifetime) -> None:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        with lifetime.watching(), suppress(ClientDisconnect):
            await handle(endpoint, Request(scope, receive), send)
        if lifetime.crash:
            await asyncio.Event().wait()  # the process is ending: say nothing that looks like MCP

    config = uvicorn.Config(
        app, log_level="critical", lifespan="off", ws="none", server_header=False, date_header=False
    )
    background(uvicorn.Server(config).run, [listener])


async def handle(endpoint: Endpoint, request: Request, send: Send) -> None:
    async def answer(response: Response) -> None:
        if isinstance(response, StreamingResponse):
            await response.stream_response(send)  # not its own watch for a disconnect: see below
        else:
            await response(request.scope, request.receive, send)

    # A web page must not reach a local server through its own name: DNS rebinding.
    if not re.fullmatch(LOCAL, request.headers.get("host", "")):
        return await answer(Response("The Host header must name this machine.", 421))
    if not re.fullmatch(f"https?://{LOCAL}", request.headers.get("origin", "http://localhost")):
        return await answer(Response("The Origin header must name this machine.", 403))
    body = await whole(request.stream())
    if body is None:
        return await answer(Response(frames.TOO_LONG.replace("server", "client"), 413))
    # Closing the connection is how a client cancels its request.
    work, gone = map(asyncio.ensure_future, (endpoint(request, body, answer), request.receive()))
    await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
    gone.cancel()
    work.cancel()
    with suppress(asyncio.CancelledError):
        await work
    return None


async def whole(chunks: AsyncIterator[bytes]) -> bytes | None:
    """None if it is longer than a message may be."""
    body = bytearray()
    async for chunk in chunks:
        body += chunk
        if len(body) > frames.MAX_MESSAGE:
            return None
    return bytes(body)


def caller_of(request: Request, engine: Engine) -> str | None:
    """Who a twin with tokens takes this request to be from."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return engine.tokens.get(token) if scheme.lower() == "bearer" else None


def event(line: bytes) -> bytes:
    return b"".join(b"data: " + part + b"\n" for part in line.splitlines()) + b"\n"


def stream(events: AsyncIterator[bytes]) -> Response:
    return StreamingResponse(events, media_type="text/event-stream")


class Mailbox:
    """Lines for one client. Any thread may put one in."""

    def __init__(self, check_trigger: Callable[[], None]) -> None:
        self._check_trigger = check_trigger
        self._loop = asyncio.get_running_loop()
        self._lines: asyncio.Queue[bytes] = asyncio.Queue()

    def put(self, line: bytes) -> None:
        self._loop.call_soon_threadsafe(self._lines.put_nowait, line)

    async def get(self) -> bytes:
        """While a client waits, look out for the change that it may be waiting to hear of."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(TRIGGER_POLL_S):
                    return await self._lines.get()
            self._check_trigger()

    async def events(self) -> AsyncIterator[bytes]:
        while True:
            yield event(await self.get())
