"""Errors that a learner reads as one message, with no traceback."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


class LabError(Exception):
    """Bad input, or a server that could not be probed. Never a verdict."""

    def _render_traceback_(self) -> list[str]:  # IPython prints this in place of a traceback
        return str(self).splitlines()


class ProbeError(LabError):
    """The server did not start, stopped, or did not answer."""


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return ["Interrupted. Nothing is lost: run the cell again when you are ready."]


def interruptible(function: Callable[P, R]) -> Callable[P, R]:
    """Show the stop button as one line, not as a traceback through the plumbing."""

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except Interrupted:  # it may name the line that was running
            raise
        except KeyboardInterrupt:
            raise Interrupted from None

    return run
