"""Lesson 12's solution, as the notebook has it."""

from types import SimpleNamespace

import liarlab as lab
from liarlab.lessons.shop.marked_cells import MarkedCells, without_try_outs
from tests.helpers import code_cells, lessons

NOTEBOOK = lessons("solutions")["12-on-your-own.ipynb"]


def marked(*sources):
    cells = MarkedCells()
    for source in sources:
        cells.after_cell(SimpleNamespace(info=SimpleNamespace(raw_cell=source)))
    return cells


CELLS = marked(*(cell.source for cell in code_cells(NOTEBOOK)))
NAMES = {"lab": lab, "shop": lab.open_shop(), "__name__": "__main__"}
exec(without_try_outs(CELLS.joined())[0], NAMES)
WHOLE = NAMES["whole"]
CHECKS = {id: NAMES[id.replace("-", "_")] for id in WHOLE.clauses}
MUTANTS = {id: mutant.edits.function for id, mutant in WHOLE.mutants.items()}


def contract(checks, mutants=None, twins=None):
    """`mutants` has one for each check, under that check's name."""
    made = lab.Contract(app=NAMES["shop"].app)
    for id, check in checks.items():
        made.clause(check, id=id)
    for id, edit in (mutants or {}).items():
        made.mutant(edit, breaks=id, id=f"not {id}", around="send" in edit.__code__.co_varnames)
    for id, edit in (twins or {}).items():
        made.twin(edit, id=id)
    return made
