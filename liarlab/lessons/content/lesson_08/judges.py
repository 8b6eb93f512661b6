"""The judges of lesson 8: two callers."""

from collections.abc import Iterator

from liarlab.bundled.servers import started
from liarlab.contracts.server.observation import Walk
from liarlab.lessons.checking.cases import about
from liarlab.lessons.checking.checker import Case, Outcome, predicate
from liarlab.lessons.checking.family import holds_still, neighbours, observed, role, servers
from liarlab.text import as_json


def has_one_scope(walk: Walk | None) -> bool:
    """The lesson's lists come in one page, which has tools and a scope."""
    return bool(walk and walk.readable and len(walk.pages) == 1 and "cacheScope" in walk.pages[0])


def public_is_shared(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        known = "public-but-personal", "personal-private", "two-tokens"
        for server in dict.fromkeys([*known, *servers("callers")]):
            seen, verdicts = observed(server)
            walks = seen.first, seen.other, seen.bare, *seen.restarts
            if not (seen.other and all(map(has_one_scope, walks)) and holds_still(seen)):
                continue
            verdict = verdicts["public-is-shared"]
            scopes = [walk.pages[0]["cacheScope"] for walk in (seen.first, seen.other)]
            if scopes != ["public", "public"]:
                told = "The guest is told {}, and the admin {}.".format(*map(as_json, scopes))
                yield Case(server, (started(role(server), True),), None, about(server) + told)
            elif (want := verdict.holds) is not None:
                evidence = about(server) + verdict.evidence
                yield Case(server, (started(role(server), True),), want, evidence)

    return predicate(answer, cases())


def guest_locked_out(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        for id in ("personal-private", "public-but-personal", *neighbours("locks")):
            server = started(role(id), http=True)
            result = server.as_caller("guest-token").call("export_salaries")
            said = f"the guest's call gave: {result['content'][0]['text']}"
            yield Case(id, (server,), bool(result.get("isError")), about(id) + said)

    return predicate(answer, cases())
