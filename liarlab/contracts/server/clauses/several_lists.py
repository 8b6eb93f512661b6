"""The clauses that need a second list or a second process."""

from liarlab.contracts.server.clause import Advertised, clause
from liarlab.contracts.server.clauses.evidence import (
    answered,
    at_least_two,
    first_difference,
    names_of,
    order_difference,
    whole,
)
from liarlab.contracts.server.observation import Observation, Walk, canonical
from liarlab.core.verdict import Unproven, Verdict, broken, kept
from liarlab.text import as_json
from liarlab.transports.frames import PROTOCOL, Json
from liarlab.transports.listings import LISTS

BY_CHANCE = (
    "That every launch agrees: if the order is random, two items still pass one audit in eight."
)
ON_STDIO = "Audit the server's command, not its URL."


def restarts(seen: Observation) -> tuple[Walk, ...]:
    if not seen.restarts:
        raise Unproven("A server behind a URL cannot be restarted from here.", ON_STDIO)
    return seen.restarts


def same_order(seen: Observation, later: tuple[Walk, ...], what: str) -> Verdict:
    first = seen.first
    at_least_two(whole(first).order)
    alike = [walk for walk in later if walk.readable and set(walk.names) == set(first.names)]
    if not alike:
        raise Unproven(
            f"No two {what} had the same set of tools.",
            "Audit it while it is idle.",
        )
    for walk in alike:
        if walk.order != first.order:
            moved = order_difference(first.order, walk.order)
            if seen.protocol != PROTOCOL:
                no_rule = f"{seen.protocol} is a legacy revision with no such rule"
                raise Unproven(
                    f"The order moved ({moved}), but {no_rule}.", "Keep the order the same."
                )
            return broken(f"The order moved: {moved}.", names_of(first), names_of(walk))
    return kept(f"{len(alike) + 1} {what} agree in order.")


@clause(
    "SHOULD",
    cause="The list is built by iterating over a map or a set on each request.",
    limit="That the order outlasts a restart.",
    needs=("repeat",),
)
def order_repeatable(seen: Observation, _: Advertised) -> Verdict:
    """Repeated lists of the same set agree in order."""
    return same_order(seen, seen.repeats[1:], "lists")


@clause(
    "SHOULD",
    cause="The tools sit in a hash table whose seed differs by process.",
    limit=f'{BY_CHANCE} (Restarts are our reading of the spec\'s "across requests".)',
    needs=("repeat", "restart"),
    rests_on=("order-repeatable",),
)
def order_survives_restart(seen: Observation, _: Advertised) -> Verdict:
    """The first lists of separate processes agree in order."""
    return same_order(seen, restarts(seen), "processes")


def stamps(walk: Walk) -> Json:
    return {stamp: answered(walk).pages[0].get(stamp) for stamp in ("ttlMs", "cacheScope")}


@clause(
    "HOUSE",
    cause="A stamp is worked out from the start time, or drawn at random.",
    limit="That the list lasts that long: this is a fact about the number.",
    needs=("restart",),
    rests_on=("ttl-valid", "scope-valid"),
    modern=True,
    advertised_by="cacheable",
)
def stamps_survive_restart(seen: Observation, _: Advertised) -> Verdict:
    """The first lists of separate processes carry the same stamps."""
    ours = stamps(seen.first)
    for walk in restarts(seen):
        if stamps(walk) != ours:
            frames = (seen.first.label, ours), (walk.label, stamps(walk))
            return broken("The stamps differ between processes.", *frames)
    return kept(f"{len(seen.restarts) + 1} processes carry the same stamps.")


@clause(
    "PRACTICE",
    cause="A schema is built from a set, or a description holds a time or a process id.",
    limit=BY_CHANCE,
    needs=("repeat", "restart"),
    methods=LISTS,
)
def definitions_survive_restart(seen: Observation, _: Advertised) -> Verdict:
    """Each definition is the same in separate processes, key order included."""
    ours = whole(seen.first).definitions
    others = [whole(walk) for walk in restarts(seen)]
    pairs = [(name, walk) for walk in others for name in walk.definitions if name in ours]
    if not pairs:
        noun = seen.first.listing.noun
        raise Unproven(
            f"The processes have no {noun} in common.",
            "Have every launch list one.",
        )
    moved = [(n, walk) for n, walk in pairs if as_json(walk.definitions[n]) != as_json(ours[n])]
    for name, walk in moved:
        was, now = ours[name], walk.definitions[name]
        # A value that also moves inside one process is not the restart's doing.
        if all(canonical(w.definitions.get(name, was)) == canonical(was) for w in seen.repeats):
            path, old, new = first_difference(was, now, name)
            what = "Only key order moved" if canonical(was) == canonical(now) else "It differs"
            frames = (seen.first.label, {path: old}), (walk.label, {path: new})
            return broken(f"{what} between processes, at {path}.", *frames)
    if moved:
        raise Unproven(
            f"{moved[0][0]} changes within one process.", "Keep live values out of the definition."
        )
    return kept(f"{len(others) + 1} processes send the same definitions.")
