"""The marking server. It numbers every answer, so whatever a client hands over can be traced.

It does no I/O: http.py puts it on a port, and in_memory.py calls it directly.
"""

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from liarlab.contracts.client.observation import LIST, READ, Answer, Kind
from liarlab.transports import frames
from liarlab.transports.frames import Json, dig
from liarlab.transports.listings import LISTINGS, LISTS, TOOLS

INVALID_PARAMS, NO_SUCH_METHOD, UNSUPPORTED_VERSION = -32602, -32601, -32022
INTERNAL_ERROR = -32603
MARK = re.compile(r"answer-(\d{1,9})")
HOLD_MS = 400  # how far a notification gets ahead of the reply that it overtakes
MOST_REQUESTS = 20  # for one ask. Then the list ends, so that a client in a loop gets out.
CAPABILITIES = {"tools": {"listChanged": True}, "resources": {"subscribe": True}, "prompts": {}}
FORM = {
    "method": "elicitation/create",
    "params": {
        "mode": "form",
        "message": "Go on?",
        "requestedSchema": {"type": "object", "properties": {}},
    },
}
UNSCRIPTED: dict[str, Json] = {
    "server/discover": {"supportedVersions": [frames.PROTOCOL], "capabilities": CAPABILITIES},
    **{each.method: {each.items_key: []} for each in LISTS},
}


@dataclass(frozen=True)
class Page:
    ttl: int | None  # None leaves the stamp out
    cursor: str | None = None  # the one that asks for this page


@dataclass
class ReplyScript:
    """How the server answers in one trial, and what it has answered. Experiments change it."""

    kind: Kind
    pages: list[Page]
    demands: Literal["state", "form"] | None = None  # input, before a read is answered
    retires: str | None = None  # a cursor to refuse from its first use on
    overtakes: bool = False  # announce a change while the next reply is on its way
    fails: bool = False  # answer with an error
    methods: tuple[str, ...] = (LIST, READ)  # those that it answers
    edition: int = 0
    requests: int = 0
    refused: list[str] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)

    def refuse(self, request: Json, code: int, why: str) -> Json:
        self.refused.append(f"error: {why}")
        return frames.error_for(request, code, why)


@dataclass(frozen=True, eq=False)
class Listener:
    token: str
    request: Json
    deliver: Callable[[Json], None]

    @property
    def honoured(self) -> Json:
        wanted = ("toolsListChanged", "resourceSubscriptions")
        asked = {key: dig(self.request, "params", "notifications", key) for key in wanted}
        return {key: value for key, value in asked.items() if value}

    def wants(self, uri: str | None) -> bool:
        if uri is None:
            return "toolsListChanged" in self.honoured
        uris = self.honoured.get("resourceSubscriptions")
        return isinstance(uris, list) and uri in uris

    def tell(self, method: str, **params: object) -> None:
        params["_meta"] = {frames.SUBSCRIPTION: self.request.get("id")}
        self.deliver({"jsonrpc": "2.0", "method": method, "params": params})


