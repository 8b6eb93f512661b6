"""The one way to call a learner's code, and the one rule for reading its answer."""

from collections.abc import Callable
from typing import Any

from liarlab.core.endless import Limits
from liarlab.core.learner_code import blame, whereabouts
from liarlab.errors import Interrupted, LabError, ProbeError
from liarlab.text import Scrub, clip, printable


class Crash(LabError):
    """A learner's code raised, or would not end. The message names their line."""


class StoppedAnswer(Interrupted):
    """Stop was pressed while the learner's own code ran."""

    def _render_traceback_(self) -> list[str]:
        advice = "If that is in a loop, make sure that the loop ends. Then run the cell again."
        return [*f"Interrupted. Your code was {self}".splitlines(), advice]


def interrupted(error: BaseException) -> Interrupted:
    """The stop button, with the learner's line that was running, if one was."""
    return StoppedAnswer(place) if (place := whereabouts(error)) else Interrupted()


def guarded(
    function: Callable[..., Any],
    *args: Any,
    allow: tuple[type[BaseException], ...] = (),
    patience: float = 1,
    scrub: Scrub = str,
) -> Any:
    """Call it within limits. What it raises becomes a Crash, unless that is in `allow`.

    `patience` multiplies the limits on steps and seconds. `scrub` masks a Crash's message.
    """
    limits = Limits(patience)
    try:
        with limits.applied():
            answer = function(*args)
        if limits.stopped:  # the code caught it, and returned
            raise limits.stopped
        return answer
    except BaseException as raised:  # sys.exit and pytest.fail raise no Exception
        error = limits.stopped or raised
        if isinstance(error, (StoppedAnswer, ProbeError, Crash)):
            raise
        if isinstance(error, KeyboardInterrupt):
            raise interrupted(error) from None
        if isinstance(error, allow) and not limits.stopped:
            raise
        raise Crash(blame(error, scrub)) from error


def run(function: Callable[..., Any], *args: Any) -> Any:
    """Call a function of yours. If it fails or loops, you get one message that names the line."""
    return guarded(function, *args)


def read_answer(answer: object, scrub: Scrub = str) -> bool | None:
    """What a check said. Python would take "False", or a list of faults, for a yes."""
    if answer not in (True, False, None):
        shown = printable(clip(scrub(repr(answer)), 60))
        raise Crash(f"it returned {shown}, not True, False or None")
    return None if answer is None else bool(answer)
