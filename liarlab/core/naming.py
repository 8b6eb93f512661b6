"""Give each function of a contract its id, and refuse a slip that would lose one."""

import inspect
import sys
import traceback
from dataclasses import dataclass, field
from types import FrameType

from liarlab.core.clause import id_of
from liarlab.core.learner_code import Function
from liarlab.errors import LabError


@dataclass(frozen=True)
class Origin:
    """The place in a user's code that added a function."""

    function: Function
    frame: FrameType
    line: int

    def is_in_the_run_of(self, later: "Origin") -> bool:
        # A notebook runs each statement of a cell in a frame of its own.
        ours, theirs = self.frame.f_code, later.frame.f_code
        same_cell = ours.co_name == "<module>" and ours.co_filename == theirs.co_filename
        return self.frame is later.frame or (same_cell and self.line != later.line)


@dataclass(frozen=True)
class Namer:
    taken: dict[tuple[str, str], Origin] = field(default_factory=dict)  # by kind and id

    def __or__(self, other: "Namer") -> "Namer":
        return Namer(self.taken | other.taken)

    def give(self, kind: str, function: Function, id: str) -> str:
        """A cell that is run again takes its ids again. One run may take each only once."""
        if not callable(function):
            raise LabError(f"{function!r} is no function. Leave out the () after its name.")
        if not (id or getattr(function, "__name__", "").isidentifier()):
            raise LabError('That function has no name. Give it one, as in id="a-name".')
        id, origin = id or id_of(function), origin_of(function)
        if inspect.iscoroutinefunction(function):
            raise LabError(f"Write {id} with `def` and no `await`, also for an async app.")
        if (kind, id) in self.taken and self.taken[kind, id].is_in_the_run_of(origin):
            raise LabError(f"There is already a {kind} {id!r}. Give this one another name, or id=.")
        if hasattr(function, "__dict__"):
            vars(function)["__test__"] = False  # or pytest would take a `test_…` check for a test
        self.taken[kind, id] = origin
        return id

    def of(self, check: Function) -> str:
        ids = (id for (_, id), origin in self.taken.items() if origin.function is check)
        return next(ids, None) or id_of(check)


def origin_of(function: Function) -> Origin:
    stack = traceback.walk_stack(sys._getframe())
    place = next(place for place in stack if place[0].f_globals.get("__package__") != __package__)
    return Origin(function, *place)
