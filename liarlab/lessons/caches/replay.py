"""Play a history to a learner's cache, and hold each `get` to what the exercises ask.

They ask more than the spec does, which lets a client fetch early. Half a cache would pass that.
"""

import itertools
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass

from liarlab.clients.server import MARK, is_retry, stamps
from liarlab.contracts.client.observation import LIST, READ
from liarlab.core.endless import memory_ceiling
from liarlab.lessons.caches.histories import Get, History, Move, Wait
from liarlab.lessons.caches.own import OwnCache, in_words
from liarlab.lessons.checking.checker import Rejected
from liarlab.text import clip
from liarlab.transports.frames import Json

MARKS = itertools.count(1)  # never the same twice, so that a store that caches share is found out
MOST_LINES = 16


@dataclass
class Sent:
    name: str
    request: Json
    ttl: int | None
    received: float
    storable: bool
    forgotten: bool = False

    def why_not(self, now: float) -> str:
        """What forbids its reuse, if anything does."""
        if not self.storable:
            return "the result of a retry"
        if self.ttl is None or self.ttl <= 0:
            return f"a result with {stamp_in_words(self.ttl)}"
        if now >= self.received + self.ttl:
            age = f"{now - self.received:.0f} ms"
            return f"a result with ttlMs {self.ttl} after {age}, when it had expired"
        if self.forgotten and self.request["method"] == LIST:
            return "a list from before forget()"
        return ""


def stamp_in_words(ttl: int | None) -> str:
    return "no ttlMs" if ttl is None else f"ttlMs {ttl}"


class CacheReplay:
    def __init__(self, cache: type, knows_retries: bool) -> None:
        self._knows_retries = knows_retries
        self._time = 0.0
        self._sent: dict[int, Sent] = {}
        self._lines: list[str] = []
        self._current: Get | None = None
        self._forgets_due = 0
        self._cache = OwnCache(cache, self._send, lambda: self._time)

    def take(self, step: Move) -> None:
        if isinstance(step, Get):
            self._get(step)
        elif isinstance(step, Wait):
            self._time += step.ms
        else:
            self._lines.append(f"at {self._time:.0f} ms, forget()")
            self._forget()

    def _get(self, get: Get) -> None:
        self._current, self._forgets_due = get, get.forgets
        earlier = list(self._sent.values())
        # A read need not be forgotten, so after forget() it may be reused or not.
        fresh = [each for each in earlier if not (each.forgotten or each.why_not(self._time))]
        who = clip(get.request["token"], 8) + get.request["token"][8:][-1:]
        self._lines.append(f"at {self._time:.0f} ms, {who} asks for {in_words(get.request)}")
        # A copy, here and in `_send`: the learner's code may change what it is handed.
        mark = MARK.search(str(self._cache.get(deepcopy(get.request))))
        handed = self._sent.get(int(mark[1])) if mark else None
        fetched = list(self._sent.values())[len(earlier) :]
        if handed is None:
            raise self._wrong("gave a result that its own `send` never gave it")
        self._lines.append(f"    user got {handed.name}")
        if other := [part for part in get.request if handed.request[part] != get.request[part]]:
            raise self._wrong(f"gave the result of a request that differs in its {other[0]}")
        if handed not in fetched and (fault := handed.why_not(self._time)):
            raise self._wrong(f"reused {fault}")
        if fetched and any(each.request == get.request for each in fresh):
            raise self._wrong("asked the server again while it had a fresh result")
        if len(fetched) > 1 + bool(get.forgets):
            raise self._wrong("asked the server twice in one `get`")

    def _send(self, request: Json) -> Json:
        if self._current is None:
            raise TypeError("send() is for `get` to call")
        mark, ttl = next(MARKS), self._current.ttl
        storable = not (self._knows_retries and is_retry(request))
        sent = Sent(f"answer {len(self._sent) + 1}", deepcopy(request), ttl, self._time, storable)
        self._sent[mark] = sent
        self._lines.append(f"    server sent {sent.name}: {stamp_in_words(ttl)}")
        while self._forgets_due:
            self._forgets_due -= 1
            self._lines.append("    forget(), while that was on its way")
            self._forget()
        items = "contents" if request["method"] == READ else request["method"].split("/")[0]
        return stamps(ttl, self._current.scope) | {items: [{"name": f"answer-{mark}"}]}

    def _forget(self) -> None:
        for each in self._sent.values():
            each.forgotten = True
        self._cache.forget()

    def _wrong(self, fault: str) -> Rejected:
        lines = ["…", *self._lines[-MOST_LINES:]] if len(self._lines) > MOST_LINES else self._lines
        return Rejected("wrong", f"Your cache {fault}.", "\n".join(lines))


def replay(cache: type, histories: Iterable[History], *, knows_retries: bool = True) -> int:
    """Raises Rejected at the first fault. Returns how many histories there were."""
    played = 0
    with memory_ceiling():  # once, and not for each of the thousands of calls
        for history in histories:
            player = CacheReplay(cache, knows_retries)
            for step in history:
                player.take(step)
            played += 1
    return played
