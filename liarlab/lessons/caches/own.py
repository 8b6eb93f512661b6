"""The cache class that a learner wrote: call it with care, and make a client out of it."""

from collections.abc import Callable
from typing import Any

from liarlab.clients.honest import Transport, Uncached
from liarlab.clients.server import MOST_REQUESTS
from liarlab.clients.stage import GaveUp
from liarlab.contracts.client.observation import LIST
from liarlab.core.learner_code import is_blank
from liarlab.lessons.checking.checker import Rejected, attempt, shown
from liarlab.text import as_json
from liarlab.transports.frames import Json


def written_cache(cache: Any) -> type:
    if not (isinstance(cache, type) and hasattr(cache, "get")):
        raise Rejected("wrong", "Hand over the cache's class itself, with no () after its name.")
    for each in reversed(cache.__mro__):
        for name, method in vars(each).items():
            if is_blank(method):
                sentence = f"Write `{each.__name__}.{name}` in place of the `...`"
                again = "run it again" if each is cache else "run the cells from there to here"
                raise Rejected("not yet", f"{sentence}, and {again}.")
    return cache


def in_words(request: Json) -> str:
    params = f" {as_json(request['params'])}" if request["params"] else ""
    return f"{request['method']}{params}"


class OwnCache:
    """One instance of the learner's class. Whatever goes wrong in it is raised as Rejected."""

    def __init__(self, cache: type, send: Callable[[Json], Json], now: Callable[[], float]) -> None:
        self._to_server, self._sends = send, 0
        self._cache = attempt(cache, f"{cache.__name__}(send, now)", self._send, now)
        self.can_forget = hasattr(self._cache, "forget")

    def get(self, request: Json) -> Json:
        self._sends = 0
        result = attempt(self._cache.get, in_words(request), request, allow=(GaveUp,))
        if not (isinstance(result, dict) and "resultType" in result):
            sentence = "Your `get` must `return` a result as `send` gave it, cached or not."
            raise Rejected("wrong", sentence, f"On {in_words(request)}, it gave {shown(result)}")
        return result

    def forget(self) -> None:
        if self.can_forget:
            attempt(self._cache.forget, "forget()")

    def _send(self, request: Json) -> Json:
        if not (isinstance(request, dict) and request.keys() >= {"token", "method", "params"}):
            raise TypeError("send() takes the whole request")
        self._sends += 1
        if self._sends > MOST_REQUESTS:
            raise Rejected("wrong", f"One `get` was still sending after {MOST_REQUESTS} requests.")
        return self._to_server(request)


class ClientAround(Uncached):
    """We follow the pages and the retries. Every request goes through the learner's `get`."""

    def __init__(self, cache: type, connection: Transport) -> None:
        super().__init__(connection)
        self._cache = OwnCache(cache, connection.send, connection.now)
        self.listens = self._cache.can_forget

    def get(self, request: Json) -> Json:
        result = self._cache.get(request)
        if ("tools" in result) != (request["method"] == LIST):
            raise GaveUp("The cache gave the result of another method.")
        return result

    def forget(self) -> None:
        self._cache.forget()


def client_around(cache: Any) -> Callable[[Transport], ClientAround]:
    checked = written_cache(cache)
    return lambda connection: ClientAround(checked, connection)
