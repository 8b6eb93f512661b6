"""What a server's clause has beyond any other: its methods, its era, and who promised it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from liarlab.core.clause import Clause, ClauseSet
from liarlab.core.verdict import Unproven, Verdict, broken
from liarlab.transports.frames import PROTOCOL
from liarlab.transports.listings import LISTINGS, TOOLS, Listing, id_on, split_id


@dataclass(frozen=True)
class Advertised:
    """What a server promises, beyond what the spec asks of every server."""

    tools: tuple[str, ...] = ()
    house: frozenset[str] = frozenset()  # the HOUSE clauses that it takes on
    other_tools: tuple[str, ...] = ()  # what the second caller should get


@dataclass(frozen=True)
class ServerClause(Clause):
    """It judges an Observation, and what the server has Advertised."""

    rests_on: "tuple[ServerClause, ...]" = ()
    modern: bool = False  # it means nothing before 2026-07-28
    advertised_by: str | None = None  # for a HOUSE clause, the input by which a user turns it on
    methods: tuple[Listing, ...] = (TOOLS,)  # those that it is about
    on_method: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # fields that differ

    def judge(self, *seen: Any) -> Verdict:
        observation, advertised = seen
        if self.modern and observation.protocol != PROTOCOL and self.id in advertised.house:
            protocol = observation.protocol
            evidence = f"This is advertised, but a server of {protocol} sends no stamps."
            return broken(evidence, ("the greeting", {"protocolVersion": protocol}))
        return super().judge(*seen)

    def check_that_it_applies(self, *seen: Any) -> None:
        observation, advertised = seen
        if self.modern and observation.protocol != PROTOCOL:
            raise Unproven(
                f"The server speaks {observation.protocol}, a legacy revision with no such rule.",
                f"Serve {PROTOCOL}, with server/discover.",
            )
        if self.advertised_by and self.id not in advertised.house:
            remedy = f"If it should keep this, pass {{{self.advertised_by}}}."
            raise Unproven("The server does not advertise this.", remedy)
        super().check_that_it_applies(*seen)

    def on(self, method: str) -> "ServerClause":
        """The same predicate, as the clause of one method: `ttl-present@prompts/list`."""
        grounds = tuple(ground.on(method) for ground in self.rests_on)
        differences = self.on_method.get(method, {})
        return replace(self, id=id_on(self.id, method), rests_on=grounds, **differences)


class ServerClauses(ClauseSet[ServerClause]):
    kind = ServerClause

    def suggestions(self, unknown: str) -> str:
        name = split_id(unknown)[0]
        if alike := [id for id in self if split_id(id)[0] == name]:
            return f"The ids of {name} are: {', '.join(alike)}."
        return f"The clauses are: {', '.join(id for id in self if '@' not in id)}."


CLAUSES = ServerClauses()
clause = CLAUSES.clause
STAMPED = tuple(LISTINGS.values())  # for a clause that is about all six methods
