"""`liarlab new-lesson`: start an instructor's lesson from the working example."""

import re
from pathlib import Path

import click

from liarlab.cli.parsing import LabCommand
from liarlab.errors import LabError
from liarlab.lessons.content import OURS
from liarlab.lessons.content.lesson import number_of
from liarlab.lessons.course_copy import EXAMPLE, files_in


@click.command(cls=LabCommand)
@click.argument("folder", type=Path, metavar="DIR")
def command(folder: Path) -> int:
    """Start a lesson of your own, from a working example.

    Put the lesson's number in the name of DIR, as in lesson_14.
    """
    folder = folder.expanduser()
    number = number_of(folder.resolve())
    if folder.is_file() or any(folder.glob("[!.]*")):
        raise LabError(f"{folder} is in use. Name a new or an empty folder.")
    for name in files_in(EXAMPLE):
        text = re.sub(r"\b14\b(?=[.)])", str(number), (EXAMPLE / name).read_text(encoding="utf-8"))
        target = folder / name.with_name(name.name.replace("14", f"{number:02}"))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
        print(target)
    if number in map(number_of, OURS):
        print(f"It takes the place of the course's lesson {number}. A new number adds a lesson.")
    print(f'It works as it is. Make it yours, and then run: liarlab check-lesson "{folder}"')
    return 0
