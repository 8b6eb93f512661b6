"""`liarlab check-lesson`: put an instructor's lesson on trial, and build its notebook."""

from pathlib import Path

import click

from liarlab.cli.parsing import LabCommand
from liarlab.cli.terminal import conclude, say
from liarlab.errors import LabError
from liarlab.lessons.authoring.build import build
from liarlab.lessons.authoring.review import review
from liarlab.lessons.content import lessons, listed_lessons, use_lessons


@click.command(cls=LabCommand)
@click.argument("folder", type=Path, metavar="DIR")
def command(folder: Path) -> int:
    """Check a lesson of your own, and write its notebook.

    DIR is the lesson's folder, or a folder of lessons.
    """
    wanted = {each.resolve() for each in listed_lessons([folder])}
    use_lessons([folder])
    try:
        for lesson in (each for each in lessons().values() if each.folder in wanted):
            for line in review(lesson):
                say(line)
            say(f"Both notebooks run. Learners get {build(lesson, lessons())[-1]}")
    except LabError as error:
        say(f"FAILED: {error}")
        return 1
    return conclude([], f'Try it: liarlab start --lessons "{folder}"')
