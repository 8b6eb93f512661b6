"""The clauses that one list can decide. They judge every list that was seen."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from liarlab.contracts.server.clause import STAMPED, Advertised, clause
from liarlab.contracts.server.clauses.evidence import (
    at_least_two,
    envelope,
    every_page,
    names_of,
    order_difference,
    set_difference,
    whole,
)
from liarlab.contracts.server.observation import Observation, Walk
from liarlab.core.verdict import Unproven, Verdict, broken, kept
from liarlab.text import as_json, count, listed
from liarlab.transports.frames import is_ttl


def present(seen: Observation, stamp: str) -> Verdict:
    for where, page in every_page(seen):
        if stamp not in page:
            return broken(f"{stamp} is missing.", envelope(where, page))
    return kept(f"Every page has {stamp}.")


def always(seen: Observation, stamp: str, allowed: Callable[[Any], bool]) -> Verdict:
    for where, page in every_page(seen):
        if not allowed(page[stamp]):
            return broken(f"{stamp} is {as_json(page[stamp])}.", envelope(where, page))
    return kept(f"{stamp} is {as_json(next(every_page(seen))[1][stamp])}.")


@clause(
    "MUST",
    cause="An SDK or a proxy from before 2026 builds the result, and drops the field.",
    limit="That the value is valid, or true.",
    modern=True,
    methods=STAMPED,
)
def ttl_present(seen: Observation, _: Advertised) -> Verdict:
    """Every page has ttlMs."""
    return present(seen, "ttlMs")


@clause(
    "MUST",
    cause="A setting is passed on as text, or a time left has gone below zero.",
    limit="That the list lasts that long.",
    rests_on=("ttl-present",),
    modern=True,
    methods=STAMPED,
)
def ttl_valid(seen: Observation, _: Advertised) -> Verdict:
    """ttlMs is a whole number, 0 or more."""
    return always(seen, "ttlMs", is_ttl)


@clause(
    "HOUSE",
    cause="The SDK's default of 0 was never replaced.",
    limit="That the list lasts that long.",
    rests_on=("ttl-valid",),
    modern=True,
    advertised_by="cacheable",
)
def ttl_positive(seen: Observation, _: Advertised) -> Verdict:
    """ttlMs is more than 0."""
    return always(seen, "ttlMs", lambda ttl: ttl > 0)


@clause(
    "MUST",
    cause="An SDK or a proxy from before 2026 builds the result, and drops the field.",
    limit="That the value is valid, or true.",
    modern=True,
    methods=STAMPED,
)
def scope_present(seen: Observation, _: Advertised) -> Verdict:
    """Every page has cacheScope."""
    return present(seen, "cacheScope")


@clause(
    "MUST",
    cause="An unset field is sent as an empty string, or an enum is sent by its name.",
    limit="That the scope suits the list.",
    rests_on=("scope-present",),
    modern=True,
    methods=STAMPED,
)
def scope_valid(seen: Observation, _: Advertised) -> Verdict:
    """cacheScope is exactly public or private."""
    return always(seen, "cacheScope", lambda scope: scope in ("public", "private"))


@clause(
    "HOUSE",
    cause="The SDK's default of private was never replaced.",
    limit="That every caller gets this list.",
    rests_on=("scope-valid",),
    modern=True,
    advertised_by="cacheable",
)
def scope_public(seen: Observation, _: Advertised) -> Verdict:
    """The first page says public."""
    for walk in seen.walks:
        if walk.pages and walk.pages[0]["cacheScope"] != "public":
            frame = envelope(f"{walk.label}, page 1", walk.pages[0])
            return broken('cacheScope is "private".', frame)
    return kept('cacheScope is "public".')


@clause(
    "HOUSE",
    cause="A tool was added or removed, and the advertised catalog was not told.",
    limit="That the tools work.",
    advertised_by="tools",
)
def catalog_names(seen: Observation, contract: Advertised) -> Verdict:
    """The set of names is the advertised one."""
    if contract.tools and not seen.declared and not seen.first.pages:
        return broken("It refuses tools/list.", (seen.first.label, {"error": seen.first.error}))
    # A change, a tool call and a second caller may each alter the set, and have their own clauses.
    for walk in (whole(seen.first), *seen.repeats, *seen.restarts):
        if walk.readable and (difference := set_difference(list(contract.tools), walk.names)):
            return broken(f"Against the advertised catalog, {difference}.", names_of(walk))
    return kept(f"The list has the {count(len(contract.tools), 'advertised name')}.")


@clause(
    "HOUSE",
    cause="The tools are sorted, or registered in another order.",
    limit="That the next list has this order.",
    advertised_by="tools",
)
def catalog_order(seen: Observation, contract: Advertised) -> Verdict:
    """The advertised names that are there come in the advertised order."""

    def advertised_in(walk: Walk) -> list[str]:
        return [name for name in walk.order if name in advertised]

    advertised, first = set(contract.tools), whole(seen.first)
    # An order that moves by itself is for order-repeatable and order-survives-restart to name.
    steady = all(walk.order == first.order for walk in seen.repeats + seen.restarts)
    for walk in seen.walks if steady else [first]:
        got = advertised_in(walk)
        wanted = sorted(got, key={name: n for n, name in enumerate(contract.tools)}.__getitem__)
        if walk.readable and got != wanted:
            return broken(f"Out of order: {order_difference(wanted, got)}.", names_of(walk))
    at_least_two(advertised_in(first))
    return kept(f"In order: {listed(advertised_in(first))}.")


def repeated(names: list[str]) -> set[str]:
    return {name for name, times in Counter(names).items() if times > 1}


@clause(
    "SHOULD",
    cause="Two modules register one name, or pages overlap by one.",
    limit="That names are unique across servers.",
)
def names_unique(seen: Observation, _: Advertised) -> Verdict:
    """No name comes twice."""
    first = whole(seen.first)
    guilty = [walk for walk in seen.walks if walk.readable and repeated(walk.names)]
    for walk in guilty:
        on_one_page = any(repeated(replace(walk, pages=(page,)).names) for page in walk.pages)
        # Data may move between pages, so a repeat across them counts only if another walk has one.
        if on_one_page or len(guilty) > 1:
            return broken(f"Listed twice: {listed(sorted(repeated(walk.names)))}.", names_of(walk))
    if guilty:
        raise Unproven(
            "A name came twice across pages, in one walk only.",
            "Audit it while it is idle.",
        )
    at_least_two(first.names)
    return kept(f"{count(len(first.names), 'name')}, each once.")
