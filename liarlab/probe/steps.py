"""The single steps of an experiment, on one open connection."""

import hashlib
import json
import time
from collections.abc import Callable, Collection, Sequence
from typing import Literal

from liarlab.contracts.server.observation import Change, Walk, differ, ttl_of
from liarlab.transports.frames import Json, dig
from liarlab.transports.link import Link, ServerFault, Unauthorized
from liarlab.transports.listings import TOOLS, Listing

MAX_PAGES = 1000
STRAGGLERS_S = 0.3


def reply_or_error(link: Link, method: str, params: Json) -> tuple[Json, bool]:
    """The reply, with an HTTP error status written as one, and whether that was 401 or 403."""
    try:
        return link.request(method, params).reply, False
    except (Unauthorized, ServerFault) as error:
        return {"error": str(error)}, isinstance(error, Unauthorized)


def walk(link: Link, label: str, listing: Listing = TOOLS) -> Walk:
    """Follow nextCursor from the first page until the list ends, repeats or runs too long."""
    pages: list[Json] = []
    visited: set[str] = set()
    params: Json = {} if listing.uri is None else {"uri": listing.uri}
    label = label if listing.uri is None else f"{listing.uri}, {label}"
    sent = time.monotonic()
    end: Literal["end", "loop", "limit", "refused"] = "limit"
    while len(pages) < MAX_PAGES:
        reply, denied = reply_or_error(link, listing.method, params)
        page = reply.get("result")
        # A read may stop to ask for input. That is no answer yet, and carries no stamps.
        interim = listing.uri is not None and dig(page, "resultType") == "input_required"
        if interim or not isinstance(page, dict):
            error = reply.get("error", reply)
            return Walk(
                label, tuple(pages), sent, time.monotonic(), "refused", error, listing, denied
            )
        if (key := listing.items_key) in page:  # a thousand equal pages need the memory of one
            digest = hashlib.sha256(json.dumps(page[key]).encode()).digest()
            page[key] = link.catalogs.setdefault(digest, page[key])
        pages.append(page)
        params = {"cursor": page.get("nextCursor")}
        if params["cursor"] is None or not listing.paged:  # "" is a cursor like any other
            end = "end"
            break
        here = json.dumps([params, sorted(Walk(label, (page,), listing=listing).names)])
        if here in visited:
            end = "loop"
            break
        visited.add(here)
    return Walk(label, tuple(pages), sent, time.monotonic(), end, listing=listing)


def straddle(
    link: Link,
    trigger: Callable[[], object],
    listings: Sequence[Listing],
    wait_out_ttl: Collection[Listing],
    *,
    patient: bool,
) -> dict[Listing, Change]:
    """List, trigger the change, and list again until it shows or there is no point in waiting.

    One trigger seldom changes every method. Once one has changed, only a `patient` run looks on:
    at the first listing to the end, and at the others for a moment.
    """
    before = {listing: walk(link, "before the change", listing) for listing in listings}
    trigger()
    start = time.monotonic()
    delays = [0, 0.1, STRAGGLERS_S, 0.6, 1, 2]
    for ttl_ms in {ttl_of(page) for listing in wait_out_ttl for page in before[listing].pages}:
        if 0 < ttl_ms < link.timeout * 1000:
            delays += [ttl_ms / 2000, ttl_ms / 1000 + 0.05, ttl_ms / 1000 + 1]
    after: dict[Listing, list[Walk]] = {listing: [] for listing in listings}
    unchanged = [listing for listing in listings if before[listing].readable]
    changed = False
    for delay in sorted(delays):
        time.sleep(max(0, start + delay - time.monotonic()))
        for listing in list(unchanged):
            after[listing].append(now := walk(link, "after the change", listing))
            changed |= differ(before[listing], now)
            if differ(before[listing], now) or not now.readable:
                unchanged.remove(listing)
        more_to_see = patient and (listings[0] in unchanged or delay < STRAGGLERS_S)
        if not unchanged or (changed and not more_to_see):
            break
    return {each: Change(before[each], tuple(after[each])) for each in listings if after[each]}
