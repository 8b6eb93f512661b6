"""Listen for a server's change notifications, and keep a record of when that was possible."""

import time
from collections.abc import Iterable
from dataclasses import replace

from liarlab.contracts.server.observation import Subscription, announces_change
from liarlab.probe.steps import reply_or_error
from liarlab.transports import frames
from liarlab.transports.frames import Json
from liarlab.transports.link import Link
from liarlab.transports.listings import RESOURCES, TEMPLATES, Listing

ACKNOWLEDGE_S = 3
TRIES = 3


class ChangeListener:
    """One subscription for each type of notification and each resource, so that a stray shows."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self._requests: dict[Listing, list[Json]] = {}
        self._refusals: dict[Listing, object] = {}  # of an old server's resources/subscribe

    def listen_for(self, listings: Iterable[Listing]) -> None:
        for listing in listings:  # templates have no notification of their own
            self._requests.setdefault(RESOURCES if listing == TEMPLATES else listing, [])
        self.keep_open()

    def keep_open(self) -> None:
        """Subscribe again wherever the server has refused or ended a subscription."""
        link = self.link
        for _ in range(TRIES):
            shut = [x for x, sent in self._requests.items() if not sent or link.answered(sent[-1])]
            if not shut:
                return
            new = self._subscribe(shut)
            for listing, request in zip(shut, new, strict=True):
                self._requests[listing].append(request)
            self._wait_until_open(new)

    def wait_for(self, listing: Listing, since: float, deadline: float) -> bool:
        def came() -> bool:
            heard = self.link.heard.copy()
            return any(each.received >= since and announces_change(each, listing) for each in heard)

        return self.link.wait(came, deadline)

    @property
    def subscriptions(self) -> tuple[Subscription, ...]:
        return tuple(self._record(x, each) for x, sent in self._requests.items() for each in sent)

    def _subscribe(self, listings: list[Listing]) -> list[Json]:
        if self.link.protocol == frames.PROTOCOL:
            return [self.link.listen({x.listen_key: [x.uri] if x.uri else True}) for x in listings]
        for listing in filter(lambda each: each.uri, listings):
            reply, _ = reply_or_error(self.link, "resources/subscribe", {"uri": listing.uri})
            self._refusals[listing] = reply.get("error")
        return [self.link.listen({})] * len(listings)  # an old server has one stream for them all

    def _wait_until_open(self, requests: list[Json]) -> None:
        def decided() -> bool:
            return all(self._acknowledgement(x) or self.link.answered(x) for x in requests)

        self.link.wait(decided, time.monotonic() + min(self.link.timeout, ACKNOWLEDGE_S))

    def _record(self, listing: Listing, request: Json) -> Subscription:
        answer, closed = self.link.peek(request) or (None, None)
        said = answer.get("error") if isinstance(answer, dict) else answer and str(answer)
        refusal, acknowledged = self._refusals.get(listing), self._acknowledgement(request)
        record = Subscription(
            request["id"], listing.notification, None, closed, refusal or said, listing.uri
        )
        if refusal or not acknowledged:
            return record
        # A server may decline a resource, by leaving it out of its acknowledgement.
        if listing.uri and self.link.protocol == frames.PROTOCOL and not acknowledged.uris:
            return record
        return replace(record, opened=acknowledged.received)

    def _acknowledgement(self, request: Json) -> frames.Notification | None:
        ours = (n for n in self.link.heard.copy() if request["id"] in (n.subscription, n.stream))
        return next((each for each in ours if each.method == frames.ACKNOWLEDGED), None)
