"""The servers that an answer may be judged on, the most familiar first, and what they sent.

A judge takes them all, and leaves out only those that its exercise's wording does not decide.
A server is asked once in a kernel's life: it would send the same again.
"""

import json
import time
from collections.abc import Iterator
from functools import cache

from liarlab.bundled.judge import judge_bundled
from liarlab.bundled.neighbours import FAMILIES
from liarlab.bundled.role import Role, library
from liarlab.bundled.source import source
from liarlab.contracts.server.observation import Observation, Walk
from liarlab.core.verdict import Verdict
from liarlab.liar.library import load
from liarlab.transports.frames import Json
from liarlab.transports.listings import TOOLS

FOUR = ["ttl-present", "scope-present", "catalog-names", "catalog-order"]
# The lies of worse, each in the place of the clause that it breaks.
WORSE = sorted(load().worse, key=lambda id: FOUR.index(str(load().find(id).breaks)))
# The clauses that lessons 7 and 8 have the learner write. One run of experiments serves them all.
EXPERIMENTS = [
    *("order-repeatable", "order-survives-restart", "definitions-survive-restart"),
    *("stateless", "public-is-shared"),
]
FIRST_REPLIES: dict[str, Json] = {}  # by server, of those that were asked so far


def role(server: str) -> Role:
    """Servers are written as they are shown: "no-ttl + reversed"."""
    return Role.of([id for id in server.split(" + ") if id != "good"])


def neighbours(*families: str) -> list[str]:
    return [lie.id for family in families for lie in FAMILIES[family]]


def servers(*families: str) -> list[str]:
    """The whole library, then these families of neighbours."""
    made_by_rule = neighbours(*FAMILIES)
    about_tools = [id for id, lie in library().lies.items() if lie.listing == TOOLS]
    written = [id for id in about_tools if id not in made_by_rule]
    return list(dict.fromkeys(["good", *WORSE, "worse", *written, *neighbours(*families)]))


def first_replies(servers: list[str]) -> dict[str, Json]:
    """Each one's `result`, which is empty if it refuses. Judges share it, so nobody may edit it."""
    if new := [server for server in servers if server not in FIRST_REPLIES]:
        FIRST_REPLIES.update(ask_together(new))
    return {server: FIRST_REPLIES[server] for server in servers}


def ask_together(servers: list[str]) -> dict[str, Json]:
    """All are asked before any is awaited, so that the relay and the server work side by side."""
    with source().lock:
        asked = {}
        for server in servers:
            with source().playing(role(server)) as link:
                asked[server] = link, link.begin("tools/list")
        with source().playing(Role()):  # only in such a block is a stuck server replaced
            return {
                server: link.finish(request, time.monotonic()).reply.get("result", {})
                for server, (link, request) in asked.items()
            }


def first_reply(server: str) -> Json:
    return first_replies([server])[server]


def replies(*, paged: bool = False) -> Iterator[tuple[str, Json]]:
    """Each different first reply that has named tools, from the first server to send it."""
    seen = set()
    for server, result in first_replies(servers("stamps", "catalogs", "decoys")).items():
        whole = "nextCursor" not in result
        if (text := json.dumps(result)) not in seen and Walk(server, (result,)).readable:
            seen.add(text)
            if whole or paged:
                yield server, result


@cache
def observed(server: str) -> tuple[Observation, dict[str, Verdict]]:
    """What the library's own experiments see of a server, and what its clauses make of that."""
    return judge_bundled(role(server), EXPERIMENTS)


def holds_still(seen: Observation) -> bool:
    """One process sends the same tools each time, so one more look changes no answer."""
    return all(walk.items == seen.first.items for walk in seen.repeats)
