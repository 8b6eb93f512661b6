"""Each exercise's reference solution, read from its notebook, and answers made by editing it."""

import ast
import re
from dataclasses import dataclass
from functools import cache
from textwrap import dedent, indent
from typing import Any

import nbformat

from liarlab.errors import LabError
from liarlab.lessons.authoring.cells import evaluated, statements
from liarlab.lessons.checking.checker import Outcome
from liarlab.lessons.checking.judge import judged
from liarlab.lessons.content import lessons
from liarlab.lessons.content.lesson import Exercise, Lesson

SOLUTION = re.compile(
    r"(?ms)^(?P<indent> *)# BEGIN SOLUTION(?:: (?P<stub>[^\n]*))? *\n"
    r"(?P<code>.*?)^ *# END SOLUTION *$"
)
STUB = "...  # your code here"


@dataclass(frozen=True)
class Solution:
    exercise: Exercise
    above: tuple[str, ...]  # the lesson's code cells before the exercise
    cells: tuple[str, ...]  # from the first that the learner fills in, to the one with lab.check
    arguments: str  # what the lesson hands to lab.check after the id

    @property
    def parts(self) -> list[str]:
        """The code that the learner has to write, for each `...` in the stub."""
        return [dedent(found["code"]) for cell in self.cells for found in SOLUTION.finditer(cell)]

    @property
    def stubs(self) -> list[str]:
        """What the learner's notebook has in the place of each part."""
        return [found["stub"] or STUB for cell in self.cells for found in SOLUTION.finditer(cell)]

    def outcome(self, *parts: str) -> Outcome:
        """What the judge says when the exercise is filled in with these."""
        left = list(parts)

        def fill(found: re.Match[str]) -> str:
            return indent(dedent(left.pop(0)), found["indent"])

        cells = [*self.above, *(SOLUTION.sub(fill, cell) for cell in self.cells)]
        return evaluated(cells, self.arguments, lambda answer: judged(self.exercise, *answer))


def checks_in(cell: str) -> list[tuple[Any, str]]:
    """Each call of lab.check: its id, and its other arguments as the text of a list."""
    found = []
    for node in (node for each in statements(cell) for node in ast.walk(each.tree)):
        match node:
            case ast.Call(ast.Attribute(ast.Name("lab"), "check"), [ast.Constant(id), *others]):
                found.append((id, ast.unparse(ast.List(others))))
    return found


def solutions_of(lesson: Lesson) -> dict[str, Solution]:
    """By exercise. The notebook and lesson.toml must name the same ones."""
    path = lesson.notebook("solutions")
    cells = nbformat.read(path, as_version=4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    found: dict[str, Solution] = {}
    marked: list[int] = []  # the cells to fill in, since the last check
    start = None
    for place, cell in enumerate(code):
        marked += [place] if SOLUTION.search(cell) else []
        try:
            checks = checks_in(cell)
        except SyntaxError as error:
            where = f"{path}, code cell {place + 1}, line {error.lineno}"
            raise LabError(f"{where}: {error.msg}") from None
        for id, arguments in checks:
            start, marked = marked[0] if marked else start, []
            where = f"{path}, code cell {place + 1}"
            if id not in lesson.exercises:
                raise LabError(f"{where}: add [exercises.{id}] to {lesson.folder / 'lesson.toml'}.")
            if start is None:
                raise LabError(f"{where}: put # BEGIN SOLUTION and # END SOLUTION round {id}.")
            above, own = tuple(code[:start]), tuple(code[start : place + 1])
            found.setdefault(id, Solution(lesson.exercises[id], above, own, arguments))
    for id in sorted(lesson.exercises.keys() - found.keys()):
        raise lesson.exercises[id].error(f'{path.name} never calls lab.check("{id}", …).')
    return found


@cache
def solutions() -> dict[str, Solution]:
    """Those of every lesson that is loaded."""
    return {id: each for lesson in lessons().values() for id, each in solutions_of(lesson).items()}
