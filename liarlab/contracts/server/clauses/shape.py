"""The clause that a list is there at all, in the shape that the schema requires."""

from collections.abc import Iterator
from typing import Any

from liarlab.contracts.server.clause import STAMPED, Advertised, clause
from liarlab.contracts.server.clauses.evidence import answered, envelope, every_page
from liarlab.contracts.server.observation import Observation
from liarlab.core.verdict import Verdict, broken, kept
from liarlab.text import as_json
from liarlab.transports.frames import PROTOCOL, Json, dig
from liarlab.transports.listings import READ, Listing

# What every revision's schema requires of each kind of item. The stamps have their own clauses.
REQUIRED: dict[str, dict[str, type]] = {
    "tool": {"name": str, "inputSchema": dict},
    "prompt": {"name": str},
    "resource": {"uri": str, "name": str},
    "template": {"uriTemplate": str, "name": str},
    "content": {"uri": str},
    "description": {"supportedVersions": list, "capabilities": dict},
}
KIND: dict[type, str] = {str: "a string", dict: "an object", list: "an array"}


def item_faults(item: Any, noun: str) -> Iterator[str]:
    for field, kind in REQUIRED[noun].items():
        if not isinstance(dig(item, field), kind):
            yield f"needs {field}, as {KIND[kind]}"
    if noun == "tool" and dig(item, "inputSchema", "type") != "object":
        yield 'needs an inputSchema whose type is "object"'
    if noun == "content" and not any(isinstance(dig(item, key), str) for key in ("text", "blob")):
        yield "needs text or blob, as a string"
    arguments = dig(item, "arguments") if noun == "prompt" else None
    for argument in arguments if isinstance(arguments, list) else ():
        if not isinstance(dig(argument, "name"), str):
            yield "needs a name for each argument"


def page_faults(page: Json, listing: Listing, protocol: str) -> Iterator[str]:
    if protocol == PROTOCOL and page.get("resultType") != "complete":
        found = as_json(page["resultType"]) if "resultType" in page else "missing"
        yield f'resultType is {found}. It must be "complete".'
    if listing.paged and not isinstance(page.get("nextCursor", ""), str):
        yield f"nextCursor is {as_json(page['nextCursor'])}. It must be a string, or absent."
    if listing.items_key and not isinstance(page.get(listing.items_key), list):
        yield f"There is no array `{listing.items_key}`."


@clause(
    "MUST",
    cause="A backend is down, or the result is built by hand and lacks a field.",
    limit="That the optional fields are valid.",
    methods=STAMPED,
)
def list_readable(seen: Observation, _: Advertised) -> Verdict:
    """A declared list is answered, in the shape that its revision's schema requires."""
    listing = seen.first.listing
    # A second caller may be refused by right, and a refusal without discover is for `stateless`.
    excused = (seen.other, seen.bare, seen.bare_again)
    for walk in seen.walks:
        if not walk.pages and not any(walk is each for each in excused):
            if listing.method == READ.method or walk.denied or not seen.declared:
                answered(walk)  # the URI may be wrong, or the token may not reach that far
            return broken(f"It refuses {listing.method}.", (walk.label, {"error": walk.error}))
    for where, page in every_page(seen):
        for fault in page_faults(page, listing, seen.protocol):
            return broken(fault, envelope(where, page))
        for number, item in enumerate(seen.first.items_on(page) or (), 1):
            for fault in item_faults(item, listing.noun):
                return broken(f"{listing.noun.capitalize()} {number} {fault}.", (where, item))
    return kept("Every page has the fields that the schema requires.")
