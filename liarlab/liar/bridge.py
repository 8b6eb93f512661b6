"""The HTTP front for a stdio server.

Clients of 2026-07-28 share one process. An older client's `initialize` opens a session, which
gets a process of its own, because an old server can be greeted only once.
"""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field

from mcp.shared import inbound
from starlette.requests import Request
from starlette.responses import Response

from liarlab.liar.engine import Engine, Send
from liarlab.liar.http import SESSION, Answer, Mailbox, caller_of, event, stream
from liarlab.liar.line import read_line
from liarlab.liar.relay import Relay
from liarlab.transports import frames
from liarlab.transports.frames import CANCELLED, Json, dig

# These get their status wherever they arise. Any other error of the server's own is sent with 200.
STATUS = {-32020: 400, -32021: 400, -32022: 400, -32601: 404}
OpenSession = Callable[[Send], tuple[Relay, Callable[[], None]]]


@dataclass(frozen=True)
class Session:
    relay: Relay
    close: Callable[[], None]
    unasked: Mailbox  # what the server says of its own accord, for the client's GET


@dataclass
class Bridge:
    relay: Relay
    engine_at: Callable[[str], Engine | None]  # by the URL's path
    open_session: OpenSession | None = None  # without it, only 2026-07-28 is spoken
    needs_token: bool = True  # where a twin has tokens
    sessions: dict[str, Session] = field(default_factory=dict)

    async def __call__(self, request: Request, body: bytes, answer: Answer) -> None:
        engine = self.engine_at(request.url.path.rstrip("/"))
        if engine is None:
            await answer(Response("No server is here. Launch it again, and read its URL.", 404))
        elif self.needs_token and engine.tokens and not caller_of(request, engine):
            await answer(Response("Missing or wrong token.", 401, {"WWW-Authenticate": "Bearer"}))
        elif self.open_session and SESSION in request.headers:
            await self._in_session(request, body, answer)
        elif request.method != "POST":
            await answer(Response(status_code=405, headers={"Allow": "POST"}))
        elif refusal := refusal_of(request, body):
            await answer(refusal)
        else:
            await self._post(request, read_line(body).message, body, engine, answer)

    async def _post(
        self, request: Request, message: Json, body: bytes, engine: Engine, answer: Answer
    ) -> None:
        if "id" not in message:
            return await answer(Response(status_code=202))
        if self.open_session and message["method"] == "initialize":
            id, unasked = uuid.uuid4().hex, Mailbox(lambda: relay.check_trigger())
            relay, close = self.open_session(unasked.put)
            self.sessions[id] = Session(relay, close, unasked)
            return await ask(relay, relay.engine, request, body, answer, session=id)
        route = inbound.classify_inbound_request(message, headers=request.headers)
        if isinstance(route, inbound.InboundLadderRejection):
            rejection = frames.error_for(message, route.code, route.message)
            rejection["error"]["data"] = route.data
            return await answer(as_json(frames.encode(rejection), 400))
        return await ask(self.relay, engine, request, body, answer)

    async def _in_session(self, request: Request, body: bytes, answer: Answer) -> None:
        id, read = request.headers[SESSION], read_line(body)
        if (session := self.sessions.get(id)) is None:
            await answer(Response("That session is over.", 404))
        elif request.method == "DELETE":
            await asyncio.to_thread(self.sessions.pop(id).close)
            await answer(Response())
        elif request.method == "GET":
            await answer(stream(session.unasked.events()))
        elif read.message.keys() >= {"id", "method"}:
            await ask(session.relay, session.relay.engine, request, body, answer, session=id)
        elif read.message:
            session.relay.from_client(read.holding(read.message))
            await answer(Response(status_code=202))
        else:
            await answer(refusal_of(request, body) or Response(status_code=400))


def as_json(line: bytes, status: int = 200) -> Response:
    return Response(line, status, media_type="application/json")


def refusal_of(request: Request, body: bytes) -> Response | None:
    if not request.headers.get("content-type", "").lower().startswith("application/json"):
        return Response("The Content-Type must be application/json.", 400)
    try:
        json.loads(body)
    except (ValueError, RecursionError):
        return as_json(frames.encode(frames.error_for({}, -32700, "The body is not JSON.")), 400)
    if not isinstance(dig(frames.decode(body), "method"), str):
        return as_json(frames.encode(frames.error_for({}, -32600, "Not a JSON-RPC request.")), 400)
    return None


async def ask(
    relay: Relay, engine: Engine, request: Request, body: bytes, answer: Answer, session: str = ""
) -> None:
    """Pass one request down the pipe, and answer with whatever comes back about it."""

    def check_trigger() -> None:
        with relay.lock:
            engine.check_trigger()

    read, mailbox = read_line(body), Mailbox(check_trigger)
    message = read.message
    # Clients that share a pipe may choose the same id or progress token, so each borrows ours.
    own = {"id": message["id"], "progressToken": dig(message, "params", "_meta", "progressToken")}
    if not session:
        message["id"] = uuid.uuid4().hex
        if own["progressToken"] is not None:
            message["params"]["_meta"]["progressToken"] = message["id"]

    async def next_message() -> tuple[Json, bytes]:
        came = read_line(await mailbox.get())
        give_back(came.message, own)
        return came.message, came.holding(came.message).removeprefix(came.prefix.encode())

    async def events(said: Json, line: bytes) -> AsyncIterator[bytes]:
        yield event(line)
        while "method" in said:
            said, line = await next_message()
            yield event(line)

    try:
        relay.from_client(read.holding(message), mailbox.put, caller_of(request, engine), engine)
        first, line = await next_message()
        code = None if session else dig(first, "error", "code")
        status = STATUS.get(code, 200) if isinstance(code, int) else 200
        response = stream(events(first, line)) if "method" in first else as_json(line, status)
        response.headers.update({SESSION: session} if session else {})
        await answer(response)
    finally:
        # Before 2026-07-28 a lost connection cancels nothing: the client sends a notification.
        if relay.forget(message) and not session:
            cancel = {"jsonrpc": "2.0", "method": CANCELLED, "params": {"requestId": message["id"]}}
            relay.from_client(frames.encode(cancel))


def give_back(message: Json, own: Json) -> None:
    """Put the client's own id and progress token where the borrowed ones are."""
    body = message.get("params", message.get("result"))
    if "method" not in message:
        message["id"] = own["id"]
    elif dig(body, "progressToken") is not None:
        message["params"]["progressToken"] = own["progressToken"]
    if (meta := dig(body, "_meta")) and dig(meta, frames.SUBSCRIPTION) is not None:
        meta[frames.SUBSCRIPTION] = own["id"]
