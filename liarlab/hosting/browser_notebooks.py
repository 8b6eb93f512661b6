"""The notebooks for JupyterLite: the copy that `liarlab start` makes, less what cannot run."""

from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from liarlab.hosting.browser_progress import EARN_NO_TICKS
from liarlab.hosting.course import SiteLesson
from liarlab.hosting.reading import code_cells, shown
from liarlab.hosting.templating import render
from liarlab.lessons.course_copy import copy_course, course_root

SDK_CALLS = ("lab.sdk_client(", "drivers.python_sdk")


def write_notebooks(folder: Path, lessons: Sequence[SiteLesson]) -> None:
    copy_course(folder)
    # JupyterLite passes a picture's text to btoa(), which garbles or refuses all but ASCII.
    for picture in folder.rglob("*.svg"):
        text = picture.read_text(encoding="utf-8", errors="replace")
        picture.write_text(text, encoding="ascii", errors="xmlcharrefreplace")
    for lesson in lessons:
        solved = nbformat.read(course_root() / "solutions" / lesson.file, as_version=4)
        quotes = {cell.id: quoted(cell) for cell in solved.cells if needs_the_sdk(cell)}
        notice = render("needs-the-install.md", lesson=lesson, lessons=lessons)
        for path in (folder / "notebooks" / lesson.file, folder / "solutions" / lesson.file):
            notebook = nbformat.read(path, as_version=4)
            if lesson.in_browser:
                notebook.cells = [quotes.get(cell.id, cell) for cell in notebook.cells]
                notebook.cells.append(new_markdown_cell(render("in-a-browser.md"), id="browser"))
                if path.parent.name == "solutions":
                    first = code_cells(notebook)[0]
                    first.source = EARN_NO_TICKS + first.source
            else:
                notebook.cells = [new_markdown_cell(notice, id="needs-the-install")]
            nbformat.write(notebook, path)


def needs_the_sdk(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and any(call in cell.source for call in SDK_CALLS)


def quoted(cell: NotebookNode) -> NotebookNode:
    """A cell to read in place of one to run, with what it printed in the installed course."""
    printed = "".join(shown(cell)).rstrip()
    text = render("needs-the-sdk.md", source=cell.source, printed=printed)
    quote: NotebookNode = new_markdown_cell(text, id=cell.id, metadata={"editable": False})
    return quote
