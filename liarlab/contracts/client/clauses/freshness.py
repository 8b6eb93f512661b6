"""For how long a client may reuse a result."""

from liarlab.contracts.client.clauses.evidence import (
    clause,
    could_have_failed,
    methods,
    not_observed,
    story,
)
from liarlab.contracts.client.observation import ClientObservation
from liarlab.core.verdict import Unproven, Verdict, broken, kept

ONLY_TWO = "Only tools/list and resources/read were asked for."


@clause(
    "SHOULD",
    cause="The cache is off, or each request gets a new client.",
    limit="That it reuses a result for the whole TTL. It may ask again sooner.",
    needs=("change",),
)
def fresh_reused(seen: ClientObservation) -> Verdict:
    """A fresh result is reused."""
    if reused := [trial for trial in seen.trials if trial.reused]:
        return kept(f"It answered a second ask from its cache, on {methods(reused)}.")
    trials = [trial for trial in seen.of("change") if trial.answered]
    if not trials or not all(trial.undisturbed for trial in seen.trials):
        raise not_observed()
    if not seen.claims_to_cache:
        raise Unproven(
            "It asked the server every time. Caching is optional.",
            "If it should cache, pass {caches}.",
        )
    return broken(
        "It asked again for results that were fresh for an hour. "
        "The server does all the work, and every user waits for it.",
        *story(trials[0], trials[0].asks[:2]),
    )


@clause(
    "SHOULD",
    cause="ttlMs is read as seconds, each use renews the entry, or the new answer is not used.",
    limit="One TTL was tried, and an overrun of less than a tenth of it would pass.",
    needs=("expiry",),
)
def stale_refetched(seen: ClientObservation) -> Verdict:
    """Once the TTL has run out, the user gets a new result."""
    for trial in seen.of("expiry"):
        if trial.asks[-1].repeats(trial.asks[0]):
            did = "fetched a new" if len(trial.answers) > 1 else "did not fetch a new"
            return broken(
                f"After the TTL it {did} {trial.kind.method} result, and handed over the old. "
                "Its users miss changes that the server made fairly.",
                *story(trial),
            )
    answered = [trial for trial in seen.of("expiry") if trial.answered]
    could_have_failed(seen, answered)
    in_time = [trial for trial in answered if not trial.stalled and trial.kind in seen.cached]
    if not in_time:
        raise Unproven(
            "The machine stalled for a whole TTL, so even a faulty cache had to ask again.",
            "Run it again on a machine that is less busy.",
        )
    where = methods(in_time)
    return kept(f"After the TTL its user got a new result, on {where}.")


def never_fresh(seen: ClientObservation, experiment: str, stamp: str, harm: str) -> Verdict:
    trials = seen.of(experiment)
    for trial in trials:
        if trial.asks[1].repeats(trial.asks[0]):
            said = f"It reused a {trial.kind.method} result with {stamp}. {harm}"
            return broken(said, *story(trial))
    # Zero is valid, so an error there is no verdict. The other two a client may refuse.
    refused = [t for t in trials if all(ask.fetched and ask.error is not None for ask in t.asks)]
    spared = [t for t in trials if t.answered or (t in refused and experiment != "zero")]
    did = "refused" if spared == refused else "did not reuse"
    return kept(f"It {did} a result with {stamp}, on {could_have_failed(seen, spared)}.")


@clause(
    "SHOULD",
    cause="`ttl or DEFAULT`, or a store where 0 means no expiry.",
    limit=ONLY_TWO,
    needs=("zero",),
)
def zero_is_stale(seen: ClientObservation) -> Verdict:
    """A result with ttlMs: 0 is not reused."""
    return never_fresh(seen, "zero", "ttlMs: 0", "Users see live data frozen.")


@clause("SHOULD", cause="The default TTL is not 0.", limit=ONLY_TWO, needs=("missing",))
def missing_is_stale(seen: ClientObservation) -> Verdict:
    """A result with no ttlMs is not reused."""
    harm = "Users of an older server rely on a promise that it never made."
    return never_fresh(seen, "missing", "no ttlMs", harm)


@clause(
    "SHOULD",
    cause="abs(), an unsigned number, or a negative for no expiry.",
    limit=ONLY_TWO,
    needs=("negative",),
)
def negative_is_stale(seen: ClientObservation) -> Verdict:
    """A result with a negative ttlMs is not reused."""
    harm = "One slip in a server's countdown leaves users with old data."
    return never_fresh(seen, "negative", "a negative ttlMs", harm)


@clause(
    "SHOULD",
    cause="A timer refreshes each entry as it expires.",
    limit="It was watched for a few seconds. A slower timer would pass.",
    needs=("idle",),
)
def no_polling(seen: ClientObservation) -> Verdict:
    """The TTL is not used as a polling interval."""
    trials = [trial for trial in seen.of("idle") if trial.answered]
    unasked = [[a for a in t.answers if a.sent > t.asks[0].ended] for t in trials]
    for trial, answers in zip(trials, unasked, strict=True):
        # A slow machine can delay what a client fetches as it connects, but that comes in a burst.
        if answers and answers[-1].sent - answers[0].sent >= (answers[0].ttl or 0) / 2:
            return broken(
                f"It went on fetching {trial.kind.method} when nobody was asking. "
                "The server pays for every idle client, for as long as it runs.",
                *story(trial),
            )
    if not trials:
        raise not_observed()
    if any(unasked):
        raise Unproven(
            "It fetched once with nobody asking, which may or may not be a timer.",
            "Turn off any fetching ahead.",
        )
    return kept(f"It fetched nothing while several TTLs went by, on {methods(trials)}.")
