"""A connection to a real server that stays open, while one relay after another stands before it."""

import json
import time
from dataclasses import dataclass, field

from liarlab.probe.listener import ACKNOWLEDGE_S
from liarlab.transports import frames
from liarlab.transports.frames import Json, Notification
from liarlab.transports.link import Link


@dataclass(frozen=True)
class OpenSubscription:
    request: Json
    opening: tuple[Notification, ...]  # what came, up to and with the acknowledgement


@dataclass(frozen=True)
class Upstream:
    link: Link
    greeting: Json = field(default_factory=dict)  # the result, if it was greeted
    _subscriptions: dict[str, OpenSubscription] = field(default_factory=dict)

    def subscribe(self, notifications: Json) -> OpenSubscription:
        """One is shared by all the relays, or each would leave a stream open on the server."""
        key, link = json.dumps(notifications), self.link
        if key not in self._subscriptions or link.answered(self._subscriptions[key].request):
            request = link.listen(notifications)

            def decided() -> bool:
                methods = (heard.method for heard in link.heard.copy())
                return link.answered(request) or frames.ACKNOWLEDGED in methods

            link.wait(decided, time.monotonic() + ACKNOWLEDGE_S)
            self._subscriptions[key] = OpenSubscription(request, tuple(self.take_heard()))
        return self._subscriptions[key]

    def take_heard(self) -> list[Notification]:
        return [self.link.heard.popleft() for _ in range(len(self.link.heard))]
