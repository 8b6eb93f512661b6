"""Find the outputs that give a prediction away."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode


def answering_cells(notebook: NotebookNode) -> Iterator[NotebookNode]:
    """The cells with output that follow a prediction, to the end of the section that answers it."""
    asked = answered = False
    for cell in notebook.cells:
        if cell.cell_type != "code":
            # An exercise's heading may stand between the question and its answer.
            asked = asked and not re.search("(?m)^#+ " if answered else "(?m)^## ", cell.source)
        elif "lab.predict(" in cell.source:
            asked, answered = True, False
        elif asked and cell.outputs:
            answered = True
            yield cell


def withhold_answers(lesson: NotebookNode) -> None:
    """Save those cells as if never run. nbval still runs them, and compares the solution's."""
    for cell in answering_cells(lesson):
        if "lab.check(" not in cell.source:  # which says only "not yet"
            cell.update(outputs=[], execution_count=None)
