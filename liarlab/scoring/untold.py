"""Say why a lie changed no reply, and what a test would have to do to meet it."""

from liarlab.contracts.server.clauses import EVERY_CLAUSE
from liarlab.liar.engine import VERSION
from liarlab.liar.journal import Journal
from liarlab.liar.mutant import Lie
from liarlab.text import count
from liarlab.transports.frames import PROTOCOL, Json, dig
from liarlab.transports.listings import DISCOVER, split_id

LISTEN = "send subscriptions/listen, and then make the server announce a change"
AS_ADMIN = "list as the admin: with LIARLAB_CALLER=admin, or the bearer token admin-token"
# By a mutant's id, or else by its clause. For the others, one whole list is enough.
TO_MEET = {
    "needs-discover": "list before it has sent server/discover",
    "unlocks-after-call": "list again after a tool call",
    "notifies-before-ack": "send subscriptions/listen to a server that declares listChanged",
    "order-repeatable": "list twice on one connection",
    "ttl-kept": "list twice on one connection, past any cache of the client's",
    "change-announced": LISTEN,
    "listen-in-order": LISTEN,
    "public-is-shared": AS_ADMIN,
    "other-catalog": AS_ADMIN,
}


def why_untold(lie: Lie, journal: Journal) -> str:
    why, action = cause(lie, journal)
    advice = f"To meet it, a test would have to {action}."
    return (
        f"No reply changed: {why}.\n{advice if action else 'No test can meet it while that is so.'}"
    )


def cause(lie: Lie, journal: Journal) -> tuple[str, str]:
    """Why, and what to do. There is nothing to do where the cause lies with the server."""
    method, clause = lie.listing.method, split_id(lie.breaks or "")[0]
    if method not in journal.methods:
        return f"the tests never send {method}", f"send {method}"
    broken = EVERY_CLAUSE.get(lie.breaks or "")
    if broken and broken.modern and only_in_old_era(journal, method):
        if DISCOVER.method in journal.methods:
            return f"the server's protocol is older than {PROTOCOL}", ""
        action = f"connect with {PROTOCOL}, to a server that speaks it"
        return f"the tests' client opens with initialize, and never offers {PROTOCOL}", action
    if lie.changes:
        action = "start `liarlab lie --change-file FILE` itself, and touch FILE between two lists"
        return "it waits for a trigger, and a score has none", action
    if clause.endswith("-restart") and not restarted(journal, method):
        action = "start the command in LIARLAB_SERVER twice, and list in the second process"
        if any(event.get("http") for event in journal.events):
            action += ", so score with --server and not --url"
        return "it lies only after a restart", action
    if why := journal.not_applied.get(lie.id):
        return why, ""
    action = TO_MEET.get(split_id(lie.id)[0]) or TO_MEET.get(clause, "")
    if lie.base and split_id(lie.base)[0] == "paged":
        action = "follow nextCursor to the last page"
    asked = count(journal.methods.count(method), f"{method} request")
    return f"it leaves the tests' {asked} alone", action or "make a request that it edits"


def restarted(journal: Journal, method: str) -> bool:
    """A process other than the first was asked for this list."""
    return any(each["launch"] for each in requests_for(journal, method))


def only_in_old_era(journal: Journal, method: str) -> bool:
    """Some SDKs' clients keep to the old handshake unless they are told otherwise."""
    return "initialize" in journal.methods and not any(
        dig(each, "message", "params", "_meta", VERSION) for each in requests_for(journal, method)
    )


def requests_for(journal: Journal, method: str) -> list[Json]:
    requests = (event for event in journal.events if event["event"] == "request")
    return [each for each in requests if each["message"]["method"] == method]
