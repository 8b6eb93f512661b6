"""Put an instructor's lessons among ours, in a temporary copy of the course."""

from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from liarlab.errors import LabError
from liarlab.lessons.authoring.build import LINKS, derive, links
from liarlab.lessons.content import lessons
from liarlab.lessons.content.lesson import Lesson

KINDS = ("notebooks", "solutions")


def sources(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.id != LINKS]


def refuse_unchecked(lesson: Lesson) -> None:
    """Learners would get no notebook, or an older one than the instructor thinks."""
    solved = lesson.notebook("solutions")
    built = lesson.folder / "notebooks" / solved.name
    try:
        ours, theirs = (nbformat.read(each, as_version=4) for each in (solved, built))
        if sources(derive(ours)) == sources(theirs):
            return
    except (OSError, ValueError, AttributeError):  # check-lesson says what is wrong with it
        pass
    raise LabError(
        f"{solved} has not been checked since it changed. Run: liarlab check-lesson {lesson.folder}"
    )


def write_course(root: Path, files: Mapping[Path, Path]) -> None:
    """`files` gives the source of each name. Each lesson's last links follow the new order."""
    for name, source in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(source.read_bytes())
    for lesson in lessons().values():
        for kind in KINDS:
            path = root / kind / lesson.notebook(kind).name
            notebook = nbformat.read(path, as_version=4)
            notebook.cells = [cell for cell in notebook.cells if cell.id != LINKS]
            notebook.cells.append(links(lesson, lessons(), kind))
            nbformat.write(notebook, path)
