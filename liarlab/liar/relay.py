"""Carry lines between clients and a real server, and let an Engine edit the ones it cares about.

The relay does no I/O. It is handed an upstream, which reaches the real server, and a front, which
reaches the client. Whoever reads from those two passes each line to `from_client` or `from_server`.
"""

import json
import threading
from dataclasses import dataclass

from liarlab.liar.engine import Engine
from liarlab.liar.line import ParsedLine, read_line
from liarlab.liar.listeners import Asked, Send
from liarlab.transports import frames
from liarlab.transports.frames import Json, dig, id_key
from liarlab.transports.listings import LISTINGS


@dataclass(frozen=True)
class Pending:
    asked: Asked
    engine: Engine


class Relay:
    def __init__(self, engine: Engine, upstream: Send, front: Send) -> None:
        self.engine = engine  # a warm process swaps it, to play another server
        self.lock = threading.RLock()
        self.serves_a_subscription = False  # a twin has taken on one that the server refused
        self._upstream, self.front = upstream, front
        self._pending: dict[str, Pending] = {}

    @property
    def owes_a_reply(self) -> bool:
        with self.lock:
            return any(each.asked.method != frames.LISTEN for each in self._pending.values())

    def from_client(
        self,
        line: bytes,
        reply_to: Send | None = None,
        caller: str | None = None,
        engine: Engine | None = None,
    ) -> None:
        """An HTTP front says where this client's answers go, who is asking, and which server."""
        read, engine = read_line(line), engine or self.engine
        message = read.message
        with self.lock:
            if message.get("method") == frames.CANCELLED:
                self._end_subscription(message)
            elif isinstance(message.get("method"), str) and "id" in message:
                asked = engine.request(message, reply_to or self.front, caller or engine.caller)
                if asked is None:
                    return
                self._pending[id_key(message)] = Pending(asked, engine)
                line = line if asked.onward is message else read.holding(asked.onward)
            elif not message and any(method.encode() in line for method in LISTINGS):
                engine.cannot_tell("a request came in a batch, or as something other than JSON")
        self._upstream(line)

    def from_server(self, line: bytes, via: Send | None = None) -> None:
        """`via` is for a message that must leave on the stream that it came by."""
        read = read_line(line)
        message = read.message
        honest = json.dumps(message)
        with self.lock:
            pending = self._about(message)
            engine = pending.engine if pending else self.engine
            send = via or (pending.asked.send if pending else self.front)
            told: Json = message
            if "method" in message:
                told = engine.notification(message, pending.asked if pending else None, send)
                if message["method"] == frames.CANCELLED:
                    self._end_subscription(message)
            elif pending:
                told = engine.reply(pending.asked, message, send)
                if "method" in told:
                    self.serves_a_subscription = True
                else:
                    self.forget(message)
                if pending.asked.method == "initialize" and "result" in told:
                    engine.listeners.add_legacy(self.front)
            else:
                self._check_that_no_list_slips_by(read, line)
            if told or honest == "{}":  # a lie swallows a message by emptying it
                send(line if json.dumps(told) == honest else read.holding(told))

    def forget(self, request: Json) -> bool:
        """Stop waiting for its answer, and say if any was still due."""
        with self.lock:
            if pending := self._pending.pop(id_key(request), None):
                pending.engine.listeners.remove(pending.asked)
            return pending is not None

    def check_trigger(self) -> None:
        with self.lock:
            self.engine.check_trigger()

    def _end_subscription(self, cancellation: Json) -> None:
        if pending := self._about(cancellation):
            self.forget(pending.asked.request)

    def _about(self, message: Json) -> Pending | None:
        """The request that a message answers, or reports on."""
        if "method" not in message:
            return self._pending.get(id_key(message)) if "id" in message else None
        if message["method"] == frames.CANCELLED:
            # Only a subscription ends so. Any other reply may still come, and must be a lie too.
            pending = self._pending.get(id_key({"id": dig(message, "params", "requestId")}))
            return pending if pending and pending.asked.method == frames.LISTEN else None
        if (subscription := dig(message, "params", "_meta", frames.SUBSCRIPTION)) is not None:
            return self._pending.get(id_key({"id": subscription}))
        if (token := dig(message, "params", "progressToken")) is not None:
            for each in self._pending.values():
                if dig(each.asked.request, "params", "_meta", "progressToken") == token:
                    return each
        return None

    def _check_that_no_list_slips_by(self, read: ParsedLine, line: bytes) -> None:
        for each in self._pending.values():
            listing = LISTINGS.get(each.asked.method)
            if listing and f'"{listing.items_key or "supportedVersions"}"'.encode() in line:
                fault = "has another id than its request" if read.message else "is not JSON"
                each.engine.cannot_tell(f"the server's {listing.method} reply {fault}")
