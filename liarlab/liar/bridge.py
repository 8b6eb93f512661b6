"""The HTTP front for a stdio server.

Clients of 2026-07-28 share one process. An older client's `initialize` opens a session, which
gets a process of its own, because an old server can be greeted only once.
"""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field

from mcp.shared import inbound
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from liarlab.liar.engine import Engine
from liarlab.liar.forward import Message
from liarlab.liar.http import SESSION, Mailbox, Respond, event, stream, token_of
from liarlab.liar.lifetime import Lifetime
from liarlab.liar.line import read_line
from liarlab.liar.relay import Relay
from liarlab.transports import frames
from liarlab.transports.frames import CANCELLED, Json, dig
from liarlab.transports.process import Process, background

# These get their status wherever they arise. Any other error of the server's own is sent with 200.
STATUS = {-32020: 400, -32021: 400, -32022: 400, -32601: 404}


class Session:
    """An older client's own server process."""

    def __init__(self, argv: Sequence[str], engine: Engine, lifetime: Lifetime) -> None:
        self.id = uuid.uuid4().hex
        self.accepted = False  # the client has been given the id, so it may come back
        self.unasked = Mailbox(self.check)  # what the server says of its own accord, for a GET
        self.over = False
        self.server = Process(argv, keep_stderr=False)
        self.relay = Relay(engine.another_process(), self.server.write, self.unasked.put)
        background(self._read, lifetime, asyncio.get_running_loop())

    def _read(self, lifetime: Lifetime, loop: asyncio.AbstractEventLoop) -> None:
        lifetime.pump(self.server.stdout, self.relay.from_server, self.server.write)
        if not lifetime.crash:
            loop.call_soon_threadsafe(setattr, self, "over", True)  # after its last lines arrive

    def check(self) -> None:
        if self.over:
            raise ConnectionAbortedError  # the server has left, so its client's wait ends too
        self.relay.check_trigger()


@dataclass
class Bridge:
    relay: Relay
    engine_at: Callable[[str], Engine | None]  # by the URL's path
    lifetime: Lifetime
    # The user's server. The course's own has no sessions, and asks for a token where a twin does.
    argv: Sequence[str] = ()
    sessions: dict[str, Session] = field(default_factory=dict)

    async def __call__(self, request: Request, body: Message, answer: Respond) -> None:
        engine, line = self.engine_at(request.url.path.rstrip("/")), body.content
        if engine is None:
            raise HTTPException(404, "No server is here. Launch it again, and read its URL.")
        if not self.argv and engine.tokens and token_of(request) not in engine.tokens:
            raise HTTPException(401, "Missing or wrong token.", {"WWW-Authenticate": "Bearer"})
        if self.argv and SESSION in request.headers:
            await self._in_session(request, line, answer)
        elif request.method != "POST":
            raise HTTPException(405, headers={"Allow": "POST"})
        elif refusal := refusal_of(request, line):
            await answer(refusal)
        else:
            await self._post(request, line, engine, answer)

    async def _post(self, request: Request, body: bytes, engine: Engine, answer: Respond) -> None:
        read = read_line(body)
        message = read.message
        if "id" not in message:
            self.relay.from_client(read.holding(message))
            return await answer(Response(status_code=202))
        if self.argv and message["method"] == "initialize":
            session = Session(self.argv, engine, self.lifetime)
            self.sessions[session.id] = session
            try:
                return await ask(
                    session.relay, session.relay.engine, request, body, answer, session
                )
            finally:
                if not session.accepted:  # refused or given up on, so no DELETE will come
                    self._end(session)
        route = inbound.classify_inbound_request(message, headers=request.headers)
        if isinstance(route, inbound.InboundLadderRejection):
            rejection = frames.error_for(message, route.code, route.message)
            rejection["error"]["data"] = route.data
            return await answer(as_json(frames.encode(rejection), 400))
        return await ask(self.relay, engine, request, body, answer)

    async def _in_session(self, request: Request, body: bytes, answer: Respond) -> None:
        session, read = self.sessions.get(request.headers[SESSION]), read_line(body)
        if session and session.over:
            self._end(session)
        if session is None or session.id not in self.sessions:
            raise HTTPException(404, "That session is over.")
        if request.method == "DELETE":
            self._end(session)
            await answer(Response())
        elif request.method == "GET":
            await answer(stream(session.unasked.events()))
        elif read.message.keys() >= {"id", "method"}:
            await ask(session.relay, session.relay.engine, request, body, answer, session)
        elif read.message:
            session.relay.from_client(read.holding(read.message))
            await answer(Response(status_code=202))
        else:
            await answer(refusal_of(request, body) or Response(status_code=400))

    def _end(self, session: Session) -> None:
        self.sessions.pop(session.id, None)
        background(session.server.close, 1)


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
    relay: Relay,
    engine: Engine,
    request: Request,
    body: bytes,
    answer: Respond,
    session: Session | None = None,
) -> None:
    """Pass one request down the pipe, and answer with whatever comes back about it."""

    def check_trigger() -> None:
        with relay.lock:
            engine.check_trigger()

    read, mailbox = read_line(body), Mailbox(session.check if session else check_trigger)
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
        if session and "result" in came.message:
            session.accepted = True
        return came.message, came.holding(came.message).removeprefix(came.prefix.encode())

    async def events(said: Json, line: bytes) -> AsyncIterator[bytes]:
        yield event(line)
        while "method" in said and (session or said["method"] != CANCELLED):
            said, line = await next_message()
            yield event(line)

    try:
        caller = engine.tokens.get(token_of(request))
        relay.from_client(read.holding(message), mailbox.put, caller, engine)
        first, line = await next_message()
        code = None if session else dig(first, "error", "code")
        status = STATUS.get(code, 200) if isinstance(code, int) else 200
        response = stream(events(first, line)) if "method" in first else as_json(line, status)
        if session and (session.accepted or "method" in first):
            response.headers[SESSION] = session.id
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
    elif message["method"] == CANCELLED:
        message["params"]["requestId"] = own["id"]
    elif dig(body, "progressToken") is not None:
        message["params"]["progressToken"] = own["progressToken"]
    if (meta := dig(body, "_meta")) and dig(meta, frames.SUBSCRIPTION) is not None:
        meta[frames.SUBSCRIPTION] = own["id"]
