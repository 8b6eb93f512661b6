"""Show which exercises are solved, and what comes next on the learner's route."""

from collections.abc import Container

from liarlab.display.view import View, render
from liarlab.errors import LabError
from liarlab.lessons.checking.record import RECORD
from liarlab.lessons.content import exercises, lessons
from liarlab.lessons.content.routes import ROUTE_QUESTION, ROUTES


def progress(lesson: int | None = None, *, route: str | None = None) -> View:
    """Which exercises are solved, in one lesson or on your route.

    Choose a route once: "workshop", "any-api" or "mcp". With "all", every lesson counts again.
    """
    if route is not None:
        if route not in (*ROUTES, "all"):
            raise LabError(f"There is no route {route!r}. Choose {', '.join(ROUTES)} or all.")
        RECORD.add_answer(ROUTE_QUESTION, route)
    return ticks(RECORD.solved(), lesson, RECORD.trouble, RECORD.answer(ROUTE_QUESTION))


def ticks(
    solved: Container[str], lesson: int | None = None, trouble: str = "", route: str | None = None
) -> View:
    on_route = [n for n, each in lessons().items() if route in each.routes or route not in ROUTES]
    numbers = on_route if lesson is None else [lesson]
    shown = [each for each in exercises().values() if each.lesson in numbers]
    if not shown:
        raise LabError(f"There is no lesson {lesson!r}. Give its number, as in progress(3).")
    marks: dict[int, list[str]] = {}
    for each in shown:
        mark = f"{'✓' if each.id in solved else '○'} {each.id}"
        marks.setdefault(each.lesson, []).append(f"{mark} (extra)" if each.extra else mark)

    required = [each.id in solved for each in shown if not each.extra]
    sentences = [f"Solved: {sum(required)} of {len(required)} required."]
    if extras := [each.id in solved for each in shown if each.extra]:
        sentences.append(f"Extras: {sum(extras)} of {len(extras)}.")
    if route in ROUTES:
        if lesson is None:
            ahead = [each.lesson for each in shown if not (each.extra or each.id in solved)]
        else:
            ahead = [number for number in on_route if number > lesson]
        what_next = f"Next: lesson {ahead[0]}." if ahead else "This is its end."
        sentences.append(f"Your route: {ROUTES[route].title} ({ROUTES[route].gist}). {what_next}")
    headline = " ".join([*sentences, trouble]).strip()
    text = [headline, *(f"Lesson {n}: {'  '.join(row)}" for n, row in marks.items())]
    return View("\n".join(text), render("progress", headline=headline, lessons=marks))
