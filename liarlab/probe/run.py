"""What the experiments of one run share: the connections, and what is known so far."""

from collections import defaultdict
from collections.abc import Iterable

from liarlab.contracts.server.clauses import EVERY_CLAUSE
from liarlab.contracts.server.observation import Walk
from liarlab.probe.connections import Connections
from liarlab.probe.listener import ChangeListener
from liarlab.probe.loading import lacks_some, wait_for_catalog
from liarlab.probe.offers import Offers
from liarlab.probe.plan import Gathered, Plan
from liarlab.probe.steps import walk
from liarlab.probe.targets import Target
from liarlab.transports.frames import dig
from liarlab.transports.greeting import Greeting
from liarlab.transports.link import Unauthorized
from liarlab.transports.listings import DISCOVER, TEMPLATES, TOOLS, Listing, split_id

# The number of each launch. A lying server is told it, and takes any but 0 for a restart.
MAIN, RESTART, WITHOUT_DISCOVER, SECOND_CALLER = range(4)


class ProbeRun:
    def __init__(self, target: Target, clauses: Iterable[str], plan: Plan) -> None:
        self.target, self.plan = target, plan
        self.needs: dict[str, set[str]] = {TOOLS.method: set()}  # by method
        for clause in EVERY_CLAUSE.select(clauses):
            self.needs.setdefault(split_id(clause.id)[1], set()).update(clause.needs)
        self.connections = Connections(target, plan.step)
        self.offers = Offers()
        self.gathered: dict[Listing, Gathered] = defaultdict(Gathered)
        self.awaited = plan.tools  # emptied once a wait for them has been in vain

    def wanting(self, experiment: str | None = None) -> list[Listing]:
        """The methods to run an experiment on. With none named, all that are to be judged."""

        def wants(listing: Listing) -> bool:
            first = self.gathered[listing].first
            if listing == TEMPLATES and first and dig(first.error, "code") == -32601:
                return False  # a server with resources need not have templates
            needed = experiment in self.needs[listing.method]
            return experiment is None or (needed and not self.gathered[listing].endless)

        if experiment == "other" and not self.target.has_other:
            return []
        if experiment in ("bare", "call") and self.connections.legacy:
            return []
        offered = self.offers.listings(self.plan.read)
        return [each for each in offered if each.method in self.needs and wants(each)]

    def learn(self, greeting: Greeting) -> None:
        self.offers = Offers(greeting.result.get("capabilities"), bool(self.connections.legacy))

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
        if tools and self.offers.announces(TOOLS) and lacks_some(tools, self.awaited):
            *early, walks[TOOLS] = wait_for_catalog(listener, label, self.awaited)
            self.gathered[TOOLS].loading += [each for each in (tools, *early) if each.pages]
            self.awaited = () if lacks_some(walks[TOOLS], self.awaited) else self.awaited
        return walks
