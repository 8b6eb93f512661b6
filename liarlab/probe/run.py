"""What the experiments on one server share: its connections, and what has been seen so far."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from liarlab.contracts.server.clauses import EVERY_CLAUSE
from liarlab.contracts.server.observation import Observation, Walk
from liarlab.probe.listener import ChangeListener
from liarlab.probe.steps import walk
from liarlab.probe.targets import Target
from liarlab.transports.frames import PROTOCOL, Json, dig
from liarlab.transports.greeting import Greeting, open_and_greet
from liarlab.transports.link import Link, Unauthorized
from liarlab.transports.listings import DISCOVER, LISTS, READ, TEMPLATES, TOOLS, Listing, split_id

# The number of each launch. A lying server is told it, and takes any but 0 for a restart.
MAIN, RESTART, WITHOUT_DISCOVER, SECOND_CALLER = range(4)
LOADING_S = 2


@dataclass(frozen=True)
class Plan:
    """What the user lets the experiments do to a server."""

    call: tuple[str, Json] | None = None  # no tool is called unless it is named here
    trigger: Callable[[], object] | None = None
    # Real servers may fail only now and then, so list them more often than our own mutants.
    thorough: bool = False
    step: Callable[[str], None] = lambda _: None
    read: tuple[str, ...] = ()  # no resource is read unless it is named here
    tools: tuple[str, ...] = ()  # what a server that is still loading is waited for


class ProbeRun:
    def __init__(self, target: Target, clauses: Iterable[str], plan: Plan) -> None:
        self.target, self.plan = target, plan
        self.seen: dict[Listing, Observation] = defaultdict(lambda: Observation(()))
        self.connections = 0
        self.noise: list[str] = []
        self.legacy: bool | None = None  # None until the first greeting
        self._capabilities: object = None
        self._awaited = set(plan.tools)  # emptied once a wait for them has been in vain
        self._needs: dict[str, set[str]] = {TOOLS.method: set()}  # the experiments, by method
        for clause in EVERY_CLAUSE.select(clauses):
            self._needs.setdefault(split_id(clause.id)[1], set()).update(clause.needs)

    @contextmanager
    def open(self, launch: int, other: bool = False) -> Iterator[Link]:
        self.connections += 1
        self.plan.step(f"connection {self.connections}")
        with self.target.open(launch, other=other) as link:
            yield link
        self.noise += link.take_noise()

    @contextmanager
    def greeted(self, launch: int, other: bool = False) -> Iterator[tuple[Link, Greeting]]:
        open_link = partial(self.open, launch, other)
        with open_and_greet(open_link, self.target.stdio, self.legacy) as (link, greeting):
            self.legacy = link.protocol != PROTOCOL
            yield link, greeting

    def learn(self, greeting: Greeting) -> None:
        self._capabilities = greeting.result.get("capabilities")

    def note(self, listing: Listing, **seen: Any) -> None:
        self.seen[listing] = replace(self.seen[listing], **seen)

    def earliest(self, listing: Listing) -> Walk | None:
        return next(iter(self.seen[listing].repeats + self.seen[listing].restarts), None)

    def is_endless(self, listing: Listing) -> bool:
        """Nothing more could be judged of a list with no end, and each walk would be slow."""
        return (first := self.earliest(listing)) is not None and first.end == "limit"

    def declares(self, listing: Listing) -> bool:
        if listing == DISCOVER:
            return not self.legacy
        return isinstance(dig(self._capabilities, listing.capability), dict)

    def announces(self, listing: Listing) -> bool:
        return dig(self._capabilities, listing.capability, listing.flag) is True

    def wanting(self, experiment: str | None = None) -> list[Listing]:
        """The methods to run an experiment on. With none named, all that are to be judged."""

        def wants(listing: Listing) -> bool:
            first = self.earliest(listing)
            if listing == TEMPLATES and first and dig(first.error, "code") == -32601:
                return False  # a server with resources need not have templates
            needed = experiment in self._needs[listing.method]
            return experiment is None or (needed and not self.is_endless(listing))

        if experiment == "other" and not self.target.has_other:
            return []
        if experiment in ("bare", "call") and self.legacy:
            return []
        offered = [each for each in (*LISTS, DISCOVER) if each == TOOLS or self.declares(each)]
        offered += [replace(READ, uri=uri) for uri in self.plan.read]
        return [each for each in offered if each.method in self._needs and wants(each)]

    def first_lists(
        self,
        listener: ChangeListener,
        label: str,
        listings: list[Listing],
        greeting: Greeting | None = None,
    ) -> dict[Listing, Walk]:
        walks = {each: walk(listener.link, label, each) for each in listings if each != DISCOVER}
        if greeting and DISCOVER in listings:
            times = greeting.sent, greeting.received
            walks[DISCOVER] = Walk(label, (greeting.result,), *times, listing=DISCOVER)
        tools = walks.get(TOOLS)
        if tools and tools.denied and greeting:
            raise Unauthorized(tools.error)
        if tools and self.announces(TOOLS) and self._awaited - set(tools.names):
            *early, walks[TOOLS] = self._wait_for_catalog(listener, label)
            loading = [each for each in (tools, *early) if each.pages]
            self.note(TOOLS, loading=(*self.seen[TOOLS].loading, *loading))
        return walks

    def _wait_for_catalog(self, listener: ChangeListener, label: str) -> list[Walk]:
        """List, and list again after each notification, until no advertised tool is missing.

        A server that loads in silence gets no second look: its clients would not take one either.
        """
        listener.listen_for([TOOLS])
        deadline = time.monotonic() + min(LOADING_S, listener.link.timeout)
        walks = [walk(listener.link, label)]  # it may have finished just before the listener opened
        while self._awaited - set(walks[-1].names):
            if time.monotonic() >= deadline:
                self._awaited.clear()
            elif listener.wait_for(TOOLS, walks[-1].sent, deadline):
                walks.append(walk(listener.link, label))
        return walks
