"""The HTTP front for an HTTP server of either era. What no lie touches goes through as it is."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

import httpx2
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from liarlab.liar import forward
from liarlab.liar.engine import Engine
from liarlab.liar.forward import Message
from liarlab.liar.http import SESSION, Mailbox, Respond, event, stream, token_of
from liarlab.liar.line import read_line
from liarlab.liar.oauth import SignIn
from liarlab.liar.relay import Relay
from liarlab.transports import frames
from liarlab.transports.http import parse_url

END_OF_EVENT = re.compile(rb"(?:\r\n|\n|\r(?!\n)){2}")


class Proxy:
    def __init__(self, url: str, engine: Engine) -> None:
        self._url, self._engine = parse_url(url), engine
        self._sign_in = SignIn(self._url)
        self._sessions: dict[str, Relay] = {}
        self._onward: list[bytes] = []

    async def __call__(self, request: Request, body: Message, answer: Respond) -> None:
        if response := await self._sign_in.answer(request, body):
            return await answer(response)
        relay, mailbox = self._relay_for(request), Mailbox(self._engine.check_trigger)
        relay.from_client(body.content, mailbox.put, self._engine.tokens.get(token_of(request)))
        if not self._onward:  # a lie has answered
            return await answer(Response(await mailbox.get(), media_type="application/json"))
        onward = body.holding(self._onward.pop())
        at_endpoint = request.url.path.rstrip("/") in ("/mcp", self._url.path.rstrip("/"))
        opens_a_stream = at_endpoint and request.method == "GET"
        listens = opens_a_stream and self._engine.listeners.add_legacy(mailbox.put)
        try:
            async with aclosing(await self._send(request, onward, at_endpoint)) as reply:
                if listens and reply.status_code in (405, 501):  # it has no stream of its own
                    return await answer(stream(mailbox.events()))
                return await answer(await self._response(request, reply, relay, mailbox))
        except HTTPException as failure:
            self._engine.account.remark(failure.detail)
            raise
        finally:
            self._engine.listeners.remove_legacy(mailbox.put)
            if SESSION not in request.headers:
                relay.forget(read_line(body.content).message)

    def _relay_for(self, request: Request) -> Relay:
        """An old client may get its reply on a later connection. To others, ids mean nothing."""
        relay = Relay(self._engine, self._onward.append, lambda line: None)
        if (session := request.headers.get(SESSION)) is None:
            return relay
        if request.method == "DELETE":
            return self._sessions.pop(session, relay)
        return self._sessions.setdefault(session, relay)

    async def _send(self, request: Request, body: Message, at_endpoint: bool) -> httpx2.Response:
        url = forward.url_at(self._url, request)
        if at_endpoint:
            query = b"&".join(filter(None, (self._url.query, url.query)))
            url = self._url.copy_with(query=query or None)
        reply = await forward.send(request, body, url)
        if at_endpoint and (moved := reply.next_request):
            if moved.url.origin != url.origin:
                self._engine.cannot_tell("the server redirects: name the address that it gives")
            elif reply.status_code in (307, 308):  # as from /mcp to /mcp/, which are one here
                await reply.aclose()
                return await forward.send(request, body, moved.url.copy_with(userinfo=url.userinfo))
        return reply

    async def _response(
        self, request: Request, reply: httpx2.Response, relay: Relay, mailbox: Mailbox
    ) -> Response:
        if reply.headers.get("content-type", "").lower().startswith("text/event-stream"):
            return forward.head_of(request, reply).response(merged(reply, relay, mailbox))
        message = await forward.read(request, reply)
        self._sign_in.redirect_challenge(request, message)
        told = through(relay, message.content)
        if relay.serves_a_subscription:
            for line in told:
                mailbox.put(line)
            return stream(mailbox.events())
        if len(told) > 1:  # a lie sends a message of its own, and only a stream holds two
            message.headers["content-type"] = "text/event-stream"
            told = [event(line) for line in told]
        return message.holding(b"".join(told)).response()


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
    async for chunk in reply.aiter_bytes():
        searched = max(0, len(held) - 3)
        held += chunk
        while end := END_OF_EVENT.search(held, searched):
            yield bytes(held[: end.end()])
            held, searched = held[end.end() :], 0
        if len(held) > frames.MAX_MESSAGE:
            raise ConnectionAbortedError  # the status has been sent, so this is how it fails
    if held:
        yield bytes(held)


def edited(block: bytes, relay: Relay) -> bytes:
    lines = block.removeprefix(b"\xef\xbb\xbf").splitlines()
    data = b"\n".join(x[5:].removeprefix(b" ") for x in lines if x.startswith(b"data:"))
    if not data or (told := through(relay, data)) == [data]:
        return block
    others = b"".join(x + b"\n" for x in lines if x and not x.startswith(b"data:"))
    events = others + (b"".join(map(event, told)) or b"\n")
    return events if END_OF_EVENT.search(block) else events.rstrip(b"\n")  # still cut short
