"""The claims about later reuse. They pass only when the thing that could go wrong was seen."""

from itertools import combinations

from liarlab.contracts.server.clause import STAMPED, Advertised, clause
from liarlab.contracts.server.clauses.evidence import change_between, whole
from liarlab.contracts.server.observation import (
    Observation,
    announces_change,
    differ,
    ttl_of_changed_pages,
)
from liarlab.core.verdict import Unproven, Verdict, broken, kept
from liarlab.text import as_json
from liarlab.transports.listings import LISTS, READ

NOTICE_S = 1.0
TRIGGER = "Pass {change}, to make it change."


@clause(
    "PRACTICE",
    cause="A description holds a live value, or tools are switched with no regard to the TTL.",
    limit="That every change is held back so.",
    needs=("repeat", "change"),
    rests_on=("ttl-valid",),
    modern=True,
    methods=STAMPED,
)
def ttl_kept(seen: Observation, _: Advertised) -> Verdict:
    """Without listChanged, nothing changes while an earlier page is fresh."""
    whole(seen.first)
    if seen.announces:
        raise Unproven(
            "The server declares that it announces changes, so a notification may cut a TTL short.",
            "Look at change-announced, which judges that promise.",
        )
    for run in seen.runs:
        for old, new in combinations(run, 2):
            ttl = ttl_of_changed_pages(old, new) if differ(old, new) else 0
            if ttl and old.ms_until(new.received) < ttl:
                words, *frames = change_between(old, new)
                return broken(f"It changed inside a TTL of {ttl} ms ({words}).", *frames)
    if seen.first.ttl_ms == 0:
        raise Unproven(
            "ttlMs is 0, which is valid and promises nothing.",
            "Stamp a ttlMs above 0, if the server can keep it.",
        )
    if seen.change is None:
        raise Unproven("Declared, not falsified: no change was triggered.", TRIGGER)
    before, after = seen.change.before, seen.change.after
    if not any(differ(before, walk) for walk in after):
        raise Unproven(
            "Declared, not falsified: no change was seen after the trigger.",
            "Pass {change} to change the list, and a {timeout} longer than the TTL.",
        )
    ttl = ttl_of_changed_pages(before, after[-1])
    if not (after[0].readable and before.ms_until(after[0].received) < ttl):
        raise Unproven(
            "The TTL ran out before the first look.",
            "Use a change that takes less time than the TTL.",
        )
    return kept("After the trigger, the list held until its TTL ran out, and then changed.")


@clause(
    "SHOULD",
    cause="The SDK declares listChanged by default, and adding a tool notifies nobody.",
    limit="That every kind of change is announced.",
    needs=("repeat", "change"),
    methods=(*LISTS, READ),
    on_method={
        READ.method: {
            "rule": "PRACTICE",  # the spec says that the server does so, with no MUST or SHOULD
            "claim": "With subscribe, a subscriber hears of each change to the resource.",
            "cause": "The SDK declares subscribe by default, and a change notifies nobody.",
        }
    },
)
def change_announced(seen: Observation, _: Advertised) -> Verdict:
    """With listChanged, a listener hears of each change."""
    listing = whole(seen.first).listing
    if not seen.announces:
        raise Unproven(f"The server does not declare {listing.flag}.", "Declare it, if it is true.")
    heard = [each.received for each in seen.notifications if announces_change(each, listing)]
    topic = listing.notification, listing.uri
    tries = [each for each in seen.subscriptions if (each.asked_for, each.uri) == topic]
    unheard = [
        (old, new)
        for old, new in seen.changes
        if not any(old.sent <= at <= new.received + NOTICE_S for at in heard)
    ]
    for old, new in unheard:
        if any(each.was_open(old.sent, new.received + NOTICE_S) for each in tries):
            words, *frames = change_between(old, new)
            return broken(f"It changed ({words}), and no notification came.", *frames)
    if unheard:
        said = (
            f" The server said: {as_json(tries[-1].answer)}." if tries and tries[-1].answer else ""
        )
        raise Unproven(
            f"It changed while no listener was open.{said}",
            "Make the server accept the subscription.",
        )
    if not seen.changes:
        raise Unproven("Declared, not falsified: no change was seen.", TRIGGER)
    return kept("It changed, and the listener was told.")
