"""The clause that a list does not depend on what the connection has seen."""

from liarlab.contracts.server.clause import Advertised, clause
from liarlab.contracts.server.clauses.evidence import names_of, set_difference, whole
from liarlab.contracts.server.observation import Observation, Walk
from liarlab.core.verdict import Unproven, Verdict, broken, kept
from liarlab.transports.listings import PROMPTS, RESOURCES, TOOLS


def moved(first: Walk, later: Walk) -> set[str | None]:
    """The names that came or went. None stands for a list that was refused."""
    return {*set(first.names) ^ set(later.names)} if later.pages else {None}


def moved_twice(first: Walk, later: Walk, again: Walk | None) -> bool:
    """One odd reply may be chance, so the same difference must show on a fresh connection."""
    if not moved(first, later):
        return False
    if again is None or not moved(first, later) & moved(first, again):
        once = f"The list differed once ({later.label}), and not on a fresh connection."
        raise Unproven(once, "Audit it while it is idle.")
    return True


@clause(
    "MUST",
    cause="The server keeps a session: a handshake or a tool switches other tools on.",
    limit="That no other tool call changes the set.",
    needs=("repeat", "bare", "call"),
    modern=True,
    methods=(TOOLS, PROMPTS, RESOURCES),  # the spec has no such rule for templates
)
def stateless(seen: Observation, _: Advertised) -> Verdict:
    """The set of names depends neither on server/discover nor on a tool call."""
    first, bare, call = whole(seen.first), seen.bare, seen.call
    if bare and not bare.pages and moved_twice(first, bare, seen.bare_again):
        return broken("It lists only after server/discover.", (bare.label, {"error": bare.error}))
    if len(seen.repeats) < 2 or any(moved(first, whole(walk)) for walk in seen.repeats):
        noun = first.listing.noun
        raise Unproven(
            f"The set of {noun}s moves between plain lists.", "Audit it while it is idle."
        )
    if call and moved_twice(first, whole(call.after), call.again):
        change = set_difference(first.names, call.after.names)
        frames = names_of(first), names_of(call.after)
        return broken(f"Calling {call.tool} changed the set ({change}).", *frames)
    if bare is None or any(moved(first, whole(walk)) for walk in seen.restarts):
        raise Unproven(
            "No two processes agree on the set.", "Make every launch list the same names."
        )
    if moved_twice(first, whole(bare), seen.bare_again):
        change, frames = set_difference(first.names, bare.names), (names_of(first), names_of(bare))
        return broken(f"Without server/discover the set differs ({change}).", *frames)
    half = "It lists the same set without server/discover, but"
    remedy = "Name a harmless tool that works: {call}."
    if call is None:
        raise Unproven(f"{half} no tool was called.", remedy)
    if call.failure:
        raise Unproven(f"{half} {call.failure}", remedy)
    return kept(f"The same set without server/discover, and after calling {call.tool}.")
