"""The clauses that need a second caller."""

from liarlab.contracts.server.clause import STAMPED, Advertised, clause
from liarlab.contracts.server.clauses.evidence import (
    change_between,
    names_of,
    set_difference,
    whole,
)
from liarlab.contracts.server.observation import Observation, Walk, differ
from liarlab.core.verdict import Unproven, Verdict, broken, kept
from liarlab.text import count


def second_caller(seen: Observation) -> Walk:
    if seen.other is None:
        option = "{other_env}" if seen.stdio else "{other_headers}"
        raise Unproven("There was no second caller.", f"Make one with {option}.")
    return seen.other


@clause(
    "PRACTICE",
    cause="The result depends on the caller, and one setting stamps everything public. "
    "The spec defines public as holding no user-specific data.",
    limit="That a third caller gets the same, or that hidden tools cannot be called.",
    needs=("repeat", "restart", "other"),
    rests_on=("scope-valid",),
    modern=True,
    methods=STAMPED,
)
def public_is_shared(seen: Observation, _: Advertised) -> Verdict:
    """Two callers who are told public get the same items and definitions."""
    ours = whole(seen.first)
    theirs = whole(second_caller(seen))
    if any(page.get("cacheScope") != "public" for page in ours.pages + theirs.pages):
        raise Unproven(
            "A list is not stamped public, so none is shared.",
            "Stamp both lists public, if they are.",
        )
    if any(differ(ours, whole(walk)) for walk in seen.repeats + seen.restarts):
        raise Unproven("One caller's own lists disagree.", "Audit it while it is idle.")
    if differ(ours, theirs):
        words, *frames = change_between(ours, theirs)
        return broken(f"Both lists say public, yet they differ ({words}).", *frames)
    return kept("Two callers were told public, and got the same list.")


@clause(
    "HOUSE",
    cause="The server caches one list for all callers, or does not filter it.",
    limit="That this caller cannot call the other tools.",
    needs=("other",),
    advertised_by="other_tools",
)
def other_catalog(seen: Observation, contract: Advertised) -> Verdict:
    """The second caller gets the set of names that is advertised to them."""
    theirs = whole(second_caller(seen))
    if difference := set_difference(list(contract.other_tools), theirs.names):
        return broken(f"Against the second caller's catalog, {difference}.", names_of(theirs))
    return kept(
        f"The second caller gets the {count(len(contract.other_tools), 'name')} advertised."
    )
