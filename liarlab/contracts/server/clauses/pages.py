"""The clauses about a list that comes in pages."""

from liarlab.contracts.server.clause import Advertised, clause
from liarlab.contracts.server.clauses.evidence import answered, envelope
from liarlab.contracts.server.observation import Observation, Walk
from liarlab.core.verdict import Frame, Unproven, Verdict, broken, kept
from liarlab.text import count
from liarlab.transports.listings import LISTS


def last_page(walk: Walk) -> Frame:
    return envelope(f"{walk.label}, page {len(walk.pages)}", walk.pages[-1])


@clause(
    "PRACTICE",
    cause="A proxy drops the cursor, so the same page comes back for ever.",
    limit="That the pages leave no item out.",
    methods=LISTS,
)
def pages_end(seen: Observation, _: Advertised) -> Verdict:
    """Following nextCursor reaches a last page, within 1,000."""
    first = answered(seen.first)
    for walk in seen.walks:
        if walk.end == "loop":
            return broken("A cursor came back with the same page again.", last_page(walk))
        if walk.end == "limit":
            still = f"There is still a cursor after {len(walk.pages):,} pages."
            return broken(still, last_page(walk))
    if all(each.end == "refused" for each in seen.repeats):
        refusal = "next", {"error": first.error}
        return broken("It refuses its own cursor.", last_page(first), refusal)
    if any(walk.pages and walk.end == "refused" for walk in seen.walks):
        raise Unproven("A cursor was refused, but not in every walk.", "Audit it while it is idle.")
    return kept(f"The walk ended after {count(len(first.pages), 'page')}.")


@clause(
    "MUST",
    cause="The scope is worked out from the items on each page.",
    limit="That the scope suits the list.",
    rests_on=("scope-valid",),
    modern=True,
    methods=LISTS,
)
def scope_same_on_pages(seen: Observation, _: Advertised) -> Verdict:
    """All pages of a list carry one scope."""
    paged = [walk for walk in seen.walks if len(walk.pages) > 1]
    if not paged:
        raise Unproven("The list came in one page.", "Audit it with a list of two pages.")
    for walk in paged:
        for number, page in enumerate(walk.pages, 1):
            if page["cacheScope"] != walk.pages[0]["cacheScope"]:
                frames = (
                    envelope(f"{walk.label}, page {n}", walk.pages[n - 1]) for n in (1, number)
                )
                return broken(f"Page {number} has another scope than page 1.", *frames)
    return kept(f"All {len(paged[0].pages)} pages say {paged[0].pages[0]['cacheScope']}.")
