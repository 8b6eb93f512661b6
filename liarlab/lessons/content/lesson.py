"""One lesson's folder: lesson.toml, and if it needs them, questions.toml and judges.py."""

import re
import sys
import traceback
from dataclasses import dataclass
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from voluptuous import Match, Optional

from liarlab.core.data_file import DataFile, Table, table_of
from liarlab.errors import LabError
from liarlab.lessons.content.routes import ROUTES
from liarlab.paths import COURSE

# An id is also the name of a file in the learner's progress folder.
ID = Optional(Match(r"[a-z][a-z0-9-]*\Z", "write an id in small letters, digits and hyphens"))
CHOICE = table_of({"say": str, "why": str, Optional("right"): bool})
QUESTION = table_of({"ask": str, "choices": [CHOICE]})
# A plausible answer, and what its judge must make of it.
LISTED_ANSWER = table_of(
    {
        "code": str,  # as a learner would type it in place of the `...`
        "gets": str,  # "solved", or the state of its refusal, such as "missed"
        Optional("says"): str,  # words that the feedback must have
    }
)
EXERCISE = table_of(
    {
        Optional("extra"): bool,
        Optional("clause"): str,  # the answer is a check for it, so the contract is its judge
        Optional("breaks"): str,  # the answer is a mutant of this clause, and of no other
        Optional("contract"): str,  # its name in judges.py, if it is not the MCP server's
        Optional("answers"): [LISTED_ANSWER],
        # Mutants of the solution that the judge accepts, and why they are right answers too.
        Optional("survivors"): [table_of({"why": str, "mutants": [str]})],
    }
)
LESSON = table_of(
    {
        Optional("routes", default=list(ROUTES)): [str],
        Optional("in_browser", default=False): bool,  # it needs no process, no socket and no SDK
        Optional("exercises", default=dict): {ID: EXERCISE},
    }
)


@dataclass(frozen=True)
class Exercise:
    id: str
    lesson: int
    file: DataFile

    @property
    def table(self) -> Table:
        table: Table = self.file.data["exercises"][self.id]
        return table

    @property
    def extra(self) -> bool:
        return bool(self.table.get("extra"))

    def error(self, problem: str, *keys: str) -> LabError:
        return self.file.error(("exercises", self.id, *keys), problem)


@dataclass(frozen=True)
class Lesson:
    number: int
    folder: Path
    in_browser: bool
    exercises: dict[str, Exercise]
    questions: dict[str, Table]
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
    file = DataFile(folder / "lesson.toml", LESSON)
    number = number_of(folder)
    exercises = {id: Exercise(id, number, file) for id in file.data["exercises"]}
    questions = questions_file(folder).data if (folder / "questions.toml").exists() else {}
    in_browser, routes = file.data["in_browser"], file.data["routes"]
    if unknown := [route for route in routes if route not in ROUTES]:
        problem = f"there is no route {unknown[0]!r}. The routes are: {', '.join(ROUTES)}."
        raise file.error(("routes",), problem)
    return Lesson(number, folder, in_browser, exercises, questions, routes)


def questions_file(folder: Path) -> DataFile:
    file = DataFile(folder / "questions.toml", {ID: QUESTION})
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
