"""Liarlab: what the lessons import. docs/python.md describes every name."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from liarlab.commands.audit import audit
    from liarlab.commands.doctor import ready
    from liarlab.errors import LabError
    from liarlab.exercises import check, progress
    from liarlab.liar.lies import Wire, mutant, need, twin
    from liarlab.liar.serve import lie, serve_lies
    from liarlab.live import advertised, ask, connect, launch
    from liarlab.sandbox import scratch
    from liarlab.sdk import sdk_client
    from liarlab.views.board import board
    from liarlab.views.callers import two_callers
    from liarlab.views.plain import diff, show, table
    from liarlab.views.questions import predict
    from liarlab.views.timeline import timeline

__all__ = [
    "LabError",
    "Wire",
    "advertised",
    "ask",
    "audit",
    "board",
    "check",
    "connect",
    "diff",
    "launch",
    "lie",
    "mutant",
    "need",
    "predict",
    "progress",
    "ready",
    "scratch",
    "sdk_client",
    "serve_lies",
    "show",
    "table",
    "timeline",
    "twin",
    "two_callers",
]

# Loaded on first use: the lying server imports this package, and must not pay for the widgets.
_HOMES = {
    "commands.audit": "audit",
    "commands.doctor": "ready",
    "errors": "LabError",
    "exercises": "check progress",
    "liar.lies": "Wire mutant need twin",
    "liar.serve": "lie serve_lies",
    "live": "advertised ask connect launch",
    "sandbox": "scratch",
    "sdk": "sdk_client",
    "views.board": "board",
    "views.callers": "two_callers",
    "views.plain": "diff show table",
    "views.questions": "predict",
    "views.timeline": "timeline",
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module 'liarlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
