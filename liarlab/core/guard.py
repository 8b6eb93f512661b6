"""The one way to call a learner's code, and the one rule for reading its answer."""

from collections.abc import Callable
from typing import Any

from liarlab.core.endless import Endless, limited_steps
from liarlab.core.learner_code import blame, whereabouts
from liarlab.errors import LabError, ProbeError
from liarlab.text import clip, printable


class Crash(LabError):
    """A learner's code raised, or would not end. The message names their line."""


def guarded(
    function: Callable[..., Any], *args: Any, allow: tuple[type[BaseException], ...] = ()
) -> Any:
    """Call it within limits. What it raises becomes a Crash, unless that is in `allow`."""
    try:
        with limited_steps(function):
            return function(*args)
    except Endless as limit:
        raise Crash(f"still going after {limit}, {whereabouts(limit, function)}") from limit
    except BaseException as error:  # sys.exit and pytest.fail raise no Exception
        if isinstance(error, (KeyboardInterrupt, ProbeError, Crash, *allow)):
            raise
        raise Crash(blame(error, function)) from error


def read_answer(answer: object) -> bool | None:
    """What a check said. Python would take "False", or a list of faults, for a yes."""
    if answer not in (True, False, None):
        raise Crash(f"it returned {printable(clip(repr(answer), 60))}, not True, False or None")
    return None if answer is None else bool(answer)
