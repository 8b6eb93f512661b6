"""Find a learner's function by its name in their notebook, as it is now."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from liarlab.core.learner_code import is_blank

Function = Callable[..., Any]


def unwritten(result: object) -> None: ...


@dataclass(frozen=True, eq=False)
class StandIn:
    """Answers in place of a function that the learner has not written. A board marks it."""

    function: Function
    name: str
    notebook: dict[str, Any]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def or_their_own(self) -> Function:
        own: Function = self.notebook.get(self.name, unwritten)
        return self if is_blank(own) else own


def yours(name: str, otherwise: Function = unwritten) -> Function:
    """The function called `name` in your notebook, or `otherwise` if it is skipped or unwritten."""
    return StandIn(otherwise, name, sys._getframe(1).f_globals).or_their_own()


def following(given: Any) -> Callable[[], Any]:
    """Gives the latest definition of a function or class: its cell may have been run again."""
    if isinstance(given, StandIn):
        return given.or_their_own
    code = getattr(given, "edit", given)  # a mutant stands for its function
    name = getattr(code, "__name__", "")
    module = sys.modules.get(getattr(code, "__module__", ""))
    notebook = getattr(code, "__globals__", getattr(module, "__dict__", {}))
    # One that no longer has its name, such as one of several made in a loop, is meant as it is.
    return (lambda: notebook.get(name, given)) if notebook.get(name) is given else lambda: given
