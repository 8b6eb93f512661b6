"""What the experiments saw: plain data, with the replies exactly as they came."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from liarlab.text import as_json
from liarlab.transports.frames import PROTOCOL, Json, Notification, dig, is_ttl
from liarlab.transports.listings import TOOLS, Listing

STAMPS = ("ttlMs", "cacheScope")
ENVELOPE = (*STAMPS, "resultType", "_meta")


def canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


def ttl_of(page: Json) -> float:
    """For how many ms the page is fresh: 0 unless its TTL is valid."""
    return ttl if is_ttl(ttl := page.get("ttlMs")) else 0


@dataclass(frozen=True)
class Walk:
    """One list: the `result` of each page, from the first to wherever the walk ended."""

    label: str
    pages: tuple[Json, ...]
    sent: float = 0  # the first request left
    received: float = 0  # the last reply came
    end: Literal["end", "loop", "limit", "refused"] = "end"
    error: Any = None  # of the reply that refused
    listing: Listing = TOOLS
    denied: bool = False  # refused with HTTP 401 or 403

    @cached_property
    def items(self) -> list[Any]:
        return [item for page in self.pages for item in self.items_on(page) or ()]

    def items_on(self, page: Json) -> list[Any] | None:
        """None if the page has no array of items."""
        if not self.listing.items_key:
            return [{key: page[key] for key in page if key not in ENVELOPE}]
        items = page.get(self.listing.items_key)
        return items if isinstance(items, list) else None

    def _name_of(self, item: Any) -> Any:
        return dig(item, self.listing.identity) if self.listing.identity else self.listing.method

    @cached_property
    def readable(self) -> bool:
        """It reached its end, and every page is an array of named items."""
        return (
            self.end == "end"
            and all(self.items_on(page) is not None for page in self.pages)
            and all(isinstance(self._name_of(item), str) for item in self.items)
        )

    @cached_property
    def names(self) -> list[str]:
        return [str(self._name_of(item)) for item in self.items]

    @cached_property
    def order(self) -> list[str]:
        """The names, each where it first appears."""
        return list(dict.fromkeys(self.names))

    @cached_property
    def definitions(self) -> dict[str, Any]:
        return dict(zip(self.names, self.items, strict=True))

    @cached_property
    def fingerprint(self) -> int:
        """Equal for the same names and definitions, in whatever order items and keys come."""
        return hash(frozenset(map(canonical, self.items)))

    @property
    def ttl_ms(self) -> float:
        """The longest that any page is fresh. Each page has a TTL of its own."""
        return max(map(ttl_of, self.pages), default=0)

    def ms_until(self, moment: float) -> float:
        # Counted from the request, so that a slow machine cannot convict an honest server.
        return (moment - self.sent) * 1000


def announces_change(notification: Notification, listing: Listing) -> bool:
    """For a resource it must name that one, or a part of it, as the spec allows."""
    if notification.method != listing.notification:
        return False
    return listing.uri is None or any(
        f"{uri}/".startswith((f"{listing.uri.rstrip('/')}/", f"{listing.uri}#"))
        for uri in notification.uris
    )


def differ(old: Walk, new: Walk) -> bool:
    """A name or a definition changed."""
    return old.readable and new.readable and old.fingerprint != new.fingerprint


def ttl_of_changed_pages(old: Walk, new: Walk) -> float:
    """The longest TTL among the pages of `old` that lost an item, or gained one, in `new`."""
    before, after = set(map(canonical, old.items)), set(map(canonical, new.items))

    def has_any_but(known: set[str], page: Json) -> bool:
        return not known.issuperset(map(canonical, old.items_on(page) or ()))

    lost = [page for page in old.pages if has_any_but(after, page)]
    gained = [number for number, page in enumerate(new.pages) if has_any_but(before, page)]
    # A page past the old end makes the old last page wrong: that one said there was no more.
    return max(
        map(ttl_of, lost + [old.pages[min(n, len(old.pages) - 1)] for n in gained]), default=0
    )


@dataclass(frozen=True)
class Call:
    tool: str
    reply: Json
    after: Walk
    again: Walk | None = None  # after the same call on a fresh connection, if the set had moved

    @property
    def failure(self) -> str | None:
        """Why the tool did not run to its end. None if it did."""
        result = self.reply.get("result")
        if not isinstance(result, dict):
            return f"{self.tool} did not run: {as_json(self.reply.get('error'))}."
        if result.get("isError"):
            content = result.get("content")
            text = dig(content[0], "text") if isinstance(content, list) and content else content
            return f"{self.tool} did not run: {as_json(text)}."
        if result.get("inputRequests") or result.get("resultType", "complete") != "complete":
            return f"{self.tool} did not run to its end: it asked for input."
        return None


@dataclass(frozen=True)
class Change:
    before: Walk
    after: tuple[Walk, ...]


@dataclass(frozen=True)
class Subscription:
    """One try at listening for changes."""

    id: object
    asked_for: str  # the notification's method
    opened: float | None = None  # when it was acknowledged
    closed: float | None = None
    answer: Any = None  # with which the server refused or ended it
    uri: str | None = None  # the resource that it is for, if it is for one

    def was_open(self, start: float, end: float) -> bool:
        return self.opened is not None and self.opened <= start and (self.closed or end) >= end


@dataclass(frozen=True)
class Observation:
    """What was seen of one method. A field is empty where its experiment was not run."""

    repeats: tuple[Walk, ...]  # plain lists from one process; never empty
    protocol: str = PROTOCOL
    stdio: bool = True
    announces: bool = False
    restarts: tuple[Walk, ...] = ()  # the first list of each other process
    bare: Walk | None = None  # listed with no server/discover first
    bare_again: Walk | None = None  # the same on a fresh connection, if `bare` differed
    call: Call | None = None
    other: Walk | None = None  # what a second caller was told
    change: Change | None = None
    subscriptions: tuple[Subscription, ...] = ()
    notifications: tuple[Notification, ...] = ()
    noise: tuple[str, ...] = ()
    declared: bool = True  # the server's capabilities offer this method
    loading: tuple[Walk, ...] = ()  # lists from before the server announced its catalog

    @property
    def first(self) -> Walk:
        return self.repeats[0]

    @property
    def walks(self) -> list[Walk]:
        """Every list that was seen, whoever asked and whenever."""
        called = (self.call.after, self.call.again) if self.call else ()
        triggered = (self.change.before, *self.change.after) if self.change else ()
        rest = (self.bare, self.bare_again, *called, self.other, *triggered, *self.loading)
        return [*self.repeats, *self.restarts, *filter(None, rest)]

    @property
    def runs(self) -> list[tuple[Walk, ...]]:
        """The runs of lists that no tool call interrupts."""
        triggered = [(self.change.before, *self.change.after)] if self.change else []
        return [self.repeats, *triggered]

    @property
    def changes(self) -> list[tuple[Walk, Walk]]:
        """The lists on either side of each change that was seen."""
        triggered = [(self.change.before, self.change.after[-1])] if self.change else []
        return [pair for pair in [*pairwise(self.repeats), *triggered] if differ(*pair)]
