"""One lesson's folder: lesson.toml, and if it needs them, questions.toml and judges.py."""

import re
import sys
import traceback
from dataclasses import dataclass
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import NotRequired, TypedDict

from liarlab.core.data_file import DataFile
from liarlab.errors import LabError
from liarlab.lessons.content.routes import ROUTES
from liarlab.paths import COURSE


class QuestionChoice(TypedDict):
    say: str
    why: str
    right: NotRequired[bool]


class Question(TypedDict):
    ask: str
    choices: list[QuestionChoice]


class ListedAnswer(TypedDict):
    """A plausible answer, and what its judge must make of it."""

    code: str  # as a learner would type it in place of the `...`
    gets: str  # "solved", or the state of its refusal, such as "missed"
    says: NotRequired[str]  # words that the feedback must have


class Survivors(TypedDict):
    """Mutants of the solution that the judge accepts, and why they are right answers too."""

    why: str
    mutants: list[str]


class ExerciseTable(TypedDict, total=False):
    extra: bool
    clause: str  # the answer is a check for this clause, so the contract is its judge
    breaks: str  # the answer is a mutant of this clause, and of no other
    contract: str  # the contract's name in judges.py, if it is not the MCP server's
    answers: list[ListedAnswer]
    survivors: list[Survivors]


class LessonTable(TypedDict, total=False):
    routes: list[str]  # by default it is on all of them
    in_browser: bool  # it needs no process, no socket and no SDK
    exercises: dict[str, ExerciseTable]


@dataclass(frozen=True)
class Exercise:
    id: str
    lesson: int
    file: DataFile

    @property
    def table(self) -> ExerciseTable:
        table: ExerciseTable = self.file.data["exercises"][self.id]
        return table

    @property
    def extra(self) -> bool:
        return self.table.get("extra", False)

    def error(self, problem: str, *keys: str) -> LabError:
        return self.file.error(("exercises", self.id, *keys), problem)


@dataclass(frozen=True)
class Lesson:
    number: int
    folder: Path
    in_browser: bool
    exercises: dict[str, Exercise]
    questions: dict[str, Question]
    routes: list[str]

    def notebook(self, kind: str) -> Path:
        """Its copy in "solutions" or "notebooks": in the lesson's folder, or else the course's."""
        pattern = f"{kind}/{self.number:02}-*.ipynb"
        found = [path for root in (self.folder, COURSE) for path in sorted(root.glob(pattern))]
        if not found:
            raise LabError(f"Lesson {self.number} has no notebook {self.folder / pattern}.")
        return found[0]


def number_of(folder: Path) -> int:
    if len(numbers := re.findall(r"(?<!\d)\d\d?(?!\d)", folder.name)) != 1:
        raise LabError(f"Put one number below 100 in the name of {folder}, as in lesson_14.")
    return int(numbers[0])


def read_lesson(folder: Path) -> Lesson:
    folder = folder.expanduser().resolve()
    file = DataFile(folder / "lesson.toml", LessonTable)
    number = number_of(folder)
    exercises = {id: Exercise(id, number, file) for id in file.data.get("exercises", {})}
    questions = questions_file(folder).data if (folder / "questions.toml").exists() else {}
    routes = file.data.get("routes", list(ROUTES))
    if unknown := [route for route in routes if route not in ROUTES]:
        problem = f"there is no route {unknown[0]!r}. The routes are: {', '.join(ROUTES)}."
        raise file.error(("routes",), problem)
    return Lesson(number, folder, file.data.get("in_browser", False), exercises, questions, routes)


def questions_file(folder: Path) -> DataFile:
    file = DataFile(folder / "questions.toml", dict[str, Question])
    for id, question in file.data.items():
        if not any(choice.get("right") for choice in question["choices"]):
            raise file.error((id,), f"no choice of {id} has `right = true`.")
    return file


@cache
def judges_in(folder: Path) -> ModuleType:
    """Loaded on first use, so that one lesson never needs what another's judges import.

    It is loaded as a package, so `from .api import app` finds a file beside it.
    """
    path, name = folder / "judges.py", f"liarlab_{re.sub(r'[^a-zA-Z0-9]', '_', folder.name)}"
    spec = spec_from_file_location(name, path, submodule_search_locations=[str(folder)])
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    try:
        if path.exists():
            spec.loader.exec_module(module)
    except SyntaxError as error:
        raise LabError(f"{error.filename or path}, line {error.lineno}: {error.msg}") from None
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        last = next(x for x in reversed(frames) if Path(x.filename).is_relative_to(folder))
        place = f"{last.filename}, line {last.lineno}"
        raise LabError(f"{place}: {type(error).__name__}: {error}") from error
    return module
