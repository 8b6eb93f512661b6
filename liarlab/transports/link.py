"""A synchronous connection to one server, over any transport. It tidies nothing."""

import itertools
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from liarlab.errors import ProbeError
from liarlab.text import Scrub, one_line
from liarlab.transports import frames
from liarlab.transports.frames import Json, Notification, dig, id_key
from liarlab.transports.listings import READ
from liarlab.transports.reading import Reader

MAX_SERVER_REQUESTS = 1000


class NotMcp(ProbeError):
    """The server left, or answered with something that is not MCP. An old server may do so."""


class Unauthorized(ProbeError):
    """HTTP 401 or 403."""


class SecondCallerRefused(ProbeError):
    """The first caller got in, and the second did not."""


class ServerFault(ProbeError):
    """HTTP 5xx. It says nothing about which era the server is of."""


@dataclass(frozen=True)
class Exchange:
    request: Json
    reply: Json
    received: float


class Link(ABC):
    def __init__(self, timeout: float, scrub: Scrub = str) -> None:
        self.timeout = timeout
        self.scrub = scrub
        self.protocol = frames.PROTOCOL
        self.noise: list[str] = []  # the first lines on stdout that were not MCP
        self.was_busy = False  # it answered 429 or 503, so a wait may be of its own asking
        self.heard: deque[Notification] = deque(maxlen=10_000)
        self.catalogs: dict[bytes, object] = {}  # each array of items seen, by its digest
        self._reader = Reader()
        self._ids = itertools.count(1)
        self._news = threading.Condition()
        self._answers: dict[str, tuple[Json | ProbeError, float] | None] = {}
        self._asked = 0

    @abstractmethod
    def send(self, message: Json) -> None: ...

    @abstractmethod
    def close(self, *, gracefully: bool = False) -> None: ...

    def check(self) -> None:  # noqa: B027
        """Raise if no answer can come any more."""

    def take_noise(self) -> list[str]:
        """What stdout has carried that is no MCP message in this connection's revision."""
        noise, self.noise = self.noise, []
        return noise

    def error(self, text: str, kind: type[ProbeError] = ProbeError) -> ProbeError:
        return kind(one_line(self.scrub(text)))

    def begin(self, method: str, params: Json | None = None) -> Json:
        """Send a request without waiting for the reply."""
        params = dict(params or {})
        if self.protocol == frames.PROTOCOL and method != "initialize":
            params.setdefault("_meta", frames.META)
        if "cursor" not in params:
            self._reader.start_list()
        request = self._expect_answer(method, params)
        self.send(request)
        return request

    def listen(self, notifications: Json) -> Json:
        """Subscribe. An acknowledgement is heard once it is open, and it is answered when it ends.

        A pre-2026 server has no such request, so its transport stands in for both.
        """
        if self.protocol == frames.PROTOCOL:
            return self.begin(frames.LISTEN, {"notifications": notifications})
        request = self._expect_answer(frames.LISTEN, {})
        self._open_legacy_stream(request)
        return request

    def _open_legacy_stream(self, request: Json) -> None:
        self._hear(frames.ACKNOWLEDGED, request["id"])  # one pipe carries everything

    def _expect_answer(self, method: str, params: Json) -> Json:
        request = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        with self._news:
            self._answers[id_key(request)] = None
        return request

    def request(self, method: str, params: Json | None = None) -> Exchange:
        sent = time.monotonic()
        return self.finish(self.begin(method, params), sent)

    def finish(self, request: Json, since: float) -> Exchange:
        """Wait for the reply to what `begin` sent. The timeout counts from `since`."""
        if not self.wait(lambda: self.answered(request), since + self.timeout):
            raise self.silence(request["method"])
        reply, received = self.take(request)
        return Exchange(request, reply, received)

    def silence(self, method: str) -> ProbeError:
        return self.error(f"The server did not answer {method} within {self.timeout:g} s.")

    def answered(self, request: Json) -> bool:
        return self.peek(request) is not None

    def _is_awaited(self, request: Json) -> bool:
        return id_key(request) in self._answers and not self.answered(request)

    def peek(self, request: Json) -> tuple[Json | ProbeError, float] | None:
        """The answer and when it came, if it has."""
        return self._answers.get(id_key(request))

    def take(self, request: Json) -> tuple[Json, float]:
        with self._news:
            settled = self._answers.pop(id_key(request))
        assert settled, "take() follows answered()"
        answer, received = settled
        if isinstance(answer, ProbeError):
            raise answer
        return answer, received

    def wait(self, done: Callable[[], object], deadline: float) -> bool:
        while True:
            with self._news:
                if self._news.wait_for(done, min(0.05, deadline - time.monotonic())):
                    return True
            try:
                self.check()
            except ProbeError:
                if done():  # the answer came just before the server stopped
                    return True
                raise
            if time.monotonic() >= deadline:
                return False

    def settle(self, request: Json, answer: Json | ProbeError) -> None:
        """Record the answer to `request`, if it is the first and someone asked."""
        with self._news:
            if self._is_awaited(request):
                self._answers[id_key(request)] = (answer, time.monotonic())
                self._news.notify_all()

    def receive(self, message: Json, stream: object = None) -> None:
        method = message.get("method")
        if method is None:
            self.settle(message, message)
        elif "id" in message:
            self._answer_server(message)
        elif method == frames.CANCELLED:  # a server's way to end a subscription
            self.settle({"id": dig(message, "params", "requestId")}, message)
        else:
            params = message.get("params")
            about = dig(params, "notifications", READ.listen_key) or [dig(params, "uri")]
            uris = [uri for uri in about if isinstance(uri, str)] if isinstance(about, list) else []
            self._hear(str(method), dig(params, "_meta", frames.SUBSCRIPTION), stream, *uris)

    def _hear(self, method: str, subscription: object, stream: object = None, *uris: str) -> None:
        with self._news:
            self.heard.append(Notification(method, subscription, time.monotonic(), stream, uris))
            self._news.notify_all()

    def _answer_server(self, request: Json) -> None:
        """Pre-2026 servers ask questions of their own, and some wait for the answer."""
        self._asked += 1
        if self._asked <= MAX_SERVER_REQUESTS:
            pong = frames.result_for(request, {})
            refusal = frames.error_for(request, -32601, "Method not found")
            self.send(pong if request["method"] == "ping" else refusal)
