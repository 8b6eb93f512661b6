"""Find the lessons. Each is a folder that has a lesson.toml, and its number in its name.

Learners' notebooks and progress name exercises and questions by id: add to them, and rename none.
"""

import os
from collections.abc import Iterable
from functools import cache
from itertools import combinations
from pathlib import Path
from types import ModuleType

from liarlab.core.data_file import Table
from liarlab.errors import LabError
from liarlab.lessons.content.lesson import (
    Exercise,
    Lesson,
    judges_in,
    number_of,
    questions_file,
    read_lesson,
)
from liarlab.lessons.notebook_folder import notebook_folder

OURS = sorted(file.parent for file in Path(__file__).resolve().parent.glob("*/lesson.toml"))
KEPT = ".liarlab-lessons"  # where a learner's copy of the course keeps an instructor's lessons
VARIABLE = "LIARLAB_LESSONS"


@cache
def lessons() -> dict[int, Lesson]:
    """Ours, and those in the folders that LIARLAB_LESSONS lists, or else the open notebook's."""
    if VARIABLE in os.environ:
        return read_lessons([*OURS, *listed_lessons()])
    here = notebook_folder()
    root = here.parent if here.name in ("notebooks", "solutions") else here
    being_written = [root] if (root / "lesson.toml").is_file() else []
    return read_lessons([*OURS, *lessons_in(root / KEPT), *being_written])


def lessons_in(folder: Path) -> list[Path]:
    """The folder itself if it is a lesson, or else the lessons in it."""
    files = [*folder.glob("lesson.toml")] or sorted(folder.glob("*/lesson.toml"))
    return [file.parent for file in files]


def listed_lessons(folders: Iterable[Path] = ()) -> list[Path]:
    """The lessons in the folders of LIARLAB_LESSONS, which is written as a PATH is, and these."""
    listed = map(Path, filter(None, os.environ.get(VARIABLE, "").split(os.pathsep)))
    found = []
    for folder in (*listed, *folders):
        if not (inside := lessons_in(folder.expanduser())):
            raise LabError(f"There is no lesson.toml in {folder}, or in a folder directly in it.")
        found += [each.resolve() for each in inside]
    for first, second in combinations(dict.fromkeys(found), 2):
        if number_of(first) == number_of(second):
            raise LabError(f"{first} and {second} have the same number. Rename one of them.")
    return found


def use_lessons(folders: Iterable[Path], copy: Path | None = None) -> None:
    """Add them to the course, after the lessons that a learner's `copy` of it already has."""
    found = [*(lessons_in(copy.resolve() / KEPT) if copy else ()), *listed_lessons(folders)]
    os.environ[VARIABLE] = os.pathsep.join({number_of(x): str(x) for x in found}.values())
    lessons.cache_clear()


def own_lessons() -> list[Lesson]:
    """Those that are an instructor's."""
    return [each for each in lessons().values() if each.folder not in OURS]


def lesson(number: int) -> ModuleType:
    """A lesson's judges.py, so that its notebook can use the contract: `lesson(14).desk`."""
    if number not in lessons():
        raise LabError(f"There is no lesson {number!r} here. Add it: liarlab start --lessons DIR")
    return judges_in(lessons()[number].folder)


def read_lessons(folders: Iterable[Path]) -> dict[int, Lesson]:
    """By number. A later lesson takes the place of an earlier one that has its number."""
    found = {lesson.number: lesson for lesson in map(read_lesson, folders)}
    for first, second in combinations(found.values(), 2):
        for id in sorted(first.exercises.keys() & second.exercises.keys()):
            raise second.exercises[id].error(f"lesson {first.number} has an exercise {id} too.")
        for id in sorted(first.questions.keys() & second.questions.keys()):
            problem = f"lesson {first.number} has a question {id} too."
            raise questions_file(second.folder).error((id,), problem)
    return dict(sorted(found.items()))


def exercises() -> dict[str, Exercise]:
    return {id: each for lesson in lessons().values() for id, each in lesson.exercises.items()}


def questions() -> dict[str, Table]:
    return {id: each for lesson in lessons().values() for id, each in lesson.questions.items()}
