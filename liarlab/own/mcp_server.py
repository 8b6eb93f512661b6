"""An MCP server as the subject of a contract: its command, or its URL."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from liarlab.core.front import Front
from liarlab.probe.connect import greeted
from liarlab.probe.connection import Connection
from liarlab.text import scrubber
from liarlab.transports.command import Command, argv_of
from liarlab.transports.frames import Json, dig
from liarlab.transports.link import Exchange, Link
from liarlab.transports.url import is_url, secrets_of_server


@dataclass
class McpReply:
    """The first argument of a mutant. The second is the `result`, which is {} beside an error."""

    method: str
    params: Json
    error: Json | None = None


class LinkBehindFront(Link):
    def __init__(self, real: Link, front: Front) -> None:
        super().__init__(real.timeout, real.scrub)
        self._real, self._front = real, front

    def request(self, method: str, params: Json | None = None) -> Exchange:
        asked = {"method": method, "params": params or {}}

        def forward(request: Json) -> Json:
            reply = self._real.request(request["method"], request.get("params")).reply
            return {"request": request, **reply}

        reply = self._front(copied(asked), forward)
        reply.pop("request", None)
        return Exchange(asked, reply, time.monotonic())

    def send(self, message: Json) -> None:
        self._real.send(message)

    def close(self, *, gracefully: bool = False) -> None:
        """The real link belongs to whoever opened it."""


class McpServer:
    """Each client gets a new process, or a new connection to the URL."""

    noun = "server"

    def __init__(self, server: Command, headers: Mapping[str, str] | None = None) -> None:
        self._server, self._headers = server, headers
        in_its_name = secrets_of_server(str(server) if is_url(server) else argv_of(server))
        self.scrub = scrubber([*(headers or {}).items(), *in_its_name])

    @contextmanager
    def client(self, front: Front) -> Iterator[Connection]:
        with greeted(self._server, self._headers) as (link, _):
            yield Connection(LinkBehindFront(link, front))

    def describe(self, request: Json) -> str:
        about = dig(request, "params", "name") or dig(request, "params", "uri") or ""
        return f"{request['method']} {about}".strip()

    def request_data(self, request: object) -> Any:
        if not isinstance(dig(request, "method"), str):
            raise TypeError("send() takes the request")
        return copied(request)

    def reply_data(self, reply: object) -> Any:
        if not (isinstance(reply, dict) and reply.keys() & {"result", "error"}):
            raise TypeError('it must return a reply: send(request), or {"result": …}')
        return copied({key: reply[key] for key in ("result", "error") if key in reply})

    def edited(self, reply: Json, edit: Callable[[Any, Any], object]) -> Json:
        request, body = reply.get("request", {}), reply.get("result", {})
        told = McpReply(request.get("method"), request.get("params"), reply.get("error"))
        edit(told, body)
        return {"request": request, **({"error": told.error} if told.error else {"result": body})}


def copied(value: object) -> Any:
    """Raises TypeError for what no server could send."""
    return json.loads(json.dumps(value))
