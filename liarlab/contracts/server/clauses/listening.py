"""The clauses about what a server may send unasked: on a subscription, and on stdout."""

from liarlab.contracts.server.clause import Advertised, clause
from liarlab.contracts.server.clauses.reuse import TRIGGER
from liarlab.contracts.server.clauses.several_lists import ON_STDIO
from liarlab.contracts.server.observation import Observation
from liarlab.core.verdict import Unproven, Verdict, broken, kept
from liarlab.text import as_json, count
from liarlab.transports.frames import ACKNOWLEDGED, Notification
from liarlab.transports.listings import LISTS, READ

# These travel on a subscription and nowhere else. A log message, say, need not.
SUBSCRIBED = {ACKNOWLEDGED, *(each.notification for each in (*LISTS, READ))}


@clause(
    "MUST",
    cause="A banner or a log line goes to stdout. It belongs on stderr.",
    limit="That tools which were not called print nothing.",
)
def stdout_clean(seen: Observation, _: Advertised) -> Verdict:
    """stdout carries only MCP messages."""
    if not seen.stdio:
        raise Unproven("Over HTTP, messages do not travel on stdout.", ON_STDIO)
    if seen.noise:
        lines = [("stdout", line) for line in dict.fromkeys(seen.noise)]
        return broken("stdout carried text that is not an MCP message.", *lines[:3])
    return kept("Every line was an MCP message.")


def fault_in(each: Notification, asked: dict[str, str], opened: set[str]) -> str | None:
    id = as_json(each.subscription)
    if id not in asked or as_json(each.stream) not in ("null", id):
        return "does not carry its subscription's id"
    if each.method != ACKNOWLEDGED and id not in opened:
        return "came before the acknowledgement"
    if each.method not in (ACKNOWLEDGED, asked[id]):
        return "is of a type that the subscription did not ask for"
    return None


@clause(
    "MUST",
    cause="Notifications go to every client as they did before 2026, past the subscription.",
    limit="That other types of notification keep these rules.",
    needs=("repeat", "change"),
    modern=True,
)
def listen_in_order(seen: Observation, _: Advertised) -> Verdict:
    """The acknowledgement comes first, and each notification is tagged and was asked for."""
    asked = {as_json(each.id): each.asked_for for each in seen.subscriptions}
    if not asked:
        raise Unproven("The server does not declare listChanged.", "Declare it, if it is true.")
    opened: set[str] = set()
    changes = 0
    for each in seen.notifications:
        if each.method in SUBSCRIBED or asked.keys() & {
            as_json(each.subscription),
            as_json(each.stream),
        }:
            if fault := fault_in(each, asked, opened):
                frame = {"method": each.method, "subscriptionId": each.subscription}
                return broken(f"{each.method} {fault}.", ("while listening", frame))
            opened.add(as_json(each.subscription))
            changes += each.method != ACKNOWLEDGED
    if not changes:
        raise Unproven("No notification came.", TRIGGER)
    return kept(f"Acknowledged first, then {count(changes, 'notification')}, tagged and asked for.")
