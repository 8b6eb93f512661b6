"""Put an instructor's lesson on trial: its contracts, stubs, solutions and listed answers."""

import json
import re
from collections.abc import Iterator
from urllib.parse import unquote

import nbformat

from liarlab.core.contract import BaseContract
from liarlab.core.guard import Crash
from liarlab.errors import LabError
from liarlab.lessons.authoring.browser_limits import refuse_what_a_browser_lacks
from liarlab.lessons.authoring.mutation import ACCEPTED, mutate, state_of
from liarlab.lessons.authoring.solutions import SOLUTION, Solution, solutions_of
from liarlab.lessons.checking.judge import judge_of
from liarlab.lessons.content.lesson import Lesson, judges_in
from liarlab.paths import COURSE


def review(lesson: Lesson) -> Iterator[str]:
    """A line for each part that passes. The first fault is a LabError that names its place."""
    tidy_notebook(lesson)
    solutions = solutions_of(lesson)
    for solution in solutions.values():
        judge_of(solution.exercise)
    if lesson.in_browser:
        refuse_what_a_browser_lacks(lesson)
        yield "It imports nothing that a browser lacks."
    users = {x.table["contract"]: x for x in lesson.exercises.values() if "contract" in x.table}
    for name, exercise in users.items():
        contract: BaseContract = getattr(judges_in(lesson.folder), name)
        if not (matrix := contract.matrix()):
            raise exercise.error(f"{name} in judges.py is not fit to judge.\n{matrix}", "contract")
        yield f"{name}: {matrix.proved}"
    for solution in solutions.values():
        try:
            yield f"{solution.exercise.id}: {trial_of(solution)}"
        except Crash as crash:
            problem = f"a cell that {solution.exercise.id} needs raised an error. {crash}"
            raise LabError(f"{lesson.notebook('solutions')}: {problem}") from None


def tidy_notebook(lesson: Lesson) -> None:
    """Whatever editor saved it, leave it as Jupyter would."""
    pattern = f"solutions/{lesson.number:02}-*.ipynb"
    if len(found := list(lesson.folder.glob(pattern))) != 1:
        raise LabError(f"{lesson.folder} must have one notebook {pattern}. It has {len(found)}.")
    (path,) = found
    try:
        notebook = nbformat.reads(json.dumps(json.loads(path.read_bytes())), as_version=4)
        nbformat.validate(notebook := nbformat.v4.upgrade(notebook))
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise LabError(f"{path} is not a notebook: {str(error).splitlines()[0]}") from None
    for number, cell in enumerate(notebook.cells, 1):
        cell.source = cell.source.replace("\r\n", "\n")
        if cell.cell_type == "code" and re.search(
            r"(?i)#\s*(BEGIN|END) SOLUTION", SOLUTION.sub("", cell.source)
        ):
            problem = "`# BEGIN SOLUTION` and `# END SOLUTION` must pair up, each on its own line."
            raise LabError(f"{path}, cell {number}: {problem}")
        for name in re.findall(r"]\(\.\./(docs/[^\s)#]+)", cell.source):
            if not any((home / unquote(name)).is_file() for home in (lesson.folder, COURSE)):
                raise LabError(f"{path}, cell {number}: there is no {lesson.folder / name}.")
    if not (notebook.cells and re.match(r"# \S", notebook.cells[0].source)):
        raise LabError(f"{path}, cell 1: start with a title, as in `# {lesson.number}. Refunds`.")
    nbformat.write(notebook, path)


def trial_of(solution: Solution) -> str:
    exercise = solution.exercise
    if state_of(solution, *solution.stubs) == ACCEPTED:
        raise exercise.error(f"{exercise.id} passes with nothing filled in.")
    trials = mutate(solution)
    for place, row in enumerate(exercise.table.get("answers", [])):
        keys = ("exercises", exercise.id, "answers", place)
        try:
            outcome = solution.outcome(row["code"], *solution.parts[1:])
        except SyntaxError as error:
            raise exercise.file.error(keys, f"this answer is not Python: {error.msg}") from None
        got, said = (
            "solved" if outcome else outcome.state,
            f"{outcome.sentence}\n{outcome.evidence}",
        )
        if got != row["gets"] or row.get("says", "") not in said:
            problem = f'this answer gets "{got}". {said}'
            raise exercise.file.error(keys, problem)
    # Any mutant that breaks just its clause is a right answer, and that is what the judge tests.
    if not trials and "breaks" not in exercise.table:
        names = json.dumps(sorted(set(trials.having(ACCEPTED))), indent=4, ensure_ascii=False)
        raise exercise.error(
            f"the solution of {exercise.id} was changed in small ways, and judged each time.\n  "
            + "\n  ".join(trials.surprises)
            + "\nIf an accepted change is wrong, add a mutant or a twin to judges.py that exposes "
            "it. List those that are right answers too, and no others, in lesson.toml:\n\n"
            f'[[exercises.{exercise.id}.survivors]]\nwhy = "…"\nmutants = {names}'
        )
    right = len(trials.having(ACCEPTED))
    if right == len(trials.states):
        raise exercise.error(f"the judge of {exercise.id} refuses no change to its solution.")
    why = "break just that clause too" if "breaks" in exercise.table else "listed as right too"
    said = f"Changed solutions: {len(trials.states) - right} refused, {right} {why}."
    if answers := exercise.table.get("answers"):
        said += f" Listed answers: {len(answers)} as you said."
    return f"the stub fails, and the solution passes. {said}"
