"""The single steps of an experiment, on one open connection."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from typing import Literal

from liarlab.clauses.reuse import NOTICE_S
from liarlab.observation import Change, Listener, Walk, differ
from liarlab.wire import frames
from liarlab.wire.frames import Json, dig
from liarlab.wire.link import Link

MAX_PAGES = 1000
ACKNOWLEDGE_S = 3


def walk(link: Link, label: str) -> Walk:
    """Follow nextCursor from the first page until the list ends, repeats or runs too long."""
    pages: list[Json] = []
    visited: set[str] = set()
    params: Json = {}
    sent = time.monotonic()
    end: Literal["end", "loop", "limit", "refused"] = "limit"
    while len(pages) < MAX_PAGES:
        exchange = link.request("tools/list", params)
        page = exchange.reply.get("result")
        if not isinstance(page, dict):
            error = exchange.reply.get("error", exchange.reply)
            return Walk(label, tuple(pages), sent, exchange.received, "refused", error)
        if "tools" in page:  # a thousand equal pages need the memory of one
            digest = hashlib.sha256(json.dumps(page["tools"]).encode()).digest()
            page["tools"] = link.catalogs.setdefault(digest, page["tools"])
        pages.append(page)
        params = {"cursor": page.get("nextCursor")}
        if params["cursor"] is None:  # "" is a cursor like any other
            end = "end"
            break
        here = json.dumps([params, sorted(Walk(label, (page,)).names)])
        if here in visited:
            end = "loop"
            break
        visited.add(here)
    return Walk(label, tuple(pages), sent, exchange.received, end)


class Ear:
    """A listener for tools/list_changed, open until the connection closes."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._request: Json = {}
        self._refusal = None
        self._open = True
        if link.protocol == frames.PROTOCOL:
            self._request = link.begin(frames.LISTEN, {"notifications": {"toolsListChanged": True}})
            patience = time.monotonic() + min(link.timeout, ACKNOWLEDGE_S)
            if link.wait(lambda: link.answered(self._request), patience):
                self._refusal = link.take(self._request)[0].get("error")
        else:
            self._open = link.open_legacy_stream()
        self._since = time.monotonic()

    def _heard(self) -> tuple[float, ...]:
        ours = () if self._refusal else (None, dig(self._request, "id"))
        return tuple(at for at, subscription in self._link.heard.copy() if subscription in ours)

    def report(self, changes: Sequence[tuple[Walk, Walk]]) -> Listener | None:
        """What it heard, once the last change has had its time to be announced."""
        if changes:
            old, new = changes[-1]
            deadline = new.received + NOTICE_S
            self._link.wait(lambda: any(at >= old.sent for at in self._heard()), deadline)
        return Listener(self._since, self._heard(), self._refusal) if self._open else None


def straddle(link: Link, trigger: Callable[[], object], *, wait_out_ttl: bool) -> Change:
    """List, trigger the change, and list again until it shows or there is no point in waiting."""
    before = walk(link, "before the change")
    trigger()
    start = time.monotonic()
    moments = [start + delay for delay in (0, 0.1, 0.3, 0.6, 1, 2)]
    if wait_out_ttl and 0 < before.ttl_ms < link.timeout * 1000:
        expiry = start + before.ttl_ms / 1000
        moments += [(start + expiry) / 2, expiry + 0.05, expiry + 1]
    after: list[Walk] = []
    for moment in sorted(moments):
        time.sleep(max(0, moment - time.monotonic()))
        after.append(walk(link, "after the change"))
        if differ(before, after[-1]) or not after[-1].readable:
            break
    return Change(before, tuple(after))
