"""Hand-made observations, for testing the clauses as the pure functions that they are."""

import json

from liarlab.contracts.server.clause import Advertised
from liarlab.contracts.server.clauses import CLAUSES
from liarlab.contracts.server.observation import Observation, Walk
from liarlab.transports.frames import PROTOCOL

HOUSE = frozenset(id for id, clause in CLAUSES.items() if clause.rule == "HOUSE")
ABC = Advertised(("a", "b", "c"), HOUSE, other_tools=("a", "b"))


def page(tools="abc", **fields):
    """Each letter is a tool. A field given as ... is left out."""
    tools = [{"name": tool} if isinstance(tool, str) else tool for tool in tools]
    whole = {"tools": tools, "ttlMs": 1000, "cacheScope": "public", **fields}
    return {key: value for key, value in whole.items() if value is not ...}


def readable(**fields):
    """A list with every field that the schema requires, but for those given."""
    tools = [{"name": "a", "inputSchema": {"type": "object"}}]
    return pages(page(**{"tools": tools, "resultType": "complete", **fields}))


def holding(listing, *items):
    """A complete result of another method than tools/list."""
    return pages({"resultType": "complete", listing.items_key: items}, listing=listing)


def copied(value):
    """Equal to the literal but another object, as whatever comes from the wire is."""
    return json.loads(json.dumps(value))


def pages(*each, label="list", end="end", **walk):
    return Walk(label, tuple(copied(each)), end=copied(end), **walk)


def one(tools="abc", *, label="list", at=0, **fields):
    return pages(page(tools, **fields), label=label, sent=at, received=at)


def seen(*repeats, protocol=PROTOCOL, **rest):
    return Observation(repeats or (one(), one()), protocol=copied(protocol), **rest)


def finding(clause, observation, contract=ABC):
    return CLAUSES[clause].judge(observation, contract)


def said(clause, observation, contract=ABC):
    found = finding(clause, observation, contract)
    return f"{found.state}: {found.evidence}"


REFUSED = pages(end="refused", error={"code": -1})
LOOP = pages(page(), end="loop")
