"""Lesson 11: the learner's cache faces the client's clauses, and then every short history."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from liarlab.clients.in_memory import observe_in_memory
from liarlab.clients.server import is_retry
from liarlab.contracts.client.clauses import CLIENT_CLAUSES, judge
from liarlab.lessons.caches.histories import of_changes, of_expiry, of_keys, of_stamps
from liarlab.lessons.caches.own import client_around, written_cache
from liarlab.lessons.caches.replay import replay
from liarlab.lessons.caches.timed_clients import timed_clients
from liarlab.lessons.checking.checker import Outcome, Rejected, answers, predicate
from liarlab.text import listed
from liarlab.transports.frames import Json

REUSE = ("fresh-reused", "stale-refetched")
KEY = ("keyed-by-request", "private-not-shared")
LIFETIME = ("zero-is-stale", "missing-is-stale", "negative-is-stale", "retry-not-cached")
CHANGE = ("notification-invalidates", "bad-cursor-restarts")


def keeps(cache: Any, clauses: Sequence[str]) -> None:
    verdicts = judge(observe_in_memory(client_around(cache)), caches=True)
    for state, does in (("fail", "breaks"), ("unproven", "is not shown to keep")):
        for id in clauses:
            if (verdict := verdicts[id]).state == state:
                lines = []
                for where, parts in verdict.frames:
                    lines += [where, *(f"    {who} {listed(what)}" for who, what in parts.items())]
                sentence = f"Your cache {does} {id}. {verdict.evidence}"
                raise Rejected("wrong", sentence, "\n".join(lines))


def right(histories: int, clauses: Sequence[str]) -> Outcome:
    sentence = f"Your cache did the right thing in all {histories:,} histories."
    return Outcome("right", sentence, f"keeps: {listed(clauses, len(clauses))}")


class RightKey:
    def key(self, request: Json) -> object:
        return request["token"], request["method"], str(request["params"])


class RightLifetime:
    def lifetime(self, request: Json, result: Json) -> int:
        return 0 if is_retry(request) else int(max(result.get("ttlMs", 0), 0))


def mended(cache: type, *mends: type) -> type:
    return type(cache.__name__, (*mends, cache), {})


def small_cache(cache: Any) -> Outcome:
    played = replay(written_cache(cache), of_expiry())
    try:
        # The later exercises mend these two methods, which is no use unless `get` goes by them.
        played += replay(mended(cache, RightKey, RightLifetime), chain(of_keys(), of_stamps()))
    except Rejected as rejection:
        outcome = rejection.outcome
        sentence = (
            "Go by self.key(request) and self.lifetime(request, result). We mended those two."
        )
        raise Rejected(outcome.state, f"{sentence} {outcome.sentence}", outcome.evidence) from None
    keeps(cache, REUSE)
    return right(played, REUSE)


def cache_key(cache: Any) -> Outcome:
    keeps(cache, KEY + REUSE)
    return right(replay(cache, chain(of_keys(), of_expiry()), knows_retries=False), KEY)


def cache_lifetime(cache: Any) -> Outcome:
    keeps(cache, LIFETIME + REUSE)
    return right(replay(cache, of_stamps()), LIFETIME)


def cache_forgets(cache: Any) -> Outcome:
    if not hasattr(written_cache(cache), "forget"):
        raise Rejected("wrong", "Your cache has no `forget`, so it is told of no change.")
    keeps(cache, [*CHANGE, *CLIENT_CLAUSES])
    histories = chain(of_changes(), of_expiry(), of_keys(), of_stamps())
    return right(replay(cache, histories), CHANGE)


def stale_refetched(experiment: object) -> Outcome:
    given = answers(experiment, [client.before for client in timed_clients()])
    return predicate(lambda said: said, [case.args[0].after(said) for case, said in given])
