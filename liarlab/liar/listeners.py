"""The clients that a twin has promised to tell when it changes a list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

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

    def acknowledge(self, listen: Asked, theirs: object = None) -> Json | None:
        """Honour the twin's lists beside the server's own. None if it asks for none of them."""
        ours = {listing.listen_key: True for listing in self._wanted_by(listen)}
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
            for listing in self._wanted_by(listen):
                yield on_subscription(listen, listing.notification, {}), listen.send
        for send in list(self._legacy):
            for listing in self.announced:
                yield {"jsonrpc": "2.0", "method": listing.notification}, send

    def _wanted_by(self, listen: Asked) -> list[Listing]:
        wanted = dig(listen.request, "params", "notifications")
        return [listing for listing in self.announced if dig(wanted, listing.listen_key)]


def on_subscription(listen: Asked, method: str, params: Json) -> Json:
    meta = {frames.SUBSCRIPTION: listen.request["id"]}
    return {"jsonrpc": "2.0", "method": method, "params": {"_meta": meta, **params}}
