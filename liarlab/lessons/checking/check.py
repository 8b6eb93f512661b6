"""Hand an answer to its exercise's judge, and show the outcome."""

from dataclasses import dataclass

from liarlab.core.output import capped_output
from liarlab.display.view import View, render
from liarlab.errors import LabError, interruptible
from liarlab.lessons.checking.checker import Outcome
from liarlab.lessons.checking.judge import judged
from liarlab.lessons.checking.record import RECORD
from liarlab.lessons.content import exercises


@dataclass(frozen=True, repr=False)
class Checked(View):
    """True only if the answer earned its tick, so `assert lab.check(...)` can fail."""

    solved: bool = False

    def __bool__(self) -> bool:
        return self.solved


def outcome_of(id: str, *answer: object) -> Outcome:
    if id not in exercises():
        raise LabError(f"There is no exercise {id!r}. The exercises are: {', '.join(exercises())}.")
    return judged(exercises()[id], *answer)


@interruptible
def check(id: str, *answer: object) -> Checked:
    """Run an answer against live servers, and say in a sentence how it did."""
    with capped_output():
        outcome = outcome_of(id, *answer)
    if outcome.solved:
        RECORD.add(id)
    elif outcome.state != "not yet":
        RECORD.add_try(id, outcome.state)
    text = f"{outcome.icon} {outcome.state.capitalize()}. {outcome.sentence}\n{outcome.evidence}"
    return Checked(text.strip(), render("outcome", outcome=outcome), solved=outcome.solved)
