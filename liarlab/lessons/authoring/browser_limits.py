"""Find what would stop a lesson in a browser, before a room of learners does."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat

from liarlab.errors import LabError
from liarlab.lessons.authoring.cells import statements
from liarlab.lessons.content.lesson import Lesson, judges_in
from liarlab.own.contract import Contract
from liarlab.transports.http_api import AppApi, is_asgi

THERE = {*sys.stdlib_module_names, "httpx2", "liarlab", "pytest"}
THERE -= {"multiprocessing", "socket", "subprocess", "threading"}
ADVICE = "Do without it, or set in_browser = false in lesson.toml."


def refuse_what_a_browser_lacks(lesson: Lesson) -> None:
    for name, value in vars(judges_in(lesson.folder)).items():
        target = value.target if isinstance(value, Contract) else None
        if target and (not isinstance(target, AppApi) or is_asgi(target.make())):
            problem = f"{name} is not on a WSGI app, which is all that a browser can run."
            raise LabError(f"{lesson.folder / 'judges.py'}: {problem} {ADVICE}")
    for place, tree in code_of(lesson):
        for node in ast.walk(tree):
            if not isinstance(node, ast.Import | ast.ImportFrom) or getattr(node, "level", None):
                continue
            for name in (getattr(node, "module", each.name) for each in node.names):
                if name.partition(".")[0] not in THERE:
                    raise LabError(
                        f"{place}, line {node.lineno}: a browser has no {name}. {ADVICE}"
                    )


def code_of(lesson: Lesson) -> Iterator[tuple[str, ast.AST]]:
    """Its notebook's, and that of each file that judges.py has loaded."""
    package = judges_in(lesson.folder).__name__
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == package and Path(file := module.__file__ or "").is_file():
            yield file, ast.parse(Path(file).read_bytes())
    path = lesson.notebook("solutions")
    code = [x.source for x in nbformat.read(path, as_version=4).cells if x.cell_type == "code"]
    for number, cell in enumerate(code, 1):
        yield from ((f"{path}, code cell {number}", each.tree) for each in statements(cell))
