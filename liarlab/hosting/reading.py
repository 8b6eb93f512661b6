"""Turn a lesson into what a reader should see: real outputs, and no answer given away."""

import copy

from nbformat import NotebookNode

from liarlab.lessons.authoring.spoilers import answering_cells

PREDICT_FIRST = "Predict first, then show the output"
OF_THE_SOLUTION = "Show what the solution gets"


def for_reading(lesson: NotebookNode, solved: NotebookNode) -> NotebookNode:
    """The lesson's cells, with the outputs of the solved notebook that it was derived from.

    Its own outputs would only say "not yet". `metadata.fold` is the label of a folded output.
    """
    page = copy.deepcopy(lesson)
    # Where a lesson withholds its solutions, a board or a table that is made of them would tell.
    withholds = not any("<summary>Solution" in cell.source for cell in page.cells)
    for cell, answered in zip(code_cells(page), code_cells(solved), strict=True):
        if cell.source != answered.source or (withholds and shown(cell) != shown(answered)):
            cell.metadata.fold = OF_THE_SOLUTION
        # A reader has solved nothing.
        cell.outputs = [] if "lab.progress(" in cell.source else answered.outputs
    return fold_predicted(page)


def shown(cell: NotebookNode) -> list[str]:
    """Each of a cell's outputs, as text."""
    return [each.get("text") or each.get("data", {}).get("text/plain", "") for each in cell.outputs]


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def fold_predicted(page: NotebookNode) -> NotebookNode:
    for cell in answering_cells(page):
        cell.metadata.setdefault("fold", PREDICT_FIRST)
    return page
