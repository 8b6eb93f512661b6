"""A connection that lies: a relay in this process, in front of a connection that stays open."""

from collections.abc import Callable, Iterable

from liarlab.errors import ProbeError
from liarlab.liar.engine import Engine
from liarlab.liar.line import read_line
from liarlab.liar.relay import Relay
from liarlab.liar.upstream import Upstream
from liarlab.transports import frames
from liarlab.transports.frames import Json, Notification
from liarlab.transports.link import Link


class LyingLink(Link):
    """Lies run on the caller's thread, so the stop button reaches one that loops."""

    def __init__(self, engine: Engine, upstream: Upstream) -> None:
        super().__init__(upstream.link.timeout, upstream.link.scrub)
        self._upstream, self._real = upstream, upstream.link
        self._relay = Relay(engine, self._ask, self._take)
        self._listens: dict[int, Json] = {}  # our requests, by their id on the real connection
        upstream.take_heard()  # it was meant for an earlier relay

    def send(self, message: Json) -> None:
        self._relay.from_client(frames.encode(message))

    def check(self) -> None:
        self._real.check()
        self._pass_on(self._upstream.take_heard())
        self._relay.check_trigger()

    def wait(self, done: Callable[[], object], deadline: float) -> bool:
        if not self._relay.engine.triggered:
            return super().wait(done, deadline)
        self.check()  # the change was a lie's, so whatever is to be said of it has been said
        return bool(done())

    def take_noise(self) -> list[str]:
        self._real.noise = self._real.take_noise()  # a banner comes once, and counts every time
        return [*self._real.noise, *super().take_noise()]

    def close(self, *, gracefully: bool = False) -> None:
        pass

    def _open_legacy_stream(self, request: Json) -> None:
        self._upstream.subscribe({})
        super()._open_legacy_stream(request)

    def _ask(self, line: bytes) -> None:
        request = read_line(line).message
        if request.get("method") == frames.LISTEN:
            subscription = self._upstream.subscribe(request["params"]["notifications"])
            self._listens[subscription.request["id"]] = request
            self._pass_on(subscription.opening)
        elif request.keys() >= {"id", "method"}:
            reply = self._answer(request)
            self._pass_on(self._upstream.take_heard())
            self._relay.from_server(frames.encode(reply))

    def _answer(self, request: Json) -> Json:
        if self._real.protocol != frames.PROTOCOL:  # an old server is greeted once, and it has been
            if request["method"] == "server/discover":
                return frames.error_for(request, -32601, "Method not found")
            if request["method"] == "initialize":
                return frames.result_for(request, self._upstream.greeting)
        reply = self._real.request(request["method"], request.get("params")).reply
        return {**reply, "id": request["id"]}

    def _pass_on(self, notifications: Iterable[Notification]) -> None:
        """These, and then the end of any subscription."""
        for heard in notifications:
            message: Json = {"jsonrpc": "2.0", "method": heard.method}
            if heard.subscription is None:
                self._relay.from_server(frames.encode(message))
            elif isinstance(heard.subscription, int) and heard.subscription in self._listens:
                listen = self._listens[heard.subscription]
                message["params"] = {"_meta": {frames.SUBSCRIPTION: listen["id"]}}
                self._relay.from_server(frames.encode(message))
        for real_id in list(self._listens):
            if ended := self._real.peek({"id": real_id}):
                listen, answer = self._listens.pop(real_id), ended[0]
                if isinstance(answer, ProbeError):
                    self.settle(listen, answer)
                elif "method" in answer:  # the server has cancelled it
                    params = {**answer["params"], "requestId": listen["id"]}
                    self._relay.from_server(frames.encode({**answer, "params": params}))
                else:
                    self._relay.from_server(frames.encode({**answer, "id": listen["id"]}))

    def _take(self, line: bytes) -> None:
        if message := frames.decode(line):
            self.receive(message)
        else:
            self.noise.append(line.decode(errors="replace").rstrip("\n"))
