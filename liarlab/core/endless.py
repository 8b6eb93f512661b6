"""Stop an answer that loops, before it fills the kernel's memory. A browser has no Stop button.

It counts the lines that the answer runs, so a slow machine convicts nobody.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from liarlab.errors import Interrupted

MAX_STEPS = 3_000_000


class Endless(BaseException):
    """No `Exception`, so that an answer's own `except Exception` lets it through."""


class StoppedAnswer(Interrupted):
    """Stop was pressed while the learner's own code ran."""

    def _render_traceback_(self) -> list[str]:
        advice = "If that is in a loop, make sure that the loop ends. Then run the cell again."
        return [*f"Interrupted. Your code was {self}".splitlines(), advice]


@contextmanager
def limited_steps(function: object) -> Iterator[None]:
    """Only the lines of the function's own notebook count."""
    notebook, steps = getattr(function, "__globals__", None), 0

    def step(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal steps
        if frame.f_globals is not notebook:
            return None
        steps += 1
        if steps > MAX_STEPS:
            raise Endless(f"{MAX_STEPS:,} steps")
        return step

    debugger = sys.gettrace()  # it keeps its breakpoints
    sys.settrace(debugger or step)
    try:
        yield
    finally:
        sys.settrace(debugger)
