"""Clients that keep a result for too long, just long enough or less, to try an experiment on."""

import itertools
import math
from collections.abc import Iterator

from liarlab.clients.bundled import CLIENTS
from liarlab.clients.by_hand import LaunchedClient
from liarlab.clients.honest import Honest
from liarlab.lessons.checking.checker import Case, Rejected
from liarlab.transports.frames import Json

TTLS = 1000, 200, 5000, 75
MOST_ASKS = 20_000  # enough to ask in each ms of the longest TTL
MOST_LINES = 6
FIRST_MARK = 9  # so that no experiment can count on "answer-1", or on how marks sort


class WatchedClient(LaunchedClient):
    """`want` is None for a client that stops early: there it depends on what was seen."""

    def __init__(self, name: str, code: type[Honest], ttl: int, want: bool | None) -> None:
        super().__init__(code, ttl)
        self._name = name if ttl == TTLS[0] else f"{name} (ttl_ms {ttl})"
        self._about = f"{name}: {code.__doc__} Here client.ttl_ms is {ttl}."
        self._want = want
        if ttl != TTLS[0]:
            self._run.server.marks = itertools.count(FIRST_MARK)

    def ask(self) -> str:
        if len(self._run.asks) >= MOST_ASKS:
            sentence = (
                f"On {self._name}, your experiment was still asking after {MOST_ASKS:,} asks."
            )
            raise Rejected("wrong", f"{sentence} Make sure that it ends.", self._about)
        return super().ask()

    @property
    def before(self) -> Case:
        """The case to hand to the experiment."""
        return Case(self._name, (self,), self._want, self._about)

    def after(self, said: object) -> Case:
        """The same case, with what the experiment said as its argument, and what it saw."""
        asks, want = self._run.asks, self._want
        marks = [ask.handed[0].mark for ask in asks]
        if want is None and len(set(marks)) < len(marks):
            # It saw some answer reused. If that was not the first, it may say so or not.
            want = True if marks[0] == marks[1] or said is True else None
        seen = [
            f"at {ask.began:g} ms you got answer-{ask.handed[0].mark}"
            for ask in asks[: MOST_LINES // 2] + asks[MOST_LINES // 2 :][-MOST_LINES // 2 :]
        ]
        return Case(self._name, (said,), want, "\n".join([self._about, *seen]))


def keeping(sentence: str, times: float = 1, plus: float = 0, at_least: float = 0) -> type[Honest]:
    class Timed(Honest):
        __doc__ = sentence

        def ttl(self, result: Json) -> float:
            return max(super().ttl(result) * times + plus, at_least)

    return Timed


class SkipsTheFirst(Honest):
    """Does not keep its first result, and keeps each later one for its TTL."""

    def ttl(self, result: Json) -> float:
        return super().ttl(result) if self.entries else 0


LATE = {
    **{id: each.edits for id, each in CLIENTS.items() if each.breaks == "stale-refetched"},
    "never-expires": keeping("Keeps each result for ever.", math.inf),
    "twice-the-ttl": keeping("Keeps each result for twice its TTL.", 2),
    "a-quarter-late": keeping("Keeps each result a quarter longer than its TTL.", 1.25),
    "one-ms-late": keeping(
        "Takes a result for fresh at the very moment that its TTL ends.", plus=1
    ),
}
EARLY = {
    "half-the-ttl": CLIENTS["half-the-ttl"].edits,
    "a-tenth-early": keeping("Asks again when nine tenths of the TTL have gone.", 0.9),
    "one-ms-early": keeping("Asks again 1 ms before the TTL ends.", plus=-1),
    "a-tenth-of-the-ttl": keeping("Asks again when a tenth of the TTL has gone.", 0.1),
    "skips-the-first": SkipsTheFirst,
}
AT_LEAST_A_SECOND = keeping("Keeps each result for a second or more.", at_least=1000)


def timed_clients() -> Iterator[WatchedClient]:
    for ttl in TTLS:
        yield WatchedClient("good", Honest, ttl, True)
        yield from (WatchedClient(name, code, ttl, False) for name, code in LATE.items())
        yield WatchedClient("at-least-a-second", AT_LEAST_A_SECOND, ttl, ttl >= 1000)
        yield WatchedClient("no-cache", CLIENTS["no-cache"].edits, ttl, None)
        yield from (WatchedClient(name, code, ttl, None) for name, code in EARLY.items())
