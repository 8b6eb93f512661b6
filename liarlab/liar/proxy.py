"""The HTTP front for an HTTP server of either era. What no lie touches goes through as it is."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import aclosing, suppress

import httpx2
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from liarlab.liar.engine import Engine
from liarlab.liar.http import SESSION, Answer, Mailbox, caller_of, event, stream, whole
from liarlab.liar.lifetime import too_long
from liarlab.liar.line import read_line
from liarlab.liar.relay import Relay
from liarlab.transports import frames
from liarlab.transports.http import LOOPBACK, parse_url

# These describe one connection, or a body that is decoded here and may be edited.
NOT_PASSED_ON = {
    *(b"connection", b"keep-alive", b"proxy-authorization", b"proxy-connection", b"te"),
    *(b"trailer", b"transfer-encoding", b"upgrade", b"host", b"expect"),
    *(b"accept-encoding", b"content-encoding", b"content-length"),
}
END_OF_EVENT = re.compile(rb"(?:\r\n|\n|\r(?!\n)){2}")


class Proxy:
    def __init__(self, url: str, engine: Engine) -> None:
        self._url, self._engine = parse_url(url), engine
        self._client = httpx2.AsyncClient(
            timeout=httpx2.Timeout(None, connect=30),  # how long to wait is the caller's choice
            limits=httpx2.Limits(max_connections=None),
            trust_env=self._url.host not in LOOPBACK,
        )
        self._sessions: dict[str, Relay] = {}
        self._onward: list[bytes] = []

    async def __call__(self, request: Request, body: bytes, answer: Answer) -> None:
        if request.url.path.rstrip("/") not in ("/mcp", self._url.path.rstrip("/")):
            return await answer(Response("The lying server is at /mcp.", 404))
        relay, mailbox = self._relay_for(request), Mailbox(self._engine.check_trigger)
        message = read_line(body).message
        relay.from_client(body, mailbox.put, caller_of(request, self._engine))
        if not self._onward:  # a lie has answered
            return await answer(Response(await mailbox.get(), media_type="application/json"))
        listens = request.method == "GET" and self._engine.listeners.add_legacy(mailbox.put)
        try:
            async with aclosing(await self._send(request, self._onward.pop())) as reply:
                if listens and reply.status_code in (405, 501):  # it has no stream of its own
                    return await answer(stream(mailbox.events()))
                return await answer(await self._response(reply, relay, mailbox))
        except httpx2.HTTPError as error:
            # The message names no password and no query: either may be a secret.
            where = self._url.copy_with(userinfo=b"", query=None, fragment=None)
            self._engine.account.remark(
                said := f"{where} did not answer: {error!r}. Is it running?"
            )
            return await answer(Response(said, 502))
        finally:
            self._engine.listeners.remove_legacy(mailbox.put)
            if SESSION not in request.headers:
                relay.forget(message)

    def _relay_for(self, request: Request) -> Relay:
        """An old client may get its reply on a later connection. To others, ids mean nothing."""
        relay = Relay(self._engine, self._onward.append, lambda line: None)
        if (session := request.headers.get(SESSION)) is None:
            return relay
        if request.method == "DELETE":
            return self._sessions.pop(session, relay)
        return self._sessions.setdefault(session, relay)

    async def _send(self, request: Request, body: bytes) -> httpx2.Response:
        url = self._url.copy_merge_params(request.url.query) if request.url.query else self._url
        headers = passed_on(request.headers.raw)

        async def send_to(url: httpx2.URL) -> httpx2.Response:
            # Not the client's build_request, which would give one caller another's cookies.
            onward = httpx2.Request(request.method, url, headers=headers, content=body)
            return await self._client.send(onward, stream=True)

        reply = await send_to(url)
        if moved := reply.next_request:
            # A client that followed a redirect would leave the relay, and hear the truth.
            if reply.status_code in (307, 308) and moved.url.origin == url.origin:
                await reply.aclose()
                return await send_to(moved.url.copy_with(userinfo=url.userinfo))
            self._engine.cannot_tell("the server redirects: name the address that it redirects to")
        return reply

    async def _response(self, reply: httpx2.Response, relay: Relay, mailbox: Mailbox) -> Response:
        response: Response
        if reply.headers.get("content-type", "").lower().startswith("text/event-stream"):
            response = StreamingResponse(merged(reply, relay, mailbox), reply.status_code)
        else:
            if (body := await whole(reply.aiter_bytes())) is None:
                raise too_long("server")
            told = through(relay, body)
            if relay.serves_a_subscription:
                for line in told:
                    mailbox.put(line)
                return stream(mailbox.events())
            if len(told) > 1:  # a lie sends a message of its own, and only a stream holds two
                return Response(b"".join(map(event, told)), media_type="text/event-stream")
            response = Response(b"".join(told), reply.status_code)
        response.raw_headers += passed_on(reply.headers.raw)
        return response


def passed_on(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    return [(name.lower(), value) for name, value in headers if name.lower() not in NOT_PASSED_ON]


def through(relay: Relay, data: bytes) -> list[bytes]:
    """What the client is to get in place of one message. A lie may swallow it, or add to it."""
    told: list[bytes] = []
    relay.from_server(data, told.append)
    return told


async def merged(reply: httpx2.Response, relay: Relay, mailbox: Mailbox) -> AsyncIterator[bytes]:
    """The server's events, and between them those that a twin adds."""
    async with aclosing(events_of(reply)) as events:
        theirs: asyncio.Future[bytes] = asyncio.ensure_future(anext(events, b""))
        ours = asyncio.create_task(mailbox.get())
        try:
            while True:
                await asyncio.wait([theirs, ours], return_when=asyncio.FIRST_COMPLETED)
                if ours.done():
                    yield event(ours.result())
                    ours = asyncio.create_task(mailbox.get())
                elif block := theirs.result():
                    yield edited(block, relay)
                    theirs = asyncio.ensure_future(anext(events, b""))
                elif relay.serves_a_subscription:
                    theirs = asyncio.Future()  # the server's stream is over, and ours goes on
                else:
                    return
        finally:
            for task in (theirs, ours):
                task.cancel()
            await asyncio.wait([theirs, ours])


async def events_of(reply: httpx2.Response) -> AsyncGenerator[bytes, None]:
    """Each event as it came, with its comments, its id and the blank line that ends it."""
    held = bytearray()
    with suppress(httpx2.HTTPError):  # when the server's stream breaks off, so does ours
        async for chunk in reply.aiter_bytes():
            searched = max(0, len(held) - 3)
            held += chunk
            while end := END_OF_EVENT.search(held, searched):
                yield bytes(held[: end.end()])
                held, searched = held[end.end() :], 0
            if len(held) > frames.MAX_MESSAGE:
                raise too_long("server")
    if held:
        yield bytes(held)


def edited(block: bytes, relay: Relay) -> bytes:
    lines = block.removeprefix(b"\xef\xbb\xbf").splitlines()
    data = b"\n".join(x[5:].removeprefix(b" ") for x in lines if x.startswith(b"data:"))
    if not data or (told := through(relay, data)) == [data]:
        return block
    others = b"".join(x + b"\n" for x in lines if x and not x.startswith(b"data:"))
    return others + b"".join(map(event, told))
