"""The clients that a twin has promised to tell when it changes a list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from liarlab.liar.mutant import Wire
from liarlab.transports import frames
from liarlab.transports.frames import Json, dig
from liarlab.transports.listings import Listing

Send = Callable[[bytes], None]


@dataclass(frozen=True, eq=False)
class Asked:
    """A request that is on its way to the real server."""

    request: Json
    onward: Json  # as the real server gets it
    wire: Wire  # what the lies about its reply may know
    send: Send  # reaches the client that asked
    legacy: bool

    @property
    def method(self) -> str:
        return str(self.request["method"])


class Listeners:
    def __init__(self, announced: Sequence[Listing]) -> None:
        self.announced = announced
        self._subscribed: list[Asked] = []
        self._legacy: list[Send] = []  # before 2026-07-28, a client is told without asking
        self.legacy_uris: set[str] = set()  # but of a resource, only after resources/subscribe

    def acknowledge(self, listen: Asked, theirs: object = None) -> Json | None:
        """Honour the twin's lists beside the server's own. None if it asks for none of them."""
        ours = {listing.listen_key: asked for listing, asked in self._wanted_by(listen)}
        if not ours:
            return None
        self._subscribed.append(listen)
        return {**(theirs if isinstance(theirs, dict) else {}), **ours}

    def remove(self, listen: Asked) -> None:
        if listen in self._subscribed:
            self._subscribed.remove(listen)

    def add_legacy(self, send: Send) -> bool:
        if self.announced and send not in self._legacy:
            self._legacy.append(send)
        return bool(self.announced)

    def remove_legacy(self, send: Send) -> None:
        if send in self._legacy:
            self._legacy.remove(send)

    def notices(self) -> Iterator[tuple[Json, Send]]:
        for listen in list(self._subscribed):
            for listing, asked in self._wanted_by(listen):
                for params in subjects(listing, asked):
                    yield on_subscription(listen, listing.notification, params), listen.send
        for send, listing in product(self._legacy, self.announced):
            notice = {"jsonrpc": "2.0", "method": listing.notification}
            for params in subjects(listing, sorted(self.legacy_uris)):
                yield notice | ({"params": params} if params else {}), send

    def _wanted_by(self, listen: Asked) -> list[tuple[Listing, object]]:
        wanted = dig(listen.request, "params", "notifications")
        return [(each, asked) for each in self.announced if (asked := dig(wanted, each.listen_key))]


def subjects(listing: Listing, uris: object) -> list[Json]:
    """The params of each notification: one for a list, and one for each resource asked for."""
    if listing.paged:
        return [{}]
    return [{"uri": uri} for uri in uris] if isinstance(uris, list) else []


def on_subscription(listen: Asked, method: str, params: Json) -> Json:
    meta = {frames.SUBSCRIPTION: listen.request["id"]}
    return {"jsonrpc": "2.0", "method": method, "params": {"_meta": meta, **params}}
