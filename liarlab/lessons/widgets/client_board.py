"""The board for clients: the bundled mutants, a learner's cache, or anyone's driver."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache as remembered
from typing import Any

from liarlab.boards.live import Board
from liarlab.clients.bundled import CLIENTS
from liarlab.clients.by_hand import LaunchedClient
from liarlab.clients.contract import ClientContract
from liarlab.clients.honest import Honest
from liarlab.clients.in_memory import observe_in_memory
from liarlab.contracts.client.clauses.evidence import story
from liarlab.contracts.client.observation import ClientObservation, Trial
from liarlab.contracts.client.remarks import remarks
from liarlab.core.diff import line_diff
from liarlab.core.matrix import Row
from liarlab.display.view import View, render
from liarlab.errors import LabError, interruptible
from liarlab.lessons.caches.own import client_around
from liarlab.lessons.checking.checker import Rejected
from liarlab.lessons.yours import following
from liarlab.text import printable
from liarlab.transports.command import Command, argv_of


class Clients(ClientContract):
    """With `observe`, it judges someone's own client in place of ours."""

    def __init__(self, observe: Callable[[], ClientObservation] | None = None) -> None:
        super().__init__()
        self._observe = observe

    def run(self, on: Sequence[Any], clauses: Iterable[str]) -> Row:
        if self._observe is None:
            return super().run(on, clauses)
        seen = self._observe()
        return Row((), self.clauses.judge(clauses, seen), seen=seen)

    def difference(self, row: Row) -> list[str]:
        clause = next(iter(row.broken), "zero-is-stale")
        return [f"  — the test of {clause} —", *departure(row.seen, self.clauses[clause].needs)]


class OwnClientBoard(Board):
    """It has no switches: the client on trial is what it is."""

    def __init__(self, name: str, observe: Callable[[], ClientObservation]) -> None:
        self._name = name
        super().__init__(Clients(observe), [])

    def title(self, row: Row) -> str:
        return f"On trial: {self._name}."

    heading = title

    def notes(self, row: Row) -> list[str]:
        return list(remarks(row.seen))


@interruptible
def client_board(
    mutants: Iterable[str] = (),
    *,
    on: Iterable[str] = (),
    cache: type | None = None,
    driver: Command | None = None,
) -> Board | View:
    """The client's clauses, on `mutants` with a switch each, a `cache` class or a `driver`."""
    mutants, on = ([ids] if isinstance(ids, str) else list(ids) for ids in (mutants, on))
    if [bool(mutants or on), cache is not None, driver is not None].count(True) != 1:
        raise LabError('Give one of: mutants, as in client_board(["deaf"]), cache= or driver=.')
    if driver is not None:
        from liarlab.clients.audit import observe_driver  # it loads a web server

        return OwnClientBoard("this driver's client", lambda: observe_driver(argv_of(driver)))
    if cache is not None:
        return cache_board(cache)
    switches = CLIENTS.select([*mutants, *on])
    return Board(Clients(), switches, on=on)


def cache_board(cache: type) -> Board | View:
    latest = following(cache)

    def observe() -> ClientObservation:
        try:
            return replace(observe_in_memory(client_around(latest())), claims_to_cache=True)
        except Rejected as rejection:
            outcome = rejection.outcome
            raise LabError(f"{outcome.sentence}\n{outcome.evidence}".strip()) from rejection

    try:
        return OwnClientBoard(f"your {getattr(cache, '__name__', 'cache')}", observe)
    except LabError as error:  # an unsolved exercise must not stop the cells after it
        if not isinstance(error.__cause__, Rejected):
            raise
        outcome = error.__cause__.outcome
        text = f"{outcome.icon} {outcome.state.capitalize()}. {error}"
        return View(text, render("outcome", outcome=outcome), bool(outcome))


def launch_client(*mutants: str, ttl_ms: int = 1000) -> LaunchedClient:
    """A client of the marking server, to drive by hand with `ask` and `wait`."""
    return LaunchedClient(CLIENTS.combined(mutants), ttl_ms)


@remembered
def honest_trials() -> tuple[Trial, ...]:
    return observe_in_memory(Honest).trials


def departure(seen: ClientObservation, experiments: tuple[str, ...]) -> list[str]:
    """The first of these trials that went otherwise than with the honest client, as a diff."""
    trials = [trial for trial in seen.trials if trial.experiment in experiments]
    pairs = [(told(honest_counterpart(trial)), told(trial)) for trial in trials]
    return line_diff(*next((pair for pair in pairs if pair[0] != pair[1]), pairs[0]))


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
