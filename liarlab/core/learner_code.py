"""Look at a learner's function: is it written yet, and where did it go wrong?"""

import dis
import linecache
import traceback
from collections.abc import Callable, Iterator
from inspect import isfunction
from itertools import pairwise
from types import CodeType
from typing import Any

from liarlab.text import clip, printable


def steps(function: Any) -> list[tuple[str, str]]:
    return [(s.opname, s.argrepr) for s in dis.get_instructions(function) if s.opname != "NOP"]


def is_blank(function: object) -> bool:
    """Its body is only a docstring and `...`."""
    return hasattr(function, "__code__") and steps(function) == steps(lambda: None)


def returns_nothing(function: Callable[..., Any]) -> bool:
    """It has an end, and no `return` in it gives anything but None."""
    if not hasattr(function, "__code__"):
        return False
    gives_none = [
        step.argval is None
        if step.opname == "RETURN_CONST"
        else (last.opname, last.argval) == ("LOAD_CONST", None) and not step.is_jump_target
        for last, step in pairwise(dis.get_instructions(function))
        if step.opname in ("RETURN_VALUE", "RETURN_CONST")
    ]
    return bool(gives_none) and all(gives_none)


def blank_helpers(function: Callable[..., Any]) -> list[str]:
    """The functions that it names, and that are still stubs."""
    used = [name for code in own_code(function) for name in code.co_names]
    return [name for name in used if is_blank(function.__globals__.get(name))]


def own_code(function: object) -> Iterator[CodeType]:
    """The function's code, and that of the comprehensions and functions inside it."""
    if isinstance(function, type):  # a class stands for its methods
        methods = (method for each in function.__mro__ for method in vars(each).values())
        yield from (code for each in methods if isfunction(each) for code in own_code(each))
    code = getattr(function, "__code__", function)
    if isinstance(code, CodeType):
        yield code
        for constant in code.co_consts:
            yield from own_code(constant)


def whereabouts(error: BaseException, function: object) -> str:
    """The function's own last line, then the line of the notebook's helper that it had called."""
    own = helper = called = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        code = frame.f_code
        line = f"line {number}: {linecache.getline(code.co_filename, number).strip()}"
        if code in own_code(function):
            own, helper, called = f"at {line}", "", ""
        elif own and frame.f_globals is getattr(function, "__globals__", None):
            called = called or code.co_name
            helper = f"\nThat line called {called}, which got to {line}"
    return printable(clip(own + helper, 400))


def blame(error: BaseException, function: Callable[..., Any]) -> str:
    """Their exception and their line, with none of ours."""
    text = f"{type(error).__name__}: {error}".removesuffix(": ").removeprefix("Misuse: ")
    return ", ".join(filter(None, [printable(clip(text, 400)), whereabouts(error, function)]))
