"""The marking server's Streamable HTTP front, on a free loopback port."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import partial

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from liarlab.clients.server import NO_SUCH_METHOD, UNSUPPORTED_VERSION, Listener, MarkingServer
from liarlab.transports import frames
from liarlab.transports.frames import Json, dig
from liarlab.transports.loopback import serve_app

STATUS = {NO_SUCH_METHOD: 404, UNSUPPORTED_VERSION: 400}


@contextmanager
def serving(server: MarkingServer) -> Iterator[str]:
    """Yields the URL. It checks no MCP header: only caching is on trial."""
    app = Starlette(
        routes=[Route("/mcp", partial(post, server), methods=["POST"])],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        exception_handlers={ClientDisconnect: lambda *_: Response(status_code=400)},
    )
    origin, stop = serve_app(app)
    try:
        yield f"{origin}/mcp"
    finally:
        stop()


async def post(server: MarkingServer, request: Request) -> Response:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    token = token.strip() if scheme.lower() == "bearer" else ""
    message = frames.decode(await request.body())
    if message is None or "method" not in message:
        return JSONResponse(frames.error_for({}, -32600, "Not a JSON-RPC request."), 400)
    if "id" not in message:
        return Response(status_code=202)
    if message["method"] == frames.LISTEN:
        return StreamingResponse(events(server, token, message), media_type="text/event-stream")
    reply, held = server.reply(token, message)
    await asyncio.sleep(held / 1000)
    return JSONResponse(reply, STATUS.get(dig(reply, "error", "code"), 200))


async def events(server: MarkingServer, token: str, request: Json) -> AsyncIterator[bytes]:
    loop = asyncio.get_running_loop()
    waiting: asyncio.Queue[Json] = asyncio.Queue()

    def deliver(notification: Json) -> None:  # called from the experiment's thread too
        loop.call_soon_threadsafe(waiting.put_nowait, notification)

    listener = Listener(token, request, deliver)
    server.listen(listener)
    try:
        while True:
            yield b"data: " + frames.encode(await waiting.get()) + b"\n"
    finally:
        server.listeners.remove(listener)
