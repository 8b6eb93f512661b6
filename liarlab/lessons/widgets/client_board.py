"""The board for clients: the bundled mutants, a learner's cache, or anyone's driver."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache as remembered

from liarlab.board.switchboard import picture, switchboard
from liarlab.clients.bundled import CLIENTS
from liarlab.clients.by_hand import LaunchedClient
from liarlab.clients.honest import Honest
from liarlab.clients.in_memory import observe_in_memory
from liarlab.contracts.client.clauses import CLIENT_CLAUSES, judge
from liarlab.contracts.client.clauses.evidence import story
from liarlab.contracts.client.observation import Observation, Trial
from liarlab.contracts.client.remarks import remarks
from liarlab.core.verdict import Verdict
from liarlab.display.view import View, render
from liarlab.errors import LabError, interruptible
from liarlab.lessons.caches.own import client_around
from liarlab.lessons.checking.checker import Rejected
from liarlab.lessons.widgets.replies import diff_lines
from liarlab.text import printable
from liarlab.transports.command import Command, argv_of


@interruptible
def client_board(
    mutants: Iterable[str] = (),
    *,
    on: Iterable[str] = (),
    cache: type | None = None,
    driver: Command | None = None,
) -> View:
    """The client's clauses, on `mutants` with a switch each, a `cache` class or a `driver`."""
    mutants, on = ([ids] if isinstance(ids, str) else list(ids) for ids in (mutants, on))
    if [bool(mutants or on), cache is not None, driver is not None].count(True) != 1:
        raise LabError('Give one of: mutants, as in client_board(["deaf"]), cache= or driver=.')
    if driver is not None:
        from liarlab.clients.audit import observe_driver  # it loads a web server

        seen = observe_driver(argv_of(driver))
        return client_picture(["this driver"], seen, judge(seen, caches=False), [*remarks(seen)])
    if cache is not None:
        try:
            seen = observe_in_memory(client_around(cache))
        except Rejected as rejection:
            outcome = rejection.outcome
            text = f"{outcome.icon} {outcome.state.capitalize()}. {outcome.sentence}"
            return View(f"{text}\n{outcome.evidence}".strip(), render("outcome", outcome=outcome))
        return client_picture([cache.__name__], seen, judge(seen, caches=True))
    sentences = {variant.id: variant.sentence for variant in CLIENTS.select([*mutants, *on])}
    return switchboard(sentences, on, draw, broken_alone)


def launch_client(*mutants: str, ttl_ms: int = 1000) -> LaunchedClient:
    """A client of the marking server, to drive by hand with `ask` and `wait`."""
    return LaunchedClient(CLIENTS.combined(mutants), ttl_ms)


def draw(on: list[str]) -> View:
    seen = observe_in_memory(CLIENTS.combined(on))
    verdicts = judge(seen, caches=CLIENTS.combined(on).claims_to_cache)
    notes = [
        f"Alone, {each.id} breaks {each.breaks}. Here another switch hides its fault."
        for each in CLIENTS.select(on)
        if each.breaks and each.breaks not in broken(verdicts)
    ]
    return client_picture(on, seen, verdicts, notes)


def broken_alone(id: str) -> list[str]:
    seen = observe_in_memory(CLIENTS.combined([id]))
    return broken(judge(seen, caches=CLIENTS[id].edits.claims_to_cache))


def broken(verdicts: Mapping[str, Verdict]) -> list[str]:
    return [id for id, verdict in verdicts.items() if verdict.state == "fail"]


def client_picture(
    on: list[str], seen: Observation, verdicts: Mapping[str, Verdict], notes: Sequence[str] = ()
) -> View:
    clause = next(iter(broken(verdicts)), None)
    title = f"The test of {clause or 'zero-is-stale'}"
    lines = departure(seen, CLIENT_CLAUSES[clause or "zero-is-stale"].needs)
    notes = [*map(printable, notes)]
    return picture(on, verdicts, lines, title=title, subject="client", notes=notes, brief=True)


@remembered
def honest_trials() -> tuple[Trial, ...]:
    return observe_in_memory(Honest).trials


def departure(seen: Observation, experiments: tuple[str, ...]) -> list[str]:
    """The first of these trials that went otherwise than with the honest client, as a diff."""
    trials = [trial for trial in seen.trials if trial.experiment in experiments]
    pairs = [(told(honest_counterpart(trial)), told(trial)) for trial in trials]
    return diff_lines(*next((pair for pair in pairs if pair[0] != pair[1]), pairs[0]))


def honest_counterpart(trial: Trial) -> Trial:
    """Of the same method, and of the same scope if the honest client was tried with that."""
    alike = [each for each in honest_trials() if each.experiment == trial.experiment]
    return max(alike, key=lambda t: (t.kind.method == trial.kind.method, t.kind == trial.kind))


def told(trial: Trial) -> list[str]:
    # Of several asks in a row for the same purpose, the last says it all.
    asks = {(ask.step or number): ask for number, ask in enumerate(trial.asks)}
    asks = {0: trial.asks[0]} | asks
    lines = []
    for where, parts in story(trial, asks.values(), timed=False):
        lines.append(where)
        lines += [f"  {part}: {each}" for part, said in parts.items() for each in said]
    return [printable(line) for line in lines]
