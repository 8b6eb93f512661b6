"""Clients that each break one clause."""

import math
from collections.abc import Hashable
from contextlib import suppress

from liarlab.clients.honest import Entry, Honest, Refused
from liarlab.clients.library import CLIENTS
from liarlab.clients.server import INTERNAL_ERROR
from liarlab.clients.stage import GaveUp
from liarlab.transports.frames import Json


def without(request: Json, param: str) -> Json:
    return request | {"params": request["params"] | {param: None}}


@CLIENTS.add("stores-nothing", breaks="fresh-reused")
class StoresNothing(Honest):
    """Claims to cache, and asks the server every time."""

    def lifetime(self, request: Json, result: Json) -> float:
        return 0


@CLIENTS.add("ttl-as-seconds", breaks="stale-refetched")
class TtlAsSeconds(Honest):
    """Reads ttlMs as seconds."""

    def ttl(self, result: Json) -> float:
        return super().ttl(result) * 1000


@CLIENTS.add("renews-on-use", breaks="stale-refetched")
class RenewsOnUse(Honest):
    """Starts the TTL again each time that it uses an entry."""

    def is_fresh(self, entry: Entry) -> bool:
        if fresh := super().is_fresh(entry):
            entry.received = self.connection.now()
        return fresh


@CLIENTS.add("uses-the-old", breaks="stale-refetched")
class UsesTheOld(Honest):
    """Fetches a new result when the TTL has run out, and hands over the old one."""

    def fetch(self, request: Json) -> Json:
        old = self.entries.get(self.key(request))
        new = super().fetch(request)
        if old and old.lifetime and not self.is_outdated(old):
            self.entries[self.key(request)] = old
            return old.result
        return new


@CLIENTS.add("zero-for-ever", breaks="zero-is-stale")
class ZeroForEver(Honest):
    """Takes ttlMs: 0 to mean that a result never expires."""

    def ttl(self, result: Json) -> float:
        return math.inf if result.get("ttlMs") == 0 else super().ttl(result)


@CLIENTS.add("default-minute", breaks="missing-is-stale")
class DefaultMinute(Honest):
    """Keeps a result with no ttlMs for a minute."""

    def ttl(self, result: Json) -> float:
        return super().ttl({"ttlMs": 60_000} | result)


@CLIENTS.add("drops-the-sign", breaks="negative-is-stale")
class DropsTheSign(Honest):
    """Takes the absolute value of a negative ttlMs."""

    def ttl(self, result: Json) -> float:
        if result.get("ttlMs", 0) < 0:
            result = result | {"ttlMs": -result["ttlMs"]}
        return super().ttl(result)


@CLIENTS.add("polls", breaks="no-polling")
class Polls(Honest):
    """Sets a timer to fetch each result again as its TTL ends."""

    def fetch(self, request: Json) -> Json:
        def refresh() -> None:
            with suppress(GaveUp):
                self.get(request)

        result = super().fetch(request)
        if 0 < (lifetime := self.lifetime(request, result)) < math.inf:
            self.connection.later(lifetime + 1, refresh)
        return result


@CLIENTS.add("ignores-uri", breaks="keyed-by-request")
class IgnoresUri(Honest):
    """Leaves the URI out of its cache key."""

    def key(self, request: Json) -> Hashable:
        return super().key(without(request, "uri"))


@CLIENTS.add("ignores-cursor", breaks="keyed-by-request")
class IgnoresCursor(Honest):
    """Leaves the cursor out of its cache key."""

    def key(self, request: Json) -> Hashable:
        return super().key(without(request, "cursor"))


@CLIENTS.add("ignores-method", breaks="keyed-by-method")
class IgnoresMethod(Honest):
    """Leaves the method out of its cache key."""

    def key(self, request: Json) -> Hashable:
        return super().key(request | {"method": None})


@CLIENTS.add("one-slot", breaks="private-not-shared")
class OneSlot(Honest):
    """Has one slot for all callers."""

    def key(self, request: Json) -> Hashable:
        return super().key(request | {"token": None})


@CLIENTS.add("keeps-retries", breaks="retry-not-cached")
class KeepsRetries(Honest):
    """Stores the result of a retry like any other."""

    def is_retry(self, request: Json) -> bool:
        return False


@CLIENTS.add("keeps-errors", breaks="error-not-cached")
class KeepsErrors(Honest):
    """When the server fails, stores an empty result for a minute."""

    def fetch(self, request: Json) -> Json:
        try:
            return super().fetch(request)
        except Refused as error:
            if error.code == INTERNAL_ERROR:
                empty = {"resultType": "complete", "contents": [{"text": ""}]}
                self.entries[self.key(request)] = Entry(empty, self.connection.now(), 60_000, 0)
            raise


@CLIENTS.add("deaf", breaks="notification-invalidates")
class Deaf(Honest):
    """Listens for notifications, and does nothing when one comes."""

    def on_change(self, token: str) -> None:
        pass


@CLIENTS.add("trusts-late-reply", breaks="notification-invalidates")
class TrustsLateReply(Honest):
    """Drops its lists at a notification, then stores a reply that was already on its way."""

    def fetch(self, request: Json) -> Json:
        result = super().fetch(request)
        self.entries[self.key(request)].changes = self.changes
        return result


@CLIENTS.add("first-page-only", breaks="pages-followed")
class FirstPageOnly(Honest):
    """Ignores nextCursor."""

    def is_last(self, page: Json) -> bool:
        return True


@CLIENTS.add("stops-at-empty", breaks="cursor-opaque")
class StopsAtEmpty(Honest):
    """Takes an empty cursor for the end of the list."""

    def is_last(self, page: Json) -> bool:
        return not page.get("nextCursor")


@CLIENTS.add("first-page-ttl", breaks="page-expires-alone")
class FirstPageTtl(Honest):
    """Keeps every page for as long as the first."""

    def lifetime(self, request: Json, result: Json) -> float:
        first = self.entries.get(self.key(without(request, "cursor")))
        if first and "cursor" in request["params"]:
            return first.lifetime
        return super().lifetime(request, result)


@CLIENTS.add("keeps-dead-cursor", breaks="bad-cursor-restarts")
class KeepsDeadCursor(Honest):
    """Keeps its cached pages when the server refuses a cursor."""

    def on_bad_cursor(self) -> None:
        pass
