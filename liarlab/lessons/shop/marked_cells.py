"""The cells that go into the take-home file, as the learner last ran them."""

import ast
import builtins
import re
from collections.abc import Iterator
from typing import Any

from liarlab.errors import LabError

MARK = re.compile(r"(?m)^# *take-home: *(\S+).*\n?")
# These build on the other cells, so they go last, whenever they were run.
LAST = ("checks", "mutants", "whole", "twin")
DEFINITION = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
IN_THE_FILE = {"lab": "Contract", "shop": "app"}  # all that the file has of these two
SHOWS = {"print", "display", "board", "matrix"}


class MarkedCells(dict[str, str]):
    def after_cell(self, result: Any) -> None:
        """For IPython's post_run_cell event."""
        if result and (marked := MARK.search(result.info.raw_cell)):
            self[marked[1]] = result.info.raw_cell

    def joined(self) -> str:
        for mark, cell in self.items():
            try:
                ast.parse(cell)
            except SyntaxError as error:
                problem = f"line {error.lineno} of your {mark} cell is not plain Python"
                raise LabError(f"Nothing was made: {problem}.") from None
        first = sorted(self.keys() - LAST, key=["helpers", *self].index)
        cells = [self[mark] for mark in [*first, *LAST] if mark in self]
        return "\n\n\n".join(MARK.sub("", cell).strip() for cell in cells)


def without_try_outs(source: str) -> tuple[str, list[str]]:
    """Leave out each statement that needs the notebook, and give the first line of each."""
    statements, lines = ast.parse(source).body, source.split("\n")
    known, try_outs = {*vars(builtins), *IN_THE_FILE} - SHOWS, []
    for statement in statements:
        if isinstance(statement, DEFINITION):
            aliases = getattr(statement, "names", [statement])
            known |= {(getattr(x, "asname", "") or x.name).partition(".")[0] for x in aliases}
            continue
        nodes = list(run_at_once(statement))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        if {name.id for name in names} - assigned - known or any(map(needs_the_lab, nodes)):
            try_outs.append(statement)
        else:
            known |= assigned
    left_out = [lines[statement.lineno - 1] for statement in try_outs]
    for statement in reversed(try_outs):
        del lines[statement.lineno - 1 : statement.end_lineno]
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines)).strip(), left_out


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """Its parts, but for those inside a function, whose names are looked up later."""
    if isinstance(node, ast.FunctionDef):
        yield ast.Name(node.name, ast.Store())
    elif not isinstance(node, ast.Lambda):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from run_at_once(child)


def needs_the_lab(node: ast.AST) -> bool:
    if not isinstance(node, ast.Attribute):
        return False
    owner = getattr(node.value, "id", "")
    return node.attr in SHOWS or node.attr != IN_THE_FILE.get(owner, node.attr)
