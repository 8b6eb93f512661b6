"""Find a learner's function by its name in their notebook, as it is now."""

import copy
import sys
from collections.abc import Callable
from functools import update_wrapper
from types import FunctionType
from typing import Any

from liarlab.core.learner_code import Function, is_blank

# For each stand-in that yours() gave out, by id: it, or the learner's own once that is written.
_stand_ins: dict[int, Callable[[], Function]] = {}


def unwritten(result: object) -> None: ...


def yours(name: str, otherwise: Function = unwritten) -> Function:
    """The function called `name` in your notebook, or `otherwise` if it is skipped or unwritten."""
    notebook, stand_in = sys._getframe(1).f_globals, copy_of(otherwise)

    def latest() -> Function:
        own: Function = notebook.get(name, unwritten)
        return stand_in if is_blank(own) else own

    _stand_ins[id(stand_in)] = latest
    return latest()


def copy_of(given: Function) -> Function:
    """The same function may be a stand-in for one check, and the learner's own for another."""
    if not isinstance(given, FunctionType):
        return copy.copy(given)
    copied = FunctionType(
        given.__code__, given.__globals__, None, given.__defaults__, given.__closure__
    )
    copied.__kwdefaults__ = given.__kwdefaults__
    return update_wrapper(copied, given)


def is_stand_in(function: Function) -> bool:
    return id(function) in _stand_ins and not is_blank(function)


def following(given: Any) -> Callable[[], Any]:
    """Gives the latest definition of a function or class: its cell may have been run again."""
    if id(given) in _stand_ins:
        return _stand_ins[id(given)]
    code = getattr(given, "edit", given)  # a mutant stands for its function
    name = getattr(code, "__name__", "")
    module = sys.modules.get(getattr(code, "__module__", ""))
    notebook = getattr(code, "__globals__", getattr(module, "__dict__", {}))
    # One that no longer has its name, such as one of several made in a loop, is meant as it is.
    return (lambda: notebook.get(name, given)) if notebook.get(name) is given else lambda: given
