"""Use an extra exercise's answer if there is one, so that no later cell depends on it."""

import sys
from collections.abc import Callable
from typing import Any

from liarlab.core.learner_code import is_blank


def unwritten(result: object) -> None: ...


def yours(name: str, otherwise: Callable[..., Any] = unwritten) -> Callable[..., Any]:
    """The function called `name` in your notebook, or `otherwise` if it is skipped or unwritten."""
    function: Callable[..., Any] = sys._getframe(1).f_globals.get(name, unwritten)
    return otherwise if is_blank(function) else function
