"""Cases whose wanted answers come from the library's clauses, run on live servers."""

from collections.abc import Callable, Iterator
from typing import Any

from liarlab.bench import examine
from liarlab.clauses import Verdict
from liarlab.exercises.checker import Case
from liarlab.live import ask, started
from liarlab.pool import Role
from liarlab.views.plain import outline
from liarlab.wire.frames import Json

FOUR = ["ttl-present", "scope-present", "catalog-names", "catalog-order"]
WORSE = ["no-ttl", "no-scope", "missing-tool", "reversed"]
ANSWER: dict[Verdict, bool | None] = {"pass": True, "fail": False, "unproven": None}


def role(server: str) -> Role:
    """Servers are written as they are shown: "no-ttl + reversed"."""
    return Role.of(server.split(" + "))


def about(server: str) -> str:
    lies = [lie for lie in role(server).lies if lie.id in server.split(" + ")]
    return "".join(f"{lie.id}: {lie.sentence}\n" for lie in lies)


def sent(result: Json) -> str:
    return "it sent: " + "  ".join(outline(result))


def names(result: Json) -> list[str]:
    return [tool["name"] for tool in result["tools"]]


def readings(read: Callable[[Json], Any], *servers: str) -> Iterator[Case]:
    for server in servers:
        result = ask(*server.split(" + "))
        yield Case(server, (result,), read(result), sent(result))


def verdicts(server: str | Role, clauses: list[str]) -> dict[str, Verdict]:
    _, findings = examine(role(server) if isinstance(server, str) else server, clauses)
    return {id: finding.verdict for id, finding in findings.items()}


def broken(server: str | Role, clauses: list[str] = FOUR) -> list[str]:
    found = verdicts(server, clauses)
    return [id for id in clauses if found[id] == "fail"]


def on_results(clause: str, *servers: str) -> Iterator[Case]:
    """For a predicate over one `result`."""
    for server in servers:
        seen, findings = examine(role(server), [clause])
        result = seen.first.pages[0]
        yield Case(
            server, (result,), ANSWER[findings[clause].verdict], about(server) + sent(result)
        )


def on_servers(clause: str, *servers: str, http: bool = False) -> Iterator[Case]:
    """For a check that runs its own experiment on a live server."""
    for server in servers:
        finding = examine(role(server), [clause])[1][clause]
        live = started(Role(tuple(id for id in role(server).ids if id != "good")), http)
        yield Case(server, (live,), ANSWER[finding.verdict], about(server) + finding.evidence)
