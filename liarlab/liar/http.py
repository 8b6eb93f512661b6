"""What the relay's two HTTP fronts share: a loopback port, bodies, streams and disconnects.

bridge.py is the front for a stdio server, and proxy.py the front for an HTTP one.
"""

import asyncio
import re
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any, cast

import httpx2
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from liarlab.liar.forward import Message, end_to_end
from liarlab.liar.lifetime import TOO_LONG, Lifetime
from liarlab.transports import frames
from liarlab.transports.loopback import serve_app

# An endpoint answers by calling its last argument, so it lives for as long as its stream does.
# It raises HTTPException to refuse the request, and ConnectionAbortedError to hang up.
Respond = Callable[[Response], Awaitable[None]]
Endpoint = Callable[[Request, Message, Respond], Awaitable[None]]

SESSION = "Mcp-Session-Id"
LOCAL = r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?"
TRIGGER_POLL_S = 0.02


def serve(endpoint: Endpoint, port: int, lifetime: Lifetime) -> None:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        with lifetime.watching(), suppress(ClientDisconnect):
            await handle(endpoint, Request(scope, receive), send)
        if lifetime.crash:
            await asyncio.Event().wait()  # the process is ending: say nothing that looks like MCP

    origin, _ = serve_app(app, port)
    print(f"The lying server is running on {origin}/mcp", file=sys.__stderr__, flush=True)


async def handle(endpoint: Endpoint, request: Request, send: Send) -> None:
    """Whatever goes wrong with one request fails that request alone."""

    async def answer(response: Response) -> None:
        if isinstance(response, StreamingResponse):
            await response.stream_response(send)  # not its own watch for a disconnect: see below
        else:
            await response(request.scope, request.receive, send)

    try:
        body = await admit(request)
        # Closing the connection is how a client cancels its request.
        work = asyncio.ensure_future(endpoint(request, body, answer))
        gone = asyncio.ensure_future(request.receive())
        await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
        gone.cancel()
        work.cancel()
        with suppress(asyncio.CancelledError):
            await work
    except HTTPException as refusal:
        await answer(PlainTextResponse(refusal.detail, refusal.status_code, refusal.headers))
    except httpx2.InvalidURL:
        await answer(PlainTextResponse("The relay cannot ask for that address.", 502))
    except (ConnectionAbortedError, httpx2.HTTPError):
        cast(Any, send).__self__.transport.close()  # ASGI has no way to hang up, but uvicorn does
        await request.receive()


async def admit(request: Request) -> Message:
    # A web page must not reach a local server through its own name: DNS rebinding.
    if not re.fullmatch(LOCAL, request.headers.get("host", "")):
        raise HTTPException(421, "The Host header must name this machine.")
    if not re.fullmatch(f"https?://{LOCAL}", request.headers.get("origin", "http://localhost")):
        raise HTTPException(403, "The Origin header must name this machine.")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > frames.MAX_MESSAGE:
            raise HTTPException(413, TOO_LONG)
    return Message(end_to_end(httpx2.Headers(request.headers.raw)), bytes(body))


def token_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def event(line: bytes) -> bytes:
    return b"".join(b"data: " + part + b"\n" for part in line.splitlines()) + b"\n"


def stream(events: AsyncIterator[bytes]) -> Response:
    return StreamingResponse(events, media_type="text/event-stream")


class Mailbox:
    """Lines for one client. Any thread may put one in."""

    def __init__(self, check_trigger: Callable[[], None] = lambda: None) -> None:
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
            if self._lines.empty():
                self._check_trigger()

    async def events(self) -> AsyncIterator[bytes]:
        while True:
            yield event(await self.get())
