"""Where an experiment runs: a marking server, a clock, and a client to put questions to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Protocol

from liarlab.clients.server import MarkingServer, Page, ReplyScript
from liarlab.contracts.client.observation import READ, Ask, ClientObservation, Kind, Trial

# Reads are kept apart by their URIs, so they can all use the first token that a client sees.
FIRST_TOKEN = "liarlab-bearer-token-0"


class GaveUp(Exception):
    """The client answered its user with an error. That is an observation, not a breakdown."""


class ClientUnderTest(Protocol):
    lists_prompts: bool

    def __call__(self, token: str, method: str, uri: str | None) -> list[str]:
        """The text of the resource, or the names in the list."""


class Clock(Protocol):
    def now(self) -> float: ...

    def wait(self, ms: float) -> None: ...


@dataclass
class TrialRun:
    """A trial that is under way."""

    experiment: str
    script: ReplyScript
    token: str
    uri: str | None
    client: ClientUnderTest
    server: MarkingServer
    clock: Clock
    asks: list[Ask] = field(default_factory=list)

    def ask(
        self, step: str = "", *, token: str = "", method: str = "", uri: str | None = None
    ) -> Ask:
        """Ask as the trial's user, or with another token, method or URI."""
        script, token, uri = self.script, token or self.token, uri or self.uri
        self.server.scripts[uri or token] = script
        method, script.requests, script.refused = method or script.kind.method, 0, []
        began, edition, earlier = self.clock.now(), script.edition, len(script.answers)
        try:
            texts, error = self.client(token, method, uri), None
        except GaveUp as failure:
            texts, error = [], str(failure)
        ask = Ask(
            step=step,
            token=token,
            method=method,
            uri=uri,
            began=began,
            ended=self.clock.now(),
            edition=edition,
            fetched=tuple(script.answers[earlier:]),
            refused=tuple(script.refused),
            handed=self.server.traced(texts),
            error=error,
            listening=self.listening,
        )
        self.asks.append(ask)
        return ask

    @property
    def listening(self) -> bool:
        return bool(self.server.listening(self.token, self.uri))

    def announce(self) -> None:
        self.server.announce(self.token, self.uri)

    def stamp(self, ttl: int) -> None:
        """Set the TTL of the answers to come."""
        self.script.pages = [Page(ttl)]

    @property
    def trial(self) -> Trial:
        script = self.script
        asks, answers = tuple(self.asks), tuple(script.answers)
        return Trial(self.experiment, script.kind, len(script.pages), asks, answers)


# An experiment yields the ms that it has to wait, so that several trials can share each wait.
Steps = Callable[[TrialRun], Iterator[float] | None]


@dataclass
class Stage:
    server: MarkingServer
    clock: Clock
    new_client: Callable[[], ClientUnderTest]  # called for each trial
    on_experiment: Callable[[str], None] = lambda _: None
    runs: list[TrialRun] = field(default_factory=list)

    def prepare(
        self, experiment: str, kind: Kind, pages: Sequence[Page], token: str | None = None
    ) -> TrialRun:
        number, reads = len(self.runs) + 1, kind.method == READ
        token = token or (FIRST_TOKEN if reads else f"liarlab-bearer-token-{number}")
        uri = f"notes://trial-{number}/note" if reads else None
        script = self.server.scripts[uri or token] = ReplyScript(kind, list(pages))
        run = TrialRun(experiment, script, token, uri, self.new_client(), self.server, self.clock)
        self.runs.append(run)
        return run

    def perform(self, steps: Steps, runs: Sequence[TrialRun]) -> None:
        self.on_experiment(runs[0].experiment)
        for waits in zip_longest(*(steps(run) or () for run in runs), fillvalue=0):
            self.clock.wait(max(waits))

    def run(
        self, experiment: str, steps: Steps, kinds: Sequence[Kind], *pages: Page
    ) -> Sequence[TrialRun]:
        runs = [self.prepare(experiment, kind, pages) for kind in kinds]
        self.perform(steps, runs)
        return runs

    @property
    def observation(self) -> ClientObservation:
        return ClientObservation(tuple(run.trial for run in self.runs if run.asks))
