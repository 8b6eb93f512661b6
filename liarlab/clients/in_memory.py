"""A client and the marking server in one interpreter, on a clock that is wound by hand.

The experiments and the frames are those of a real audit, but nothing has to wait.
"""

import heapq
import itertools
from collections.abc import Callable

from liarlab.clients.experiments import observe
from liarlab.clients.honest import Refused, Transport, frame_for, listen_request
from liarlab.clients.server import Listener, MarkingServer
from liarlab.clients.stage import ClientUnderTest, Stage
from liarlab.contracts.client.observation import ClientObservation
from liarlab.transports.frames import Json
from liarlab.transports.listings import TOOLS


class InMemory:
    """The clock of the experiments, and the connection of their clients."""

    def __init__(self) -> None:
        self.server = MarkingServer(self.now)
        self._time = 0.0
        self._timers: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()

    def now(self) -> float:
        # Rounded, so that three thirds of a TTL make a whole. In binary, so that sums are exact.
        return round(self._time * 1024) / 1024

    def later(self, ms: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._timers, (self._time + ms, next(self._order), action))

    def wait(self, ms: float) -> None:
        until = self._time + ms
        while self._timers and self._timers[0][0] <= until:
            self._time, _, action = heapq.heappop(self._timers)
            action()
        self._time = max(self._time, until)

    def send(self, request: Json) -> Json:
        reply, held = self.server.reply(request["token"], frame_for(request))
        if held:
            self.wait(held)
        if "error" in reply:
            raise Refused(reply["error"])
        return dict(reply["result"])

    def listen(self, token: str, on_change: Callable[[], None]) -> None:
        def deliver(notification: Json) -> None:
            if notification["method"] == TOOLS.notification:
                on_change()

        self.server.listen(Listener(token, frame_for(listen_request(token)), deliver))

    def stage(self, make: Callable[[Transport], ClientUnderTest]) -> Stage:
        """Each trial gets a new client, so that one fault does not hide the next."""
        return Stage(self.server, self, lambda: make(self))


def observe_in_memory(make: Callable[[Transport], ClientUnderTest]) -> ClientObservation:
    return observe(InMemory().stage(make))
