"""Record every state of a lesson's boards, timelines and predictions, for pages with no kernel."""

import copy
import os
import re
import subprocess
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from liarlab.errors import LabError
from liarlab.hosting.reading import code_cells
from liarlab.lessons.course_copy import copy_course
from liarlab.lessons.widgets.board import board
from liarlab.transports.frames import Json

RECORD_PANELS = """\
import liarlab as lab
from liarlab.display.panel import Panel

Panel._ipython_display_ = lambda panel: display(
    {"text/plain": panel.text, "text/html": panel.playable()}, raw=True
)
"""


def panels_in(cell: NotebookNode) -> set[str]:
    """The kinds that its saved outputs show, such as "board" or "question"."""
    return set(re.findall(r'class="liarlab liarlab-([\w-]+)" data-state', str(cell.outputs)))


def made_playable(path: Path) -> NotebookNode:
    """A solved notebook, in which each cell that has controls was run again to record them."""
    solved: NotebookNode = nbformat.read(path, as_version=4)
    cells = code_cells(solved)
    # A board may need any cell above it. A prediction needs none.
    boards = [place for place, cell in enumerate(cells) if panels_in(cell) - {"question"}]
    end = max(boards, default=-1) + 1
    needed = cells[:end] + [cell for cell in cells[end:] if panels_in(cell)]
    if not needed:
        return solved
    run = copy.deepcopy(solved)
    run.cells = [new_code_cell(RECORD_PANELS), *copy.deepcopy(needed)]
    for cell in run.cells:
        if not panels_in(cell):  # a judge is slow, and no board needs its verdict
            cell.source = re.sub(r"(?m)^lab\.check\(", "(lambda *_, **__: None)(", cell.source)
    client = NotebookClient(run, timeout=600, record_timing=False, store_widget_state=False)
    client.coalesce_streams = True
    with tempfile.TemporaryDirectory() as folder:  # a lesson may write files
        copy_course(Path(folder))
        try:
            environment = {**os.environ, "LIARLAB_PROGRESS": ""}
            client.execute(
                cwd=Path(folder, "solutions"), env=environment, stderr=subprocess.DEVNULL
            )
        except (CellExecutionError, CellTimeoutError) as error:
            raise LabError(f"Could not record the boards of {path}: {error}") from None
    for cell, recorded in zip(needed, run.cells[1:], strict=True):
        if panels_in(cell):
            cell.outputs = [each for each in recorded.outputs if each.get("data") != {}]
    return solved


def is_lying(result: Json) -> bool:
    """Lesson 2's OR checker."""
    unstamped = "ttlMs" not in result or "cacheScope" not in result
    names = [tool["name"] for tool in result["tools"]]
    return unstamped or names != ["health", "echo", "confirm_echo"]


def front_board() -> str:
    """Lesson 2's board, with its switches in the order of the front page's steps."""
    lies = ["no-ttl", "no-scope", "reversed", "missing-tool"]
    return board(lies, on=lies, or_checker=is_lying).playable()
