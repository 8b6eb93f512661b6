"""Which request a cached result may answer, and what takes it out of the cache."""

from liarlab.contracts.client.clauses.evidence import (
    clause,
    could_have_failed,
    methods,
    not_observed,
    story,
)
from liarlab.contracts.client.observation import LIST, PROMPTS, READ, ClientObservation
from liarlab.core.verdict import Unproven, Verdict, broken, kept


@clause(
    "MUST",
    cause="The cache key leaves out the URI or the cursor, or tidies it up.",
    limit="Only URIs and cursors were varied.",
    needs=("uris", "cursors"),
)
def keyed_by_request(seen: ClientObservation) -> Verdict:
    """One URI or cursor is never answered with another's result."""
    for trial in sorted(seen.trials, key=lambda trial: trial.experiment != "uris"):
        for ask in trial.asks:
            if any(answer.uri != ask.uri for answer in ask.handed):
                harm = "It answered one URI with another's result. Users read the wrong document."
                return broken(harm, *story(trial, dict.fromkeys([trial.asks[0], ask])))
    # The `cursors` experiment runs only on a client that reads the same list whole at ttlMs: 0.
    for trial in seen.of("pages") + seen.of("odd cursors") + seen.of("cursors"):
        ask = trial.asks[0]
        short = trial.experiment == "cursors" and ask.handed and not trial.is_whole(ask)
        if short or len(set(ask.handed)) < len(ask.handed):
            harm = "It answered a cursor with another page. Users get some tools twice, or never."
            return broken(harm, *story(trial, [ask]))
    trials = [trial for trial in seen.of("uris") + seen.of("cursors") if trial.answered]
    return kept(f"Each request got its own result, on {could_have_failed(seen, trials)}.")


@clause(
    "MUST",
    cause="The cache key is the params alone, and those of two lists are the same.",
    limit="Only the tools and the prompts were compared.",
    needs=("methods",),
)
def keyed_by_method(seen: ClientObservation) -> Verdict:
    """One method is never answered with another's result."""
    if not any(trial.experiment == "methods" for trial in seen.trials):
        raise Unproven(
            "The driver did not say that it can list prompts, so it was not asked to.",
            'Have it answer {{"ask": "prompts"}}, and add "can": ["prompts"] to its answers.',
        )
    for trial in seen.of("methods"):
        control, tools, prompts = trial.asks
        # A client that looks for prompts in a list of tools may find none, or give an error.
        could = control.handed and tools.handed
        found_none = could and not (prompts.handed or prompts.reached_the_server)
        if found_none or any(x.method != ask.method for ask in trial.asks for x in ask.handed):
            harm = "It answered one list from another's entry. Users get the wrong list, or none."
            return broken(harm, *story(trial))
        if tools.handed and prompts.handed:
            could_have_failed(seen, [trial], LIST)
            return kept(f"While it held the tools, {PROMPTS} got a result of its own.")
    raise not_observed()


@clause(
    "MUST",
    cause="The cache key leaves out the token.",
    limit="Callers differed only by their bearer tokens.",
    needs=("callers",),
)
def private_not_shared(seen: ClientObservation) -> Verdict:
    """One token's private result is never given to another."""
    for trial in sorted(seen.trials, key=lambda trial: trial.experiment != "callers"):
        for ask in trial.asks:
            if any(a.scope == "private" and a.token != ask.token for a in ask.handed):
                return broken(
                    f"It gave one token's private {trial.kind.method} result to another. "
                    "One user reads what was meant for someone else.",
                    *story(trial),
                )
    # A client that caches only what is public has read the scope, and could have got it wrong.
    cached = {kind.method for kind in seen.cached}
    trials = [t for t in seen.of("callers") if t.answered and t.kind.method in cached]
    where = methods(trials) or could_have_failed(seen, trials)
    return kept(f"A second token got a result of its own, on {where}.")


@clause(
    "MUST",
    cause="The cache sits above the retry, and stores whatever comes back in the end.",
    limit="A retry with inputResponses is tried only if the client declares form elicitation.",
    needs=("retry",),
)
def retry_not_cached(seen: ClientObservation) -> Verdict:
    """The result of an input_required retry is not reused."""
    trials = [trial for trial in seen.of("retry") if trial.answered]
    for trial in trials:
        if trial.asks[1].repeats(trial.asks[0]):
            harm = "It reused the result of a retry. What a user answered once decides for later."
            return broken(harm, *story(trial))
    if not trials and seen.of("retry") and any(kind.method == READ for kind in seen.cached):
        raise Unproven("It did not retry a read that needed input.", "Let the client retry.")
    could_have_failed(seen, trials, READ)
    return kept("It went through the retry again for a second ask.")


@clause(
    "PRACTICE",
    cause="The cache stores the pending request, or an empty result in place of the error.",
    limit="Only a JSON-RPC error was sent, and it may hold off for two seconds after one.",
    needs=("error",),
)
def error_not_cached(seen: ClientObservation) -> Verdict:
    """An error is not kept, and served in place of a result."""
    trials = [trial for trial in seen.of("error") if trial.asks[0].refused]
    for trial in trials:
        later = trial.during("recovered")
        unasked = [ask for ask in later if not (ask.reached_the_server or ask.handed)]
        as_result = [ask for ask in unasked if ask.error is None]
        if as_result or (unasked == later and trial.kind in seen.cached):
            did = "served it as a result" if as_result else "did not ask again"
            return broken(
                f"It kept a failed answer to {trial.kind.method}, and {did}. "
                "For its users, a moment's outage goes on.",
                *story(trial, [trial.asks[0], (as_result or later)[-1]]),
            )
    where = could_have_failed(seen, (trial for trial in trials if trial.asks[-1].handed))
    return kept(f"After an error it asked the server again, on {where}.")


@clause(
    "SHOULD",
    cause="Nothing handles the notification, or a reply from before it is stored after it.",
    limit="It had about two seconds to act on each notification.",
    needs=("change",),
)
def notification_invalidates(seen: ClientObservation) -> Verdict:
    """If the client listens, a notification makes its entry stale, even one still on its way."""
    faults = {
        "announced": "It kept its {} result after a notification.",
        "overtaken": "It kept a slow {} reply that a notification had overtaken.",
    }
    trials = seen.of("change")
    for step, fault in faults.items():
        for trial in trials:
            asks = trial.during(step)
            if asks and all(ask.outdated and ask.listening for ask in asks):
                return broken(
                    f"{fault.format(trial.kind.method)} Users keep what the server has withdrawn.",
                    *story(trial, [(trial.during("slow") or trial.asks)[0], asks[-1]]),
                )
    if seen.cached and trials and not any(trial.during("announced") for trial in trials):
        raise Unproven(
            "It does not listen, so it was sent no notification.",
            "Have the client keep a subscriptions/listen request open, for each token.",
        )
    heard = [t for t in trials if t.during("overtaken") and t.answered and not t.asks[-1].outdated]
    where = could_have_failed(seen, heard)
    return kept(f"It dropped a fresh result, and then an overtaken one, on {where}.")
