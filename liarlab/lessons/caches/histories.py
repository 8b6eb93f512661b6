"""Families of short histories for a cache, each with its shortest and plainest first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product
from typing import Any

from liarlab.clients.experiments import HOUR
from liarlab.contracts.client.observation import LIST, READ
from liarlab.transports.frames import Json


@dataclass(frozen=True)
class Get:
    request: Json
    ttl: int | None = HOUR  # the stamp on the answer, if the cache asks for one
    scope: str = "private"
    forgets: int = 0  # calls of forget() while that answer is on its way


@dataclass(frozen=True)
class Wait:
    ms: int


@dataclass(frozen=True)
class Forget:
    pass


Move = Get | Wait | Forget
History = Sequence[Move]


def request(method: str, token: str = "alice", **params: Any) -> Json:
    return {"token": token, "method": method, "params": params}


URI = "notes://today"
TOOLS, NOTE, PAGE_TWO = request(LIST), request(READ, uri=URI), request(LIST, cursor="two")
ACCEPTED, DECLINED = ({"confirm": {"action": action}} for action in ("accept", "decline"))
RETRIES = [
    request(READ, uri=URI, requestState="one"),
    request(READ, uri=URI, requestState="two"),
    request(READ, uri=URI, inputResponses=ACCEPTED),
    request(READ, uri=URI, inputResponses=DECLINED),
    request(READ, uri=URI, requestState="one", inputResponses=ACCEPTED),
    request(READ, uri=URI, requestState=""),
    request(READ, uri=URI, inputResponses={}),
    # The same values in the same order, under each other's names.
    request(READ, uri=URI, requestState=f"{URI}s"),
    request(READ, requestState=URI, uri=f"{URI}s"),
]
REQUESTS = [
    TOOLS,
    NOTE,
    PAGE_TWO,
    request("prompts/list"),
    request("resources/list"),
    request("resources/templates/list"),
    *(request(LIST, cursor=cursor) for cursor in ("three", "Two", " two", "")),
    *(request(READ, uri=uri) for uri in (f"{URI}s", URI.title(), f"{URI}/", f"{URI}?draft")),
    request(READ, uri="notes://requestState/inputResponses"),
    *RETRIES,
]
# It has a second param, and is no retry. A key may leave `_meta` out, so it is not in REQUESTS.
TRACED = request(READ, uri=URI, _meta={"progressToken": 1})
LONG_TOKEN = "e" * 64  # real ones begin alike
TOKENS = "alice", "bob", "Alice", f"{LONG_TOKEN}1", f"{LONG_TOKEN}2", f"1{LONG_TOKEN}1"
POSITIVE_TTLS = 1000, 1, 7, 1500, 60_000, 365 * 24 * HOUR


def every_order(steps: Sequence[Move], longest: int) -> Iterator[History]:
    """Nothing shows in a history but its gets, so each starts and ends with one."""
    for length in range(2, longest + 1):
        for history in product(steps, repeat=length):
            if isinstance(history[0], Get) and isinstance(history[-1], Get):
                yield history


def across_the_end(get: Get) -> History:
    """Twice over: the second time, an old entry is there to be replaced."""
    once: list[Move] = [Wait((get.ttl or 0) - 1), get, Wait(1), get]
    return [get, get, *once, *once]


def of_expiry() -> Iterator[History]:
    yield from (across_the_end(Get(TOOLS, ttl)) for ttl in POSITIVE_TTLS)
    yield from every_order([Get(TOOLS, 1000), Get(TOOLS, 500), Get(NOTE, 1500), Wait(500)], 5)
    yield [Get(request(READ, uri=f"notes://{number}")) for number in range(150)] * 2


def of_keys() -> Iterator[History]:
    """Each pair of requests that differ in the token alone, or in anything else."""
    callers = [[each | {"token": token} for token in TOKENS] for each in (NOTE, TOOLS, PAGE_TWO)]
    for alike in (*callers, REQUESTS):
        yield from ([Get(one), Get(other)] * 2 for one, other in permutations(alike, 2))


def of_stamps() -> Iterator[History]:
    """Each kind of request, under each kind of stamp."""
    ttls = *POSITIVE_TTLS, 0, None, -1, -HOUR
    requests = TOOLS, NOTE, TRACED, *REQUESTS[6:]
    for each, ttl, scope in product(requests, ttls, ("private", "public")):
        get = Get(each, ttl, scope)
        yield across_the_end(get) if (ttl or 0) > 0 else [get, get]


def of_changes() -> Iterator[History]:
    tools = Get(TOOLS)
    for others in (PAGE_TWO, request(LIST, "bob"), NOTE):
        overtaken = [replace(tools, forgets=1), replace(tools, forgets=2), Get(others, forgets=1)]
        yield from every_order([tools, Forget(), *overtaken, Get(others)], 4)
    both: list[Move] = [Forget(), tools, tools, Forget(), replace(tools, forgets=1), tools, tools]
    yield [tools, *both * 5]
