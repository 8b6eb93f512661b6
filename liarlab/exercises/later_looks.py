"""Lessons 6 to 8: checks that run an experiment of their own."""

import time
from collections.abc import Iterator
from typing import Any

from liarlab.clauses import CLAUSES
from liarlab.exercises.cases import ANSWER, about, names, on_servers, role
from liarlab.exercises.checker import (
    Case,
    Outcome,
    answers,
    exercise,
    predicate,
    reader,
    shown,
)
from liarlab.live import Server, launch
from liarlab.looks import MAX_PAGES, walk
from liarlab.observation import Change, Contract, Observation, Walk
from liarlab.pool import POOL
from liarlab.wire.frames import Json


class Watched(Server):
    """Remembers the looks that were taken, and stops a walk that never would."""

    def __init__(self, server: str) -> None:
        super().__init__(role(server))
        self.looks: list[Json] = []
        self._requests = 0
        self.request("server/discover")  # a change made before the first look must count

    def look(self) -> Json:
        self.looks.append(super().look())
        return self.looks[-1]

    def request(self, method: str, params: Json | None = None) -> Json:
        self._requests += 1
        if self._requests > MAX_PAGES + 10:
            sentence = f"On {self._role.label}, your walk was still going after 1,000 pages."
            raise Outcome("missed", sentence, about(self._role.label).strip())
        return super().request(method, params)


@exercise(6)
def straddle(answer: object) -> Outcome:
    servers = "changes-early", "announces + grown"
    for case, pair in answers(answer, (Case(s, (Watched(s),), None, "") for s in servers)):
        taken = case.args[0].looks
        if not (
            isinstance(pair, tuple | list) and len(pair) == 2 and all(x in taken for x in pair)
        ):
            sentence = "Return two things, each as server.look() gave it."
            raise Outcome("wrong", sentence, f"got {shown(pair)}")
        before, after = (names(look["result"]) for look in pair)
        if pair[0]["sent"] > pair[1]["sent"]:
            raise Outcome("wrong", "The earlier look goes first.")
        if before == after:
            sentence = f"On {case.server}, both looks fell on the same side of the change."
            sentence += " Call server.change() between them."
            raise Outcome("missed", sentence, f"before: {before}\nafter:  {after}")
    return Outcome("caught", "The change falls between your two looks.")


def as_walk(look: Json) -> Walk:
    return Walk("a look", (look["result"],), look["sent"] / 1000, look["received"] / 1000)


@exercise(6)
def ttl_kept(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        ids = (
            "counts-down",
            "short-ttl",
            "changes-early + short-ttl",
            "changes-next-call + short-ttl",
        )
        looks, quiet = {}, {}
        servers = {id: Watched(id) for id in ids}
        for id, server in servers.items():
            looks[id] = [server.look()]
            quiet[id] = server.look()
            server.change()
            looks[id].append(server.look())
        time.sleep(max(each[0]["result"]["ttlMs"] for each in looks.values()) / 1000 + 0.05)
        for id, server in servers.items():
            looks[id].append(server.look())
        looks["counts-down (no late look)"] = looks[ids[0]][:2]
        looks["changes-early (no early look)"] = looks[ids[2]][::2]
        first, *rest = looks[ids[2]]
        looks["changes-early (unchanged at first)"] = [first, quiet[ids[2]], *rest]
        for id, (before, *after) in looks.items():
            change = Change(as_walk(before), tuple(map(as_walk, after)))
            finding = CLAUSES["ttl-kept"].judge(
                Observation((change.before,), change=change), Contract()
            )
            yield Case(id, (before, after), ANSWER[finding.verdict], finding.evidence)

    return predicate(answer, cases())


@exercise(6, extra=True)
def stale_stretch(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        from liarlab.damage import live_through_change  # imports the SDK

        for change_at, twins in ((300, []), (1500, []), (2900, []), (300, ["shorter-ttl"])):
            story = live_through_change("changes-early", change_at, False, *twins)
            since, until = story.stale or (0, 0)
            ttl = story.replies[0][1]
            label = f"the timeline with ttl_ms={ttl} and change_at={change_at}"
            yield Case(label, (ttl, change_at), until - since, "")

    return reader(answer, cases())


@exercise(7)
def order_repeatable(answer: object) -> Outcome:
    servers = "good", "reversed", "changes-next-call", "restart-order", "rotates", "grown + rotates"
    return predicate(answer, on_servers("order-repeatable", *servers))


@exercise(7)
def order_survives_restart(answer: object) -> Outcome:
    servers = "good", "reversed", "restart-ttl", "restart-wording", "restart-order"
    return predicate(answer, on_servers("order-survives-restart", *servers))


@exercise(7)
def definitions_survive_restart(answer: object) -> Outcome:
    servers = (
        "good",
        "extra-fields",
        "restart-ttl",
        "restart-order",
        "restart-wording",
        "restart-schema",
    )
    return predicate(answer, on_servers("definitions-survive-restart", *servers))


@exercise(7, extra=True)
def stateless(answer: object) -> Outcome:
    servers = "good", "extra-tool", "rotates", "changes-next-call", "unlocks-after-call"
    return predicate(answer, on_servers("stateless", *servers))


@exercise(7, extra=True)
def walk_pages(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        ending = "paged", "short-ttl", "empty-cursor", "paged + grown", "null-cursor"
        for server in (*ending, "twenty-pages", "cursor-loop"):
            with POOL.playing(role(server)) as link:
                seen = walk(link, server)
            want = seen.names if seen.readable else None
            yield Case(server, (Watched(server),), want, about(server))

    return reader(answer, cases())


@exercise(8)
def public_is_shared(answer: object) -> Outcome:
    servers = "two-tokens", "two-tokens + extra-fields", "public-but-personal", "greets-caller"
    unclaimed = "personal-private", "guest-public"
    return predicate(answer, on_servers("public-is-shared", *servers, *unclaimed, http=True))


@exercise(8)
def guest_locked_out(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        for id in ("personal-private", "public-but-personal", "only-hidden"):
            server = launch(id, http=True)
            result: Any = server.as_caller("guest-token").call("export_salaries")
            said = f"the guest's call gave: {result['content'][0]['text']}"
            yield Case(id, (server,), bool(result.get("isError")), about(id) + said)

    return predicate(answer, cases())
