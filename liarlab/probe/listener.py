"""Listen for a server's change notifications, and keep a record of when that was possible."""

import time
from collections.abc import Iterable

from liarlab.contracts.server.observation import Subscription
from liarlab.transports import frames
from liarlab.transports.frames import Json, Notification
from liarlab.transports.link import Link
from liarlab.transports.listings import Listing

ACKNOWLEDGE_S = 3
TRIES = 3


class ChangeListener:
    """One subscription for each type of notification, so that a stray type shows."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self._keys: dict[str, str] = {}  # by the notification's method, as is the next
        self._requests: dict[str, list[Json]] = {}

    def listen_for(self, listings: Iterable[Listing]) -> None:
        for listing in listings:
            self._keys[listing.notification] = listing.listen_key
            self._requests.setdefault(listing.notification, [])
        self.keep_open()

    def keep_open(self) -> None:
        """Subscribe again wherever the server has refused or ended a subscription."""
        for _ in range(TRIES):
            shut = [m for m, sent in self._requests.items() if not sent or self._ended(sent[-1])]
            if not shut:
                return
            if self.link.protocol == frames.PROTOCOL:
                new = [self.link.listen({self._keys[method]: True}) for method in shut]
            else:  # an old server has one stream for every type
                new = [self.link.listen({})] * len(shut)
            for method, request in zip(shut, new, strict=True):
                self._requests[method].append(request)
            self._wait_until_open(new)

    def wait_for(self, notification: str, since: float, deadline: float) -> bool:
        def came() -> bool:
            return any(n.method == notification and n.received >= since for n in self.notifications)

        return self.link.wait(came, deadline)

    @property
    def notifications(self) -> tuple[Notification, ...]:
        return tuple(self.link.heard.copy())

    @property
    def subscriptions(self) -> tuple[Subscription, ...]:
        return tuple(
            self._record(method, request)
            for method, sent in self._requests.items()
            for request in sent
        )

    def _wait_until_open(self, requests: list[Json]) -> None:
        def decided() -> bool:
            return all(self._opened(request) or self._ended(request) for request in requests)

        self.link.wait(decided, time.monotonic() + min(self.link.timeout, ACKNOWLEDGE_S))

    def _record(self, method: str, request: Json) -> Subscription:
        answer, closed = self.link.peek(request) or (None, None)
        said = answer.get("error") if isinstance(answer, dict) else answer and str(answer)
        return Subscription(request["id"], method, self._opened(request), closed, said)

    def _opened(self, request: Json) -> float | None:
        ours = (n for n in self.notifications if request["id"] in (n.subscription, n.stream))
        return next((n.received for n in ours if n.method == frames.ACKNOWLEDGED), None)

    def _ended(self, request: Json) -> bool:
        return self.link.answered(request)
