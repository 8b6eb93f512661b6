"""What the client's clauses share: when a pass counts, and how a trial is told."""

from collections.abc import Iterable

from liarlab.contracts.client.observation import Answer, Ask, ClientObservation, Trial
from liarlab.core.clause import Clause, ClauseSet
from liarlab.core.verdict import Frame, Unproven

CLIENT_CLAUSES = ClauseSet[Clause]()
clause = CLIENT_CLAUSES.clause
MOST_TOLD = 6  # answers in one line of a story
STEPS = {
    "waiting": "a little later",
    "expired": "after the TTL",
    "page expired": "after page 2's TTL",
    "announced": "after a notification",
    "slow": "with a slow reply",
    "overtaken": "after a notification overtook it",
    "recovered": "after the server had recovered",
}


def methods(trials: Iterable[Trial]) -> str:
    return " and ".join(sorted({trial.kind.method for trial in trials}, reverse=True))


def could_have_failed(seen: ClientObservation, trials: Iterable[Trial], method: str = "") -> str:
    """The methods on which these trials count. Asking again is no merit without a cache."""
    if counted := [trial for trial in trials if trial.kind in seen.cached]:
        return methods(counted)
    if any(method in ("", kind.method) for kind in seen.cached):
        raise not_observed()
    what = f"{method} result".strip()
    raise Unproven(
        f"It was not seen to reuse a fresh {what}, so it had no chance to go wrong here.",
        "Turn the client's cache on, and keep one client for as long as the driver runs.",
    )


def not_observed() -> Unproven:
    return Unproven(
        "The client gave an error, or an answer cached in another experiment.",
        "Mend the clauses that fail, and make the driver answer both kinds of ask.",
    )


def story(trial: Trial, asks: Iterable[Ask] | None = None, *, timed: bool = True) -> list[Frame]:
    """What the server sent at each ask, and what the user got. Answers count from 1."""

    def name(answer: Answer) -> str:
        if answer not in trial.answers:
            return "an answer from another experiment"
        page = f" (page {answer.page + 1})" if trial.page_count > 1 else ""
        return f"answer {trial.answers.index(answer) + 1}{page}"

    def stamped(answer: Answer) -> str:
        ttl = "no ttlMs" if answer.ttl is None else f"ttlMs {answer.ttl}"
        retry = ", to a retry" if answer.to_retry else ""
        return f"{name(answer)}: {ttl}, {answer.scope}{retry}"

    first, frames = trial.asks[0], []
    for ask in trial.asks if asks is None else asks:
        circumstances = [
            ask.method,
            timed and f"at {ask.began - first.began:.0f} ms",
            ask.token != first.token and "with another token",
            trial.experiment == "uris" and f"for …/{str(ask.uri).rpartition('/')[2]}",
            STEPS.get(ask.step),
        ]
        where = [each for each in circumstances if each]
        sent = [*map(stamped, ask.fetched[:MOST_TOLD]), *ask.refused[:1]]
        got = [f"error: {ask.error}"] if ask.error else list(map(name, ask.handed[:MOST_TOLD]))
        frames.append((", ".join(where), {"server sent": sent, "user got": got}))
    asked_for = {answer for ask in trial.asks for answer in ask.fetched}
    if unasked := [answer for answer in trial.answers if answer not in asked_for]:
        frames.append(("with nobody asking", {"server sent": [*map(stamped, unasked[:3])]}))
    return frames
