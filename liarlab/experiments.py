"""Run the experiments that some clauses need, and gather one observation."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from liarlab.clauses import select
from liarlab.errors import ProbeError
from liarlab.looks import Ear, straddle, walk
from liarlab.observation import Call, Observation, Walk
from liarlab.targets import Target
from liarlab.text import as_json
from liarlab.wire.frames import PROTOCOL, Json, dig
from liarlab.wire.greeting import greet
from liarlab.wire.link import Link, Unauthorized, Unspoken


@dataclass(frozen=True)
class Plan:
    call: tuple[str, Json] | None = None  # no tool is called unless it is named here
    trigger: Callable[[], object] | None = None
    # A stranger's faults come by chance, ours by design: look at a stranger more often.
    thorough: bool = False
    step: Callable[[str], None] = lambda _: None


def observe(target: Target, clauses: Iterable[str], plan: Plan) -> Observation:
    needs = {need for clause in select(clauses) for need in clause.needs}
    return Run(target, needs, plan).observe()


def may_tick(walked: Walk) -> bool:
    """A clock or a count in a definition has digits. Only then is it worth a second's wait."""
    return any(re.search(r"\d", as_json(tool)) for tool in walked.tools)


class Run:
    """Processes run one at a time, as in a real restart. The main one, launch 0, comes last,
    because its tool call and its trigger may change what a later process would list."""

    def __init__(self, target: Target, needs: Iterable[str], plan: Plan) -> None:
        self.target, self.needs, self.plan = target, set(needs), plan
        if not target.has_other:
            self.needs.discard("other")
        self.legacy: bool | None = None
        self.launches = 0
        self.noise: list[str] = []

    def observe(self) -> Observation:
        restarts: list[Walk] = []
        bare = other = None
        if self.target.stdio:
            if self.needs & {"restart", "bare"}:
                restarts.append(self.first_list(1, "another process"))
            if "bare" in self.needs and not self.legacy:
                bare = self.bare_list()
            if "other" in self.needs:
                other = self.first_list(3, "the other caller", other=True)
            elif "restart" in self.needs and self.plan.thorough and self.launches < 3:
                restarts.append(self.first_list(3, "yet another process"))
        elif "bare" in self.needs:
            bare = self.bare_list()
        with self.greeted(0) as (link, capabilities):
            seen = self.main(link, capabilities)
        seen = replace(seen, restarts=tuple(restarts), bare=bare, other=other or seen.other)
        return replace(self.count_bare_too(seen), noise=tuple(self.noise))

    def count_bare_too(self, seen: Observation) -> Observation:
        """A bare list of the usual set is one more witness: a first list, like any other."""
        bare = seen.bare
        if self.legacy or not (bare and bare.readable and {*bare.names} == {*seen.first.names}):
            return seen
        if not self.target.stdio:
            return replace(seen, repeats=(replace(bare, label="list 0"), *seen.repeats))
        return replace(seen, restarts=(*seen.restarts, bare)) if self.plan.thorough else seen

    def main(self, link: Link, capabilities: object) -> Observation:
        plan = self.plan
        announces = dig(capabilities, "tools", "listChanged") is True
        ear = Ear(link) if announces and "change" in self.needs else None
        plan.step("listing")
        repeats = [self.unless_endless(walk(link, "list 1"))]
        second_caller = "other" in self.needs and not self.target.stdio
        other = self.first_list(3, "the other caller", other=True) if second_caller else None
        times = 2 if "repeat" not in self.needs else 8 if plan.thorough else 3
        while len(repeats) < times and repeats[0].end != "limit":
            if len(repeats) == 7 and may_tick(repeats[0]):
                time.sleep(max(0, repeats[0].received + 1.05 - time.monotonic()))
            repeats.append(walk(link, f"list {len(repeats) + 1}"))
        call = change = None
        if plan.call and "call" in self.needs and not self.legacy:
            tool, arguments = plan.call
            reply = link.request("tools/call", {"name": tool, "arguments": arguments}).reply
            call = Call(tool, reply, walk(link, "after the call"))
        if plan.trigger and "change" in self.needs:
            plan.step("changing the catalog")
            change = straddle(link, plan.trigger, wait_out_ttl=not announces)
        seen = Observation(tuple(repeats), link.protocol, self.target.stdio, announces)
        seen = replace(seen, call=call, other=other, change=change)
        return replace(seen, listener=ear.report(seen.changes)) if ear else seen

    def first_list(self, launch: int, label: str, *, other: bool = False) -> Walk:
        try:
            with self.greeted(launch, other=other) as (link, _):
                return self.unless_endless(walk(link, label))
        except Unauthorized:  # the first caller got in
            raise ProbeError("The second caller was refused. Check --other-header.") from None

    def unless_endless(self, walked: Walk) -> Walk:
        """No further experiment could be judged on a list with no end, and each would be slow."""
        if walked.end == "limit":
            self.needs.clear()
        return walked

    def bare_list(self) -> Walk:
        with self.connection(2) as link:
            try:
                return walk(link, "without server/discover")
            except Unspoken as error:
                if self.target.stdio:
                    raise
                return Walk("without server/discover", (), end="refused", error=str(error))

    @contextmanager
    def greeted(self, launch: int, *, other: bool = False) -> Iterator[tuple[Link, object]]:
        start = time.monotonic()
        with self.connection(launch, other=other) as link:
            try:
                capabilities = greet(link, legacy=bool(self.legacy))
            except Unspoken as error:
                if self.legacy is not None or not self.target.stdio:
                    raise
                left = error
            else:
                self.legacy = link.protocol != PROTOCOL
                yield link, capabilities
                return
        # Some old servers exit when the first message is not `initialize`.
        with self.connection(launch, other=other) as link:
            with suppress(ProbeError):
                capabilities = greet(link, legacy=True, start=start)
                self.legacy = True
            if not self.legacy:
                raise left
            yield link, capabilities

    @contextmanager
    def connection(self, launch: int, *, other: bool = False) -> Iterator[Link]:
        self.launches += 1
        self.plan.step(f"connection {self.launches}")
        with self.target.open(launch, other=other) as link:
            yield link
        self.noise += link.noise
