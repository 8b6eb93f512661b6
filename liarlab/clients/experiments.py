"""The experiments on a client, and the order in which they run.

A slow machine only lengthens a wait. So reuse is looked for under a TTL of an hour, and a TTL
that must run out is counted from the moment when the user already had the answer.
"""

from collections.abc import Iterator

from liarlab.clients.server import HOLD_MS, Page
from liarlab.clients.stage import FIRST_TOKEN, Stage, TrialRun
from liarlab.contracts.client.observation import (
    LIST,
    PRIVATE_LIST,
    PRIVATE_READ,
    PROMPTS,
    PUBLIC_LIST,
    PUBLIC_READ,
    ClientObservation,
    Kind,
)

HOUR, SECOND, BRIEF = 3_600_000, 1000, 500
MARGIN = 100
RETRIES = 2
IDLE = 5 * BRIEF
TIME_TO_LISTEN = 300
# Nothing tells a server that its notification was read. So the client gets several turns to show
# it, with a pause before each. However long the machine stalls, that uses up only one turn.
PAUSES = (50, 150, 300, 600, 1000)
READS = [PRIVATE_READ, PUBLIC_READ]
NEVER_FRESH = {"zero": 0, "missing": None, "negative": -HOUR}
ROUNDS = 20  # of experiments in `observe`, for a progress bar
OPAQUE = " 007/+=%20"  # trimming, decoding or parsing it would change it


def observe(stage: Stage) -> ClientObservation:
    """A public list may be handed to every token, so it would answer for all later trials.

    Hence those with a long TTL are used only on a client that keeps no private list.
    """
    # A gateway may listen with just the first token that it sees, or list as it connects.
    first = stage.prepare("change", PRIVATE_LIST, [Page(HOUR)], FIRST_TOKEN)
    for name, ttl in NEVER_FRESH.items():
        stage.run(name, ask_twice, [*READS, PRIVATE_LIST, PUBLIC_LIST], Page(ttl))
    stage.run("pages", ask_once, [PRIVATE_LIST], Page(0), Page(0, "two"), Page(0, "three"))
    odd = Page(0), Page(0, OPAQUE), Page(0, "")
    [walk] = stage.run("odd cursors", ask_once, [PRIVATE_LIST], *odd)
    let_expire(stage, [*READS, PRIVATE_LIST])
    let_expire(stage, [PUBLIC_LIST])

    stage.perform(ask_while_fresh, [first])
    stage.run("callers", ask_as_two_callers, [PRIVATE_READ, PRIVATE_LIST], Page(HOUR))
    lists = PRIVATE_LIST if first.trial.reused else PUBLIC_LIST
    idle_until = leave_idle(stage, lists)

    held = [stage.prepare("change", kind, [Page(HOUR)]) for kind in READS]
    if lists == PUBLIC_LIST:
        first = stage.prepare("change", lists, [Page(HOUR)], FIRST_TOKEN)
    stage.perform(ask_while_fresh, [first, *held])
    stage.perform(announce_changes, [first, *held])

    stage.run("uris", ask_for_similar_uris, READS, Page(HOUR))
    stage.run("retry", demand_state, READS, Page(HOUR))
    stage.run("retry", demand_a_form, READS, Page(HOUR))
    if walk.trial.is_whole(walk.asks[0]):
        cache_pages(stage, lists)
    if first.client.lists_prompts:
        stage.run("methods", ask_for_two_lists, [lists], Page(0))
    stage.run("error", fail_for_one_ask, [*READS, lists], Page(0))  # last, in case it is kept
    stage.clock.wait(max(0, idle_until - stage.clock.now()))
    return stage.observation


def let_expire(stage: Stage, kinds: list[Kind]) -> None:
    """A trial that the machine stalled is run again, by itself, so that its asks come closer."""
    for run in stage.run("expiry", outwait_the_ttl, kinds, Page(SECOND)):
        for _ in range(RETRIES):
            if run.trial.stalled:
                [run] = stage.run("expiry", outwait_the_ttl, [run.trial.kind], Page(SECOND))


