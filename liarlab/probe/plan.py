"""What the user lets the experiments do to a server, and what those have gathered so far."""

from collections.abc import Callable
from dataclasses import dataclass, field

from liarlab.contracts.server.observation import Call, Change, Walk
from liarlab.transports.frames import Json


@dataclass(frozen=True)
class Plan:
    call: tuple[str, Json] | None = None  # no tool is called unless it is named here
    trigger: Callable[[], object] | None = None
    # Real servers may fail only now and then, so list them more often than our own mutants.
    thorough: bool = False
    step: Callable[[str], None] = lambda _: None
    read: tuple[str, ...] = ()  # no resource is read unless it is named here
    tools: tuple[str, ...] = ()  # what a server that is still loading is waited for


@dataclass
class Gathered:
    """The walks of one method, until they become an Observation with the same fields."""

    repeats: list[Walk] = field(default_factory=list)
    restarts: list[Walk] = field(default_factory=list)
    loading: list[Walk] = field(default_factory=list)
    bare: Walk | None = None
    bare_again: Walk | None = None
    call: Call | None = None
    other: Walk | None = None
    change: Change | None = None

    @property
    def first(self) -> Walk | None:
        return next(iter(self.repeats + self.restarts), None)

    @property
    def endless(self) -> bool:
        """Nothing more could be judged of a list with no end, and each walk would be slow."""
        return self.first is not None and self.first.end == "limit"
