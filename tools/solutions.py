"""Each exercise's reference solution, read from solutions/, and answers made by editing it."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import dedent, indent
from typing import Any

import liarlab as lab
from liarlab.lessons.checking.check import outcome_of
from liarlab.lessons.checking.checker import Outcome
from liarlab.lessons.content import lessons

MARKED = re.compile(r"(?ms)^( *)# BEGIN SOLUTION[^\n]*\n(.*?)^ *# END SOLUTION$")
CHECK = re.compile(r'(?m)^lab\.check\("([\w-]+)", (.*)\)$')
MAGIC = re.compile(r"(?s)%%source (\w+)\n(.*)")


@dataclass(frozen=True)
class Solution:
    id: str
    above: tuple[str, ...]  # the lesson's code cells before it
    cell: str
    argument: str  # what the lesson hands to lab.check

    @property
    def parts(self) -> list[str]:
        """The code that the learner has to write, for each `...` in the stub."""
        return [dedent(found[2]) for found in MARKED.finditer(self.cell)]

    def outcome(self, *parts: str) -> Outcome:
        return outcome_of(self.id, *self.answer(*parts))

    def answer(self, *parts: str) -> Any:
        """What lab.check gets after the id, when the stub is filled in with these."""
        left = list(parts)
        cell = MARKED.sub(lambda found: indent(dedent(left.pop(0)), found[1]), self.cell)
        namespace: dict[str, Any] = {"lab": lab, "__name__": "__main__"}
        for source in (*self.above, cell):
            define(source, namespace)
        return eval(f"[{self.argument}]", namespace)


def define(cell: str, namespace: dict[str, Any]) -> None:
    """Run a cell's definitions, and none of its calls."""
    if magic := MAGIC.match(cell):
        namespace[magic[1]] = magic[2] + "\n"
    else:
        exec(definitions(cell), namespace)


@cache
def definitions(cell: str) -> Any:
    def is_constant(node: ast.stmt) -> bool:
        kinds = ast.Constant | ast.List | ast.Load
        return isinstance(node, ast.Assign) and all(
            isinstance(part, kinds) for part in ast.walk(node.value)
        )

    tree = ast.parse(cell)
    kept = ast.FunctionDef | ast.ClassDef | ast.Import
    tree.body = [x for x in tree.body if isinstance(x, kept) or is_constant(x)]
    return compile(tree, "<cell>", "exec")


def in_lesson(notebook: Path) -> Iterator[Solution]:
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    for place, cell in enumerate(code):
        if check := CHECK.search(cell):
            start = place if MARKED.search(cell) else place - 1  # a file has a cell of its own
            yield Solution(check[1], tuple(code[:start]), code[start], check[2])


@cache
def solutions() -> dict[str, Solution]:
    notebooks = [lesson.notebook("solutions") for lesson in lessons().values()]
    return {each.id: each for notebook in notebooks for each in in_lesson(notebook)}
