"""The marking server's Streamable HTTP front, on a free loopback port."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import partial

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from liarlab.clients.server import NO_SUCH_METHOD, UNSUPPORTED_VERSION, Listener, MarkingServer
from liarlab.liar.http import Mailbox, event, stream, token_of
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
    token, message = token_of(request), frames.decode(await request.body())
    if message is None or "method" not in message:
        return JSONResponse(frames.error_for({}, -32600, "Not a JSON-RPC request."), 400)
    if "id" not in message:
        return Response(status_code=202)
    if message["method"] == frames.LISTEN:
        return stream(events(server, token, message))
    reply, held = server.reply(token, message)
    await asyncio.sleep(held / 1000)
    return JSONResponse(reply, STATUS.get(dig(reply, "error", "code"), 200))


async def events(server: MarkingServer, token: str, request: Json) -> AsyncIterator[bytes]:
    mailbox = Mailbox()
    listener = Listener(token, request, lambda message: mailbox.put(frames.encode(message)))
    server.listen(listener)
    try:
        while True:
            yield event(await mailbox.get())
    finally:
        server.listeners.remove(listener)
