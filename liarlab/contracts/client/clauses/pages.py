"""A list that comes in pages, each of them cached apart."""

from liarlab.contracts.client.clauses.evidence import clause, could_have_failed, not_observed, story
from liarlab.contracts.client.observation import LIST, Ask, ClientObservation, Trial
from liarlab.core.verdict import Verdict, broken, kept


def read_whole(looks: list[tuple[Trial, Ask]], fault: str, success: str) -> Verdict:
    for trial, ask in looks:
        if len(set(ask.handed)) < len(ask.handed):
            continue  # one answer given twice is a fault of the cache key
        went_astray = ask.refused or len(ask.fetched) > 2 * trial.page_count
        if not trial.is_whole(ask) and (ask.handed or went_astray):
            return broken(f"{fault} Tools go missing, or come twice.", *story(trial))
    if not any(trial.is_whole(ask) for trial, ask in looks):
        raise not_observed()
    return kept(success)


@clause(
    "SHOULD",
    cause="nextCursor is ignored, or is not stored with a cached page.",
    limit="The list had three pages.",
    needs=("pages", "cursors"),
)
def pages_followed(seen: ClientObservation) -> Verdict:
    """A list is read to its last page."""
    looks = [(trial, trial.asks[0]) for trial in seen.of("pages")]
    looks += [(t, t.asks[1]) for t in seen.of("cursors") if t.is_whole(t.asks[0])]
    fault = "Its user did not get each of three pages once."
    return read_whole(looks, fault, "It read all three pages.")


@clause(
    "MUST",
    cause="The cursor is trimmed or decoded, or `if cursor:` takes an empty one for the end.",
    limit="Two cursors were tried.",
    needs=("odd cursors",),
    rests_on=("pages-followed",),
)
def cursor_opaque(seen: ClientObservation) -> Verdict:
    """A cursor goes back as it came, even an empty one."""
    looks = [(trial, trial.asks[0]) for trial in seen.of("odd cursors")]
    fault = "It follows plain cursors, but not one with a space and signs, or an empty one."
    return read_whole(looks, fault, "It followed a cursor with signs in it, and an empty one.")


@clause(
    "SHOULD",
    cause="The whole list is stored under one page's TTL.",
    limit="A client may fetch the whole list again, to get a consistent snapshot.",
    needs=("page expiry",),
    rests_on=("stale-refetched", "keyed-by-request", "cursor-opaque"),
)
def page_expires_alone(seen: ClientObservation) -> Verdict:
    """A page whose own TTL has run out is fetched again."""
    trials = [t for t in seen.of("page expiry") if t.answered and t.is_whole(t.asks[0])]
    for trial in trials:
        before, after = trial.asks
        expired = min(before.handed, key=lambda answer: answer.ttl or 0)
        if expired in after.handed or not trial.is_whole(after):
            did = "handed it over again" if expired in after.handed else "handed over a broken list"
            return broken(
                f"When page 2 had expired and the others had not, it {did}. "
                "Users miss changes to the part that changes most.",
                *story(trial),
            )
    could_have_failed(seen, trials, LIST)
    from_the_start = any(answer.page == 0 for answer in trials[0].asks[1].fetched)
    how = "the whole list again" if from_the_start else "it again by its cursor"
    return kept(f"When page 2 had expired, it fetched {how}.")


@clause(
    "SHOULD",
    cause="The error is passed on or swallowed, and the pages that led to it stay in the cache.",
    limit="The ask that meets the refusal may fail, if the next one starts again.",
    needs=("bad cursor",),
    rests_on=("cursor-opaque",),
)
def bad_cursor_restarts(seen: ClientObservation) -> Verdict:
    """After a cursor is refused, every cached page is dropped and the list is read anew."""
    trials = seen.of("bad cursor")
    for trial in trials:
        if any(
            not trial.is_whole(ask) or any(answer.edition == 0 for answer in ask.handed)
            for ask in trial.asks
            if ask.handed
        ):
            harm = "After a refused cursor it handed over old pages. Users get a wrong list."
            return broken(harm, *story(trial))
        if all(ask.refused and not ask.handed for ask in trial.asks):
            harm = "It sent a refused cursor again. Users get errors until the cached pages expire."
            return broken(harm, *story(trial))
    if any(trial.asks[0].handed for trial in trials):
        return kept("When a cursor was refused, it read the list again from the first page.")
    could_have_failed(seen, (trial for trial in trials if trial.asks[1].handed), LIST)
    return kept("It passed the refusal on, and began the next ask from the first page.")
