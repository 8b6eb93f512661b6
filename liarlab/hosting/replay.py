"""The good server for a browser, where the SDK cannot be imported: it repeats recorded replies."""

import json
from collections.abc import Sequence
from typing import Any

from liarlab.transports import frames
from liarlab.transports.frames import Json
from liarlab.transports.link import Link

# Each server's exchanges: a `request`, and a `reply`, which is None if it is never the same twice.
Recording = dict[str, list[Json]]

# Stands for any one string of a request, and for that string wherever the reply holds it.
SLOT = "LIARLAB0SLOT"
NOT_RECORDED = (
    "The server in this page only repeats the replies that the real one gave when the site was "
    "built, and has none for this request. The installed course can answer it."
)


class Replay(Link):
    """A connection to a recording. A reply arrives before `send` returns."""

    def __init__(self, exchanges: Sequence[Json]) -> None:
        super().__init__(timeout=1)
        self._exchanges = exchanges

    def send(self, message: Json) -> None:
        if "id" in message:
            self.receive(answer(self._exchanges, message))

    def close(self, *, gracefully: bool = False) -> None:
        """There is nothing to end."""


def answer(exchanges: Sequence[Json], request: Json) -> Json:
    """The real server's reply, or an error that owns up. The first exchange that fits decides."""
    params = request["params"]
    asked = json.dumps(params, sort_keys=True)
    fitting = (
        exchange["reply"] and filled(exchange["reply"], text)
        for exchange in exchanges
        if exchange["request"]["method"] == request["method"]
        for text in [SLOT, *strings_in(params)]
        if json.dumps(filled(exchange["request"]["params"], text), sort_keys=True) == asked
    )
    if reply := next(fitting, None):
        return {**reply, "id": request["id"]}
    return frames.error_for(request, -32603, NOT_RECORDED)


def filled(frame: Json, text: str) -> Json:
    copy: Json = json.loads(json.dumps(frame).replace(SLOT, json.dumps(text)[1:-1]))
    return copy


def strings_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [text for key, each in value.items() if key != "_meta" for text in strings_in(each)]
    return [value] if isinstance(value, str) else []