class MarkingServer:
    def __init__(self, now: Callable[[], float]) -> None:
        self.scripts: dict[str, ReplyScript] = {}  # by token for lists, and by URI for reads
        self.listeners: list[Listener] = []
        self.methods: set[str] = set()  # each one that was asked for
        self.tokens: set[str] = set()  # each one that came with a request
        self._answers: dict[int, Answer] = {}
        self.marks = itertools.count(1)
        self._now = now

    def traced(self, texts: list[str]) -> tuple[Answer, ...]:
        """The answers whose marks are in `texts`. A gateway may put its own prefix on a name."""
        marks = (int(mark) for text in texts for mark in MARK.findall(text))
        return tuple(self._answers[mark] for mark in marks if mark in self._answers)

    def listen(self, listener: Listener) -> None:
        listener.tell(frames.ACKNOWLEDGED, notifications=listener.honoured)
        self.listeners.append(listener)

    def listening(self, token: str, uri: str | None) -> list[Listener]:
        return [each for each in list(self.listeners) if each.token == token and each.wants(uri)]

    def announce(self, token: str, uri: str | None) -> None:
        self.scripts[uri or token].edition += 1
        for listener in self.listening(token, uri):
            if uri:
                listener.tell("notifications/resources/updated", uri=uri)
            else:
                listener.tell(TOOLS.notification)

    def reply(self, token: str, request: Json) -> tuple[Json, int]:
        """The reply to a request, and the ms for which to hold it back."""
        method = str(request.get("method"))
        self.methods.add(method)
        self.tokens.add(token)
        uri = str(dig(request, "params", "uri")) if method == READ else None
        script = self.scripts.get(uri or token)
        if script is None or method not in script.methods:
            return unscripted(method, request), 0
        script.requests += 1
        if script.fails and script.requests <= MOST_REQUESTS:
            reply = script.refuse(request, INTERNAL_ERROR, "The database is down.")
        elif uri:
            reply = self._read(script, token, uri, request)
        else:
            reply = self._list(script, token, request)
        if not script.overtakes:
            return reply, 0
        script.overtakes = False
        script.pages = [Page(0)]  # so that the overtaken reply is the only one worth keeping
        self.announce(token, uri)
        return reply, HOLD_MS

    def _list(self, script: ReplyScript, token: str, request: Json) -> Json:
        cursor = dig(request, "params", "cursor")
        if cursor is not None and cursor == script.retires:
            script.pages[-1] = replace(script.pages[-1], cursor=f"after-{cursor}")
            script.retires = None
            script.edition += 1
        cursors = [page.cursor for page in script.pages]
        looping = script.requests > MOST_REQUESTS
        if cursor not in cursors and not looping:
            return script.refuse(request, INVALID_PARAMS, "Invalid cursor.")
        page = len(cursors) - 1 if looping else cursors.index(cursor)
        name, result = self._mark(script, token, request, page)
        schema = {"inputSchema": {"type": "object"}} if request["method"] == LIST else {}
        result[LISTINGS[request["method"]].items_key] = [{"name": name, **schema}]
        if page + 1 < len(cursors):
            result["nextCursor"] = cursors[page + 1]
        return frames.result_for(request, result)

    def _read(self, script: ReplyScript, token: str, uri: str, request: Json) -> Json:
        if script.demands and not is_retry(request):
            declared = dig(request, "params", "_meta", "io.modelcontextprotocol/clientCapabilities")
            forms = dig(declared, "elicitation")
            demand: Json = {"requestState": "opaque-state"}
            if script.demands == "form" and (forms == {} or dig(forms, "form") is not None):
                demand = {"inputRequests": {"confirm": FORM}}
            return frames.result_for(request, {"resultType": "input_required", **demand})
        text, result = self._mark(script, token, request, 0)
        return frames.result_for(request, {**result, "contents": [{"uri": uri, "text": text}]})

    def _mark(self, script: ReplyScript, token: str, request: Json, page: int) -> tuple[str, Json]:
        """Log a new answer. Returns its mark as text, and its stamps."""
        mark, ttl, scope = next(self.marks), script.pages[page].ttl, script.kind.scope
        method, now = request["method"], self._now()
        uri = request["params"]["uri"] if method == READ else None
        retry = method == READ and is_retry(request)
        answer = Answer(mark, token, method, uri, page, ttl, scope, script.edition, now, retry)
        self._answers[mark] = answer
        script.answers.append(answer)
        return f"answer-{mark}", stamps(ttl, scope)


def is_retry(request: Json) -> bool:
    return "requestState" in request["params"] or "inputResponses" in request["params"]


def stamps(ttl: int | None, scope: str) -> Json:
    return {"resultType": "complete", "cacheScope": scope} | ({} if ttl is None else {"ttlMs": ttl})


def unscripted(method: str, request: Json) -> Json:
    """What a client may ask for as it connects. None of it is worth caching."""
    if method in UNSCRIPTED:
        return frames.result_for(request, UNSCRIPTED[method] | stamps(0, "private"))
    if method == READ:
        return frames.error_for(request, INVALID_PARAMS, "No such resource.")
    if method == "initialize":
        reply = frames.error_for(request, UNSUPPORTED_VERSION, "Unsupported protocol version.")
        requested = dig(request, "params", "protocolVersion")
        reply["error"]["data"] = {"supported": [frames.PROTOCOL], "requested": requested}
        return reply
    return frames.error_for(request, NO_SUCH_METHOD, "Method not found.")
