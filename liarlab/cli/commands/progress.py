"""`liarlab progress`: one learner's ticks, or a table of the whole room."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click
from rich.table import Table

from liarlab.cli.own_lessons import lessons_option
from liarlab.cli.parsing import LabCommand
from liarlab.cli.terminal import console, say
from liarlab.errors import LabError
from liarlab.hosting.classroom import Learner, as_csv, holding_up, in_tries, named, read_learner
from liarlab.lessons.checking.progress import ticks
from liarlab.lessons.content import exercises, use_lessons
from liarlab.text import printable

HOLD_UPS_SHOWN = 5


@click.command(cls=LabCommand)
@click.argument("folders", type=Path, nargs=-1, metavar="[DIR ...]")
@click.option("--csv", is_flag=True, help="Print CSV: a row per learner, a column per exercise.")
@lessons_option
def command(folders: tuple[Path, ...], csv: bool, own: list[Path]) -> int:
    """Your progress, or that of the learners in each DIR. A teaching aid, not a grade."""
    if own:
        use_lessons(own)
    wanted = named(folder.expanduser() for folder in folders or [Path()])
    learners = []
    for name, folder in wanted.items():
        try:
            learners.append(read_learner(name, folder))
        except OSError as error:
            print(
                printable(f"liarlab: Could not read {folder}: {error.strerror}."), file=sys.stderr
            )
    if not learners:
        return 2
    if not any(each.has_course for each in learners):
        raise LabError("Found no lessons there. Name a copy of the course: liarlab progress DIR")
    if csv:
        click.echo(as_csv(learners).encode(), nl=False)
    elif folders:
        show_room(learners)
        show_who_is_stuck(learners)
    else:
        (you,) = learners
        for line in [*ticks(you.solved, route=you.route).text.splitlines(), *stuck_on(you)]:
            say(line)
    return 0 if len(learners) == len(wanted) else 2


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
    hold_ups = holding_up(learners)[:HOLD_UPS_SHOWN]
    for line in ["", "Holding most people up:"] if hold_ups else ["Nobody is stuck."]:
        say(line)
    for id, stuck in hold_ups:
        tries = in_tries(sum(len(each.stuck[id]) for each in stuck))
        say(f"  {id}: {len(stuck)} of {len(learners)} stuck, {tries} in all")
