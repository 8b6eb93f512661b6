"""Find the lessons. Each is a folder that has a lesson.toml, and its number in its name.

Learners' notebooks and progress name exercises and questions by id: add to them, and rename none.
"""

import os
from collections.abc import Iterable
from functools import cache
from itertools import combinations
from pathlib import Path

from liarlab.lessons.content.lesson import Exercise, Lesson, Question, questions_file, read_lesson

OURS = sorted(file.parent for file in Path(__file__).parent.glob("*/lesson.toml"))


@cache
def lessons() -> dict[int, Lesson]:
    """Ours, and those whose folders are listed in LIARLAB_LESSONS, as in a PATH."""
    others = filter(None, os.environ.get("LIARLAB_LESSONS", "").split(os.pathsep))
    return read_lessons([*OURS, *map(Path, others)])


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


def questions() -> dict[str, Question]:
    return {id: each for lesson in lessons().values() for id, each in lesson.questions.items()}
