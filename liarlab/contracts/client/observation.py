"""What the marking server sent, and what the client handed its user. Times are in ms."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

LIST, READ, PROMPTS = "tools/list", "resources/read", "prompts/list"


@dataclass(frozen=True)
class Kind:
    """A client may cache one method or one scope and not the other, so each is tried apart."""

    method: str
    scope: Literal["private", "public"]


PRIVATE_LIST, PUBLIC_LIST = Kind(LIST, "private"), Kind(LIST, "public")
PRIVATE_READ, PUBLIC_READ = Kind(READ, "private"), Kind(READ, "public")


@dataclass(frozen=True)
class Answer:
    """One result that the server sent. No other has its mark."""

    mark: int
    token: str
    method: str
    uri: str | None  # None for a page of a list
    page: int
    ttl: int | None
    scope: str
    edition: int  # goes up when the server announces a change, or retires a cursor
    sent: float
    to_retry: bool


@dataclass(frozen=True)
class Ask:
    """One thing that the user asked the client for."""

    step: str
    token: str
    method: str
    uri: str | None
    began: float
    ended: float
    edition: int  # the server's, when the ask began
    fetched: tuple[Answer, ...]  # what the server sent meanwhile
    refused: tuple[str, ...]  # the errors that it sent meanwhile
    handed: tuple[Answer, ...]  # what the user got
    error: str | None
    listening: bool

    @property
    def pages(self) -> list[int]:
        """Sorted, because a client may sort its tools."""
        return sorted(answer.page for answer in self.handed)

    @property
    def outdated(self) -> bool:
        return any(answer.edition < self.edition for answer in self.handed)

    @property
    def reached_the_server(self) -> bool:
        return bool(self.fetched or self.refused)

    def repeats(self, earlier: "Ask") -> bool:
        return not set(self.handed).isdisjoint(earlier.handed)


@dataclass(frozen=True)
class Trial:
    """One experiment on one kind of result, with a token or a URI that no other trial uses."""

    experiment: str
    kind: Kind
    page_count: int
    asks: tuple[Ask, ...]
    answers: tuple[Answer, ...]

    @cached_property
    def undisturbed(self) -> bool:
        """False if the client answered from another trial's entry. That says nothing of this."""
        return all(set(ask.handed) <= set(self.answers) for ask in self.asks)

    @property
    def answered(self) -> bool:
        return all(ask.handed for ask in self.asks)

    def is_whole(self, ask: Ask) -> bool:
        return ask.pages == list(range(self.page_count))

    def during(self, step: str) -> list[Ask]:
        return [ask for ask in self.asks if ask.step == step]

    @property
    def reused(self) -> bool:
        """Whether the client answered from its cache while the result was fresh."""
        asks = self.during("fresh")
        return self.undisturbed and any(ask.handed and not ask.fetched for ask in asks[1:])

    @property
    def stalled(self) -> bool:
        """Whether the first result may have gone unused for a whole TTL before it was replaced.

        Then even a client that starts the TTL again at each use had to fetch.
        """
        for before, ask in pairwise(self.asks):
            if ask.fetched:
                last_use = before.fetched[-1].sent if before.fetched else before.began
                return ask.fetched[0].sent - last_use >= (self.answers[0].ttl or 0)
        return False


@dataclass(frozen=True)
class ClientObservation:
    trials: tuple[Trial, ...]
    claims_to_cache: bool = False

    def of(self, experiment: str) -> list[Trial]:
        """The trials of one experiment that can be judged."""
        return [t for t in self.trials if t.experiment == experiment and t.undisturbed]

    @cached_property
    def cached(self) -> set[Kind]:
        return {trial.kind for trial in self.trials if trial.reused}
