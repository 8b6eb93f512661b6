"""The checked exercises, and the learner's progress through them."""

import inspect

from liarlab.errors import LabError, interruptible
from liarlab.exercises import first_checks, later_looks, per_clause, whole_files  # noqa: F401
from liarlab.exercises.checker import EXERCISES, Outcome
from liarlab.exercises.record import RECORD
from liarlab.views.page import View, render


def outcome_of(id: str, *answer: object) -> Outcome:
    if id not in EXERCISES:
        raise LabError(f"There is no exercise {id!r}. The exercises are: {', '.join(EXERCISES)}.")
    judge = EXERCISES[id].judge
    if len(answer) != (wanted := len(inspect.signature(judge).parameters)):
        raise LabError(f"check({id!r}, …) takes {wanted} more after the id, not {len(answer)}.")
    try:
        return judge(*answer)
    except Outcome as outcome:
        return outcome


@interruptible
def check(id: str, *answer: object) -> View:
    """Run an answer against live servers, and say in a sentence how it did."""
    outcome = outcome_of(id, *answer)
    if outcome.solved:
        RECORD.add(id)
    text = f"{outcome.icon} {outcome.state.capitalize()}. {outcome.sentence}\n{outcome.evidence}"
    return View(text.strip(), render("outcome", outcome=outcome))


def progress(lesson: int | None = None) -> View:
    """Which exercises are solved, in one lesson or in all."""
    solved = RECORD.solved()
    shown = [each for each in EXERCISES.values() if lesson in (None, each.lesson)]
    if not shown:
        raise LabError(f"There is no lesson {lesson!r}. Give its number, as in progress(3).")
    lessons: dict[int, list[str]] = {}
    for each in sorted(shown, key=lambda each: each.lesson):
        mark = f"{'✓' if each.id in solved else '○'} {each.id}{' (extra)' * each.extra}"
        lessons.setdefault(each.lesson, []).append(mark)
    done = sum(each.id in solved for each in shown)
    headline = f"Solved: {done} of {len(shown)}. {RECORD.trouble}".strip()
    text = [headline, *(f"Lesson {n}: {'  '.join(marks)}" for n, marks in lessons.items())]
    return View("\n".join(text), render("progress", headline=headline, lessons=lessons))
