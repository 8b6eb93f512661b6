"""The client that keeps every clause. Each mutant and twin changes one of its methods."""

import itertools
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Protocol

from liarlab.clients.server import INVALID_PARAMS, is_retry
from liarlab.clients.stage import GaveUp
from liarlab.contracts.client.observation import READ
from liarlab.transports.frames import LISTEN, META, Json
from liarlab.transports.listings import LISTINGS

MOST_PAGES = 10
IDS = itertools.count(1)


class Refused(GaveUp):
    """The server answered with an error."""

    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code = error["code"]


class Transport(Protocol):
    """All that a client needs from outside. A request is a dict: token, method and params."""

    def send(self, request: Json) -> Json:
        """The result, or Refused."""

    def listen(self, token: str, on_change: Callable[[], None]) -> None: ...

    def now(self) -> float: ...

    def later(self, ms: float, action: Callable[[], None]) -> None: ...


def frame_for(request: Json) -> Json:
    params = request["params"] | {"_meta": META}
    return {"jsonrpc": "2.0", "id": next(IDS), "method": request["method"], "params": params}


def listen_request(token: str) -> Json:
    params = {"notifications": {"toolsListChanged": True}}
    return {"token": token, "method": LISTEN, "params": params}


class Uncached:
    """The part of a client that stands above its cache: it follows pages, retries and listens."""

    listens = lists_prompts = True

    def __init__(self, connection: Transport) -> None:
        self.connection = connection
        self.tokens: set[str] = set()

    def __call__(self, token: str, method: str, uri: str | None) -> list[str]:
        if self.listens and token not in self.tokens:
            self.tokens.add(token)
            self.connection.listen(token, lambda: self.on_change(token))
        if uri:
            return [self.read(token, uri)]
        try:
            return self.walk(token, method)
        except Refused as error:
            if error.code != INVALID_PARAMS:
                raise
            self.on_bad_cursor()
            return self.walk(token, method)

    def walk(self, token: str, method: str) -> list[str]:
        names: list[str] = []
        params: Json = {}
        for _ in range(MOST_PAGES):
            page = self.get({"token": token, "method": method, "params": params})
            names += [item["name"] for item in page.get(LISTINGS[method].items_key, ())]
            if self.is_last(page):
                break
            params = {"cursor": page["nextCursor"]}
        return names

    def is_last(self, page: Json) -> bool:
        return page.get("nextCursor") is None

    def read(self, token: str, uri: str) -> str:
        params: Json = {"uri": uri}
        result = self.get({"token": token, "method": READ, "params": params})
        if result["resultType"] == "input_required":
            if "requestState" in result:
                params = params | {"requestState": result["requestState"]}
            if forms := result.get("inputRequests"):
                accepted = {name: {"action": "accept", "content": {}} for name in forms}
                params = params | {"inputResponses": accepted}
            result = self.get({"token": token, "method": READ, "params": params})
        if "contents" not in result:
            raise GaveUp("The retry was answered with input_required again.")
        return str(result["contents"][0]["text"])

    def get(self, request: Json) -> Json:
        return self.connection.send(request)

    def on_change(self, token: str) -> None:
        self.forget()

    def on_bad_cursor(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Drop every cached page of tools."""


@dataclass
class Entry:
    result: Json
    received: float
    lifetime: float
    changes: int  # how many there had been when its request was sent


class Honest(Uncached):
    """Keeps every clause."""

    claims_to_cache = True

    def __init__(self, connection: Transport) -> None:
        super().__init__(connection)
        self.entries: dict[Hashable, Entry] = {}
        self.changes = 0

    def get(self, request: Json) -> Json:
        entry = self.entries.get(self.key(request))
        if entry and self.is_fresh(entry) and not self.is_outdated(entry):
            return entry.result
        return self.fetch(request)

    def fetch(self, request: Json) -> Json:
        changes = self.changes
        result = self.connection.send(request)
        entry = Entry(result, self.connection.now(), self.lifetime(request, result), changes)
        self.entries[self.key(request)] = entry
        return result

    def key(self, request: Json) -> Hashable:
        params = request["params"]
        return request["token"], request["method"], params.get("uri"), params.get("cursor")

    def lifetime(self, request: Json, result: Json) -> float:
        if result["resultType"] != "complete" or self.is_retry(request):
            return 0
        return self.ttl(result)

    def is_retry(self, request: Json) -> bool:
        return is_retry(request)

    def ttl(self, result: Json) -> float:
        return float(max(result.get("ttlMs", 0), 0))

    def is_fresh(self, entry: Entry) -> bool:
        return self.connection.now() < entry.received + entry.lifetime

    def is_outdated(self, entry: Entry) -> bool:
        return "tools" in entry.result and entry.changes < self.changes

    def forget(self) -> None:
        # Counting, unlike deleting, also reaches a reply that has not arrived yet.
        self.changes += 1
