"""Derive the browser's good server from the real one, by asking it."""

from collections.abc import Iterator
from contextlib import closing

from liarlab.bundled.role import script_command
from liarlab.hosting.replay import SLOT, Recording, answer, filled
from liarlab.transports import frames
from liarlab.transports.frames import Json
from liarlab.transports.link import Link
from liarlab.transports.listings import LISTS, READ, RESOURCES, TOOLS
from liarlab.transports.stdio import StdioLink

# Changed by any quoting, trimming, escaping or folding of case.
AWKWARD = ' It\'s "é" \\ <b>\n'


def questions(link: Link) -> Iterator[tuple[str, Json]]:
    """What the lessons ask, and the slips that a learner is likely to make."""
    yield "server/discover", {}
    for listing in LISTS:
        yield listing.method, {}
        yield listing.method, {"cursor": SLOT}
        yield listing.method, {"cursor": None}
        yield frames.LISTEN, {"notifications": {listing.listen_key: True}}
    for resource in link.request(RESOURCES.method).reply["result"]["resources"]:
        yield READ.method, {"uri": resource["uri"]}
    for tool in link.request(TOOLS.method).reply["result"]["tools"]:
        yield "tools/call", {"name": tool["name"], "arguments": {}}
        if required := tool["inputSchema"].get("required"):
            yield "tools/call", {"name": tool["name"], "arguments": dict.fromkeys(required, SLOT)}
    yield "tools/call", {"name": SLOT, "arguments": {}}  # last, because it fits any name


def record_servers() -> Recording:
    """The lying server, with no lie, differs from the good one only in owning up in `health`."""
    return {"good": record("good.py"), "lying": record("lying.py", "--mutant", "good")}


def record(script: str, *flags: str) -> list[Json]:
    """Keep a reply only if it foretells the reply to a second request, with another string.

    That leaves out a reply that holds a nonce, a clock, or more than a copy of its argument.
    """
    exchanges = []
    with closing(StdioLink(script_command(script, *flags))) as link:
        for method, params in questions(link):
            first = link.request(method, params)
            second = link.request(method, filled(params, AWKWARD))
            exchange = {"request": first.request, "reply": first.reply}
            foretold = answer([exchange], second.request) == second.reply
            exchanges.append(exchange if foretold else {**exchange, "reply": None})
    return exchanges
