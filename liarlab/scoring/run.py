"""One run of the tests: what it was told to do, and all that was seen of it."""

import threading
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from liarlab.inside.reporter import Ending
from liarlab.inside.uses import Use
from liarlab.liar.engine import Engine
from liarlab.liar.journal import Journal
from liarlab.scoring.choice import AnyLie
from liarlab.scoring.derived import Derived
from liarlab.scoring.replies import Sighting
from liarlab.transports.frames import Json

Units = list[list[str]]  # tests that must run together, in order
WHOLE = "the tests"  # stands for all of them, where there is no pytest to name them
OUTSIDE = ""  # stands for the test, when none is running


@dataclass(eq=False)
class Run:
    lie: AnyLie | None = None
    units: Units | None = None  # None for the first run, which is the command's own
    ignored: Collection[str] = ()  # tests whose failure does not end the run
    watched: bool = False  # the adapters report what the tests read of each reply
    together: Collection[Derived] = ()  # lies to tell at once, in place of `lie`

    test: str = OUTSIDE
    timeline: list[tuple[float, str]] = field(default_factory=lambda: [(0, OUTSIDE)])
    names: dict[str, str] = field(default_factory=dict)  # by each test's key, as they ran
    passed: set[str] = field(default_factory=set)
    failures: dict[str, Ending] = field(default_factory=dict)
    sessions: int = 0  # of pytest
    finished: list[Json] = field(default_factory=list)  # what each session said at its end
    ended: threading.Event = field(default_factory=threading.Event)  # of a fork
    exit_code: int | None = 0  # None if it ran out of time
    seconds: float = 0
    output: str = ""
    trouble: str = ""  # why its colour says nothing about the tests
    hosts: dict[str, None] = field(default_factory=dict)  # that it was kept from reaching

    sightings: list[Sighting] = field(default_factory=list)
    uses: dict[int, set[Use]] = field(default_factory=dict)  # by a watched sighting's number
    checksums: dict[int, set[int]] = field(default_factory=dict)  # of its body, as it was parsed
    issued: dict[str, None] = field(default_factory=dict)  # the ids in its replies
    journal: Journal = field(default_factory=Journal)  # of MCP, for the library's lies
    engines: dict[int, Engine] = field(default_factory=dict)  # one for each session in memory
    told: list[tuple[str, Any, Any]] = field(default_factory=list)  # test, before, after
    refused: dict[str, str] = field(default_factory=dict)  # test: the SDK's error
    parsed: list[tuple[str, Json]] = field(default_factory=list)  # test, what the SDK gave it

    @property
    def derived(self) -> Collection[Derived]:
        return [self.lie] if isinstance(self.lie, Derived) else self.together

    @property
    def green(self) -> bool:
        return not (self.trouble or self.failures)
