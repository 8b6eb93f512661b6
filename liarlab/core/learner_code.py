"""Look at a learner's function: is it written yet, and where did it go wrong?"""

import dis
import linecache
import traceback
from collections.abc import Callable, Iterator
from itertools import pairwise
from types import CodeType
from typing import Any

from liarlab.core.endless import Endless, is_learners
from liarlab.errors import LabError
from liarlab.text import Scrub, clip, printable

Function = Callable[..., Any]  # that a user wrote


def steps(function: Any) -> list[tuple[str, str]]:
    return [(s.opname, s.argrepr) for s in dis.get_instructions(function) if s.opname != "NOP"]


def is_blank(function: object) -> bool:
    """Its body is only a docstring and `...`."""
    return hasattr(function, "__code__") and steps(function) == steps(lambda: None)


def returns_nothing(function: Function) -> bool:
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


def blank_helpers(function: Function) -> list[str]:
    """The functions that it names, and that are still stubs."""
    used = names_in(function.__code__) if hasattr(function, "__code__") else ()
    return [name for name in used if is_blank(function.__globals__.get(name))]


def names_in(code: CodeType) -> Iterator[str]:
    """The names that it uses, also in the comprehensions and functions inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def whereabouts(error: BaseException, scrub: Scrub = str) -> str:
    """The last line of the learner's function, then that of their helper, if it had called one."""
    own = helper = called = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if is_learners(frame.f_globals):
            code = frame.f_code
            text = linecache.getline(code.co_filename, number or 0).strip()
            line = f"line {number}: {text}" if text else f"line {number} of {code.co_name}"
            if own and not code.co_name.startswith("<"):  # a comprehension is no helper
                called = called or code.co_name
            if called:
                helper = f"\nThat line called {called}, which got to {line}"
            else:
                own = f"at {line}"
    return printable(clip(scrub(own + helper), 400))


def blame(error: BaseException, scrub: Scrub = str) -> str:
    """Their exception and their line, with none of ours."""
    text = str(error)
    if not isinstance(error, Endless | LabError):  # ours are sentences already
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    return ", ".join(filter(None, [printable(clip(scrub(text), 400)), whereabouts(error, scrub)]))
