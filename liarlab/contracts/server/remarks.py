"""What an audit saw that no clause judges, and that its reader should know."""

from collections.abc import Iterable

from liarlab.contracts.server.clauses.evidence import change_between
from liarlab.contracts.server.observation import Observation, differ
from liarlab.transports.frames import PROTOCOL


def remarks(seen: Observation) -> Iterable[str]:
    if seen.protocol != PROTOCOL:
        yield "A pre-2026 server, audited through the initialize handshake. It owes no stamps."
    elif seen.first.pages and (ttl := seen.first.pages[0].get("ttlMs")) == 0 and ttl is not False:
        private = seen.first.pages[0].get("cacheScope") == "private"
        stamps = "0/private" if private else "ttlMs: 0"
        yield f"{stamps} is valid and promises nothing: a client should ask again every time."
    before, after = seen.repeats[-1], seen.call and seen.call.after
    if after and differ(before, after) and set(before.names) == set(after.names):
        what = change_between(before, after)[0]
        yield f"After the tool call, {what}. No clause judges that, but a cache would miss it."
