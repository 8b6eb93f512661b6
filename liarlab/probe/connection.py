"""What a cell or a test holds to talk to one server."""

import time
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from liarlab.errors import LabError, interruptible
from liarlab.text import as_json, quoted
from liarlab.transports.frames import Json
from liarlab.transports.link import Link


class Misuse(LabError):
    """The server is fine: it was asked for something that it does not have."""


class Connection:
    """Sends requests to one server, and returns what came back, untouched."""

    def __init__(self, link: Link | None = None) -> None:
        self._own_link = link
        self.last_request: Json = {}
        self.last_reply: Json = {}

    def _link(self) -> AbstractContextManager[Link]:
        assert self._own_link
        return nullcontext(self._own_link)

    @interruptible
    def request(self, method: str, params: Json | None = None) -> Json:
        """The `result` of any request. An error reply raises LabError."""
        with self._link() as link:
            exchange = link.request(method, params)
        self.last_request, self.last_reply = exchange.request, exchange.reply
        result = exchange.reply.get("result")
        if not isinstance(result, dict):
            error = quoted(as_json(exchange.reply.get("error")), link.scrub)
            raise Misuse(f"The server refused {method}: {error}")
        return result

    def list_tools(self, cursor: str | None = None) -> Json:
        """One page of tools/list."""
        return self.request("tools/list", {} if cursor is None else {"cursor": cursor})

    def call(self, tool: str, /, **arguments: Any) -> Json:
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def look(self) -> Json:
        """A list, with the times in ms at which it was asked for and came."""
        sent = time.monotonic() * 1000
        result = self.list_tools()
        return {"sent": sent, "received": time.monotonic() * 1000, "result": result}
