"""`liarlab fresh`: a new copy of one lesson."""

from pathlib import Path

import click

from liarlab.cli.parsing import LabCommand
from liarlab.lessons.content import use_lessons
from liarlab.lessons.course_copy import fresh_lesson


@click.command(cls=LabCommand)
@click.argument("lesson", type=int)
@click.argument("folder", type=Path, required=False, metavar="[DIR]")
def command(lesson: int, folder: Path | None) -> int:
    """Put a fresh copy of one lesson beside yours.

    DIR is your copy of the course. Default: my-lab, or else this folder.
    """
    if folder:
        use_lessons([], folder.expanduser())
    print(f"A fresh copy is at {fresh_lesson(lesson, folder)}. Yours is untouched.")
    return 0
