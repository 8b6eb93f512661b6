"""Hand an answer to its exercise's judge, and show the outcome."""

import inspect

from liarlab.core.endless import StoppedAnswer
from liarlab.core.learner_code import whereabouts
from liarlab.core.output import capped_output
from liarlab.display.view import View, render
from liarlab.errors import Interrupted, LabError
from liarlab.lessons.checking.checker import Outcome, Rejected
from liarlab.lessons.checking.judge import judge_of
from liarlab.lessons.checking.record import RECORD
from liarlab.lessons.content import exercises


def outcome_of(id: str, *answer: object) -> Outcome:
    if id not in exercises():
        raise LabError(f"There is no exercise {id!r}. The exercises are: {', '.join(exercises())}.")
    judge = judge_of(exercises()[id])
    if len(answer) != (wanted := len(inspect.signature(judge).parameters)):
        raise LabError(f"check({id!r}, …) takes {wanted} more after the id, not {len(answer)}.")
    try:
        return judge(*answer)
    except Rejected as rejection:
        return rejection.outcome


def check(id: str, *answer: object) -> View:
    """Run an answer against live servers, and say in a sentence how it did."""
    try:
        with capped_output():
            outcome = outcome_of(id, *answer)
    except StoppedAnswer:  # the judge has found the line
        raise
    except KeyboardInterrupt as stop:
        place = "".join(whereabouts(stop, getattr(each, "edit", each)) for each in answer)
        raise (StoppedAnswer(place) if place else Interrupted()) from None
    if outcome.solved:
        RECORD.add(id)
    elif outcome.state != "not yet":
        RECORD.add_try(id, outcome.state)
    text = f"{outcome.icon} {outcome.state.capitalize()}. {outcome.sentence}\n{outcome.evidence}"
    return View(text.strip(), render("outcome", outcome=outcome))