def leave_idle(stage: Stage, lists: Kind) -> float:
    """Start the trials that no user comes back to. Returns the time at which they may end."""
    token = f"{FIRST_TOKEN}-idle"  # it is sent no notification, so it has no reason to fetch
    runs = [stage.prepare("idle", kind, [Page(BRIEF)], token) for kind in (lists, *READS)]
    stage.perform(ask_once, runs)
    until = stage.clock.now() + IDLE
    if lists == PUBLIC_LIST:
        stage.clock.wait(BRIEF + MARGIN)
    return until


def cache_pages(stage: Stage, lists: Kind) -> None:
    # A client whose key omits the cursor reads page one until it expires, so the TTL is brief.
    pages = Page(BRIEF), Page(BRIEF, "two"), Page(BRIEF, "")
    [walk] = stage.run("cursors", ask_twice, [lists], *pages)
    if walk.trial.is_whole(walk.asks[0]):
        stage.clock.wait(BRIEF + MARGIN)  # or a shared cache has these pages on a fast machine only
        pages = Page(HOUR), Page(BRIEF, "two"), Page(HOUR, "three")
        stage.run("page expiry", outwait_one_page, [lists], *pages)
        pages = Page(HOUR), Page(HOUR, "two"), Page(HOUR, "three")
        stage.run("bad cursor", retire_the_last_cursor, [lists], *pages)


def ask_once(run: TrialRun) -> None:
    run.ask()


def ask_twice(run: TrialRun) -> None:
    run.ask()
    run.ask()


def ask_while_fresh(run: TrialRun) -> Iterator[float]:
    run.ask("fresh")
    if run.ask("fresh").fetched:
        yield MARGIN  # it may write to its cache after it has answered
        run.ask("fresh")


def outwait_the_ttl(run: TrialRun) -> Iterator[float]:
    """The asks on the way catch a client that starts the TTL again at each use."""
    run.ask()
    run.stamp(0)
    for step in ("waiting", "waiting", "expired"):
        yield (SECOND + MARGIN) / 3
        run.ask(step)


def ask_as_two_callers(run: TrialRun) -> None:
    run.ask()
    run.ask(token=f"{run.token}-other")


def ask_for_similar_uris(run: TrialRun) -> None:
    uri = str(run.uri)
    for similar in (uri, f"{uri}s", f"{uri}?draft", uri.replace("/note", "/Note")):
        run.ask(uri=similar)


def ask_for_two_lists(run: TrialRun) -> None:
    """The first ask shows that it can list prompts while it holds nothing else."""
    run.script.methods = LIST, PROMPTS
    run.ask(method=PROMPTS)
    run.stamp(HOUR)
    run.ask()
    run.ask(method=PROMPTS)


def fail_for_one_ask(run: TrialRun) -> Iterator[float]:
    run.script.fails = True
    run.ask()
    run.script.fails = False
    for pause in (0, *PAUSES):
        yield pause
        if run.ask("recovered").error is None:
            return


def demand_state(run: TrialRun) -> None:
    run.script.demands = "state"
    ask_twice(run)


def demand_a_form(run: TrialRun) -> None:
    run.script.demands = "form"
    ask_twice(run)


def announce_changes(run: TrialRun) -> Iterator[float]:
    """First while the client holds a fresh result, then while it waits for a reply."""
    yield 0 if run.listening or run.uri else TIME_TO_LISTEN
    if not run.listening:
        return
    run.stamp(0)
    run.announce()
    yield from ask_until_current(run, "announced")
    if run.asks[-1].outdated:
        return
    run.stamp(HOUR)
    run.script.overtakes = True
    run.ask("slow")
    if run.script.overtakes:  # it did not fetch, so give it a reason to
        run.announce()
        yield HOLD_MS + MARGIN
        run.ask("slow")
    if not run.script.overtakes:
        yield from ask_until_current(run, "overtaken")


def ask_until_current(run: TrialRun, step: str) -> Iterator[float]:
    for pause in PAUSES:
        yield pause
        if not run.ask(step).outdated:
            return


def outwait_one_page(run: TrialRun) -> Iterator[float]:
    run.ask()
    yield BRIEF + MARGIN
    run.ask("page expired")


def retire_the_last_cursor(run: TrialRun) -> None:
    run.script.retires = run.script.pages[-1].cursor
    ask_twice(run)
