"""Derive a lesson's notebook from its solution, and run both, so that they have outputs."""

import copy
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from nbformat import NotebookNode

from liarlab.display.view import WIDGET
from liarlab.errors import LabError
from liarlab.lessons.authoring.solutions import SOLUTION, STUB, solutions_of
from liarlab.lessons.authoring.spoilers import withhold_answers
from liarlab.lessons.checking.judge import judge_of
from liarlab.lessons.content import OURS
from liarlab.lessons.content.lesson import Lesson
from liarlab.lessons.content.routes import ROUTES

SLOT = "<!-- solution -->"
LINKS = "links"  # the id of the cell that the build writes


def stub(found: re.Match[str]) -> str:
    return found["indent"] + (found["stub"] or STUB)


def answer(source: str) -> str:
    """An exercise cell, solved and whole, so that it can be pasted over the learner's."""
    code = SOLUTION.sub(lambda found: found["code"].rstrip("\n"), source)
    return f"```python\n{code.strip()}\n```"


def markdown(id: str, source: str) -> NotebookNode:
    cell: NotebookNode = nbformat.v4.new_markdown_cell(source, id=id)
    return cell


def link_to(lesson: Lesson) -> str:
    path = lesson.notebook("solutions")
    heading: str = nbformat.read(path, as_version=4).cells[0].source
    return f"[{heading.splitlines()[0].removeprefix('# ')}]({path.name})"


def steps(word: str, start: Lesson, others: Sequence[Lesson]) -> list[str]:
    """A link to the first of `others` on each route. Where routes part, each link names its own."""
    titles: dict[int, list[str]] = {}
    for route in start.routes:
        if places := [place for place, each in enumerate(others) if route in each.routes]:
            titles.setdefault(places[0], []).append(ROUTES[route].title)
    links = []
    for place, routes in sorted(titles.items()):
        whose = "" if len(routes) == len(start.routes) else f" ({', '.join(routes)})"
        links.append(f"{word}{whose}: {link_to(others[place])}")
    return links


def links(lesson: Lesson, course: Mapping[int, Lesson], folder: str) -> NotebookNode:
    """A lesson's last cell. `folder` is the one that this copy of it is in."""
    name, number = lesson.notebook("solutions").name, lesson.number
    earlier = [each for n, each in course.items() if n < number]
    later = [each for n, each in course.items() if n > number]
    ways = steps("Previous", lesson, earlier[::-1])
    ways += [f"**{step}**" for step in steps("Next", lesson, later)]
    ways.append("[Cheat sheet](../docs/cheat-sheet.md)")
    if folder == "notebooks":
        ways.append(f"[This lesson, solved](../solutions/{name})")
    else:
        ways.append(f"[This lesson, unsolved](../notebooks/{name})")
    # Not in JupyterLab's terminal: a login shell there resets PATH, and loses `liarlab`.
    fresh = (
        f"To start again in the installed course, run `!liarlab fresh {number}` in a new "
        "cell. It puts a fresh copy beside yours."
    )
    choices = " or ".join(f'`"{route}"` ({ROUTES[route].gist})' for route in lesson.routes)
    routes_part = any(way.startswith("**Next (") for way in ways)
    choose = [f"Choose your route through the lessons with `lab.progress(route=...)`: {choices}."]
    return markdown(LINKS, "\n\n".join([" · ".join(ways), *(choose if routes_part else []), fresh]))


def folds(cell: NotebookNode) -> list[NotebookNode]:
    """A double click opens a cell's source, so hints do not share a cell with the solution."""
    hints, *rest = re.split(r"\n(?=<details><summary>Solution)", cell.source, maxsplit=1)
    cells = [markdown(cell.id, hints), *(markdown(f"{cell.id}-solution", part) for part in rest)]
    for each in cells:
        each.metadata.editable = False  # with our settings, JupyterLab then keeps it folded
    return cells


def derive(solved: NotebookNode) -> NotebookNode:
    lesson = copy.deepcopy(solved)
    cells: list[NotebookNode] = []
    last = ""
    for cell in lesson.cells:
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace(SLOT, last).replace("](../notebooks/", "](")
        elif SOLUTION.search(cell.source):
            last, cell.source = answer(cell.source), SOLUTION.sub(stub, cell.source)
        cells += folds(cell) if cell.source.startswith("<details>") else [cell]
    lesson.cells = cells
    return lesson


def run(notebook: NotebookNode, path: Path, course: Mapping[int, Lesson]) -> None:
    others = os.pathsep.join(
        str(each.folder) for each in course.values() if each.folder not in OURS
    )
    environment = {**os.environ, "LIARLAB_PROGRESS": "", "LIARLAB_LESSONS": others}
    client = NotebookClient(notebook, timeout=300, record_timing=False, store_widget_state=False)
    client.coalesce_streams = True
    try:
        client.execute(cwd=str(path.parent), env=environment, stderr=subprocess.DEVNULL)
    except (CellExecutionError, CellTimeoutError) as error:
        raise LabError(f"{path}, code cell {client.code_cells_executed}: {error}") from None
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # A saved widget is dead. Its text and HTML stay, and those are what nbval compares.
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET, None)
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]


def build(lesson: Lesson, course: Mapping[int, Lesson]) -> list[Path]:
    """Write both of its notebooks, or neither. `course` has the lessons that it is taken with."""
    for solution in solutions_of(lesson).values():
        judge_of(solution.exercise)  # a missing one is named here, and not in a kernel's traceback
    source = lesson.notebook("solutions")
    solved = nbformat.read(source, as_version=4)
    solved.cells = [cell for cell in solved.cells if cell.id != LINKS]
    built = {source: solved, source.parents[1] / "notebooks" / source.name: derive(solved)}
    for path, notebook in built.items():
        notebook.cells.append(links(lesson, course, path.parent.name))
        path.parent.mkdir(exist_ok=True)
        run(notebook, path, course)
        if notebook is not solved:
            withhold_answers(notebook)
    for path, notebook in built.items():
        nbformat.write(notebook, path)
    return list(built)
