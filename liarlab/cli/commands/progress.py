"""`liarlab progress`: one learner's ticks, or a table of the whole room."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click
from rich.table import Table

from liarlab.cli.parsing import LabCommand, lessons_option
from liarlab.cli.terminal import console, say
from liarlab.errors import LabError
from liarlab.hosting.classroom import (
    Learner,
    as_csv,
    holding_up,
    in_tries,
    named,
    on_one_line,
    read_learner,
    with_handed_in,
    without_repeats,
    wrong_predictions,
)
from liarlab.lessons.checking.progress import ticks
from liarlab.lessons.content import exercises, questions, use_lessons
from liarlab.lessons.widgets.quiz import PARTS, quiz_questions
from liarlab.text import count

MOST_SHOWN = 5


@click.command(cls=LabCommand)
@click.argument("folders", type=Path, nargs=-1, metavar="[DIR or FILE ...]")
@click.option("--csv", is_flag=True, help="Print CSV: a row per learner, a column per exercise.")
@lessons_option
def command(folders: tuple[Path, ...], csv: bool, own: list[Path]) -> int:
    """Your progress, or that of each DIR or handed-in FILE. A teaching aid, not a grade."""
    if own:
        use_lessons(own)
    wanted = named(with_handed_in(x.expanduser() for x in folders) if folders else [Path()])
    learners = []
    for name, folder in wanted.items():
        try:
            learners.append(read_learner(name, folder))
        except (OSError, LabError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            print(on_one_line(f"liarlab: Could not read {folder}: {cause}."), file=sys.stderr)
    if not learners:
        return 2
    if not any(each.has_course for each in learners):
        raise LabError(
            "Found no lessons there. Name a copy of the course, or a folder of handed-in files."
        )
    all_were_read, learners = len(learners) == len(wanted), without_repeats(learners)
    if csv:
        click.echo(as_csv(learners).encode(), nl=False)
    elif folders:
        show_room(learners)
        show_who_is_stuck(learners)
        show_quiz(learners)
        show_wrong_predictions(learners)
    else:
        (you,) = learners
        for line in [*ticks(you.solved, route=you.route).text.splitlines(), *stuck_on(you)]:
            say(line)
    return 0 if all_were_read else 2


def stuck_on(learner: Learner) -> list[str]:
    return [f"{id} ({learner.standing(id)})" for id in learner.stuck]


def mark(learner: Learner, id: str) -> str:
    return "+" if id in learner.solved else "!" if id in learner.stuck else "."


def show_room(learners: Sequence[Learner]) -> None:
    begun = [exercises()[id].lesson for each in learners for id in (*each.solved, *each.stuck)]
    lessons: dict[int, list[str]] = {}
    for exercise in exercises().values():
        if exercise.lesson <= max(begun, default=1):
            lessons.setdefault(exercise.lesson, []).append(exercise.id)

    table = Table(box=None, padding=(0, 1, 0, 0))  # all the lessons fit in 80 columns
    table.add_column("learner", overflow="fold")
    for heading in (*map(str, lessons), "solved"):
        table.add_column(heading, no_wrap=True)
    for each in learners:
        marks = ["".join(mark(each, id) for id in ids) for ids in lessons.values()]
        table.add_row(each.name, *marks, str(len(each.solved)))
    console().print(table)

    say("")
    say("A column is a lesson, and a mark an exercise: + solved, ! stuck, . not begun")
    for number, ids in lessons.items():
        say(f"{number:3}  {', '.join(ids)}")


def show_who_is_stuck(learners: Sequence[Learner]) -> None:
    say("")
    for each in learners:
        for remark in stuck_on(each) if each.has_course else ["no copy of the course"]:
            say(f"{each.name}: {remark}")
    hold_ups = holding_up(learners)[:MOST_SHOWN]
    for line in ["", "Holding most people up:"] if hold_ups else ["Nobody is stuck."]:
        say(line)
    for id, stuck in hold_ups:
        tries = in_tries(sum(len(each.stuck[id]) for each in stuck))
        say(f"  {id}: {len(stuck)} of {len(learners)} stuck, {tries} in all")


def show_quiz(learners: Sequence[Learner]) -> None:
    parts = [[marks for each in learners if (marks := each.marks(part))] for part in PARTS]
    if not any(parts):
        return
    say("")
    table = Table("Right in the quiz", *PARTS, box=None, padding=(0, 2, 0, 0))
    for place, id in enumerate(quiz_questions("before")):
        cells = [f"{sum(x[place] for x in part)} of {len(part)}" if part else "" for part in parts]
        table.add_row(f"  {id.removeprefix('quiz-before-')}", *cells)
    console().print(table)
    # If the weaker learners leave early, the two columns show a gain that nobody made.
    if both := [each for each in learners if all(map(each.marks, PARTS))]:
        before, after = (sum(sum(x.marks(part)) for x in both) / len(both) for part in PARTS)
        who = count(len(both), "learner")
        say(f"Mean of the {who} who took both: {before:.1f} before, {after:.1f} after, out of 5.")


def show_wrong_predictions(learners: Sequence[Learner]) -> None:
    if wrong := wrong_predictions(learners)[:MOST_SHOWN]:
        say("\nThe commonest wrong predictions:")
    for id, answer, chose in wrong:
        say(f"  {id}: {questions()[id]['ask']}")
        say(f"    {chose} of {sum(id in each.answers for each in learners)} said: {answer}")
