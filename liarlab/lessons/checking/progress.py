"""Show which exercises are solved."""

from collections.abc import Container

from liarlab.display.view import View, render
from liarlab.errors import LabError
from liarlab.lessons.checking.record import RECORD
from liarlab.lessons.content import exercises


def progress(lesson: int | None = None) -> View:
    """Which exercises are solved, in one lesson or in all."""
    return ticks(RECORD.solved(), lesson, RECORD.trouble)


def ticks(solved: Container[str], lesson: int | None = None, trouble: str = "") -> View:
    shown = [each for each in exercises().values() if lesson in (None, each.lesson)]
    if not shown:
        raise LabError(f"There is no lesson {lesson!r}. Give its number, as in progress(3).")
    lessons: dict[int, list[str]] = {}
    for each in shown:
        mark = f"{'✓' if each.id in solved else '○'} {each.id}"
        lessons.setdefault(each.lesson, []).append(f"{mark} (extra)" if each.extra else mark)
    done = sum(each.id in solved for each in shown)
    headline = f"Solved: {done} of {len(shown)}. {trouble}".strip()
    text = [headline, *(f"Lesson {n}: {'  '.join(marks)}" for n, marks in lessons.items())]
    return View("\n".join(text), render("progress", headline=headline, lessons=lessons))
