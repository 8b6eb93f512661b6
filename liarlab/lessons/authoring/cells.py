"""Run as much of a notebook as one expression needs, with no kernel.

A solution is tried hundreds of times, and the boards and experiments above it would take hours.
"""

import ast
import dis
import hashlib
import linecache
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any, TypeVar

from IPython.core.inputtransformer2 import TransformerManager

from liarlab.core.guard import guarded

T = TypeVar("T")
SOURCE_MAGIC = re.compile(r"(?s)%%source (\w+)\n(.*)")


@dataclass(frozen=True)
class Statement:
    tree: ast.stmt
    code: CodeType
    reads: set[str]
    writes: set[str]  # the names that it binds, and those whose values it may change


@lru_cache(4096)
def statements(cell: str) -> list[Statement]:
    if magic := SOURCE_MAGIC.match(cell):
        cell = f"{magic[1]} = {magic[2] + chr(10)!r}"
    cell = TransformerManager().transform_cell(cell)
    name = f"cell-{hashlib.sha256(cell.encode()).hexdigest()[:12]}"
    linecache.cache[name] = (0, None, cell.splitlines(keepends=True), name)  # for tracebacks
    found = []
    for tree in (body := ast.parse(cell).body):
        code = compile(ast.Module([tree], []), name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        bound = {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}
        is_shown = isinstance(tree, ast.Expr) and tree is body[-1]
        changed = set() if is_shown else {*changed_by(tree)} - {"lab"}
        found.append(Statement(tree, code, {*globals_read(code)}, bound | changed))
    return found


def globals_read(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from globals_read(step.argval)


def changed_by(node: ast.AST) -> Iterator[str]:
    """`orders`, for each of `@orders.clause`, `orders.add(x)` and `orders[x] = y`."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield from (name for each in node.decorator_list for name in owner(each))
        case ast.Expr(ast.Call(ast.Attribute(part))):
            yield from owner(part)
        case ast.Subscript(part, ctx=ast.Store()) | ast.Attribute(part, ctx=ast.Store()):
            yield from owner(part)
        case _:
            yield from (name for each in ast.iter_child_nodes(node) for name in changed_by(each))


def owner(node: ast.expr) -> list[str]:
    match node:
        case ast.Call(part) | ast.Attribute(part) | ast.Subscript(part):
            return owner(part)
        case ast.Name(name):
            return [name]
    return []


def needed_for(wanted: set[str], above: Sequence[Statement]) -> list[Statement]:
    while True:
        needed = [each for each in above if each.writes & wanted]
        if (reads := wanted.union(*(each.reads for each in needed))) == wanted:
            return needed
        wanted = reads


def evaluated(cells: Sequence[str], expression: str, use: Callable[[Any], T]) -> T:
    """Hand the expression's value to `use`. Until that returns, the cells are `__main__`.

    A statement that raises, or never ends, is a Crash.
    """
    code = compile(expression, "lab.check", "eval")
    above = [each for cell in cells for each in statements(cell)]
    main, notebook = sys.modules["__main__"], ModuleType("__main__")
    sys.modules["__main__"] = notebook
    try:
        for statement in needed_for({*globals_read(code)}, above):
            guarded(exec, statement.code, vars(notebook))
        return use(guarded(eval, code, vars(notebook)))
    finally:
        sys.modules["__main__"] = main
